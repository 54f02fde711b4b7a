"""Count motifs straight from files: parse shards, count them, then merge partition by partition.

Every step's file is named by a hash of all that went into it. A run does the steps whose files are missing,
and so resumes after a kill, and notices changed inputs and settings, without keeping any other state.
"""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

import filelock
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.graph.document_set import DocumentSet
from verbmotif.loaders.admission import Admission, Listing
from verbmotif.loaders.inputs import InputFile, file_state, neighbours_unchanged
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.motifs.batch.steps import CATALOG, Count, Merge, Parse, Step, read_report
from verbmotif.motifs.batch.workers import Workers
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.in_graph import countable
from verbmotif.motifs.counting.merging import check_min_count, join_partitions
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings
from verbmotif.motifs.table import Stamp
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import atomic_write, is_scratch, publishing, remove_scratch
from verbmotif.support.hashing import hex_digest
from verbmotif.support.progress import progress

WORK_FOLDER = "motifs-work"
# These bound a worker's memory. The last two are for the default window, and shrink as it grows.
SHARD_BYTES = 16 << 20
VERBS_PER_COUNT = 500_000
VERBS_PER_PARTITION = 1_000_000
_STEP_FILE = re.compile(r"[0-9a-f]{32}\.parquet")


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


def count_files(
    files: list[InputFile],
    out: Path,
    workers: Workers,
    options: ReadOptions,
    settings: CountSettings,
    *,
    genres: Sequence[str] = (),
    min_count: int = 1,
    drop_duplicates: bool = False,
) -> BatchResult:
    """Write motifs2.parquet and motifs3.parquet into `out`."""
    check_min_count(min_count)
    report = ReadReport()
    result = BatchResult(failures=report.failures, warnings=report.warnings)
    with _work_folder(out) as work:
        parses = list(_parse_steps(files, work, options, settings))
        for step in parses:
            # A file that could not be read may be readable now.
            if step.out.exists() and (
                (kept := read_report(step.out)).failures or not neighbours_unchanged(kept)
            ):
                step.out.unlink()
        result.shards, result.shards_reused = len(parses), sum(step.out.exists() for step in parses)
        _do(parses, workers, "parsing", "B")
        for step in parses:
            report.merge(read_report(step.out))
        admitted = _admitted(_catalog(parses), report)
        _list_failures(report, work / "unreadable.txt")
        if not len(admitted):
            raise (
                report.failures[0]
                if report.failures
                else VerbmotifError("no document to count: none was found")
            )
        chosen = countable(admitted.of_genres(genres), settings)
        duplicate = chosen.catalog.duplicated("fingerprint")
        chosen = chosen.where(~duplicate) if drop_duplicates else chosen
        result.documents, result.verbs = len(chosen), chosen.verbs
        result.left_out, result.duplicates = chosen.left_out, int(duplicate.sum())

        counts, merges = _count_steps(chosen.catalog, parses, work, settings)
        _do(counts, workers, "counting", " verbs")
        _do(merges, workers, "merging", " partitions")
        with publishing(out) as staged:
            for order in ORDERS:
                partitions = [merge.out for merge in merges if merge.order == order]
                stamp = Stamp.of(chosen, order, settings, min_count)
                result.rows[order] = join_partitions(
                    partitions, stamp, staged / f"motifs{order}.parquet"
                ).rows
        _clear(work, keep={step.out.name for step in parses})
    return result


@contextmanager
def _work_folder(out: Path) -> Iterator[Path]:
    work = out.resolve() / WORK_FOLDER
    work.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(work / "lock", blocking=False):
            yield work
    except filelock.Timeout:
        raise VerbmotifError(
            f"another run is writing to {out}: wait for it, or choose another --out"
        ) from None


def _do(steps: Sequence[Step], workers: Workers, task: str, unit: str) -> None:
    # The largest first, so that no worker is left alone with one at the end.
    missing = sorted((step for step in steps if not step.out.exists()), key=lambda step: -step.size)
    with progress(task=task, unit=unit, total=sum(step.size for step in missing)) as bar:
        for step in workers(missing):
            bar.update(step.size)


