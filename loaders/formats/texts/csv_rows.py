"""Read texts from CSV and TSV, as programs write them and as spreadsheets save them.

Python's reader is started again after a bad row. With one quotation mark left open, pandas and Arrow silently join
rows, and DuckDB refuses the file.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from verbmotif.loaders import limits
from verbmotif.loaders.formats.texts import columns
from verbmotif.loaders.formats.texts.rows import HEADER_LINES, Grid, IsHeader, Row, Table, header_of
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import text_fault, unchecked_lines
from verbmotif.loaders.syntax.pieces import Piece
from verbmotif.support.errors import InputError

_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_NAME = re.compile(r"(?:[^\W\d][\w ()/#%.:-]{0,40}(?<![.:]))?")


class _Header(NamedTuple):
    separator: str
    cells: list[str]
    first: int  # line
    last: int

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def read_csv(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    return _read(source, options, report, ",;\t|")


def read_tsv(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    return _read(source, options, report, "\t,;|")


def _read(source: Source, options: ReadOptions, report: ReadReport, separators: str) -> Iterator[Piece]:
    grid = csv_grid(source, report, separators, lambda cells: bool(columns.text_columns(cells, options)))
    return Table(source.name, source.stem, options, report).read_grid(grid)


def is_table(start: str, options: ReadOptions) -> bool:
    """Whether a text file starts with a header of short names, and goes on with rows that are as wide."""
    top = [f"{line}\n" for line in start.splitlines()[: HEADER_LINES + 20]]
    header = _header(top[:HEADER_LINES], "\t,;|", lambda cells: bool(columns.text_columns(cells, options)))
    has_text = columns.text_columns(header.cells, options)
    if header.filled < (2 if has_text else 3) or not (has_text or header.separator == "\t"):
        return False
    widths = [
        len(cells)
        for _, cells in _records(iter(top[header.last :]), header)
        if isinstance(cells, list) and cells
    ]
    are_names = all(_NAME.fullmatch(cell.strip()) for cell in header.cells)
    return are_names and 2 * widths.count(len(header.cells)) >= len(widths) and bool(widths or has_text)


def csv_grid(source: Source, report: ReadReport, separators: str, is_header: IsHeader) -> Grid:
    # The csv module has one limit for the whole process. A text over our own must still be read to its end.
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS.most))
    file, lines = source.name, _lines(source)
    top = list(islice(lines, HEADER_LINES))
    if top and (named := _SEPARATOR_LINE.fullmatch(top[0])):
        separators, top[0] = named[1], "\n"
    header = _header(top, separators, is_header)
    if fault := text_fault(source, header.first, "".join(header.cells)):
        raise (InputError if is_header(header.cells) else columns.NoTextsError)(file, fault.line, fault.cause)
    names = columns.distinct(header.cells)
    # Spreadsheets pad rows with empty cells, and some programs end each with a separator.
    width = max(place for place, cell in enumerate(header.cells, 1) if cell.strip()) if header.filled else 0

    def rows() -> Iterator[Row | InputError]:
        if titles := [line for line in top[: header.first - 1] if line.strip(f'{header.separator}" \n')]:
            report.tally("line(s) above a table's header skipped", file, len(titles))
        for line, cells in _records(chain(top[header.last :], lines), header):
            if isinstance(cells, str):
                yield InputError(file, line, cells)
            elif not (content := "".join(cells)).strip():
                continue
            elif fault := text_fault(source, line, content):
                yield fault
            elif cells == header.cells:
                report.tally("repeated header(s) skipped", f"{file}:{line}")
            elif len(cells) < width or "".join(cells[len(names) :]).strip():
                cause = f"the row has {len(cells)} cell(s), and the header {width}"
                yield InputError(
                    file, line, f"{cause}: a text with {header.separator!r} or a line break needs quotes"
                )
            else:
                yield Row(line, dict(zip(names, cells, strict=False)))

    return Grid(file, header.first, names, rows(), header.separator)


def _lines(source: Source) -> Iterator[str]:
    for number, line in unchecked_lines(source, limits.ROW_CHARACTERS.most):
        if line is None:
            raise limits.ROW_CHARACTERS.error(source.name, number)
        yield line + "\n"


def _header(top: list[str], separators: str, is_header: IsHeader) -> _Header:
    """By the separator that gives the fullest one."""
    found = []
    for separator in separators:
        reader, rows = csv.reader(top, delimiter=separator, skipinitialspace=True), list[_Header]()
        with suppress(csv.Error):
            for cells in reader:
                rows.append(_Header(separator, cells, rows[-1].last + 1 if rows else 1, reader.line_num))
        found += rows[header_of([row.cells for row in rows], is_header) :][:1]
    if named := [row for row in found if is_header(row.cells)]:
        return max(named, key=lambda row: row.filled)
    # The commas of a text further down make no header.
    return min(found, key=lambda row: (row.filled < 2, row.first), default=_Header(",", [], 1, 1))


def _records(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, and its cells or the cause. An open quotation mark must not swallow other rows."""
    again, taken, number = deque[str](), list[str](), header.last + 1

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line

    def is_plain_tsv(line: str) -> bool:
        return header.separator == "\t" and line.count("\t") == len(header.cells) - 1

    while True:
        taken.clear()
        found: list[str] | str | None
        try:
            found = next(
                csv.reader(feed(), delimiter=header.separator, strict=True, skipinitialspace=True), None
            )
        except csv.Error:
            found = "a quotation mark is not closed, or not doubled inside a cell; reading goes on with the next line"
        if found is None:
            return
        # Programs write TSV without quoting, so a text may well start with a quotation mark.
        swallowed = len(taken) > 1 and len(header.cells) > 1 and all(map(is_plain_tsv, taken))
        if isinstance(found, str) or swallowed:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            found = taken[0].removesuffix("\n").split("\t") if is_plain_tsv(taken[0]) else found
        yield number, found
        number += len(taken)
