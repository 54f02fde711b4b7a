"""The feature sets, and their export in batches."""

import logging
from collections.abc import Iterator

import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.full import full_features
from verbmotif.learning.features.motifs import FoldTables, motif_features
from verbmotif.learning.features.soon import soon_features
from verbmotif.learning.features.thesis import pair_names, thesis_features
from verbmotif.learning.pairs import Candidates, Gold, pull_pairs
from verbmotif.learning.recipes import TRAINABLE_SETS
from verbmotif.motifs.statistics.probability import motif_probability
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder
from verbmotif.support.progress import progress

FEATURE_SETS = (*TRAINABLE_SETS, "soon")
# About ten pairs a verb.
VERBS_PER_BATCH = 20_000

log = logging.getLogger("verbmotif")


def pair_features(name: str, candidates: Candidates, traits: pd.DataFrame | None = None) -> pd.DataFrame:
    """One of TRAINABLE_SETS. `traits` saves computing `port_traits` again."""
    return full_features(candidates, traits) if name == "full" else thesis_features(candidates)


def feature_batches(corpus: Corpus, name: str, window: int, seed: int) -> Iterator[pd.DataFrame]:
    """Each pair's name, features, out-of-fold motif probability and class, a range of documents at a time."""
    if name not in FEATURE_SETS:
        raise VerbmotifError(f"--set is {name!r}, but must be one of {', '.join(FEATURE_SETS)}")
    if name == "soon":
        log.warning("SEMCL reads semClass, which is gold annotation: say so with any result from --set soon")
    with scratch_folder() as folder:
        tables = FoldTables.count(corpus, window, folder, seed)
        for part in progress(corpus.ranges(VERBS_PER_BATCH), task="features", unit=" batches"):
            yield feature_table(name, *pull_pairs(part, window), tables)


def feature_table(name: str, candidates: Candidates, gold: Gold, tables: FoldTables) -> pd.DataFrame:
    counts = tables.out_of_fold(candidates)
    columns = [
        soon_features(candidates, gold.sem_class) if name == "soon" else pair_features(name, candidates)
    ]
    if name == "full":
        columns.append(motif_features(counts))
    last = {"MotifProbability": motif_probability(counts), "class": gold.labels(candidates).astype("int8")}
    table = pd.concat([pair_names(candidates), *columns, pd.DataFrame(last)], axis=1)
    # Each batch has categories of its own, and a file needs one type for all.
    return table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))
