"""The people of some documents, as their ports see them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from verbmotif.learning.features.text import Text
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.people import words
from verbmotif.learning.people.deciding import Decision
from verbmotif.learning.people.naming import Person, describe
from verbmotif.learning.people.story import Story
from verbmotif.learning.people.sureness import sureness
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.loaders.syntax.language import foreign_language


@dataclass(frozen=True, eq=False)
class PortPeople:
    """Each array has an item for each port."""

    group: Rows  # a number that the ports of one group of mentions share, or -1 for a port that is in none
    is_thing: Flags  # a name or noun that no person has
    sureness: Scores  # that it is its person's, or NaN
    persons: dict[int, Person] = field(default_factory=dict)  # the groups that are persons
    speakers: dict[int, str] = field(default_factory=dict)  # who says a port's verb

    @classmethod
    def of(
        cls,
        candidates: Candidates,
        decisions: Iterable[tuple[int, Decision]] = (),
        weights: Iterable[float] = (),
    ) -> "PortPeople":
        """`decisions` come with their `doc`."""
        size = len(candidates.ports)
        found, first = cls(np.full(size, -1), np.zeros(size, bool), np.full(size, np.nan)), 0
        for doc, decision in decisions:
            found._add(candidates, doc, decision, sureness(decision, list(weights)), first)
            first += len(decision.story.mentions)
        return found

    @property
    def person(self) -> Rows:
        """As `group`, but only for persons."""
        return np.where(np.isnan(self.sureness), -1, self.group)

    def _add(self, candidates: Candidates, doc: int, decision: Decision, sure: Scores, first: int) -> None:
        story, persons, roots = decision.story, describe(decision), decision.persons.roots()
        text, says = story.text, [""] * len(story.text)
        for number, turn in enumerate(story.turns):
            speaker = decision.voices[number].speaker
            name = persons[roots[speaker]].name if speaker >= 0 and roots[speaker] in persons else ""
            for quotation in (story.quotations[own] for own in turn.quotations):
                says[quotation.start : quotation.stop] = [name] * (quotation.stop - quotation.start)
        self.persons.update({first + root: person for root, person in persons.items()})
        rows = candidates.rows[doc]
        for row, (sentence, token, verb) in zip(rows.tolist(), candidates.places[rows].tolist(), strict=True):
            if (at := text.place(sentence, verb)) >= 0 and says[at]:
                self.speakers[row] = says[at]
            place = text.place(sentence, token)
            number = story.at.get(place, -1)
            if number >= 0 and roots[number] in persons:
                self.group[row], self.sureness[row] = first + roots[number], sure[number]
            elif number >= 0 and story.mentions[number].head in words.PERSON_NOUNS:
                self.group[row] = first + roots[number]
            else:
                self.is_thing[row] = place >= 0 and text.upos[place] != "PRON"


def stories(texts: dict[int, Text]) -> Iterator[tuple[int, Story]]:
    """Of the documents that the rules can read: English ones with trees."""
    return (
        (doc, Story.of(text))
        for doc, text in texts.items()
        if any(text.upos) and not foreign_language(text.forms)
    )
