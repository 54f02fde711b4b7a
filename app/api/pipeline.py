"""The main job from end to end: load, count, train, rank, report."""

import json
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Unpack

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.learning.training import preset_recipe
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.store.totals import corpus_stats
from verbmotif.learning.features.motifs import document_folds
from verbmotif.learning.resolver.training import Training
from verbmotif.learning.scoring.evaluation import Evaluation, evaluate_model
from verbmotif.loaders.ingest import LoadResult
from verbmotif.loaders.reading import ReadKeywords
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, check_output, publishing, scratch_folder
from verbmotif.support.table_files import write_table

SAMPLE_NOTE = "The sample is model-written and model-labelled: its scores are no results."
_RESULTS = ("motifs?.parquet", "features.parquet", "model.zip", "report.html", "scores.json")


@dataclass(frozen=True, eq=False)
class RunResult:
    out: Path
    loads: list[LoadResult]
    stats: pd.DataFrame  # of the training documents and the test documents
    motif_rows: dict[int, int]  # by order
    evaluation: Evaluation


@spelled_out
def run(
    graph: Graph,
    train: Inputs,
    test: Inputs | None = None,
    *,
    out: PathLike,
    train_corpus: str = "train",
    test_corpus: str = "test",
    preset: str = "default",
    window: int = DEFAULT_WINDOW,
    seed: int = 0,
    note: str = "",
    **read: Unpack[ReadKeywords],
) -> RunResult:
    """Leave motif tables, features, a model, its scores and report.html in the folder `out`.

    Without `test`, a fifth of the documents is held out. Documents that the two corpora held before play no part.
    `note` stands under the report's title.
    """
    # Here, so that importing verbmotif does not load matplotlib.
    from verbmotif.report.corpus_report import Report

    folder, settings = Path(out), CountSettings(window=window)
    recipe = preset_recipe(preset, window=window, seed=seed)
    if test is not None and train_corpus == test_corpus:
        raise VerbmotifError("--train-corpus and --test-corpus must differ")
    check_output(folder, [*input_list(train), *input_list(test or ())], _RESULTS)
    loads = [graph.load(train, train_corpus, **read)]
    if test is not None:
        loads.append(graph.load(test, test_corpus, **read))
    counted, *given = (_loaded(graph, load) for load in loads)
    training, testing = (counted, given[0]) if given else _hold_out(counted, seed)

    with publishing(folder) as work, scratch_folder() as folds:
        tables = {
            order: count_motifs(counted, order, settings, work / f"motifs{order}.parquet") for order in ORDERS
        }
        pairs = Training.prepare(training, recipe, folds)
        model, _ = pairs.fit(recipe)
        model.save(work / "model.zip")
        evaluation = evaluate_model(testing, model)
        write_table(pairs.feature_batches(recipe.feature_set), work / "features.parquet")
        report = Report(corpus=counted, tables=tables, model=model, evaluation=evaluation, note=note)
        report.write(work / "report.html")
        with atomic_write(work / "scores.json") as partial:
            partial.write_text(json.dumps(evaluation.to_dict(), indent=2) + "\n")
    stats = pd.DataFrame(
        [{"part": "train", **corpus_stats(training)}, {"part": "test", **corpus_stats(testing)}]
    )
    return RunResult(folder, loads, stats, {order: table.rows for order, table in tables.items()}, evaluation)


def demo(out: PathLike = "verbmotif-demo", db: PathLike | None = None) -> RunResult:
    """`run` on the bundled model-written stories, whose scores are no results. The store is in `out` by default."""
    sample = files("verbmotif") / "sample"
    with (
        as_file(sample / "train.graphml") as train,
        as_file(sample / "test.graphml") as test,
        Graph(db or Path(out, "verbmotif.db")) as graph,
    ):
        return run(
            graph, train, test, out=out, train_corpus="demo-train", test_corpus="demo-test", note=SAMPLE_NOTE
        )


def _loaded(graph: Graph, load: LoadResult) -> Corpus:
    if not load.names:
        raise load.failures[0]
    corpus = corpus_of(graph, load.corpus)
    return corpus.where(corpus.catalog["name"].isin(load.names)).annotated()


def _hold_out(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus]:
    held = document_folds(corpus, seed).to_numpy() == 0
    if held.all():
        raise VerbmotifError("one story cannot be both trained on and scored: add documents, or give --test")
    return corpus.where(~held), corpus.where(held)
