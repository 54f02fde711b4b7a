"""Entities: what a chain is called, what it is, and what happens to it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge, Port
from verbmotif.graph.lexicon import entity_type

# How little a word says about its entity.
NAME, NOUN, PRONOUN = range(3)
_SET_OFF = re.compile(r" [,(] ")


@dataclass(slots=True)
class Entity:
    idx: int  # of its first port
    name: str
    aliases: tuple[str, ...]  # its other proper names
    entity_type: str
    events: tuple[str, ...]


def entities_of(document: Document, edges: list[Edge]) -> list[Entity]:
    """Those with several ports. Most ports stand alone, and a node for each would only repeat it."""
    if not edges:
        return []
    ports, members = document.ports, defaultdict[int, list[int]](list)
    labels = [verb.label for verb in document.verbs for _ in verb.ports]
    for idx, first in enumerate(entities(len(ports), edges)):
        if idx != first:
            members[first].append(idx)
    found = []
    for first, later in sorted(members.items()):
        own = [ports[idx] for idx in (first, *later)]
        name = name_of(naming_port(own))
        names = {name_of(port): None for port in own if vagueness(port.upos, port.pos) == NAME}
        names.pop(name, None)
        events = [_event(labels[idx], ports[idx]) for idx in (first, *later)]
        found.append(Entity(first, name, tuple(names), usual_type(map(entity_type, own)), tuple(events)))
    return found


def naming_port(ports: Sequence[Port]) -> Port:
    """Of an entity's ports: one with the most telling kind of word, the commonest head, and its commonest phrase.

    Counting keeps one wrong link at the start of a long chain from misnaming all of it. The earliest wins a tie.
    """
    kinds = [vagueness(port.upos, port.pos) for port in ports]
    least = min(kinds)
    telling = [port for port, kind in zip(ports, kinds, strict=True) if kind == least]
    if len(telling) <= 2:
        return telling[0]
    head = _commonest(port.tok for port in telling)
    names = [(name_of(port), port) for port in telling if port.tok == head]
    name = _commonest(name for name, _ in names)
    return next(port for own, port in names if own == name)


def name_of(port: Port) -> str:
    """Without what is set off after the head: "Ada King" for "Ada King , a mathematician"."""
    start = port.phrase and _SET_OFF.split(port.phrase, maxsplit=1)[0]
    return (start if port.tok in start else port.phrase) or port.tok or port.lemma


def usual_type(types: Iterable[str]) -> str:
    """The one that most of an entity's ports have."""
    return _commonest(filter(None, types))


@lru_cache(maxsize=1024)
def vagueness(upos: str, pos: str) -> int:
    if upos == "PROPN" or pos.startswith("NNP"):
        return NAME
    return PRONOUN if upos in ("PRON", "NUM") or pos in ("PRP", "WP", "WDT", "DT", "CD") else NOUN


def _commonest(values: Iterable[str]) -> str:
    counts: dict[str, int] = {}
    for value in values:
        counts[value] = counts.get(value, 0) + 1
    return max(counts, key=counts.__getitem__) if counts else ""


def _event(label: str, port: Port) -> str:
    return f"{label}.{port.gram_fct}({port.preposition})" if port.preposition else f"{label}.{port.gram_fct}"
