"""Forests that are grown once.

They are kept on disk ten trees at a time, so that a larger forest goes on from a smaller one, and an interrupted
run from its last ten trees.
"""

import hashlib
import time
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray

from verbmotif.learning.experiments.settings import ForestSize
from verbmotif.learning.learners.bagging import fit_trees
from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.learners.forest import Forest, roots_of
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.support.files import atomic_write
from verbmotif.support.hashing import source_digest
from verbmotif.support.progress import progress

_TREES_PER_BLOCK = 10


@dataclass(frozen=True, eq=False)
class GrownForest:
    scores: Scores  # of the test pairs
    cpu_seconds: float  # to fit all its trees, whenever that was
    blocks: list[Path]
    columns: int

    def forest(self) -> Forest:
        trees = []
        for path in self.blocks:
            with np.load(path) as block:
                trees += Forest(block["nodes"], block["roots"], self.columns).trees()
        return Forest(np.concatenate(trees), roots_of(trees), self.columns)


@dataclass(frozen=True, eq=False)
class Problem:
    train: Matrix
    labels: Flags
    test: Matrix
    seed: int
    cache: Path

    def trained_on(self, kept: Flags) -> "Problem":
        """With just these training pairs, and without the columns that only the others fill.

        scikit-learn counts an empty column among the features that a split tries, which would weaken the trees.
        """
        train = self.train[kept]
        columns = np.setdiff1d(np.arange(train.shape[1]), np.setdiff1d(self.train.indices, train.indices))
        return replace(self, train=train[:, columns], labels=self.labels[kept], test=self.test[:, columns])

    def grow(self, size: ForestSize) -> GrownForest:
        features = min(size.features, self.train.shape[1])
        votes, seconds, paths = np.zeros(self.test.shape[0]), 0.0, []
        for first in progress(range(0, size.trees, _TREES_PER_BLOCK), task=f"forest {size}", unit=" blocks"):
            trees = min(_TREES_PER_BLOCK, size.trees - first)
            paths.append(self.cache / self._digest / f"{features}-{first}-{trees}.npz")
            block = _read(paths[-1]) or self._fit(paths[-1], first, trees, features)
            votes += block["votes"]
            seconds += float(block["cpu_seconds"])
        return GrownForest(votes / size.trees, seconds, paths, self.train.shape[1])

    def _fit(self, path: Path, first: int, trees: int, features: int) -> dict[str, Any]:
        seed = int(np.random.SeedSequence([self.seed, first]).generate_state(1)[0])
        start = time.process_time()
        fitted = fit_trees(self.train, self.labels, trees=trees, features_per_split=features, seed=seed)
        forest = Forest.from_estimators(fitted)
        block: dict[str, Any] = {
            "cpu_seconds": time.process_time() - start,
            # Rounded, so that equal votes stay a tie when blocks are added up.
            "votes": np.round(forest.predict(self.test) * trees * 2**20) / 2**20,
            "nodes": forest.nodes,
            "roots": forest.roots,
        }
        with atomic_write(path) as partial, partial.open("wb") as stream:
            np.savez_compressed(stream, **block)
        return block

    @cached_property
    def _digest(self) -> str:
        """Of the numbers themselves, so that no change to the data or the features can meet an old forest."""
        facts = (
            source_digest(__name__, "verbmotif.learning.learners"),
            sklearn.__version__,
            self.seed,
            self.train.shape,
            self.test.shape,
        )
        digest = hashlib.blake2b(repr(facts).encode() + self.labels.tobytes(), digest_size=12)
        for matrix in (self.train, self.test):
            for part in (matrix.data, matrix.indices, matrix.indptr):
                digest.update(part.tobytes())
        return digest.hexdigest()


def _read(path: Path) -> dict[str, Any] | None:
    """None for a block that is missing or damaged: it is grown again."""
    try:
        with path.open("rb") as stream, np.load(stream) as block:
            return dict(block)
    except (FileNotFoundError, EOFError, ValueError, zipfile.BadZipFile, zlib.error):
        return None


def level_scores(forest: Forest) -> NDArray[np.float64]:
    """Arnold's score for each column: a split at depth d adds 2^-d, summed over all trees."""
    scores = np.zeros(forest.columns)
    for nodes in forest.trees():
        level, weight = nodes[:1], 1.0
        while len(level := level[level["left"] != -1]):
            np.add.at(scores, level["feature"], weight)
            level, weight = nodes[np.concatenate([level["left"], level["right"]])], weight / 2
    return scores
