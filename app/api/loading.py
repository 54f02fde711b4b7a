"""What `Graph.load` takes: paths and Python objects, in any mixture."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, groupby
from typing import Any

from verbmotif.api.paths import PathLike
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.unfinished import load_task
from verbmotif.loaders.bulk_reading import Chunk, Holds, in_chunks, read_chunks
from verbmotif.loaders.ingest import LoadResult, open_intake, write_news
from verbmotif.loaders.inputs import InputFile, list_files
from verbmotif.loaders.objects import is_object, read_objects
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.errors import VerbmotifError

Numbered = Iterator[tuple[int, Any]]


def load_into(store: Store, inputs: Any, corpus: str, options: ReadOptions, workers: int) -> LoadResult:
    (paths, rest), report = _split_inputs(inputs), ReadReport()
    files, given = list_files(paths), paths if rest is None else [*paths, "Python objects"]
    with (
        open_intake(store, corpus, report) as intake,
        closing(_chunks(files, rest, options, report, workers, intake.holds)) as chunks,
    ):
        result = write_news(store, intake, chunks, load_task(given))
    result.check_found(given)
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


def _chunks(
    files: list[InputFile],
    rest: Numbered | None,
    options: ReadOptions,
    report: ReadReport,
    workers: int,
    holds: Holds,
) -> Generator[Chunk, None, None]:
    if files:
        yield from read_chunks(files, options, report, workers, holds)
    for are_paths, group in groupby(rest or (), key=lambda numbered: _is_path(numbered[1])):
        if are_paths:
            yield from read_chunks(list_files(path for _, path in group), options, report, workers, holds)
        else:
            yield from in_chunks(read_objects(group, options, report))


def _is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _checked(given: object) -> object:
    if not (_is_path(given) or is_object(given)):
        fix = "; pandas.DataFrame(rows) makes a table of dicts" * isinstance(given, Mapping)
        raise VerbmotifError(
            f"cannot load a {type(given).__name__}: give paths, Documents, spaCy Docs or DataFrames{fix}"
        )
    return given
