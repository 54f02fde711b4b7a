"""From INPUT paths to documents: folders, compressed files and archives."""

import gzip
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path, PurePosixPath
from typing import IO, Any

from verbmotif.graph.document import Document
from verbmotif.graph.errors import InputError
from verbmotif.loaders.graphml import read_graphml
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source

_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class InputFile:
    """A file on disk: the unit of work that parallel loads and batch runs hand out."""

    path: Path
    named: bool  # by the user, not found in a folder


def list_files(inputs: Iterable[str | os.PathLike[str]]) -> list[InputFile]:
    """The files under the inputs, each once, in a fixed order."""
    found: dict[Path, InputFile] = {}
    for path in map(Path, inputs):
        if not path.exists():
            raise InputError(str(path), None, "no such file or folder")
        members = sorted(p for p in path.rglob("*") if not p.is_dir()) if path.is_dir() else [path]
        for member in members:
            found.setdefault(member.resolve(), InputFile(member, named=member == path))
    return list(found.values())


def read_file(file: InputFile, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    """Stream a file's documents. Whatever cannot be read goes to the report and is never raised."""
    try:
        with file.path.open("rb") as stream:
            for source in _unpack(str(file.path), stream):
                yield from _read_source(source, options, report)
    except _DAMAGE as error:
        report.fail(InputError(str(file.path), None, f"cannot be read: {error}"))


def read_inputs(
    inputs: Iterable[str | os.PathLike[str]], options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    for file in list_files(inputs):
        yield from read_file(file, options, report)


def _read_source(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    try:
        for document in read_graphml(source, options, report):
            if options.annotated is not None:
                document.annotated = options.annotated
            yield document
    except InputError as error:
        report.fail(error)


def _unpack(name: str, raw: IO[bytes] | Any) -> Iterator[Source]:
    stream = BufferedReader(raw, 1 << 16)  # type: ignore[type-var]
    head = stream.peek(512)
    if head.startswith(b"\x1f\x8b"):
        yield from _unpack(name, gzip.GzipFile(fileobj=stream))
    elif head.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(stream) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield from _unpack(f"{name}/{entry.filename}", zipped.open(entry))
    elif head[257:262] == b"ustar":
        with tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                if member.isfile():
                    yield from _unpack(f"{name}/{member.name}", tar.extractfile(member))
    else:
        yield Source(name, PurePosixPath(name.removesuffix(".gz")).stem, stream)
