"""Two groups side by side, and a rate over a column. `sources` says what a `source` may be."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product, starmap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.api.graph import documents_of, files_of
from verbmotif.api.keywords import takes
from verbmotif.api.motifs.occurrences import Search, find_motif, find_verb
from verbmotif.api.paths import PathLike
from verbmotif.api.sources import Source, chosen
from verbmotif.graph.conditions import Condition, is_entity_column
from verbmotif.graph.entity_choice import VALUES
from verbmotif.graph.entity_table import chosen_entities
from verbmotif.motifs.choosing import modality_of_events, settings_of, shared_chains
from verbmotif.motifs.counting.by_document import Unit
from verbmotif.motifs.search.names import spelled_in_documents
from verbmotif.motifs.search.notation import FLAGS, Pattern, parse_item
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import UNITS, Selection
from verbmotif.motifs.statistics import comparison, trends
from verbmotif.motifs.statistics.comparison import SIDES, Group
from verbmotif.motifs.statistics.groups import column_values, offered_groups
from verbmotif.motifs.threads import DEFAULT_LENGTH, ThreadSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_ending
from verbmotif.support.privacy import as_private_as
from verbmotif.support.settings import listed

Conditions = str | Sequence[str]

log = logging.getLogger("verbmotif")


@takes(CountSettings)
def compare(
    source: Source,
    first: Conditions,
    second: Conditions,
    corpus: str | None = None,
    *,
    unit: str = "events",
    length: int | None = None,
    gaps: int = 0,
    within: str | None = None,
    step: int | None = None,
    verbs: Sequence[str] = (),
    role: str | None = None,
    min_count: int = 1,
    limit: int | None = None,
    plot: PathLike | None = None,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """The "events", "motifs" or "threads" whose rates differ between two groups, the best evidence first.

    `first` and `second` are conditions as in `where`, such as ["gender=female", "main=true"]. Events are only the
    actual ones unless `modality` says otherwise. `length` is a motif's 2 or 3 verbs, or a thread's 2 to 6 events.

    Rates are per 1,000 of the group's own. `low` and `high` bound their `ratio` at 95%, and `q` is its false discovery
    rate, both with the document as the unit of chance. `within` names a column whose values are strata, with numbers
    or years in steps of `step`. `verbs`, `role`, `min_count` and `limit` choose rows, and change no figure.
    `plot` draws the first rows into a .png, .svg or .pdf file. `compare_sentences` gives a row's sentences.
    """
    _check_plot(plot)
    counted = _unit(unit, length, gaps)
    if step is not None and within is None:
        raise VerbmotifError("--step is for the numbers or years of --within: name that column")
    groups = [
        Group(*chosen(source, corpus, genres, own))
        for own in _settings_of_groups(source, corpus, (first, second), settings, events=unit == "events")
    ]
    _check_apart(*groups)
    selection = Selection(verbs=verbs, role=role, min_count=min_count, limit=limit, merge_frames=True)
    spelled = [
        spelled_in_documents(verb, groups[0].documents, groups[0].settings) for verb in selection.verbs
    ]
    found = comparison.compare_groups(
        groups, counted, replace(selection, verbs=spelled), within=within, step=step
    )
    found = groups[0].settings.noted_on(found[comparison.COLUMNS])
    found.attrs |= {"unit": unit, "within": within, "modality": list(groups[0].settings.modality)}
    found.attrs |= {side: ", ".join(listed(own)) for side, own in zip(SIDES, (first, second), strict=True)}
    return _draw(found, source, plot)


@takes(CountSettings)
def compare_sentences(
    source: Source,
    item: str,
    first: Conditions,
    second: Conditions,
    corpus: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """The occurrences behind a row of `compare`, or a random `sample` of each group's.

    The columns are `group`, and those of `find_verb` for an event or of `find_motif`.
    """
    pattern = parse_item(item)[0]
    find = find_verb if len(pattern.verbs) == 1 else find_motif
    parts = [
        find(source, item, corpus, genres=genres, sample=sample, seed=seed, **own)
        for own in _settings_of_groups(
            source, corpus, (first, second), settings, events=_is_plain_event(pattern)
        )
    ]
    return pd.concat(parts, keys=SIDES, names=["group", None]).reset_index("group").reset_index(drop=True)


@takes(CountSettings)
def trend(
    source: Source,
    item: str,
    by: str,
    corpus: str | None = None,
    *,
    step: int | None = None,
    plot: PathLike | None = None,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """The rate of an event such as "marry.S", a motif or a thread, for each `value` of the column `by`.

    A date stands for its year, and `step` groups numbers or years: 10 gives decades. `rate` is the item's `count`
    per 1,000 of the `total` of its kind. `low` and `high` bound it at 95%, with the document as the unit of chance.
    An event counts only where it is actual, unless `modality` says otherwise. `plot` is as in `compare`.
    """
    _check_plot(plot)
    pattern, words = parse_item(item)
    values = _entity_values(by, step)
    sides = [[f"{by}={value}"] for value in values] or [[]]
    parts = []
    for number, own in enumerate(
        _settings_of_groups(source, corpus, sides, settings, events=_is_plain_event(pattern))
    ):
        search = Search(source, pattern, corpus, genres, own, words=words)
        documents, unit = search.corpus, trends.unit_of(pattern, search.settings)
        counts = trends.document_counts(documents, search.places.all(), unit, search.settings)
        parts.append(counts.assign(value=values[number] if values else column_values(documents, by, step)))
    found = search.settings.noted_on(trends.trend_rows(parts, by))
    found.attrs |= {"item": item, "by": by, "unit": unit.kind, "modality": list(search.settings.modality)}
    return _draw(found, source, plot)


def list_groups(source: Source, corpus: str | None = None) -> pd.DataFrame:
    """The groups that the corpus's own columns offer to `compare`: each `column`, `value` and `condition`.

    `kind` is "entity", "text" or "number". A column of many numbers or dates is cut into ranges, and one with too
    many other values is left out. `documents` counts those in the group, and is empty for entities.
    """
    return offered_groups(documents_of(source, corpus))


def _unit(kind: str, length: int | None, gaps: int) -> Unit:
    if kind not in UNITS:
        raise VerbmotifError(f"--unit is {kind!r}, but must be one of {', '.join(UNITS)}")
    if kind == "threads":
        threads = ThreadSettings(DEFAULT_LENGTH if length is None else length, gaps, CountSettings())
        return Unit(kind, threads.length, gaps)
    if gaps or (length is not None and kind == "events"):
        raise VerbmotifError("--gaps is for --unit threads, and --length for those and for --unit motifs")
    if length not in (None, 2, 3):
        raise VerbmotifError(f"a motif has 2 or 3 verbs, not {length!r}: for more, give --unit threads")
    return Unit(kind, 1 if kind == "events" else length or 2)


def _settings_of_groups(
    source: Source, corpus: str | None, sides: Sequence[Conditions], given: Mapping[str, Any], *, events: bool
) -> list[dict[str, Any]]:
    whole = documents_of(source, corpus)
    settings, shared = settings_of(whole, given), shared_chains(whole, given)
    if events:
        shared["modality"] = modality_of_events(whole, given.get("modality"))
    return [shared | {"where": [*settings.where, *listed(own)]} for own in sides]


def _check_apart(first: Group, second: Group) -> None:
    if first.settings == second.settings:
        raise VerbmotifError("--first and --second choose the same: give each a condition of its own")
    one, other = (map(Condition.parse, group.settings.where) for group in (first, second))
    if any(starmap(Condition.excludes, product(one, other))):
        return
    if not len(shared := np.intersect1d(first.documents.seq, second.documents.seq)):
        return
    parts = [group.documents.numbered(shared) for group in (first, second)]
    entities = [chosen_entities(part) for part in parts if part.entities]
    if len(reduce(np.intersect1d, entities or [shared])):
        log.warning("some entities are in both groups, so the differences look smaller than they are")


def _entity_values(column: str, step: int | None) -> Sequence[str]:
    """Those of an entity's column, and none for a document's."""
    if not is_entity_column(column):
        return ()
    if (values := VALUES.get(column.removeprefix("entity."))) and step is None:
        return values
    raise VerbmotifError(
        f"--by takes a document's column or, without --step, an entity's {', '.join(VALUES)}"
    )


def _is_plain_event(pattern: Pattern) -> bool:
    """One that does not name a modality itself."""
    return len(pattern.verbs) == 1 and "modality" not in (
        FLAGS.get(flag) for flag, _ in pattern.verbs[0].flags
    )


def _check_plot(plot: PathLike | None) -> None:
    if plot is not None:
        from verbmotif.report.figures import IMAGES

        check_ending(Path(plot), IMAGES, "--plot")


def _draw(found: pd.DataFrame, source: Source, plot: PathLike | None) -> pd.DataFrame:
    if plot is not None:
        from verbmotif.report.figures import save_image
        from verbmotif.report.rate_plots import ratio_plot, trend_plot

        with as_private_as(files_of(source), Path(plot)):
            save_image((ratio_plot if "ratio" in found else trend_plot)(found), Path(plot))
    return found
