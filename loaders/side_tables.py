"""A table that says something about the input, as a spreadsheet saves it: `--metadata` and `--cast`."""

from dataclasses import replace
from pathlib import Path

from verbmotif.loaders import limits
from verbmotif.loaders.formats.texts import values
from verbmotif.loaders.formats.texts.csv_rows import csv_grid
from verbmotif.loaders.formats.texts.rows import Grid, IsHeader, Row
from verbmotif.loaders.formats.texts.xlsx_rows import xlsx_grids
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.archives import damaged
from verbmotif.loaders.sources.decoding import WINDOWS, encoding_of
from verbmotif.support.errors import InputError


def read_side_table(
    path: Path, options: ReadOptions, report: ReadReport, is_header: IsHeader
) -> tuple[Grid, list[Row]]:
    """A CSV or TSV file, or a workbook's first sheet. One bad row refuses all of it."""
    try:
        with path.open("rb") as stream:
            limits.OFFICE_BYTES.check(path.stat().st_size, str(path), None)
            source = Source(str(path), path.stem, stream)
            if stream.peek(4).startswith(b"PK\3\4"):
                grids = xlsx_grids(source, report, is_header)
            else:
                source = replace(source, encoding=encoding_of(path.read_bytes(), options, WINDOWS))
                grids = iter([csv_grid(source, report, ",;\t|", is_header)])
            grid, rows = next(grids, Grid(str(path), 1, [], iter(()))), []
            for row in grid.rows:
                if isinstance(row, InputError):
                    raise row
                rows.append(Row(row.line, {name: values.plain(cell) for name, cell in row.cells.items()}))
    except OSError as error:
        raise damaged(str(path), error) from None
    return grid, rows
