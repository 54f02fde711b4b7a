"""The verbs that are like one verb. They need the counts of all verbs, so the sketch fetches them after the rest."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit


def show(visit: Visit) -> None:
    verb, keywords, paging = visit.address.text("verb").strip(), _keywords(visit), visit.paging()
    found = verbmotif.similar_verbs(visit.graph, verb, limit=paging.reach, **keywords)
    visit.shown.update(
        rows=paging.of(found),
        more=len(found) == paging.reach,
        command=visit.command("motifs similar", [verb], keywords | {"limit": None}),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.similar_verbs(
        visit.graph, visit.address.text("verb").strip(), limit=None, **_keywords(visit)
    )


def _keywords(visit: Visit) -> dict[str, Any]:
    return visit.settings("relation") | visit.address.keywords(["min-count"])
