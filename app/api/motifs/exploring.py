"""From motif counts to their meaning. `sources` says what a `source` may be."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.api.graph import documents_of, folder_of
from verbmotif.api.keywords import settings_in, takes
from verbmotif.api.sources import Source, check_no_choice, chosen, counts_of, has_documents, open_table
from verbmotif.motifs.choosing import settings_of, shared_chains
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.counting.by_document import Unit
from verbmotif.motifs.search.names import spelled_in_counts, spelled_in_documents
from verbmotif.motifs.search.notation import parse_slot
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import RankedSelection, Selection
from verbmotif.motifs.statistics import narrative
from verbmotif.motifs.statistics.association import rank_motifs
from verbmotif.motifs.statistics.comparison import BY_LOG_LIKELIHOOD, COLUMNS, SIDES, Group, compare_groups
from verbmotif.motifs.statistics.rates import PER
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.errors import VerbmotifError

# What happens to people against places, or in one decade against another, is what a comparison is for.
_CONTRASTS = ("entity_types", "animacy", "negated", "voice", "modality", "where")

log = logging.getLogger("verbmotif")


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
        selection = replace(selection, verbs=[spelled_in_counts(verb, table) for verb in selection.verbs])
        return table.stamp.settings.noted_on(rank_motifs(table, sort, selection))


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
    `min_count` is of both sides together. `ratio`, `low`, `high` and `q` are those of `compare`.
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
    elif (first, first_corpus) == (second, second_corpus):
        settings = shared_chains(documents_of(first, first_corpus), settings)
    sides = [
        _side(*own, order, settings)
        for own in ((first, first_corpus, first_genres), (second, second_corpus, second_genres))
    ]
    one, other = (stamp for _, stamp in sides)
    _check_comparable(one, other)
    spelled = [_spelled(verb, [side for side, _ in sides]) for verb in selection.verbs]
    found = compare_groups(
        [side for side, _ in sides],
        Unit("motifs", one.order),
        replace(selection, verbs=spelled),
        order_by=BY_LOG_LIKELIHOOD,
    )
    return one.settings.noted_on(_by_motif(found))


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


def _side(
    source: Source, corpus: str | None, genres: Sequence[str], order: int | None, given: Mapping[str, Any]
) -> tuple[Group | MotifTable, Stamp]:
    if has_documents(source):
        group = Group(*chosen(source, corpus, genres, given))
        return group, Stamp.of(group.documents, order or 2, group.settings, 1)
    check_no_choice(source, corpus, genres)
    (table := open_table(source, order, given)).stamp.announce()
    return table, table.stamp


def _check_comparable(*stamps: Stamp) -> None:
    one, other = (stamp.comparable for stamp in stamps)
    for name in one:
        if one[name] != other[name] and name not in _CONTRASTS:
            flag = f"--{name.replace('_', '-')}"
            raise VerbmotifError(
                f"the two sides differ in {flag} ({one[name]}, {other[name]}): count them alike"
            )
    if shared := int(np.isin(stamps[0].fingerprints, stamps[1].fingerprints).sum()):
        log.warning("%d documents are on both sides, so the differences look smaller than they are", shared)


def _spelled(verb: str, sides: Sequence[Group | MotifTable]) -> str:
    for side in sides:
        if isinstance(side, Group):
            return spelled_in_documents(verb, side.documents, side.settings)
    return spelled_in_counts(verb, *(side for side in sides if isinstance(side, MotifTable)))


def _by_motif(found: pd.DataFrame) -> pd.DataFrame:
    """The rows of a comparison with the columns of a ranking."""
    figures = {f"count_{side}": found[f"{side}_count"] for side in SIDES}
    figures |= {f"per_10k_{side}": found[f"{side}_rate"] * (10_000 / PER) for side in SIDES}
    lean = np.sign(found["first_rate"] - found["second_rate"]).map({1: "first", -1: "second", 0: ""})
    keys = found.drop(columns=[*COLUMNS, "log_likelihood"])
    rows = keys.assign(
        **figures, log_ratio=np.log2(found["ratio"]), log_likelihood=found["log_likelihood"], more_in=lean
    )
    return pd.concat(
        [found["item"].rename("motif"), rows, found[["ratio", "low", "high", "q", "documents"]]], axis=1
    )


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
