"""Which verbs and ports the settings let through, and what a verb is called: each on tables and in Cypher."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from verbmotif.graph.document import Verb
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_table import chosen_entities
from verbmotif.loaders.syntax.events.spelling import spellings
from verbmotif.motifs.settings import CountSettings

Mask = NDArray[np.bool_]

# A further column of the ports, where conditions choose among the entities.
CHOSEN = "chosen"
# Under these a label is longer than its lemma.
_LONGER = [
    CountSettings(merge_negated=merged, prepositions=kept)
    for merged in (True, False)
    for kept in (True, False)
]


def among(values: pa.ChunkedArray, allowed: Collection[str]) -> Mask:
    return np.asarray(pc.is_in(values, pa.array(list(allowed), pa.string())), bool)


def holds(values: pa.ChunkedArray) -> Mask:
    return np.asarray(pc.fill_null(values, False), bool)


def has_lemma(verbs: pa.Table, lemmas: Collection[str]) -> Mask:
    """Alone, with its particle, or as its whole label."""
    names = [verbs["lemma"], *(verb_names(verbs, settings) for settings in _LONGER)]
    return np.asarray(np.any([among(name, lemmas) for name in names], axis=0))


def lacks_lemma_in_cypher(verb: str, lemmas: str) -> str:
    """The opposite of `has_lemma`, for a parameter with the list."""
    names = [f"{verb}.lemma", *(name_in_cypher(verb, settings) for settings in _LONGER)]
    return " AND ".join(f"NOT {name} IN {lemmas}" for name in names)


def verb_name(verb: Verb, settings: CountSettings) -> str:
    """Its label, as the settings have it."""
    name = "not " * (verb.negated and not settings.merge_negated)
    name += verb.phrasal if settings.particles else verb.lemma
    return f"{name} {verb.preposition}" if settings.prepositions and verb.preposition else name


def verb_names(verbs: pa.Table, settings: CountSettings) -> pa.ChunkedArray:
    """From the parts, and not from a stored label, so that a user's query may correct any of them."""
    parts = [] if settings.merge_negated else [pc.if_else(verbs["negated"], "not", None)]
    parts.append(pc.fill_null(verbs["lemma"], ""))
    parts += [pc.coalesce(verbs["particle"], verbs["predicate"])] if settings.particles else []
    parts += [verbs["preposition"]] * settings.prepositions
    return pc.binary_join_element_wise(*parts, " ", null_handling="skip") if len(parts) > 1 else parts[0]


def name_in_cypher(verb: str, settings: CountSettings) -> str:
    parts = [] if settings.merge_negated else [f"CASE WHEN {verb}.negated THEN 'not ' ELSE '' END"]
    after = [f"coalesce({verb}.particle, {verb}.predicate)"] * settings.particles
    after += [f"{verb}.preposition"] * settings.prepositions
    # Text plus null is null in Neo4j, and the text in LadybugDB.
    parts += [f"{verb}.lemma", *(f"CASE WHEN {word} IS NULL THEN '' ELSE ' ' + {word} END" for word in after)]
    return f"({' + '.join(parts)})" if len(parts) > 1 else parts[0]


def skipped_verbs(verbs: pa.Table, settings: CountSettings) -> Mask:
    """Those that are in no motif."""
    skipped = holds(verbs["light"]) & settings.skip_light
    if settings.negated is not None:
        skipped |= holds(verbs["negated"]) != settings.negated
    if settings.voice:
        skipped |= ~among(verbs["voice"], [settings.voice])
    if settings.modality:
        skipped |= ~among(verbs["modality"], settings.modality)
    return skipped | has_lemma(verbs, _stop_list(settings)) if settings.skip_verbs else skipped


def verb_conditions(verb: str, settings: CountSettings) -> list[str]:
    """What the Cypher variable `verb` must meet to be in a motif."""
    conditions = {
        f"NOT {verb}.light": settings.skip_light,
        f"{'' if settings.negated else 'NOT '}{verb}.negated": settings.negated is not None,
        f"coalesce({verb}.voice, '') = '{settings.voice}'": settings.voice,
        f"coalesce({verb}.modality, '') IN {list(settings.modality)}": settings.modality,
        lacks_lemma_in_cypher(verb, "$skip_verbs"): settings.skip_verbs,
    }
    return [condition for condition, wanted in conditions.items() if wanted]


def unfit_ports(ports: pa.Table, settings: CountSettings) -> Mask:
    unfit = ~holds(ports[CHOSEN]) if CHOSEN in ports.column_names else np.zeros(len(ports), bool)
    if settings.entity_types:
        unfit |= ~among(ports["entityType"], settings.entity_types)
    return unfit | ~among(ports["animacy"], [settings.animacy]) if settings.animacy else unfit


def port_conditions(port: str, settings: CountSettings) -> list[str]:
    """The opposite of `unfit_ports`. With mixed chains, `d` must be the port's document."""
    gold, predicted = f"{port}.entity", f"{port}.predictedEntity"
    entity = predicted if settings.predicted else gold
    entity = (
        f"CASE WHEN d.annotated THEN {gold} ELSE {predicted} END" if settings.chains == "mixed" else entity
    )
    conditions = {
        f"coalesce({port}.entityType, '') IN $entity_types": settings.entity_types,
        f"coalesce({port}.animacy, '') = '{settings.animacy}'": settings.animacy,
        f"{entity} IN $entities": settings.chooses_entities,
    }
    return [condition for condition, wanted in conditions.items() if wanted]


def link_conditions(source: str, target: str, settings: CountSettings) -> list[str]:
    """What two ports must meet to be a link. One that fits is enough: "Smith" tells what "they" or "it" is."""
    one, other = (" AND ".join(port_conditions(port, settings)) for port in (source, target))
    conditions = [f"NOT ({source}.participant AND {target}.participant)"] * settings.skip_participants
    return conditions + [f"({one} OR {other})"] * settings.filters_ports


def filter_parameters(settings: CountSettings, documents: DocumentSet) -> dict[str, Any]:
    # A list without any number would have no type.
    entities = [-1, *chosen_entities(documents).tolist()] if documents.entities else []
    return {
        "skip_verbs": _stop_list(settings),
        "entity_types": list(settings.entity_types),
        "entities": entities,
    }


def _stop_list(settings: CountSettings) -> list[str]:
    """In either spelling."""
    return sorted({spelling for verb in settings.skip_verbs for spelling in spellings(verb)})
