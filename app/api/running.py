"""The main job from end to end: read, parse, resolve, store, count, train, report."""

import json
import logging
from contextlib import ExitStack
from dataclasses import dataclass, replace as updated
from functools import partial
from importlib.resources import as_file, files
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from verbmotif.api.counts_folder import (
    LEARNT,
    PROVENANCE,
    REPORT,
    TABLES,
    as_batch_folder,
    keep_documents,
    note_failures,
    open_counts_folder,
    own_inputs,
)
from verbmotif.api.graph import Graph, corpus_of, store_of
from verbmotif.api.keywords import takes
from verbmotif.api.learning import models
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.api.provenance import input_note, provenance_of
from verbmotif.api.run_results import Learning, kept_stats, write_results
from verbmotif.api.run_settings import RunSettings
from verbmotif.graph.document import BARE_LEMMAS
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import read_settings, remember
from verbmotif.learning.recipes import SHIPPED, preset_recipe
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.scoring.evaluation import Evaluation
from verbmotif.loaders.batch_folder import counts_folder
from verbmotif.loaders.cast_list import CastList
from verbmotif.loaders.ingest import LoadResult, make_equal
from verbmotif.loaders.inputs import annotation_of, list_files, nothing_found
from verbmotif.loaders.pipeline.running import FinishedDocument, Pipeline
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.sources.files import InputFile, real_name
from verbmotif.loaders.target_corpus import TargetCorpus
from verbmotif.motifs.choosing import announce, countable
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.outputs import WORK_FOLDER
from verbmotif.support.privacy import as_private_as
from verbmotif.support.settings import DEFAULT_STORE, without_none
from verbmotif.support.wording import flag_or_keyword
from verbmotif.support.workers import local_workers

SAMPLE_NOTE = "The sample is model-written and model-labelled: its scores are no results."
_TRAIN, _TEXTS = "train", "texts"
# So many files are asked whether they are annotated, before all are read.
_SAMPLE = 9

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class RunResult:
    out: Path
    loads: list[LoadResult]
    stats: pd.DataFrame  # of the training and the test documents, or of the texts
    motif_rows: dict[int, int]  # by order
    evaluation: Evaluation | None  # None where nothing is trained or scored


