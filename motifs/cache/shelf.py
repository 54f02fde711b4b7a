"""Files that are made once and kept. Whatever happens to them, the next question only takes longer."""

import logging
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from verbmotif import cypher, graph, motifs
from verbmotif.graph.store.states import answers_folder
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, scratch_folder
from verbmotif.support.hashing import hex_digest, source_digest

_MEGABYTES = 4096
_BLOCK = 1 << 20
_CHECKSUM = 4  # bytes, before the content

log = logging.getLogger("verbmotif")


@dataclass(frozen=True)
class Shelf:
    """It hands out checked copies, so that nobody can delete or damage a file while it is read."""

    folder: Path | None  # None keeps nothing
    scratch: Path  # for the copies

    def file(self, kind: str, key: object, make: Callable[[Path], object]) -> Path:
        """The file that `make` writes. Its content must follow from `key`."""
        name = file_name(kind, key)
        if not self.fetch(name):
            make(self.scratch / name)
            self.keep(name)
        return self.scratch / name

    def names(self, kind: str) -> list[str]:
        with suppress(OSError):
            return sorted(path.name for path in self.folder.glob(f"{kind}-*")) if self.folder else []
        return []

    def fetch(self, name: str) -> Path | None:
        copy = self.scratch / name
        if self.folder and not copy.exists():
            try:
                with (self.folder / name).open("rb") as kept, copy.open("wb") as out:
                    intact = kept.read(_CHECKSUM) == _copy(name, kept, out)
            except OSError:
                intact = False
            with suppress(OSError):
                # The time tells which files have lain unused for longest.
                (os.utime if intact else os.unlink)(self.folder / name)
            if not intact:
                copy.unlink(missing_ok=True)
        return copy if copy.exists() else None

    def keep(self, name: str) -> None:
        """A file that was written into `scratch`. A folder that is gone belonged to a store that has changed."""
        room = _room()
        try:
            if not (self.folder and self.folder.is_dir()):
                return
            with (
                atomic_write(self.folder / name) as partial,
                (self.scratch / name).open("rb") as made,
                partial.open("wb") as out,
            ):
                out.seek(_CHECKSUM)
                checksum = _copy(name, made, out)
                out.seek(0)
                out.write(checksum)
            _trim(room)
        except OSError as error:
            log.debug("%s is not kept: %s", name, error)


@contextmanager
def open_shelf(folder: Path | None) -> Iterator[Shelf]:
    with scratch_folder() as scratch:
        yield Shelf(folder, scratch)


def file_name(kind: str, key: object) -> str:
    return f"{kind}-{hex_digest(ascii(key), 16)}"


def code_version() -> str:
    """Of the code that fills the cache."""
    return source_digest(cypher, graph, motifs)


def _copy(name: str, source: BinaryIO, target: BinaryIO) -> bytes:
    """Returns the checksum. It covers the name, so that no file passes for another."""
    checksum = zlib.crc32(name.encode())
    while block := source.read(_BLOCK):
        checksum = zlib.crc32(block, checksum)
        target.write(block)
    return checksum.to_bytes(_CHECKSUM)


def _room() -> int:
    megabytes = os.environ.get("VERBMOTIF_CACHE_MB", str(_MEGABYTES))
    if not megabytes.isdecimal():
        raise VerbmotifError(f"VERBMOTIF_CACHE_MB is {megabytes!r}, but must be a number of megabytes")
    return int(megabytes) << 20


def _trim(room: int) -> None:
    files = []
    for path in answers_folder().rglob("*"):
        with suppress(FileNotFoundError):
            if S_ISREG((status := path.stat()).st_mode):
                files.append((status.st_mtime_ns, status.st_size, path))
    for _, size, path in sorted(files, reverse=True):
        if (room := room - size) < 0:
            path.unlink(missing_ok=True)
