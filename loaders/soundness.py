"""Check a `Document` that a caller has built. The readers' own are sound by the way they are made."""

from dataclasses import replace
from typing import Any

from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import are_chains, rebuild_chains
from verbmotif.graph.document import PORT_SETS, ROLE_CHOICES, ROLES, Document, Edge, Mention, Port, Verb
from verbmotif.loaders import limits
from verbmotif.loaders.predictions import INPUT_RESOLVER, with_probabilities
from verbmotif.loaders.reading import ARGUMENTS, ReadReport
from verbmotif.support.errors import InputError

_WANTED = {
    "string": "text",
    "int": "an int",
    "double": "a float",
    "boolean": "True or False",
    "list": "a tuple of strings",
    "extra": "a dict of text, numbers and truth values, under names that are not those of its fields",
}


def sound(document: Document, report: ReadReport, file: str, line: int) -> Document:
    """The document with its edges as chains. The given one stays as it is."""
    try:
        _check(document)
    except ValueError as error:
        raise InputError(file, line, f"document {document.doc_id!r:.80}: {error}") from None
    ports = len(document.ports)
    limits.ID_BYTES.check(len(document.doc_id.encode()), file, line)
    limits.VERBS.check(len(document.verbs), file, line)
    limits.PORTS.check(ports, file, line)
    limits.MENTIONS.check(len(document.mentions), file, line)
    for verb in document.verbs:
        limits.check_verb(verb, file, line)

    def chains(edges: list[Edge]) -> list[Edge]:
        if are_chains(edges):
            return sorted(edges, key=lambda edge: edge.source)
        report.tally("document(s) have edges that form no chains, which were rebuilt", document.doc_id)
        return rebuild_chains(ports, edges)

    predicted = with_probabilities(chains(document.predicted))
    resolver = document.resolver or (INPUT_RESOLVER if predicted else "")
    return replace(document, edges=chains(document.edges), predicted=predicted, resolver=resolver)


def port_set_fault(document: Document) -> str | None:
    """A core table has no columns for P, so its links would be lost."""
    if document.port_set not in PORT_SETS:
        return f"the port set is {document.port_set[:40]!r}, but must be {' or '.join(PORT_SETS)}"
    if document.port_set == "core" and any(
        verb.predicate or "P" in [port.gram_fct for port in verb.ports] for verb in document.verbs
    ):
        return "a P port or a predicate needs the document's portSet (in Python, port_set) to be extended"
    return None


def _check(document: Document) -> None:
    _check_fields(document, Document, "")
    if not document.doc_id.strip():
        raise ValueError("doc_id is empty")
    if document.arguments not in ARGUMENTS:
        raise ValueError(f"arguments is {document.arguments!r}, but must be {' or '.join(ARGUMENTS)}")
    for name, model in ("verbs", Verb), ("edges", Edge), ("predicted", Edge), ("mentions", Mention):
        _check_parts(getattr(document, name), model, name)
    for idx, verb in enumerate(document.verbs):
        _check_parts(verb.ports, Port, f"verbs[{idx}].ports")
        if not verb.lemma:
            raise ValueError(f"verbs[{idx}] has no lemma")
        for port in verb.ports:
            if port.gram_fct not in list(ROLES):
                raise ValueError(
                    f"verbs[{idx}] has a port of role {port.gram_fct!r}, but roles are {ROLE_CHOICES}"
                )
    if cause := port_set_fault(document):
        raise ValueError(cause)
    ports = len(document.ports)
    for name in "edges", "predicted":
        for idx, edge in enumerate(getattr(document, name)):
            what = f"{name}[{idx}] leads from port {edge.source!r} to port {edge.target!r}"
            if not all(type(end) is int and 0 <= end < ports for end in (edge.source, edge.target)):
                raise ValueError(f"{what}, but its ends must be ints that count the {ports} ports from 0")
            if edge.source <= edge.target:
                raise ValueError(f"{what}, but must lead back to an earlier port")
            if edge.probability is not None and (name == "edges" or not 0 <= edge.probability <= 1):
                raise ValueError(f"{what}: only an edge in `predicted` has a probability, from 0 to 1")


def _check_parts(parts: Any, model: type, name: str) -> None:
    if not isinstance(parts, list):
        raise ValueError(f"{name} must be a list, not a {type(parts).__name__}")
    for idx, part in enumerate(parts):
        if not isinstance(part, model):
            raise ValueError(f"{name}[{idx}] must be a {model.__name__}, not a {type(part).__name__}")
        _check_fields(part, model, f"{name}[{idx}].")


def _check_fields(part: Any, model: type, where: str) -> None:
    for field, _, kind, _ in attributes(model):
        if not _fits(value := getattr(part, field), kind, model):
            raise ValueError(f"{where}{field} is {value!r:.60}, but must be {_WANTED[kind]}")


def _fits(value: Any, kind: str, model: type) -> bool:
    match kind:
        case "string":
            return isinstance(value, str) and value == value.encode(errors="replace").decode()
        case "int":
            return (value is None and model is not Mention) or (type(value) is int and not abs(value) >> 63)
        case "double":
            return value is None or isinstance(value, float | int)
        case "boolean":
            return isinstance(value, bool)
        case "list":
            return isinstance(value, tuple) and all(_fits(part, "string", model) for part in value)
    own = {attribute.name for attribute in attributes(model)} - {"extra"}
    return value is None or (
        isinstance(value, dict)
        and all(_fits(name, "string", model) and name not in own for name in value)
        and all(type(part) in (str, int, float, bool) for part in value.values())
    )
