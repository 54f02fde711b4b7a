"""The files that `run` leaves. They are kept in the cache, so an unchanged corpus costs none of them again."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from verbmotif.api.counts_folder import LEARNT, REPORT
from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.totals import corpus_stats
from verbmotif.learning.features.motifs import document_folds
from verbmotif.learning.recipes import Recipe
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.scoring.evaluation import Evaluation, evaluate_model
from verbmotif.motifs.counting.from_tables import counted_table
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import file_name
from verbmotif.support.cache import Cache
from verbmotif.support.files import copy_file, scratch_folder
from verbmotif.support.table_files import write_table


@dataclass(frozen=True)
class Learning:
    training: Corpus
    testing: Corpus
    recipe: Recipe

    @classmethod
    def of(cls, corpus: Corpus, test: Corpus | None, recipe: Recipe) -> Self:
        """Without a `test` corpus, a fifth is held out."""
        corpus = corpus.annotated()
        if test is not None:
            return cls(corpus, test.annotated(), recipe)
        held = document_folds(corpus, recipe.seed).to_numpy() == 0
        return cls(corpus.where(~held), corpus.where(held), recipe)

    @property
    def key(self) -> object:
        return self.training.seq.tobytes(), self.testing.name, self.testing.seq.tobytes(), self.recipe

    def write(self, cache: Cache, folder: Path) -> Evaluation:
        kept = [*LEARNT[:2], "evaluation.json"]
        with scratch_folder(cache.scratch) as made:
            if not all(cache.has(name, self.key) for name in kept):
                self._learn(made)
            paths = [cache.file(name, self.key, partial(copy_file, made / name)) for name in kept]
        for name, path in zip(LEARNT[:2], paths, strict=False):
            copy_file(path, folder / name)
        evaluation = _evaluation(json.loads(paths[2].read_text()))
        (folder / "scores.json").write_text(json.dumps(evaluation.to_dict(), indent=2) + "\n")
        return evaluation

    def _learn(self, folder: Path) -> None:
        from verbmotif.learning.features.sets import feature_batches
        from verbmotif.learning.features.sources import MotifSource
        from verbmotif.learning.resolver.training import Training

        with scratch_folder() as folds:
            pairs = Training.prepare(self.training, self.recipe, folds)
            trained, _ = pairs.fit(self.recipe)
            trained.save(folder / "model.zip")
            source = MotifSource(pairs.tables, pairs.background)
            features = feature_batches(self.training, self.recipe.feature_set, self.recipe.window, source)
            write_table(features, folder / "features.parquet")
        (folder / "evaluation.json").write_text(json.dumps(_plain(evaluate_model(self.testing, trained))))


def write_results(
    corpus: Corpus, settings: CountSettings, learning: Learning | None, note: str, methods: str, folder: Path
) -> tuple[dict[int, int], Evaluation | None]:
    """Returns the rows of each motif table, and the scores."""
    with (
        corpus.open_cache() as cache,
        counted_table(corpus, 2, settings) as pairs,
        counted_table(corpus, 3, settings) as triples,
    ):
        cache.forget_others()
        evaluation, tables = learning.write(cache, folder) if learning else None, {2: pairs, 3: triples}

        def write_report(out: Path) -> None:
            from verbmotif.report.corpus_report import Report

            model = Model.load(folder / "model.zip") if learning else None
            Report(
                corpus=corpus, tables=tables, model=model, evaluation=evaluation, note=note, methods=methods
            ).write(out)

        rows = {order: table.save(folder / file_name(order)) for order, table in tables.items()}
        copy_file(
            cache.file("report", (settings, note, methods, learning and learning.key), write_report),
            folder / REPORT,
        )
    return rows, evaluation


def kept_stats(corpus: Corpus) -> dict[str, Any]:
    return dict(corpus.kept("stats", partial(corpus_stats, corpus)))


def _plain(evaluation: Evaluation) -> dict[str, Any]:
    parts = vars(evaluation).items()
    return {name: part.to_dict("list") if isinstance(part, pd.DataFrame) else part for name, part in parts}


def _evaluation(plain: dict[str, Any]) -> Evaluation:
    return Evaluation(
        **{name: part if name == "scores" else pd.DataFrame(part) for name, part in plain.items()}
    )
