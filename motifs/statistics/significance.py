"""Which shapes and motifs are more frequent than in shuffles of the corpus.

Thousands of motifs are tested at once, and just those that happen to be frequent. Bonferroni's or
Benjamini and Hochberg's correction would ignore that choice, and would need millions of shuffles to get
p-values small enough. So every shuffle is searched just as the corpus is, and shows what chance turns up.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.columns import ROLE_PAIRS, each_link, link_labels, split_signatures
from verbmotif.motifs.counting.kernel import linked_triples, shape_places
from verbmotif.motifs.settings import LETTERS, SHAPES, VERB_PAIRS
from verbmotif.motifs.statistics.association import key_columns, with_notation
from verbmotif.motifs.statistics.shuffling import LinkBits, NullModel
from verbmotif.support.progress import progress

Floats = NDArray[np.float64]

_PAIR_BITS = len(ROLE_PAIRS)
_LINK_BITS = len(VERB_PAIRS) * _PAIR_BITS
# A motif takes two numbers of 63 bits: three signatures, the last of them split between the two, and its links.
_LOW_BITS = 63 - _LINK_BITS
_SIGNATURE_BITS = (63 + _LOW_BITS) // 3
_HIGH_BITS = _SIGNATURE_BITS - _LOW_BITS
# Small totals are hardly evened out: they are mostly noise, or made up of the very motif that is tested.
_DAMPING = 100


def shape_significance(model: NullModel) -> pd.DataFrame:
    """The four shapes, each tested on both sides: a shape can also be rarer than by chance."""
    counts = np.array(
        [
            np.bincount(shape_places(linked_triples(bits)[1]), minlength=len(SHAPES))
            for bits in _versions(model, "shuffling")
        ]
    )
    scores = np.abs(_scores(counts, counts.mean(axis=0), counts.var(axis=0)))
    expected, spread = counts[1:].mean(axis=0), counts[1:].std(axis=0)
    return pd.DataFrame(
        {
            "shape": list(SHAPES),
            "count": counts[0],
            "expected": expected,
            "z": _z(counts[0], expected, spread),
            "p": (scores >= scores[0]).mean(axis=0),
            "p_family": _share_at_least(scores.max(axis=1), scores[0]),
        }
    )


def motif_significance(model: NullModel, order: int, min_count: int, merge_frames: bool) -> pd.DataFrame:
    """The motifs that occur at least `min_count` times, the most surprising first."""
    _, frame = np.unique(split_signatures(model.corpus.signatures)[1].to_pylist(), return_inverse=True)
    frequent, kind_totals = [], []
    for bits in _versions(model, "shuffling"):
        motifs = _motifs(model, bits, order)
        frequent.append(_frequent(motifs, min_count))
        kind_totals.append(pd.Series(_kinds(motifs, frame)).value_counts())
    tested = _Index(np.concatenate([motifs for motifs, _ in frequent], axis=1))
    kind, kinds = pd.factorize(_kinds(tested.motifs, frame))
    weights = _weights(np.array([totals.reindex(kinds, fill_value=0) for totals in kind_totals]))

    # A second pass, since keeping the counts of all rare motifs in all shuffles would take too much memory.
    versions = (
        tested.count(_motifs(model, bits, order)) * weight[kind]
        for bits, weight in zip(_versions(model, "comparing"), weights, strict=True)
    )
    observed, own_weight = next(versions), weights[0, kind]
    total, squares, reached = np.zeros((3, len(observed)))
    for counts in versions:
        total += counts
        squares += counts**2
        # To the nearest whole count, so that weights do not break ties.
        reached += counts >= observed - own_weight / 2

    # Scores treat the corpus and its shuffles alike, which is what makes the corrections hold.
    mean = (total + observed) / len(frequent)
    variance = (squares + observed**2) / len(frequent) - mean**2
    places = [tested.places(motifs) for motifs, _ in frequent]
    scores = [
        _scores(counts * weight[kind[at]], mean[at], variance[at])
        for (_, counts), weight, at in zip(frequent, weights, places, strict=True)
    ]

    (motifs, count), shown = frequent[0], places[0]
    expected = (total / own_weight)[shown] / model.shuffles
    spread = np.sqrt(np.round((squares / own_weight**2)[shown] / model.shuffles - expected**2, 9).clip(0))
    found = _named(model, motifs, order)[key_columns(order, merge_frames)].assign(
        count=count,
        expected=expected,
        z=_z(count, expected, spread),
        score=scores[0],
        p=(reached[shown] + 1) / len(frequent),
        q=_false_discovery_rates(scores),
        p_family=_share_at_least(np.array([each.max(initial=-np.inf) for each in scores]), scores[0]),
    )
    return with_notation(found.sort_values("score", ascending=False, kind="stable", ignore_index=True))


def _versions(model: NullModel, task: str) -> Iterator[LinkBits]:
    return iter(progress(model.versions(), task=task, unit=" shuffles", total=model.shuffles + 1))


def _weights(totals: Numbers) -> Floats:
    """What evens out the totals of each kind of motif between the corpus and each shuffle.

    A shuffle moves mentions apart and between frames, so OntoGUM loses an eighth of its links from S to a later D.
    In a large corpus, that alone would make every frequent motif of that kind significant, whatever its lemmas.
    """
    return np.asarray((totals.mean(axis=0) + _DAMPING) / (totals + _DAMPING))


def _scores(counts: Numbers | Floats, mean: Floats, variance: Floats) -> Floats:
    """A z-score with 1 added to the variance, so that a few rare occurrences do not outweigh all else."""
    return np.round((counts - mean) / np.sqrt(variance + 1), 9)


def _z(count: Numbers, expected: Floats, spread: Floats) -> Floats:
    return np.asarray(np.divide(count - expected, spread, out=np.full(len(count), np.nan), where=spread > 0))


def _at_least(values: Floats, thresholds: Floats) -> Numbers:
    return len(values) - np.searchsorted(np.sort(values), thresholds)


def _share_at_least(values: Floats, thresholds: Floats) -> Floats:
    return _at_least(values, thresholds) / len(values)


def _false_discovery_rates(scores: list[Floats]) -> Floats:
    """For each of the corpus's scores, the least rate of false discoveries in a list that reaches down to it."""
    own = scores[0]
    by_chance = _at_least(np.concatenate(scores), own) / len(scores)
    rates, ascending = np.minimum(by_chance / _at_least(own, own), 1), np.argsort(own)
    rates[ascending] = np.minimum.accumulate(rates[ascending])
    return rates


