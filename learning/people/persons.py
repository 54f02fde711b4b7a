"""Mentions grouped into persons, under the constraints that hold over a whole person."""

from verbmotif.learning.clusters import Clusters
from verbmotif.learning.people.story import Story


class Persons(Clusters):
    """A named person's root is the first mention of its name."""

    def __init__(self, story: Story, genders: dict[int, str]) -> None:
        """`genders` are known of some names, by their bearer's first mention."""
        super().__init__(len(story.mentions))
        self._gender = [mention.gender for mention in story.mentions]
        self._named = {bearer.first for bearer in story.bearers}
        # "A man" is somebody who has not been mentioned before.
        self._is_new = [m.kind == "noun" and m.determiner == "a" and m.describes < 0 for m in story.mentions]
        self.epithets: set[int] = set()
        self._first = list(self._parent)
        for bearer in story.bearers:
            for mention in bearer.mentions:
                self._parent[mention.number] = bearer.first
            self._gender[bearer.first] = bearer.gender or genders.get(bearer.first, "")
        for one, other in story.strangers + story.exchanges:
            self.keep_apart(one, other)

    def gender(self, mention: int) -> str:
        return self._gender[self[mention]]

    def is_named(self, mention: int) -> bool:
        return self[mention] in self._named

    def add_name(self, mention: int, name: int) -> None:
        """Even if its person has another, unless their genders differ."""
        was_named = self.is_named(mention)
        self._named.discard(self[mention])
        if not self.join(mention, name, anyway=True) and was_named:
            self.settle(mention)

    def settle(self, mention: int) -> None:
        """Its person takes no other name from now on."""
        self._named.add(self[mention])

    def join(self, one: int, other: int, *, anyway: bool = False) -> bool:
        """Whether the two are one person now. Not even `anyway` makes one of two names or two genders."""
        earlier, later = sorted((self[one], self[other]), key=self._first.__getitem__)
        if earlier == later:
            return True
        if {earlier, later} <= self._named or len({self._gender[earlier], self._gender[later], ""}) > 2:
            return False
        if not anyway and (self._is_new[later] or self._are_apart(earlier, later)):
            return False
        root, into = (earlier, later) if later in self._named else (later, earlier)
        self._merge(root, into)
        self._first[into], self._is_new[into] = self._first[earlier], self._is_new[earlier]
        self._gender[into] = self._gender[into] or self._gender[root]
        return True
