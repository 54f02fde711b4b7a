"""Two groups of people or documents, and the ratios of their rates."""

import math
from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit

SIDES = ("first", "second")
_OWN = (*SIDES, "unit", "within", "step", "verb", "min-count")
_WORDS = {"main=true": "the main one", "main=false": "not the main one"}
# The axis ends so many times beyond most ratios, however far an interval goes on.
_REACH = 2


def show(visit: Visit) -> None:
    offered = offer_columns(visit)
    visit.shown["suggested"] = _suggested(offered)
    if not all(map(visit.address.all, SIDES)):
        return
    paging, keywords = visit.paging(), _keywords(visit)
    found = verbmotif.compare(visit.graph, limit=paging.reach, **keywords)
    rows = paging.of(found)
    # A few rare items must not squeeze all the others.
    distances = sorted(abs(math.log(row["ratio"])) for row in rows if row["ratio"] > 0)
    reach = math.log(_REACH) + (distances[len(distances) * 9 // 10] if distances else 0)

    def place(ratio: float) -> float | None:
        """In per cent of the axis."""
        return (
            None if math.isnan(ratio) else round(50 + 50 * math.log(min(max(ratio, 1e-99), 1e99)) / reach, 1)
        )

    visit.shown.update(
        rows=[row | {"places": [place(row[name]) for name in ("low", "ratio", "high")]} for row in rows],
        ticks=[(f"{tick:g}", place(tick)) for tick in _ticks(math.exp(reach))],
        totals=[found.attrs[f"{side}_total"] for side in SIDES],
        modality=found.attrs["modality"],
        more=len(found) == paging.reach,
        command=visit.command("compare", [], keywords),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.compare(visit.graph, **_keywords(visit))


def offer_columns(visit: Visit) -> pd.DataFrame:
    """The form's choices: each column with its groups, and the words for each condition."""
    offered = verbmotif.list_groups(visit.graph, visit.corpus)
    column = offered["column"].str.removeprefix("entity.").str.removeprefix("document.").str.replace("_", " ")
    said = (column + "=" + offered["value"]).where(offered["kind"] == "entity").map(_WORDS)
    offered["label"] = said.fillna(column + ": " + offered["value"])
    visit.shown.update(
        offered={name: own.to_dict("records") for name, own in offered.groupby("column", sort=False)},
        labels=dict(zip(offered["condition"], offered["label"], strict=True)),
        within_columns=(
            own := list(dict.fromkeys([*offered["column"][offered["kind"] != "entity"], "document"]))
        ),
        by_columns=list(dict.fromkeys([*own, *offered["column"]])),
    )
    return offered


def _keywords(visit: Visit) -> dict[str, Any]:
    return visit.settings() | visit.address.keywords(_OWN)


def _suggested(offered: pd.DataFrame) -> list[dict[str, list[str]]]:
    """Women against men, and the two largest groups of some columns."""
    women, men, main, *_ = offered["condition"]
    pairs = [([women], [men]), ([women, main], [men, main])]
    for _, own in offered[offered["documents"].fillna(0) > 1].groupby("column", sort=False):
        is_ranges = own["value"].str.startswith("below ").any()
        middle = len(own) // 4
        two = own.iloc[[middle, middle + len(own) // 2]] if is_ranges else own.nlargest(2, "documents")
        pairs += [tuple([condition] for condition in two["condition"])] * (len(two) == 2)  # type: ignore[list-item]
    return [dict(zip(SIDES, pair, strict=True)) for pair in pairs[:6]]


def _ticks(most: float) -> list[float]:
    tick = next((tick for tick in (1000, 100, 10, 5) if tick < most**0.8), 2)
    return [1 / tick, 1, tick]
