"""Motif counting in NumPy, on the tables of a store or a batch folder.

The queries in cypher/motifs/ define a motif. Property tests hold this equal to them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.columns import ROLE_BITS, ROLE_PAIRS, link_labels, partial_schema, role_pairs
from verbmotif.motifs.counting import recurrences
from verbmotif.motifs.settings import LETTERS, SHAPES, CountSettings

Bits = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class FlatCorpus:
    """Documents laid end to end. Verbs and ports are numbered through, in text order."""

    signatures: pa.Array  # the distinct ones
    signature: Numbers  # for each verb, a place in `signatures`
    document: Numbers  # for each verb
    verb: Numbers  # for each port
    role: Numbers  # for each port, a place in ROLES
    antecedent: Numbers  # for each port, the port that its edge points to, or -1
    participant: NDArray[np.bool_]  # for each port; links between two such are left out
    skipped: NDArray[np.bool_]  # for each verb; such a one is in no motif
    unfit: NDArray[np.bool_]  # for each port; links between two such are left out


def chain_starts(antecedent: Numbers) -> Numbers:
    """The first port of each port's chain. An antecedent is an earlier port, or -1."""
    start = np.where(antecedent < 0, np.arange(len(antecedent)), antecedent)
    while ((further := start[start]) != start).any():
        start = further
    return start


def nearest_mentions(entity: Numbers) -> Numbers:
    """Each port's antecedent, or -1: the port of its entity before it."""
    order = np.argsort(entity, kind="stable")
    antecedent = np.full(len(entity), -1)
    antecedent[order[1:]] = np.where(np.diff(entity[order]) == 0, order[:-1], -1)
    return antecedent


def links(corpus: FlatCorpus, settings: CountSettings) -> Iterator[tuple[Numbers, Numbers]]:
    """The source and target ports of the links, in steps of at most one link a port."""
    source = np.flatnonzero(corpus.antecedent >= 0)
    target = corpus.antecedent[source]
    while len(source):
        distance = corpus.verb[source] - corpus.verb[target]
        near = distance <= settings.window
        link = near & (distance > 0) & ~(corpus.participant[source] & corpus.participant[target])
        if settings.filters_ports:
            link &= ~(corpus.unfit[source] & corpus.unfit[target])
        if settings.filters_verbs:
            link &= ~(corpus.skipped[corpus.verb[source]] | corpus.skipped[corpus.verb[target]])
        yield source[link], target[link]
        further = near & (corpus.antecedent[target] >= 0) & (settings.relation == "entity")
        source, target = source[further], corpus.antecedent[target[further]]


def link_ends(corpus: FlatCorpus, settings: CountSettings) -> Numbers:
    """All of `links` at once: a row of sources and a row of targets."""
    return np.hstack([np.empty((2, 0), np.int64), *map(np.stack, links(corpus, settings))])


def link_bits(corpus: FlatCorpus, settings: CountSettings) -> Bits:
    """At [b, k], the links from verb b to the verb k before it, as bits in the order of ROLE_PAIRS."""
    bits = np.zeros((len(corpus.signature), settings.window + 1), np.uint16)
    for source, target in links(corpus, settings):
        later, bit = corpus.verb[source], ROLE_BITS[corpus.role[target], corpus.role[source]]
        np.bitwise_or.at(bits, (later, later - corpus.verb[target]), bit)
    return bits


