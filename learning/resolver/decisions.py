"""From the scores of candidate pairs to each port's antecedent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from verbmotif.learning.features.traits import is_reflexive, own_subjects
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags, Scores, best_pairs, exclusive_pairs
from verbmotif.learning.resolver.port_people import PortPeople


@dataclass(frozen=True, eq=False)
class Prediction:
    """Links within the window."""

    candidates: Candidates
    scores: Scores
    picks: Flags  # at most one pair for each source, however low its score
    threshold: float

    @property
    def links(self) -> Flags:
        return self.picks & (self.scores >= self.threshold)

    @cached_property
    def by_syntax(self) -> Rows:
        """Each port's antecedent where syntax decides it, else -1: its own token, or a reflexive's subject."""
        ports, same_token = self.candidates.ports, self.candidates.same_token
        binder = np.where(is_reflexive(ports), own_subjects(ports), -1)
        return np.where(same_token >= 0, same_token, binder)

    @cached_property
    def antecedent(self) -> Rows:
        """Each port's antecedent, or -1."""
        source, antecedent = self.candidates.source, self.by_syntax.copy()
        links = self.links & (self.by_syntax[source] < 0)
        antecedent[source[links]] = self.candidates.target[links]
        return antecedent

    @property
    def probabilities(self) -> Scores:
        """Of each pair. Where syntax has decided, the model's scores are beside the point."""
        decided = np.where(self.by_syntax == self.antecedent, self.by_syntax, -1)[self.candidates.source]
        return np.where(decided >= 0, decided == self.candidates.target, self.scores)

    def probability_of(self, source: Rows, target: Rows) -> Scores:
        """NaN for two ports that are no candidate pair, unless syntax joins them."""
        pairs = pd.Series(self.probabilities, index=self.candidates.source << 32 | self.candidates.target)
        return np.where(
            (target >= 0) & (self.by_syntax[source] == target), 1, pairs.reindex(source << 32 | target)
        )


@dataclass(frozen=True, eq=False)
class JoinedPrediction(Prediction):
    """Edges of any length, once chains have been joined."""

    nearest: Rows  # for each port, the one before it in its entity, or -1
    chances: Scores  # of that edge
    people: PortPeople
    sureness: Scores  # for each port, that it is of its entity

    @property
    def links(self) -> Flags:
        return np.asarray(self.nearest[self.candidates.source] == self.candidates.target)

    @cached_property
    def antecedent(self) -> Rows:
        return self.nearest

    def probability_of(self, source: Rows, target: Rows) -> Scores:
        return np.where(
            self.nearest[source] == target, self.chances[source], super().probability_of(source, target)
        )


def decide(candidates: Candidates, scores: Scores, threshold: float, *, exclusive: bool = True) -> Prediction:
    """Unless `exclusive`, each port takes its best candidate whatever the others take."""
    rows, picks = candidates.same_token[candidates.source] < 0, np.zeros(len(candidates), bool)
    pick = exclusive_pairs if exclusive else best_pairs
    picks[rows] = pick(candidates.source[rows], candidates.target[rows], scores[rows])
    return Prediction(candidates, scores, picks, threshold)
