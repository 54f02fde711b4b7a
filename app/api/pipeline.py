"""The main job from end to end: load, count, train, rank, report."""

import json
import shutil
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from verbmotif.api.graph import Graph, kept_corpus, store_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.learning.models import as_model, fit_reading, shared_resolver
from verbmotif.api.learning.training import preset_recipe
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.graph.store.corpus import Corpus, check_corpus_name
from verbmotif.graph.store.totals import corpus_stats
from verbmotif.learning.features.motifs import document_folds
from verbmotif.learning.resolver.model import SHIPPED, Model
from verbmotif.learning.resolver.training import Training
from verbmotif.learning.scoring.evaluation import Evaluation, evaluate_model
from verbmotif.loaders.ingest import LoadResult
from verbmotif.loaders.inputs import list_files, read_pieces
from verbmotif.loaders.reading import ReadKeywords, ReadOptions, ReadReport
from verbmotif.loaders.syntax.parsing import require_parser
from verbmotif.loaders.syntax.texts import RawText
from verbmotif.motifs.batch.work import open_work
from verbmotif.motifs.batch.workers import local_workers
from verbmotif.motifs.cache.tables import kept_table
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings
from verbmotif.report.corpus_report import Report
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, check_output, publishing, scratch_folder
from verbmotif.support.parallel import worker_count
from verbmotif.support.table_files import write_table

SAMPLE_NOTE = "The sample is model-written and model-labelled: its scores are no results."
_RESULTS = ("motifs?.parquet", "features.parquet", "model.zip", "report.html", "scores.json")


class _Default(str):
    """Tells a name that was left alone from the same name given on purpose."""


_TRAIN, _TEXTS = _Default("train"), "texts"


@dataclass(frozen=True, eq=False)
class RunResult:
    out: Path
    loads: list[LoadResult]
    stats: pd.DataFrame  # of the training and the test documents, or of the texts
    motif_rows: dict[int, int]  # by order
    evaluation: Evaluation | None  # None for input without annotation, on which nothing is trained or scored


@spelled_out
def run(
    graph: Graph,
    train: Inputs,
    test: Inputs | None = None,
    *,
    out: PathLike,
    train_corpus: str = _TRAIN,
    test_corpus: str = "test",
    preset: str = "default",
    window: int = DEFAULT_WINDOW,
    seed: int = 0,
    note: str = "",
    model: Model | PathLike | None = None,
    workers: int | None = None,
    **read: Unpack[ReadKeywords],
) -> RunResult:
    """Leave motif tables and report.html in the folder `out`, with `note` under the report's title.

    Annotated input also gives features, a model and its scores. Without `test`, a fifth of it is held out.
    Input without annotation is parsed and resolved, by `model` or else the bundled one, and stored as "texts"
    unless `train_corpus` is given. Documents that the corpora held before play no part.
    """
    folder, settings = Path(out), CountSettings(window=window)
    recipe = preset_recipe(preset, window=window, seed=seed)
    if test is not None and train_corpus == test_corpus:
        raise VerbmotifError("--train-corpus and --test-corpus must differ")
    check_output(folder, [*input_list(train), *input_list(test or ())], _RESULTS)
    if not _has_annotation(train, ReadOptions(**read)):
        if preset in SHIPPED and model is None:
            model, preset = preset, "default"
        if test is not None or preset != "default":
            raise VerbmotifError(
                "--test and --preset are for training, and the input has no annotation: leave them out"
            )
        name = _TEXTS if train_corpus is _TRAIN else train_corpus
        return _run_on_texts(graph, input_list(train), name, folder, settings, model, workers, note, read)
    if model is not None:
        raise VerbmotifError(
            "the input is annotated, so `run` trains a model: to apply --model, use `resolve`"
        )
    loads = [graph.load(train, str(train_corpus), workers=workers, **read)]
    if test is not None:
        loads.append(graph.load(test, test_corpus, workers=workers, **read))
    counted, *given = (_loaded(graph, load).annotated() for load in loads)
    training, testing = (counted, given[0]) if given else _hold_out(counted, seed)

    with publishing(folder) as work, scratch_folder() as folds:
        pairs = Training.prepare(training, recipe, folds)
        trained, _ = pairs.fit(recipe)
        trained.save(work / "model.zip")
        evaluation = evaluate_model(testing, trained)
        write_table(pairs.feature_batches(recipe.feature_set), work / "features.parquet")
        rows = _count_and_report(counted, settings, work, model=trained, evaluation=evaluation, note=note)
        with atomic_write(work / "scores.json") as partial:
            partial.write_text(json.dumps(evaluation.to_dict(), indent=2) + "\n")
    stats = pd.DataFrame(
        [{"part": "train", **corpus_stats(training)}, {"part": "test", **corpus_stats(testing)}]
    )
    return RunResult(folder, loads, stats, rows, evaluation)


def _run_on_texts(
    graph: Graph,
    paths: list[PathLike],
    name: str,
    folder: Path,
    settings: CountSettings,
    model: Model | PathLike | None,
    workers: int | None,
    note: str,
    read: ReadKeywords,
) -> RunResult:
    loaded = as_model(model)
    check_corpus_name(name)
    fit_reading(loaded, read)
    # A store that cannot be written should say so before hours of parsing.
    with store_of(graph).writing():
        pass
    with (
        shared_resolver(loaded, [], folder, anew=model is not None) as resolver,
        local_workers(worker_count(workers)) as pool,
        open_work(folder, pool) as work,
    ):
        work.skeletons(list_files(paths), ReadOptions(**read), settings, resolver)
        load = graph.load(work.folder, name, workers=workers)
    load.failures, load.warnings = work.report.failures + load.failures, work.report.warnings + load.warnings
    corpus = _loaded(graph, load)
    with publishing(folder) as staged:
        rows = _count_and_report(corpus, settings, staged, note=note)
    return RunResult(folder, [load], pd.DataFrame([{"part": "texts", **corpus_stats(corpus)}]), rows, None)


def _has_annotation(inputs: Inputs, options: ReadOptions) -> bool:
    """It reads as far as the first annotated document, and parses no raw text."""
    pieces = (
        piece
        for file in list_files(input_list(inputs))
        for _, piece in read_pieces(file, options, ReadReport())
    )
    for piece in pieces:
        if isinstance(piece, RawText):
            require_parser(options)
        if piece.annotated if isinstance(piece, Document) else piece.is_annotated(options):
            return True
    return False


def _count_and_report(corpus: Corpus, settings: CountSettings, folder: Path, **shown: Any) -> dict[int, int]:
    """Returns the number of rows of each order."""
    with kept_table(corpus, 2, settings) as pairs, kept_table(corpus, 3, settings) as triples:
        tables = {2: pairs, 3: triples}
        for order, kept in tables.items():
            with atomic_write(folder / f"motifs{order}.parquet") as partial:
                shutil.copyfile(kept.path, partial)
        Report(corpus=corpus, tables=tables, **shown).write(folder / "report.html")
        return {order: kept.table.rows for order, kept in tables.items()}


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
    corpus = kept_corpus(graph, load.corpus)
    return corpus.where(corpus.catalog["name"].isin(load.names))


def _hold_out(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus]:
    held = document_folds(corpus, seed).to_numpy() == 0
    if held.all():
        raise VerbmotifError("one story cannot be both trained on and scored: add documents, or give --test")
    return corpus.where(~held), corpus.where(held)
