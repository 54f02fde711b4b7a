"""From INPUT paths to pieces and documents: folders, compressed files and archives."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

from verbmotif.graph.document import Document
from verbmotif.loaders import batch_folder, limits
from verbmotif.loaders.formats.detection import TYPED, format_of, is_annotation, is_raw, reader
from verbmotif.loaders.formats.texts.columns import NoTextsError
from verbmotif.loaders.predictions import as_declared
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources import selection
from verbmotif.loaders.sources.archives import (
    BUFFER,
    DAMAGE,
    ExpansionError,
    damaged,
    read_ahead,
    read_on_disk,
    read_plain,
)
from verbmotif.loaders.sources.decoding import WINDOWS, encoding_of, whole_characters
from verbmotif.loaders.sources.files import InputFile, files_under, find_beside
from verbmotif.loaders.sources.selection import Entry
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.pieces import Piece, RawText, UnreadPart
from verbmotif.support.errors import InputError
from verbmotif.support.files import UNFINISHED

# An annotated file of up to so many bytes goes to a worker whole. A longer one is cut up by its reader.
SHORT_FILE = 1 << 20

Read = Callable[[ReadOptions, ReadReport], Iterable[Piece]]


def list_files(inputs: Iterable[str | os.PathLike[str]]) -> list[InputFile]:
    return files_under(inputs, is_annotation, batch_folder.catalog_as_input)


def annotation_of(files: Iterable[InputFile], options: ReadOptions) -> Iterator[bool]:
    """For each document, whether it is annotated. No raw text is parsed for that."""
    for piece in (piece for file in files for piece in read_pieces(file, options, ReadReport())):
        if isinstance(piece, RawText):
            yield piece.is_annotated(options)
        else:
            yield from (document.annotated for document in documents_of([piece], options, ReadReport()))


def nothing_found(inputs: Iterable[object], report: ReadReport) -> InputError:
    """The first failure, if there was one."""
    skipped = f" ({'; '.join(report.warnings[:3])})" * bool(report.warnings)
    return (*report.failures, InputError(", ".join(map(str, inputs)), None, f"no document found{skipped}"))[0]


def documents_of(pieces: Iterable[Piece], options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    try:
        for piece in pieces:
            if isinstance(piece, Document):
                yield piece
            elif isinstance(piece, UnreadPart):
                yield from documents_of(_lazily(piece.read, options, report), options, report)
            else:
                yield from piece.to_documents(parse_text(piece.words, options, piece.file), options, report)
    except InputError as error:
        # A missing parser ends the file, and is not reported again for each of its documents.
        report.fail(error)


def read_pieces(
    file: InputFile, options: ReadOptions, report: ReadReport, advance: Callable[[int], object] = int
) -> Iterator[Piece]:
    """The slow work is left undone, and what cannot be read goes to the report. `advance` is told of the bytes."""
    path = file.path
    entry = Entry(
        str(path), file.below, file.named, file.beside_corpus, partial(_neighbour, path), file.prefix
    )
    if not file.named and selection.is_hidden(entry.inner):
        report.tally("hidden file(s) skipped", entry.name)
        return
    try:
        # Opening a pipe that nobody writes to would wait for ever.
        if not file.named and not path.is_file() and path.exists():
            report.tally("pipe(s) or device(s) skipped", entry.name)
            return
        if batch_folder.is_catalog(path):
            for piece in (pieces := list(batch_folder.pieces(path))):
                yield from finished([piece], options, report, graphml=True)
                advance(file.size // len(pieces))
            return
        read = partial(_read_entry, options=options, report=report)
        yield from read_on_disk(path, entry, read, report, is_annotation, advance)
    except InputError as error:
        report.fail(error)
    except ExpansionError as error:
        report.fail(InputError(entry.name, None, str(error)))
    except DAMAGE as error:
        report.fail(damaged(entry.name, error))


def finished(
    pieces: Iterable[Piece], options: ReadOptions, report: ReadReport, *, graphml: bool = False
) -> Iterator[Piece]:
    """The checks and options that hold for every source."""
    for piece in pieces:
        if isinstance(piece, RawText):
            yield from report.attempt(piece.checked, options, report)
            continue
        if isinstance(piece, UnreadPart):
            yield replace(piece, read=partial(_read_and_finish, piece.read, graphml))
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


def _lazily(read: Read, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    yield from read(options, report)


def _read_and_finish(read: Read, graphml: bool, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    return finished(read(options, report), options, report, graphml=graphml)


def _read_entry(
    entry: Entry, stream: "BufferedReader[Any]", options: ReadOptions, report: ReadReport
) -> Iterator[Piece]:
    if not (kind := _format_to_read(entry, stream.peek(BUFFER), options, report)):
        return
    name = entry.file_name.encode(errors="replace").decode()
    folder = (entry.prefix + entry.folder).encode(errors="replace").decode()
    source = Source(
        entry.name, name.rpartition(".")[0] or name, stream, partial(_sibling, entry), entry.input, folder
    )
    if kind == "graphml" and options.reparse:
        raise InputError(entry.name, None, "GraphML has no tokens to parse again: leave out --reparse")
    # Word and Excel save Windows-1252, whose first sign may come late. The other formats are UTF-8 by definition.
    start, rest = read_ahead(
        stream, limits.TEXT_BYTES.most if kind in TYPED else SHORT_FILE * (not is_raw(kind))
    )
    whole = whole_characters(start) if rest else start
    source = replace(source, encoding=encoding_of(whole, options, *[WINDOWS] * (kind in TYPED)))
    try:
        pieces = (
            reader(kind)(
                replace(source, stream=rest or BufferedReader(io.BytesIO(start), BUFFER)), options, report
            )
            if rest or is_raw(kind)
            else [_short_file(kind, source, name, start)]
        )
        yield from finished(pieces, options, report, graphml=kind == "graphml")
        if source.encoding == WINDOWS != options.encoding:
            report.tally(
                "file(s) are not UTF-8, and are read as Windows-1252; --encoding names another", entry.name
            )
    except NoTextsError:
        if entry.named:
            raise
        # Metadata, or the results of an earlier run.
        report.tally("table(s) without texts skipped; --text-column names their column", entry.name)


def _format_to_read(entry: Entry, head: bytes, options: ReadOptions, report: ReadReport) -> str | None:
    """None for a file that is skipped."""
    name, skipped = entry.file_name, ""
    unread = selection.is_unread_layer(name)
    if name == UNFINISHED:
        cause = (
            "its folder was left unfinished, so documents may be missing: run the command that wrote it again"
        )
        raise InputError(entry.name, None, cause)
    if selection.is_foreign_ontonotes(entry, head):
        skipped = "file(s) of OntoNotes' Chinese and Arabic skipped: only English is read"
    elif options.partition and selection.partition_of(entry) != options.partition:
        skipped = f"file(s) skipped that are not in the {options.partition} partition"
    elif not entry.named and selection.has_better_version(entry):
        skipped = "file(s) skipped for a better version of the same document"
    elif (not unread or name.lower().endswith(".name")) and any(
        map(entry.beside, selection.main_names(name))
    ):
        return None  # It is read with that file.
    elif (unread and not entry.named) or selection.is_ontonotes_metadata(entry):
        skipped = "file(s) of OntoNotes' other layers and metadata skipped"
    elif (kind := format_of(entry, head, options)) is None:
        skipped = "file(s) skipped that are no part of a corpus"
    elif kind == "text" and entry.beside_corpus and not options.format:
        skipped = "text file(s) that accompany annotated files skipped; --input-format text reads them"
    else:
        return kind
    report.tally(skipped, entry.name)
    return None


def _short_file(kind: str, source: Source, name: str, content: bytes) -> UnreadPart:
    companions = selection.companions(name) if kind in ("ace", "ontonotes") else []
    siblings = {other: found for other in companions if (found := source.sibling(other)) is not None}
    # OntoNotes takes a document's id from the folders above its file.
    about = repr((kind, source.fallback_id(), source.name * (kind == "ontonotes"), list(siblings)))
    read = partial(_read_content, kind, source.closed(), content, siblings)
    return UnreadPart.of(read, about, content, *siblings.values())


def _read_content(
    kind: str,
    source: Source,
    content: bytes,
    siblings: dict[str, bytes],
    options: ReadOptions,
    report: ReadReport,
) -> Iterator[Piece]:
    stream: Any = BufferedReader(io.BytesIO(content), BUFFER)
    for piece in reader(kind)(replace(source, stream=stream, sibling=siblings.get), options, report):
        yield from documents_of([piece], options, report)


def _neighbour(path: Path, name: str) -> Callable[[], IO[bytes]] | None:
    other = find_beside(path, name)
    return (lambda: other.open("rb")) if other else None


def _sibling(entry: Entry, name: str) -> bytes | None:
    if not (open_sibling := entry.beside(name)):
        return None
    with open_sibling() as stream:
        content = read_plain(stream, limits.TEXT_BYTES.most + 1)
    limits.TEXT_BYTES.check(len(content), f"{entry.name}: {name}", None)
    return content
