"""Named queries and ad hoc Cypher, as DataFrames, networkx graphs and CSV."""

import io
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

import pandas as pd

from verbmotif.api.graph import Graph, store_of
from verbmotif.graph.store.motif_nodes import MOTIF, MOTIF_COUNT
from verbmotif.graph.store.records import RELATIONSHIPS, place, to_records
from verbmotif.graph.tables import to_tables
from verbmotif.motifs.search.querying import open_query
from verbmotif.motifs.search.questions import questions
from verbmotif.motifs.showing import check_limit
from verbmotif.support.cells import flat, plain, with_none
from verbmotif.support.errors import QueryError
from verbmotif.support.table_files import write_csv

if TYPE_CHECKING:
    import networkx as nx


def named_queries() -> pd.DataFrame:
    """The name, parameters and question of each named query. `?` marks a parameter that has no default."""
    rows = [(found.name, found.usage, found.question) for found in questions().values()]
    return pd.DataFrame(rows, columns=["name", "parameters", "question"])


def graph_schema() -> pd.DataFrame:
    """Each label of nodes and of relationships, with its `pattern` and `properties`. Both engines have these."""
    tables = to_records(place(to_tables([]), "", 0))
    columns = {label: table.column_names for label, table in tables.items()}
    columns |= {"Motif": MOTIF.names, "MotifCount": MOTIF_COUNT.names}
    rows = [
        (
            label,
            "(:{1})-[:{0}]->(:{2})".format(label, *RELATIONSHIPS[label])
            if label in RELATIONSHIPS
            else f"(:{label})",
            " ".join(name for name in names if name not in ("key", "from", "to")),
        )
        for label, names in sorted(columns.items(), key=lambda item: item[0] in RELATIONSHIPS)
    ]
    return pd.DataFrame(rows, columns=["label", "pattern", "properties"])


def csv_text(frame: pd.DataFrame) -> str:
    """A result as `--format csv` prints it: lists and maps are JSON, and no text is a spreadsheet's formula."""
    text, rows = io.StringIO(), with_none(frame).itertuples(index=False)
    write_csv(text, list(frame.columns), (map(flat, plain(row)) for row in rows))
    return text.getvalue()


def query(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    corpus: str | None = None,
    timeout: float | None = None,
    chains: str | None = None,
    min_probability: float = 0.0,
    sandbox: bool = False,
    limit: int | None = None,
) -> pd.DataFrame:
    """Run a named query or read-only Cypher. `$corpus` is `corpus`, or else the store's only corpus.

    A named query follows the `chains` "gold" or "predicted", as in `count_motifs`. `limit` is the most rows to
    fetch, and `attrs` has the `cypher` and the `parameters` as it ran. A node is a dict with `_id` and `_label`, a
    relationship one with `_source`, `_target` and `_label`, and a path one with `_nodes` and `_relationships`.

    `sandbox` is for Cypher that others wrote: it may read the graph, but no file, address or other database, and call
    no procedure. It does not hide one corpus from another, nor other programs' nodes in a shared Neo4j. The values then
    keep their Python types, so whole numbers stay whole beside a null.
    """
    check_limit(limit)
    with open_query(
        store_of(graph),
        query,
        parameters or {},
        corpus=corpus,
        timeout=timeout,
        chains=chains,
        min_probability=min_probability,
        sandbox=sandbox,
    ) as result:
        rows = list(islice(result.rows, limit))
    frame = pd.DataFrame(rows, columns=result.columns, dtype=object if sandbox else None)
    frame.attrs = {"cypher": result.cypher, "parameters": result.parameters}
    return frame


def query_network(
    graph: Graph,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    corpus: str | None = None,
    timeout: float | None = None,
    chains: str | None = None,
    min_probability: float = 0.0,
    sandbox: bool = False,
    limit: int | None = None,
) -> "nx.MultiDiGraph":
    """`query` as a networkx graph of the nodes, relationships and paths that it returns.

    Each has its properties and `label`. A result with plain values in the columns `source` and `target` is
    an edge list instead, and its other columns are the edges' attributes.
    `graph["cut"]` says whether `limit` left rows out.
    """
    import networkx as nx

    check_limit(limit)
    network = nx.MultiDiGraph()
    with open_query(
        store_of(graph),
        query,
        parameters or {},
        corpus=corpus,
        timeout=timeout,
        chains=chains,
        min_probability=min_probability,
        sandbox=sandbox,
    ) as result:
        network.graph |= {"cypher": result.cypher, "parameters": result.parameters}
        for row in islice(result.rows, limit):
            if elements := list(_elements(row)):
                for element in elements:
                    _add_element(network, element)
            elif any(value is not None for value in row):
                _add_listed_edge(network, dict(zip(result.columns, row, strict=True)))
        network.graph["cut"] = next(result.rows, None) is not None
    return network


def _elements(value: Any) -> Iterator[dict[str, Any]]:
    """The nodes and relationships in a value, however deep in paths, lists and maps."""
    if isinstance(value, dict) and "_label" in value and ("_id" in value or "_source" in value):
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
