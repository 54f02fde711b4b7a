"""`Entity` nodes: what a chain is called, what it is, and what happens to it."""

import re
from collections import defaultdict
from statistics import mode
from typing import NamedTuple

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge, Port
from verbmotif.graph.lexicon import entity_type


class Entity(NamedTuple):
    idx: int  # of its first port
    name: str
    kind: str
    events: list[str]


def entities_of(document: Document, edges: list[Edge]) -> list[Entity]:
    """Those with several ports. Most ports stand alone, and a node for each would only repeat it."""
    if not edges:
        return []
    ports, verb_of = document.ports, document.port_verbs
    members: dict[int, list[int]] = defaultdict(list)
    for idx, first in enumerate(entities(len(ports), edges)):
        if idx != first:
            members[first].append(idx)
    found = []
    for first, later in sorted(members.items()):
        own = [ports[idx] for idx in (first, *later)]
        events = [_event(document.verbs[verb_of[idx]].lemma, ports[idx]) for idx in (first, *later)]
        kinds = [kind for port in own if (kind := entity_type(port))]
        found.append(Entity(first, _name(min(own, key=_vagueness)), mode(kinds or [""]), events))
    return found


def _event(lemma: str, port: Port) -> str:
    return f"{lemma}.{port.gram_fct}({port.preposition})" if port.preposition else f"{lemma}.{port.gram_fct}"


def _name(port: Port) -> str:
    """Without what is set off after the head: "Ada King" for "Ada King , a mathematician"."""
    start = re.split(r" [,(] ", port.phrase, maxsplit=1)[0]
    return (start if port.tok in start else port.phrase) or port.tok or port.lemma


def _vagueness(port: Port) -> int:
    """A proper name says more than a noun, and a noun more than a pronoun."""
    if port.upos == "PROPN" or port.pos.startswith("NNP"):
        return 0
    return 2 if port.upos == "PRON" or port.pos in ("PRP", "WP", "WDT", "DT") else 1
