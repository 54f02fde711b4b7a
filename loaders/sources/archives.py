"""Open compressed files and archives as streams, within limits that stop an archive bomb."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, Generic, TypeVar, cast

from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadReport
from verbmotif.loaders.sources.selection import (
    Entry,
    accompanying_texts,
    is_annotation_name,
    is_corpus_name,
    is_hidden,
    needs_neighbours,
)
from verbmotif.loaders.sources.tar_stream import tar_members
from verbmotif.support.errors import InputError

BUFFER = 1 << 16
# Of so many annotated members of a tar file, the start is kept to compare texts with.
_HEADS = 1000
# A file is suspect once so many bytes have come out, and so many for each that went in.
_SUSPECT_FROM, _SUSPECT_RATIO = 1 << 20, 16

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
Stream = io.BufferedReader
T = TypeVar("T")

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_UNSUPPORTED = {b"7z\xbc\xaf": "7z", b"Rar!\x1a": "RAR", b"\x28\xb5\x2f\xfd": "Zstandard", b"\x1f\x9d": ".Z"}
_MAGIC = (*_DECOMPRESSORS, *_ZIP, *_UNSUPPORTED)
_OFFICE = re.compile(r"\.(doc[xm]|xls[xmb]|pptx|pages|numbers|od[tsp]|epub|jar|whl)$", re.IGNORECASE)


class ExpansionError(Exception):
    """Ends the whole file, where an InputError ends only one member of it."""


def is_packed(head: bytes) -> bool:
    return head.startswith(_MAGIC) or head[257:262] == b"ustar"


def read_plain(stream: IO[bytes], most: int) -> bytes:
    """At most so many bytes of a file that may be compressed."""
    content = stream.read(most)
    with (_decompressor(content) or _same)(io.BytesIO(content)) as plain:
        return bytes(plain.read(most))


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Zip and Parquet files have their index at the end."""
    if stream.seekable():
        yield stream
    else:
        with tempfile.TemporaryFile() as whole:
            shutil.copyfileobj(stream, whole)
            yield whole


def _decompressor(head: bytes) -> Any:
    return next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)


def head_of(open_file: Callable[[], IO[bytes]]) -> bytes:
    """The start of a file that may be compressed. It is empty for a damaged one, whose reader will tell the cause."""
    try:
        with open_file() as stream:
            magic = stream.read(8)
            stream.seek(0)
            with (_decompressor(magic) or _same)(stream) as plain:
                return bytes(plain.read(BUFFER))
    except (*DAMAGE, InputError):
        return b""


