"""After the links within the window: join their chains across the whole document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from verbmotif.learning.features.evidence import Evidence
from verbmotif.learning.learners.calibration import log_odds, logistic
from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.learning.resolver.chain_pairs import ChainPairs
from verbmotif.learning.resolver.decisions import JoinedPrediction, Prediction
from verbmotif.learning.resolver.joining import Entities
from verbmotif.learning.resolver.port_people import PortPeople
from verbmotif.learning.resolver.sureness import UNTRAINED_PORTS, port_evidence
from verbmotif.motifs.counting.kernel import nearest_mentions

# A chain joins its best earlier one and those that share a name if that is likely, and others if it is sure.
_LIKELY = 0.35
_SURE = 0.7
# The weights of `Joined.evidence` before training: a new edge is a little less likely than its join.
UNTRAINED_EDGES = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -0.5, 0.0, 0.0, 0.0)


class EntityStage:
    """To the people it adds the links of `within`, but for those that would join two entities that clash."""

    def __init__(
        self,
        within: Prediction,
        traits: pd.DataFrame,
        evidence: Evidence,
        corefer: Scores,
        people: PortPeople,
    ) -> None:
        candidates, antecedent = within.candidates, within.antecedent
        self.within, self.people, self._entities = within, people, Entities(evidence, candidates, people)
        certain = np.flatnonzero(within.by_syntax >= 0)
        self._entities.join(certain, antecedent[certain], anyway=True)
        links = np.flatnonzero(within.links & (within.by_syntax[candidates.source] < 0))
        links = links[np.argsort(-within.scores[links], kind="stable")]
        self._entities.join(candidates.source[links], candidates.target[links])
        self.pairs = ChainPairs(
            candidates, traits, evidence, self._entities.starts(), corefer, within.scores, people.person >= 0
        )

    def join(self, scores: Scores) -> "Joined":
        """Call it once, with a probability for each of `pairs`."""
        later, earlier = self.pairs.ends
        rows = np.flatnonzero(scores >= _LIKELY)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        taken = rows[self._entities.join(later[rows], earlier[rows], turn=later[rows])]
        named = self.pairs.overlaps["AlikeName"][rows] > 0
        rows = rows[named | (scores[rows] >= _SURE)]
        taken = np.concatenate([taken, rows[self._entities.join(later[rows], earlier[rows])]])
        return Joined(
            self.within, self.people, self.pairs, scores, taken, nearest_mentions(self._entities.starts())
        )


@dataclass(frozen=True, eq=False)
class Joined:
    within: Prediction
    people: PortPeople
    pairs: ChainPairs
    scores: Scores  # of `pairs`
    taken: Rows  # those that were joined
    antecedent: Rows

    @cached_property
    def new(self) -> Rows:
        """The ports whose edge owes something to more than a link within the window."""
        is_person = (self.people.person >= 0) & (self.antecedent != self.within.by_syntax)
        return np.flatnonzero(
            (self.antecedent >= 0) & ((self.antecedent != self.within.antecedent) | is_person)
        )

    def labels(self, gold: Rows) -> Flags:
        return np.asarray(gold[self.new] == self.antecedent[self.new])

    def evidence(self) -> Matrix:
        """For each new edge, what tells whether its target is the nearest port of its source's entity."""
        source, target, chain = self.new, self.antecedent[self.new], self.pairs.chain
        (later, earlier), verb = self.pairs.ends, self.within.candidates.ports["verb"].to_numpy()
        # Two chains that were never compared are held together by their joins with others.
        held = np.zeros(len(chain))
        for end in (later, earlier):
            np.maximum.at(held, end[self.taken], self.scores[self.taken])
        weakest = np.where(
            chain[source] == chain[target], 1, np.minimum(held[chain[source]], held[chain[target]])
        )
        direct = (
            pd.Series(self.scores, later << 32 | earlier).reindex(self.pairs.key(source, target)).to_numpy()
        )
        as_link = self.within.probability_of(source, target)
        near, had_link = ~np.isnan(as_link), self.within.antecedent[source] >= 0
        sure = np.minimum(self.people.sureness[source], self.people.sureness[target])
        of_person = ~np.isnan(sure)
        return np.column_stack(
            [
                log_odds(np.where(np.isnan(direct), weakest, direct)),
                log_odds(weakest),
                np.isnan(direct),
                near,
                np.where(near, log_odds(as_link), 0),
                np.log1p(np.minimum(verb[source] - verb[target], 200)),
                had_link,
                (self.pairs.traits["kind"] == "pronoun").to_numpy()[source],
                np.ones(len(source)),
                of_person,
                np.where(of_person, log_odds(sure), 0),
                of_person & (target == self.within.antecedent[source]),
            ]
        )

    def prediction(
        self, edge_weights: list[float], port_weights: Sequence[float] = UNTRAINED_PORTS
    ) -> JoinedPrediction:
        within, antecedent = self.within, self.antecedent
        source, ports = within.candidates.source, np.arange(len(antecedent))
        chances = np.where(antecedent >= 0, within.probability_of(ports, antecedent), np.nan)
        chances[self.new] = logistic(self.evidence()[:, : len(edge_weights)], edge_weights)
        # A new edge's pair gets its probability, and its rivals share what is left.
        links, renewed = antecedent[source] == within.candidates.target, np.isin(source, self.new)
        rivals = np.bincount(source, within.scores * ~links, len(ports))
        room = np.minimum((1 - chances) / np.maximum(rivals, 1e-9), 1)
        scores = np.where(
            renewed, np.where(links, chances[source], within.scores * room[source]), within.scores
        )
        unsure = within.picks & ~within.links & (antecedent[source] < 0)
        sure = logistic(port_evidence(within, antecedent, chances), port_weights)
        sure = np.where(self.people.person >= 0, self.people.sureness, sure)
        return JoinedPrediction(
            within.candidates,
            scores,
            links | unsure,
            within.threshold,
            antecedent,
            chances,
            self.people,
            sure,
        )
