"""Who speaks each turn, and to whom: the likeliest course of the whole conversation.

It is a hidden Markov chain whose states are pairs of a speaker and an addressee. So one tag or one "Come, Ann" also
settles the untagged turns before and after it.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from math import exp, log

import numpy as np

from verbmotif.learning.people import words
from verbmotif.learning.people.persons import Persons
from verbmotif.learning.people.story import Story
from verbmotif.learning.people.turns import Turn
from verbmotif.learning.ranking import Scores

NOBODY = -1
# The chance of each mention that a pronoun or a noun may stand for.
Choices = dict[int, list[tuple[int, float]]]

# Log odds, set on LitBank's quotations. For a speaker: a name in the tag, a pronoun there, the subject of the
# narration in the same paragraph, and that of the narration before.
_NAMED, _SAID, _ACTOR, _BEFORE = 7.0, 1.5, 2.4, 0.8
# For an addressee: "said to Ann", and "Come, Ann".
_LISTENER, _CALLED = 3.5, 5.0
# Against either: being spoken of, a clash with the tag, and being nobody that the text has.
_SPOKEN_OF, _CLASH, _NOBODY = 3.0, 5.0, 3.0
# Against a step from one turn to the next. A row says what the new speaker was before: neither, the speaker, or the
# addressee. A column says that of the new addressee. So an answer costs nothing.
_STEPS = np.array([[5.0, 3.2, 2.8], [4.0, 5.0, 3.2], [3.2, 0.0, 5.0]])
# After narration, the same speaker often goes on.
_STEPS_AFTER_NARRATION = np.where([[0, 0, 0], [0, 0, 1], [0, 0, 0]], 1.5, _STEPS)
# In tokens of narration: after so many a step costs half, and somebody who was seen counts for a third.
_FADING, _PRESENCE = 120, 500
# The least chance that a tag's pronoun or noun stands for anybody, and for the person that it was first given to.
_ANYBODY, _AS_GIVEN = 0.06, 0.15
_CAST = 5
_NEARBY = 40


@dataclass(frozen=True, slots=True)
class Voice:
    """Mentions of a turn's speaker and addressee, or NOBODY, and how likely each is right."""

    speaker: int
    addressee: int
    speaker_chance: float
    addressee_chance: float


def find_voices(story: Story, persons: Persons, choices: Choices, numbers: list[int]) -> dict[int, Voice]:
    """For these turns, which all lie in the narration or all in one other turn."""
    conversation = _Conversation(story, persons, choices, [story.turns[number] for number in numbers])
    return dict(zip(numbers, conversation.voices(), strict=True))


