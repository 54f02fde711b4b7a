"""A corpus's documents, and passages of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.api.graph import documents_of
from verbmotif.api.sources import Source
from verbmotif.graph.document_set import DocumentSet, title_column
from verbmotif.graph.entity_table import chosen_entities, meeting_conditions
from verbmotif.graph.tables import KEY_BITS
from verbmotif.motifs.browsing.passages import Passage, passage, shown_verbs
from verbmotif.motifs.choosing import settings_of
from verbmotif.motifs.search.names import named_document, named_documents
from verbmotif.motifs.settings import CountSettings

_LISTED = ["document", "genre", "verbs", "annotated", "resolved", "port_set"]


def list_documents(
    graph: Source,
    corpus: str | None = None,
    *,
    containing: str = "",
    text: str = "",
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    documents: Sequence[str] = (),
    metadata: bool = True,
) -> pd.DataFrame:
    """A row for each document, or each of these `documents`, that has `containing` in its id or its title.

    `text` is words that one of its sentences must have, and letter case counts in neither. `where` is as in
    `count_motifs`. The columns are `document`, `genre`, `verbs`, whether it is `annotated` and `resolved`, and its
    `port_set`. With `metadata`, its `title` follows, which is its id if it has none, and its other columns.
    """
    found = meeting_conditions(
        documents_of(graph, corpus).of_genres(genres), CountSettings(where=where).where, None
    )
    kept = [found.containing(text).seq] if text.strip() else []
    kept += [chosen_entities(found) >> KEY_BITS] if found.entities else []
    found = named_documents(found, documents)
    rows = found.catalog.assign(document=found.catalog["name"], resolved=found.is_resolved)[_LISTED]
    if metadata:
        rows = pd.concat([rows, _metadata(found)], axis=1)
    keep = np.all([np.isin(found.seq, seq) for seq in [found.seq, *kept]], axis=0)
    if containing:
        keep &= (rows["document"] + "\n" + rows.get("title", "")).str.contains(
            containing, case=False, regex=False
        )
    return rows[keep].sort_values("document", ignore_index=True)


def _metadata(documents: DocumentSet) -> pd.DataFrame:
    columns, table = documents.columns(), dict[str, Any](title=list(documents.titles().values()))
    for shown in {"document", "genre", title_column(columns) or "genre"}:
        del columns[shown]
    for name, cells in columns.items():
        alike = len({type(cell) for cell in cells} - {type(None)}) == 1
        own = cells if alike else [cell if cell is None else str(cell) for cell in cells]
        table[f"document.{name}" if name in (*_LISTED, "title") else name] = pd.array(own)
    return pd.DataFrame(table)


def read_passage(
    graph: Source,
    document: str,
    corpus: str | None = None,
    *,
    start: int = 0,
    limit: int | None = None,
    entity: int | None = None,
    chains: str | None = None,
    min_probability: float | None = None,
    window: int | None = None,
) -> Passage:
    """The sentences of up to `limit` verbs from number `start`, with both gold and predicted chains.

    `entity` is the number of any of its ports. `chains` says which of the two it follows, by default gold if there
    are any. An annotated link counts as missed only within the `window`.
    """
    found = named_document(documents_of(graph, corpus), document)
    settings = settings_of(found, {"chains": chains, "min_probability": min_probability, "window": window})
    return passage(found, shown_verbs(found, start, limit), entity, settings)
