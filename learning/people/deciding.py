"""From the scores of pairs to persons: first the narration, then who speaks, and then what is said."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verbmotif.graph.names import FEMALE, MALE
from verbmotif.learning.people.epithets import find_epithets
from verbmotif.learning.people.family import Family
from verbmotif.learning.people.mentions import Mention
from verbmotif.learning.people.narrator import introduce_narrator, narrator_names
from verbmotif.learning.people.pairs import MentionPairs
from verbmotif.learning.people.persons import Persons
from verbmotif.learning.people.speakers import NOBODY, Choices, Voice, find_voices
from verbmotif.learning.people.story import Story
from verbmotif.learning.ranking import Scores

REASONS = ("pair", "syntax", "narrator", "tag", "speaker", "addressee", "kin", "epithet")
# The least score of a link. "He" and "she" nearly always stand for somebody who has been mentioned.
_FOR_PRONOUN, _FOR_OTHER = 0.08, 0.5
# The same for two chains, of which one has only such pronouns, or neither has.
_FOR_PRONOUNS, _FOR_CHAINS = 0.2, 0.6
# What a given name weighs against the pronouns that follow it, and what its last letter suggests.
_HINT = 1.5
_ENDINGS = {"a": FEMALE, "o": MALE}


class Reason(NamedTuple):
    """Why a mention is its person's."""

    kind: str  # one of REASONS
    chance: float
    before: float  # the least chance on the way from the mention that it goes by to the person's first
    rival: float  # the best score of another person


@dataclass(eq=False)
class Decision:
    story: Story
    persons: Persons
    choices: Choices  # the best first
    voices: dict[int, Voice] = field(default_factory=dict)  # by turn
    reasons: dict[int, Reason] = field(default_factory=dict)  # by mention
    late: dict[int, float] = field(
        default_factory=dict
    )  # the score by which a mention's chain joined another

    @cached_property
    def family(self) -> Family:
        return Family(self.story, self.persons)

    def join(self, mention: int, through: int, kind: str, chance: float = 1, rival: float = 0) -> bool:
        # What a mention's own words say of it overrules what syntax, which may be misparsed, says of others.
        anyway = kind not in ("pair", "tag", "kin")
        if mention == through or not self.persons.join(mention, through, anyway=anyway):
            return False
        earlier = self.reasons.get(through)
        self.reasons[mention] = Reason(kind, chance, min(earlier[1:3]) if earlier else 1, rival)
        return True


def decide(pairs: MentionPairs, scores: Scores) -> Decision:
    story, choices = pairs.story, Choices()
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= _FOR_PRONOUN / 5)]
    ranked = list(zip(*(own[order].tolist() for own in (pairs.source, pairs.target, scores)), strict=True))
    for source, target, score in ranked:
        choices.setdefault(source, []).append((target, score))
    genders, turns = _genders(story, choices), defaultdict[int, list[int]](list)
    for number, turn in enumerate(story.turns):
        turns[turn.outer].append(number)
    narrator = narrator_names(story)
    epithets = find_epithets(story, choices, narrator)
    decision = _narration(story, choices, genders, {}, narrator, epithets)
    if narrated := turns.pop(-1, []):
        # The conversation knows better than the ranker who the "he" of "he said" is.
        voices = find_voices(story, decision.persons, choices, narrated)
        decision = _narration(story, choices, genders, voices, narrator, epithets)
        _speech(decision, voices)
    for numbers in turns.values():
        _speech(decision, find_voices(story, decision.persons, choices, numbers))
    for mention in story.mentions:
        if mention.quotation >= 0 and story.turn[mention.number] < 0:
            _link(decision, mention)
    _join_chains(decision, ranked)
    return decision


def _genders(story: Story, choices: Choices) -> dict[int, str]:
    """Of names, by all the pronouns that may stand for them, so that one wrong link does not decide it."""
    votes: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for bearer in story.bearers:
        given = bearer.mentions[0].name[0]
        if bearer.hint:
            votes[bearer.first][bearer.hint] += _HINT
        elif any(form.name == (given,) and not form.title for form in bearer.forms):
            votes[bearer.first][_ENDINGS.get(given[-1], "")] += 0.15 + len(bearer.mentions) * 0.1
    for mention in story.mentions:
        if mention.describes >= 0:
            for one, other in (mention.number, mention.describes), (mention.describes, mention.number):
                if one in story.bearer:
                    votes[story.bearer[one].first][story.mentions[other].gender] += _HINT
        elif mention.kind in ("he", "she"):
            for target, score in choices.get(mention.number, ()):
                if target in story.bearer:
                    votes[story.bearer[target].first][mention.gender] += max(score - 0.3, 0) ** 2 * 2
    return {
        first: one
        for first, own in votes.items()
        for one, other in ((MALE, FEMALE), (FEMALE, MALE))
        if own[one] > 1.5 * own[other] + 0.3
    }


