"""A corpus's documents, and passages of them."""

from collections.abc import Sequence

import pandas as pd

from verbmotif.api.graph import documents_of
from verbmotif.api.sources import Source
from verbmotif.graph.entity_table import chosen_entities, meeting_conditions
from verbmotif.graph.tables import KEY_BITS
from verbmotif.motifs.browsing.passages import Passage, passage
from verbmotif.motifs.choosing import settings_of
from verbmotif.motifs.search.names import named_document
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number


def list_documents(
    graph: Source,
    corpus: str | None = None,
    *,
    containing: str = "",
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each document whose name has `containing` in it, in any letter case. `where` is as in `count_motifs`.

    The columns are `document`, `genre`, `verbs`, whether it is `annotated` and `resolved`, and its `port_set`.
    """
    documents = meeting_conditions(
        documents_of(graph, corpus).of_genres(genres), CountSettings(where=where).where, None
    )
    catalog = (
        documents.numbered(chosen_entities(documents) >> KEY_BITS) if documents.entities else documents
    ).catalog
    found = catalog[catalog["name"].str.lower().str.contains(containing.lower(), regex=False)]
    found = found.assign(document=found["name"], resolved=found["resolver"] != "")
    columns = ["document", "genre", "verbs", "annotated", "resolved", "port_set"]
    return found[columns].sort_values("document", ignore_index=True)


def read_passage(
    graph: Source,
    document: str,
    corpus: str | None = None,
    *,
    start: int = 0,
    limit: int | None = None,
    entity: int | None = None,
    chains: str | None = None,
    min_probability: float = 0.0,
    window: int | None = None,
) -> Passage:
    """The sentences of up to `limit` verbs from number `start`, with both gold and predicted chains.

    `entity` is the number of any of its ports. `chains` says which of the two it follows, by default gold if there
    are any. An annotated link counts as missed only within the `window`.
    """
    found = named_document(documents_of(graph, corpus), document)
    settings = settings_of(
        found, {"chains": chains, "min_probability": min_probability or None, "window": window}
    )
    if limit is not None:
        check_whole_number("--limit", limit, 1)
    if not 0 <= start < max(1, found.verbs):
        raise VerbmotifError(f"{document} has {found.verbs} verbs, counted from 0: --start must be one")
    shown = range(start, found.verbs if limit is None else min(found.verbs, start + limit))
    return passage(found, shown, entity, settings)
