"""Bringing an older store up to date. Each engine completes its own schema first, and then calls `migrate`."""

import logging
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

import pyarrow as pa

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge, Port, Verb
from verbmotif.graph.lexicon import animacy, entity_type, light_verbs
from verbmotif.graph.store.base import FORMAT, Store
from verbmotif.graph.store.corpus import Corpus, corpus_names, read_catalog
from verbmotif.graph.store.entity_nodes import entities_of
from verbmotif.graph.store.records import on_predicted_entities
from verbmotif.graph.store.sentences import sentences
from verbmotif.graph.store.tables import ENTITIES, KEY_BITS, Tables, model_parts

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
        rows.append(_keys(doc) | {"entity": entity})
    _write(part, "set_entities", rows)


def _from_documents(part: Corpus) -> None:
    """What follows from the documents themselves, which are read once for all of it."""
    tables = {label: part.parts(label) for label in ("Document", "Verb", "Port", *ENTITIES.values())}
    documents = _documents(tables)
    _light_uses_and_types(part, documents)
    _sentences(part, tables)
    _entity_nodes(part, documents)


def _documents(tables: Tables) -> dict[int, Document]:
    """Verbs and ports are at their `idx`, with blanks where a user's query has left gaps."""
    verbs: dict[int, dict[int, Verb]] = defaultdict(dict)
    for row, verb in model_parts(tables, "Verb"):
        verbs[row["doc"]][row["idx"]] = verb
    documents = {row["doc"]: document for row, document in model_parts(tables, "Document")}
    places: dict[int, int] = defaultdict(int)
    for row, port in model_parts(tables, "Port"):
        doc, idx = row["doc"], row["idx"] or 0
        verbs[doc][row["verb"]].ports += [Port("")] * (idx - places[doc]) + [port]
        places[doc] = idx + 1
    for doc, document in documents.items():
        document.verbs = _by_place(verbs[doc], Verb(""))
    for label, field in ("COREF", "edges"), ("PREDICTED", "predicted"):
        for row, edge in model_parts(tables, label):
            if max(edge.source, edge.target) < places[row["doc"]]:
                getattr(documents[row["doc"]], field).append(edge)
    return documents


def _light_uses_and_types(part: Corpus, documents: dict[int, Document]) -> None:
    light, types = [], []
    for doc, document in documents.items():
        if document.verbs:
            light.append(_keys(doc) | {"light": light_verbs(document)})
        if ports := document.ports:
            types.append(
                _keys(doc) | {"kind": list(map(entity_type, ports)), "animacy": list(map(animacy, ports))}
            )
    _write(part, "set_light", light)
    _write(part, "set_types", types)


def _sentences(part: Corpus, tables: Tables) -> None:
    verbs = tables["Verb"]
    found: dict[int, dict[int, str]] = defaultdict(dict)
    places = verbs["doc"].to_pylist(), verbs["idx"].to_pylist()
    for doc, idx, sentence in zip(*places, sentences(tables["Document"], verbs), strict=True):
        found[doc][idx] = sentence or ""
    _write(part, "set_sentences", [_keys(doc) | {"sentence": _by_place(found[doc], "")} for doc in found])


def _entity_nodes(part: Corpus, documents: dict[int, Document]) -> None:
    for field, adapt in ("edges", str), ("predicted", on_predicted_entities):
        part.execute(adapt(part.store.read_query("migration/clear_entities")))
        rows = [
            {"doc": doc, "entity": (doc << KEY_BITS) + entity.idx, **entity._asdict()}
            for doc, document in documents.items()
            for entity in entities_of(document, getattr(document, field))
        ]
        _write(part, "add_entities", rows, adapt)


def _keys(doc: int) -> dict[str, Any]:
    return {"doc": doc, "base": doc << KEY_BITS}


def _write(part: Corpus, name: str, rows: list[dict[str, Any]], adapt: Callable[[str], str] = str) -> None:
    if rows:
        part.store.execute(adapt(part.store.read_query(f"migration/{name}")), {"rows": rows})


def _by_place(parts: dict[int, T], gap: T) -> list[T]:
    return [parts.get(idx, gap) for idx in range(1 + max((idx or 0 for idx in parts), default=-1))]


# They derive what format 1 lacks. All run in every migration, so each must bear repeating.
_FILLS = (_predicted_entities, _from_documents)
