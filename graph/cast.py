"""A user's corrections of who is who, and how they find their entities again after a text was edited."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from verbmotif.graph.chains import entities, rebuild_chains
from verbmotif.graph.document import Document, Edge
from verbmotif.graph.entities import Entity, corrected, entities_of, follows_predictions, says_more
from verbmotif.graph.names import FEMALE, MALE, full_name
from verbmotif.support.errors import InputError
from verbmotif.support.hashing import hex_digest

_AND, _AS = " + ", " = "
_FOUND = re.compile(rf"(.*?) \{{([a-z ]*)\b([0-9a-f]{{8}})\}}(?:{re.escape(_AND)}|{_AS}|$)", re.DOTALL)


class Found(NamedTuple):
    """An entity before any correction. A cell that differs from this is one that the user has edited."""

    name: str
    gender: str = ""
    entity_type: str = ""
    main: bool = False
    anchor: str = ""  # of its first port

    def __str__(self) -> str:
        words = [self.gender, self.entity_type, "main" * self.main, self.anchor]
        return f"{self.name} {{{' '.join(filter(None, words))}}}"


def read_found(cell: str) -> list[Found]:
    """A cell names several if they were joined. One that somebody has typed is just a name."""
    found = []
    for name, between, anchor in _FOUND.findall(cell):
        words = between.split()
        gender = next((word for word in words if word in (FEMALE, MALE)), "")
        kind = next((word for word in words if word not in (gender, "main")), "")
        found.append(Found(name, gender, kind, "main" in words, anchor))
    return found or [Found(cell)]


def corrected_cell(said: dict[str, Any]) -> str:
    """For an entity that a cast list has spoken of. It ends with the `person` that follows from a new name."""
    person = "" if "person" in said else full_name(str(said.get("name", "")))
    return f"{said['found']}{_AS * bool(person)}{person}" if "found" in said else ""


def written_person(cell: str) -> str:
    """That end of a `corrected_cell`."""
    return "".join(cell.split(f"}}{_AS}")[1:][-1:])


def anchor(line: str | None, sentence: int | None, verb: int | None, token: int | None, role: str) -> str:
    """For a port, from its sentence's tokens and its place among them. Edits elsewhere leave it alone."""
    return hex_digest(ascii((line or sentence, verb, token, role)), 4)


def _as_found(document: Document, described: Sequence[Entity]) -> Iterator[Found]:
    lines, ports = dict(enumerate(document.text.split("\n"))), document.ports
    verbs = [verb for verb in document.verbs for _ in verb.ports]
    for entity in described:
        port, verb = ports[entity.idx], verbs[entity.idx]
        own = anchor(lines.get(verb.sent_idx), verb.sent_idx, verb.tok_idx, port.tok_idx, port.gram_fct)  # type: ignore[arg-type]
        yield Found(entity.name, entity.gender, entity.entity_type, entity.main, own)


@dataclass(frozen=True, eq=False)
class Correction:
    """What one row of a cast list says of one entity, or of all that have a name."""

    file: str
    line: int
    documents: str  # an id, or a pattern with *
    found: Found
    values: dict[str, Any]  # by the fields of `Entity`
    is_general: bool = False  # it has a pattern, and yields to a row for one document


@dataclass
class _Member:
    entity: Entity
    found: Found
    values: dict[str, Any] = field(default_factory=dict)
    said_by: dict[str, Correction] = field(default_factory=dict)

    def take(self, correction: Correction) -> None:
        for name, value in correction.values.items():
            other = self.said_by.get(name)
            if other and other.is_general == correction.is_general and self.values[name] != value:
                cause = f"this row and line {other.line} give {self.entity.name!r} another {name}: keep one"
                raise InputError(correction.file, correction.line, cause)
            self.values[name], self.said_by[name] = value, correction

    @property
    def identity(self) -> str:
        entity = corrected(self.entity, self.values)
        return entity.person or entity.name


def with_corrections(
    document: Document, corrections: Sequence[Correction]
) -> tuple[Document, set[Correction]]:
    """A corrected copy, and those of the corrections that fit. Gold chains get names and ids, but no edges."""
    predicted = follows_predictions(document)
    edges = document.predicted if predicted else document.edges
    described = entities_of(document, edges, predicted=predicted, lone=True)
    members, index = list(map(_Member, described, _as_found(document, described))), defaultdict(list)
    for member in members:
        for key in {
            member.entity.name.casefold(),
            *map(str.casefold, member.entity.aliases),
            member.found.anchor,
        }:
            index[key].append(member)
    fitting = set()
    for correction in sorted(corrections, key=lambda one: not one.is_general):
        found = correction.found
        for member in _meant(correction, index[found.name.casefold()], index[found.anchor]):
            member.take(correction)
            fitting.add(correction)
    return _rewritten(document, list(_groups(members, joins=predicted))), fitting


