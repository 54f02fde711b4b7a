"""Sum partial tables into a motif table. Counts add up over disjoint documents, so this is exact."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from verbmotif.motifs.columns import (
    ANY_FRAME,
    KEYS,
    count_columns,
    link_columns,
    recurrence_schema,
    table_schema,
)
from verbmotif.motifs.table import ANNEX_KEY, STAMP_KEY, MotifTable, Stamp
from verbmotif.support import annexes, checksums, sql
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, scratch_folder

_FILES = "read_parquet($files, union_by_name = true)"
# More rows of partial tables are summed step by step. Numbered ones take a third of the room.
_ROWS_AT_ONCE = 2_500_000

log = logging.getLogger("verbmotif")


def check_min_count(min_count: int) -> None:
    if min_count < 1:
        raise VerbmotifError(f"--min-count is {min_count}, but must be at least 1")


class Numbering:
    """Numbers for signatures, by which DuckDB sums and sorts far faster than by text. Threads may share it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._lock = threading.Lock()

    def applied(self, partial: pa.Table) -> pa.Table:
        for place, name in enumerate(partial.column_names):
            if name.startswith("signature_"):
                encoded = partial[name].combine_chunks().dictionary_encode()
                with self._lock:
                    known = self._numbers
                    numbers = [known.setdefault(text, len(known)) for text in encoded.dictionary.to_pylist()]
                partial = partial.set_column(place, name, pa.array(numbers, pa.int32()).take(encoded.indices))
        return partial

    def table(self) -> pa.Table:
        """Each `signature` with its `number`, and its `place` in the sorted order, in which the rows are."""
        numbers = np.arange(len(self._numbers), dtype=np.int32)
        found = pa.table({"signature": pa.array(list(self._numbers), pa.string()), "number": numbers})
        return found.sort_by("signature").append_column("place", pa.array(numbers))


def merge_partials(
    partials: Sequence[Path], stamp: Stamp, out: Path, numbering: Numbering | None = None
) -> MotifTable:
    """Together the partial tables must have every column."""
    return _sum_and_write(_FILES, partials, partials, stamp, out, numbering)


def join_pieces(pieces: Sequence[Path], order: int, out: Path) -> None:
    """Make one partial table of those whose column `piece_of` names a document that was counted in pieces.

    A motif has that document once, in however many pieces it is, and only its first occurrence there is no recurrence.
    """
    motif, link = (", ".join(keys) for keys in (KEYS[order], recurrence_schema(order).names[:-1]))
    query = f"""
        SELECT {motif}, sum(occurrences)::BIGINT AS occurrences, 1::BIGINT AS documents
        FROM {_FILES} WHERE occurrences > 0 GROUP BY {motif}, piece_of
        UNION ALL BY NAME
        SELECT {link}, sum(recurrences)::BIGINT - 1 AS recurrences
        FROM {_FILES} WHERE recurrences > 0 GROUP BY {link}, piece_of HAVING sum(recurrences) > 1
    """
    with sql.connect(out.parent) as connection:
        copy = f"COPY ({query}) TO $out (FORMAT parquet)"
        connection.execute(copy, {"files": _literal(pieces), "out": str(out.resolve())})


def merge_partition(partials: Sequence[Path], order: int, ports: str, partition: int, out: Path) -> None:
    """Sum the rows of one partition, which holds all counts of its motifs, on one core."""
    with atomic_write(out) as partial, sql.connect(out.parent, threads=1) as connection:
        rows = f"(FROM {_FILES} WHERE partition = {partition:d})"
        both = f"({_summed(rows, order, ports)}) UNION ALL BY NAME ({_summed_recurrences(rows, order)})"
        copy = f"COPY ({both}) TO $out (FORMAT parquet)"
        connection.execute(copy, {"files": _literal(partials), "out": str(partial.resolve())})


def join_partitions(partitions: Sequence[Path], stamp: Stamp, out: Path) -> MotifTable:
    return _write(f"FROM {_FILES}", partitions, partitions, stamp, out)


