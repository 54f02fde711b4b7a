"""Named queries and ad hoc Cypher, as DataFrames and networkx graphs."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from verbmotif.api.graph import Graph, store_of
from verbmotif.motifs.search.querying import open_query
from verbmotif.motifs.search.questions import questions
from verbmotif.support.errors import QueryError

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
    chains: str | None = None,
    min_probability: float = 0.0,
) -> pd.DataFrame:
    """Run a named query or read-only Cypher. `$corpus` is `corpus`, or else the store's only corpus.

    A named query follows the `chains` "gold" or "predicted", as in `count_motifs`.
    """
    with open_query(
        store_of(graph),
        query,
        parameters or {},
        corpus=corpus,
        timeout=timeout,
        chains=chains,
        min_probability=min_probability,
    ) as result:
        return pd.DataFrame(list(result.rows), columns=result.columns)


def query_network(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    corpus: str | None = None,
    timeout: float | None = None,
    chains: str | None = None,
    min_probability: float = 0.0,
) -> "nx.MultiDiGraph":
    """`query` as a networkx graph of the nodes, relationships and paths that it returns.

    Each has its properties and `label`. A result with plain values in the columns `source` and `target` is
    an edge list instead, and its other columns are the edges' attributes.
    """
    import networkx as nx

    network = nx.MultiDiGraph()
    with open_query(
        store_of(graph),
        query,
        parameters or {},
        corpus=corpus,
        timeout=timeout,
        chains=chains,
        min_probability=min_probability,
    ) as result:
        for row in result.rows:
            if elements := list(_elements(row)):
                for element in elements:
                    _add_element(network, element)
            elif any(value is not None for value in row):
                _add_listed_edge(network, dict(zip(result.columns, row, strict=True)))
    return network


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
