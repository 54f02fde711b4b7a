"""`Entity` nodes: what a chain is called, what it is, and what happens to it."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge, Port
from verbmotif.graph.lexicon import entity_type

_SET_OFF = re.compile(r" [,(] ")


class Entity(NamedTuple):
    idx: int  # of its first port
    name: str
    kind: str
    events: list[str]


def entities_of(document: Document, edges: list[Edge]) -> list[Entity]:
    """Those with several ports. Most ports stand alone, and a node for each would only repeat it."""
    if not edges:
        return []
    ports, members = document.ports, defaultdict[int, list[int]](list)
    lemmas = [verb.lemma for verb in document.verbs for _ in verb.ports]
    for idx, first in enumerate(entities(len(ports), edges)):
        if idx != first:
            members[first].append(idx)
    found = []
    for first, later in sorted(members.items()):
        events, kinds = list[str](), dict[str, int]()
        named, least = ports[first], 3
        for idx in first, *later:
            port = ports[idx]
            event = f"{lemmas[idx]}.{port.gram_fct}"
            events.append(f"{event}({port.preposition})" if port.preposition else event)
            if kind := entity_type(port):
                kinds[kind] = kinds.get(kind, 0) + 1
            if (vagueness := _vagueness(port.upos, port.pos)) < least:
                named, least = port, vagueness
        found.append(Entity(first, _name(named), max(kinds, key=kinds.__getitem__) if kinds else "", events))
    return found


def _name(port: Port) -> str:
    """Without what is set off after the head: "Ada King" for "Ada King , a mathematician"."""
    start = _SET_OFF.split(port.phrase, maxsplit=1)[0]
    return (start if port.tok in start else port.phrase) or port.tok or port.lemma


@lru_cache(maxsize=1024)
def _vagueness(upos: str, pos: str) -> int:
    """A proper name says more than a noun, and a noun more than a pronoun."""
    if upos == "PROPN" or pos.startswith("NNP"):
        return 0
    return 2 if upos == "PRON" or pos in ("PRP", "WP", "WDT", "DT") else 1