def damaged(name: str, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(name, None, f"cannot be read: {error.strerror}")
    return InputError(name, None, f"damaged or cut short: {error}")


def read_on_disk(
    path: Path,
    entry: Entry,
    read: Callable[[Entry, "Stream[Any]"], Iterator[T]],
    report: ReadReport,
    is_annotation: Callable[[bytes], bool],
    advance: Callable[[int], object],
) -> Iterator[T]:
    """Hand a file to `read`, or each that it holds. `advance` is told of the bytes that come from the disk."""

    def drain(_entry: Entry, stream: "Stream[Any]") -> Iterator[None]:
        while stream.read(1 << 20):
            pass
        return iter(())

    def look_ahead(expanded: int) -> None:
        """Unpacking alone is a hundred times as fast as reading, so a bomb is refused before it is read."""
        if file.seekable() and expanded > _SUSPECT_RATIO * file.tell():
            unpacker.look_ahead = None
            with path.open("rb", buffering=BUFFER) as again:
                list(
                    Unpacker(unpacker.size, drain, ReadReport(), is_annotation).unpack(
                        entry, cast(Any, again)
                    )
                )

    with _Watched(path, advance) as file, io.BufferedReader(file, BUFFER) as stream:
        unpacker = Unpacker(os.fstat(file.fileno()).st_size, read, report, is_annotation, look_ahead, file)
        yield from unpacker.unpack(entry, stream)


class _Watched(io.FileIO):
    def __init__(self, path: Path, advance: Callable[[int], object]) -> None:
        super().__init__(path)
        self.advance, self.total = advance, 0

    def readinto(self, buffer: Any) -> int:
        self.advance(size := super().readinto(buffer) or 0)
        self.total += size
        return size


@dataclass
class Unpacker(Generic[T]):
    """Hands each plain file inside one file on disk to `read`. A bad member does not stop the others."""

    size: int
    read: Callable[[Entry, "Stream[Any]"], Iterator[T]]
    report: ReadReport
    is_annotation: Callable[[bytes], bool]  # judges by a file's start
    look_ahead: Callable[[int], None] | None = None  # is told how much has come out
    file: _Watched | None = None
    expanded: Counter[int] = field(default_factory=Counter)  # bytes, by depth of nesting
    last_head: bytes = b""  # of the plain file that was read last

    def unpack(self, entry: Entry, stream: "Stream[Any]", depth: int = 0) -> Iterator[T]:
        head = stream.peek(BUFFER)
        if not is_packed(head) or (_OFFICE.search(entry.file_name) and head.startswith(_ZIP)):
            self.last_head = head
            yield from self.read(entry, stream)
            return
        limits.ARCHIVE_DEPTH.check(depth + 1, entry.name, None)
        for magic, kind in _UNSUPPORTED.items():
            if head.startswith(magic):
                raise InputError(entry.name, None, f"{kind} files are not supported: unpack it first")
        if head.startswith(_ZIP):
            yield from self._zip(entry, stream, depth)
        elif opener := _decompressor(head):
            with opener(stream) as plain:
                yield from self.unpack(entry, self._metered(plain, depth), depth + 1)
        else:
            yield from self._tar(entry, stream, depth)

    def _count(self, depth: int, size: int) -> None:
        self.expanded[depth] += size
        if limits.is_bomb(self.expanded[depth], self.size):
            raise ExpansionError(str(limits.EXPANSION))
        if self.expanded[depth] > _SUSPECT_FROM and self.look_ahead:
            self.look_ahead(self.expanded[depth])

    def _metered(self, stream: IO[bytes], depth: int) -> "Stream[Any]":
        return io.BufferedReader(_Metered(stream, partial(self._count, depth)), BUFFER)

    def _member(self, entry: Entry, open_member: Callable[[], IO[bytes]], depth: int) -> Iterator[T]:
        if is_hidden(entry.inner):
            self.report.tally("hidden file(s) skipped", entry.name)
            return
        try:
            with open_member() as stream:
                yield from self.unpack(entry, self._metered(stream, depth), depth + 1)
        except InputError as error:
            self.report.fail(error)
        except DAMAGE as error:
            self.report.fail(damaged(entry.name, error))

    def _zip(self, entry: Entry, stream: "Stream[Any]", depth: int) -> Iterator[T]:
        with ExitStack() as stack:
            whole = stack.enter_context(seekable(stream))
            try:
                archive = stack.enter_context(zipfile.ZipFile(whole))
            except (NotImplementedError, ValueError, OverflowError) as error:
                raise damaged(entry.name, error) from None
            yield from self._zip_members(entry, archive, depth, {})

    def _zip_members(
        self,
        entry: Entry,
        archive: zipfile.ZipFile,
        depth: int,
        annotated: Mapping[str, bytes | None],
        owed: int = 0,
    ) -> Iterator[T]:
        """`annotated` are members of the same archive that were read already, with their starts.

        `owed` bytes came from the disk for these members. They are progress only once those have been read.
        """
        members = sorted(
            (i for i in archive.infolist() if not i.filename.endswith("/")), key=lambda i: i.filename
        )
        by_name = {posixpath.normpath(info.filename).lower(): info for info in members}

        def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
            name = f"{entry.name}/{info.filename}"
            if info.flag_bits & 1:
                raise InputError(name, None, "encrypted: unpack the archive with its password first")
            # zipfile unpacks the other methods without a bound, so a few bytes could fill the memory.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(name, None, "not packed with zip's usual Deflate: unpack the archive first")
            try:
                return archive.open(info)
            except (NotImplementedError, ValueError, OverflowError) as error:
                raise InputError(name, None, f"{error}: unpack the archive first") from None

        def neighbour(folder: str, name: str) -> Callable[[], IO[bytes]] | None:
            info = by_name.get(posixpath.normpath(posixpath.join(folder, name)).lower())
            return partial(open_member, info) if info else None

        def head(name: str) -> bytes | None:
            return (
                annotated[name] if name in annotated else head_of(partial(open_member, archive.getinfo(name)))
            )

        accompanying = accompanying_texts([*archive.namelist(), *annotated], head, self.is_annotation)
        advance, size = self.file.advance if self.file else int, sum(info.file_size for info in members)
        advance(-owed)
        for info in members:
            member = replace(
                entry.member(info.filename),
                beside_corpus=info.filename in accompanying,
                neighbour=partial(neighbour, posixpath.dirname(info.filename)),
            )
            yield from self._member(member, partial(open_member, info), depth)
            advance(owed * info.file_size // max(size, 1))

    def _tar(self, entry: Entry, stream: "Stream[Any]", depth: int) -> Iterator[T]:
        """A tar file is read once, in order. Members that depend on others wait in a temporary zip file."""
        annotated, owed = dict[str, bytes | None](), 0
        with tempfile.TemporaryFile() as spool, zipfile.ZipFile(spool, "w") as waiting:
            try:
                for name, content in tar_members(stream):
                    if content is None:
                        self.report.tally("link(s) or device(s) in archives skipped", f"{entry.name}/{name}")
                        continue
                    if needs_neighbours(name):
                        owed += self._spool(entry, name, self._metered(content, depth), waiting)
                        continue
                    self.last_head = b""
                    yield from self._member(entry.member(name), partial(_same, content), depth)
                    if is_annotation_name(name) and (
                        is_corpus_name(name) or self.is_annotation(self.last_head)
                    ):
                        annotated[name] = self.last_head if len(annotated) < _HEADS else None
            except DAMAGE as error:
                self.report.fail(damaged(entry.name, error))
            yield from self._zip_members(entry, waiting, depth, annotated, owed)

    def _spool(self, entry: Entry, name: str, content: IO[bytes], waiting: zipfile.ZipFile) -> int:
        """Returns the bytes that came from the disk meanwhile."""
        if name in waiting.NameToInfo:
            self.report.fail(InputError(f"{entry.name}/{name}", None, "the archive holds this name twice"))
            return 0
        before = self.file.total if self.file else 0
        # Only a member that is whole may be read later.
        with tempfile.SpooledTemporaryFile(1 << 22) as whole:
            shutil.copyfileobj(content, whole)
            whole.seek(0)
            with waiting.open(name, "w", force_zip64=True) as copy:
                shutil.copyfileobj(whole, copy)
        return self.file.total - before if self.file else 0


def read_ahead(stream: "Stream[Any]", most: int) -> "tuple[bytes, Stream[Any] | None]":
    """A stream's start. Unless that is all, also a stream that has all of it still, with any damage in its place."""
    blocks, size, rest = [], 0, cast("Stream[Any] | BaseException | None", None)
    try:
        while size <= most and (block := stream.read1(BUFFER)):
            blocks.append(block)
            size += len(block)
        rest = stream if size > most else None
    except DAMAGE as error:
        rest = error
    start = b"".join(blocks)
    return start, io.BufferedReader(_Resumed(start, rest), BUFFER) if rest else None


class _Resumed(io.RawIOBase):
    def __init__(self, start: bytes, rest: "Stream[Any] | BaseException") -> None:
        self.start, self.rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self.start.readinto(buffer):
            return size
        if isinstance(self.rest, BaseException):
            raise self.rest
        return self.rest.readinto1(buffer)


def _same(stream: IO[bytes]) -> IO[bytes]:
    return stream


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], count: Callable[[int], None]) -> None:
        self.stream, self.count = stream, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self.stream.read(len(buffer))
        self.count(len(content))
        buffer[: len(content)] = content
        return len(content)
