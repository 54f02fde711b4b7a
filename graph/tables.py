"""Documents as Arrow tables: the form that stores and batch folders take and give, and that analyses read.

`KINDS` declares them. A table has a column for each field of its model, and those that are derived here. The graph's
properties, the embedded schema and the queries that write and read back all follow from it.

Every table has `doc`, the document's number, and is sorted by it. All but Document have `idx`, a place within the
document: an edge's is its source port's, and an entity's its first port's. What is not known is null.

`start` and `stop` count code points in `Document.source`, and `stop` is the one after the last. They cover a sentence,
a verb's token, a port's head or a mention's span. They are null where a format has only tokens.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from itertools import chain, repeat
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.attributes import Attribute, attributes
from verbmotif.graph.chains import entities
from verbmotif.graph.document import ROLES, Document, Edge, Mention, Port, Verb
from verbmotif.graph.entities import Entity, entities_of, follows_predictions, gender_shown
from verbmotif.graph.identity import content_hashes, fingerprint
from verbmotif.graph.lexicon import animacy, entity_type, light_verbs
from verbmotif.graph.metadata import Metadata, extra_of, metadata_of
from verbmotif.graph.sentences import Sentence, put_sentences, sentences_of, token_spans

Tables = dict[str, pa.Table]
Columns = Mapping[str, Collection[str] | None]  # by label; None stands for all
# A column's values for one document and its parts.
Values = Callable[[Document, Sequence[Any]], Iterable[Any]]

# Room for the ports of the largest document below a document's number in a key.
KEY_BITS = 24
VERSION = version("verbmotif")

_INT, _STRING, _BOOL = pa.int64(), pa.string(), pa.bool_()
_TYPES = {
    "string": _STRING,
    "verbatim": _STRING,
    "extra": _STRING,
    "int": _INT,
    "double": pa.float64(),
    "boolean": _BOOL,
    "list": pa.list_(_STRING),
}
_OF_PREDICTIONS = 16  # the last characters of a checksum
_ROLE = {role: place for place, role in enumerate(ROLES)}


@dataclass(frozen=True)
class TableKind:
    """One table, and one label in the graph."""

    model: type
    parts: Callable[[Document], Sequence[Any]]
    relationship: str  # that leads to its nodes, or that it is
    derived: Mapping[str, tuple[pa.DataType, Values]] = field(default_factory=dict)
    elsewhere: Collection[str] = ()  # fields that other tables hold

    @cached_property
    def fields(self) -> dict[str, Attribute]:
        own = (one for one in attributes(self.model) if one.field not in self.elsewhere)
        return {"name" if one.field == "doc_id" else one.name: one for one in own}

    @cached_property
    def schema(self) -> pa.Schema:
        derived = {name: kind for name, (kind, _) in self.derived.items()}
        return pa.schema({"doc": _INT} | derived | {n: _TYPES[a.kind] for n, a in self.fields.items()})


def _each(value: Callable[[Any], Any]) -> Values:
    return lambda _, parts: map(value, parts)


def _offsets(end: int, places: Callable[[Document], Iterable[tuple[Any, Any]]]) -> tuple[pa.DataType, Values]:
    """Of the tokens at these sentences and places: where they start (0) or stop (1)."""

    def values(document: Document, parts: Sequence[Any]) -> Iterable[int | None]:
        if not (spans := token_spans(document)):
            return repeat(None, len(parts))
        return [
            spans[line][token][end]
            if line is not None
            and token is not None
            and 0 <= line < len(spans)
            and 0 <= token < len(spans[line])
            else None
            for line, token in places(document)
        ]

    return _INT, values


def _verb_tokens(document: Document) -> Iterator[tuple[Any, Any]]:
    return ((verb.sent_idx, verb.tok_idx) for verb in document.verbs)


def _port_tokens(document: Document) -> Iterator[tuple[Any, Any]]:
    return ((verb.sent_idx, port.tok_idx) for verb in document.verbs for port in verb.ports)


def _distances(document: Document, edges: Sequence[Edge]) -> list[int]:
    verb_of = document.port_verbs if edges else []
    return [verb_of[edge.source] - verb_of[edge.target] for edge in edges]


def _in_order(edges: list[Edge]) -> list[Edge]:
    return sorted(edges, key=attrgetter("source"))


_PLACE: dict[str, tuple[pa.DataType, Values]] = {"idx": (_INT, lambda _, parts: range(len(parts)))}
_ENDS = {
    "idx": (_INT, _each(attrgetter("source"))),
    "target": (_INT, _each(attrgetter("target"))),
    "distance": (_INT, _distances),
}
# Set once the tables are made: the hashes by `to_tables`, and the rest by whoever has read the document.
_LATER: tuple[pa.DataType, Values] = _STRING, lambda *_: [None]
# The folder or file that the user named, the path below it, and a hash of the bytes, options, code and models that
# made the document. By that hash, `load` skips the reading.
ORIGIN = ("input", "file", "madeFrom")

KINDS = {
    "Document": TableKind(
        Document,
        lambda document: [document],
        "",
        {
            "verbCount": (_INT, lambda document, _: [len(document.verbs)]),
            "fingerprint": (_INT, _each(fingerprint)),
            "version": (_STRING, lambda *_: [VERSION]),
            **dict.fromkeys(("digest", "checksum", *ORIGIN), _LATER),
        },
        elsewhere=("text", "trees", "source", "offsets", "extra"),
    ),
    "Metadata": TableKind(Metadata, lambda document: metadata_of(document.extra), "HAS_METADATA", _PLACE),
    "Sentence": TableKind(Sentence, sentences_of, "HAS_SENTENCE", _PLACE),
    "Verb": TableKind(
        Verb,
        attrgetter("verbs"),
        "HAS_VERB",
        {
            **_PLACE,
            **{name: (_STRING, _each(attrgetter(name))) for name in ("frame", "phrasal", "preposition")},
            # Not "label", which users may have given their verbs.
            "verbLabel": (_STRING, _each(attrgetter("label"))),
            "light": (_BOOL, lambda document, _: light_verbs(document)),
            "start": _offsets(0, _verb_tokens),
            "stop": _offsets(1, _verb_tokens),
        },
    ),
    "Port": TableKind(
        Port,
        attrgetter("ports"),
        "HAS_PORT",
        {
            **_PLACE,
            "verb": (_INT, lambda document, _: document.port_verbs),
            # The connected component over annotated edges, and over predicted ones however doubtful.
            "entity": (_INT, lambda document, ports: entities(len(ports), document.edges)),
            "predictedEntity": (_INT, lambda document, ports: entities(len(ports), document.predicted)),
            "role": (_INT, lambda _, ports: [_ROLE[port.gram_fct] for port in ports]),
            "participant": (_BOOL, _each(attrgetter("participant"))),
            "entityType": (
                _STRING,
                lambda d, ports: [entity_type(p, predicted=follows_predictions(d)) for p in ports],
            ),
            "animacy": (
                _STRING,
                lambda d, ports: [animacy(p, predicted=follows_predictions(d)) for p in ports],
            ),
            "personGender": (
                _STRING,
                lambda d, ports: [gender_shown(p, predicted=follows_predictions(d)) for p in ports],
            ),
            "start": _offsets(0, _port_tokens),
            "stop": _offsets(1, _port_tokens),
        },
    ),
    "Mention": TableKind(
        Mention,
        attrgetter("mentions"),
        "HAS_MENTION",
        {
            **_PLACE,
            "start": _offsets(0, lambda document: ((m.sent_idx, m.span_start) for m in document.mentions)),
            "stop": _offsets(1, lambda document: ((m.sent_idx, m.span_end - 1) for m in document.mentions)),
        },
    ),
    "Entity": TableKind(
        Entity, lambda document: entities_of(document, document.edges, predicted=False), "HAS_ENTITY"
    ),
    "PredictedEntity": TableKind(
        Entity,
        lambda document: entities_of(document, document.predicted, predicted=True),
        "HAS_PREDICTED_ENTITY",
    ),
    "COREF": TableKind(Edge, lambda document: _in_order(document.edges), "COREF", _ENDS),
    "PREDICTED": TableKind(Edge, lambda document: _in_order(document.predicted), "PREDICTED", _ENDS),
}
SCHEMAS = {label: kind.schema for label, kind in KINDS.items()}
ENTITIES = ("Entity", "PredictedEntity")
EDGES = {"COREF": "edges", "PREDICTED": "predicted"}  # with their fields of a document
# What a resolver writes beside its edges.
PREDICTIONS = {
    "Verb": ["predictedSpeaker"],
    "Port": ["predictedName", "predictedAliases", "predictedGender", "predictedType", "probability"],
}
# They say where a row belongs, and come with any choice of columns.
STRUCTURE = ("doc", "idx", "verb", "target")
# All that documents are made of again.
CONTENT: Columns = {label: list(kind.fields) for label, kind in KINDS.items() if label not in ENTITIES}
# What counts and searches ask for again and again. None of it is text, so any cache may keep it.
SKELETON: Columns = {
    "Document": ["annotated"],
    "Verb": [
        "frame",
        "lemma",
        "particle",
        "predicate",
        "preposition",
        "voice",
        "negated",
        "light",
        "modality",
    ],
    "Port": [
        *("role", "gramFct", "preposition", "entityType", "animacy", "participant"),
        *("entity", "predictedEntity", "personGender"),
    ],
    "COREF": [],
    "PREDICTED": ["probability"],
    **dict.fromkeys(ENTITIES, ("entityType", "gender", "main")),
}
_ALL: Columns = dict.fromkeys(KINDS)


def schema_of(label: str, columns: Collection[str] | None = None) -> pa.Schema:
    return pa.schema([f for f in SCHEMAS[label] if columns is None or f.name in (*columns, *STRUCTURE)])


def to_tables(documents: Sequence[Document], columns: Columns = _ALL) -> Tables:
    """The documents' tables, with `doc` counting from 0. Only whole tables have the hashes."""
    tables = {label: _table(label, names, documents) for label, names in columns.items()}
    return with_columns(tables, **hashes_of(tables)) if columns is _ALL else tables


