"""Where exported pairs get their motif counts from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.motifs import FoldTables
from verbmotif.learning.features.triples import gold_threads, out_of_fold_threads, threads, triple_features
from verbmotif.learning.pairs import Candidates, pull_pairs
from verbmotif.learning.ranking import best_pairs
from verbmotif.motifs.table import MotifTable, of_order


@dataclass(frozen=True, eq=False)
class MotifSource:
    """A training corpus by folds, and tables of other documents. A pair never gets the counts of its own fold."""

    tables: FoldTables
    background: Sequence[MotifTable] = ()
    threads: pd.DataFrame | None = field(
        default=None, repr=False
    )  # of the training corpus, with their `fold`

    @classmethod
    def count(
        cls,
        corpus: Corpus,
        background: Sequence[MotifTable],
        window: int,
        seed: int,
        folder: Path,
        triples: bool,
    ) -> "MotifSource":
        tables, parts = FoldTables.count(corpus, window, folder, seed), []
        for part in corpus.ranges() if triples else ():
            candidates, gold = pull_pairs(part, window)
            found = gold_threads(candidates, gold)
            parts.append(found.assign(fold=tables.fold_of_pairs(candidates)[found.index]))
        return cls(tables, background, pd.concat(parts) if triples else None)

    def counts(self, candidates: Candidates) -> pd.DataFrame:
        return self.tables.out_of_fold(candidates, of_order(self.background, 2))

    def triple_features(self, candidates: Candidates) -> list[pd.DataFrame]:
        """A thread needs the target's antecedent. No model has spoken yet, so the same-head rule gives it."""
        if self.threads is None:
            return []
        source, target, same = candidates.source, candidates.target, candidates.same("lemma")
        picked, antecedent = (
            best_pairs(source, target, same.astype(float)) & same,
            np.full(len(candidates.ports), -1),
        )
        antecedent[source[picked]] = target[picked]
        pairs, folds = np.arange(len(candidates)), self.tables.fold_of_pairs(candidates)
        own, wanted = self.threads.drop(columns="fold"), threads(candidates, antecedent, pairs)
        counts = out_of_fold_threads(
            own, self.threads["fold"].to_numpy(), wanted, folds, of_order(self.background, 3)
        )
        return [triple_features(counts, pairs)]
