"""The cache: results under a hash of all that went into them. So none is ever stale, and losing one costs only time.

A result is a file (`Cache.file`), or a row among many in a Parquet file (`Rows`), where it is small.
"""

import glob
import logging
import os
import shutil
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from operator import call
from pathlib import Path
from stat import S_ISREG
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, copy_file, is_scratch, remove_scratch, scratch_folder
from verbmotif.support.hashing import hex_digest, source_digest
from verbmotif.support.memory import megabytes_setting

_MEGABYTES = 4096
_BLOCK = 1 << 20
_LAYERS = ("support", "cypher", "graph", "loaders", "motifs", "learning")

log = logging.getLogger("verbmotif")

# A row of a file, or of a table that no cache keeps.
RowPlace = tuple[Path | pa.Table, int]
Make = Callable[[Path], object]
# Does each piece of work, perhaps elsewhere, and gives their results in order.
Runner = Callable[[Iterable[Callable[[], Any]]], Iterable[Any]]


def key_of(*ingredients: object) -> str:
    return hex_digest(ascii(ingredients), 16)


def code_version() -> str:
    """Of all of verbmotif's code. Unlike the release's number, it changes with every edit."""
    return source_digest("verbmotif", *(f"verbmotif.{layer}" for layer in _LAYERS))


@dataclass(frozen=True)
class Cache:
    """Files that are made once. It hands out checked links, so that nobody can delete a file while it is read."""

    folder: Path | None  # None keeps nothing
    scratch: Path  # for the links

    def file(self, kind: str, key: object, make: Make) -> Path:
        """The file that `make` writes. Its content must follow from `key`."""
        (path,) = self.files(kind, [(key, make)])
        return path

    def files(
        self, kind: str, wanted: Iterable[tuple[object, Make]], run: Runner = lambda work: map(call, work)
    ) -> Iterator[Path]:
        """Likewise several, of which `run` makes those that are missing."""
        named = [(f"{kind}-{key_of(key)}", make) for key, make in wanted]
        missing = {name: make for name, make in named if not self._fetch(name)}
        made = iter(run(_Making(make, self.scratch / name) for name, make in missing.items()))
        for name, _ in named:
            if name in missing:
                next(made)
                self._keep(name)
            yield self.scratch / name

    def has(self, kind: str, key: object) -> bool:
        return self._fetch(f"{kind}-{key_of(key)}")

    def forget_others(self) -> None:
        """Delete the files of all other subjects. In an output folder, they may quote texts that are gone."""
        for other in self.folder.parents[1].iterdir() if self.folder else ():
            if self.folder and other != self.folder.parent and not is_scratch(other):
                shutil.rmtree(other, ignore_errors=True)

    def _fetch(self, name: str) -> bool:
        own = self.scratch / name
        for kept in _matching(self.folder, f"{name}.*") if self.folder and not own.exists() else ():
            with suppress(OSError):
                _link(kept, own)
                if kept.suffix == _checksum(own):
                    # The time tells which files have lain unused for longest.
                    with suppress(OSError):
                        os.utime(kept)
                    return True
                kept.unlink()
            own.unlink(missing_ok=True)
        return own.exists()

    def _keep(self, name: str) -> None:
        """A folder that is gone was of an edition that has been replaced meanwhile."""
        try:
            if self.folder:
                _link(self.scratch / name, self.folder / f"{name}{_checksum(self.scratch / name)}")
        except OSError as error:
            log.debug("%s is not kept: %s", name, error)


@contextmanager
def open_cache(root: Path | None, subject: object, edition: object) -> Iterator[Cache]:
    """For what follows from one edition of a subject, such as a corpus. The files of its other editions go.

    Without a `root` or an `edition`, or where nothing can be written, the results are the same but none is kept.
    """
    room, folder = megabytes_setting("VERBMOTIF_CACHE_MB", _MEGABYTES), None
    with ExitStack() as stack:
        scratch = None
        if root and edition is not None:
            folder = root / key_of(subject) / key_of(edition)
            with suppress(OSError):
                root.mkdir(0o700, parents=True, exist_ok=True)
                if not folder.is_dir():
                    forget(root, subject)
                    folder.mkdir(parents=True, exist_ok=True)
                scratch = stack.enter_context(scratch_folder(root))
        try:
            yield Cache(folder, scratch or stack.enter_context(scratch_folder()))
        finally:
            if root and scratch:
                _trim(root, room)


