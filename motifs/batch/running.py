"""Count motifs straight from files: make the documents' skeletons, count them, then merge partition by partition."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.graph.document_set import DocumentSet
from verbmotif.loaders.admission import Admission, Listing
from verbmotif.loaders.inputs import file_state
from verbmotif.motifs.batch.reading import CATALOG, EXTRA
from verbmotif.motifs.batch.steps import Count, Merge
from verbmotif.motifs.batch.threads import CountThreads
from verbmotif.motifs.batch.work import Work
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.in_graph import countable, settled
from verbmotif.motifs.counting.merging import join_partitions
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings
from verbmotif.motifs.table import Stamp
from verbmotif.motifs.threads.table import FILE_NAME, LENGTHS, ThreadSettings, write_threads
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import publishing

# These bound a worker's memory. They are for the default window, and shrink as it grows.
VERBS_PER_COUNT = 500_000
VERBS_PER_PARTITION = 1_000_000
_UNREADABLE = "unreadable.txt"


@dataclass
class BatchResult:
    documents: int = 0  # that were counted
    verbs: int = 0
    left_out: int = 0  # documents without annotation
    duplicates: int = 0  # documents that repeat a story; they were counted unless dropped
    shards: int = 0
    shards_reused: int = 0
    rows: dict[int, int] = field(default_factory=dict)  # by order
    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    threads: dict[int, int] = field(default_factory=dict)  # rows by length


def count_skeletons(
    work: Work,
    skeletons: list[Path],
    settings: CountSettings,
    genres: Sequence[str],
    min_count: int,
    drop_duplicates: bool,
    threads: Sequence[ThreadSettings] = (),
) -> BatchResult:
    """Write motifs2.parquet, motifs3.parquet and a table for each of `threads` beside the work folder."""
    admitted = _admitted(work, skeletons, settings).of_genres(genres)
    settings = settled(admitted, settings)
    chosen = countable(admitted, settings)
    duplicate = chosen.catalog.duplicated("fingerprint")
    chosen = chosen.where(~duplicate) if drop_duplicates else chosen
    result = BatchResult(
        len(chosen), chosen.verbs, chosen.left_out, int(duplicate.sum()), work.shards, work.shards_reused
    )
    result.failures, result.warnings = work.report.failures, work.report.warnings

    counts, merges = _count_steps(chosen.catalog, skeletons, work, settings)
    work.do(counts, "counting", " verbs")
    work.do(merges, "merging", " partitions")
    threads = [replace(kind, settings=settings) for kind in threads]
    runs = [step for kind in threads for step in _thread_steps(counts, work, kind)]
    work.do(runs, "counting threads", " verbs")
    with publishing(work.folder.parent) as staged:
        for order in ORDERS:
            partitions = [merge.out for merge in merges if merge.order == order]
            stamp = Stamp.of(chosen, order, settings, min_count)
            result.rows[order] = join_partitions(partitions, stamp, staged / f"motifs{order}.parquet").rows
        for kind in threads:
            partials, name = (
                [step.out for step in runs if step.threads == kind],
                FILE_NAME.format(kind.length),
            )
            result.threads[kind.length] = write_threads(partials, kind, min_count, staged / name)
    for length in LENGTHS:
        if (
            length not in result.threads
            and (work.folder.parent / (name := FILE_NAME.format(length))).exists()
        ):
            result.warnings.append(f"{name} is left from an earlier run: --threads {length} counts it again")
    return result


def _thread_steps(counts: list[Count], work: Work, threads: ThreadSettings) -> list[CountThreads]:
    """Over the same groups of documents as the 2-way motifs."""
    return [
        CountThreads(
            work.named("parquet", count.out.name, threads), count.size * len(ORDERS), count.documents, threads
        )
        for count in counts
        if count.order == 2
    ]


def _admitted(work: Work, skeletons: list[Path], settings: CountSettings) -> DocumentSet:
    """The catalog has a row for each document, in the order of the files, with its `shard` and its `row` there."""
    schema = pa.unify_schemas([CATALOG, EXTRA]) if settings.where else CATALOG
    tables = [pq.ParquetFile(path).read(schema.names) for path in skeletons]
    joined = pa.concat_tables([schema.empty_table(), *tables])
    catalog = joined.to_pandas(categories=["file", "genre", "arguments", "port_set", "resolver"])
    catalog["shard"] = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    catalog["row"] = catalog.groupby("shard").cumcount()
    # Only the few that are in doubt are asked about one by one.
    doubtful = catalog[
        catalog.duplicated("name", keep=False) | (catalog[["arguments", "port_set"]].nunique().max() > 1)
    ]
    admission, listings = Admission(work.report), doubtful[CATALOG.names].itertuples()
    catalog = catalog.drop([row for row, *listing in listings if not admission.admits(Listing(*listing))])
    (work.folder / _UNREADABLE).unlink(missing_ok=True)
    if failures := work.report.failures:
        work.note(_UNREADABLE, "".join(f"{failure}\n" for failure in failures))
    if catalog.empty:
        raise failures[0] if failures else VerbmotifError("no document to count: none was found")
    return DocumentSet(catalog)


def _count_steps(
    chosen: pd.DataFrame, skeletons: list[Path], work: Work, settings: CountSettings
) -> tuple[list[Count], list[Merge]]:
    # The pairs of a verb grow with the window, and the triples within an entity with its square.
    load = max(1, settings.window / DEFAULT_WINDOW) ** (2 if settings.relation == "entity" else 1)
    weights = (chosen["verbs"] + 1) * load
    partitions = int(weights.sum() // VERBS_PER_PARTITION) + 1
    counts, merges, ports = [], [], chosen["port_set"].iloc[0]
    for _, group in chosen.groupby((weights.cumsum() - weights) // VERBS_PER_COUNT):
        documents = [(skeletons[shard], part["row"].to_numpy()) for shard, part in group.groupby("shard")]
        listed = [(path.name, file_state(path), rows.tobytes()) for path, rows in documents]
        for order in ORDERS:
            out = work.named("parquet", listed, order, settings, partitions)
            counts.append(
                Count(
                    out,
                    int(group["verbs"].sum()) // len(ORDERS),
                    documents,
                    order,
                    settings,
                    partitions,
                    ports,
                )
            )
    for order in ORDERS:
        partials = [count.out for count in counts if count.order == order]
        names = [path.name for path in partials]
        merges += [
            Merge(work.named("parquet", names, n), 1, partials, order, n, ports) for n in range(partitions)
        ]
    return counts, merges
