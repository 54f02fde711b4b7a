"""Results on stdout, and what went wrong on stderr."""

import io
import json
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from verbmotif.cli.groups import printable
from verbmotif.support.cells import flat, plain

if TYPE_CHECKING:
    import pandas as pd

# Columns are as wide as these first rows need, so that a long result can stream.
_MEASURED_ROWS = 1000


def print_frame(frame: "pd.DataFrame", output_format: str = "table") -> None:
    print_rows(list(frame.columns), frame.itertuples(index=False), output_format)


def print_rows(columns: list[str], rows: Iterable[Sequence[Any]], output_format: str) -> None:
    cleaned = ([plain(value) for value in row] for row in rows)
    if output_format == "csv":
        from verbmotif.support.table_files import write_csv

        shown = printable if sys.stdout.isatty() else str
        if (
            isinstance(sys.stdout, io.TextIOWrapper)
            and sys.stdout.errors == "backslashreplace"
            and shown is str
        ):
            # Data for another program loses no character to the console's encoding.
            sys.stdout.reconfigure(encoding="utf-8")
        write_csv(sys.stdout, columns, ([_csv_cell(value, shown) for value in row] for row in cleaned))
    elif output_format == "json":
        opening = "["
        for row in cleaned:
            sys.stdout.write(f"{opening}\n{json.dumps(dict(zip(columns, row, strict=True)), default=str)}")
            opening = ","
        click.echo("[]" if opening == "[" else "\n]")
    else:
        first = list(islice(cleaned, _MEASURED_ROWS))
        header = [printable(column) for column in columns]
        widths = [
            max(map(len, cells)) for cells in zip(header, *(map(_text, row) for row in first), strict=True)
        ]
        numeric = [any(type(row[place]) in (int, float) for row in first) for place in range(len(columns))]
        for cells in chain([header], (map(_text, row) for row in chain(first, cleaned))):
            parts = zip(cells, widths, numeric, strict=True)
            line = "  ".join(
                cell.rjust(width) if right else cell.ljust(width) for cell, width, right in parts
            )
            sys.stdout.write(line.rstrip() + "\n")


def print_json(value: Any) -> None:
    click.echo(json.dumps(plain(value), indent=2, default=str))


def print_problems(warnings: Iterable[object], failures: Sequence[object]) -> None:
    """Call last: if anything could not be read, this ends the command with status 1."""
    for prefix, problems in (("warning", warnings), ("error", failures)):
        for problem in problems:
            click.echo(f"{prefix}: {printable(str(problem))}", err=True)
    if failures:
        click.echo(f"{len(failures)} file(s) or document(s) could not be read", err=True)
        raise click.exceptions.Exit(1)


def _csv_cell(value: Any, shown: Any) -> Any:
    cell = flat(value)
    return shown(cell) if isinstance(cell, str) else cell


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.1e}"
    return "" if value is None else str(_csv_cell(value, printable))
