"""Random forests and boosted trees: fitted by scikit-learn, and kept as plain arrays.

A pickle, or any other dump of the estimator, would run code when opened or break with the next scikit-learn.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import sparse

from verbmotif.learning.learners.encoding import Matrix

NODE = np.dtype(
    [("left", "<i4"), ("right", "<i4"), ("feature", "<i4"), ("threshold", "<f8"), ("value", "<f4")]
)
# Few enough for the processor's cache.
_ROWS_PER_WALK = 256
_STEPS_PER_CHECK = 4


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees. Children count from their tree's root, and are -1 in a leaf."""

    nodes: NDArray[Any]
    roots: NDArray[np.int64]
    columns: int
    gains: NDArray[np.float64] | None = None  # how much each column's splits lowered the impurity, if known
    boosted: bool = False  # the leaves are summed as log odds, not averaged

    def __post_init__(self) -> None:
        # With a damaged file, a walk would never end.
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
        return cls(np.concatenate(trees), roots_of(trees), estimators[0].n_features_in_, gains)

    @classmethod
    def from_booster(cls, booster: Any) -> "Forest":
        """From a fitted two-class HistGradientBoostingClassifier.

        Its trees are private, so test this with the newest scikit-learn, which may need a newer Python.
        """
        trees: list[NDArray[Any]] = []
        gains = np.zeros(booster.n_features_in_)
        for (predictor,) in booster._predictors:
            nodes, inner = predictor.nodes, predictor.nodes["is_leaf"] == 0
            children = [np.where(inner, nodes[side].astype(np.int32), -1) for side in ("left", "right")]
            value = nodes["value"] + (0 if trees else booster._baseline_prediction.item())
            fields = [*children, nodes["feature_idx"], nodes["num_threshold"], value]
            trees.append(np.asarray(np.rec.fromarrays(fields, dtype=NODE)))
            np.add.at(gains, nodes["feature_idx"][inner], nodes["gain"][inner])
        return cls(np.concatenate(trees), roots_of(trees), booster.n_features_in_, gains, boosted=True)

    @classmethod
    def mean_of(cls, forests: list["Forest"]) -> "Forest":
        """One forest for several with equally many trees. Of boosted ones it takes the mean log odds."""
        trees = [tree for forest in forests for tree in forest.trees()]
        nodes, first = np.concatenate(trees), forests[0]
        if first.boosted:
            nodes["value"] /= len(forests)
        gains = np.sum([forest.gains for forest in forests if forest.gains is not None], axis=0)
        return cls(nodes, roots_of(trees), first.columns, gains, first.boosted)

    def trees(self) -> list[NDArray[Any]]:
        return [self.nodes[start:end] for start, end in pairwise([*self.roots, len(self.nodes)])]

    def predict(self, matrix: Matrix) -> NDArray[np.float64]:
        """For each row, the chance that it is positive."""
        if matrix.shape[1] != self.columns:
            raise ValueError(f"the forest takes {self.columns} columns, not {matrix.shape[1]}")
        blocks = (
            matrix[start : start + _ROWS_PER_WALK] for start in range(0, matrix.shape[0], _ROWS_PER_WALK)
        )
        total = np.concatenate([np.zeros(0), *map(self._summed_leaves, blocks)])
        return np.asarray(scipy.special.expit(total)) if self.boosted else total / len(self.roots)

    @cached_property
    def _routes(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64], NDArray[np.bool_]]:
        """Each node's right and left child, column, threshold, and whether it has children. A leaf leads to itself."""
        nodes, inner = self.nodes, self.nodes["left"] != -1
        root = np.repeat(self.roots, np.diff(self.roots, append=len(nodes)))
        children = [np.where(inner, root + nodes[side], np.arange(len(nodes))) for side in ("right", "left")]
        return (
            np.stack(children, axis=1).ravel(),
            nodes["feature"] * inner.astype(np.intp),
            nodes["threshold"].copy(),
            inner,
        )

    def _summed_leaves(self, block: Matrix) -> NDArray[np.float64]:
        """All rows walk down all trees in step."""
        children, feature, threshold, inner = self._routes
        rows, cells = block.shape[0], (block.toarray() if sparse.issparse(block) else block).ravel()
        node, start = np.repeat(self.roots, rows), np.tile(np.arange(rows) * self.columns, len(self.roots))
        walker, leaf = np.arange(len(node)), node.copy()
        while len(node):
            for _ in range(_STEPS_PER_CHECK):
                node = children.take(
                    2 * node + (cells.take(start + feature.take(node)) <= threshold.take(node))
                )
            leaf[walker], going = node, np.flatnonzero(inner.take(node))
            node, start, walker = node.take(going), start.take(going), walker.take(going)
        # Summed tree by tree, so that ties fall the same way for any number of rows.
        return np.asarray(self.nodes["value"][leaf].reshape(-1, rows).cumsum(axis=0, dtype=np.float64)[-1])


def roots_of(trees: list[NDArray[Any]]) -> NDArray[np.int64]:
    return np.cumsum([0, *map(len, trees[:-1])])