def _narration(
    story: Story,
    choices: Choices,
    genders: dict[int, str],
    voices: dict[int, Voice],
    narrator: list[int],
    epithets: list[tuple[list[int], int]],
) -> Decision:
    decision, narrators = Decision(story, Persons(story, genders), choices), dict[str, int]()
    for mention in story.mentions:
        if mention.kind == "i" and mention.quotation < 0:
            voice = story.text.voices.get(story.text.sentence[mention.place], "")
            decision.join(mention.number, narrators.setdefault(voice, mention.number), "narrator")
    if "" in narrators:
        introduce_narrator(story, decision.persons, narrators[""], narrator)
    for mentions, person in epithets:
        for number in mentions:
            decision.join(number, mentions[0] if person < 0 else person, "epithet")
        decision.persons.settle(mentions[0])
        decision.persons.epithets.update(mentions)
    for mention in story.mentions:
        if mention.describes >= 0:
            decision.join(mention.number, mention.describes, "syntax")
    for mention in story.mentions:
        if mention.quotation < 0:
            own = (
                None
                if decision.persons.is_named(mention.number)
                else voices.get(story.tags.get(mention.number, -1))
            )
            if not (
                own
                and own.speaker != NOBODY
                and decision.join(mention.number, own.speaker, "tag", own.speaker_chance)
            ):
                _link(decision, mention)
    return decision


def _speech(decision: Decision, voices: dict[int, Voice]) -> None:
    """I is the speaker, you the addressee, and whoever is spoken of is neither."""
    story, persons = decision.story, decision.persons
    decision.voices |= voices
    for number, voice in voices.items():
        parts = {"speaker": voice.speaker, "addressee": voice.addressee}
        chances = {"speaker": voice.speaker_chance, "addressee": voice.addressee_chance}
        for mention in (story.mentions[inside] for inside in story.turns[number].inside):
            if mention.kind in ("i", "you") or (mention.vocative and not mention.name):
                part = "speaker" if mention.kind == "i" else "addressee"
                # Whoever it is, it is the same throughout the turn.
                parts[part] = mention.number if parts[part] == NOBODY else parts[part]
                decision.join(mention.number, parts[part], part, chances[part])
            else:
                _link(
                    decision,
                    mention,
                    {persons[own] for own in parts.values() if own != NOBODY},
                    parts["speaker"],
                )


def _link(
    decision: Decision, mention: Mention, excluded: set[int] | None = None, speaker: int = NOBODY
) -> None:
    """To the best-scored candidate that the constraints allow."""
    story, persons = decision.story, decision.persons
    if mention.kind == "noun" and persons.is_named(mention.number):
        return
    subject = (
        story.at.get(story.subject(story.text.head[mention.place]), -1)
        if mention.head.endswith("self")
        else -1
    )
    for other, kind in (subject, "syntax"), (decision.family.find(mention, speaker), "kin"):
        if other >= 0 and decision.join(mention.number, other, kind):
            return
    choices = [
        c for c in decision.choices.get(mention.number, ()) if not excluded or persons[c[0]] not in excluded
    ]
    for target, score in choices:
        if score < (_FOR_PRONOUN if mention.kind in ("he", "she") else _FOR_OTHER):
            return
        rival = next((own for other, own in choices if persons[other] != persons[target]), 0)
        if decision.join(mention.number, target, "pair", score, rival):
            return


def _join_chains(decision: Decision, ranked: list[tuple[int, int, float]]) -> None:
    """A chain without a name, such as the first "he" of a story, may get one by any of its pairs."""
    persons, members = decision.persons, defaultdict[int, list[int]](list)
    for number, person in enumerate(persons.roots()):
        members[person].append(number)
    told = {
        persons[mention.number] for mention in decision.story.mentions if mention.kind not in ("he", "she")
    }
    for source, target, score in ranked:
        if score < _FOR_PRONOUNS:
            break
        one, other = persons[source], persons[target]
        if one != other and (score >= _FOR_CHAINS or not {one, other} <= told) and persons.join(one, other):
            root, into = (other, one) if persons[one] == one else (one, other)
            decision.late |= dict.fromkeys(members[root], score)
            members[into] += members.pop(root)
            told.update([into] * (root in told))
