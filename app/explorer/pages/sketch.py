"""A verb's sketch."""

from collections import defaultdict
from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.fields import FIELDS
from verbmotif.explorer.visit import Visit

_SUGGESTED = 60
_FEW = 20  # uses


def show(visit: Visit) -> None:
    if not (verb := visit.address.text("verb").strip()):
        found = verbmotif.list_verbs(visit.graph, limit=_SUGGESTED, **visit.settings())
        visit.shown["frequent"] = found.dropna().to_dict("records")
        return
    keywords, limit = _keywords(visit), visit.address.value("limit", int(FIELDS["limit"].default))
    parts: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in verbmotif.verb_sketch(visit.graph, verb, limit=limit, **keywords).to_dict("records"):
        parts[row["role"]][row["part"]].append(row)
    whole = parts.pop("", None)
    visit.shown.update(
        verb=whole["verb"][0]["item"] if whole else verb,
        few=_FEW,
        whole=whole,
        roles=parts,
        command=visit.command("motifs sketch", [verb], keywords | {"limit": None}),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.verb_sketch(
        visit.graph, visit.address.text("verb").strip(), limit=None, **_keywords(visit)
    )


def _keywords(visit: Visit) -> dict[str, Any]:
    return visit.settings() | visit.address.keywords(["sort"])
