"""Random forests and boosted trees: fitted by scikit-learn, and kept as plain arrays.

A pickle, or any other dump of the estimator, would run code when opened or break with the next scikit-learn.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from verbmotif.learning.learners.encoding import Matrix

NODE = np.dtype(
    [("left", "<i4"), ("right", "<i4"), ("feature", "<i4"), ("threshold", "<f8"), ("value", "<f4")]
)


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees. Children count from their tree's root, and are -1 in a leaf."""

    nodes: NDArray[Any]
    roots: NDArray[np.int64]
    columns: int
    gains: NDArray[np.float64] | None = None  # how much each column's splits lowered the impurity, if known
    boosted: bool = False  # the leaves are summed as log odds, not averaged

    def __post_init__(self) -> None:
        # scikit-learn follows these numbers unchecked, so a damaged file must not get that far.
        if self.nodes.dtype != NODE or not len(self.roots) or self.roots[0] != 0:
            raise ValueError("these are no trees")
        if not np.isfinite(self.nodes["value"]).all():
            raise ValueError("a leaf is damaged")
        for nodes in self.trees():
            inner = np.flatnonzero(nodes["left"] != -1)
            children = np.stack([nodes["left"][inner], nodes["right"][inner]])
            features = nodes["feature"][inner]
            inside = ((children > inner) & (children < len(nodes))).all()
            if not (len(nodes) and inside and ((features >= 0) & (features < self.columns)).all()):
                raise ValueError("a tree is damaged")

    @classmethod
    def from_estimators(cls, estimators: list[Any]) -> "Forest":
        """From scikit-learn's fitted two-class decision trees."""
        trees = []
        for tree in (estimator.tree_ for estimator in estimators):
            fields = [
                tree.children_left,
                tree.children_right,
                tree.feature,
                tree.threshold,
                tree.value[:, 0, 1],
            ]
            trees.append(np.asarray(np.rec.fromarrays(fields, dtype=NODE)))
        gains = np.sum([e.tree_.compute_feature_importances(normalize=False) for e in estimators], axis=0)
        return cls(np.concatenate(trees), _roots(trees), estimators[0].n_features_in_, gains)

    @classmethod
    def from_booster(cls, booster: Any) -> "Forest":
        """From a fitted two-class HistGradientBoostingClassifier."""
        trees: list[NDArray[Any]] = []
        gains = np.zeros(booster.n_features_in_)
        for (predictor,) in booster._predictors:
            nodes, inner = predictor.nodes, predictor.nodes["is_leaf"] == 0
            children = [np.where(inner, nodes[side].astype(np.int32), -1) for side in ("left", "right")]
            value = nodes["value"] + (0 if trees else booster._baseline_prediction.item())
            fields = [*children, nodes["feature_idx"], nodes["num_threshold"], value]
            trees.append(np.asarray(np.rec.fromarrays(fields, dtype=NODE)))
            np.add.at(gains, nodes["feature_idx"][inner], nodes["gain"][inner])
        return cls(np.concatenate(trees), _roots(trees), booster.n_features_in_, gains, boosted=True)

    @classmethod
    def mean_of(cls, forests: list["Forest"]) -> "Forest":
        """One forest for several with equally many trees. Of boosted ones it takes the mean log odds."""
        trees = [tree for forest in forests for tree in forest.trees()]
        nodes, first = np.concatenate(trees), forests[0]
        if first.boosted:
            nodes["value"] /= len(forests)
        gains = np.sum([forest.gains for forest in forests if forest.gains is not None], axis=0)
        return cls(nodes, _roots(trees), first.columns, gains, first.boosted)

    def trees(self) -> list[NDArray[Any]]:
        return [self.nodes[start:end] for start, end in pairwise([*self.roots, len(self.nodes)])]

    def predict(self, matrix: Matrix) -> NDArray[np.float64]:
        """For each row, the chance that it is positive."""
        if matrix.shape[1] != self.columns:
            raise ValueError(f"the forest takes {self.columns} columns, not {matrix.shape[1]}")
        total, stump = np.zeros(matrix.shape[0]), _stump(self.columns)
        # Summed in order, so that ties fall the same way with any number of threads.
        parallel = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
        for values in parallel(delayed(self._leaf_values)(nodes, matrix, stump) for nodes in self.trees()):
            total += values
        return np.asarray(expit(total)) if self.boosted else total / len(self.roots)

    def _leaf_values(self, nodes: NDArray[Any], matrix: Matrix, stump: Any) -> NDArray[np.float32]:
        """scikit-learn walks the tree, which is handed to it as unpickling would."""
        build, arguments, state = stump
        # Fields that we do not know keep what they hold in the stump's root or leaf.
        native = state["nodes"][(nodes["left"] == -1).astype(np.intp)]
        native["left_child"], native["right_child"] = nodes["left"], nodes["right"]
        native["feature"], native["threshold"] = nodes["feature"], nodes["threshold"]
        values = np.zeros((len(nodes), *state["values"].shape[1:]))
        tree = build(*arguments)
        tree.__setstate__(state | {"node_count": len(nodes), "nodes": native, "values": values})
        return np.asarray(nodes["value"][tree.apply(matrix)])


@lru_cache(maxsize=8)
def _stump(columns: int) -> Any:
    """A tree of one split, taken apart. What a tree is made of differs between releases of scikit-learn."""
    return DecisionTreeClassifier().fit(np.eye(2, columns), [0, 1]).tree_.__reduce__()


def _roots(trees: list[NDArray[Any]]) -> NDArray[np.int64]:
    return np.cumsum([0, *map(len, trees[:-1])])
