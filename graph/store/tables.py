"""Documents as Arrow tables, one for each kind of node and edge: the form that both stores take and give.

Every table has `doc`, the document's `seq`, and all but Document have `idx`, a place within the document.
An edge's `idx` is its source port's, and an entity's its first port's.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.attributes import attributes
from verbmotif.graph.document import Document, Edge
from verbmotif.graph.identity import checksum, digests, fingerprint
from verbmotif.graph.lexicon import described, light_verbs
from verbmotif.graph.parts import MODELS, Parts, is_constant, parts_of
from verbmotif.graph.store.entity_nodes import entities_of
from verbmotif.graph.store.sentences import sentences

Tables = dict[str, pa.Table]

# Derived from the edges of that type, and never read back.
ENTITIES = {"Entity": "COREF", "PredictedEntity": "PREDICTED"}
# Room for the ports of the largest document below a document's number in a key.
KEY_BITS = 24

_INT, _STRING = pa.int64(), pa.string()
_TYPES = {
    "string": _STRING,
    "extra": _STRING,
    "int": _INT,
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "list": pa.list_(_STRING),
}
_EDGE_COLUMNS = {"idx": _INT, "target": _INT, "distance": _INT}
_ENTITY_COLUMNS = {"doc": _INT, "idx": _INT, "name": _STRING, "entityType": _STRING, "events": _TYPES["list"]}
_DERIVED = {
    "Document": {"verbCount": _INT, "digest": _STRING, "fingerprint": _INT, "checksum": _STRING},
    "Verb": {"idx": _INT, "frame": _STRING, "phrasal": _STRING, "preposition": _STRING, "light": pa.bool_()},
    "Port": {
        "idx": _INT,
        "verb": _INT,
        "entity": _INT,
        "predictedEntity": _INT,
        "role": _INT,
        "participant": pa.bool_(),
        "entityType": _STRING,
        "animacy": _STRING,
    },
    "Mention": {"idx": _INT},
    "COREF": _EDGE_COLUMNS,
    "PREDICTED": _EDGE_COLUMNS,
}
SCHEMAS = {
    label: pa.schema({"doc": _INT, **_DERIVED[label], **{a.name: _TYPES[a.kind] for a in attributes(model)}})
    for label, model in MODELS.items()
} | dict.fromkeys(ENTITIES, pa.schema(_ENTITY_COLUMNS))


def to_tables(documents: Sequence[Document], labels: Iterable[str] = SCHEMAS) -> Tables:
    """The documents' tables, with `doc` counting from 0."""
    parts = parts_of(documents)
    return {label: _table(label, documents, parts) for label in labels}


def to_documents(tables: Tables) -> list[Document]:
    """The reverse of `to_tables`, in the order of `doc`."""
    documents: dict[int, Document] = {row["doc"]: part for row, part in model_parts(tables, "Document")}
    for row, verb in model_parts(tables, "Verb"):
        documents[row["doc"]].verbs.append(verb)
    for row, port in model_parts(tables, "Port"):
        documents[row["doc"]].verbs[row["verb"]].ports.append(port)
    for label, field in (("COREF", "edges"), ("PREDICTED", "predicted"), ("Mention", "mentions")):
        for row, part in model_parts(tables, label):
            getattr(documents[row["doc"]], field).append(part)
    return list(documents.values())


def select(tables: Tables, numbers: Sequence[int]) -> Tables:
    """Only the documents with these `doc` numbers, renumbered from 0."""
    wanted = pa.array(numbers, _INT)
    selected = {}
    for label, table in tables.items():
        place = pc.index_in(table["doc"], wanted).cast(_INT)
        selected[label] = table.set_column(0, "doc", place).filter(pc.is_valid(place))
    return selected


def join(parts: Sequence[Tables]) -> Tables:
    """Several sets of tables as one, with `doc` counting on."""
    shifted, first = defaultdict(list), 0
    for part in parts:
        for label, table in part.items():
            shifted[label].append(table.set_column(0, "doc", pc.add(table["doc"], first)))
        first += len(part["Document"])
    return {label: pa.concat_tables(tables) for label, tables in shifted.items()}


