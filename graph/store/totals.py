"""How much a corpus holds."""

from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif.graph.store.corpus import Corpus


def edges_by_distance(corpus: Corpus) -> pd.Series:
    return _counts(corpus, "distances", "distance", "edges").groupby("distance")["edges"].sum()


def corpus_stats(corpus: Corpus) -> dict[str, Any]:
    totals, edges = _counts(corpus, "stats", "verbs", "ports").sum(), edges_by_distance(corpus)
    corpus.check_unchanged()
    return {
        "corpus": corpus.name,
        "documents": len(corpus),
        "annotated": int(corpus.catalog["annotated"].sum()),
        "verbs": int(totals["verbs"]),
        "ports": int(totals["ports"]),
        "edges": int(edges.sum()),
        "arguments": corpus.catalog["arguments"].iloc[0],
        "complete": not corpus.unfinished,
    }


def _counts(corpus: Corpus, name: str, *columns: str) -> pd.DataFrame:
    query, schema = corpus.store.read_query(f"store/{name}"), pa.schema(dict.fromkeys(columns, pa.int64()))
    return pa.concat_tables(part.table(query, schema) for part in corpus.ranges()).to_pandas()
