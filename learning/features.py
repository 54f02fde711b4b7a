"""The feature sets, and their export in batches."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from verbmotif.graph.corpus import Corpus
from verbmotif.graph.errors import VerbmotifError
from verbmotif.graph.progress import progress
from verbmotif.learning.motif_features import FoldTables
from verbmotif.learning.pairs import Candidates, pull_pairs
from verbmotif.learning.thesis_features import pair_names, thesis_features
from verbmotif.motifs.probability import motif_probability

FEATURE_SETS: dict[str, Callable[[Candidates], pd.DataFrame]] = {"thesis": thesis_features}
# About ten pairs a verb.
VERBS_PER_BATCH = 40_000


def pair_features(name: str, candidates: Candidates) -> pd.DataFrame:
    if name not in FEATURE_SETS:
        raise VerbmotifError(f"--set is {name!r}, but must be one of {', '.join(FEATURE_SETS)}")
    return FEATURE_SETS[name](candidates)


def feature_batches(corpus: Corpus, name: str, window: int, seed: int) -> Iterator[pd.DataFrame]:
    """Each pair's name, features, out-of-fold motif probability and class, a range of documents at a time."""
    with tempfile.TemporaryDirectory(prefix="verbmotif-") as folder:
        tables = FoldTables.count(corpus, window, Path(folder), seed)
        for part in progress(corpus.ranges(VERBS_PER_BATCH), task="features", unit=" batches"):
            candidates, gold = pull_pairs(part, window)
            batch = pd.concat([pair_names(candidates), pair_features(name, candidates)], axis=1)
            batch["MotifProbability"] = motif_probability(tables.out_of_fold(candidates))
            batch["class"] = gold.labels(candidates).astype("int8")
            # Each batch has categories of its own, and a file needs one type for all.
            yield batch.astype(dict.fromkeys(batch.select_dtypes("category"), "str"))
