"""What the text says of each person: name, aliases and gender."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from verbmotif.graph.names import MALE, usual_name
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.learning.people.bearers import SURE
from verbmotif.learning.people.deciding import Decision
from verbmotif.learning.people.mentions import PRONOUNS, Mention, phrase_start
from verbmotif.learning.people.story import Story

# A name that does not look like a person's is one if it has so many personal pronouns for each time that it occurs.
_PRONOUNS_PER_NAME = 0.25


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    aliases: tuple[str, ...]
    gender: str
    entity_type: str  # person, animal, or thing for a ship


def describe(decision: Decision) -> dict[int, Person]:
    """By their roots. A group of mere nouns, or of a town's names, is left out: the ports' pairs decide on those."""
    story, members = decision.story, defaultdict[int, list[Mention]](list)
    for mention, person in zip(story.mentions, decision.persons.roots(), strict=True):
        members[person].append(mention)
    speaking = {decision.persons[voice.speaker] for voice in decision.voices.values() if voice.speaker >= 0}
    return {
        root: _person(story, own)
        for root, own in members.items()
        if _is_person(story, own) or (root in speaking and any(one.number in story.tags for one in own))
    }


def _is_person(story: Story, mentions: list[Mention]) -> bool:
    # A "you" outside speech may be anybody.
    pronouns = sum(
        one.kind in PRONOUNS and (one.kind != "you" or story.turn[one.number] >= 0) for one in mentions
    )
    if names := [one for one in mentions if one.name]:
        return story.bearer[names[0].number].personhood >= SURE or pronouns >= _PRONOUNS_PER_NAME * len(names)
    return pronouns > 0


def _odd_names(named: list[Mention]) -> set[tuple[str, ...]]:
    """Such as "Mithter Holt": late and rare, with a first word that is no known name and never stands alone."""
    counts, early = Counter(one.name for one in named), {one.name for one in named[:3]}
    return {
        name
        for name, count in counts.items()
        if count < len(named) / 20
        and name not in early
        and name[0] not in words.GIVEN_NAMES
        and counts[name[:1]] <= 2 * count
    }


def _is_ship(story: Story, named: list[Mention]) -> bool:
    """A ship is "she" too. Her name mostly follows a word such as "HMS", or stands in quotation marks for italics."""
    word, marked, quoted = story.text.word, 0, 0
    for one in named:
        in_marks = word(one.start - 1) == word(one.stop) == '"'
        marked += not words.SHIPS.isdisjoint((word(one.start), word(one.start - 1 - in_marks)))
        quoted += in_marks
    is_thing = 2 * marked >= len(named) or (quoted >= 2 and 3 * quoted >= 2 * len(named))
    return is_thing and not any(one.title for one in named)


def _word_start(text: Text, place: int) -> int:
    """The parser splits "12-year-old"."""
    while place > 0 and not text.gaps[place] and "-" in (text.word(place), text.word(place - 1)):
        place -= 1
    return place


def _person(story: Story, mentions: list[Mention]) -> Person:
    text, genders = story.text, Counter[str]()
    for mention in mentions:
        if mention.gender:
            genders[mention.gender] += 3 if mention.name else 1
    gender = genders.most_common(1)[0][0] if genders else ""
    nouns = [one for one in mentions if one.kind == "noun" and not one.vocative]
    is_animal = 2 * sum(one.head in words.ANIMALS for one in nouns) > len(nouns)
    # A comma or a mark around a nickname would not pass through a list in GraphML.
    named = [one for one in mentions if one.name]
    names = [text.written(one.start, one.stop).replace(" ,", ",").replace(",", "") for one in named]
    if names:
        odd = _odd_names(named)
        name = usual_name([own for own, one in zip(names, named, strict=True) if one.name not in odd])
        aliases = tuple(dict.fromkeys(own for own in names if own != name))
        if gender != MALE and _is_ship(story, named):
            return Person(name, aliases, "", "thing")
        return Person(name, aliases, gender, "person")
    if not nouns or any(one.kind == "i" and one.quotation < 0 for one in mentions):
        kind = min((one.kind for one in mentions), key=("i", "he", "she", "you", "noun").index)
        return Person(mentions[0].head if kind == "noun" else kind.replace("i", "I"), (), gender, "person")
    phrases = [text.written(_word_start(text, phrase_start(text, one)), one.stop) for one in nouns]
    counts = Counter(phrase.lower() for phrase in phrases)
    return Person(
        max(phrases, key=lambda own: counts[own.lower()]), (), gender, "animal" if is_animal else "person"
    )
