"""The motifs of two corpora or genres, side by side."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.pages.motifs import SELECTION
from verbmotif.explorer.visit import Visit


def show(visit: Visit) -> None:
    address, corpora = visit.address, _corpora(visit)
    genres = {
        name: set(verbmotif.list_documents(visit.graph, name, metadata=False)["genre"]) - {""}
        for name in visit.corpora
    }
    visit.shown["genres"] = [sorted(genres.get(corpus, ())) for corpus in corpora]
    for side, corpus in zip(("first", "second"), corpora, strict=True):
        visit.drop_lacking(f"{side}-genre", corpus, genres.get(corpus, address.all(f"{side}-genre")))
    sides = [
        {"corpus": corpus, "genre": address.all(f"{side}-genre")}
        for side, corpus in zip(("first", "second"), corpora, strict=True)
    ]
    if sides[0] == sides[1]:
        return
    found = _compared(visit, (paging := visit.paging()).reach)
    visit.shown.update(
        sides=sides,
        rows=paging.of(found),
        more=len(found) == paging.reach,
        command=visit.command("motifs compare", corpora, _keywords(visit) | {"limit": None}),
    )


def table(visit: Visit) -> pd.DataFrame:
    return _compared(visit, None)


def _compared(visit: Visit, limit: int | None) -> pd.DataFrame:
    first, second = _corpora(visit)
    return verbmotif.compare_motifs(
        visit.graph, visit.graph, first_corpus=first, second_corpus=second, limit=limit, **_keywords(visit)
    )


def _corpora(visit: Visit) -> list[str]:
    return [visit.corpus, visit.address.text("second-corpus") or visit.corpus]


def _keywords(visit: Visit) -> dict[str, Any]:
    return visit.settings("corpus", "genres") | visit.address.keywords(
        [*SELECTION, "first-genre", "second-genre"]
    )
