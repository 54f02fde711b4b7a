"""Bringing an older store up to date. Each engine completes its own schema first, and then calls `migrate`."""

import logging
from collections import defaultdict
from typing import TypeVar

import pyarrow as pa

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Edge, Port, Verb
from verbmotif.graph.lexicon import animacy, entity_type, light_verbs
from verbmotif.graph.store.base import FORMAT, Store
from verbmotif.graph.store.corpus import Corpus, corpus_names, read_catalog
from verbmotif.graph.store.tables import KEY_BITS, model_parts

log = logging.getLogger("verbmotif")

T = TypeVar("T")

_ENDS = pa.schema(dict.fromkeys(("doc", "idx", "target"), pa.int64()))


def migrate(store: Store) -> None:
    """Fill the derived columns. The new format is stamped last, so a run that was cut short starts again."""
    for name in corpus_names(store):
        for part in Corpus(read_catalog(store, name), store, name).ranges(store.verbs_per_write):
            for fill in _FILLS:
                fill(part)
    store.execute(store.read_query("migration/done"), {"format": FORMAT})


def announce(store: Store) -> None:
    log.warning("brought %s up to store format %d, which earlier releases cannot open", store.name, FORMAT)


def _predicted_entities(part: Corpus) -> None:
    edges = defaultdict(list)
    for row in part.table(part.store.read_query("migration/predicted_ends"), _ENDS).to_pylist():
        edges[row["doc"]].append(Edge(row["idx"], row["target"]))
    part.execute(part.store.read_query("migration/own_entities"), room=1 << KEY_BITS)
    rows = []
    for doc, found in edges.items():
        entity = entities(1 + max(max(edge.source, edge.target) for edge in found), found)
        rows.append({"doc": doc, "base": doc << KEY_BITS, "entity": entity})
    if rows:
        part.store.execute(part.store.read_query("migration/set_entities"), {"rows": rows})


def _light_uses_and_types(part: Corpus) -> None:
    """Parts go by their `idx`, since a user's query may have left gaps."""
    tables = {label: part.parts(label) for label in ("Document", "Verb", "Port")}
    verbs: dict[int, dict[int, Verb]] = defaultdict(dict)
    ports: dict[int, dict[int, Port]] = defaultdict(dict)
    for row, verb in model_parts(tables, "Verb"):
        verbs[row["doc"]][row["idx"]] = verb
    for row, port in model_parts(tables, "Port"):
        ports[row["doc"]][row["idx"]] = port
        verbs[row["doc"]][row["verb"]].ports.append(port)
    light, types = [], []
    for row, document in model_parts(tables, "Document"):
        doc = row["doc"]
        keys = {"doc": doc, "base": doc << KEY_BITS}
        document.verbs = _by_place(verbs[doc], Verb(""))
        if document.verbs:
            light.append(keys | {"light": light_verbs(document)})
        if listed := _by_place(ports[doc], Port("")):
            types.append(
                keys | {"kind": list(map(entity_type, listed)), "animacy": list(map(animacy, listed))}
            )
    for name, rows in ("set_light", light), ("set_types", types):
        if rows:
            part.store.execute(part.store.read_query(f"migration/{name}"), {"rows": rows})


def _by_place(parts: dict[int, T], gap: T) -> list[T]:
    return [parts.get(idx, gap) for idx in range(1 + max((idx or 0 for idx in parts), default=-1))]


# One for each derived column that format 1 lacks. All run in every migration, so each must bear repeating.
_FILLS = (_predicted_entities, _light_uses_and_types)
