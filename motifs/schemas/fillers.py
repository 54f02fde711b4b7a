"""Who or what fills a role: the entities that stand in two of its slots within the window."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from verbmotif.graph.document import Port
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.entities import NAME, PRONOUN, naming_port, says_more, usual_type, vagueness
from verbmotif.graph.entity_choice import entity_keys
from verbmotif.graph.entity_table import stored_columns
from verbmotif.graph.tables import keys
from verbmotif.motifs.counting.filters import verb_names
from verbmotif.motifs.counting.kernel import FlatCorpus, chain_starts, link_ends
from verbmotif.motifs.counting.skeletons import Skeletons, numbers, skeletons_of
from verbmotif.motifs.schemas.growing import Role
from verbmotif.motifs.settings import CountSettings

_HEAD = ["tok", "lemma", "pos", "upos"]


def count_fillers(
    documents: DocumentSet, roles: Sequence[Role], settings: CountSettings
) -> dict[Role, Counter[str]]:
    """In how many documents each head lemma, person's name, or entity type in capitals fills each role."""
    fillers = {role: Counter[str]() for role in roles}
    for part in skeletons_of(documents) if roles else ():
        flat = part.flat(settings)
        filling = dict(zip(fillers, _filling_ports(part, flat, list(fillers), settings), strict=True))
        described = _described(
            documents,
            part,
            chain_starts(flat.antecedent),
            np.concatenate([*filling.values()]),
            settings,
        )
        doc = numbers(part.ports, "doc").tolist()
        for role, ports in filling.items():
            found = {(doc[port], filler) for port in ports.tolist() for filler in described[port] if filler}
            fillers[role].update(filler for _, filler in found)
    return fillers


def _filling_ports(
    part: Skeletons, flat: FlatCorpus, roles: list[Role], settings: CountSettings
) -> Iterator[Numbers]:
    """For each role."""
    names = verb_names(part.verbs, settings).take(flat.verb)
    slots = (
        pc.binary_join_element_wise(names, part.ports["gramFct"], ".").combine_chunks().dictionary_encode()
    )
    slot, number = np.asarray(slots.indices), {name: n for n, name in enumerate(slots.dictionary.to_pylist())}
    ends = link_ends(flat, replace(settings, relation="entity"))
    ends = ends[:, slot[ends[0]] != slot[ends[1]]]
    for role in roles:
        own = [number.get(".".join(one), -1) for one in role]
        yield np.unique(ends[:, np.isin(slot[ends], own).all(axis=0)])


def _described(
    documents: DocumentSet, part: Skeletons, entity: Numbers, ports: Numbers, settings: CountSettings
) -> dict[int, tuple[str, str]]:
    """The head and the entity's type for these ports. A pronoun takes the head that names its entity."""
    rows = np.flatnonzero(np.isin(entity, entity[ports]))
    found = documents.look_up("Port", _HEAD, keys(part.ports).to_numpy()[rows])
    heads = zip(*(found[name].fill_null("").to_pylist() for name in _HEAD), strict=True)
    members: dict[int, dict[int, Port]] = defaultdict(dict)
    for row, first, (tok, lemma, pos, upos) in zip(rows.tolist(), entity[rows].tolist(), heads, strict=True):
        members[first][row] = Port("", tok, lemma, pos, upos=upos)
    key = entity_keys(part.tables, settings.chains)
    # A stored name is that of a whole chain, also beyond its doubtful edges.
    names = (
        {}
        if settings.min_probability
        else stored_columns(documents, settings.chains, np.unique(key[ports]), "name")
    )
    types, described = part.ports["entityType"].fill_null("").to_pylist(), dict[int, tuple[str, str]]()
    for first, own in members.items():
        kind = usual_type(types[row] for row in own).upper()
        name = names.get(key[first]) or ""
        name *= kind == "PERSON" and says_more(name)
        usual = _head(naming_port(list(own.values())), name) or name
        described |= {row: (_head(port, name) or usual, kind) for row, port in own.items()}
    return described


def _head(port: Port, person: str) -> str:
    """A person goes by one name, however the text calls them. Of "Nobel Prize", the head says more."""
    form = vagueness(port.upos, port.pos)
    return "" if form == PRONOUN else person if form == NAME and person else (port.lemma or port.tok).lower()
