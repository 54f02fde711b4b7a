"""Entities: what a chain is called, what it is, and what happens to it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Any

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge, Port
from verbmotif.graph.lexicon import PRONOUNS, entity_type, folded
from verbmotif.graph.names import (
    PARTICLES,
    PRONOUN_GENDERS,
    TITLES,
    full_name,
    title_of,
    usual_name,
)

# An entity's id is that of its document, this sign, and the `idx` of its first port.
ID_SIGN = "#"
ENTITY_ID = re.compile(rf"(.+){ID_SIGN}[0-9]+", re.DOTALL)
# How little a word says about its entity.
NAME, NOUN, PRONOUN = range(3)
_VAGUE = ("you", "we", "it", "they")
_BARE = {*PRONOUNS, "this", "that", "these", "those", "which", "who"}
_WITHIN_NAME = PARTICLES | {"of", "-", "&"}
_SETS_OFF = (",", "(", "[", ";", ":", "--", "\N{EM DASH}")
_OPENS_CLAUSE = ("who", "whom", "whose", "which", "that", "where")
# The fields of an entity that a cast list may set.
_CAST = {"name": str, "aliases": list, "entity_type": str, "gender": str, "main": bool, "person": str}


@dataclass(slots=True)
class Entity:
    idx: int  # of its first port
    name: str  # its fullest usual name, else the commonest phrase of its commonest noun, else a pronoun
    aliases: tuple[str, ...]  # its other proper names
    entity_type: str
    events: tuple[str, ...]  # one for each port, in text order: "arrest.D", "write.P(to)"
    gender: str = ""  # male or female, by its pronouns and titles
    main: bool = False  # the document is mostly about it
    person: str = ""  # what the same person has in other documents too: a full name, or a cast list's id


def follows_predictions(document: Document, chains: str | None = None) -> bool:
    """Unless `chains` asks for one kind, a document has its gold chains, else its predicted ones."""
    return chains == "predicted" or (chains != "gold" and not document.annotated)


def entities_of(
    document: Document, edges: list[Edge], *, predicted: bool, lone: bool = False
) -> list[Entity]:
    """Those with several ports or in a cast list, unless `lone`. Most ports stand alone, and need no node."""
    ports, members = document.ports, defaultdict[int, list[int]](list)
    is_cast = predicted == follows_predictions(document) and any(port.cast for port in ports)
    if not (edges or lone or is_cast):
        return []
    verbs = [verb for verb in document.verbs for _ in verb.ports]
    for idx, first in enumerate(entities(len(ports), edges)):
        members[first].append(idx)
    found, weights = [], {}
    for first, own in members.items():
        if len(own) > 1 or lone or (is_cast and ports[first].cast):
            events = tuple(_event(verbs[idx].label, ports[idx]) for idx in own)
            found.append(_entity(first, [ports[idx] for idx in own], events, predicted=predicted))
        if len(own) > 1 and _may_be_main(found[-1], [ports[idx] for idx in own]):
            # A word that several verbs share counts once.
            words = {
                idx if ports[idx].tok_idx is None else (verbs[idx].sent_idx, ports[idx].tok_idx)
                for idx in own
            }
            weights[len(found) - 1] = len(words)
    said = [cast_of(max(ports[idx].cast for idx in members[one.idx])) for one in found] if is_cast else []
    if max(weights.values(), default=0) > 1 and not any(own.get("main") for own in said):
        found[max(weights, key=weights.__getitem__)].main = True
    return list(map(corrected, found, said)) if is_cast else found


def lone_entity(port: Port, *, predicted: bool) -> Entity:
    """That of a port that stands alone, without its place and its event."""
    return _entity(0, [port], (), predicted=predicted)


def pronoun_names(ports: Sequence[Port], names: Iterable[str], *, predicted: bool) -> dict[int, str]:
    """By their places, the pronouns among these ports whose entity has a name that says more.

    A port that stands alone has no name among `names`, but a resolver may know its person.
    """
    return {
        place: name
        for place, (port, own) in enumerate(zip(ports, names, strict=True))
        if (port.pos.startswith("PRP") or port.upos == "PRON")
        and says_more(name := own or port.predicted_name * predicted)
        and name.lower() != port.tok.lower()
    }


def says_more(name: str) -> bool:
    """Than a pronoun does."""
    return bool(name) and folded(name) not in _BARE


def cast_of(cast: str) -> dict[str, Any]:
    """What a port's `cast` says. GraphML from elsewhere may have anything under that name."""
    try:
        said = json.loads(cast or "{}")
    except ValueError:
        return {}
    return said if isinstance(said, dict) else {}