def merge_tables(tables: Sequence[MotifTable], out: Path, min_count: int = 1) -> MotifTable:
    """Sum the tables of separate runs. Refuses whatever would make a count wrong."""
    check_min_count(min_count)
    if not tables:
        raise VerbmotifError("there is no table to merge")
    first, seen = tables[0], np.empty(0, np.int64)
    for table in tables:
        if table.stamp.min_count > 1:
            raise VerbmotifError(
                f"{table.path} has lost its rare motifs to --min-count: count it again without"
            )
        for what, value in _comparable(table.stamp).items():
            if value != (other := _comparable(first.stamp)[what]):
                raise VerbmotifError(f"{table.path} has {what} {value}, but {first.path} has {other}")
        if shared := int(np.isin(table.stamp.fingerprints, seen).sum()):
            raise VerbmotifError(
                f"{table.path} has {shared} document(s) that an earlier table has too, which would count twice: "
                "count the inputs in one `motifs batch`, which can --drop-duplicates"
            )
        seen = np.concatenate([seen, table.stamp.fingerprints])
    left_out = sum(table.stamp.left_out for table in tables)
    named = [table.stamp.names for table in tables if table.stamp.names is not None]
    names = np.concatenate(named) if len(named) == len(tables) else None
    stamp = replace(first.stamp, fingerprints=seen, names=names, left_out=left_out, min_count=min_count)
    columns = ", ".join(map(_joined, KEYS[stamp.order] + count_columns(stamp.order, stamp.ports)))
    rows = f"(SELECT {columns} FROM {_FILES})"
    lacking = [table.path for table in tables if not table.annex_bytes]
    if 0 < len(lacking) < len(tables):
        log.warning(
            "%s does not say in how many documents a motif is linked, so neither will the sum", lacking[0]
        )
    with scratch_folder(out.parent) as folder:
        copies = [
            table.copy_recurrences(folder / f"{n}.parquet") for n, table in enumerate(tables) if not lacking
        ]
        return _sum_and_write(rows, [table.path for table in tables], copies, stamp, out)


def _comparable(stamp: Stamp) -> dict[str, Any]:
    return {"order": stamp.order, "arguments": stamp.arguments, "ports": stamp.ports, **vars(stamp.settings)}


def _sum_and_write(
    rows: str,
    files: Sequence[Path],
    recurring: Sequence[Path],
    stamp: Stamp,
    out: Path,
    numbering: Numbering | None = None,
) -> MotifTable:
    """DuckDB spills any one large step, but runs out of memory where sums, a join and a sort share a query."""
    if sum(pq.read_metadata(file).num_rows for file in files) <= _ROWS_AT_ONCE * (3 if numbering else 1):
        return _write(_summed(rows, stamp.order, stamp.ports), files, recurring, stamp, out, numbering)
    with scratch_folder(out.parent) as folder:
        kept: list[Path] = []

        def keep(query: str) -> str:
            kept.append(folder.resolve() / f"{len(kept)}.parquet")
            with sql.connect(folder) as connection:
                # Only the first steps read the files.
                bound = {"files": _literal(files)} if "$files" in query else {}
                connection.execute(f"COPY ({query}) TO $out (FORMAT parquet)", bound | {"out": str(kept[-1])})
            return "FROM read_parquet('{}')".format(sql.literal_path(kept[-1]).replace("'", "''"))

        summed = _summed(rows, stamp.order, stamp.ports, keep)
        if stamp.order == 2:
            keep(summed)
        return _write(f"FROM {_FILES}", kept[-1:], recurring, stamp, out, numbering)


def _summed(rows: str, order: int, ports: str, keep: Callable[[str], str] = str) -> str:
    """`keep` may run a sum at once, and give a query for its result."""
    keys = ", ".join(KEYS[order])

    def sums(columns: list[str], where: str) -> str:
        summed = ", ".join(f"sum({name})::BIGINT AS {name}" for name in columns)
        return keep(f"SELECT {keys}, {summed} FROM {rows} WHERE {where} > 0 GROUP BY ALL")

    seen = sums(["occurrences", "documents"], "occurrences")
    if order == 3:
        return seen
    # Few motifs are ever linked. Summing their link columns apart makes the whole three times as fast.
    links = ["linked", *link_columns(ports)]
    filled = ", ".join(f"coalesce({name}, 0) AS {name}" for name in links)
    joined = f"({seen}) LEFT JOIN ({sums(links, 'linked')}) USING ({keys})"
    return f"SELECT {keys}, occurrences, documents, {filled} FROM {joined}"