def count_pairs(corpus: FlatCorpus, bits: Bits, ports: str) -> pa.Table:
    """The partial table of 2-way motifs."""
    later, distance = np.nonzero(_has_verb_before(corpus, bits.shape[1]))
    size = len(corpus.signatures)
    motif = corpus.signature[later - distance] * size + corpus.signature[later]
    motifs, occurrences, documents = _group(motif, corpus.document[later])
    b, back = np.nonzero(bits)
    verbs, links = [corpus.signature[b - back], corpus.signature[b]], bits[b, back]
    linked_row = np.searchsorted(motifs, verbs[0] * size + verbs[1])
    columns = [
        corpus.signatures.take(motifs // size),
        corpus.signatures.take(motifs % size),
        occurrences,
        np.bincount(linked_row, minlength=len(motifs)),
        documents,
        *(
            np.bincount(linked_row[links >> bit & 1 > 0], minlength=len(motifs))
            for bit in map(ROLE_PAIRS.index, role_pairs(ports))
        ),
    ]
    again = recurrences.of_pairs(corpus.signatures, verbs, links, corpus.document[b])
    return pa.concat_tables(
        [pa.table(columns, schema=partial_schema(2, ports)), again], promote_options="default"
    )


def count_triples(corpus: FlatCorpus, bits: Bits, ports: str) -> pa.Table:
    """The partial table of 3-way motifs."""
    (a, b, c), linked = linked_triples(bits)
    signatures = {
        f"signature_{name}": corpus.signature[verb] for name, verb in zip(LETTERS, (a, b, c), strict=True)
    }
    found = (
        pa.table({**signatures, **linked, "doc": corpus.document[a]})
        .group_by([*signatures, *linked], use_threads=False)
        .aggregate([("doc", "count"), ("doc", "count_distinct")])
    )
    columns = [
        shapes({pair: found[pair].to_numpy() for pair in linked}),
        *(corpus.signatures.take(found[name]) for name in signatures),
        link_labels(found["ba"], found["ca"], found["cb"]),
        found["doc_count"],
        found["doc_count_distinct"],
    ]
    again = recurrences.of_triples(
        corpus.signatures, [*signatures.values()], [*linked.values()], corpus.document[a]
    )
    return pa.concat_tables(
        [pa.table(columns, schema=partial_schema(3, ports)), again], promote_options="default"
    )


def linked_triples(bits: Bits) -> tuple[tuple[Numbers, Numbers, Numbers], dict[str, Bits]]:
    """The `connected_triples`, and the links of each pair of their verbs."""
    a, b, c = connected_triples(bits)
    pairs = {"ba": (b, a), "ca": (c, a), "cb": (c, b)}
    return (a, b, c), {pair: links_between(bits, *verbs) for pair, verbs in pairs.items()}


def shapes(linked: dict[str, Bits]) -> pa.Array:
    return pa.array(list(SHAPES)).take(shape_places(linked))


def shape_places(linked: Mapping[str, Bits | Numbers]) -> Numbers:
    is_shape = [
        np.all([(bits > 0) == (pair in pairs) for pair, bits in linked.items()], axis=0)
        for pairs in SHAPES.values()
    ]
    return np.asarray(np.argmax(is_shape, axis=0), np.int64)


def connected_triples(bits: Bits) -> tuple[Numbers, Numbers, Numbers]:
    """The verbs a < b < c of every triple that links connect, each once."""
    later, distance = np.nonzero(bits)
    earlier = later - distance
    triples = []
    for step in range(1, bits.shape[1]):
        # From a link c-b: a lies before b, and is linked to either.
        before = earlier - step
        found = (links_between(bits, earlier, before) | links_between(bits, later, before)) > 0
        triples.append(np.stack([before[found], earlier[found], later[found]]))
        # From a link c-a: b lies between them, and is linked to a alone.
        between = np.minimum(earlier + step, later)
        found = (between < later) & (links_between(bits, between, earlier) > 0)
        found &= links_between(bits, later, between) == 0
        triples.append(np.stack([earlier[found], between[found], later[found]]))
    a, b, c = np.concatenate(triples, axis=1)
    return a, b, c


def links_between(bits: Bits, later: Numbers, earlier: Numbers) -> Bits:
    distance = later - earlier
    # Column 0 is empty, and so stands for "too far".
    return bits[later, np.where(distance < bits.shape[1], distance, 0)]


def _has_verb_before(corpus: FlatCorpus, columns: int) -> NDArray[np.bool_]:
    within = np.zeros((len(corpus.document), columns), bool)
    for distance in range(1, columns):
        within[distance:, distance] = corpus.document[distance:] == corpus.document[:-distance]
        if corpus.skipped.any():
            within[distance:, distance] &= ~(corpus.skipped[distance:] | corpus.skipped[:-distance])
    return within


def _group(keys: Numbers, document: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The distinct keys in order, and each one's numbers of elements and of documents."""
    shift = int(document.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + shift > 63:
        distinct, places = np.unique(keys, return_inverse=True)
        return distinct, *_group(places, document)[1:]
    # Sorting plain numbers is ten times as fast as finding their order.
    both = np.sort(keys << shift | document)
    ordered = both >> shift
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    documents = np.add.reduceat(np.diff(both, prepend=-1) != 0, starts, dtype=np.int64)
    return ordered[starts], np.diff(starts, append=len(both)), documents
