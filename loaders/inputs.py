"""From INPUT paths to documents: folders, compressed files and archives."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from io import BufferedReader
from itertools import repeat
from pathlib import Path
from typing import IO, Any

from verbmotif.graph.document import Document
from verbmotif.loaders import kept, limits
from verbmotif.loaders.formats.detection import format_of, is_annotation, reader
from verbmotif.loaders.formats.texts.columns import NoTextsError
from verbmotif.loaders.predictions import as_declared
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources import selection
from verbmotif.loaders.sources.archives import (
    BUFFER,
    DAMAGE,
    ExpansionError,
    Unpacker,
    damaged,
    head_of,
    is_packed,
    read_plain,
)
from verbmotif.loaders.sources.selection import Entry
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.texts import Piece, RawText
from verbmotif.support.errors import InputError


@dataclass(frozen=True)
class InputFile:
    """A file on disk: the unit of work that parallel loads and batch runs hand out."""

    path: Path
    named: bool  # by the user, not found in a folder
    inner: str = ""  # its path below the folder in which it was found
    beside_corpus: bool = False  # that folder holds annotated files
    kept: bool = False  # it holds the documents that a batch run has resolved


def list_files(inputs: Iterable[str | os.PathLike[str]]) -> list[InputFile]:
    """The files under the inputs, each once, in a fixed order. Links are followed."""
    found: dict[str, InputFile] = {}
    visited: set[str] = set()
    for path in map(Path, inputs):
        try:
            path.stat()
            if not path.is_dir():
                path = next(
                    filter(None, (_find(path, name) for name in selection.main_names(path.name))), path
                )
                found[os.path.realpath(path)] = InputFile(path, named=True)
                continue
            if (documents := kept.kept_documents(path)) is not None:
                found |= {str(one): InputFile(one, named=True, kept=True) for one in documents}
                continue
            members = sorted(_walk(path, visited), key=lambda member: member[0].split("/"))
        except FileNotFoundError:
            raise InputError(str(path), None, "no such file or folder") from None
        except OSError as error:
            raise damaged(str(error.filename or path), error) from None
        beside_corpus = selection.holds_corpus((inner for inner, _ in members), partial(_is_annotation, path))
        for inner, real in members:
            # A hidden file is not read, so it must not stand in for a visible link to it.
            key = f"{path}/{inner}\0" if selection.is_hidden(inner) else real
            found.setdefault(key, InputFile(path / inner, False, inner, beside_corpus))
    return list(found.values())


def _is_annotation(folder: Path, inner: str) -> bool:
    return (path := folder / inner).is_file() and is_annotation(head_of(lambda: path.open("rb")))


def _walk(top: Path, visited: set[str]) -> Iterator[tuple[str, str]]:
    """Each file's path below `top`, and its real path. No folder is entered twice, so a loop ends."""
    folders = [""]
    while folders:
        folder = folders.pop()
        real = os.path.realpath(top / folder)
        key = real + "\0" if selection.is_hidden(folder) else real
        if key in visited:
            continue
        visited.add(key)
        with os.scandir(top / folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name, reverse=True):
                target = os.path.realpath(entry) if entry.is_symlink() else f"{real}{os.sep}{entry.name}"
                if Path(target).is_dir() if entry.is_symlink() else entry.is_dir():
                    # A run may be repeated with its output inside an input folder.
                    folders += [f"{folder}{entry.name}/"] * (entry.name != kept.WORK_FOLDER)
                else:
                    yield folder + entry.name, target


def read_documents(
    files: Iterable[InputFile], options: ReadOptions, report: ReadReport
) -> Iterator[tuple[str, Document]]:
    """Stream the documents, each with its file. Whatever cannot be read goes to the report and is never raised."""
    for file in files:
        yield from parsed_documents(read_pieces(file, options, report), options, report)


def parsed_documents(
    pieces: Iterable[tuple[str, Piece]], options: ReadOptions, report: ReadReport
) -> Iterator[tuple[str, Document]]:
    try:
        for origin, piece in pieces:
            if isinstance(piece, Document):
                yield origin, piece
            else:
                parse = parse_text(piece.text, options, piece.file)
                yield from ((origin, document) for document in piece.to_documents(parse, options, report))
    except InputError as error:
        # A missing parser ends the file, and is not reported again for each of its documents.
        report.fail(error)


