"""Join ports into entities, the surest pairs first, and never two that clash in name, gender, number or animacy."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from verbmotif.learning.clusters import Clusters
from verbmotif.learning.features.evidence import Evidence
from verbmotif.learning.features.tracking import initials
from verbmotif.learning.features.traits import is_reflexive, own_subjects
from verbmotif.learning.features.tree_mentions import NO_WORDS, TreeMention, Words
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags
from verbmotif.learning.resolver.port_people import PortPeople
from verbmotif.motifs.counting.kernel import nearest_mentions

# No entity has two marks of one group. "They" and "we" go with much that is singular, such as a firm.
_EXCLUSIVE = [
    frozenset(marks.split())
    for marks in (
        "Masc Fem Neut",
        "Masc plural",
        "Fem plural",
        "i plural",
        "i Neut",
        "mrs miss",
        "person thing",
        "person plural",
    )
]


class _Profile(NamedTuple):
    marks: Words
    name: Words  # all words of all its names
    initials: Words


class Entities(Clusters):
    """The ports. Those of one person are an entity from the start, and each of the others is one of its own."""

    def __init__(self, evidence: Evidence, candidates: Candidates, people: PortPeople) -> None:
        ports, person = candidates.ports, people.person
        super().__init__(len(ports))
        self._doc, self._person = ports["doc"].tolist(), person.tolist()
        self._profiles = list(map(_profile, evidence.ports, self._person, people.is_thing.tolist()))
        # The names in which a word occurs, by document: "Ann Lee" somewhere lets "Ann" and "Lee" be one.
        self._names: dict[tuple[int, str], set[Words]] = defaultdict(set)
        for own, entity in set(zip(self._doc, evidence.entities, strict=True)):
            for word in entity.name:
                self._names[own, word].add(entity.name)
        subject = own_subjects(ports)
        for port in np.flatnonzero(
            (subject >= 0) & ports["gramFct"].isin(("D", "I")) & ~is_reflexive(ports)
        ).tolist():
            self.keep_apart(port, subject[port])
        earlier = nearest_mentions(np.where(people.group >= 0, people.group, -1 - np.arange(len(ports))))
        self.join(grouped := np.flatnonzero(earlier >= 0), earlier[grouped], anyway=True)

    def join(self, source: Rows, target: Rows, turn: Rows | None = None, *, anyway: bool = False) -> Flags:
        """Marks the pairs that are of one entity once they have been tried in order.

        Of the pairs with one `turn`, none is tried after the first that succeeds.
        """
        joined, taken = np.zeros(len(source), bool), set()
        turns = range(len(source)) if turn is None else turn.tolist()
        for row, (one, other, own) in enumerate(zip(source.tolist(), target.tolist(), turns, strict=True)):
            if own not in taken and self._join(self[one], self[other], anyway):
                joined[row] = True
                taken.add(own)
        return joined

    def starts(self) -> Rows:
        """The first port of each port's entity."""
        return np.array(self.roots(), np.int64)

    def _join(self, root: int, other_root: int, anyway: bool) -> bool:
        """Not even `anyway` makes one of two persons."""
        first, later = sorted((root, other_root))
        if first == later:
            return True
        one, other, persons = (
            self._profiles[first],
            self._profiles[later],
            (self._person[first], self._person[later]),
        )
        if (min(persons) >= 0 and persons[0] != persons[1]) or (not anyway and self._are_apart(first, later)):
            return False
        if one != other:
            if not anyway and (_marks_clash(one.marks, other.marks) or self._names_clash(first, one, other)):
                return False
            self._profiles[first] = _Profile(*map(frozenset.union, one, other))
        self._person[first] = max(persons)
        self._merge(later, first)
        return True

    def _names_clash(self, port: int, one: _Profile, other: _Profile) -> bool:
        own, others = one.name - other.initials, other.name - one.initials
        if own <= others or others <= own:
            return False
        both = own | others
        return not any(both <= name for name in self._names.get((self._doc[port], min(both)), ()))


def _profile(mention: TreeMention, person: int, is_thing: bool) -> _Profile:
    """What "Ann and Tom" do is given to Ann, but a later "they" is not her."""
    kind = "person" if person >= 0 else "thing" * is_thing
    marks = (
        mention.gender,
        mention.title,
        "plural" * (mention.plural and person < 0),
        "i" * (mention.head == "i"),
        kind,
    )
    if not mention.name:
        return _Profile(frozenset(marks), NO_WORDS, NO_WORDS)
    return _Profile(frozenset(marks), frozenset(mention.name), frozenset([initials(mention.name)]))


def _marks_clash(one: Words, other: Words) -> bool:
    if one <= other or other <= one:
        return False
    return any(one & group and other & group and not one & other & group for group in _EXCLUSIVE)