@takes(ReadOptions)
def run(
    graph: Graph,
    train: Inputs,
    test: Inputs | None = None,
    *,
    out: PathLike,
    train_corpus: str | None = None,
    test_corpus: str = "test",
    preset: str = "default",
    window: int | None = None,
    seed: int = 0,
    note: str = "",
    model: Model | PathLike | None = None,
    workers: int | None = None,
    replace: bool = False,
    particles: bool | None = None,
    merge_negated: bool | None = None,
    drop_duplicates: bool | None = None,
    cast: PathLike | None = None,
    **read: Any,
) -> RunResult:
    """Make a corpus equal to the input, and leave motif tables, provenance.json and report.html, with `note`, in `out`.

    A document without annotation is parsed and resolved, by `model` or else the bundled one. If most are annotated,
    there are also features, a model and its scores, on `test` or else on a fifth of them. The corpus is `train_corpus`,
    or else "train" for such input and "texts" for any other.

    Copies of a raw text count once. `drop_duplicates` does so for any repeated story, and False for none.
    The thesis's presets read and count as the papers do, unless other settings are given.

    `cast` is a table from `entities` in which you have corrected names, genders or persons.

    It remembers how to read and count, the model and `cast` for the next run. A corpus that was made from other
    inputs is refused. `replace` makes it anew all the same, and forgets its settings.
    """
    store, folder, paths, test_paths = store_of(graph), Path(out), input_list(train), input_list(test or ())
    inputs, given_files, test_files = list(map(real_name, paths)), list_files(paths), list_files(test_paths)
    must_train = test is not None or preset not in ("default", *SHIPPED)
    with (
        as_private_as((file.path for file in given_files + test_files), folder, store.file),
        ExitStack() as stack,
    ):
        output = stack.enter_context(open_counts_folder(folder, [*TABLES, REPORT, PROVENANCE], [model]))
        own_files, test_files = own_inputs(output, given_files), own_inputs(output, test_files)
        into = _destination(store, train_corpus, inputs, own_files, ReadOptions(**read), must_train)
        tested = [TargetCorpus(store, test_corpus, "--test-corpus")] if test is not None else []
        if tested and into.name == test_corpus:
            raise VerbmotifError(f"{into.flag} and --test-corpus must differ")
        for destination, own in () if replace else zip([into, *tested], (paths, test_paths), strict=False):
            destination.check_inputs(list(map(real_name, own)))

        asked = preset if model is None and preset in SHIPPED else model
        count = without_none({"window": window, "particles": particles, "merge_negated": merge_negated})
        if preset_recipe(preset).is_thesis:
            read, count = {"arguments": "basic"} | without_none(read), BARE_LEMMAS | count
        chosen = RunSettings.of(None if replace else into, read, count, asked)
        if drop_duplicates is None and not replace:
            drop_duplicates = into.remembered.get("drop_duplicates")
        cast_list = _cast_list(cast, None if replace else into)
        own_files = own_inputs(output, own_files, cast_list) if cast_list else own_files
        recipe = preset_recipe(preset, window=chosen.count.window, seed=seed)
        if must_train and not any(annotation_of(own_files, chosen.read_options())):
            raise VerbmotifError(
                "--test and --preset are for training, and the input has no annotation: leave them out"
            )
        resolves = bool(chosen.model_note) or not _mostly_annotated(own_files, chosen.read_options())
        options = chosen.read_options(for_model=resolves)
        if not store.exists():
            # A store that cannot be written should say so before hours of parsing.
            with store.writing():
                pass

        resolver = stack.enter_context(models.open_resolver(chosen.model, chosen.motifs, folder))
        step = models.resolving(
            resolver, models.lacks_its_chains if chosen.model_note else models.lacks_chains
        )
        pool, work = stack.enter_context(local_workers(workers)), folder.resolve() / WORK_FOLDER
        pipeline = Pipeline(options, pool, ReadReport(), step, work)
        documents, report = _prepared(pipeline, own_files, paths, drop_duplicates)
        documents = cast_list.applied(documents, pipeline) if cast_list else documents
        note_failures(output, report)
        had_model = not replace and into.remembered.get("model")
        if model is not None and not had_model and all(one.listing.annotated for one in documents):
            raise VerbmotifError(
                "the input is annotated, so `run` trains a model: to apply --model, use `resolve`"
            )
        trains = _trains(documents, must_train, has_test=test is not None)
        output.check(LEARNT * trains)
        parts = [(into, documents, report, paths)]
        parts += [
            (one, *_prepared(pipeline, test_files, test_paths, drop_duplicates), test_paths) for one in tested
        ]

        kept = chosen.to_remember() | {"cache": store.path_to(counts_folder(work))}
        kept |= without_none({"drop_duplicates": drop_duplicates})
        loads = _store(parts, kept, cast_list, replace=replace)
        counts_folder(work).mkdir(0o700, parents=True, exist_ok=True)
        output.spared |= models.remembered_files(store)
        remembered = read_settings(store, into.name)
        shared = {name: remembered[name] for name in ("count", "read", "input", "cast")}
        everything = updated(as_batch_folder(output, documents), remembered=shared)
        keep = partial(keep_documents, pipeline, everything, everything.seq, own_files)
        try:
            counted, settings = countable(whole := corpus_of(graph, into.name), chosen.count)
            testing = corpus_of(graph, test_corpus) if tested else None
            learning = Learning.of(counted, testing, recipe) if trains else None
            if settings.predicted:
                announce(counted, settings)
            with output.publishing() as staged:
                record = provenance_of(whole)
                rows, evaluation = write_results(counted, settings, learning, note, record["methods"], staged)
                record |= {"failures": list(map(str, report.failures)), "warnings": report.warnings}
                (staged / PROVENANCE).write_text(json.dumps(record, indent=2) + "\n")
        except VerbmotifError:
            log.warning(
                "the store is up to date (%s), but the results in %s are not", loads[0].summary, folder
            )
            keep()
            raise
        keep()
    shown = {"train": learning.training, "test": learning.testing} if learning else {"texts": counted}
    stats = pd.DataFrame([{"part": part, **kept_stats(corpus)} for part, corpus in shown.items()])
    return RunResult(folder, loads, stats, rows, evaluation)