def read_file(file: InputFile, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    return (document for _, document in read_documents([file], options, report))


def read_pieces(file: InputFile, options: ReadOptions, report: ReadReport) -> Iterator[tuple[str, Piece]]:
    """As `read_documents`, but raw text is left unparsed."""
    path = file.path
    entry = Entry(
        str(path), file.inner or path.name, file.named, file.beside_corpus, partial(_neighbour, path, report)
    )
    if not file.named and selection.is_hidden(entry.inner):
        report.tally("hidden file(s) skipped", entry.name)
        return
    try:
        # Opening a pipe that nobody writes to would wait for ever.
        if not file.named and not path.is_file() and path.exists():
            report.tally("pipe(s) or device(s) skipped", entry.name)
            return
        if file.kept:
            for origin, document in kept.read_documents(path):
                yield origin, as_declared(document, options, report) if options.predicted else document
            return
        with path.open("rb", buffering=BUFFER) as stream:
            assert isinstance(stream, BufferedReader)
            read: Callable[..., Iterator[Piece]] = partial(_read_entry, options=options, report=report)
            if is_packed(stream.peek(512)):
                read = Unpacker(os.fstat(stream.fileno()).st_size, read, report, is_annotation).unpack
            yield from zip(repeat(str(path)), read(entry, stream))
    except InputError as error:
        report.fail(error)
    except ExpansionError as error:
        report.fail(InputError(entry.name, None, str(error)))
    except DAMAGE as error:
        report.fail(damaged(entry.name, error))


def read_inputs(
    inputs: Iterable[str | os.PathLike[str]], options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    return (document for _, document in read_documents(list_files(inputs), options, report))


def _read_entry(
    entry: Entry, stream: "BufferedReader[Any]", options: ReadOptions, report: ReadReport
) -> Iterator[Piece]:
    if entry.file_name == selection.UNFINISHED:
        cause = (
            "its folder was left unfinished, so documents may be missing: run the command that wrote it again"
        )
        raise InputError(entry.name, None, cause)
    if selection.is_foreign_ontonotes(entry, stream.peek(BUFFER)):
        report.tally("file(s) of OntoNotes' Chinese and Arabic skipped: only English is read", entry.name)
        return
    if options.partition and selection.partition_of(entry) != options.partition:
        report.tally(f"file(s) skipped that are not in the {options.partition} partition", entry.name)
        return
    if not entry.named and selection.has_better_version(entry):
        report.tally("file(s) skipped for a better version of the same document", entry.name)
        return
    name = entry.file_name
    unread = selection.is_unread_layer(name)
    if (not unread or name.lower().endswith(".name")) and any(map(entry.beside, selection.main_names(name))):
        return  # It is read with that file.
    if (unread and not entry.named) or selection.is_ontonotes_metadata(entry):
        report.tally("file(s) of OntoNotes' other layers and metadata skipped", entry.name)
        return
    kind = format_of(entry, stream.peek(BUFFER), options)
    if kind is None:
        report.tally("file(s) skipped that are no part of a corpus", entry.name)
        return
    if kind == "text" and entry.beside_corpus and not options.format:
        report.tally(
            "text file(s) beside annotated files skipped; --input-format text reads them", entry.name
        )
        return
    stem = name.rpartition(".")[0] or name
    if not stem.isascii():
        stem = stem.encode(errors="replace").decode()
    source = Source(entry.name, stem, stream, partial(_sibling, entry), entry.input)
    if kind == "graphml" and options.reparse:
        raise InputError(entry.name, None, "GraphML has no tokens to parse again: leave out --reparse")
    try:
        yield from finished(reader(kind)(source, options, report), options, report, graphml=kind == "graphml")
    except NoTextsError:
        if entry.named:
            raise
        # Metadata, or the results of an earlier run.
        report.tally("table(s) without texts skipped; --text-column names their column", entry.name)


def finished(
    pieces: Iterable[Piece], options: ReadOptions, report: ReadReport, *, graphml: bool = False
) -> Iterator[Piece]:
    """The checks and options that hold for every source."""
    for piece in pieces:
        if isinstance(piece, RawText):
            yield from report.attempt(piece.checked, options)
            continue
        if not graphml:
            report.check_verbs(piece)
        elif options.arguments == "propagated" != piece.arguments:
            what = "GraphML document(s) keep their basic arguments: the format has no trees to propagate in"
            report.tally(what, piece.doc_id)
        if options.ports == "extended" != piece.port_set:
            report.tally(
                "document(s) keep their core ports: they come as verbs and ports already", piece.doc_id
            )
        yield as_declared(piece, options, report)


def file_state(path: Path | None) -> list[int]:
    """The size, and what changes when the file does, even if its modification time is put back."""
    try:
        status = path and path.stat()
    except OSError:
        status = None  # Reading it will report the cause.
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns] if status else [0]


def neighbours_unchanged(report: ReadReport) -> bool:
    """What a file reads as can depend on others, as an ACE annotation does on its text."""
    return all(file_state(_find(Path(path), name)) == state for path, name, state in report.neighbours)


def _neighbour(path: Path, report: ReadReport, name: str) -> Callable[[], IO[bytes]] | None:
    other = _find(path, name)
    report.neighbours.append((str(path), name, file_state(other)))
    return (lambda: other.open("rb")) if other else None


def _find(path: Path, name: str) -> Path | None:
    """The file of this name, in any case, beside `path`."""
    if not os.path.isfile(path.parent / name):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        name = _names(path.parent, path.parent.stat().st_mtime_ns).get(name.lower(), "")
    return path.parent / name if name and (path.parent / name).is_file() else None


@lru_cache(maxsize=4)
def _names(folder: Path, changed: int) -> dict[str, str]:
    """A folder's names by their lower case. `changed` only keeps the cache fresh."""
    return {path.name.lower(): path.name for path in folder.iterdir()}


def _sibling(entry: Entry, name: str) -> bytes | None:
    if not (open_sibling := entry.beside(name)):
        return None
    with open_sibling() as stream:
        content = read_plain(stream, limits.TEXT_BYTES.most + 1)
    limits.TEXT_BYTES.check(len(content), f"{entry.name}: {name}", None)
    return content
