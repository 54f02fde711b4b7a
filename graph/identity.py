"""How a document is told from others: by its id in a store, its story anywhere, and its exact content."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from json.encoder import encode_basestring_ascii
from operator import attrgetter
from typing import Any

from verbmotif.graph.attributes import attributes
from verbmotif.graph.document import Document
from verbmotif.graph.parts import Parts, is_constant, parts_of
from verbmotif.support.hashing import hex_digest

# Below this, different stories can have the same verbs by chance.
_TELLING_VERBS = 5
# What stores of format 1 hash, in their order. Never change these: every stored document would look changed.
_RELEASED = {
    "Document": "doc_id annotated genre text arguments extra",
    "Verb": "idx frame phrasal lemma tok pos voice stanf_label verb_rels sent_idx tok_idx governor particle "
    "negated speaker addressee extra",
    "Port": "idx verb entity role participant gram_fct tok lemma pos ner stanf_label tok_idx upos number person "
    "gender determiner possessor coordinated phrase phrase_start propagated sem_class extra",
    "Mention": "idx coref_chain sent_idx tok_idx span_start span_end phrase tok lemma pos upos ner stanf_label "
    "number person gender sem_class is_argument",
    "COREF": "source target distance coref_chain repres verb_rel is_same_arg probability extra",
}
# Documents that were stored without their trees must not look changed.
_UNHASHED = ("resolver", "trees")
_OF_EDGE = attrgetter(*_RELEASED["COREF"].split()[3:])
_json = json.JSONEncoder(sort_keys=True).encode


def document_id(corpus: str, name: str) -> str:
    """`Document.id` in the graph. A corpus name has no slash, so this is unique."""
    return f"{corpus}/{name}"


def fingerprint(document: Document) -> int:
    """The same number for the same story, whatever its id, source format, port set or coreference annotation."""
    verbs = document.verbs
    if document.port_set != "core":
        verbs = [verb for verb in verbs if not verb.predicate and verb.frame != "P"]
    parts = [f"{verb.lemma} {verb.sent_idx} {verb.tok_idx}" for verb in verbs]
    parts += [port.gram_fct + port.tok for verb in verbs for port in verb.ports if port.gram_fct != "P"]
    if len(verbs) < _TELLING_VERBS:
        parts.append(document.text or document.doc_id)
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest(), signed=True)


def digest(document: Document) -> str:
    """Changes with any of the content. Predictions stay out, so that loading the input again does not wipe them."""
    return digests(parts_of([document]))[0]


def digests(parts: dict[str, Parts]) -> list[str]:
    """Each hashes the JSON `[the document's values, {label: rows}]`, which is written a column at a time."""
    members: list[dict[str, str]] = [{} for _ in parts["Document"].parts]
    for label, released in _RELEASED.items():
        of_label, names = parts[label], released.split()
        if label != "Document":
            rows = _json_rows(of_label, names)
            for found, own in zip(members, of_label.slices, strict=True):
                found[label] = f"[[{'], ['.join(rows[own])}]]" if own.stop > own.start else "[]"
        # A field that format 1 lacks counts only in the documents that set it.
        for field, _, _, default in attributes(of_label.model):
            if field not in (*names, *_UNHASHED) and of_label[field].count(default) < len(of_label):
                for found, own in zip(members, of_label.slices, strict=True):
                    if (values := of_label[field][own]).count(default) < len(values):
                        found[f"{label}.{field}"] = _json(values)
    heads = _json_rows(parts["Document"], _RELEASED["Document"].split())
    bodies = (", ".join([f'"{key}": {found[key]}' for key in sorted(found)]) for found in members)
    return [hex_digest(f"[[{head}], {{{body}}}]", 16) for head, body in zip(heads, bodies, strict=True)]


def checksum(document: Document, its_digest: str) -> str:
    """Of all that a store gives back: what the digest covers, the predictions and the trees."""
    # A store keeps no order of edges.
    edges, predicted = (sorted(of, key=attrgetter("source")) for of in (document.edges, document.predicted))
    if edges != document.edges:
        its_digest = digest(replace(document, edges=edges))
    # It gives a probability of 1 back as 1.0.
    rows = [
        [e.source, e.target, *(float(v) if type(v) is int else v for v in _OF_EDGE(e))] for e in predicted
    ]
    return hex_digest(json.dumps([its_digest, document.resolver, document.trees, rows], sort_keys=True), 8)


def _json_rows(parts: Parts, names: list[str]) -> list[str]:
    """Each part's values as a JSON list without its brackets. Neighbouring constants are written once."""
    if not parts:
        return []
    columns: list[Iterable[str]] = []
    constants: list[str] = []
    for name in names:
        texts = _json_column(parts[name], name)
        if isinstance(texts, str):
            constants.append(texts)
        else:
            columns += [repeat(", ".join(constants), len(parts))] * bool(constants) + [texts]
            constants = []
    columns += [repeat(", ".join(constants), len(parts))] * bool(constants)
    return list(map(", ".join, zip(*columns, strict=True)))


def _json_column(values: Sequence[Any], name: str) -> str | Iterable[str]:
    """One text if it stands for all values."""
    # Only here can equal values be written differently, as 1 and 1.0 are.
    if name in ("extra", "probability") and values.count(None) < len(values):
        return map(_json, values)
    if is_constant(values):
        return _json(values[0])
    if isinstance(values[0], str):
        return map(encode_basestring_ascii, values)
    texts = {value: str(value) if type(value) is int else _json(value) for value in set(values)}
    return map(texts.__getitem__, values)