def forget(root: Path, subject: object) -> None:
    shutil.rmtree(root / key_of(subject), ignore_errors=True)


class Rows:
    """Results of one kind that are a row each, with their key in the column `key`. `add_rows` writes them."""

    def __init__(self, folder: Path, kind: str, columns: Collection[str] = ("key",)) -> None:
        self._folder, self._kind = folder, kind
        self._sizes: dict[Path, int] = {}
        self.places: dict[str, tuple[Path, int]] = {}
        self.found: dict[Path, pa.Table] = {}  # these columns of the files that were there at the start
        for path in sorted(folder.glob(f"{kind}-*.parquet")):
            with suppress(DamagedCacheError):
                self.found[path] = read_rows(path, columns)
                self.note(path, self.found[path]["key"].to_pylist())

    def note(self, path: Path, keys: Sequence[str]) -> None:
        """Of a file that was added since."""
        self._sizes[path] = len(keys)
        self.places.update((key, (path, row)) for row, key in enumerate(keys))

    def keep_only(self, keys: Collection[str]) -> None:
        """No trace stays of the other rows."""
        wanted = defaultdict(list)
        for key in keys:
            if key in self.places:
                wanted[self.places[key][0]].append(self.places[key][1])
        for path in self._folder.glob(f"{self._kind}-*.parquet"):
            self._sizes.setdefault(path, -1)
        for path, size in list(self._sizes.items()):
            if len(rows := sorted(set(wanted[path]))) != size:
                kept = None
                if rows:
                    table = read_rows(path).take(rows)
                    kept = add_rows(self._folder, self._kind, table)
                    wanted[kept] = list(range(len(rows)))
                    self.note(kept, table["key"].to_pylist())
                if kept != path:
                    path.unlink(missing_ok=True)
        self.places = {key: self.places[key] for key in keys if key in self.places}


class DamagedCacheError(VerbmotifError):
    pass


def add_rows(folder: Path, kind: str, rows: pa.Table) -> Path:
    path = folder / f"{kind}-{key_of(rows['key'].to_pylist())}.parquet"
    with atomic_write(path) as partial:
        write_rows(rows, partial)
    return path


def write_rows(rows: pa.Table, path: Path) -> None:
    pq.write_table(rows, path, compression="zstd", write_page_checksum=True, write_statistics=False)


def read_rows(path: Path, columns: Collection[str] | None = None) -> pa.Table:
    """Those of the columns that the file has. A damaged file is deleted, so that its work is done again."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            names = [name for name in file.schema_arrow.names if columns is None or name in columns]
            return file.read(names, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        if isinstance(error, PermissionError | MemoryError):
            raise
        with suppress(OSError):
            path.unlink()
        cause = "is damaged or gone: run the command that wrote its folder again"
        raise DamagedCacheError(f"{path} {cause}") from None


def rows_at(places: Iterable[RowPlace], columns: Collection[str] | None = None) -> Iterator[pa.Table]:
    """In their order, as a table for each run of them that lies in one place."""
    for _, run in groupby(places, lambda place: place[0] if isinstance(place[0], Path) else id(place[0])):
        (holder, *_), rows = zip(*run, strict=True)
        table = read_rows(holder, columns) if isinstance(holder, Path) else holder
        yield table if rows == tuple(range(len(table))) else table.take(list(rows))


@dataclass(frozen=True)
class _Making:
    make: Make
    path: Path

    def __call__(self) -> None:
        # A cluster may do a piece of work twice.
        with atomic_write(self.path) as partial:
            self.make(partial)


def _matching(folder: Path, pattern: str) -> list[Path]:
    """`Path.glob` fails if another reader removes a folder meanwhile."""
    return [folder / name for name in glob.glob(pattern, root_dir=folder)]  # noqa: PTH207


def _link(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:
        if target.parent.is_dir():
            copy_file(source, target)


def _checksum(path: Path) -> str:
    """As the ending of a file's name. It covers the name too, so that no file passes for another."""
    checksum = zlib.crc32(path.name.encode())
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK):
            checksum = zlib.crc32(block, checksum)
    return f".{checksum:08x}"


def _trim(root: Path, room: int) -> None:
    files = []
    for path in _matching(root, "*/*/*"):
        with suppress(OSError):
            if S_ISREG((status := path.stat()).st_mode) and not is_scratch(path.parents[1]):
                files.append((status.st_mtime_ns, status.st_size, path))
    for _, size, path in sorted(files, reverse=True):
        if (room := room - size) < 0:
            remove_scratch(path)