def _named(work: Path, *ingredients: object) -> Path:
    return work / f"{hex_digest(repr(ingredients), 16)}.parquet"


def _parse_steps(
    files: list[InputFile], work: Path, options: ReadOptions, settings: CountSettings
) -> Iterator[Parse]:
    # Parsing does not depend on the window, nor on how far chains are followed.
    relation = "coref" if settings.relation == "entity" else settings.relation
    settings = replace(settings, window=DEFAULT_WINDOW, relation=relation)
    release = version("verbmotif")
    shard, states, size = [], [], 0
    for number, file in enumerate(files, 1):
        shard.append(replace(file, path=file.path.absolute()))
        states.append(state := file_state(file.path))
        size += state[0]
        # Where a shard ends depends on the file's name, so a new file leaves the other shards as they are.
        ends_here = zlib.crc32(os.fsencode(file.path.name)) * SHARD_BYTES < state[0] << 32
        if ends_here or size >= 4 * SHARD_BYTES or number == len(files):
            yield Parse(
                _named(work, release, CATALOG.names, options, settings, shard, states),
                size,
                shard,
                options,
                settings,
            )
            shard, states, size = [], [], 0


def _catalog(parses: list[Parse]) -> pd.DataFrame:
    """A row for each document, in the order of the files."""
    tables = [CATALOG.empty_table(), *(pq.ParquetFile(step.out).read(CATALOG.names) for step in parses)]
    catalog = pa.concat_tables(tables).to_pandas(categories=["file", "genre", "arguments", "resolver"])
    catalog["shard"] = np.repeat(np.arange(len(parses)), [len(table) for table in tables[1:]])
    catalog["row"] = catalog.groupby("shard").cumcount()
    return catalog


def _admitted(catalog: pd.DataFrame, report: ReadReport) -> DocumentSet:
    # Only the few that are in doubt are asked about one by one.
    doubtful = catalog[catalog.duplicated("name", keep=False) | (catalog["arguments"].nunique() > 1)]
    admission, listings = Admission(report), doubtful[CATALOG.names].itertuples()
    return DocumentSet(
        catalog.drop([row for row, *listing in listings if not admission.admits(Listing(*listing))])
    )


def _count_steps(
    chosen: pd.DataFrame, parses: list[Parse], work: Path, settings: CountSettings
) -> tuple[list[Count], list[Merge]]:
    # The pairs of a verb grow with the window, and the triples within an entity with its square.
    load = max(1, settings.window / DEFAULT_WINDOW) ** (2 if settings.relation == "entity" else 1)
    weights = (chosen["verbs"] + 1) * load
    partitions = int(weights.sum() // VERBS_PER_PARTITION) + 1
    counts, merges = [], []
    for _, group in chosen.groupby((weights.cumsum() - weights) // VERBS_PER_COUNT):
        documents = [(parses[shard].out, part["row"].to_numpy()) for shard, part in group.groupby("shard")]
        listed = [(path.name, file_state(path), rows.tobytes()) for path, rows in documents]
        for order in ORDERS:
            out = _named(work, listed, order, settings, partitions)
            counts.append(
                Count(out, int(group["verbs"].sum()) // len(ORDERS), documents, order, settings, partitions)
            )
    for order in ORDERS:
        partials = [count.out for count in counts if count.order == order]
        names = [path.name for path in partials]
        merges += [Merge(_named(work, names, n), 1, partials, order, n) for n in range(partitions)]
    return counts, merges


def _list_failures(report: ReadReport, path: Path) -> None:
    path.unlink(missing_ok=True)
    if report.failures:
        with atomic_write(path) as partial:
            partial.write_text("".join(f"{failure}\n" for failure in report.failures), "utf-8", "replace")


def _clear(work: Path, keep: set[str]) -> None:
    """Skeletons are small and slow to make, so they stay for the next run. Nobody else's file is touched."""
    for path in work.iterdir():
        if is_scratch(path) or (_STEP_FILE.fullmatch(path.name) and path.name not in keep):
            remove_scratch(path)
