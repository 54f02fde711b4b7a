"""What a link is in Cypher. `kernel.links` is its twin in NumPy.

Cypher can bind neither a relationship's type nor a property's name. So a query is written for the papers' settings,
and this module alone rewrites it for others. A query writes a link as the plain pattern of `link_pattern`, followed by
a WHERE with `within_window`, and a signature as `v.lemma + '.' + v.frame`. What the settings mean is in `filters`.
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

# The signature of a verb that fails a filter. It has no dot, so it is no other's.
SKIPPED = "-"

_SIGNATURE = re.compile(r"(\w+)\.lemma \+ '\.' \+ \1\.frame")
_LINK = re.compile(r"\((?P<source>\w+):Port\)-\[:COREF\]->\((?P<target>\w+):Port\).*\n *WHERE ")
_CLAUSE = re.compile(r"(?P<match>MATCH .*?\))(?=\s+(?:[A-Z]{4,}\b|\}))(?P<where>\s+WHERE )?", re.DOTALL)
_GOLD = re.compile(r"\[(\w*):(COREF|HAS_ENTITY)\]")
_PREDICTED = {"COREF": "PREDICTED", "HAS_ENTITY": "HAS_PREDICTED_ENTITY", "Entity": "PredictedEntity"}
# Each engine has its own way to put a condition on every edge of a path.
_SURE_PATHS = {
    "neo4j": "[{edge}:PREDICTED WHERE {sure}]->{{1,{hops}}}",
    "ladybug": "[:PREDICTED*1..{hops} ({edge}, _ | WHERE {sure})]->",
}


def link_pattern(later: str, earlier: str) -> str:
    return f"{later}-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-{earlier}"


def within_window(later: str, earlier: str) -> str:
    return f"{earlier}.idx < {later}.idx AND {later}.idx - {earlier}.idx <= $window"


def link_parameters(settings: CountSettings, corpus: Corpus) -> dict[str, Any]:
    return {"window": settings.window, "roles": len(ROLES)} | filter_parameters(settings, corpus)


def adapt(query: str, corpus: Corpus, settings: CountSettings) -> str:
    """A query about links, for documents that all have one kind of chains."""

    def narrowed(link: re.Match[str]) -> str:
        return " AND ".join([*link_conditions(link["source"], link["target"], settings), ""])

    query = _LINK.sub(lambda link: link[0] + narrowed(link), query)
    query = _SIGNATURE.sub(lambda found: _signature(found[1], settings), query)
    if settings.relation == "entity" and "[:COREF]" in query:
        return _as_paths(query, corpus, settings)
    return on_chains(query, settings)


def with_names(query: str, settings: CountSettings, engine: str) -> str:
    """With each verb, `a`, `b`, `c` or `v`, under its label."""
    named = re.sub(r"\b([abcv])\.lemma\b", lambda verb: name_in_cypher(verb[1], settings), query)
    asked = re.search(r"\b([abcv])\.lemma = \$verb", query)
    if asked and engine == "neo4j" and not settings.bare_lemmas:
        # Only the lemma has an index.
        return named.replace("= $verb", f"= $verb AND {asked[1]}.lemma IN [$verb] + split($verb, ' ')")
    return named


def on_chains(query: str, settings: CountSettings, engine: str = "") -> str:
    """A query about the annotation's edges and entities of the documents `d`, made to ask about the chosen chains."""
    conditions: dict[str, list[str]] = {}
    numbers, mixed = count(1), settings.chains == "mixed"

    def relationship(found: re.Match[str]) -> str:
        name, gold = found[1] or f"edge{next(numbers)}", found[2]
        kind = f"{'label' if engine == 'ladybug' else 'type'}({name})"
        conditions[name] = [f"({kind} = '{gold}') = d.annotated"] * (mixed and gold != "PREDICTED")
        conditions[name] += [_sure(name, settings)] * bool(settings.min_probability and gold != "HAS_ENTITY")
        return f"[{name if conditions[name] else found[1]}:{chosen(gold)}]"

    def chosen(gold: str) -> str:
        return f"{gold}|" * (mixed and gold in _PREDICTED) + _PREDICTED.get(gold, gold)

    def narrowed(clause: re.Match[str]) -> str:
        names = re.findall(r"\[(\w+):", clause["match"])
        if not (wanted := " AND ".join(one for name in names for one in conditions.get(name, ()))):
            return clause[0]
        return f"{clause[0]}{wanted} AND " if clause["where"] else f"{clause[0]} WHERE {wanted}"

    if ":PREDICTED]" in query:
        # One that names predictions itself sets them against the annotation.
        query = re.sub(r"\[(\w*):(PREDICTED)\]", relationship, query)
    elif settings.predicted:
        entity = r"CASE WHEN d.annotated THEN \1.entity ELSE \1.predictedEntity END"
        query = re.sub(r"\b(\w+)\.entity\b", entity if mixed else r"\1.predictedEntity", query)
        query = re.sub(r":Entity\b", f":{chosen('Entity')}", _GOLD.sub(relationship, query))
    return _CLAUSE.sub(narrowed, query) if conditions else query


def most_hops(ports_per_verb: int, window: int) -> int:
    """Two ports of an entity are joined by a path, which at most passes every port in the window."""
    return ports_per_verb * (window + 1) - 1


def _signature(verb: str, settings: CountSettings) -> str:
    signature = f"{name_in_cypher(verb, settings)} + '.' + {verb}.frame"
    if conditions := verb_conditions(verb, settings):
        return f"CASE WHEN {' AND '.join(conditions)} THEN {signature} ELSE '{SKIPPED}' END"
    return signature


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