def corrected(entity: Entity, said: dict[str, Any]) -> Entity:
    values = {name: said[name] for name, kind in _CAST.items() if isinstance(said.get(name), kind)}
    values["aliases"] = tuple(map(str, values.get("aliases", entity.aliases)))
    entity = replace(entity, **values)
    return entity if "person" in values else _with_person(entity)


def gender_shown(port: Port, *, predicted: bool) -> str:
    """By a resolver's person, else by the port's own title or pronoun."""
    if predicted and port.predicted_name:
        return port.predicted_gender
    title = title_of(name_of(port)) if " " in port.phrase and vagueness(port.upos, port.pos) == NAME else ""
    return TITLES.get(title) or PRONOUN_GENDERS.get(PRONOUNS.get(port.tok.lower(), ""), "")


def _entity(first: int, ports: list[Port], events: tuple[str, ...], *, predicted: bool) -> Entity:
    """A resolver has also seen the mentions that are no ports, so what it says of a person comes first."""
    kind = usual_type(entity_type(port, predicted=predicted) for port in ports)
    if known := next((port for port in ports if port.predicted_name), None) if predicted else None:
        name, aliases, gender = known.predicted_name, known.predicted_aliases, known.predicted_gender
    else:
        names = [name_of(port) for port in ports if vagueness(port.upos, port.pos) == NAME]
        name = usual_name(names) if names else name_of(naming_port(ports))
        aliases = tuple(dict.fromkeys(own for own in names if own != name))
        gender = _commonest(filter(None, (gender_shown(port, predicted=False) for port in ports)))
    return _with_person(Entity(first, name, aliases, kind or "person" * bool(gender), events, gender))


def _with_person(entity: Entity) -> Entity:
    entity.person = full_name(entity.name) if entity.entity_type == "person" else ""
    return entity


def _may_be_main(entity: Entity, ports: list[Port]) -> bool:
    """A bare "you", "we" or "it" is nothing that a text is about."""
    is_told = any(vagueness(port.upos, port.pos) != PRONOUN for port in ports)
    return is_told or bool(entity.gender) or PRONOUNS.get(entity.name.lower()) not in _VAGUE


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
    """ "Ada King" for "young Ada King , a mathematician", and "a man in grey" for "a man in grey who smiled"."""
    words = port.phrase.split(" ")
    if port.tok not in words:
        return port.phrase or port.tok or port.lemma
    head = words.index(port.tok)
    before, after = words[:head], words[head + 1 :]
    if vagueness(port.upos, port.pos) == NAME and port.tok[0].isupper():
        before, after = _of_name(before[::-1])[::-1], _of_name(after)
        before = before[before[:1] == ["The"] :]
    else:
        after = list(
            takewhile(lambda word: not word.startswith(_SETS_OFF) and word not in _OPENS_CLAUSE, after)
        )
    return (
        " ".join([*before, port.tok, *after])
        .replace(" - ", "-")
        .replace(" 's", "'s")
        .replace(" \u2019s", "\u2019s")
    )


def _of_name(words: list[str]) -> list[str]:
    """The words up to the last capital of an unbroken name."""
    own = list(
        takewhile(lambda word: word[:1].isupper() or word[:1].isdigit() or word in _WITHIN_NAME, words)
    )
    while own and own[-1] in _WITHIN_NAME:
        own.pop()
    return own


def usual_type(types: Iterable[str]) -> str:
    """The one that most of an entity's ports have."""
    return _commonest(filter(None, types))


@lru_cache(maxsize=1024)
def vagueness(upos: str, pos: str) -> int:
    if upos == "PROPN" or pos.startswith("NNP"):
        return NAME
    return PRONOUN if upos in ("PRON", "NUM") or pos in ("PRP", "WP", "WDT", "DT", "CD") else NOUN


def _commonest(values: Iterable[str]) -> str:
    if len(found := list(values)) < 2:
        return "".join(found)
    counts = Counter(found)
    return max(counts, key=counts.__getitem__)


def _event(label: str, port: Port) -> str:
    return f"{label}.{port.gram_fct}({port.preposition})" if port.preposition else f"{label}.{port.gram_fct}"
