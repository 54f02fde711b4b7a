"""Motif counts for candidate pairs, never from the document that a pair is in.

Verbs count by their bare lemmas, also in a table with labels, which would thin the counts out.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from verbmotif.graph.document import BARE_LEMMAS
from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.probability import motif_counts
from verbmotif.motifs.table import MotifTable
from verbmotif.support.errors import VerbmotifError

FOLDS = 5
# A motif needs about this many occurrences before its own rate outweighs the next coarser one.
_SMOOTHING = {"verb": 50, "motif": 10}


def document_folds(corpus: Corpus, seed: int = 0) -> pd.Series:
    """Each document's fold, by `seq`. Folds are even in size, and copies of one story share a fold."""
    stories = sorted(
        set(corpus.catalog["fingerprint"]), key=lambda story: (zlib.crc32(b"%d %d" % (story, seed)), story)
    )
    fold_of = {story: place % FOLDS for place, story in enumerate(stories)}
    return pd.Series(corpus.catalog["fingerprint"].map(fold_of).to_numpy(), index=corpus.catalog["seq"])


@dataclass(frozen=True, eq=False)
class FoldTables:
    """A 2-way table for each fold of a corpus's documents."""

    folds: pd.Series
    tables: dict[int, MotifTable]

    @classmethod
    def count(cls, corpus: Corpus, window: int, folder: Path, seed: int = 0) -> "FoldTables":
        folds, settings = document_folds(corpus, seed), CountSettings(window=window, **BARE_LEMMAS)
        tables = {
            int(fold): count_motifs(
                corpus.where(folds.to_numpy() == fold), 2, settings, folder / f"{fold}.parquet"
            )
            for fold in folds.unique()
        }
        return cls(folds, tables)

    def fold_of_pairs(self, candidates: Candidates) -> Rows:
        """-1 for the pairs of another corpus, which are in no fold."""
        return np.asarray(self.folds.reindex(candidates.of_source("doc"), fill_value=-1))

    def out_of_fold(self, candidates: Candidates, background: Sequence[MotifTable] = ()) -> pd.DataFrame:
        """`motif_counts` for each pair, from the background and the folds that its document is not in."""
        pairs, folds = _signatures(candidates), self.fold_of_pairs(candidates)
        parts = [
            motif_counts(
                [*background, *(table for other, table in self.tables.items() if other != fold)],
                pairs[folds == fold],
            )
            for fold in (*self.tables, -1)
        ]
        return pd.concat(parts).sort_index()


def motif_features(counts: pd.DataFrame) -> pd.DataFrame:
    """The rate of links at each level of `motif_counts`, smoothed towards the next coarser one."""
    rates = {"corpus": (counts["corpus_links"] + 1) / (counts["corpus_chances"] + 2)}
    for level, coarser in (("verb", "corpus"), ("motif", "verb")):
        links = counts[f"{level}_links"] + _SMOOTHING[level] * rates[coarser]
        rates[level] = links / (counts[f"{level}_chances"] + _SMOOTHING[level])
    features = {
        "MotifSmoothed": rates["motif"],
        "MotifOfVerb": rates["verb"],
        "MotifLift": np.log(rates["motif"] / rates["verb"]),
    }
    return pd.DataFrame(features, dtype=np.float32)


def held_out_counts(tables: Sequence[MotifTable], candidates: Candidates) -> pd.DataFrame:
    """`motif_counts` for pairs of documents that `check_held_out` has passed."""
    return motif_counts(tables, _signatures(candidates))


def check_held_out(table: MotifTable, name: str, catalog: pd.DataFrame, owner: str) -> None:
    """Refuse a table that has counted the documents to be scored: it would hand over their links."""
    counted = catalog["name"][np.isin(catalog["fingerprint"], table.stamp.fingerprints)]
    if len(counted):
        raise VerbmotifError(
            f"{name} includes {len(counted)} of the documents of {owner}, such as "
            f"{counted.iloc[0]!r}, so scores would be too high: score documents that it has not seen"
        )


def _signatures(candidates: Candidates) -> pd.DataFrame:
    columns = {"lemma": "verb_lemma", "frame": "verb_frame", "role": "gramFct"}
    return pd.DataFrame(
        {f"{name}_a": candidates.of_target(column) for name, column in columns.items()}
        | {f"{name}_b": candidates.of_source(column) for name, column in columns.items()}
    )
