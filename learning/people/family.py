"""Whom "her mother" stands for: the same as last time, or the Mrs. of her surname."""

from collections import defaultdict

from verbmotif.graph.lexicon import by_word
from verbmotif.graph.names import MARRIED
from verbmotif.learning.people.mentions import Mention
from verbmotif.learning.people.persons import Persons
from verbmotif.learning.people.story import Story

_RELATIVES = by_word(
    mother="mother mamma mama ma mom mum mommy",
    father="father papa pa dad daddy",
    wife="wife",
    husband="husband",
)
_TITLES = {"mother": MARRIED, "wife": MARRIED, "father": {"mr"}, "husband": {"mr"}}


class Family:
    def __init__(self, story: Story, persons: Persons) -> None:
        self._story, self._persons = story, persons
        self._parents: dict[tuple[int, str], int] = {}
        self._surnames: dict[int, str] = {}
        self._titled: dict[str, dict[int, str]] = defaultdict(dict)
        for bearer in story.bearers:
            for form in bearer.forms:
                if form.title or len(form.name) > 1:
                    self._surnames.setdefault(bearer.first, form.name[-1])
                    self._titled[form.name[-1]][bearer.first] = (
                        self._titled[form.name[-1]].get(bearer.first) or form.title
                    )

    def find(self, mention: Mention, speaker: int) -> int:
        """A mention of the relative, or -1. Call it in text order. A bare "Mother" is the `speaker`'s."""
        if mention.kind != "noun" or not (relative := _RELATIVES.get(mention.head)):
            return -1
        owner = self._story.owner(mention) if mention.determiner else speaker
        if owner < 0:
            return -1
        person = self._persons[owner]
        namesakes = self._titled.get(self._surnames.get(person, ""), {})
        named = [
            other for other, title in namesakes.items() if title in _TITLES[relative] and other != person
        ]
        # A wife's mother has another surname, and a Mr. may be anybody's brother.
        is_married = namesakes.get(person) in MARRIED
        if (
            len(named) == 1
            and (relative == "husband") == is_married
            and (relative != "wife" or namesakes[person] == "mr")
        ):
            return named[0]
        # People marry more than once.
        return (
            self._parents.setdefault((person, relative), mention.number)
            if relative in ("mother", "father")
            else -1
        )
