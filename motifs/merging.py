"""Sum partial tables into a motif table. Counts add up over disjoint documents, so this is exact."""

from collections.abc import Sequence
from pathlib import Path

from verbmotif.graph.errors import VerbmotifError
from verbmotif.graph.files import atomic_write
from verbmotif.motifs import sql
from verbmotif.motifs.columns import COUNTS, KEYS
from verbmotif.motifs.table import STAMP_KEY, MotifTable, Stamp


def check_min_count(min_count: int) -> None:
    if min_count < 1:
        raise VerbmotifError(f"--min-count is {min_count}, but must be at least 1")


def merge_partials(partials: Sequence[Path], stamp: Stamp, out: Path) -> MotifTable:
    """Write the table, most frequent motif first. Together the partial tables must have every column."""
    keys, counts = KEYS[stamp.order], COUNTS[stamp.order]
    sums = ", ".join(f"coalesce(sum({name}), 0)::BIGINT AS {name}" for name in counts)
    query = f"""
        SELECT {", ".join(map(_split, keys))}, {", ".join(counts)}
        FROM (SELECT {", ".join(keys)}, {sums} FROM read_parquet($partials, union_by_name = true) GROUP BY ALL)
        WHERE occurrences >= $min_count
        ORDER BY occurrences DESC, {", ".join(keys)}
    """
    with atomic_write(out) as partial, sql.connect(out.parent) as connection:
        connection.execute(
            f"COPY ({query}) TO $out (FORMAT parquet, KV_METADATA {{{STAMP_KEY}: $stamp}})",
            {
                "partials": [sql.literal_path(path) for path in partials],
                "min_count": stamp.min_count,
                "out": str(partial.resolve()),
                "stamp": stamp.to_json(),
            },
        )
    return MotifTable.open(out)


def _split(key: str) -> str:
    if not key.startswith("signature_"):
        return key
    return f"rtrim({key}, 'SDI')[:-2] AS lemma_{key[-1]}, split_part({key}, '.', -1) AS frame_{key[-1]}"
