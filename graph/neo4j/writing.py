"""The Cypher that writes documents to Neo4j, which follows from the declaration of the tables, and its parameters."""

from collections import defaultdict
from functools import cache
from typing import Any

import pyarrow as pa

from verbmotif.graph.store.queries import pattern
from verbmotif.graph.store.records import OWNED, place, properties
from verbmotif.graph.tables import EDGES, KINDS, Tables, to_tables

# The columns that follow a part's properties, to say what it is joined to.
_JOINS = {"Port": ["verb"]} | {label: ["idx", "target"] for label in EDGES}
# Rows carry a document's place and not the document, which Neo4j would count against its memory again and again.
_EACH_DOCUMENT = "UNWIND range(0, size($documents) - 1) AS i"
# Someone else's Document may have the same id or number, but has no verbCount.
_STORED = "MATCH (d:Document {seq: $documents[i].seq}) WHERE d.verbCount IS NOT NULL"

_REPLACED = "UNWIND $ids AS id MATCH (d:Document {id: id}) WHERE d.verbCount IS NOT NULL"
REMOVE = "\n".join(
    [
        _REPLACED,
        *(f"CALL (d) {{ {pattern(label)} DETACH DELETE n }}" for label in ("Port", *OWNED)),
        "DETACH DELETE d",
    ]
)


class Unprinted(list[Any]):
    """The driver writes out every parameter for its debug log, even when that is off."""

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


@cache
def creating() -> str:
    """Whole documents, as `nested` gives them. Parts are joined by their places in lists, so no node is looked up."""
    clauses = [
        _EACH_DOCUMENT,
        f"CALL (i) {{ {_each('Document')} CREATE (d:{filled('Document')}) RETURN d }}",
    ]
    for label in OWNED:
        kept = "RETURN collect(n) AS verbs" * (label == "Verb")
        clauses.append(f"CALL (d, i) {{ {_each(label)} {owned(label)} {kept} }}")
    clauses += [
        "CALL (verbs) { UNWIND range(1, size(verbs) - 1) AS j WITH verbs[j - 1] AS a, verbs[j] AS b "
        "CREATE (a)-[:NEXT]->(b) }",
        f"CALL (verbs, i) {{ {_each('Port')} WITH verbs[part[-1]] AS v, part "
        f"CREATE (v)-[:HAS_PORT]->(p:{filled('Port')}) RETURN collect(p) AS ports }}",
    ]
    clauses += [
        f"CALL (ports, i) {{ {_each(label)} WITH ports[part[-2]] AS q, ports[part[-1]] AS p, part "
        f"CREATE (q)-[:{filled(label)}]->(p) }}"
        for label in EDGES
    ]
    return "\n".join(clauses)


def retiring(verbs: int) -> str:
    """Documents of at least so many verbs are left to `staging.clear_abandoned`."""
    return f"{_REPLACED} AND d.verbCount >= {verbs} REMOVE d:Document SET d:VerbmotifPartial"


def adding(label: str) -> str:
    """To the stored documents that have no such parts yet. The SET takes a lock, so that two writers add them once."""
    lacks = f"NOT EXISTS {{ (d)-[:{KINDS[label].relationship}]->() }}"
    return (
        f"{_EACH_DOCUMENT} {_STORED} SET d.seq = d.seq WITH d, i WHERE {lacks} {_each(label)} {owned(label)}"
    )


def updating(label: str) -> str:
    """With the documents that `by_place` gives."""
    idx = "'0'" if label == "Document" else "toString(n.idx)"
    nodes = "WITH i, d AS n" if label == "Document" else pattern(label)
    return f"{_EACH_DOCUMENT} {_STORED} {nodes} SET n += coalesce($documents[i].parts[{idx}], {{}})"


def nested(placed: Tables) -> list[dict[str, Any]]:
    """For each document, its `seq` and its parts by their label. A part is a list of its values."""
    documents: dict[int, dict[str, Any]] = defaultdict(lambda: {label: [] for label in placed})
    for label, table in placed.items():
        if len(table):
            columns = [*properties(label, table).columns, *(table[name] for name in _JOINS.get(label, ()))]
            parts = zip(*map(_values, columns), strict=True)
            for seq, part in zip(_values(table["doc"]), parts, strict=True):
                documents[seq][label].append(part)
    return Unprinted(parts | {"seq": seq} for seq, parts in documents.items())


def by_place(table: pa.Table) -> list[dict[str, Any]]:
    """For each document, its `seq` and the values of its `parts` by their `idx`."""
    documents: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in table.to_pylist():
        parts = documents[row.pop("doc")]
        parts[str(row.pop("idx", 0))] = row
    return Unprinted({"seq": seq, "parts": parts} for seq, parts in documents.items())


def _each(label: str) -> str:
    return f"UNWIND $documents[i].{label} AS part"


def owned(label: str) -> str:
    return f"CREATE (d)-[:{KINDS[label].relationship}]->(n:{filled(label)})"


@cache
def filled(label: str) -> str:
    """Far quicker to send and to create than a map. Every property is named, so that the server plans one query."""
    names = properties(label, place(to_tables([]), "", 0)[label]).column_names
    return f"{label} {{{', '.join(f'`{name}`: part[{n}]' for n, name in enumerate(names))}}}"


def _values(column: pa.ChunkedArray) -> list[Any]:
    return [None] * len(column) if column.null_count == len(column) else list(column.to_pylist())
