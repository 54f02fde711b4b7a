"""Narrative schemas, each as a grid of events and roles."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit
from verbmotif.motifs.showing import NOTABLE_DOCUMENTS

_SHOWN = 10


def show(visit: Visit) -> None:
    paging, keywords = visit.paging(_SHOWN), _keywords(visit)
    found = verbmotif.narrative_schemas(visit.graph, limit=paging.reach, **keywords)
    schemas = [_grid(rows) for _, rows in found.groupby("schema")]
    visit.shown.update(
        rows=schemas[paging.offset : paging.offset + paging.size],
        least=keywords.get("min_documents", NOTABLE_DOCUMENTS),
        more=len(schemas) == paging.reach,
        command=visit.command("motifs schemas", [], keywords | {"limit": None}),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.narrative_schemas(visit.graph, limit=None, **_keywords(visit))


def _keywords(visit: Visit) -> dict[str, Any]:
    verb = visit.address.text("verb").strip()
    own = visit.address.keywords(["size", "min-documents"]) | ({"verb": verb} if verb else {})
    return visit.settings("relation") | own


def _grid(rows: pd.DataFrame) -> dict[str, Any]:
    return {
        "number": rows["schema"].iloc[0],
        "score": rows["score"].iloc[0],
        "fillers": rows.groupby("role")["fillers"].first().to_dict(),
        "steps": [slots.to_dict("records") for _, slots in rows.groupby("step")],
    }
