"""Tables of threads: summed from partial ones, kept as stamped Parquet, and ranked. DuckDB bounds the memory."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document_set import DocumentSet
from verbmotif.motifs.columns import event_columns
from verbmotif.motifs.counting.from_tables import partial_tables
from verbmotif.motifs.counting.merging import connect_to_files
from verbmotif.motifs.counting.skeletons import skeletons_of
from verbmotif.motifs.counting.thread_paths import thread_counts
from verbmotif.motifs.search.names import spelled_in_tables, verb_suggestion
from verbmotif.motifs.search.notation import check_gaps, thread_ending, write_verb
from verbmotif.motifs.settings import ALPHABET, CountSettings, stamped_settings
from verbmotif.motifs.showing import THREAD_LENGTHS
from verbmotif.motifs.table import DAMAGED
from verbmotif.support import checksums, sql
from verbmotif.support.cache import Cache
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.workers import Workers

DEFAULT_LENGTH = 3
FILE_NAME = "threads{}.parquet"
FORMAT = 1
# Not that of motif tables, so that neither is taken for the other.
_STAMP_KEY = "verbmotif.threads"
_COUNTS = ["occurrences", "documents"]

log = logging.getLogger("verbmotif")


@dataclass(frozen=True)
class ThreadSettings:
    length: int
    gaps: int
    settings: CountSettings

    def __post_init__(self) -> None:
        if not isinstance(self.length, int) or self.length not in THREAD_LENGTHS:
            raise VerbmotifError(
                f"threads are counted with {THREAD_LENGTHS[0]} to {THREAD_LENGTHS[-1]} events, not {self.length!r}"
            )
        check_gaps(self.gaps)

    @property
    def keys(self) -> list[str]:
        return event_columns(self.length)

    @property
    def schema(self) -> pa.Schema:
        """Of a partial table."""
        return pa.schema(dict.fromkeys(self.keys, pa.string()) | dict.fromkeys(_COUNTS, pa.int64()))


def partial_threads(
    documents: DocumentSet, threads: ThreadSettings, cache: Cache, workers: Workers | None = None
) -> list[Path]:
    return partial_tables(
        documents, "threads", threads, partial(_count, threads), cache, workers or Workers()
    )


def write_threads(partials: Sequence[Path], threads: ThreadSettings, min_count: int, out: Path) -> int:
    """Sum the partial tables into a stamped one. Returns the number of rows."""
    stamp = json.dumps({"format": FORMAT, "min_count": min_count, **asdict(threads)})
    schema = _with_motif(threads.schema.empty_table(), threads).schema
    with connect_to_files(partials, out) as connection:
        found = connection.sql(_summed(threads, [], min_count)).to_arrow_reader(1 << 18)
        parts = (_with_motif(pa.table(batch), threads) for batch in found)
        return checksums.write_sealed(out, schema, parts, {_STAMP_KEY: stamp})


def read_stamp(path: Path) -> tuple[ThreadSettings, int]:
    """How a table of threads was counted, and its --min-count."""
    source = "one from `motifs batch --threads`"
    with checksums.sealed_stamp(path, _STAMP_KEY, FORMAT, "table of threads", source) as stamp:
        if not checksums.is_intact(path):
            raise InputError(str(path), None, DAMAGED)
        settings = stamped_settings(stamp["settings"])
        return ThreadSettings(stamp["length"], stamp["gaps"], settings), stamp["min_count"]


def rank_threads(
    tables: Sequence[Path],
    threads: ThreadSettings,
    verbs: Sequence[str],
    min_count: int,
    skip_repeats: bool,
    limit: int | None,
) -> pd.DataFrame:
    """The most frequent threads of partial tables or a whole one, among those that have all of `verbs`."""
    lemmas = f"[{', '.join(threads.keys[::2])}]"
    verbs = [spelled_in_tables(verb, lambda: tables, threads.settings) for verb in verbs]
    wanted = {f"verb{number}": verb for number, verb in enumerate(verbs)}
    conditions = [f"list_contains({lemmas}, ${name})" for name in wanted]
    conditions += [f"list_unique({lemmas}) = {threads.length}"] * skip_repeats
    with sql.connect() as connection:
        sql.view(connection, "files", tables)
        query = f"{_summed(threads, conditions, min_count)} LIMIT $limit"
        found = pa.table(connection.sql(query, params=wanted | {"limit": limit}))
        if verbs and not len(found):
            query = f"SELECT DISTINCT unnest({lemmas}) FROM files"
            known = {lemma for (lemma,) in connection.execute(query).fetchall()}
            for lemma in sorted(set(verbs) - known):
                log.warning("no thread has the verb %r: %s", lemma, verb_suggestion(lemma, known))
    return threads.settings.noted_on(_with_motif(found, threads).to_pandas())


def _summed(threads: ThreadSettings, conditions: list[str], min_count: int) -> str:
    keys, sums = ", ".join(threads.keys), ", ".join(f"sum({name})::BIGINT AS {name}" for name in _COUNTS)
    rows = f"SELECT {keys}, {sums} FROM files WHERE {' AND '.join(conditions) or 'true'}"
    return f"""
        FROM ({rows} GROUP BY ALL) WHERE occurrences >= {min_count:d}
        ORDER BY occurrences DESC, documents DESC, {keys}
    """


def _count(threads: ThreadSettings, documents: DocumentSet) -> Iterator[pa.Table]:
    for part in skeletons_of(documents):
        for columns in thread_counts(
            part.flat(threads.settings), threads.settings, threads.length, threads.gaps
        ):
            yield pa.table(columns, schema=threads.schema)


def _with_motif(rows: pa.Table, threads: ThreadSettings) -> pa.Table:
    motif = written_events(
        rows, threads.length, thread_ending(threads.length, threads.gaps, threads.settings)
    )
    return rows.select(_COUNTS + threads.keys).add_column(0, "motif", motif)


def written_events(rows: pa.Table, verbs: int, ending: str = "") -> pa.ChunkedArray:
    """Rows with the `event_columns`, in the notation that finds them."""
    events = []
    for letter in ALPHABET[:verbs]:
        lemmas = rows[f"lemma_{letter}"].combine_chunks().dictionary_encode()
        written = pa.array(map(write_verb, lemmas.dictionary.to_pylist()), pa.string()).take(lemmas.indices)
        events.append(pc.binary_join_element_wise(written, rows[f"role_{letter}"], "."))
    return pc.binary_join_element_wise(pc.binary_join_element_wise(*events, " < "), ending, "")