def place(tables: Tables, corpus: str, first_seq: int) -> Tables:
    """The tables with the properties that only a store has, most of which depend on where the documents go."""
    placed = {label: t.set_column(0, "doc", pc.add(t["doc"], first_seq)) for label, t in tables.items()}
    documents, ports = placed["Document"].rename_columns({"docId": "name"}), placed["Port"]
    names = documents["name"]
    placed["Document"] = (
        documents.append_column("id", pc.binary_join_element_wise(corpus, names, "/"))
        .append_column("corpus", pa.repeat(corpus, len(names)))
        .append_column("seq", documents["doc"])
    )
    # Unique in the store, so that `p.entity = q.entity` never joins two documents.
    for name in ("entity", "predictedEntity"):
        ports = ports.set_column(ports.column_names.index(name), name, keys(ports, name))
    placed["Port"] = ports
    for label in ENTITIES:
        placed[label] = placed[label].append_column("entity", keys(placed[label]))
    # Added this late, the copies pass neither between processes nor to a learner.
    verbs = placed["Verb"]
    placed["Verb"] = verbs.append_column("sentence", pa.array(sentences(documents, verbs), _STRING))
    return placed


def keys(table: pa.Table, column: str = "idx") -> pa.ChunkedArray:
    """Numbers, unique in a store, for the parts at these places in their documents."""
    return pc.add(pc.shift_left(table["doc"], KEY_BITS), table[column])


def _table(label: str, documents: Sequence[Document], parts: dict[str, Parts]) -> pa.Table:
    schema, columns = SCHEMAS[label], list[Sequence[Any]]()
    if label in ENTITIES:
        edges = parts[ENTITIES[label]]
        found = list(map(entities_of, documents, map(edges.parts.__getitem__, edges.slices)))
        counts, columns = list(map(len, found)), list(zip(*chain.from_iterable(found), strict=True))
    elif sum(counts := parts[label].counts):
        own = _own_columns(label, documents, parts)
        columns = [own[name] if name in own else parts[label][name] for name in _DERIVED[label]]
        columns += [parts[label][attribute.field] for attribute in attributes(MODELS[label])]
    if not columns:
        return schema.empty_table()
    doc = np.repeat(np.arange(len(documents), dtype=np.int64), counts)
    return pa.table([doc, *map(_array, columns, list(schema)[1:])], schema=schema)


def _own_columns(
    label: str, documents: Sequence[Document], parts: dict[str, Parts]
) -> dict[str, Sequence[Any]]:
    """Those that only a store has."""
    if label == "Document":
        return {
            "verbCount": parts["Verb"].counts,
            "digest": (hashed := digests(parts)),
            "fingerprint": list(map(fingerprint, documents)),
            "checksum": list(map(checksum, documents, hashed)),
        }
    if label == "Verb":
        return {"light": list(chain.from_iterable(map(light_verbs, documents)))}
    if label == "Port":
        ports = parts[label]
        kinds, animacies = zip(*described(ports.parts), strict=True)
        return {"predictedEntity": ports["predicted_entity"], "entityType": kinds, "animacy": animacies}
    return {}


def _array(values: Sequence[Any], field: pa.Field) -> pa.Array:
    if field.name == "extra" and values.count(None) < len(values):
        return pa.array([None if value is None else json.dumps(value) for value in values], _STRING)
    # An unknown value is null in the graph, but the frame of a verb without ports is known: it is "".
    unknown = ("", ()) if field.name != "frame" else ()
    if is_constant(values):
        if values[0] is None or values[0] in unknown:
            return pa.nulls(len(values), field.type)
        return pa.repeat(pa.scalar(values[0], field.type), len(values))
    if unknown and field.type in (_STRING, _TYPES["list"]) and not all(values):
        values = [value or None for value in values]
    return pa.array(values, field.type)


def model_parts(tables: Tables, label: str) -> Iterable[tuple[dict[str, Any], Any]]:
    """Each row of one table in order, with its document, verb, port, mention or edge."""
    model, table = MODELS[label], tables[label]
    order = [(name, "ascending") for name in ("doc", "idx") if name in table.column_names]
    for row in table.sort_by(order).to_pylist():
        values = {"source": row["idx"], "target": row["target"]} if model is Edge else {}
        for attribute in attributes(model):
            value = row[attribute.name]
            if attribute.kind == "string":
                value = value or ""
            elif attribute.kind == "list":
                value = tuple(value or ())
            elif attribute.kind == "extra":
                value = json.loads(value) if value else None
            values[attribute.field] = value
        yield row, model(**values)