def _summed_recurrences(rows: str, order: int) -> str:
    keys = ", ".join(recurrence_schema(order).names[:-1])
    return f"SELECT {keys}, sum(recurrences)::BIGINT AS recurrences FROM {rows} WHERE recurrences > 0 GROUP BY ALL"


def _unnumbered(rows: str, order: int, column: str) -> str:
    """With a column of `Numbering.table` in place of each signature's number."""
    verbs = "abc"[:order]
    replaced = ", ".join(f"{verb}.{column} AS signature_{verb}" for verb in verbs)
    joins = " ".join(f"JOIN numbering {verb} ON signature_{verb} = {verb}.number" for verb in verbs)
    return f"SELECT summed.* REPLACE ({replaced}) FROM ({rows}) summed {joins}"


def _write(
    summed: str,
    files: Sequence[Path],
    recurring: Sequence[Path],
    stamp: Stamp,
    out: Path,
    numbering: Numbering | None = None,
) -> MotifTable:
    """The most frequent motif comes first, and the order of rows is the same by every route.

    `recurring` are the files with the recurrences. Without any, the table gets no annex.
    """
    again = _summed_recurrences(_FILES, stamp.order)
    if numbering:
        summed, again = (
            _unnumbered(summed, stamp.order, "place"),
            _unnumbered(again, stamp.order, "signature"),
        )
    numbers = (numbering or Numbering()).table()
    query = f"""
        FROM ({summed}) WHERE occurrences >= {stamp.min_count:d}
        ORDER BY occurrences DESC, {", ".join(KEYS[stamp.order])}
    """
    schema = table_schema(stamp.order, stamp.ports)
    metadata = {STAMP_KEY: stamp.to_json(), checksums.KEY: checksums.BLANK}
    with atomic_write(out) as partial, scratch_folder(out.parent) as folder:
        annex = folder / "recurrences.parquet"
        with (
            sql.connect(out.parent) as connection,
            pq.ParquetWriter(partial, schema, write_statistics=False) as writer,
        ):
            connection.register("numbering", numbers)
            for batch in connection.sql(query, params={"files": _literal(files)}).to_arrow_reader(1 << 18):
                writer.write_table(pa.table(_split_signatures(batch, numbers["signature"]), schema=schema))
            if recurring:
                _write_recurrences(connection, again, recurring, stamp, annex)
                metadata[ANNEX_KEY] = str(annex.stat().st_size)
            writer.add_key_value_metadata(metadata)
        if recurring:
            annexes.insert(annex, partial)
        checksums.seal(partial)
    return MotifTable.open(out)


def _write_recurrences(
    connection: duckdb.DuckDBPyConnection, summed: str, files: Sequence[Path], stamp: Stamp, out: Path
) -> None:
    # Frames cannot be merged in a table that has lost its rare rows.
    needed = f"WHERE NOT ends_with(signature_a, '.{ANY_FRAME}')" * (stamp.min_count > 1)
    query = f"FROM ({summed}) {needed} ORDER BY ALL"
    schema = recurrence_schema(stamp.order)
    with pq.ParquetWriter(out, schema, write_statistics=False) as writer:
        for batch in connection.sql(query, params={"files": _literal(files)}).to_arrow_reader(1 << 18):
            writer.write_batch(batch.cast(schema))


def _literal(files: Sequence[Path]) -> list[str]:
    return [sql.literal_path(path) for path in files]


def _split_signatures(batch: pa.RecordBatch, signatures: pa.ChunkedArray) -> dict[str, pa.Array]:
    """Its signatures are text, or places in `signatures`."""
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    for key in [name for name in columns if name.startswith("signature_")]:
        encoded = columns.pop(key).dictionary_encode()
        distinct = encoded.dictionary
        texts = signatures.take(distinct) if pa.types.is_integer(distinct.type) else distinct
        parts = pc.split_pattern(texts, ".", max_splits=1, reverse=True)
        for place, name in enumerate(("lemma", "frame")):
            columns[f"{name}_{key[-1]}"] = pc.list_element(parts, place).take(encoded.indices)
    return columns


def _joined(key: str) -> str:
    return f"lemma_{key[-1]} || '.' || frame_{key[-1]} AS {key}" if key.startswith("signature_") else key
