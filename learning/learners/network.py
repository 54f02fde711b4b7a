"""The first pass: small neural networks, fitted by scikit-learn and kept as plain arrays."""

from dataclasses import dataclass, replace

import numpy as np
import scipy
from numpy.typing import NDArray

from verbmotif.learning.learners.cross_fitting import at_most, cross_fit
from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags, Scores

Floats = NDArray[np.float32]

_HIDDEN = 64
_EPOCHS = 8
_BATCH = 256
_MIN_STEPS = 200
_MAX_ROWS = 200_000
# Most pairs are plainly negative, and one in so many teaches as much as all of them.
_NEGATIVES_STEP = 3
# Few enough for the processor's cache.
_ROWS_PER_STEP = 512


@dataclass(frozen=True, eq=False)
class Networks:
    """Networks of one hidden layer whose answers are averaged. The last row of each layer is its bias."""

    scaling: Floats  # three rows: whether a column is a rate, and its mean and spread once squashed
    hidden: Floats  # network, column, unit
    output: Floats  # network, unit

    def __post_init__(self) -> None:
        count, inputs, units = self.hidden.shape
        fits = count and self.scaling.shape == (3, inputs - 1) and self.output.shape == (count, units + 1)
        if not (fits and all(np.isfinite(array).all() for array in vars(self).values())):
            raise ValueError("the first pass is damaged")

    def predict(self, matrix: Matrix) -> Scores:
        scores = np.zeros(len(matrix))
        # In double precision, so that a row's score does not depend on the rows around it.
        hidden = np.hstack(list(self.hidden)).astype(np.float64)
        output = scipy.linalg.block_diag(*self.output[:, :-1, None]).astype(np.float64)
        for start in range(0, len(matrix), _ROWS_PER_STEP):
            rows = slice(start, start + _ROWS_PER_STEP)
            units = _scaled(matrix[rows], self.scaling).astype(np.float64) @ hidden[:-1]
            units += hidden[-1]
            scores[rows] = scipy.special.expit(
                np.maximum(units, 0, out=units) @ output + self.output[:, -1]
            ).sum(axis=1)
        return (scores / len(self.hidden)).astype(np.float32).astype(np.float64)


def fit_networks(
    matrix: Matrix, labels: Flags, folds: Rows, seed: int, *, negatives_step: int = _NEGATIVES_STEP
) -> tuple[Networks, Scores]:
    """A network without each fold, and each row's score from the one that has not seen it."""
    # Here, since resolving needs no scikit-learn, which takes a second to import.
    from sklearn.neural_network import MLPClassifier

    scaling = _scaling(matrix[:: max(1, len(matrix) // _MAX_ROWS)])

    def fit(rows: Rows, rng: np.random.Generator) -> Networks:
        negatives = rows[~labels[rows]]
        kept = rng.permutation(negatives)[::negatives_step]
        rows = at_most(np.concatenate([rows[labels[rows]], kept]), labels, _MAX_ROWS, rng)
        batch = min(_BATCH, len(rows))
        # A small corpus is read several times an epoch.
        rows = np.resize(rows, max(len(rows), _MIN_STEPS // _EPOCHS * batch))
        inputs = _scaled(matrix[rows], scaling)
        network = MLPClassifier(
            (_HIDDEN,),
            alpha=0.25,
            batch_size=batch,
            learning_rate_init=0.001,
            random_state=np.random.RandomState(rng.integers(2**32)),
        )
        for _ in range(_EPOCHS):
            network.partial_fit(inputs, labels[rows], classes=[False, True])
        hidden, output = map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True))
        # Makes up for the negatives that were left out.
        output[-1] += np.log(len(kept) / len(negatives))
        return Networks(scaling, hidden[None], output.T)

    members, scores = cross_fit(fit, matrix, labels, folds, seed)
    hidden, output = np.concatenate([m.hidden for m in members]), np.concatenate([m.output for m in members])
    return replace(members[0], hidden=hidden, output=output), scores


def _squashed(matrix: Matrix, is_rate: Flags) -> Floats:
    """Counts and distances by their logarithm, and rates by their log odds."""
    squashed = np.sign(matrix) * np.log1p(np.abs(matrix))
    rates = np.clip(matrix[:, is_rate], 1e-6, 1 - 1e-6)
    squashed[:, is_rate] = np.log(rates / (1 - rates))
    return np.asarray(squashed)


def _scaling(matrix: Matrix) -> Floats:
    is_rate = (matrix.min(axis=0) > 0) & (matrix.max(axis=0) < 1)
    squashed = _squashed(matrix, is_rate)
    spread = squashed.std(axis=0, dtype=np.float64)
    # A column that never varied has untrained weights, so whatever it holds later must count for nothing.
    spread[spread < 1e-4] = 1e30
    return np.array([is_rate, squashed.mean(axis=0, dtype=np.float64), spread], np.float32)


def _scaled(matrix: Matrix, scaling: Floats) -> Floats:
    is_rate, mean, spread = scaling
    return np.asarray(np.clip((_squashed(matrix, is_rate > 0) - mean) / spread, -5, 5))
