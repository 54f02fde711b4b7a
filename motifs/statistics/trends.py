"""The rate of an event or a motif for each value of a column."""

import logging
from collections.abc import Sequence

import pandas as pd

from verbmotif.graph.document_set import DocumentSet
from verbmotif.motifs.counting.by_document import Unit, counts_by_document
from verbmotif.motifs.search.notation import Pattern
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.rates import PER, rates_by_value
from verbmotif.support import sql
from verbmotif.support.cells import natural_order
from verbmotif.support.errors import VerbmotifError

COLUMNS = ["value", "count", "total", "rate", "low", "high", "documents", "documents_with"]

log = logging.getLogger("verbmotif")


def unit_of(pattern: Pattern, settings: CountSettings) -> Unit:
    """What a pattern's rate is a share of."""
    if pattern.is_thread:
        return Unit("threads", len(pattern.verbs), pattern.gaps_under(settings))
    return Unit("motifs" if len(pattern.verbs) > 1 else "events", len(pattern.verbs))


def document_counts(
    documents: DocumentSet, places: pd.DataFrame, unit: Unit, settings: CountSettings
) -> pd.DataFrame:
    """For each document, the `count` of these places, and its `size` in that unit."""
    with documents.open_cache() as cache, sql.connect() as connection:
        sql.view(connection, "counted", counts_by_document(documents, unit, settings, cache))
        sizes = connection.sql("SELECT doc, sum(count)::BIGINT AS size FROM counted GROUP BY ALL").df()
    catalog = documents.catalog
    return (
        pd.DataFrame(
            {
                "count": catalog["name"].map(places["document"].value_counts()),
                "size": catalog["seq"].map(sizes.set_index("doc")["size"]),
            }
        )
        .fillna(0)
        .astype("int64")
    )


def trend_rows(parts: Sequence[pd.DataFrame], column: str) -> pd.DataFrame:
    """From `document_counts` with a `value` each. The rows have `COLUMNS`, in the order of the values."""
    rows = pd.concat(parts, ignore_index=True)
    rows = rows[rows["size"] > 0]
    if not (known := rows["value"].notna()).any():
        raise VerbmotifError(f"no document with a value of {column!r} has anything to count")
    if not known.all():
        log.warning("left out %d of %d documents: they have no %r", (~known).sum(), len(rows), column)
    found = rates_by_value(rows[known].astype({"value": object}))
    found = found.loc[sorted(found.index, key=natural_order)].reset_index()
    found = found.rename(columns={"size": "total", "with_item": "documents_with"})[COLUMNS].infer_objects()
    found["high"] = found["high"].clip(upper=found["rate"].clip(lower=PER))
    if max((part["size"] > 0).sum() for part in parts) < 2:
        log.warning(
            "there is only one document, and the document is the unit of chance: there are no intervals"
        )
        found[["low", "high"]] = float("nan")
    # A file's column has one type.
    return found.astype({"value": "str"}) if found["value"].dtype == object else found
