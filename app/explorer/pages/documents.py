"""The list of documents."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit
from verbmotif.support.cells import with_none

_COLUMNS = 5  # of metadata


def show(visit: Visit) -> None:
    found = table(visit)
    visit.shown.update(
        rows=visit.paging().of(with_none(found.sort_values("title", key=_as_read, kind="stable"))),
        total=len(found),
        columns=list(found.columns[found.columns.get_loc("title") + 1 :][:_COLUMNS]),
        command=visit.command("documents", [], _keywords(visit)),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.list_documents(visit.graph, **_keywords(visit))


def _as_read(titles: pd.Series) -> pd.Series:
    """With "ch2" before "ch10"."""
    return titles.str.casefold().str.replace("[0-9]+", lambda number: number[0].zfill(18), regex=True)


def _keywords(visit: Visit) -> dict[str, Any]:
    return {"corpus": visit.corpus} | visit.address.keywords(["containing", "text", "genre", "where"])