class _Conversation:
    def __init__(self, story: Story, persons: Persons, choices: Choices, turns: list[Turn]) -> None:
        self.story, self.persons, self.choices, self.turns = story, persons, choices, turns
        # Time runs slowly during speech, since nobody comes or goes.
        self.starts = [turn.start for turn in turns]
        spoken = (
            sum(story.quotations[q].stop - story.quotations[q].start for q in turn.quotations)
            for turn in turns
        )
        self.skipped = [0.0, *np.cumsum([max(0.97 * length - 6, 0) for length in spoken]).tolist()]
        self.seen = sorted(self._sightings())

    def _time(self, place: int) -> float:
        return place - self.skipped[bisect_left(self.starts, place)]

    def _sightings(self) -> list[tuple[float, int, float]]:
        """When somebody is seen to be there, and how surely."""
        story, mentions, found = self.story, self.story.mentions, []
        outer = {turn.outer for turn in self.turns}
        start, stop = self.turns[0].start - 1500, self.turns[-1].stop + 500
        for mention in mentions[bisect_left(mentions, start, key=lambda one: one.place) :]:
            if mention.place > stop:
                break
            if mention.quotation in outer and mention.kind != "you":
                weight = 1.0 if story.text.relation[mention.place] == "nsubj" else 0.4
                if mention.name:
                    weight *= min(max(story.bearer[mention.number].personhood + 0.3, 0), 1)
                elif mention.kind == "noun":
                    weight *= 0.4 * (mention.head in words.PERSON_NOUNS)
                if weight := 3.0 if mention.number in story.tags else weight:
                    found.append((self._time(mention.place), self.persons[mention.number], weight))
        for turn in self.turns:
            called = [number for number in turn.inside if mentions[number].vocative and mentions[number].name]
            found += [(self._time(turn.start), self.persons[number], 2.0) for number in called]
        return found

    def _evidence(self, turn: Turn) -> tuple[list[int], list[float], list[float]]:
        """Who may take part in a turn, and the log odds of each as its speaker and as its addressee."""
        persons, mentions, now = self.persons, self.story.mentions, self._time(turn.start)
        presence: dict[int, float] = defaultdict(float)
        middle = bisect_left(self.seen, (now,))
        for time, person, weight in self.seen[max(middle - _NEARBY, 0) : middle + _NEARBY // 2]:
            presence[person] += weight * exp(-abs(time - now) * (1 if time < now else 2) / _PRESENCE)
        cast = sorted(presence, key=presence.__getitem__, reverse=True)[:_CAST]
        inside = [mentions[number] for number in turn.inside]
        called = {persons[m.number] for m in inside if m.vocative and m.name}
        given = [persons[number] for number in (turn.tag, turn.listener, turn.actor) if number >= 0]
        cast = list(dict.fromkeys([*cast, *given, *called]))
        spoken_of = {persons[m.number] for m in inside if m.name} - called
        calls = {m.gender for m in inside if m.vocative and not m.name} - {""}
        tag, actor, before, listener = (
            self._shares(n) for n in (turn.tag, turn.actor, turn.before, turn.listener)
        )
        most = max(presence.values(), default=0) + 1e-6
        speaks, listens = [], []
        for person in cast:
            gender = persons.gender(person)
            common = 0.7 * log(presence[person] / most + 0.02) - _SPOKEN_OF * (person in spoken_of)
            odds = _ACTOR * actor[person] + _BEFORE * before[person] - _CALLED * (person in called)
            speaks.append(common + odds + self._tagged(turn, person, tag[person]))
            odds = _LISTENER * listener[person] + _CALLED * (person in called)
            listens.append(common + odds - _CLASH / 2 * bool(gender and calls and gender not in calls))
        unknown = -_NOBODY - _CLASH * (turn.tag >= 0)
        return [*cast, NOBODY], [*speaks, unknown], [*listens, -_NOBODY]

    def _shares(self, mention: int) -> dict[int, float]:
        shares: dict[int, float] = defaultdict(float)
        if mention >= 0 and (self._is_settled(mention) or mention not in self.choices):
            shares[self.persons[mention]] = 1
        elif mention >= 0:
            for other, chance in self.choices[mention]:
                shares[self.persons[other]] = max(shares[self.persons[other]], chance)
            shares[self.persons[mention]] = max(shares[self.persons[mention]], _AS_GIVEN)
        return shares

    def _is_settled(self, mention: int) -> bool:
        return mention in self.story.bearer or mention in self.persons.epithets

    def _tagged(self, turn: Turn, person: int, share: float) -> float:
        if turn.tag < 0:
            return 0
        tag = self.story.mentions[turn.tag]
        if tag.kind in ("i", "you") or self._is_settled(turn.tag):
            return _NAMED * share - _CLASH
        gender = self.persons.gender(person)
        if (tag.gender and gender and gender != tag.gender) or self.story.mentions[person].kind == "i":
            return -_CLASH
        return _SAID * log(share / _ANYBODY + 1) - 1

    def voices(self) -> list[Voice]:
        states, forward, steps = [], list[Scores](), []
        for number, turn in enumerate(self.turns):
            cast, speaks, listens = map(np.array, self._evidence(turn))
            one, other = np.nonzero((cast[:, None] != cast) | (cast == NOBODY))
            states.append((cast[one], cast[other]))
            chances = np.exp(speaks[one] + listens[other])
            if number:
                steps.append(self._step(states[-2], states[-1], self.turns[number - 1], turn) * chances)
                chances = forward[-1] @ steps[-1]
            forward.append(chances / chances.sum())
        found, backward = [], np.ones(len(forward[-1]))
        for (speakers, addressees), chances in zip(reversed(states), reversed(forward), strict=True):
            both = chances * backward / (chances @ backward)
            speaker, chance = _likeliest(speakers, both)
            addressee, joint = _likeliest(addressees, both * (speakers == speaker))
            found.append(Voice(speaker, addressee, chance, joint))
            if steps:
                backward = steps.pop() @ backward
                backward /= backward.sum()
        return found[::-1]

    def _step(
        self, old: tuple[Scores, Scores], new: tuple[Scores, Scores], previous: Turn, turn: Turn
    ) -> Scores:
        """From each state of a turn to each of the next. The more is told between them, the less it matters."""
        between = turn.start - previous.stop
        told = between > 25 or turn.before >= 0 or turn.actor >= 0 or previous.tag >= 0 <= turn.tag
        odds = _STEPS_AFTER_NARRATION if told else _STEPS
        was = [(own == old[0][:, None]) * 1 for own in new]
        was = [np.where(own == old[1][:, None], 2, first) for own, first in zip(new, was, strict=True)]
        return np.asarray(np.exp(-odds / (1 + between / _FADING))[was[0], was[1]])


def _likeliest(persons: Scores, chances: Scores) -> tuple[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for person, chance in zip(persons.tolist(), chances.tolist(), strict=True):
        totals[person] += chance
    return max(totals.items(), key=lambda item: item[1])
