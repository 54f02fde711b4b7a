"""Which earlier mentions a pronoun, a noun or a new name may stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from verbmotif.learning.pairs import Rows, slices
from verbmotif.learning.people import words
from verbmotif.learning.people.bearers import POSSIBLE, Bearer
from verbmotif.learning.people.mentions import SUBJECTS, Mention
from verbmotif.learning.people.story import Story
from verbmotif.learning.people.traits import mention_traits

# How many mentions are looked through, and how many of them become candidates. That keeps the time linear.
_REACH = 70
_FOR_PRONOUN, _FOR_OTHER = 12, 7
# The most candidates of one sort: of one bearer's names, of one pronoun, of nouns.
_ALIKE = {"name": 2, "he": 3, "she": 3, "noun": 4}


@dataclass(frozen=True, eq=False)
class MentionPairs:
    """`source` and `target` are numbers of mentions, sorted by source and then by target."""

    story: Story
    source: Rows
    target: Rows
    traits: dict[str, Any]  # a column for each thing that is known of the mentions

    @classmethod
    def of(cls, story: Story) -> "MentionPairs":
        source, target = list[int](), list[int]()
        search = _Search(story)
        for mention in story.mentions:
            found = search.candidates(mention)
            source += [mention.number] * len(found)
            target += sorted(found)
            search.add(mention)
        return cls(
            story,
            np.array(source, np.int64),
            np.array(target, np.int64),
            mention_traits(story) if source else {},
        )

    def __len__(self) -> int:
        return len(self.source)

    def parts(self, size: int) -> Iterator["MentionPairs"]:
        return (
            replace(self, source=self.source[own], target=self.target[own])
            for own in slices(self.source, size)
        )


class _Search:
    """Goes through the mentions in order."""

    def __init__(self, story: Story) -> None:
        self.story, self.earlier = story, list[tuple[int, str, str, object]]()
        self.by_head: dict[str, list[int]] = defaultdict(list)
        # The bearers that were named most of late, each with its latest name.
        self.leading: dict[int, tuple[float, int]] = {}

    def _gender(self, mention: Mention) -> str:
        return self.story.bearer[mention.number].gender if mention.name else mention.gender

    def _is_target(self, mention: Mention) -> bool:
        if mention.name:
            return self.story.bearer[mention.number].personhood > POSSIBLE
        return mention.kind not in ("i", "you") and mention.describes < 0 and not mention.vocative

    def add(self, mention: Mention) -> None:
        if mention.kind == "noun" and not mention.vocative:
            self.by_head[mention.head].append(mention.number)
        elif mention.title:
            self.by_head[words.SHORT_TITLES.get(mention.title, mention.title)].append(mention.number)
        if not self._is_target(mention):
            return
        bearer = self.story.bearer.get(mention.number)
        sort = bearer.first if bearer else (mention.kind, mention.quotation >= 0)
        is_likely = (
            bearer.personhood > -0.3
            if bearer
            else mention.kind != "noun" or mention.head in words.PERSON_NOUNS
        )
        self.earlier.append(
            (mention.number, mention.kind if is_likely else "doubtful", self._gender(mention), sort)
        )
        if bearer and bearer.personhood > 0:
            self.leading = {
                key: (0.97 * weight, last) for key, (weight, last) in self.leading.items() if weight > 0.2
            }
            self.leading[bearer.first] = self.leading.get(bearer.first, (0, 0))[0] + 1, mention.number

    def candidates(self, mention: Mention) -> set[int]:
        story, gender, is_pronoun = self.story, self._gender(mention), mention.kind in ("he", "she")
        if mention.name:
            bearer = story.bearer[mention.number]
            if bearer.first != mention.number or bearer.personhood < 0:
                return set()
        elif not is_pronoun and (not self._is_target(mention) or mention.determiner == "a"):
            return set()
        found = set(self.by_head[mention.head][-2:] if mention.kind == "noun" else ())
        if (
            mention.kind == "noun"
            and mention.head not in words.PERSON_NOUNS
            and mention.number not in story.tags
        ):
            return found
        taken, most = Counter[object](), _FOR_PRONOUN if is_pronoun else _FOR_OTHER
        for number, kind, other, sort in reversed(self.earlier[-_REACH:]):
            if (gender and other and gender != other) or (mention.name and kind == "name"):
                continue
            if kind == "doubtful":
                if is_pronoun and taken[kind] < 4 and mention.number - number < 14:
                    taken[kind] += 1
                    most += 1
                    found.add(number)
            elif taken[sort] < (_ALIKE[kind] if is_pronoun else _ALIKE[kind] // 2):
                taken[sort] += 1
                found.add(number)
                if len(found) >= most:
                    break
        if not mention.name:
            leading = [own for key, own in self.leading.items() if not _differ(story.bearer[key], gender)]
            found.update(
                last for key, (_, last) in zip(range(2), sorted(leading, reverse=True), strict=False)
            )
        if is_pronoun:
            # "In her youth, Ann ..."
            ahead = story.mentions[mention.number + 1 : mention.number + 7]
            sentence, relation = story.text.sentence, story.text.relation
            is_first = not any(story.mentions[number].name for number in found)
            found.update(
                other.number
                for other in ahead
                if other.kind in ("name", "noun")
                and (
                    (
                        relation[other.place] in SUBJECTS
                        or (other.name and relation[other.place] == "nmod:poss")
                    )
                    if sentence[other.place] == sentence[mention.place]
                    else other.name and is_first
                )
                and self._is_target(other)
                and self._gender(other) in ("", gender)
            )
        return found


def _differ(bearer: Bearer, gender: str) -> bool:
    return bool(gender) and (bearer.gender or bearer.hint or gender) != gender