def to_documents(tables: Tables) -> list[Document]:
    """The reverse of `to_tables`. Tables, columns and rows may be missing: what is there is numbered anew."""
    documents: dict[int, Document] = dict(_parts(tables, "Document", "doc"))
    verbs: dict[tuple[int, int], Verb] = {}
    for doc, idx, verb in _parts(tables, "Verb", "doc", "idx"):
        documents[doc].verbs.append(verbs.setdefault((doc, idx), verb))
    places, counts = dict[tuple[int, int], int](), defaultdict[int, int](int)
    for doc, idx, of_verb, port in _parts(tables, "Port", "doc", "idx", "verb"):
        verbs[doc, of_verb].ports.append(port)
        places[doc, idx], counts[doc] = counts[doc], counts[doc] + 1
    for label, name in EDGES.items():
        for doc, source, target, edge in _parts(tables, label, "doc", "idx", "target"):
            edge.source, edge.target = places.get((doc, source), -1), places.get((doc, target), -1)
            if min(edge.source, edge.target) >= 0:
                getattr(documents[doc], name).append(edge)
    for doc, mention in _parts(tables, "Mention", "doc"):
        documents[doc].mentions.append(mention)
    for doc, extra in extras_of(tables).items():
        documents[doc].extra = extra
    sentences = defaultdict[int, list[Sentence]](list)
    for doc, idx, sentence in _parts(tables, "Sentence", "doc", "idx"):
        # Verbs name their sentences by number, so those keep their places.
        sentences[doc] += [*[Sentence("")] * ((idx or 0) - len(sentences[doc])), sentence]
    for doc, own in sentences.items():
        put_sentences(documents[doc], own)
    return list(documents.values())


