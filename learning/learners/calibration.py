"""From the second pass's scores to probabilities, and the least probability that makes a link."""

from collections.abc import Sequence

import numpy as np
import scipy

from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags, Scores, exclusive_pairs, precision_recall

# The weights that leave the second pass's score as it is. With few links, calibration stays near them.
UNCALIBRATED = (1.0, 0.0, 0.0)
_PULL = 5.0
_THRESHOLDS = [step / 40 for step in range(4, 33)]


def calibrated(weights: list[float], scores: Scores, first_pass: Scores) -> Scores:
    return logistic(_evidence(scores, first_pass), weights)


def logistic(evidence: Matrix, weights: Sequence[float]) -> Scores:
    """Summed row by row, since a matrix product's last digit depends on the other rows of the batch."""
    return np.asarray(scipy.special.expit((evidence * weights).sum(axis=1)).round(9))


def fit_calibration(scores: Scores, first_pass: Scores, labels: Flags) -> list[float]:
    """Logistic regression on the log odds of both passes, whose scores must be held-out ones."""
    return fit_weights(_evidence(scores, first_pass), labels, UNCALIBRATED)


def fit_weights(evidence: Matrix, labels: Flags, start: tuple[float, ...]) -> list[float]:
    """Logistic regression, whose weights stay near `start` where there are few rows."""

    def loss(weights: Scores) -> tuple[float, Scores]:
        odds, moved = evidence @ weights, weights - start
        value = (np.logaddexp(0, odds) - labels * odds).sum() + _PULL * moved @ moved
        return value, (scipy.special.expit(odds) - labels) @ evidence + 2 * _PULL * moved

    return [round(float(weight), 4) for weight in scipy.optimize.minimize(loss, start, jac=True).x]


def best_threshold(source: Rows, target: Rows, probabilities: Scores, labels: Flags) -> float:
    """The threshold with the best link F1, and of equals the one nearest to a half."""
    picks = exclusive_pairs(source, target, probabilities)
    return max(
        _THRESHOLDS,
        key=lambda least: (
            precision_recall(picks & (probabilities >= least), labels)["f1"],
            -abs(least - 0.5),
        ),
    )


def log_odds(scores: Scores) -> Scores:
    return np.asarray(scipy.special.logit(np.clip(scores, 0.002, 0.998)))


def _evidence(scores: Scores, first_pass: Scores) -> Matrix:
    return np.column_stack([log_odds(scores), log_odds(first_pass), np.ones(len(scores))])
