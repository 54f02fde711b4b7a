"""The ranked table of motifs."""

from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.motif_text import quoted
from verbmotif.explorer.visit import Visit

SELECTION = ("order", "verb", "role", "shape", "min-count", "skip-repeats", "merge-frames")


def show(visit: Visit) -> None:
    paging, keywords = visit.paging(), _keywords(visit)
    found = verbmotif.top_motifs(visit.graph, limit=paging.reach, **keywords)
    visit.shown.update(
        rows=[row | {"pair": _linked_or_not(row)} for row in paging.of(found)],
        columns=set(found) - {"documents"},
        more=len(found) == paging.reach,
        command=visit.command("motifs top", [], keywords | {"limit": None}),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.top_motifs(visit.graph, limit=None, **_keywords(visit))


def _keywords(visit: Visit) -> dict[str, Any]:
    given = visit.address.keywords([*SELECTION, "sort", "notable", "min-documents"])
    # With a least number of documents, a ranking has those in which a motif is linked.
    return visit.settings() | ({} if given.get("notable") else {"min_documents": 1}) | given


def _linked_or_not(row: dict[str, Any]) -> str:
    """The search for a row's `occurrences`."""
    if "occurrences" not in row:
        return str(row["motif"])
    own = {v: f"[{row[f'frame_{v}']}]" if "frame_a" in row else f"{{{row[f'role_{v}']}}}" for v in "ab"}
    return ", ".join(quoted(row[f"lemma_{verb}"]) + own[verb] for verb in "ab")
