"""Named queries and ad hoc Cypher, as DataFrames and networkx graphs."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import pandas as pd

from verbmotif import cypher
from verbmotif.api.graph import Graph, corpus_of, store_of
from verbmotif.graph.store.base import Result
from verbmotif.graph.store.corpus import corpus_names, warn_if_unfinished
from verbmotif.motifs.search.names import named_document, warn_of_absent_verbs
from verbmotif.motifs.search.questions import find_question, questions
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import QueryError

if TYPE_CHECKING:
    import networkx as nx

log = logging.getLogger("verbmotif")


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


@contextmanager
def open_query(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any],
    *,
    corpus: str | None = None,
    write: bool = False,
    timeout: float | None = None,
) -> Iterator[Result]:
    """Stream the rows of a named query or of Cypher."""
    if not query.strip():
        raise QueryError("the query is empty: give Cypher, or a name from `verbmotif query --list`")
    store, bound = store_of(graph), dict(parameters)
    corpus = bound.pop("corpus", corpus)
    if question := find_question(query):
        query, bound = question.text(store.engine), question.bind(bound)
    # A mistyped name would otherwise look like an answer with no rows. Only a write may name a new corpus.
    if "corpus" not in cypher.parameters(query):
        if corpus is not None and corpus_names(store) != [corpus]:
            log.warning("the query does not use $corpus, so it sees the whole store and not just %r", corpus)
    elif corpus is None or ((question or not write) and corpus not in corpus_names(store)):
        corpus = corpus_of(graph, corpus).name
    else:
        warn_if_unfinished(store, corpus)
    if question and "document" in bound:
        named_document(corpus_of(graph, corpus), bound["document"])
    with store.query(query, bound | {"corpus": corpus}, write=write, timeout=timeout) as result:
        first = list(islice(result.rows, 1))
        yield Result(result.columns, chain(first, result.rows))
    if question and "verb" in bound and not first:
        warn_of_absent_verbs(corpus_of(graph, corpus), [bound["verb"]], CountSettings())


def _elements(value: Any) -> Iterator[dict[str, Any]]:
    """The nodes and relationships in a value, however deep in paths, lists and maps."""
    if isinstance(value, dict) and "_label" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _elements(item)


def _add_element(network: "nx.MultiDiGraph", element: dict[str, Any]) -> None:
    attributes = {key: value for key, value in element.items() if key[0] != "_"}
    attributes["label"] = element["_label"]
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
