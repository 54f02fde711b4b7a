"""The events table: a row for each port, with who did or underwent what, and where the text says so."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph import entity_choice
from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Port
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entities import ID_SIGN, entities_of, follows_predictions
from verbmotif.graph.sentences import Span, sentences_of, token_spans
from verbmotif.graph.tables import CONTENT, to_documents
from verbmotif.motifs.counting.filters import verb_name
from verbmotif.motifs.search.concordance import chosen_edges
from verbmotif.motifs.settings import CountSettings

_TEXT, _INT, _BOOL = pa.string(), pa.int64(), pa.bool_()
COLUMNS = pa.schema(
    {
        "document": _TEXT,
        "event": _INT,
        "verb": _TEXT,
        "lemma": _TEXT,
        "negated": _BOOL,
        "modality": _TEXT,
        "voice": _TEXT,
        "role": _TEXT,
        "preposition": _TEXT,
        "phrase": _TEXT,
        "verb_start": _INT,
        "start": _INT,
        "entity": _TEXT,
        "name": _TEXT,
        "entity_type": _TEXT,
        "gender": _TEXT,
        "main": _BOOL,
        "probability": pa.float64(),
        "speaker": _TEXT,
        "sentence": _TEXT,
    }
)
# What one document's table has besides, by the names that a passage's mentions have for them.
COMPARING = {
    "port": "port",
    "word": "word",
    "sentence": "sentence_idx",
    "gold": "gold",
    "predicted": "predicted",
    "antecedent": "antecedent",
    "probability": "link_probability",
    "verdict": "verdict",
}
_OF_KINDS = {
    ("integer",): _INT,
    ("real",): pa.float64(),
    ("integer", "real"): pa.float64(),
    ("boolean",): _BOOL,
}
_READ = {label: names for label, names in CONTENT.items() if label != "Mention"}
_VERBS_AT_ONCE = 20_000


def event_tables(documents: DocumentSet, settings: CountSettings) -> Iterator[pa.Table]:
    """In parts, by the documents' names and then in text order. The first is empty, and all have the same columns."""
    metadata = _metadata_types(documents)
    # A column of the documents that has the name of one of ours is told apart as `--where` does it.
    taken = {*COLUMNS.names, *COMPARING.values()}
    own = [pa.field(f"document.{name}" if name in taken else name, kind) for name, kind in metadata.items()]
    schema = pa.schema([*COLUMNS, *own])
    yield schema.empty_table()
    catalog = documents.catalog.sort_values("name")
    for _, part in catalog.groupby((catalog["verbs"] + 10).cumsum() // _VERBS_AT_ONCE):
        rows, some = [], documents.numbered(part["seq"])
        read = zip(to_documents(some.tables(_READ)), chosen_ports(some), strict=False)
        for document, chosen in sorted(read, key=lambda both: both[0].doc_id):
            given: dict[str, Any] = {"genre": document.genre or None} | (document.extra or {})
            values = [_as(given.get(name), kind) for name, kind in metadata.items()]
            rows += [(*row, *values) for row in _rows(document, settings, chosen)]
        if rows:
            columns = zip(zip(*rows, strict=True), schema.types, strict=True)
            yield pa.table([pa.array(column, kind) for column, kind in columns], schema=schema)


def as_frame(parts: Iterable[pa.Table]) -> pd.DataFrame:
    return pa.concat_tables(parts).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def chosen_ports(documents: DocumentSet) -> Iterable[Iterator[bool]]:
    """For each document, whether each port's entity meets the conditions."""
    if not documents.entities:
        return repeat(repeat(True))
    tables = documents.tables(entity_choice.COLUMNS)
    starts = tables["Port"]["doc"].to_numpy().searchsorted(documents.seq[1:])
    return map(iter, np.split(documents.entities.ports(tables), starts))


def _metadata_types(documents: DocumentSet) -> dict[str, pa.DataType]:
    kinds: dict[str, set[str]] = {"genre": {"text"}} if documents.catalog["genre"].ne("").any() else {}
    for part in documents.ranges():
        for row in (
            part.read("Metadata", ["name", "kind"]).group_by(["name", "kind"]).aggregate([]).to_pylist()
        ):
            kinds.setdefault(row["name"] or "", set()).add(row["kind"])
    return {name: _OF_KINDS.get(tuple(sorted(kinds[name])), _TEXT) for name in sorted(kinds)}


def _as(value: Any, kind: pa.DataType) -> Any:
    return value if value is None or kind in (_INT, _BOOL) else str(value) if kind == _TEXT else float(value)


def _rows(document: Document, settings: CountSettings, chosen: Iterator[bool]) -> Iterator[tuple[Any, ...]]:
    predicted = follows_predictions(document, settings.chains)
    edges = chosen_edges(document, settings)
    described = {own.idx: own for own in entities_of(document, edges, predicted=predicted, lone=True)}
    firsts = iter(entities(len(document.ports), edges))
    spans, sentences = token_spans(document), [sentence.text for sentence in sentences_of(document)]
    for idx, verb in enumerate(document.verbs):
        line = -1 if verb.sent_idx is None else verb.sent_idx
        tokens = spans[line] if 0 <= line < len(spans) else []
        said = idx, verb_name(verb, settings), verb.lemma, verb.negated, verb.modality, verb.voice
        speaker = verb.said_by
        for port in verb.ports:
            entity = described[next(firsts)]
            if next(chosen) and (not settings.modality or verb.modality in settings.modality):
                yield (
                    document.doc_id,
                    *said,
                    port.gram_fct,
                    port.preposition,
                    _phrase(port, tokens, document.source),
                    _start(tokens, verb.tok_idx),
                    _start(tokens, port.tok_idx),
                    f"{document.doc_id}{ID_SIGN}{entity.idx}",
                    entity.name,
                    entity.entity_type,
                    entity.gender,
                    entity.main,
                    port.probability if predicted else None,
                    speaker,
                    sentences[line] or "" if 0 <= line < len(sentences) else "",
                )


def _start(tokens: list[Span], place: int | None) -> int | None:
    return tokens[place][0] if place is not None and 0 <= place < len(tokens) else None


def _phrase(port: Port, tokens: list[Span], source: str) -> str:
    """As written, where that is known."""
    first = -1 if port.phrase_start is None else port.phrase_start
    last = first + port.phrase.count(" ")
    known = port.phrase and 0 <= first <= last < len(tokens)
    return source[tokens[first][0] : tokens[last][1]] if known else port.phrase or port.tok or port.lemma
