"""The feature sets, and their export in batches."""

import logging
from collections.abc import Iterator

import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.full import full_features
from verbmotif.learning.features.motifs import motif_features
from verbmotif.learning.features.soon import soon_features
from verbmotif.learning.features.sources import MotifSource
from verbmotif.learning.features.thesis import pair_names, thesis_features
from verbmotif.learning.pairs import Candidates, Gold, pull_pairs
from verbmotif.learning.recipes import FEATURE_SETS
from verbmotif.motifs.statistics.probability import motif_probability
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.progress import progress

_EXTENDED = {"Preposition": "preposition", "Predicate": "verb_predicate"}
# About ten pairs a verb.
VERBS_PER_BATCH = 20_000

log = logging.getLogger("verbmotif")


def pair_features(name: str, candidates: Candidates, traits: pd.DataFrame | None = None) -> pd.DataFrame:
    """One of TRAINABLE_SETS. `traits` saves computing `port_traits` again."""
    return full_features(candidates, traits) if name == "full" else thesis_features(candidates)


def check_feature_set(name: str) -> None:
    if name not in FEATURE_SETS:
        raise VerbmotifError(f"--set is {name!r}, but must be one of {', '.join(FEATURE_SETS)}")


def feature_batches(corpus: Corpus, name: str, window: int, source: MotifSource) -> Iterator[pd.DataFrame]:
    """Each pair's name, features, held-out motif probability and class, a range of documents at a time."""
    if name == "soon":
        log.warning("SEMCL reads semClass, which is gold annotation: say so with any result from --set soon")
    for part in progress(corpus.ranges(VERBS_PER_BATCH), task="features", unit=" batches"):
        yield feature_table(name, *pull_pairs(part, window), source)


def feature_table(name: str, candidates: Candidates, gold: Gold, source: MotifSource) -> pd.DataFrame:
    counts = source.counts(candidates)
    columns = [
        soon_features(candidates, gold.sem_class) if name == "soon" else pair_features(name, candidates)
    ]
    if name == "full":
        columns.append(motif_features(counts))
    if name == "full" and candidates.port_set == "extended":
        sides = {"Src": candidates.of_source, "Tar": candidates.of_target}
        columns += [
            of(column).rename(side + feature)
            for feature, column in _EXTENDED.items()
            for side, of in sides.items()
        ]
    last = {"MotifProbability": motif_probability(counts), "class": gold.labels(candidates).astype("int8")}
    table = pd.concat(
        [pair_names(candidates), *columns, *source.triple_features(candidates), pd.DataFrame(last)], axis=1
    )
    # Each batch has categories of its own, and a file needs one type for all.
    return table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))
