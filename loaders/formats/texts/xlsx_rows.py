"""Read texts from the sheets of an Excel workbook. Messages give a row's number in place of a line."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from verbmotif.loaders import limits
from verbmotif.loaders.formats.office import unreadable_as, whole_file
from verbmotif.loaders.formats.texts import columns
from verbmotif.loaders.formats.texts.rows import HEADER_LINES, Grid, IsHeader, Row, Table, header_of
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.syntax.pieces import Piece

_LONGEST_CELL = 32_767
_MOST_ROWS = 1 << 20


def read_xlsx(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    """Every sheet that has a text column."""
    table, lacking, found = Table(source.name, source.stem, options, report), [], False
    for grid in xlsx_grids(source, report, lambda cells: bool(columns.text_columns(cells, options))):
        try:
            yield from table.read_grid(grid)
            found = True
        except columns.NoTextsError as error:
            lacking.append(error)
    if not found:
        raise (*lacking, columns.NoTextsError(source.name, 1, "the table has no rows"))[0]
    for sheet in lacking:
        report.tally("sheet(s) without texts skipped", sheet.file)


def xlsx_grids(source: Source, report: ReadReport, is_header: IsHeader) -> Iterator[Grid]:
    """A formula gives the value that Excel has saved for it."""
    from openpyxl import load_workbook

    with unreadable_as("a workbook", source):
        book = load_workbook(whole_file(source, limits.DOCUMENT_BYTES), read_only=True, data_only=True)
    with closing(book):
        for sheet in book.worksheets:
            file = f"{source.name} [{sheet.title}]" if len(book.worksheets) > 1 else source.name
            rows = _filled_rows(sheet, source)
            top = list(islice(rows, HEADER_LINES))
            if top:
                place = header_of([[str(cell) for cell in cells] for _, cells in top], is_header)
                if place and is_header(list(map(str, top[place][1]))):
                    report.tally("line(s) above a table's header skipped", file, place)
                (line, header), rest = top[place], chain(top[place + 1 :], rows)
                yield Grid(file, line, columns.distinct(map(str, header)), _rows(file, header, rest, report))


def _filled_rows(sheet: Any, source: Source) -> Iterator[tuple[int, list[Any]]]:
    # Programs declare wrong sizes.
    sheet.reset_dimensions()
    rows = enumerate(islice(sheet.iter_rows(values_only=True), _MOST_ROWS), 1)
    while True:
        with unreadable_as("a workbook", source):
            part = [(number, list(map(_value, cells))) for number, cells in islice(rows, 100)]
        if not part:
            return
        yield from ((number, cells) for number, cells in part if any(str(cell).strip() for cell in cells))


def _rows(
    file: str, header: list[Any], rows: Iterator[tuple[int, list[Any]]], report: ReadReport
) -> Iterator[Row]:
    for number, cells in rows:
        if cells == header:
            report.tally("repeated header(s) skipped", f"{file}:{number}")
            continue
        if any(len(str(cell)) == _LONGEST_CELL for cell in cells):
            report.tally(
                "cell(s) are as long as Excel allows, so it may have cut them off", f"{file}:{number}"
            )
        names = columns.distinct([*map(str, header), *[""] * (len(cells) - len(header))])
        yield Row(number, dict(zip(names, chain(cells, [""] * len(names)), strict=False)))


def _value(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.replace("_x000D_", "\r").replace("\r\n", "\n")
    return (
        cell.date() if isinstance(cell, datetime) and cell.time() == time() else "" if cell is None else cell
    )
