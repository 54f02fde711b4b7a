"""Read many files in parallel, as a stream of tables in the order of the files."""

import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from verbmotif.graph.document import Document, in_batches
from verbmotif.graph.store.tables import Tables, to_tables
from verbmotif.loaders.admission import Listing
from verbmotif.loaders.inputs import InputFile, file_state, read_documents
from verbmotif.loaders.ledger import Ledger, Reading
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.files import scratch_folder
from verbmotif.support.parallel import map_ahead, process_pool
from verbmotif.support.progress import progress

_SHARD_BYTES = 16 << 20
# No more than a store takes in one write.
_CHUNK_VERBS = 1_500

# Whether the store has this document, with this digest.
Holds = Callable[[Listing, str], bool]


class Chunk(NamedTuple):
    tables: Tables  # none for documents that the store holds already
    listings: list[Listing]
    digests: list[str]

    @classmethod
    def of(cls, documents: Sequence[Document], files: str | Sequence[str]) -> "Chunk":
        """`files` has the file of each document, or is that of all."""
        tables, origins = to_tables(documents), [files] * len(documents) if isinstance(files, str) else files
        fingerprints, digests = (tables["Document"][name].to_pylist() for name in ("fingerprint", "digest"))
        return cls(tables, list(map(Listing.of, documents, origins, fingerprints)), digests)


class _Shard(NamedTuple):
    files: list[InputFile]
    size: int


# For each file of a shard, its number of documents and its report.
_Outcomes = list[tuple[int, ReadReport]]


def read_chunks(
    files: list[InputFile],
    options: ReadOptions,
    report: ReadReport,
    workers: int,
    holds: Holds = lambda listing, digest: False,
) -> Generator[Chunk, None, None]:
    """A file is not parsed if the ledger knows it, and the store `holds` all its documents."""
    with ExitStack() as stack:
        ledger, held = stack.enter_context(closing(Ledger(options))), dict[InputFile, Reading]()
        for file in files:
            if (known := ledger.recall(file)) and all(map(holds, known.listings, known.digests)):
                held[file] = known
        shards = [shard for _, run in groupby(files, held.__contains__) for shard in _shards(run)]
        unread = [shard for shard in shards if shard.files[0] not in held]
        bar = stack.enter_context(progress(task="loading", unit="B", total=sum(s.size for s in shards)))
        read = stack.enter_context(closing(_read_shards(unread, options, workers)))
        for shard in shards:
            if shard.files[0] in held:
                for listings, digests, its_report in map(held.__getitem__, shard.files):
                    report.merge(its_report)
                    yield Chunk({}, listings, digests)
            else:
                yield from _noted(shard.files, *next(read), ledger, report)
            bar.update(shard.size)


def in_chunks(found: Iterable[tuple[str, Document]]) -> Iterator[Chunk]:
    """Each document comes with its file."""
    files: list[str] = []

    def documents() -> Iterator[Document]:
        for file, document in found:
            files.append(file)
            yield document

    for batch in in_batches(documents(), _CHUNK_VERBS):
        yield Chunk.of(batch, files)
        files.clear()


def _shards(files: Iterable[InputFile]) -> Iterator[_Shard]:
    shard, size = [], 0
    for file in files:
        shard.append(file)
        if (size := size + file_state(file.path)[0]) >= _SHARD_BYTES:
            yield _Shard(shard, size)
            shard, size = [], 0
    if shard:
        yield _Shard(shard, size)


def _read_shards(
    shards: list[_Shard], options: ReadOptions, workers: int
) -> Generator[tuple[Iterator[Chunk], _Outcomes], None, None]:
    """A shard's outcomes are complete once its chunks have been taken."""
    # Starting processes takes longer than reading a few shards.
    if workers == 1 or len(shards) <= 2 or sum(shard.size for shard in shards) <= 2 * _SHARD_BYTES:
        yield from (_read(shard.files, options) for shard in shards)
        return
    with scratch_folder() as spill, process_pool(workers) as pool:
        work = partial(_spill_chunks, options=options, folder=spill)
        for folder, outcomes in map_ahead(pool, work, (shard.files for shard in shards), 2 * workers):
            yield map(_take_chunk, sorted(folder.iterdir())), outcomes


def _read(files: list[InputFile], options: ReadOptions) -> tuple[Iterator[Chunk], _Outcomes]:
    outcomes: _Outcomes = []

    def found() -> Iterator[tuple[str, Document]]:
        for file in files:
            count, report = 0, ReadReport()
            for one in read_documents([file], options, report):
                count += 1
                yield one
            outcomes.append((count, report))

    return in_chunks(found()), outcomes


def _noted(
    files: list[InputFile], chunks: Iterator[Chunk], outcomes: _Outcomes, ledger: Ledger, report: ReadReport
) -> Iterator[Chunk]:
    """Each file goes into the report and the ledger as soon as all its documents have come."""
    listings, digests, done = list[Listing](), list[str](), 0

    def note() -> None:
        nonlocal done
        readings = []
        for file, (count, its_report) in islice(zip(files, outcomes, strict=False), done, None):
            if count > len(listings):
                break
            report.merge(its_report)
            readings.append((file, Reading(listings[:count], digests[:count], its_report)))
            del listings[:count], digests[:count]
        done += len(readings)
        ledger.note(readings)

    for chunk in chunks:
        listings += chunk.listings
        digests += chunk.digests
        note()
        yield chunk
    note()


def _spill_chunks(files: list[InputFile], options: ReadOptions, folder: Path) -> tuple[Path, _Outcomes]:
    # Through the disk, because one archive can hold more than memory does.
    (chunks, outcomes), own = _read(files, options), Path(tempfile.mkdtemp(dir=folder))
    for number, chunk in enumerate(chunks):
        (own / f"{number:012}").write_bytes(pickle.dumps(chunk))
    return own, outcomes


def _take_chunk(path: Path) -> Chunk:
    chunk: Chunk = pickle.loads(path.read_bytes())
    path.unlink()
    return chunk
