"""The rate of an event or a motif for each value of a column."""

import base64
import re
from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.pages.groups import offer_columns
from verbmotif.explorer.visit import Visit
from verbmotif.support.cells import equals
from verbmotif.support.files import scratch_folder

_ROWS = 200


def show(visit: Visit) -> None:
    offered, address = offer_columns(visit), visit.address
    if not (address.text("q") and address.text("by")):
        return
    with scratch_folder() as folder:
        found = verbmotif.trend(visit.graph, address.text("q"), plot=folder / "plot.svg", **_keywords(visit))
        plot = base64.b64encode((folder / "plot.svg").read_bytes()).decode()
    by, step = address.text("by"), address.value("step")
    rows = visit.paging(_ROWS).of(found)
    is_number = pd.api.types.is_numeric_dtype(found["value"])
    visit.shown.update(
        plot=plot,
        rows=[row | {"where": _conditions(by, row["value"], step)} for row in rows],
        total=len(found),
        about=found.attrs,
        could_step=is_number and not step and len(found) > len(offered[offered["column"] == by]),
        command=visit.command("trend", [address.text("q")], _keywords(visit)),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.trend(visit.graph, visit.address.text("q"), **_keywords(visit))


def _keywords(visit: Visit) -> dict[str, Any]:
    return visit.settings() | {"by": visit.address.text("by")} | visit.address.keywords(["step"])


def _conditions(column: str, value: Any, step: int | None) -> list[str]:
    """Those that choose the documents of one row."""
    if step:
        return [f"{column}>={value}", f"{column}<{value + step}"]
    # Among words, a year has become text, but still stands for all its dates.
    is_number = not isinstance(value, str) or (column != "document" and re.fullmatch("[1-9][0-9]*", value))
    return [f"{column}={value}" if is_number else equals(column, value)]
