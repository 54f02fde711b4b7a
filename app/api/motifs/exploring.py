"""From motif counts to their meaning and their sentences.

Where a function takes a `source`, that is a graph, a motif table's Parquet file, or a folder from `motifs batch`.
`settings` are those of `count_motifs`. A table has its own, and refuses different ones.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Unpack, cast

import pandas as pd

from verbmotif.api.checks import check_counted
from verbmotif.api.graph import Graph, kept_corpus
from verbmotif.api.keywords import spelled_out
from verbmotif.api.paths import PathLike
from verbmotif.motifs.cache.tables import kept_table
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.search.notation import parse_slot
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.statistics import narrative
from verbmotif.motifs.statistics.association import Selection, rank_motifs
from verbmotif.motifs.statistics.comparison import compare_tables
from verbmotif.motifs.table import Counts, MotifTable
from verbmotif.support.errors import VerbmotifError

Source = Graph | PathLike


@spelled_out
def top_motifs(
    source: Source,
    corpus: str | None = None,
    *,
    order: int | None = None,
    sort: str = "log-likelihood",
    verbs: Sequence[str] = (),
    role: str | None = None,
    shape: str | None = None,
    min_count: int = 1,
    skip_repeats: bool = False,
    merge_frames: bool = False,
    limit: int | None = 20,
    genres: Sequence[str] = (),
    notable: bool = False,
    min_documents: int | None = None,
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """The best motifs by "log-likelihood", "pmi", "probability", "count" or "documents".

    A motif must have all of `verbs`, the first of them linked in `role`. `merge_frames` sums over frames,
    and `skip_repeats` leaves out motifs with a lemma twice. `order` is the table's, else 3 with a shape, else 2.
    `min_documents` is the fewest in which a motif must be linked, and adds the column `linked_documents`.
    `notable` merges frames, leaves out repeats and light verbs, and makes 3 the default of `min_documents`.
    """
    selection = Selection(
        verbs=verbs,
        role=role,
        shape=shape,
        min_count=min_count,
        skip_repeats=skip_repeats,
        limit=limit,
        min_documents=min_documents,
        notable=notable,
    )
    with counts_of(source, corpus, _asked_order(order, shape), genres, settings) as table:
        return table.stamp.settings.noted_on(rank_motifs(table, sort, selection, merge_frames))


@spelled_out
def compare_motifs(
    first: Source,
    second: Source,
    *,
    first_corpus: str | None = None,
    second_corpus: str | None = None,
    first_genres: Sequence[str] = (),
    second_genres: Sequence[str] = (),
    order: int | None = None,
    verbs: Sequence[str] = (),
    role: str | None = None,
    shape: str | None = None,
    min_count: int = 1,
    skip_repeats: bool = False,
    merge_frames: bool = False,
    limit: int | None = 20,
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """The motifs whose frequency differs most between two sources, chosen as in `top_motifs`.

    For two corpora of one store, give the graph twice, with `first_corpus` and `second_corpus`.
    `min_count` is of both sides together.
    """
    selection = Selection(
        verbs=verbs, role=role, shape=shape, min_count=min_count, skip_repeats=skip_repeats, limit=limit
    )
    order = _asked_order(order, shape)
    tables = [Path(side) for side in (first, second) if not isinstance(side, Graph)]
    if tables:
        stamp = _open_table(tables[0], order, settings).stamp
        order = stamp.order
        # A corpus is counted as the table beside it was.
        settings = cast(CountKeywords, asdict(stamp.settings)) if len(tables) == 1 else settings
    with (
        counts_of(first, first_corpus, order, first_genres, settings) as one,
        counts_of(second, second_corpus, order, second_genres, settings) as other,
    ):
        return one.stamp.settings.noted_on(compare_tables(one, other, selection, merge_frames))


@spelled_out
def narrative_chain(
    source: Source,
    event: str,
    corpus: str | None = None,
    *,
    size: int = 8,
    min_count: int = 2,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """What typically happens before and after an event such as "arrest.D" to the same entity.

    Up to `size` events, each of which shares an entity with `event` at least `min_count` times.
    """
    seed = parse_slot(event)
    with counts_of(source, corpus, 2, genres, by_entity(source, settings)) as table:
        return table.stamp.settings.noted_on(narrative.narrative_chain(table, seed, size, min_count))


@spelled_out
def similar_verbs(
    source: Source,
    verb: str,
    corpus: str | None = None,
    *,
    min_count: int = 10,
    limit: int | None = 20,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """The verbs whose arguments take part in the same events as `verb`'s, if they have `min_count` links."""
    with counts_of(source, corpus, 2, genres, by_entity(source, settings)) as table:
        return table.stamp.settings.noted_on(narrative.similar_verbs(table, verb, min_count, limit))


def _asked_order(order: int | None, shape: str | None) -> int | None:
    if order is None:
        return 3 if shape else None
    check_order(order)
    return order


def by_entity(source: Source, settings: CountKeywords) -> CountKeywords:
    if settings.get("relation") == "coref":
        raise VerbmotifError("--relation is 'coref', but must be entity or predicted here")
    return CountKeywords(relation="entity") | settings if isinstance(source, Graph) else settings


@contextmanager
def counts_of(
    source: Source, corpus: str | None, order: int | None, genres: Sequence[str], settings: CountKeywords
) -> Iterator[Counts]:
    if isinstance(source, Graph):
        found = kept_corpus(source, corpus).of_genres(genres)
        with kept_table(found, order or 2, CountSettings(**settings)) as kept:
            kept.stamp.settings.announce()
            yield kept
    elif corpus is not None or genres:
        raise VerbmotifError(f"{source} is counted already: --corpus and --genre choose documents in a store")
    else:
        table = _open_table(Path(source), order, settings)
        table.stamp.settings.announce()
        yield table


def _open_table(path: Path, order: int | None, settings: CountKeywords) -> MotifTable:
    table = MotifTable.open(path / f"motifs{order or 2}.parquet" if path.is_dir() else path)
    check_counted(table.path, table.stamp.settings, settings, order=(table.stamp.order, order))
    return table
