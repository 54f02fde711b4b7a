"""One entity's runs of events."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from verbmotif.api.checks import check_counted
from verbmotif.api.graph import folder_of
from verbmotif.api.keywords import takes
from verbmotif.api.sources import Source, check_no_choice, chosen, has_documents
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import check_limit
from verbmotif.motifs.threads import (
    DEFAULT_LENGTH,
    FILE_NAME,
    ThreadSettings,
    partial_threads,
    rank_threads,
    read_stamp,
)
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number, listed, without_none

log = logging.getLogger("verbmotif")


@takes(CountSettings)
def count_threads(
    source: Source,
    corpus: str | None = None,
    *,
    length: int | None = None,
    gaps: int | None = None,
    verbs: Sequence[str] = (),
    min_count: int = 1,
    skip_repeats: bool = False,
    limit: int | None = None,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """One entity's runs of `length` events, from 2 to 6, most frequent first. `find_motif` takes each `motif`.

    Up to `gaps` other events of the entity may lie between two. The defaults are 3 events and no gaps. `source` is a
    graph, a batch folder, or a table from `batch_motifs` with `threads`, which has its own settings and refuses others.
    `verbs` and `skip_repeats` are as in `top_motifs`, and `settings` are those of `count_motifs`.
    """
    check_whole_number("--min-count", min_count, 1)
    check_limit(limit)
    verbs = listed(verbs)
    path = _table_in(place, length) if (place := folder_of(source)) else None
    if has_documents(source) and not (path and _answers(path, corpus, genres, gaps, min_count, settings)):
        found, counted = chosen(source, corpus, genres, settings)
        usual = read_stamp(path)[0] if path else ThreadSettings(DEFAULT_LENGTH, 0, counted)
        threads = ThreadSettings(
            usual.length if length is None else length, usual.gaps if gaps is None else gaps, counted
        )
        with found.open_cache() as cache:
            return rank_threads(
                partial_threads(found, threads, cache), threads, verbs, min_count, skip_repeats, limit
            )
    check_no_choice(source, corpus, genres)
    if path is None:
        fix = f"run its `verbmotif motifs batch` again with `--threads {length or DEFAULT_LENGTH}`"
        raise VerbmotifError(f"{source} has no such threads: {fix}")
    threads, least = read_stamp(path)
    check_counted(
        path, threads.settings, settings, length=(threads.length, length), gaps=(threads.gaps, gaps)
    )
    log.info("based on %s", threads.settings.basis)
    if least > min_count:
        log.info("%s has only threads with at least %d occurrences", path, least)
    return rank_threads([path], threads, verbs, min_count, skip_repeats, limit)


def _answers(
    table: Path,
    corpus: str | None,
    genres: Sequence[str],
    gaps: int | None,
    min_count: int,
    given: Mapping[str, Any],
) -> bool:
    """Whether a batch folder's own table has the answer."""
    threads, least = read_stamp(table)
    alike = replace(threads.settings, **without_none(given))
    return (
        not (corpus or genres)
        and gaps in (None, threads.gaps)
        and least <= min_count
        and alike == threads.settings
    )


def _table_in(folder: Path, length: int | None) -> Path | None:
    if not folder.is_dir():
        return folder
    tables = sorted(folder.glob(FILE_NAME.format("?" if length is None else length)))
    if len(tables) > 1:
        raise VerbmotifError(
            f"{folder} has {', '.join(path.name for path in tables)}: choose one with --length"
        )
    return next(iter(tables), None)
