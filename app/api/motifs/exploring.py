"""From motif counts to their meaning. `sources` says what a `source` may be."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

import pandas as pd

from verbmotif.api.graph import documents_of, folder_of
from verbmotif.api.keywords import settings_in, takes
from verbmotif.api.sources import Source, counts_of, has_documents, open_table
from verbmotif.motifs.choosing import settings_of, usual_chains
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.search.names import spelled_in_counts
from verbmotif.motifs.search.notation import parse_slot
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import RankedSelection, Selection
from verbmotif.motifs.statistics import narrative
from verbmotif.motifs.statistics.association import rank_motifs
from verbmotif.motifs.statistics.comparison import compare_tables
from verbmotif.motifs.table import Counts

Chosen = TypeVar("Chosen", bound=Selection)


@takes(RankedSelection, CountSettings)
def top_motifs(
    source: Source,
    corpus: str | None = None,
    *,
    order: int | None = None,
    sort: str = "log-likelihood",
    genres: Sequence[str] = (),
    **keywords: Any,
) -> pd.DataFrame:
    """The best motifs by "log-likelihood", "pmi", "probability", "count" or "documents".

    A motif must have all of `verbs`, the first of them linked in `role`. `merge_frames` sums over frames,
    and `skip_repeats` leaves out motifs with a lemma twice. `order` is the table's, else 3 with a shape, else 2.
    `min_documents` is the fewest in which a motif must be linked, and adds the column `linked_documents`.
    `notable` merges frames, leaves out repeats and light verbs, and makes 3 the default of `min_documents`.
    """
    selection = RankedSelection(**settings_in(RankedSelection, keywords))
    settings = settings_in(CountSettings, keywords)
    with counts_of(source, corpus, _asked_order(order, selection.shape), genres, settings) as table:
        return table.stamp.settings.noted_on(rank_motifs(table, sort, _as_spelled(selection, table)))


@takes(Selection, CountSettings)
def compare_motifs(
    first: Source,
    second: Source,
    *,
    first_corpus: str | None = None,
    second_corpus: str | None = None,
    first_genres: Sequence[str] = (),
    second_genres: Sequence[str] = (),
    order: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """The motifs whose frequency differs most between two sources, chosen as in `top_motifs`.

    For two corpora of one store, give the graph twice, with `first_corpus` and `second_corpus`.
    `min_count` is of both sides together.
    """
    selection, settings = Selection(**settings_in(Selection, keywords)), settings_in(CountSettings, keywords)
    order = _asked_order(order, selection.shape)
    tables = [side for side in (first, second) if not has_documents(side)]
    if tables:
        stamp = open_table(tables[0], order, settings).stamp
        order = stamp.order
        # A corpus is counted as the table beside it was.
        settings = asdict(stamp.settings) if len(tables) == 1 else settings
    elif len(folders := [side for side in (first, second) if folder_of(side)]) == 1:
        settings = asdict(settings_of(documents_of(folders[0], None), settings))
    elif (first, first_corpus) == (second, second_corpus) and not settings.get("chains"):
        # Two genres of a corpus with both kinds of chains may each have only one.
        whole = documents_of(first, first_corpus)
        settings |= {"chains": "mixed"} if usual_chains(whole) == "mixed" else {}
    with (
        counts_of(first, first_corpus, order, first_genres, settings) as one,
        counts_of(second, second_corpus, order, second_genres, settings) as other,
    ):
        return one.stamp.settings.noted_on(compare_tables(one, other, _as_spelled(selection, one, other)))


@takes(CountSettings)
def narrative_chain(
    source: Source,
    event: str,
    corpus: str | None = None,
    *,
    size: int = 8,
    min_count: int = 2,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """What typically happens before and after an event such as "arrest.D" to the same entity.

    Up to `size` events, each of which shares an entity with `event` at least `min_count` times.
    """
    verb, role = parse_slot(event)
    with counts_of(source, corpus, 2, genres, by_entity(source, settings)) as table:
        seed = spelled_in_counts(verb, table), role
        return table.stamp.settings.noted_on(narrative.narrative_chain(table, seed, size, min_count))


@takes(CountSettings)
def similar_verbs(
    source: Source,
    verb: str,
    corpus: str | None = None,
    *,
    min_count: int = 10,
    limit: int | None = 20,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """The verbs whose arguments take part in the same events as `verb`'s, if they have `min_count` links."""
    with counts_of(source, corpus, 2, genres, by_entity(source, settings)) as table:
        verb = spelled_in_counts(verb, table)
        return table.stamp.settings.noted_on(narrative.similar_verbs(table, verb, min_count, limit))


def _as_spelled(selection: Chosen, *tables: Counts) -> Chosen:
    return replace(selection, verbs=[spelled_in_counts(verb, *tables) for verb in selection.verbs])


def _asked_order(order: int | None, shape: str | None) -> int | None:
    if order is None:
        return 3 if shape else None
    check_order(order)
    return order


def by_entity(source: Source, settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """A table that was counted otherwise is refused later."""
    return (
        {**settings, "relation": settings.get("relation") or "entity"} if has_documents(source) else settings
    )
