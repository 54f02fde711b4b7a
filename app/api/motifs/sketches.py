"""The verbs of a corpus, and the sketch of one."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from verbmotif.api.keywords import takes
from verbmotif.api.sources import Source, chosen
from verbmotif.motifs.browsing.sketch import sketch
from verbmotif.motifs.search.names import signature_counts, spelled_in_documents
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import SKETCH_SORTS, check_limit
from verbmotif.support.errors import VerbmotifError


@takes(CountSettings)
def verb_sketch(
    graph: Source,
    verb: str,
    corpus: str | None = None,
    *,
    sort: str = "log-dice",
    limit: int | None = 10,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """A verb's frames and, for each `role`, its fillers and the events that these have before and after.

    `part` is verb, frame, role, preposition, filler, before or after, and each role has up to `limit` rows of a part.
    Events go by "log-dice" or "count". `search` finds just the `count` of its row: with `find_motif` for an event,
    and else with `find_verb`.
    """
    check_limit(limit)
    if sort not in SKETCH_SORTS:
        raise VerbmotifError(f"--sort is {sort!r}, but must be one of {', '.join(SKETCH_SORTS)}")
    found, counted = chosen(graph, corpus, genres, settings)
    return counted.noted_on(sketch(found, spelled_in_documents(verb, found, counted), counted, sort, limit))


@takes(CountSettings)
def list_verbs(
    graph: Source,
    corpus: str | None = None,
    *,
    limit: int | None = 20,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """Each `verb` with its `occurrences`, the most frequent first."""
    check_limit(limit)
    found, counted = chosen(graph, corpus, genres, settings)
    counts = signature_counts(found, counted).groupby("lemma")["counted"].sum().rename_axis("verb")
    ranked = counts[counts > 0].sort_values(ascending=False, kind="stable")[:limit]
    return counted.noted_on(ranked.reset_index(name="occurrences"))
