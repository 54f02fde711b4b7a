"""What `Graph.load` takes: paths and Python objects, in any mixture."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from verbmotif.api.paths import PathLike
from verbmotif.loaders.bulk_reading import Chunk, in_chunks, read_chunks
from verbmotif.loaders.inputs import InputFile, list_files
from verbmotif.loaders.objects import is_object, read_objects
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.errors import VerbmotifError

Numbered = Iterator[tuple[int, Any]]


def split_inputs(inputs: Any) -> tuple[list[PathLike], Numbered | None]:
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


def chunks_of(
    files: list[InputFile], rest: Numbered | None, options: ReadOptions, report: ReadReport, workers: int
) -> Generator[Chunk, None, None]:
    if files:
        yield from read_chunks(files, options, report, workers)
    for are_paths, group in groupby(rest or (), key=lambda numbered: _is_path(numbered[1])):
        if are_paths:
            yield from read_chunks(list_files(path for _, path in group), options, report, workers)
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