def extras_of(tables: Tables) -> dict[int, Any]:
    """`Document.extra`, by the `doc` of the documents that have one."""
    rows = defaultdict(list)
    for doc, row in _parts(tables, "Metadata", "doc"):
        rows[doc].append(row)
    return {doc: extra_of(own) for doc, own in rows.items()}


def hashes_of(tables: Tables) -> dict[str, list[str]]:
    """Each document's `digest` and `checksum`. Neither covers its name or its origin.

    The digest leaves out predictions and a cast list's corrections, so that loading the input again wipes neither. Its
    second half covers the source text, negation and modality, which earlier formats lack or have less of: a migration
    leaves it out.
    """

    def hashed(**columns: Iterable[str]) -> list[str]:
        parts = (tables[label].select(schema_of(label, list(own)).names) for label, own in columns.items())
        return content_hashes(tables["Document"]["doc"].to_numpy(), parts)

    read = {label: KINDS[label].fields.keys() - {"cast", *PREDICTIONS.get(label, ())} for label in KINDS}
    whole = {label: read[label] for label in ("Metadata", "Port", "Mention", "COREF")}
    own, said = KINDS["Document"].fields.keys() - {"name", "resolver", "parser"}, {"negated", "modality"}
    content = hashed(Document=own, Sentence=["tokens"], Verb=read["Verb"] - said, **whole)
    later = hashed(Sentence=["text", "before", "after", "offsets"], Verb=said)
    rest = hashed(
        Document=["resolver", "parser"], Sentence=["tree"], PREDICTED=read["PREDICTED"], **PREDICTIONS
    )
    parts = zip(content, later, hashed(Port=["cast"]), rest, strict=True)
    return {
        "digest": [a + b for a, b in zip(content, later, strict=True)],
        "checksum": [a[:16] + b[:8] + c[:8] + d[:_OF_PREDICTIONS] for a, b, c, d in parts],
    }


