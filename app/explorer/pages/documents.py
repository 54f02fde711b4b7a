"""The list of documents."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit
from verbmotif.support.cells import natural_order, with_none

_COLUMNS = 5  # of metadata


def show(visit: Visit) -> None:
    found = table(visit).sort_values("title", key=lambda titles: titles.map(natural_order), kind="stable")
    visit.shown.update(
        rows=visit.paging().of(with_none(found)),
        total=len(found),
        columns=list(found.columns[found.columns.get_loc("title") + 1 :][:_COLUMNS]),
        command=visit.command("documents", [], _keywords(visit)),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.list_documents(visit.graph, **_keywords(visit))


def _keywords(visit: Visit) -> dict[str, Any]:
    return {"corpus": visit.corpus} | visit.address.keywords(["containing", "text", "genre", "where"])
