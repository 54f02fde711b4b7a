"""Read texts from Parquet. Messages give a row's number in place of a line."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.loaders.formats.texts.columns import distinct
from verbmotif.loaders.formats.texts.rows import Row, Table
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.archives import BUFFER, seekable
from verbmotif.loaders.syntax.pieces import Piece
from verbmotif.support.errors import InputError

_BATCH_ROWS = 32


def read_parquet(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    with seekable(source.stream) as whole:
        yield from Table(source.name, source.stem, options, report).read(_rows(source.name, whole))


def _rows(file: str, stream: IO[bytes]) -> Iterator[Row | InputError]:
    number = 0
    try:
        # With a buffer, a row group of any size is read a page at a time.
        table = pq.ParquetFile(stream, buffer_size=BUFFER, pre_buffer=False)
        names = distinct(table.schema_arrow.names)
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            for cells in zip(*batch.columns, strict=True):
                number += 1
                try:
                    yield Row(number, {name: cell.as_py() for name, cell in zip(names, cells, strict=True)})
                except (ValueError, OverflowError) as error:
                    yield InputError(file, number, f"a cell cannot be read: {error}")
    except (pa.ArrowException, OSError, UnicodeError) as error:
        yield InputError(
            file, number + 1 if number else None, f"not Parquet, or damaged or cut short: {error}"
        )
