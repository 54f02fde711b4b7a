"""The systems that guess a hidden event. Their constants were chosen inside the study's training documents.

Each gives two scores to every event. One ranks all events. The other picks among five that were drawn by frequency,
so a model of probability answers there with how much the shown events raise it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.cloze.counts import EventCounts
from verbmotif.motifs.cloze.questions import OFFSETS, REACH

Matrix = NDArray[np.float32]

_RANK = 40
_REVERSED = 0.5  # what a link in the other order is worth to the low-rank model
_RARE = 30  # links; events with fewer have less say in it
_LEAST_LIFT = 0.3
# So many expected links weigh as much as the observed ones.
_PRIORS = {"bigram": 1, "low_rank": 2, "triples": 15}
_NEARNESS = 1 / np.abs(OFFSETS)


class Guess(NamedTuple):
    """A row for each question, and a column for each event."""

    system: str
    picking: Matrix
    ranking: Matrix


class Systems:
    def __init__(self, counts: EventCounts) -> None:
        pairs = counts.pairs
        self._frequency = pairs.sum(axis=0) + pairs.sum(axis=1) + np.float32(0.5)
        # The rare events of a role are many, and each of them is rarer than any that has a name.
        self._unigram = np.where(np.arange(len(pairs)) < len(counts.events), self._frequency, np.float32(0))
        self._role = pd.Index(list(ROLES)).get_indexer([*counts.events.str[-1], *ROLES])
        self._by_roles = _by_roles(pairs, self._role)
        # First, since it needs the most room.
        self._low_rank = _low_rank_lift(pairs)
        self._pmi = _discounted_pmi(pairs + pairs.T, self._frequency)
        self._bigram = _lift(pairs, _by_chance(pairs), _PRIORS["bigram"])
        self._triples = None if counts.triples is None else _Triples(counts.triples, len(pairs))

    def guess(self, shown: Numbers) -> Iterator[Guess]:
        """`shown` is as in `Questions`, in the numbers of the counts."""
        size, prior = len(self._frequency), np.log(self._frequency)
        for system, scores in ("random", np.zeros_like(prior)), ("unigram", self._unigram):
            yield Guess(system, *[np.broadcast_to(scores, (len(shown), size))] * 2)
        pmi = _summed(self._pmi, shown, (shown >= 0).astype(float))
        yield Guess("pmi", pmi, pmi)
        weights = (shown >= 0) * _NEARNESS
        # Neighbours say much the same, so their evidence does not simply add up.
        weights /= np.sqrt(weights.sum(axis=1, keepdims=True))
        lift = _summed(self._by_roles, np.where(shown < 0, -1, self._role[shown]), weights)[:, self._role]
        yield Guess("roles", lift, lift + prior)
        for system, lifts in ("bigram", self._bigram), ("low_rank", self._low_rank):
            lift = _summed(lifts, shown, weights)
            yield Guess(system, lift, lift + prior)
        if self._triples:
            lift = lift + self._triples.lift(shown, lift + prior)
            yield Guess("triples", lift, lift + prior)


class _Triples:
    """What two shown events say of a third, beyond what the pairs say."""

    # For each place that the hidden event can have among three, the columns of the other two.
    _BESIDE = ((REACH, REACH + 1), (REACH - 1, REACH), (REACH - 2, REACH - 1))

    def __init__(self, triples: Numbers, size: int) -> None:
        self._size, self._tables = size, []
        for place in range(3):
            first, second, count = np.delete(triples, place, axis=1).T
            row, known = pd.factorize(first * size + second)
            # The last row is empty, and stands for two events that were never seen together.
            thirds = sparse.csr_array((count, (row, triples[:, place])), (len(known) + 1, size), np.float32)
            self._tables.append((pd.Index(known), thirds))

    def lift(self, shown: Numbers, log_odds: Matrix) -> Matrix:
        seen = np.zeros_like(log_odds)
        for (known, thirds), columns in zip(self._tables, self._BESIDE, strict=True):
            first, second = shown[:, columns].T
            rows = np.where((first < 0) | (second < 0), -1, known.get_indexer(first * self._size + second))
            seen += thirds[rows].toarray()
        odds = np.exp(log_odds)
        expected = odds * (seen.sum(axis=1) / odds.sum(axis=1))[:, None]
        return _lift(seen, expected, _PRIORS["triples"])


def _summed(scores: Matrix, shown: Numbers, weights: NDArray[np.float64]) -> Matrix:
    """For each question, the rows of the events before its gap and the columns of those after it."""
    total = np.zeros((len(shown), len(scores)), np.float32)
    for side, lines in (OFFSETS < 0, scores), (OFFSETS > 0, scores.T):
        rows, columns = np.nonzero((shown >= 0) & side)
        events, places = np.unique(shown[rows, columns], return_inverse=True)
        shape = len(shown), len(events)
        total += sparse.csr_array((weights[rows, columns], (rows, places)), shape, np.float32) @ lines[events]
    return total


def _discounted_pmi(links: Matrix, frequency: Matrix) -> Matrix:
    """As in `motifs narrative`, and 0 for events that never met."""
    rarest = np.minimum.outer(frequency, frequency)
    pmi = np.log2(np.maximum(links, 1) * frequency.sum() / np.outer(frequency, frequency))
    return np.asarray(pmi * links / (links + 1) * rarest / (rarest + 1))


def _by_chance(links: Matrix) -> Matrix:
    earlier, later = links.sum(axis=1) + 0.5, links.sum(axis=0) + 0.5
    return np.asarray(np.outer(earlier, later / later.sum()), np.float32)


def _lift(observed: Matrix, expected: Matrix, prior: float) -> Matrix:
    """The logarithm of their ratio, drawn towards 0 where both are small."""
    return np.asarray(np.log((observed + prior) / (expected + prior)))


def _by_roles(pairs: Matrix, role: Numbers) -> Matrix:
    """The lift of events of which only the role is known, without their repeats."""
    members = np.eye(len(ROLES), dtype=np.float32)[role]
    pooled = members.T @ pairs @ members - np.diag(pairs.diagonal() @ members)
    return _lift(pooled, _by_chance(pooled), _PRIORS["bigram"])


def _low_rank_lift(pairs: Matrix) -> Matrix:
    """Correspondence analysis says what to expect of events like these two, and their own links correct that."""
    links = pairs + _REVERSED * pairs.T
    # A verb's repeats would drown what it has in common with others.
    repeats = links.diagonal().copy()
    np.fill_diagonal(links, 0)
    chance = _by_chance(links)
    alike = _alike(links, chance)
    np.fill_diagonal(links, repeats)
    chance *= alike
    return np.asarray(_lift(links, chance, _PRIORS["low_rank"]) + np.log(alike))


def _alike(links: Matrix, chance: Matrix) -> Matrix:
    spread = np.sqrt(np.outer(links.sum(axis=1) + _RARE, links.sum(axis=0) + _RARE) / chance.sum())
    left, values, right = randomized_svd((links - chance) / spread, _RANK, random_state=0)
    return np.asarray(np.maximum(1 + (left * values) @ right * spread / chance, _LEAST_LIFT))