def _unpacked(links: Numbers) -> dict[str, Numbers]:
    return {pair: _lowest(links >> place * _PAIR_BITS, _PAIR_BITS) for place, pair in enumerate(VERB_PAIRS)}


def _motifs(model: NullModel, bits: LinkBits, order: int) -> Numbers:
    """Two numbers for each occurrence, with its signatures and links. One would overflow."""
    signature = model.corpus.signature
    if order == 2:
        later, distance = np.nonzero(bits)
        row, links = each_link(bits[later, distance])
        a, b = (later - distance)[row], later[row]
        last = np.zeros_like(links)
    else:
        (a, b, c), linked = linked_triples(bits)
        ba, ca, cb = (own.astype(np.int64) for own in linked.values())
        last, links = signature[c], ba | ca << _PAIR_BITS | cb << 2 * _PAIR_BITS
    first = (signature[a] << _SIGNATURE_BITS | signature[b]) << _HIGH_BITS | last >> _LOW_BITS
    return np.stack([first, _lowest(last, _LOW_BITS) << _LINK_BITS | links])


def _lowest(numbers: Numbers, bits: int) -> Numbers:
    return numbers & (1 << bits) - 1


def _kinds(motifs: Numbers, frame: Numbers) -> Numbers:
    """What is left of motifs without their lemmas: frames and links. `frame` numbers each signature's."""
    a, b, c = (frame[signatures] for signatures in _signatures(motifs))
    return np.asarray((a << 10 | b << 5 | c) << _LINK_BITS | _lowest(motifs[1], _LINK_BITS))


def _signatures(motifs: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Of a, b and c. In a 2-way motif, c's is 0."""
    a_and_b, c = (
        motifs[0] >> _HIGH_BITS,
        _lowest(motifs[0], _HIGH_BITS) << _LOW_BITS | motifs[1] >> _LINK_BITS,
    )
    return a_and_b >> _SIGNATURE_BITS, _lowest(a_and_b, _SIGNATURE_BITS), c


def _named(model: NullModel, motifs: Numbers, order: int) -> pd.DataFrame:
    """The reverse of `_motifs`."""
    rest = motifs[1]
    columns: dict[str, list[str]] = {}
    for letter, numbers in zip(LETTERS[:order], _signatures(motifs), strict=False):
        lemmas, frames = split_signatures(model.corpus.signatures.take(numbers))
        columns |= {f"lemma_{letter}": lemmas.to_pylist(), f"frame_{letter}": frames.to_pylist()}
    if order == 2:
        columns["role_a"], columns["role_b"] = ([ROLE_PAIRS[bit][side] for bit in rest] for side in (0, 1))
    else:
        columns["shape"] = np.take(list(SHAPES), shape_places(linked := _unpacked(rest))).tolist()
        columns["links"] = link_labels(*linked.values()).to_pylist()
    return pd.DataFrame(columns, dtype="str")


def _frequent(motifs: Numbers, min_count: int) -> tuple[Numbers, Numbers]:
    ordered = motifs[:, np.lexsort(motifs[::-1])]
    starts = np.flatnonzero(np.diff(ordered, prepend=-1).any(axis=0))
    counts = np.diff(starts, append=ordered.shape[1])
    return ordered[:, starts[counts >= min_count]], counts[counts >= min_count]


class _Index:
    """Numbers the distinct ones among some motifs."""

    def __init__(self, motifs: Numbers) -> None:
        self._halves = [pd.Index(np.unique(half)) for half in motifs]
        known, first = np.unique(self._joined(motifs), return_index=True)
        self._known, self.motifs = pd.Index(known), motifs[:, first]

    def places(self, motifs: Numbers) -> Numbers:
        """-1 for an unknown motif."""
        return np.asarray(self._known.get_indexer(self._joined(motifs)))

    def count(self, motifs: Numbers) -> Numbers:
        return np.bincount(self.places(motifs) + 1, minlength=len(self._known) + 1)[1:]

    def _joined(self, motifs: Numbers) -> Numbers:
        first, rest = (index.get_indexer(half) for index, half in zip(self._halves, motifs, strict=True))
        return np.where((first < 0) | (rest < 0), -1, first << 32 | rest)
