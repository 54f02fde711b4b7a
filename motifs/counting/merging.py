"""Sum partial tables into a motif table, in DuckDB. Counts add up over disjoint documents, so this is exact."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from verbmotif.motifs.columns import (
    ANY_FRAME,
    KEYS,
    link_columns,
    recurrence_schema,
    split_signatures,
    table_schema,
)
from verbmotif.motifs.settings import LETTERS
from verbmotif.motifs.table import COUNTED_KEY, STAMP_KEY, MotifTable, Stamp, recurrences_beside
from verbmotif.support import sql
from verbmotif.support.checksums import write_sealed
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder
from verbmotif.support.settings import check_whole_number

log = logging.getLogger("verbmotif")


@contextmanager
def connect_to_files(files: Sequence[Path], out: Path) -> Iterator[DuckDBPyConnection]:
    """A connection that has their rows as `files`, and spills beside `out`."""
    with sql.connect(out.parent) as connection:
        sql.view(connection, "files", files)
        yield connection


def merge_partials(partials: Sequence[Path], stamp: Stamp, out: Path) -> MotifTable:
    """Write a table, and its recurrences beside it."""
    with connect_to_files(partials, out) as connection:
        merge_recurrences(connection, stamp, recurrences_beside(out))
        merge_counts(connection, stamp, out)
    return MotifTable.open(out)


def merge_counts(connection: DuckDBPyConnection, stamp: Stamp, out: Path, rows: str = "files") -> None:
    """The most frequent motif comes first, and the order of rows is the same by every route.

    Together the files must have every column of a partial table, or else `rows` must be SQL that has.
    """
    keys, schema = ", ".join(KEYS[stamp.order]), table_schema(stamp.order, stamp.ports)

    def sums(*columns: str, least: int = 1) -> str:
        summed = ", ".join(f"sum({name})::BIGINT AS {name}" for name in columns)
        where = f"WHERE {columns[0]} > 0 GROUP BY ALL HAVING sum({columns[0]}) >= {least:d}"
        return f"SELECT {keys}, {summed} FROM {rows} {where}"

    # DuckDB spills any one large step, but runs out of memory where sums, a join and a sort share a query.
    connection.execute(f"CREATE TEMP TABLE seen AS {sums('occurrences', 'documents', least=stamp.min_count)}")
    summed = "seen"
    if stamp.order == 2:
        # Few motifs are ever linked. Summing their link columns apart makes the whole three times as fast.
        links = ["linked", *link_columns(stamp.ports)]
        connection.execute(f"CREATE TEMP TABLE links AS {sums(*links)}")
        filled = ", ".join(f"coalesce({name}, 0) AS {name}" for name in links)
        joined = f"SELECT seen.*, {filled} FROM seen LEFT JOIN links USING ({keys})"
        connection.execute(f"CREATE TEMP TABLE joined AS {joined}; DROP TABLE seen; DROP TABLE links")
        summed = "joined"
    found = connection.sql(f"FROM {summed} ORDER BY occurrences DESC, {keys}").to_arrow_reader(1 << 18)
    parts = (pa.table(_split_signatures(batch), schema=schema) for batch in found)
    write_sealed(out, schema, parts, {STAMP_KEY: stamp.to_json()})


def merge_recurrences(connection: DuckDBPyConnection, stamp: Stamp, out: Path) -> None:
    schema = recurrence_schema(stamp.order)
    # Frames cannot be merged in a table that has lost its rare rows.
    needed = f"AND NOT ends_with(signature_a, '.{ANY_FRAME}')" * (stamp.min_count > 1)
    query = f"""
        SELECT {", ".join(schema.names[:-1])}, sum(recurrences)::BIGINT AS recurrences
        FROM files WHERE recurrences > 0 {needed} GROUP BY ALL ORDER BY ALL
    """
    parts = (pa.table(batch.cast(schema)) for batch in connection.sql(query).to_arrow_reader(1 << 18))
    write_sealed(out, schema, parts, {COUNTED_KEY: stamp.digest})


def join_pieces(pieces: Sequence[Path], order: int, out: Path) -> None:
    """Make one partial table of those whose column `piece_of` names a document that was counted in pieces.

    A motif has that document once, in however many pieces it is, and only its first occurrence there is no recurrence.
    """
    motif, link = (", ".join(keys) for keys in (KEYS[order], recurrence_schema(order).names[:-1]))
    query = f"""
        SELECT {motif}, sum(occurrences)::BIGINT AS occurrences, 1::BIGINT AS documents
        FROM files WHERE occurrences > 0 GROUP BY {motif}, piece_of
        UNION ALL BY NAME
        SELECT {link}, sum(recurrences)::BIGINT - 1 AS recurrences
        FROM files WHERE recurrences > 0 GROUP BY {link}, piece_of HAVING sum(recurrences) > 1
    """
    with connect_to_files(pieces, out) as connection:
        sql.copy(connection, query, out)


def merge_tables(tables: Sequence[MotifTable], out: Path, min_count: int = 1) -> MotifTable:
    """Sum the tables of separate runs. Refuses whatever would make a count wrong."""
    check_whole_number("--min-count", min_count, 1)
    if not tables:
        raise VerbmotifError("there is no table to merge")
    first, seen = tables[0], np.empty(0, np.int64)
    for table in tables:
        if table.stamp.min_count > 1:
            raise VerbmotifError(
                f"{table.path} has lost its rare motifs to --min-count: count it again without"
            )
        for what, value in table.stamp.comparable.items():
            if value != (other := first.stamp.comparable[what]):
                raise VerbmotifError(f"{table.path} has {what} {value}, but {first.path} has {other}")
        if shared := int(np.isin(table.stamp.fingerprints, seen).sum()):
            raise VerbmotifError(
                f"{table.path} has {shared} document(s) that an earlier table has too, which would count twice: "
                "count the inputs in one `motifs batch`, which can --drop-duplicates"
            )
        seen = np.concatenate([seen, table.stamp.fingerprints])
    left_out = sum(table.stamp.left_out for table in tables)
    named = [table.stamp.names for table in tables if table.stamp.names is not None]
    stamp = replace(
        first.stamp,
        fingerprints=seen,
        names=np.concatenate(named) if len(named) == len(tables) else None,
        left_out=left_out,
        predicted=sum(table.stamp.predicted for table in tables),
        min_count=min_count,
    )
    if lacking := [table.path for table in tables if not table.has_recurrences]:
        recurrences_beside(out).unlink(missing_ok=True)
        if len(lacking) < len(tables):
            message = "%s does not say in how many documents a motif is linked, so neither will the sum"
            log.warning(message, lacking[0])
    else:
        with (
            scratch_folder(out.parent) as folder,
            connect_to_files([table.recurrences(folder) for table in tables], out) as connection,
        ):
            merge_recurrences(connection, stamp, recurrences_beside(out))
    signatures = ", ".join(f"lemma_{v} || '.' || frame_{v} AS signature_{v}" for v in LETTERS[: stamp.order])
    with connect_to_files([table.path for table in tables], out) as connection:
        merge_counts(connection, stamp, out, f"(SELECT *, {signatures} FROM files)")
    return MotifTable.open(out)


def _split_signatures(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    for key in [name for name in columns if name.startswith("signature_")]:
        encoded = columns.pop(key).dictionary_encode()
        for name, part in zip(("lemma", "frame"), split_signatures(encoded.dictionary), strict=True):
            columns[f"{name}_{key[-1]}"] = part.take(encoded.indices)
    return columns
