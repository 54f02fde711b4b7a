"""The trees of scikit-learn's random forest, grown in threads of our own.

`RandomForestClassifier(n_jobs=-1)` has each thread empty and refill the warning filters, which all threads share
(`sklearn.utils.parallel`, release 1.9). Now and then that wipes the caller's filters, and every later tree
then warns that `delayed` was misused.
"""

import warnings

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from verbmotif.learning.learners.encoding import Matrix
from verbmotif.support.progress import progress


def fit_trees(
    matrix: Matrix,
    labels: NDArray[np.bool_],
    *,
    trees: int,
    features_per_split: int | float,
    min_leaf: int = 1,
    seed: int = 0,
) -> list[DecisionTreeClassifier]:
    """The same as `RandomForestClassifier.estimators_`. `features_per_split` is a number of columns, or a share."""
    if sparse.issparse(matrix):
        # Once, or else each tree would make its own copy, and sort it.
        matrix = matrix.tocsc().sorted_indices()

    def fit(tree_seed: int) -> DecisionTreeClassifier:
        drawn = np.random.RandomState(tree_seed).randint(0, len(labels), len(labels))
        tree = DecisionTreeClassifier(
            max_features=min(features_per_split, matrix.shape[1]),
            min_samples_leaf=min_leaf,
            random_state=tree_seed,
        )
        return tree.fit(matrix, labels, sample_weight=np.bincount(drawn, minlength=len(labels)))

    seeds = np.random.RandomState(seed).randint(np.iinfo(np.int32).max, size=trees).tolist()
    # A tree's checks of its input add filters for a moment, and threads can leave them behind.
    with warnings.catch_warnings():
        fitted = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(map(delayed(fit), seeds))
        return list(progress(fitted, task="training", unit=" trees", total=trees))
