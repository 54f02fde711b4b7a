"""Named queries and ad hoc Cypher, as DataFrames and networkx graphs."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import pandas as pd

from verbmotif import cypher
from verbmotif.api.graph import Graph, corpus_of, store_of
from verbmotif.graph.corpus import corpus_names
from verbmotif.graph.errors import QueryError
from verbmotif.graph.store import Result
from verbmotif.motifs.concordance import named_document
from verbmotif.motifs.questions import find_question, questions

if TYPE_CHECKING:
    import networkx as nx


def named_queries() -> pd.DataFrame:
    """The name, parameters and question of each named query. `?` marks a parameter that has no default."""
    rows = [(found.name, found.usage, found.question) for found in questions().values()]
    return pd.DataFrame(rows, columns=["name", "parameters", "question"])


def query(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    corpus: str | None = None,
    timeout: float | None = None,
) -> pd.DataFrame:
    """Run a named query or read-only Cypher. `$corpus` is `corpus`, or else the store's only corpus."""
    with open_query(graph, query, parameters or {}, corpus=corpus, timeout=timeout) as result:
        return pd.DataFrame(list(result.rows), columns=result.columns)


def query_network(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    corpus: str | None = None,
    timeout: float | None = None,
) -> "nx.MultiDiGraph":
    """`query` as a networkx graph of the nodes, relationships and paths that it returns.

    Each has its properties and `label`. A result with plain values in the columns `source` and `target` is
    an edge list instead, and its other columns are the edges' attributes.
    """
    import networkx as nx

    network = nx.MultiDiGraph()
    with open_query(graph, query, parameters or {}, corpus=corpus, timeout=timeout) as result:
        for row in result.rows:
            if elements := list(_elements(row)):
                for element in elements:
                    _add_element(network, element)
            elif any(value is not None for value in row):
                _add_listed_edge(network, dict(zip(result.columns, row, strict=True)))
    return network


def open_query(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any],
    *,
    corpus: str | None = None,
    write: bool = False,
    timeout: float | None = None,
) -> AbstractContextManager[Result]:
    """Stream the rows of a named query or of Cypher."""
    if not query.strip():
        raise QueryError("the query is empty: give Cypher, or a name from `verbmotif query --list`")
    store, bound = store_of(graph), dict(parameters)
    corpus = bound.pop("corpus", corpus)
    if question := find_question(query):
        query, bound = question.text(store.engine), question.bind(bound)
        # A mistyped name would otherwise look like an answer with no rows.
        if "document" in bound:
            named_document(corpus_of(graph, corpus), bound["document"])
        if corpus not in corpus_names(store):
            corpus = corpus_of(graph, corpus).name
    elif corpus is None and "corpus" in cypher.parameters(query):
        corpus = corpus_of(graph, None).name
    return store.query(query, bound | {"corpus": corpus}, write=write, timeout=timeout)


def _elements(value: Any) -> Iterator[dict[str, Any]]:
    """The nodes and relationships in a value, however deep in paths, lists and maps."""
    if isinstance(value, dict) and "_label" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _elements(item)


def _add_element(network: "nx.MultiDiGraph", element: dict[str, Any]) -> None:
    attributes = {key: value for key, value in element.items() if key[0] != "_"} | {
        "label": element["_label"]
    }
    if "_id" in element:
        network.add_nodes_from([(element["_id"], attributes)])
    else:
        # Two nodes are joined at most once by each type, so the type keeps repeated rows from adding edges.
        network.add_edges_from([(element["_source"], element["_target"], element["_label"], attributes)])


def _add_listed_edge(network: "nx.MultiDiGraph", row: dict[str, Any]) -> None:
    ends = row.pop("source", None), row.pop("target", None)
    if not all(isinstance(end, str | int | float) for end in ends):
        raise QueryError(
            "the result is no graph: return nodes, relationships or paths, or values AS source and AS target"
        )
    network.add_edges_from([(*ends, row)])
