"""The list of people."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit

SETTINGS = ("genre", "where", "chains")


def show(visit: Visit) -> None:
    found = table(visit)
    visit.shown.update(
        rows=visit.paging().of(found), total=len(found), command=visit.command("people", [], _keywords(visit))
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.list_people(visit.graph, **_keywords(visit))


def _keywords(visit: Visit) -> dict[str, Any]:
    return {"corpus": visit.corpus} | visit.address.keywords(["containing", *SETTINGS])
