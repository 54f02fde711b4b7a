"""Fit one learner without each fold. Together they are the model, and each scores the fold it has not seen."""

import warnings
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.support.progress import progress
from verbmotif.support.workers import worker_count

# Each fold in work holds a copy of its rows.
_MAX_THREADS = 3


class Learner(Protocol):
    def predict(self, matrix: Matrix) -> Scores: ...


Fitted = TypeVar("Fitted", bound=Learner)


def has_both(labels: Flags) -> bool:
    return bool(labels.any() and not labels.all())


def cross_fit(
    fit: Callable[[Rows, np.random.Generator], Fitted], matrix: Matrix, labels: Flags, folds: Rows, seed: int
) -> tuple[list[Fitted], Scores]:
    """`fit` gets the rows to learn from. Returns the learners, and each row's held-out score."""
    scores = np.zeros(len(labels))

    def without(fold: Any) -> Fitted:
        held = folds == fold
        # In a tiny corpus the other folds may have nothing to learn from.
        rows = np.flatnonzero(~held) if has_both(labels[~held]) else np.arange(len(labels))
        with threadpool_limits(1, "openmp"):
            learner = fit(rows, np.random.default_rng([seed, fold]))
            scores[held] = learner.predict(matrix[held])
        return learner

    distinct = np.unique(folds)
    threads = Parallel(min(worker_count(None), _MAX_THREADS), prefer="threads", return_as="generator")
    # One thread a fold gives the same sums on any number of cores. For the warning filters, see `bagging`.
    with threadpool_limits(1, "blas"), warnings.catch_warnings():
        fitted = threads(delayed(without)(fold) for fold in distinct)
        return list(progress(fitted, task="training", unit=" folds", total=len(distinct))), scores


def at_most(rows: Rows, labels: Flags, limit: int, rng: np.random.Generator) -> Rows:
    """A sample of about `limit` of the rows, with both classes in their own shares."""
    if len(rows) <= limit:
        return rows
    classes = rows[labels[rows]], rows[~labels[rows]]
    drawn = [rng.choice(own, -(-len(own) * limit // len(rows)), replace=False) for own in classes]
    return np.sort(np.concatenate(drawn))
