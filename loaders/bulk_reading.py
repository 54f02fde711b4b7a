"""Read many files in parallel, as a stream of tables in the order of the files."""

import pickle
import tempfile
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from verbmotif.graph.document import Document, in_batches
from verbmotif.graph.store.tables import Tables, to_tables
from verbmotif.loaders.admission import Listing
from verbmotif.loaders.inputs import InputFile, file_state, read_documents
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.files import scratch_folder
from verbmotif.support.parallel import map_ahead, process_pool
from verbmotif.support.progress import progress

_SHARD_BYTES = 16 << 20
_CHUNK_VERBS = 5_000


class Chunk(NamedTuple):
    tables: Tables
    listings: list[Listing]

    @classmethod
    def of(cls, documents: Sequence[Document], file: str) -> "Chunk":
        return cls(to_tables(documents), [Listing.of(document, file) for document in documents])


def file_size(file: InputFile) -> int:
    return file_state(file.path)[0]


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
            for group, (folder, found) in zip(
                groups, map_ahead(pool, work, groups, 2 * workers), strict=True
            ):
                report.merge(found)
                yield from map(_take_chunk, sorted(folder.iterdir()))
                bar.update(sum(map(file_size, group)))


def _chunks(files: list[InputFile], options: ReadOptions, report: ReadReport) -> Iterator[Chunk]:
    return in_chunks(read_documents(files, options, report))


def in_chunks(found: Iterable[tuple[str, Document]]) -> Iterator[Chunk]:
    """Each document comes with its file."""
    listings: list[Listing] = []

    def documents() -> Iterator[Document]:
        for file, document in found:
            listings.append(Listing.of(document, file))
            yield document

    for batch in in_batches(documents(), _CHUNK_VERBS):
        yield Chunk(to_tables(batch), listings.copy())
        listings.clear()


def _spill_chunks(files: list[InputFile], options: ReadOptions, folder: Path) -> tuple[Path, ReadReport]:
    # Through the disk, because one archive can hold more than memory does.
    report, own = ReadReport(), Path(tempfile.mkdtemp(dir=folder))
    for number, chunk in enumerate(_chunks(files, options, report)):
        (own / f"{number:012}").write_bytes(pickle.dumps(chunk))
    return own, report


def _take_chunk(path: Path) -> Chunk:
    chunk: Chunk = pickle.loads(path.read_bytes())
    path.unlink()
    return chunk
