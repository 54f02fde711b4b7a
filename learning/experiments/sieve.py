"""A deterministic sieve over ports: passes of rules, the most precise first, into which a ranker can be put.

Each pass visits the ports that have no antecedent yet, and joins each to the entity of the nearest candidate
that its rule accepts. Entities that disagree in person, number or gender, or that hold two arguments of one
verb, stay apart. The links are then read off the entities, as gold links are.

The rules were chosen on OntoGUM's training documents. They read the corpus's own trees and speakers, so their score
is not comparable with that of a system that parses the text itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from verbmotif.learning.experiments.alignment import entity_links
from verbmotif.learning.features.lexicon import DEFINITE
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags, Scores, best_pairs
from verbmotif.loaders.syntax.english import REFLEXIVE_ENDINGS, agreement

_AGREEMENT = ("number", "person", "gender")


@dataclass(frozen=True, eq=False)
class Pass:
    name: str
    pairs: Rows  # those that it accepts, by source and then by preference
    constrained: bool = True  # whether it keeps entities apart that cannot be one


class Sieve:
    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self._ports = _describe(candidates.ports)
        self.passes = self._rule_passes()

    def ranker_pass(self, scores: Scores, threshold: float) -> Pass:
        """Accepts each port's best candidate if it scores `threshold` or more."""
        best = best_pairs(self.candidates.source, self.candidates.target, scores)
        return Pass("ranker", np.flatnonzero(best & (scores >= threshold)), constrained=False)

    def links(self, passes: Sequence[Pass]) -> Flags:
        """Marks the candidate pairs that these passes, in this order, end up linking."""
        entities, resolved = _Entities(self._ports), set()
        for one in passes:
            sources, targets = self.candidates.source[one.pairs], self.candidates.target[one.pairs]
            for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
                if source not in resolved and (not one.constrained or entities.compatible(source, target)):
                    entities.join(source, target)
                    resolved.add(source)
        return entity_links(self.candidates, np.array(entities.of_port, np.int64))

    def _rule_passes(self) -> list[Pass]:
        source, target = self.candidates.source, self.candidates.target
        later, earlier = (self._ports.take(rows).reset_index(drop=True) for rows in (source, target))

        def same(column: str) -> pd.Series:
            return later[column] == earlier[column]

        def nearest(name: str, accepted: pd.Series, prefer: pd.Series | None = None) -> Pass:
            order = np.lexsort((-target, *(() if prefer is None else (~prefer,)), source))
            return Pass(name, order[accepted.to_numpy(bool)[order]])

        speaking = later["participant"] & earlier["participant"]
        one_voice = same("speaker") & same("person") & same("number")
        # What one speaker calls "I", the other calls "you".
        answering = ~same("person") & (later["number"] != "Plur") & (earlier["number"] != "Plur")
        answering &= (later["addressee"] == earlier["speaker"]) & (later["speaker"] == earlier["addressee"])
        # "A dog" is new, and bare "dogs" are generic.
        nouns = later["noun"] & earlier["noun"] & (later["name"] | later["definite"])
        third = later["pronoun"] & ~later["participant"] & ~earlier["participant"]
        # "He" and "she" need a person, and "it" seldom stands for a name.
        fitting = earlier["noun"] & (later["gender"].isin(["Masc", "Fem"]) == earlier["name"])
        return [
            nearest("speaker", speaking & (one_voice | (answering & ~same("speaker")))),
            nearest("string", nouns & same("text")),
            nearest("head", nouns & same("head") & (same("possessor") | (later["possessor"] == ""))),
            nearest("pronoun", third & (earlier["pronoun"] | fitting), prefer=earlier["subject"]),
        ]


def _describe(ports: pd.DataFrame) -> pd.DataFrame:
    words = ports["tok"].where(ports["tok"] != "", ports["lemma"])
    # GraphML from elsewhere has tags, but no number, person or gender.
    tagged = pd.DataFrame(list(map(agreement, words, ports["pos"])), columns=list(_AGREEMENT))
    described = ports[list(_AGREEMENT)].where(ports[list(_AGREEMENT)] != "", tagged)
    described["number"] = described["number"].mask(ports["coordinated"], "Plur")
    return described.assign(
        verb=ports.groupby(["doc", "verb"]).ngroup(),
        text=ports["phrase"].where(ports["phrase"] != "", words).str.casefold(),
        head=ports["lemma"].str.casefold(),
        noun=ports["pos"].str.startswith("NN"),
        name=ports["pos"].str.startswith("NNP"),
        pronoun=ports["pos"] == "PRP",
        reflexive=words.str.lower().str.endswith(REFLEXIVE_ENDINGS),
        participant=ports["participant"],
        definite=ports["determiner"].isin(DEFINITE) | (ports["possessor"] != ""),
        possessor=ports["possessor"],
        subject=ports["gramFct"] == "S",
        speaker=ports["verb_speaker"],
        addressee=ports["verb_addressee"],
    )


class _Entities:
    """Sets of ports, each with what is known of it, kept under the number of one of its ports."""

    def __init__(self, ports: pd.DataFrame) -> None:
        self.of_port = list(range(len(ports)))
        self._members = [[port] for port in self.of_port]
        # A reflexive may share its verb with its antecedent.
        self._verbs = [
            set() if reflexive else {verb}
            for verb, reflexive in zip(ports["verb"].tolist(), ports["reflexive"].tolist(), strict=True)
        ]
        # "I" and "you" can be one person, so persons 1 and 2 do not disagree.
        known = ports[list(_AGREEMENT)].replace({"person": {"2": "1"}})
        self._agreement: list[list[str]] = known.to_numpy().tolist()

    def compatible(self, port: int, other: int) -> bool:
        one, two = self.of_port[port], self.of_port[other]
        values = zip(self._agreement[one], self._agreement[two], strict=True)
        agree = all(a == b or not a or not b for a, b in values)
        return one == two or (agree and self._verbs[one].isdisjoint(self._verbs[two]))

    def join(self, port: int, other: int) -> None:
        small, large = sorted((self.of_port[port], self.of_port[other]), key=lambda e: len(self._members[e]))
        if small == large:
            return
        for member in self._members[small]:
            self.of_port[member] = large
        self._members[large] += self._members[small]
        self._verbs[large] |= self._verbs[small]
        self._agreement[large] = [
            a or b for a, b in zip(self._agreement[large], self._agreement[small], strict=True)
        ]
