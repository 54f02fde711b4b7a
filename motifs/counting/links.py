"""What a link is in Cypher. `kernel.links` is its twin in NumPy.

A query writes a link as the plain pattern of `link_pattern`, followed by a WHERE with `within_window`. `adapt` makes
that the link which the settings ask for, since Cypher can bind neither a relationship's type nor a property's name.
Likewise for a signature, written as `v.lemma + '.' + v.frame`. What the settings mean is in `filters`.
"""

import re
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa

from verbmotif.graph.document import ROLES
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.filters import (
    filter_parameters,
    link_conditions,
    name_in_cypher,
    verb_conditions,
)
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import StoreError

# The signature of a verb that fails a filter. It has no dot, so it is no other's.
SKIPPED = "-"

# What a store of format 1 lacks until it is migrated.
_MIGRATED = re.compile(r"\.(light|entityType|animacy)\b")
_SIGNATURE = re.compile(r"(\w+)\.lemma \+ '\.' \+ \1\.frame")
_LINK = re.compile(r"\((?P<source>\w+):Port\)-\[:COREF\]->\((?P<target>\w+):Port\).*\n *WHERE ")
_CLAUSE = re.compile(r"(?P<match>MATCH .*?\))(?=\s+(?:[A-Z]{4,}\b|\}))(?P<where>\s+WHERE )?", re.DOTALL)
# Each engine has its own way to put a condition on every edge of a path.
_SURE_PATHS = {
    "neo4j": "[{edge}:PREDICTED WHERE {sure}]->{{1,{hops}}}",
    "ladybug": "[:PREDICTED*1..{hops} ({edge}, _ | WHERE {sure})]->",
}


def link_pattern(later: str, earlier: str) -> str:
    return f"{later}-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-{earlier}"


def within_window(later: str, earlier: str) -> str:
    return f"{earlier}.idx < {later}.idx AND {later}.idx - {earlier}.idx <= $window"


def link_parameters(settings: CountSettings) -> dict[str, Any]:
    return {"window": settings.window, "roles": len(ROLES)} | filter_parameters(settings)


def adapt(query: str, corpus: Corpus, settings: CountSettings) -> str:
    query = _adapted(query, corpus, settings)
    if corpus.store.outdated and _MIGRATED.search(query):
        raise StoreError(
            f"{corpus.store.name} is too old for this filter: open it once with the right to write"
        )
    return query


def _adapted(query: str, corpus: Corpus, settings: CountSettings) -> str:
    def narrowed(link: re.Match[str]) -> str:
        return " AND ".join([*link_conditions(link["source"], link["target"], settings), ""])

    query = _LINK.sub(lambda link: link[0] + narrowed(link), query)
    query = _SIGNATURE.sub(lambda found: _signature(found[1], settings), query)
    if settings.relation == "entity" and "[:COREF]" in query:
        return _as_paths(query, corpus, settings)
    return on_chains(query, settings)


def _signature(verb: str, settings: CountSettings) -> str:
    signature = f"{name_in_cypher(verb, settings)} + '.' + {verb}.frame"
    if conditions := verb_conditions(verb, settings):
        return f"CASE WHEN {' AND '.join(conditions)} THEN {signature} ELSE '{SKIPPED}' END"
    return signature


def on_chains(query: str, settings: CountSettings) -> str:
    """One of our queries about COREF edges and `entity`, made to ask about the chains of `settings`."""
    # One that names predictions itself sets them against the annotation.
    if settings.predicted and ":PREDICTED]" not in query:
        query = re.sub(r"\.entity\b", ".predictedEntity", query.replace(":COREF]", ":PREDICTED]"))
    if not settings.min_probability:
        return query
    numbers = count(1)
    query = re.sub(r"\[:PREDICTED\]", lambda _: f"[edge{next(numbers)}:PREDICTED]", query)

    def narrowed(clause: re.Match[str]) -> str:
        edges = re.findall(r"\[(\w+):PREDICTED\]", clause["match"])
        if not (sure := " AND ".join(_sure(edge, settings) for edge in edges)):
            return clause[0]
        return f"{clause[0]}{sure} AND " if clause["where"] else f"{clause[0]} WHERE {sure}"

    return _CLAUSE.sub(narrowed, query)


def most_hops(ports_per_verb: int, window: int) -> int:
    """Two ports of an entity are joined by a path, which at most passes every port in the window."""
    return ports_per_verb * (window + 1) - 1


def _as_paths(query: str, corpus: Corpus, settings: CountSettings) -> str:
    widest = corpus.table(corpus.store.read_query("store/widest_verb"), pa.schema({"ports": pa.int64()}))
    hops = most_hops(widest["ports"][0].as_py() or 1, settings.window)
    numbers = count(1)

    def path(_: re.Match[str]) -> str:
        if not settings.min_probability:
            return f"[:{'PREDICTED' if settings.predicted else 'COREF'}*1..{hops}]->"
        edge = f"edge{next(numbers)}"
        return _SURE_PATHS[corpus.store.engine].format(edge=edge, hops=hops, sure=_sure(edge, settings))

    return re.sub(r"\[:COREF\]->", path, query)


def _sure(edge: str, settings: CountSettings) -> str:
    # The number stands in the text, so that a printed query needs no further parameter.
    least = np.format_float_positional(settings.min_probability, trim="0")
    return f"coalesce({edge}.probability, 1.0) >= {least}"
