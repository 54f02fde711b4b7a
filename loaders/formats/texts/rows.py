"""From the rows of any table to texts. A bad row costs only itself."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats.texts import clusters, columns, values
from verbmotif.loaders.formats.texts.columns import NoTextsError
from verbmotif.loaders.predictions import as_predicted
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.coreference import check_nesting
from verbmotif.loaders.syntax.parsing import parse_sentences
from verbmotif.loaders.syntax.pieces import Piece, RawText, UnreadPart
from verbmotif.loaders.syntax.trees import ParsedDocument
from verbmotif.support.errors import InputError
from verbmotif.support.hashing import hex_digest

# The rows of JSON need not agree, so this many show what columns a table has.
_SAMPLE = 20
HEADER_LINES = 20


class Row(NamedTuple):
    line: int  # or its number from 1, where there are no lines
    cells: dict[str, Any]


IsHeader = Callable[[list[str]], bool]


class Grid(NamedTuple):
    """A table as a spreadsheet holds it."""

    file: str
    line: int  # of its header
    names: list[str]
    rows: Iterator[Row | InputError]
    separator: str = ","


def header_of(rows: Sequence[list[str]], is_header: IsHeader) -> int:
    """The fullest row that names the wanted column, else the first with two cells. Only a title has fewer."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    fuller = [place for place, count in enumerate(filled) if count > max(filled[:place], default=0)]
    return max(
        (place for place in fuller if is_header(rows[place])),
        default=min(fuller, key=lambda place: filled[place] < 2, default=0),
    )


def typed(cells: dict[str, Any], separator: str, where: str, report: ReadReport) -> dict[str, Any]:
    """Text that is written like a number is one. Spreadsheets write semicolons where the comma is the decimal sign."""
    comma, texts = separator == ";", {name: cell for name, cell in cells.items() if isinstance(cell, str)}
    for name, cell in texts.items():
        if values.is_doubtful(cell, decimal_comma=comma):
            what = "number(s) stay text, since a comma or point may part thousands: save them unformatted"
            report.tally(what, f"{where} {name[:40]}")
    return cells | {name: values.guessed(cell, decimal_comma=comma) for name, cell in texts.items()}


class Table:
    """`stem` names the rows that have no id."""

    def __init__(self, file: str, stem: str, options: ReadOptions, report: ReadReport) -> None:
        self.file, self.stem, self.options, self.report = file, stem, options, report
        self._separator = ""
        self._given_ids: Counter[str] = Counter()

    def read_grid(self, grid: Grid) -> Iterator[Piece]:
        self.file, self._separator = grid.file, grid.separator
        columns.text_column(grid.names, self.options, grid.file, grid.line)
        columns.check_named(grid.names, self.options, grid.file, grid.line)
        return self.read(grid.rows)

    def read(self, rows: Iterable[Row | InputError]) -> Iterator[Piece]:
        """A fault of the whole table is raised once, and not reported for each row."""
        rest = iter(rows)
        sample = list(islice(rest, _SAMPLE))
        if not sample:
            raise NoTextsError(self.file, 1, "the table has no rows")
        if whole := [row for row in sample if isinstance(row, Row)]:
            self._check_columns(whole)
        for row in chain(sample, rest):
            if isinstance(row, InputError):
                self.report.fail(row)
            else:
                yield from self.report.attempt(self.piece, row)

    def _check_columns(self, rows: list[Row]) -> None:
        names = list(dict.fromkeys(name for row in rows for name in row.cells))
        if not any(self._is_readable(row) for row in rows):
            columns.text_column(names, self.options, self.file, rows[0].line)
        columns.check_named(names, self.options, self.file, rows[0].line)

    def _is_readable(self, row: Row) -> bool:
        return len(columns.text_columns(row.cells, self.options)) == 1 or clusters.has_tokens(
            self._plain(row)
        )

    def _plain(self, row: Row) -> dict[str, Any]:
        try:
            return {name: values.plain(cell) for name, cell in row.cells.items()}
        except RecursionError:
            raise limits.JSON_DEPTH.error(self.file, row.line) from None

    def piece(self, row: Row) -> Piece:
        file, line, options, cells = self.file, row.line, self.options, self._plain(row)
        if isinstance(cells.get("corefs"), dict) and "sentences" in cells:
            raise InputError(file, line, "this is CoreNLP's output: read it with --input-format corenlp-json")
        has_text = bool(columns.text_columns(cells, options)) or not clusters.has_tokens(cells)
        names = list(cells)
        text_column = columns.text_column(names, options, file, line) if has_text else None
        id_column = columns.column(names, options.id_column, columns.IDS)
        genre_column = columns.column(names, options.genre_column, columns.GENRES)
        text, doc_id, genre = (
            cells.get(name) if name is not None else None for name in (text_column, id_column, genre_column)
        )
        cells = {
            name: cell for name, cell in cells.items() if name not in (text_column, id_column, genre_column)
        }
        layout = clusters.take_layout(cells, has_text, options, self.report, file, line)
        speakers = cells.pop("speakers", None) if layout.sentences else None
        if layout.sentences or layout.tokens:
            text = " ".join(layout.tokens or chain.from_iterable(layout.sentences or []))
        text = self._text(text, text_column or "tokens", line)
        doc_id = values.label(doc_id) or self._own_id(text)
        cells = typed(cells, self._separator, f"{file}:{line}", self.report) if self._separator else cells
        extra = values.extra_of(cells)
        raw = RawText(file, line, doc_id, text, values.label(genre), extra, layout.clusters, layout.annotated)
        if layout.sentences:
            read = partial(_tokenised, raw.checked(options), layout.sentences, speakers, line)
            return UnreadPart.of(read, repr((raw.content, layout.sentences, speakers)))
        if layout.tokens:
            spans = clusters.token_spans(raw.clusters or [], len(layout.tokens), self.report, file, line)
            raw.clusters = clusters.as_characters(layout.tokens, spans)
        return raw

    def _text(self, text: Any, name: str, line: int) -> str:
        if text is None or (isinstance(text, str) and not text.strip()):
            raise InputError(self.file, line, f"the text is empty (column {name!r})")
        if not isinstance(text, str):
            raise InputError(self.file, line, f"column {name!r} must hold text, but holds {str(text)[:60]}")
        try:
            limits.TEXT_BYTES.check(len(text.encode()), self.file, line)
        except UnicodeEncodeError as error:
            cause = f"the text is not Unicode at character {error.start + 1:,}: a bad byte, or half a surrogate pair"
            raise InputError(self.file, line, cause) from None
        return text

    def _own_id(self, text: str) -> str:
        """From the text, so that it stays when rows are sorted, added or removed."""
        doc_id = f"{self.stem}-{hex_digest(unicodedata.normalize('NFC', ' '.join(text.split())), 6)}"
        self._given_ids[doc_id] += 1
        repeats = self._given_ids[doc_id] - 1
        return f"{doc_id}.{repeats}" if repeats else doc_id


def _tokenised(
    raw: RawText, words: list[list[str]], speakers: Any, line: int, options: ReadOptions, report: ReadReport
) -> list[Document]:
    parsed = ParsedDocument(raw.doc_id, line, raw.clusters is not None, raw.genre)
    parsed.sentences = clusters.spoken(words, speakers, raw.file, line)
    parsed.spans = clusters.token_spans(raw.clusters or [], sum(map(len, words)), report, raw.file, line)
    check_nesting(parsed, raw.file)
    parse_sentences(parsed.sentences, options, raw.file)
    document = to_document(parsed, options, raw.file)
    document.extra = raw.extra
    return [document if raw.is_annotated(options) else as_predicted(document)]
