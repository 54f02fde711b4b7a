"""Write and remove a long document in many transactions, since a novel in one can overrun the server's heap.

Meanwhile its parts hang from a `VerbmotifPartial` node. One last transaction makes that the `Document`, and the old
version a `VerbmotifPartial`. So the document is whole or absent for every query that goes through its `Document`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from verbmotif.graph.neo4j.writing import Unprinted, filled, owned, retiring
from verbmotif.graph.store.base import Parameters
from verbmotif.graph.store.queries import pattern
from verbmotif.graph.store.records import OWNED
from verbmotif.graph.tables import EDGES

Run = Callable[[str, Parameters], Sequence[Any]]

# A live writer cannot be told from one that was killed, so it loses its document too, and starts that again.
ABANDON_ALL = "MATCH (d:VerbmotifPartial) REMOVE d.writing"
# The SET takes a lock, after which the node may have been abandoned.
_OWN = "MATCH (d:VerbmotifPartial {writing: $seq}) SET d.seq = $seq WITH d WHERE d.writing = $seq"
_ABANDONED = "MATCH (d:VerbmotifPartial) WHERE d.writing IS NULL"
_PARTS_AT_ONCE = 5000


class AbandonedError(Exception):
    """Another command has begun to clear this document away."""


def write_in_stages(run: Run, document: dict[str, Any], document_id: str) -> None:
    """Of a document as `nested` gives it."""

    def stage(creation: str, parts: Sequence[Any]) -> list[str]:
        """The ids of the elements `n` that it creates."""
        query = f"{_OWN} UNWIND $parts AS part {creation} RETURN collect(elementId(n))"
        made: list[str] = []
        for start in range(0, len(parts), _PARTS_AT_ONCE):
            some = Unprinted(parts[start : start + _PARTS_AT_ONCE])
            ((own,),) = run(query, {"seq": document["seq"], "parts": some, "ids": [document_id]})
            if len(own) != len(some):
                raise AbandonedError
            made += own
        return made

    run("MATCH (d:VerbmotifPartial {writing: $seq}) REMOVE d.writing", document)
    run("CREATE (:VerbmotifPartial {writing: $seq})", document)
    verbs = {label: stage(owned(label), document[label]) for label in OWNED}["Verb"]
    stage(f"{_ends(2)} CREATE (a)-[n:NEXT]->(b)", list(pairwise(verbs)))
    ports = stage(
        f"{_ends(1)} CREATE (a)-[:HAS_PORT]->(n:{filled('Port')})",
        [(*part[:-1], verbs[part[-1]]) for part in document["Port"]],
    )
    for label in EDGES:
        edges = [(*part[:-2], ports[part[-2]], ports[part[-1]]) for part in document[label]]
        stage(f"{_ends(2)} CREATE (a)-[n:{filled(label)}]->(b)", edges)
    properties = filled("Document").removeprefix("Document")
    stage(
        f"CALL () {{ {retiring(0)} }} SET d = {properties}, d:Document REMOVE d:VerbmotifPartial WITH d AS n",
        document["Document"],
    )


def clear_abandoned(run: Run) -> None:
    """The node itself goes last, so that after a kill the rest is found again."""
    for (own,) in run(f"{_ABANDONED} RETURN elementId(d)", {}):
        for parts in map(pattern, ("Port", *OWNED, "Document")):
            some = f"{_ABANDONED} AND elementId(d) = $own {parts} WITH n LIMIT {_PARTS_AT_ONCE}"
            while run(f"{some} DETACH DELETE n RETURN count(*)", {"own": own})[0][0]:
                pass


def _ends(count: int) -> str:
    """The nodes `a` and `b`, whose ids end a part."""
    ends = zip("ab", range(-count, 0), strict=False)
    return " ".join(f"MATCH ({node}) WHERE elementId({node}) = part[{place}]" for node, place in ends)
