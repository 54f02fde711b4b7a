"""How much a corpus holds."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif.graph.store.corpus import Corpus


def edges_by_distance(corpus: Corpus, adapt: Callable[[str], str] = str) -> pd.Series:
    """Of the annotation, unless `adapt` turns the query to other edges."""
    return (
        _counts(corpus, adapt(corpus.store.read_query("store/distances")), "distance", "edges")
        .groupby("distance")["edges"]
        .sum()
    )


def corpus_stats(corpus: Corpus) -> dict[str, Any]:
    totals = _counts(corpus, corpus.store.read_query("store/stats"), "verbs", "ports").sum()
    edges = edges_by_distance(corpus)
    predicted = edges_by_distance(corpus, lambda query: query.replace(":COREF]", ":PREDICTED]"))
    corpus.check_unchanged()
    return {
        "corpus": corpus.name,
        "documents": len(corpus),
        "annotated": int(corpus.catalog["annotated"].sum()),
        "verbs": int(totals["verbs"]),
        "ports": int(totals["ports"]),
        "edges": int(edges.sum()),
        "arguments": corpus.catalog["arguments"].iloc[0],
        "port_set": corpus.port_set,
        "complete": not corpus.unfinished,
        "resolved": int((corpus.catalog["resolver"] != "").sum()),
        "predicted_edges": int(predicted.sum()),
    }


def _counts(corpus: Corpus, query: str, *columns: str) -> pd.DataFrame:
    schema = pa.schema(dict.fromkeys(columns, pa.int64()))
    return pa.concat_tables(part.table(query, schema) for part in corpus.ranges()).to_pandas()
