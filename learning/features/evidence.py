"""What the tree's mentions say of each port, and of two ports.

"Her" and "with him" carry an entity through sentences in which it is no port.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.learning.features.full import Columns
from verbmotif.learning.features.text import Text
from verbmotif.learning.features.tracking import Choices, Entity, initials, track
from verbmotif.learning.features.tree_mentions import TreeMention, port_mention, tree_mentions
from verbmotif.learning.pairs import Candidates, Rows

_GENDERS = {"": 0, "Masc": 1, "Fem": 2, "Neut": 3}


@dataclass(frozen=True, eq=False)
class Evidence:
    """Mentions are numbered through all documents, and a tracked entity has the number of its first."""

    mentions: list[TreeMention]
    entity_of: Rows  # for each mention
    mention_of: Rows  # for each port
    entities: list[Entity]  # for each port
    shares: pd.Series  # of a port's choices, by `port << 32 | entity`

    @classmethod
    def of(cls, candidates: Candidates, traits: pd.DataFrame, texts: dict[int, Text]) -> "Evidence":
        ports = candidates.ports
        places = candidates.places.tolist()
        words = ports["tok"].where(ports["tok"] != "", ports["lemma"])
        columns = traits["kind"], words, ports["gramFct"], ports["phrase"], ports["pos"]
        described = list(zip(*(column.tolist() for column in columns), strict=True))
        mentions: list[TreeMention] = []
        entity_of: list[int] = []
        mention_of: list[int] = []
        entities: list[Entity] = []
        shares: dict[int, float] = {}
        for doc, rows in candidates.rows.items():
            # A port without a place is a mention of its own.
            wanted = {
                row: (places[row][0], places[row][1] if places[row][1] >= 0 else ~row)
                for row in rows.tolist()
            }
            found = {(m.sentence, m.token): m for m in tree_mentions(texts[doc])} if doc in texts else {}
            for row, place in wanted.items():
                if place not in found:
                    found[place] = port_mention(*place, *described[row])
            in_order = sorted(found, key=lambda place: (place[0], place[1] < 0, abs(place[1])))
            number_of, first = {place: number for number, place in enumerate(in_order)}, len(mentions)
            mentions += map(found.__getitem__, in_order)
            tracked = track(mentions[first:])
            entity_of += [first + entity.number for entity, _ in tracked]
            for row, place in wanted.items():
                entity, choices = tracked[number_of[place]]
                mention_of.append(first + number_of[place])
                entities.append(entity)
                if choices:
                    shares |= _shares(choices, (row << 32) + first)
        weights = pd.Series(list(shares.values()), np.array(list(shares), np.int64), np.float32)
        return cls(mentions, np.array(entity_of, np.int64), np.array(mention_of, np.int64), entities, weights)

    @cached_property
    def ports(self) -> list[TreeMention]:
        return [self.mentions[number] for number in self.mention_of.tolist()]

    @cached_property
    def entity(self) -> Rows:
        """For each port."""
        return self.entity_of[self.mention_of]

    def features(self, source: Rows, target: Rows) -> Columns:
        """For any pairs of ports of one document."""
        own = {name: column.astype(np.float32) for name, column in self._of_ports.items()}
        entity, mention = self.entity, self.mention_of
        columns = {f"Src{name}": column[source] for name, column in own.items()}
        columns |= {f"Tar{name}": column[target] for name, column in own.items()}
        # How many mentions the target's entity has before the source, and the latest of them.
        before = np.searchsorted(self._by_entity, entity[target] << 32 | mention[source])
        latest = self._by_entity[before - 1]
        known = (latest >> 32 == entity[target]) & (before > 0)
        sentence = np.array([m.sentence for m in self.mentions])
        gender = own["TrackedGender"]
        return columns | {
            "SameTracked": entity[source] == entity[target],
            "TrackedPorts": np.where(
                entity[source] == entity[target], self._rank[source] - self._rank[target], 0
            ),
            "TrackedShare": self.shares.reindex(source << 32 | entity[target], fill_value=0).to_numpy(),
            "MentionsBetween": mention[source] - mention[target],
            "TarMentionsBetween": before - self._place[target],
            "TarLastMention": np.where(known, mention[source] - (latest & 0xFFFFFFFF), -1),
            "TarLastSentence": np.where(known, sentence[mention[source]] - sentence[latest & 0xFFFFFFFF], -1),
            "AgreeTrackedGender": np.sign(gender[source] * gender[target])
            * np.where(gender[source] == gender[target], 1, -1),
            **self._words(source, target),
        }

    @cached_property
    def _by_entity(self) -> Rows:
        return np.sort(self.entity_of << 32 | np.arange(len(self.entity_of)))

    @cached_property
    def _place(self) -> Rows:
        """Each port's in `_by_entity`."""
        return np.searchsorted(self._by_entity, self.entity << 32 | self.mention_of)

    @cached_property
    def _rank(self) -> Rows:
        return np.asarray(pd.Series(self.entity).groupby(self.entity).cumcount())

    @cached_property
    def _of_ports(self) -> dict[str, NDArray[Any]]:
        before = self._place - np.searchsorted(self._by_entity, self.entity << 32)
        previous = self._by_entity[self._place - 1] & 0xFFFFFFFF
        best = self.shares.groupby(self.shares.index.to_numpy() >> 32).max()
        return {
            "MentionsBefore": before,
            "MentionsAfter": np.bincount(self.entity_of)[self.entity] - before - 1,
            "SinceMention": np.where(before > 0, self.mention_of - previous, -1),
            "AfterPort": np.where(before > 0, np.isin(previous, self.mention_of), -1),
            "TrackedBefore": self._rank,
            "BestShare": best.reindex(range(len(before)), fill_value=-1).to_numpy(),
            "TrackedGender": np.array([_GENDERS[entity.gender] for entity in self.entities]),
            "TrackedPerson": np.array([entity.person for entity in self.entities]),
            "TrackedName": np.array([bool(entity.name) for entity in self.entities]),
            "Modifiers": np.array([len(mention.modifiers) for mention in self.ports]),
        }

    def _words(self, source: Rows, target: Rows) -> Columns:
        ports, entities = self.ports, self.entities
        nominal = np.array([mention.kind != "pronoun" for mention in ports])
        rows = np.flatnonzero(nominal[source] & (nominal | self._of_ports["TrackedName"])[target])
        found = np.full((len(source), 4), -1, np.float32)
        found[rows] = np.reshape(
            [
                (
                    _name_match(ports[s].name, ports[t].name) if ports[s].name and ports[t].name else -1,
                    ports[s].head in entities[t].heads or ports[s].head in entities[t].name,
                    len(ports[s].modifiers - ports[t].modifiers),
                    len(ports[s].modifiers & ports[t].modifiers),
                )
                for s, t in zip(source[rows].tolist(), target[rows].tolist(), strict=True)
            ],
            (-1, 4),
        )
        return dict(
            zip(("NameMatch", "HeadOfTracked", "NewModifiers", "SharedModifiers"), found.T, strict=True)
        )


def _shares(choices: Choices, key: int) -> dict[int, float]:
    total = sum(choices.values())
    return {key + entity.number: weight / total for entity, weight in choices.items()}


def _name_match(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    """From 0 for nothing in common to 4 for the same name."""
    if one == other:
        return 4
    if one == (initials(other),) or other == (initials(one),):
        return 3
    shared = len(set(one) & set(other))
    return 2 + (one[-1] == other[-1]) if shared == min(len(one), len(other)) else min(shared, 1)
