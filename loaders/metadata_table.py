"""Join the rows of `--metadata` to the files or documents that they name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from verbmotif.graph.document import Document
from verbmotif.loaders.formats.texts import columns, values
from verbmotif.loaders.formats.texts.rows import Row, typed
from verbmotif.loaders.inputs import Read, documents_of, read_pieces
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.side_tables import read_side_table
from verbmotif.loaders.sources.files import InputFile
from verbmotif.loaders.sources.selection import without_extension
from verbmotif.loaders.syntax.pieces import Piece, RawText, UnreadPart
from verbmotif.support.errors import InputError, VerbmotifError

D = TypeVar("D", bound=Document | RawText)

# The usual names of the column that names the files, the best first.
_KEYS = ("file", "filename", "filepath", "path", "document", "doc", *columns.IDS, "name")


@dataclass(eq=False)
class _Entry:
    line: int
    name: str
    cells: dict[str, Any]
    partner: tuple[str, ...] = ()


class MetadataTable:
    """A row names a document by its id, or a file with or without its folders and extension, in any letter case."""

    def __init__(self, options: ReadOptions, files: Sequence[InputFile], report: ReadReport) -> None:
        self._path, self._options, self._report = Path(str(options.metadata)), options, report
        separator, rows = _rows(self._path, options, report)
        key = _key_column(rows, files, str(self._path))
        # A name is no number: 1.10 is another chapter than 1.1.
        self._entries = [
            _Entry(
                line,
                values.label(cells.pop(key, None)),
                typed(cells, separator, f"{self._path}:{line}", report),
            )
            for line, cells in rows
        ]
        self._by_name: dict[str, dict[tuple[str, ...], _Entry]] = defaultdict(dict)
        for entry in self._entries:
            for path in _spellings(entry.name):
                other = self._by_name[path[-1]].setdefault(path, entry)
                if other.name == entry.name and other.cells != entry.cells:
                    cause = f"{entry.name!r} has another row in line {other.line}: keep one"
                    raise InputError(str(self._path), entry.line, cause)

    def joined(self, pieces: Iterator[Piece], file: InputFile) -> Iterator[Piece]:
        if file.path.resolve() == self._path:
            return
        for piece in pieces:
            own = [] if isinstance(piece, UnreadPart) else [piece.doc_id]
            entry = next(
                filter(None, map(self._entry, [*own, *map(_whole, own), without_extension(file.below)])), None
            )
            if not entry and isinstance(piece, UnreadPart):
                # Only reading tells the ids of its documents.
                yield from self.joined(documents_of([piece], self._options, self._report), file)
            elif not entry:
                self._report.tally("document(s) have no row in --metadata", own[0])
                yield piece
            elif isinstance(piece, UnreadPart):
                part = UnreadPart.of(partial(_read, piece.read, entry.cells), piece.digest, repr(entry.cells))
                yield replace(part, size=piece.size)
            else:
                yield _with(piece, entry.cells)

    def name_unused(self) -> None:
        used = {entry.name for entry in self._entries if entry.partner}
        for entry in self._entries:
            if entry.name not in used:
                what = "row(s) of --metadata name no file or document"
                self._report.tally(what, f"line {entry.line} {entry.name}")

    def _entry(self, name: str) -> _Entry | None:
        """One of the two paths ends with the other."""
        path = _parts(name)
        rows = self._by_name.get(path[-1], {}) if path else {}
        shorter = (rows[path[start:]] for start in range(len(path)) if path[start:] in rows)
        longer = (entry for own, entry in rows.items() if own[-len(path) :] == path)
        if entry := next(shorter, None) or next(longer, None):
            if entry.partner not in ((), path):
                raise VerbmotifError(
                    f"{self._path}:{entry.line}: {entry.name!r} fits both {'/'.join(entry.partner)} and {name}: "
                    "write it with its folder"
                )
            entry.partner = path
        return entry


def _rows(path: Path, options: ReadOptions, report: ReadReport) -> tuple[str, list[Row]]:
    def is_header(cells: list[str]) -> bool:
        return columns.column(cells, None, _KEYS) is not None

    grid, rows = read_side_table(path, options, report, is_header)
    if not rows:
        raise InputError(
            str(path), 1, "--metadata is a CSV, TSV or Excel table with a header and a row for each file"
        )
    return grid.separator, rows


def _key_column(rows: list[Row], files: Sequence[InputFile], file: str) -> str:
    """The one that names the most files. Of an archive or a table, the contents are not known yet."""
    known, names = {_parts(without_extension(one.below))[-1:] for one in files}, list(rows[0].cells)
    usual = columns.column(names, None, _KEYS)

    def named(column: str) -> tuple[int, bool]:
        cells = (values.label(row.cells.get(column)) for row in rows)
        return len({path[-1:] for cell in cells for path in _spellings(cell)} & known), column == usual

    if any(named(best := max(names, key=named))):
        return best
    raise InputError(
        file, None, f"no column names the files: call one 'file'. The columns are {columns.in_message(names)}"
    )


def _parts(name: str) -> tuple[str, ...]:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name).casefold())
    return tuple(part.strip() for part in parts if part not in ("", "."))


def _whole(name: str) -> str:
    """As `values.label` does it for a number, here for one that a table has as text."""
    return re.sub(r"^([0-9]+)[.,]0$", r"\1", name)


def _spellings(name: str) -> list[tuple[str, ...]]:
    """What ends like an extension may be part of the name."""
    stem = without_extension(name)
    forms = name, stem if re.fullmatch(r"\.[a-zA-Z][\w.]+", name[len(stem) :]) else name, _whole(name)
    return [path for path in dict.fromkeys(map(_parts, forms)) if path]


def _with(document: D, cells: dict[str, Any]) -> D:
    genre = columns.column(cells, None, columns.GENRES)
    extra = (document.extra or {}) | (values.extra_of({n: c for n, c in cells.items() if n != genre}) or {})
    document.extra = dict(sorted(extra.items())) or None
    document.genre = values.label(cells.get(genre or "")) or document.genre
    return document


def _read(read: Read, cells: dict[str, Any], options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    return (_with(document, cells) for document in documents_of(read(options, report), options, report))


def read_files(
    files: Sequence[InputFile],
    options: ReadOptions,
    report: ReadReport,
    read: Callable[[InputFile], Iterator[Piece]] | None = None,
) -> Iterator[tuple[InputFile, Iterator[Piece]]]:
    """Each file's pieces, with their metadata."""
    table = MetadataTable(options, files, report) if options.metadata and files else None
    for file in files:
        pieces = read(file) if read else read_pieces(file, options, report)
        yield file, table.joined(pieces, file) if table else pieces
    if table:
        table.name_unused()
