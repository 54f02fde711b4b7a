"""All that rules find in a document before anything is decided: mentions, names, and turns of speech."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from verbmotif.learning.features.text import Text
from verbmotif.learning.people.bearers import Bearer
from verbmotif.learning.people.mentions import SUBJECTS, Mention, find_mentions
from verbmotif.learning.people.names import group_names
from verbmotif.learning.people.quotations import Quotation, find_quotations
from verbmotif.learning.people.turns import Turn, find_turns

_OBJECTS = ("obj", "iobj")


@dataclass(frozen=True, eq=False)
class Story:
    text: Text
    quotations: list[Quotation]
    mentions: list[Mention]
    at: dict[int, int]  # the mention that a token stands for
    turns: list[Turn]
    bearers: list[Bearer]

    @classmethod
    def of(cls, text: Text) -> "Story":
        quotations = find_quotations(text)
        mentions, at = find_mentions(text, quotations)
        turns = find_turns(text, quotations, mentions)
        bearers = group_names(text, mentions, {turn.tag for turn in turns})
        return cls(text, quotations, mentions, at, turns, bearers)

    @cached_property
    def bearer(self) -> dict[int, Bearer]:
        """By the number of each mention that is a name."""
        return {mention.number: bearer for bearer in self.bearers for mention in bearer.mentions}

    @cached_property
    def turn(self) -> list[int]:
        """The turn that each mention is spoken in, or -1."""
        turns = [-1] * len(self.mentions)
        for number, turn in enumerate(self.turns):
            for mention in turn.inside:
                turns[mention] = number
        return turns

    @cached_property
    def tags(self) -> dict[int, int]:
        """The turn of each mention that is said to speak it."""
        return {turn.tag: number for number, turn in enumerate(self.turns) if turn.tag >= 0}

    @cached_property
    def strangers(self) -> list[tuple[int, int]]:
        """Mentions that syntax keeps apart: "he saw him", "his brother", "Ann and her"."""
        text, found = self.text, []
        for mention in self.mentions:
            relation, head = text.relation[mention.place], text.head[mention.place]
            if relation in ("nmod:poss", "conj") and mention.describes < 0:
                other = self.at.get(head, -1)
            elif relation in _OBJECTS and not mention.head.endswith("self"):
                other = self.at.get(self.subject(head), -1)
            else:
                continue
            if other >= 0 and other != mention.number:
                found.append((mention.number, other))
        return found

    @cached_property
    def exchanges(self) -> list[tuple[int, int]]:
        """The speakers of two turns of which one answers the other."""
        return [
            (turn.tag, answer.tag)
            for turn, answer in pairwise(self.turns)
            if min(turn.tag, answer.tag) >= 0
            and self.text.words[turn.stop : answer.start].count(".") <= 1
            and turn.outer == answer.outer
        ]

    def owner(self, mention: Mention) -> int:
        """The mention in "her aunt", "Ann's aunt" or "the aunt of Ann", or -1."""
        owner = self.text.child(mention.place, "nmod:poss")
        if owner < 0 and self.text.word(mention.stop) == "of":
            owner = self.text.child(mention.place, "nmod")
        return self.at.get(owner, -1)

    def subject(self, verb: int) -> int:
        """Its own, or one that it shares."""
        text = self.text
        if verb in text.subjects:
            return text.subjects[verb]
        while (subject := text.child(verb, *SUBJECTS)) < 0 and verb >= 0 and text.relation[verb] == "conj":
            verb = text.head[verb]
        return subject
