"""Results that are printed or written to a file, and marked text on a terminal."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from verbmotif.cli import options
from verbmotif.cli.groups import printable
from verbmotif.cli.output import print_frame
from verbmotif.support.cells import flat, with_none
from verbmotif.support.errors import VerbmotifError

if TYPE_CHECKING:
    import pandas as pd

SHOWN = 20

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_PART_OF_MOTIF = ("lemma", "frame", "role", "links")


def _checked(_context: click.Context, _parameter: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from verbmotif.support.table_files import check_table_path

        check_table_path(path)
    return path


_out = click.option(
    "--out",
    type=options.OUTPUT,
    callback=_checked,
    help="Write a .csv, .tsv or .parquet file instead of printing.",
)
output = options.together(options.output_format, _out)
limit = click.option(
    "--limit", type=click.IntRange(0), help=f"So many rows; 0 is all.  [default: {SHOWN}, and all with --out]"
)
hit_limit = click.option(
    "--limit", type=click.IntRange(0), help=f"So many; 0 is all.  [default: {SHOWN} as a table, else all]"
)


def rows(limit: int | None, path: Path | None) -> int | None:
    """What --limit means, with None for all."""
    if limit is None:
        return None if path else SHOWN
    return limit or None


def limit_of(limit: int | None, output_format: str, path: Path | None) -> int | None:
    """Likewise for `hit_limit`, which by default cuts only a table on the screen."""
    return rows(limit, path) if output_format == "table" else limit or None


def deliver(frame: "pd.DataFrame", output_format: str, path: Path | None) -> None:
    """A printed table leaves out the columns that `motif` repeats."""
    if path:
        click.echo(f"{write_frames([frame], path)} rows written to {path}")
        return
    if output_format == "table" and "motif" in frame:
        repeated = [name for name in frame if name.split("_")[0] in _PART_OF_MOTIF]
        frame = frame.drop(columns=repeated)
    print_frame(with_none(frame), output_format)


def write_frames(frames: Iterable["pd.DataFrame"], path: Path) -> int:
    """Parquet keeps the frames' `attrs`, which name the chains."""
    import pyarrow as pa

    from verbmotif.support.table_files import write_table

    def noted(frame: "pd.DataFrame") -> pa.Table:
        table = pa.Table.from_pandas(frame, preserve_index=False)
        notes = {name: str(value) for name, value in frame.attrs.items()}
        return table.replace_schema_metadata(table.schema.metadata | notes)

    return write_table(map(noted, frames), path)


def write_rows(columns: list[str], rows: Iterable[Sequence[Any]], path: Path) -> int:
    """Write a query's rows, with nodes, maps and lists as JSON. CSV and TSV stream; Parquet needs all rows."""
    import pyarrow as pa

    from verbmotif.support.table_files import write_delimited, write_table

    cells = (list(map(flat, row)) for row in rows)
    if path.suffix.lower() != ".parquet":
        return write_delimited(columns, cells, path)
    values = list(zip(*cells, strict=True)) or [()] * len(columns)
    try:
        return write_table([pa.table(list(map(pa.array, values)), names=columns)], path)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        raise VerbmotifError("a column mixes types, which Parquet cannot hold: write a .csv file") from None


def marked_line(tokens: Iterable[tuple[str, int | None]]) -> str:
    """Tokens with their marks as in `bracket`, in colour. click takes the colour out again for a pipe."""
    from verbmotif.motifs.search.concordance import VERB, bracket

    words = []
    for token, mark in tokens:
        if mark is None:
            words.append(printable(token))
        else:
            colour = None if mark == VERB else _COLOURS[(mark - 1) % len(_COLOURS)]
            words.append(click.style(bracket(printable(token), mark), fg=colour, bold=True))
    return " ".join(words)
