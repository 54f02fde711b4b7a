"""Small networks and a random forest that score pairs together."""

from dataclasses import dataclass

from verbmotif.learning.learners.calibration import calibrated
from verbmotif.learning.learners.encoding import Encoder, Matrix
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.learners.network import Networks
from verbmotif.learning.ranking import Scores


@dataclass(frozen=True, eq=False)
class Ranker:
    encoder: Encoder
    networks: Networks
    forest: Forest
    calibration: list[float]
    weights: list[
        float
    ]  # of the logistic regression that says how sure the decisions made from its scores are

    def rescore(self, matrix: Matrix, first: Scores) -> Scores:
        """`first` are the networks' scores."""
        return calibrated(self.calibration, self.forest.predict(matrix), first)