def _meant(correction: Correction, called: list[_Member], anchored: list[_Member]) -> list[_Member]:
    """Only its sentence tells one "she" or "the maid" from another. An edit may have made a name fuller or shorter."""
    name = correction.found.name
    words = set(name.casefold().split())

    def exact(members: list[_Member]) -> list[_Member]:
        return [one for one in members if one.entity.name.casefold() == name.casefold()]

    def alike(members: list[_Member]) -> list[_Member]:
        names = ((one, set(one.entity.name.casefold().split())) for one in members if _is_proper(name))
        return [one for one, own in names if own <= words or words <= own]

    if correction.is_general or not correction.found.anchor:
        return exact(called)
    sole = (exact(called) or alike(called)) if _is_proper(name) else []
    return exact(anchored) or alike(anchored) or sole * (len(sole) == 1)


def _is_proper(name: str) -> bool:
    last = name.rpartition(" ")[2]
    return last[:1].isupper() and says_more(last)


def _groups(members: list[_Member], *, joins: bool) -> Iterator[list[_Member]]:
    """The corrected entities, each with all that it is one with by its new name or person."""
    shared = {one.identity for one in members if joins and one.values.keys() & {"name", "person"}}
    groups = defaultdict[object, list[_Member]](list)
    for one in members:
        if shared and one.identity in shared:
            groups[one.identity].append(one)
        elif one.values:
            groups[one.entity.idx].append(one)
    return iter(groups.values())


def _said(group: list[_Member]) -> dict[str, Any]:
    """What the user has typed comes first, then a proper name, then what the entity with most events has."""
    best = sorted(group, key=lambda one: (not _is_proper(one.entity.name), -len(one.entity.events)))
    said: dict[str, Any] = {
        name: next(filter(None, (getattr(one.entity, name) for one in best)), "")
        for name in ("name", "gender", "entity_type")
    }
    for one in reversed(best):
        said |= one.values
    said["entity_type"] = said["entity_type"] or "person" * bool(said["gender"] or said.get("person"))
    if said.get("person") == full_name(said["name"]) and said["entity_type"] == "person":
        del said["person"]
    names = (name for one in best for name in (one.entity.name, *one.entity.aliases) if _is_proper(name))
    said["aliases"] = [name for name in dict.fromkeys(names) if name != said["name"]]
    return said | {"found": _AND.join(str(one.found) for one in group)}


def _rewritten(document: Document, groups: list[list[_Member]]) -> Document:
    verbs = [replace(verb, ports=[replace(port) for port in verb.ports]) for verb in document.verbs]
    made = replace(document, verbs=verbs)
    ports, joins, said_of = made.ports, [], dict[int, dict[str, Any]]()
    for group in groups:
        said, first = _said(group), group[0].entity.idx
        ports[first].cast = json.dumps(said, ensure_ascii=False, sort_keys=True)
        said_of |= dict.fromkeys((one.entity.idx for one in group), said)
        joins += [Edge(one.entity.idx, first, probability=1.0) for one in group[1:]]
    if follows_predictions(document):
        # Filters on ports, and the pieces that --min-probability cuts off, read these.
        for port, start in zip(ports, entities(len(ports), document.predicted), strict=True):
            if said := said_of.get(start, {}):
                port.predicted_name, port.predicted_gender = said["name"], said["gender"]
                port.predicted_type = said["entity_type"]
        made.predicted = _joined(len(ports), document.predicted, joins) if joins else made.predicted
    return made


def _joined(ports: int, edges: list[Edge], joins: list[Edge]) -> list[Edge]:
    """An edge that is new passes from one of the joined chains to another, which the user is sure of."""
    known, entity = {(edge.source, edge.target) for edge in edges}, entities(ports, [*edges, *joins])
    chains: dict[int, int] = {}
    return [
        replace(
            edge if (edge.source, edge.target) in known else Edge(edge.source, edge.target, probability=1.0),
            coref_chain=chains.setdefault(entity[edge.source], len(chains)),
        )
        for edge in rebuild_chains(ports, [*joins, *edges])
    ]
