"""How a document is told from others: by its id in a store, its story anywhere, and its exact content."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import entities
from verbmotif.graph.document import ROLES, Document
from verbmotif.support.hashing import hex_digest

# Below this, different stories can have the same verbs by chance.
_TELLING_VERBS = 5
# What stores of format 1 hash, in their order. Never change these: every stored document would look changed.
_RELEASED = {
    "Document": "doc_id annotated genre text arguments extra",
    "Verb": "frame phrasal lemma tok pos voice stanf_label verb_rels sent_idx tok_idx governor particle negated "
    "speaker addressee extra",
    "Port": "participant gram_fct tok lemma pos ner stanf_label tok_idx upos number person gender determiner "
    "possessor coordinated phrase phrase_start propagated sem_class extra",
    "Mention": "coref_chain sent_idx tok_idx span_start span_end phrase tok lemma pos upos ner stanf_label number "
    "person gender sem_class is_argument",
    "COREF": "coref_chain repres verb_rel is_same_arg probability extra",
}
# Documents that were stored without their trees must not look changed.
_UNHASHED = ("resolver", "trees")
_VALUES = {label: attrgetter(*names.split()) for label, names in _RELEASED.items()}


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
    ports, verb_of = document.ports, document.port_verbs
    entity = entities(len(ports), document.edges)
    own, of_verb, of_port, of_mention, of_edge = _VALUES.values()
    rows = {
        "Verb": [(i, *of_verb(verb)) for i, verb in enumerate(document.verbs)],
        "Port": [
            (i, verb_of[i], entity[i], ROLES.index(p.gram_fct), *of_port(p)) for i, p in enumerate(ports)
        ],
        "Mention": [(i, *of_mention(mention)) for i, mention in enumerate(document.mentions)],
        "COREF": [
            (e.source, e.target, verb_of[e.source] - verb_of[e.target], *of_edge(e)) for e in document.edges
        ],
    }
    parts: list[Sequence[Any]] = [[document], document.verbs, ports, document.mentions, document.edges]
    for label, of_label in zip(_RELEASED, parts, strict=True):
        rows |= _later_fields(label, of_label)
    return hex_digest(json.dumps([own(document), rows], sort_keys=True), 16)


def checksum(document: Document, its_digest: str) -> str:
    """Of all that a store gives back: what the digest covers, the predictions and the trees."""
    # A store keeps no order of edges.
    edges, predicted = (sorted(of, key=attrgetter("source")) for of in (document.edges, document.predicted))
    if edges != document.edges:
        its_digest = digest(replace(document, edges=edges))
    *_, of_edge = _VALUES.values()
    # It gives a probability of 1 back as 1.0.
    rows = [[e.source, e.target, *(float(v) if type(v) is int else v for v in of_edge(e))] for e in predicted]
    return hex_digest(json.dumps([its_digest, document.resolver, document.trees, rows], sort_keys=True), 8)


def _later_fields(label: str, parts: Sequence[Any]) -> dict[str, list[Any]]:
    """The values of each field that format 1 lacks, unless all are at its default."""
    hashed = (*_RELEASED[label].split(), *_UNHASHED)
    model: type = type(parts[0]) if parts else Document
    later = [a for a in attributes(model) if a.field not in hashed]
    columns = ((a, [getattr(part, a.field) for part in parts]) for a in later)
    return {f"{label}.{a.field}": values for a, values in columns if values.count(a.default) < len(values)}