def alike_but_for_predictions(checksum: str, other: str) -> bool:
    return checksum[:-_OF_PREDICTIONS] == other[:-_OF_PREDICTIONS]


def with_columns(tables: Tables, **values: Sequence[Any]) -> Tables:
    """With other values in these columns of the Document table."""
    documents = tables["Document"]
    for name, column in values.items():
        place = documents.schema.get_field_index(name)
        documents = documents.set_column(place, name, pa.array(column, documents.schema[place].type))
    return tables | {"Document": documents}


def keys(table: pa.Table, column: str = "idx") -> pa.ChunkedArray:
    """Numbers, unique in a store, for the parts at these places in their documents."""
    return pc.add(pc.shift_left(table["doc"], KEY_BITS), table[column])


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


def _table(label: str, names: Collection[str] | None, documents: Sequence[Document]) -> pa.Table:
    kind, schema = KINDS[label], schema_of(label, names)
    own = list(map(kind.parts, documents))
    if not (parts := list(chain.from_iterable(own))):
        return schema.empty_table()
    derived = {name: list[Any]() for name in schema.names if name in kind.derived}
    for document, its_parts in zip(documents, own, strict=True):
        for name, values in derived.items() if its_parts else ():
            values += kind.derived[name][1](document, its_parts)
    columns = [np.repeat(np.arange(len(documents), dtype=np.int64), list(map(len, own)))]
    for name, column_type in zip(schema.names[1:], schema.types[1:], strict=True):
        if name in derived:
            # The frame of a verb without ports is known: it is "".
            columns.append(_array(derived[name], column_type, "verbatim" if name == "frame" else ""))
        else:
            attribute = kind.fields[name]
            columns.append(_array(list(map(attrgetter(attribute.field), parts)), column_type, attribute.kind))
    return pa.table(columns, schema=schema)


def _array(values: list[Any], column_type: pa.DataType, kind: str) -> pa.Array:
    if kind == "extra" and values.count(None) < len(values):
        return pa.array([json.dumps(value) if value else None for value in values], _STRING)
    unknown = () if kind == "verbatim" else ("", ())
    # Most columns are constant in a format that lacks their field.
    if values[0] == values[-1] and values.count(values[0]) == len(values):
        if values[0] is None or values[0] in unknown:
            return pa.nulls(len(values), column_type)
        return pa.repeat(pa.scalar(values[0], column_type), len(values))
    if unknown and column_type in (_STRING, _TYPES["list"]) and not all(values):
        values = [value or None for value in values]
    return pa.array(values, column_type)


def _parts(tables: Tables, label: str, *places: str) -> Iterator[Any]:
    """For each row of one table, its values in the columns `places`, and then its model."""
    if label not in tables:
        return iter(())
    kind, table = KINDS[label], tables[label]
    present = {name: one for name, one in kind.fields.items() if name in table.column_names}
    names = [one.field for one in present.values()]
    columns = [_values(table[name], one.kind) for name, one in present.items()]
    ends = (-1, -1) if kind.model is Edge else ()
    rows = zip(*columns, strict=True) if columns else repeat((), len(table))
    made = (kind.model(*ends, **dict(zip(names, row, strict=True))) for row in rows)
    return zip(*(table[name].to_pylist() for name in places), made, strict=True)


def _values(column: pa.ChunkedArray, kind: str) -> Iterable[Any]:
    values = (column.fill_null("") if kind == "string" else column).to_pylist()
    if kind == "list":
        return [tuple(value or ()) for value in values]
    return [json.loads(value) if value else None for value in values] if kind == "extra" else values
