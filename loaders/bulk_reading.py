"""Read many files in parallel, as a stream of tables in the order of the files."""

import tempfile
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from pyarrow import feather

from verbmotif.graph.document import Document
from verbmotif.graph.store.tables import MODELS, Tables, to_tables
from verbmotif.loaders.inputs import InputFile, read_file
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.files import scratch_folder
from verbmotif.support.parallel import map_ahead, process_pool
from verbmotif.support.progress import progress

_SHARD_BYTES = 16 << 20
_CHUNK_VERBS = 5_000


class Chunk(NamedTuple):
    tables: Tables
    files: list[str]  # where each document came from


def file_size(file: InputFile) -> int:
    try:
        return file.path.stat().st_size
    except OSError:
        return 0  # Reading it will report the cause.


def shards(files: Iterable[InputFile], size: int) -> Iterator[list[InputFile]]:
    """Consecutive files in groups of about `size` bytes."""
    shard, held = [], 0
    for file in files:
        shard.append(file)
        if (held := held + file_size(file)) >= size:
            yield shard
            shard, held = [], 0
    if shard:
        yield shard


def read_chunks(
    files: list[InputFile], options: ReadOptions, report: ReadReport, workers: int
) -> Generator[Chunk, None, None]:
    groups = list(shards(files, _SHARD_BYTES))
    with progress(task="loading", unit="B", total=sum(map(file_size, files))) as bar:
        # Starting processes takes longer than reading a few shards.
        if workers == 1 or len(groups) <= 2:
            for group in groups:
                yield from _chunks(group, options, report)
                bar.update(sum(map(file_size, group)))
            return
        with scratch_folder() as spill, process_pool(workers) as pool:
            work = partial(_spill_chunks, options=options, folder=spill)
            for group, (paths, found) in zip(groups, map_ahead(pool, work, groups, 2 * workers), strict=True):
                report.merge(found)
                yield from map(_take_chunk, paths)
                bar.update(sum(map(file_size, group)))


def _chunks(files: list[InputFile], options: ReadOptions, report: ReadReport) -> Iterator[Chunk]:
    documents: list[Document] = []
    names, verbs = [], 0
    for file in files:
        for document in read_file(file, options, report):
            documents.append(document)
            names.append(str(file.path))
            if (verbs := verbs + len(document.verbs) + 1) >= _CHUNK_VERBS:
                yield Chunk(to_tables(documents), names)
                documents, names, verbs = [], [], 0
    if documents:
        yield Chunk(to_tables(documents), names)


def _spill_chunks(
    files: list[InputFile], options: ReadOptions, folder: Path
) -> tuple[list[Path], ReadReport]:
    # Through the disk, because one archive can hold more than memory does.
    report, paths = ReadReport(), []
    for chunk in _chunks(files, options, report):
        paths.append(Path(tempfile.mkdtemp(dir=folder)))
        for label, table in {**chunk.tables, "files": pa.table({"file": chunk.files})}.items():
            feather.write_feather(table, paths[-1] / label)
    return paths, report


def _take_chunk(folder: Path) -> Chunk:
    tables = {}
    for label in (*MODELS, "files"):
        tables[label] = feather.read_table(folder / label, memory_map=False)
        (folder / label).unlink()
    files = tables.pop("files")["file"].to_pylist()
    return Chunk(tables, files)
