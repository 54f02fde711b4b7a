"""Join ports into entities, the surest pairs first, and never two whose names, genders or numbers clash."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from verbmotif.learning.entities.evidence import Evidence
from verbmotif.learning.entities.mentions import NO_WORDS, TreeMention, Words
from verbmotif.learning.entities.tracking import initials
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags
from verbmotif.motifs.counting.kernel import chain_starts

# No entity has two marks of one group. "They" and "we" go with much that is singular, such as a firm.
_EXCLUSIVE = [
    frozenset(marks.split())
    for marks in ("Masc Fem Neut", "Masc plural", "Fem plural", "i plural", "i Neut", "mrs miss")
]


class _Profile(NamedTuple):
    marks: Words
    name: Words  # all words of all its names
    initials: Words


class Entities:
    """The ports, each an entity of its own at first."""

    def __init__(self, evidence: Evidence, doc: Rows) -> None:
        self._parent, self._doc = list(range(len(doc))), doc.tolist()
        self._profiles = list(map(_profile, evidence.ports))
        # The names in which a word occurs, by document: "Ann Lee" somewhere lets "Ann" and "Lee" be one.
        self._names: dict[tuple[int, str], set[Words]] = defaultdict(set)
        for own, entity in set(zip(self._doc, evidence.entities, strict=True)):
            for word in entity.name:
                self._names[own, word].add(entity.name)

    def join(self, source: Rows, target: Rows, turn: Rows | None = None, *, anyway: bool = False) -> Flags:
        """Marks the pairs that are of one entity once they have been tried in order.

        Of the pairs with one `turn`, none is tried after the first that succeeds.
        """
        joined, taken = np.zeros(len(source), bool), set()
        turns = range(len(source)) if turn is None else turn.tolist()
        for row, (one, other, own) in enumerate(zip(source.tolist(), target.tolist(), turns, strict=True)):
            if own not in taken and self._join(self._root(one), self._root(other), anyway):
                joined[row] = True
                taken.add(own)
        return joined

    def starts(self) -> Rows:
        """The first port of each port's entity."""
        return chain_starts(np.array(self._parent, np.int64))

    def _root(self, port: int) -> int:
        parent = self._parent
        while parent[port] != port:
            parent[port] = parent[parent[port]]
            port = parent[port]
        return port

    def _join(self, root: int, other_root: int, anyway: bool) -> bool:
        first, later = sorted((root, other_root))
        one, other = self._profiles[first], self._profiles[later]
        if one != other:
            if not anyway and (_marks_clash(one.marks, other.marks) or self._names_clash(first, one, other)):
                return False
            self._profiles[first] = _Profile(*map(frozenset.union, one, other))
        self._parent[later] = first
        return True

    def _names_clash(self, port: int, one: _Profile, other: _Profile) -> bool:
        own, others = one.name - other.initials, other.name - one.initials
        if own <= others or others <= own:
            return False
        both = own | others
        return not any(both <= name for name in self._names.get((self._doc[port], min(both)), ()))


def _profile(mention: TreeMention) -> _Profile:
    marks = mention.gender, mention.title, "plural" * mention.plural, "i" * (mention.head == "i")
    if not mention.name:
        return _Profile(frozenset(marks), NO_WORDS, NO_WORDS)
    return _Profile(frozenset(marks), frozenset(mention.name), frozenset([initials(mention.name)]))


def _marks_clash(one: Words, other: Words) -> bool:
    if one <= other or other <= one:
        return False
    return any(one & group and other & group and not one & other & group for group in _EXCLUSIVE)


def nearest_mentions(starts: Rows) -> Rows:
    """Each port's antecedent, or -1: the port of its entity before it."""
    order = np.argsort(starts, kind="stable")
    antecedent = np.full(len(starts), -1)
    antecedent[order[1:]] = np.where(np.diff(starts[order]) == 0, order[:-1], -1)
    return antecedent
