"""What `Graph.load` takes: paths and Python objects, in any mixture."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from verbmotif.api.paths import PathLike
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import check_corpus_name
from verbmotif.graph.store.unfinished import load_task
from verbmotif.loaders.ingest import LoadResult, add_documents
from verbmotif.loaders.inputs import list_files, nothing_found
from verbmotif.loaders.objects import is_object, read_objects
from verbmotif.loaders.pipeline.listing import Origin
from verbmotif.loaders.pipeline.running import Pipeline
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.pieces import Piece
from verbmotif.loaders.target_corpus import TargetCorpus
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.privacy import as_private_as
from verbmotif.support.workers import local_workers

Numbered = Iterator[tuple[int, Any]]


def load_into(
    store: Store, inputs: Any, corpus: str, options: ReadOptions, workers: int | None, *, replace: bool
) -> LoadResult:
    (paths, rest), report = _split_inputs(inputs), ReadReport()
    files, given = list_files(paths), paths if rest is None else [*paths, "Python objects"]
    check_corpus_name(corpus)
    with (
        as_private_as((file.path for file in files), store.file),
        local_workers(workers) as pool,
        store.writing(),
    ):
        into = TargetCorpus(store, corpus)
        pipeline = Pipeline(
            options, pool, report, stored=into.made_from, stored_arguments=into.unusual_arguments
        )
        bundles = pipeline.run(chain(pipeline.read(files), _pieces(pipeline, rest or iter(()))))
        result = add_documents(into, bundles, pipeline, load_task(given), replace=replace)
    if not result.names and not result.failures:
        result.failures.append(nothing_found(given, report))
    return result


def _split_inputs(inputs: Any) -> tuple[list[PathLike], Numbered | None]:
    """The paths at the start, and all from the first object on. Those stream, as they may not fit in memory."""
    single = _is_path(inputs) or is_object(inputs) or isinstance(inputs, bytes | Mapping)
    many = [inputs] if single or not isinstance(inputs, Iterable) else inputs
    checked: Iterable[Any] = map(_checked, many)
    # Where it can be, a wrong type is refused before anything is written.
    numbered = enumerate(list(checked) if isinstance(many, Sequence) else checked, 1)
    paths: list[PathLike] = []
    for number, given in numbered:
        if not _is_path(given):
            return paths, chain([(number, given)], numbered)
        paths.append(given)
    return paths, None


def _pieces(pipeline: Pipeline, given: Numbered) -> Iterator[tuple[Origin, Piece]]:
    for are_paths, group in groupby(given, key=lambda numbered: _is_path(numbered[1])):
        if are_paths:
            yield from pipeline.read(list_files(path for _, path in group))
        else:
            yield from read_objects(group, pipeline.options, pipeline.report)


def _is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _checked(given: object) -> object:
    if not (_is_path(given) or is_object(given)):
        fix = "; pandas.DataFrame(rows) makes a table of dicts" * isinstance(given, Mapping)
        raise VerbmotifError(
            f"cannot load a {type(given).__name__}: give paths, Documents, spaCy Docs or DataFrames{fix}"
        )
    return given