def demo(out: PathLike = "verbmotif-demo", db: PathLike | None = None) -> RunResult:
    """`run` on the bundled model-written stories, whose scores are no results. The store is in `out` by default."""
    sample = files("verbmotif") / "sample"
    with (
        as_file(sample / "train.graphml") as train,
        as_file(sample / "test.graphml") as test,
        Graph(db or Path(out, DEFAULT_STORE)) as graph,
    ):
        # Each installation has the sample at another path.
        names: dict[str, Any] = {"train_corpus": "demo-train", "test_corpus": "demo-test"}
        return run(graph, train, test, out=out, note=SAMPLE_NOTE, replace=True, **names)


def _destination(
    store: Store,
    name: str | None,
    inputs: list[str],
    own: list[InputFile],
    options: ReadOptions,
    must_train: bool,
) -> TargetCorpus:
    """A corpus that has these inputs already keeps them, whatever kind of documents they now hold."""
    flag = flag_or_keyword("--corpus", "train_corpus")
    if name is not None:
        return TargetCorpus(store, name, flag)
    usual = {name: TargetCorpus(store, name, flag) for name in (_TEXTS, _TRAIN)}
    for destination in usual.values():
        if any(row.input in inputs for row in destination.documents.values()):
            return destination
    return usual[_TRAIN if must_train or _mostly_annotated(own, options) else _TEXTS]


def _cast_list(given: PathLike | None, corpus: TargetCorpus | None) -> CastList | None:
    if given is not None:
        return CastList(given)
    if not (corpus and (path := corpus.remembered.get("cast"))):
        return None
    if not Path(path).is_file():
        raise VerbmotifError(
            f"corpus {corpus.name!r} was corrected by {path}, which is gone: "
            "give it with --cast, or undo it with --replace"
        )
    log.info("corpus %r keeps its cast list, %s", corpus.name, path)
    return CastList(path)


def _mostly_annotated(own: list[InputFile], options: ReadOptions) -> bool:
    """By the first documents of some files from all over the input."""
    firsts = (next(annotation_of([file], options), None) for file in own[:: max(1, len(own) // _SAMPLE)])
    found = [first for first in firsts if first is not None] or list(islice(annotation_of(own, options), 1))
    return 2 * sum(found) > len(found)


def _trains(documents: list[FinishedDocument], must_train: bool, *, has_test: bool) -> bool:
    stories = [listing.fingerprint for listing, _ in documents if listing.annotated]
    if not has_test and len(set(stories)) < 2:
        if must_train:
            raise VerbmotifError(
                "one story cannot be both trained on and scored: add documents, or give --test"
            )
        return False
    return must_train or 2 * len(stories) > len(documents)


def _prepared(
    pipeline: Pipeline, own: list[InputFile], paths: list[PathLike], drop_duplicates: bool | None
) -> tuple[list[FinishedDocument], ReadReport]:
    """An input that gives nothing is an error, so that a missing drive empties no corpus."""
    pipeline.report = ReadReport()
    if not (documents := pipeline.admitted(pipeline.read(own), drop_duplicates=drop_duplicates)):
        raise nothing_found(paths, pipeline.report)
    return documents, pipeline.report


def _store(
    parts: list[tuple[TargetCorpus, list[FinishedDocument], ReadReport, list[PathLike]]],
    kept: dict[str, Any],
    cast: CastList | None,
    *,
    replace: bool,
) -> list[LoadResult]:
    """Nothing is written unless all parts may be."""
    for destination, documents, _, paths in () if replace else parts:
        destination.check_moved(documents, list(map(real_name, paths)))
    loads = []
    for destination, documents, report, _ in parts:
        loads.append(load := make_equal(destination, documents))
        load.failures, load.warnings = report.failures, report.said()
        made = input_note(documents, report, kept["read"].get("metadata"), cast)
        remember(destination.store, destination.name, kept | {"cast": cast and str(cast.path), "input": made})
        cast = None  # It is not of the test documents.
    return loads
