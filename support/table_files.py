"""Write result tables as CSV, TSV or Parquet."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.support.files import TABLE_ENDINGS, atomic_write, check_ending

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def check_table_path(path: Path) -> None:
    check_ending(path, TABLE_ENDINGS)


def write_table(parts: Iterable[pa.Table | pd.DataFrame], path: Path) -> int:
    """Stream one or more parts with the same columns to a file, and return the number of rows."""
    check_table_path(path)
    parts = (p if isinstance(p, pa.Table) else pa.Table.from_pandas(p, preserve_index=False) for p in parts)
    first, rows = next(parts), 0
    if path.suffix.lower() != ".parquet":
        batches = (batch for part in chain([first], parts) for batch in part.to_batches(1 << 16))
        lines = (
            row for batch in batches for row in zip(*(c.to_pylist() for c in batch.columns), strict=True)
        )
        return write_delimited(first.column_names, lines, path)
    with atomic_write(path) as partial, pq.ParquetWriter(partial, first.schema, compression="zstd") as writer:
        for part in chain([first], parts):
            writer.write_table(part.cast(first.schema))
            rows += len(part)
    return rows


def write_delimited(columns: list[str], rows: Iterable[Iterable[Any]], path: Path) -> int:
    """As CSV or TSV, by the extension."""
    with atomic_write(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        return write_csv(stream, columns, rows, _DELIMITERS[path.suffix.lower()])


def as_typed(cell: str) -> str:
    """Without the apostrophe that `write_csv` has put in front."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def write_csv(stream: TextIO, columns: list[str], rows: Iterable[Iterable[Any]], delimiter: str = ",") -> int:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    writer = csv.writer(stream, delimiter=delimiter)
    count = -1
    for row in chain([columns], rows):
        writer.writerow(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        )
        count += 1
    return count
