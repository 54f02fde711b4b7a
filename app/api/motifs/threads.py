"""One entity's runs of events."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

from verbmotif.api.checks import check_counted
from verbmotif.api.graph import Graph
from verbmotif.api.keywords import spelled_out
from verbmotif.api.motifs.occurrences import chosen
from verbmotif.api.paths import PathLike
from verbmotif.motifs.cache.corpora import shelf_of
from verbmotif.motifs.counting.merging import check_min_count
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.statistics.association import check_limit
from verbmotif.motifs.threads.in_graph import count_ranges
from verbmotif.motifs.threads.table import FILE_NAME, ThreadSettings, rank_threads, read_stamp
from verbmotif.support.errors import VerbmotifError

DEFAULT_LENGTH = 3

log = logging.getLogger("verbmotif")


@spelled_out
def count_threads(
    source: Graph | PathLike,
    corpus: str | None = None,
    *,
    length: int | None = None,
    gaps: int | None = None,
    verbs: Sequence[str] = (),
    min_count: int = 1,
    skip_repeats: bool = False,
    limit: int | None = None,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """One entity's runs of `length` events, from 2 to 6, most frequent first. `find_motif` takes each `motif`.

    Up to `gaps` other events of the entity may lie between two. The defaults are 3 events and no gaps. `source` is a
    graph, or a folder or table from `batch_motifs` with `threads`, which has its own settings and refuses others.
    `verbs` and `skip_repeats` are as in `top_motifs`, and `settings` are those of `count_motifs`.
    """
    check_min_count(min_count)
    check_limit(limit)
    verbs = [verbs] if isinstance(verbs, str) else verbs
    if isinstance(source, Graph):
        found, counted = chosen(source, corpus, genres, CountSettings(**settings))
        threads = ThreadSettings(DEFAULT_LENGTH if length is None else length, gaps or 0, counted)
        with shelf_of(found) as shelf:
            partials = count_ranges(found, threads, shelf)
            return rank_threads(partials, threads, verbs, min_count, skip_repeats, limit)
    if corpus is not None or genres:
        raise VerbmotifError(f"{source} is counted already: --corpus and --genre choose documents in a store")
    path = _table_in(Path(source), length) if Path(source).is_dir() else Path(source)
    threads, least = read_stamp(path)
    check_counted(
        path, threads.settings, settings, length=(threads.length, length), gaps=(threads.gaps, gaps)
    )
    threads.settings.announce()
    if least > min_count:
        log.info("%s has only threads with at least %d occurrences", path, least)
    return rank_threads([path], threads, verbs, min_count, skip_repeats, limit)


def _table_in(folder: Path, length: int | None) -> Path:
    tables = sorted(folder.glob(FILE_NAME.format("?" if length is None else length)))
    if not tables:
        raise VerbmotifError(
            f"{folder} has no such threads: run its `motifs batch` again with --threads {length or DEFAULT_LENGTH}"
        )
    if len(tables) > 1:
        raise VerbmotifError(
            f"{folder} has {', '.join(path.name for path in tables)}: choose one with --length"
        )
    return tables[0]
