"""Which verbs and ports the settings let through, and what a verb is called: each in Python and in Cypher."""

from typing import Any

from verbmotif.graph.document import Document, Port, Verb
from verbmotif.graph.lexicon import animacy, entity_type, light_verbs
from verbmotif.motifs.settings import CountSettings


def verb_name(verb: Verb, settings: CountSettings) -> str:
    name = verb.phrasal if settings.particles else verb.lemma
    return f"{name} {verb.preposition}" if settings.prepositions and verb.preposition else name


def name_in_cypher(verb: str, settings: CountSettings) -> str:
    name = f"{verb}.phrasal" if settings.particles else f"{verb}.lemma"
    # Text plus null is null in Neo4j, and the text in LadybugDB.
    rest = f"CASE WHEN {verb}.preposition IS NULL THEN '' ELSE ' ' + {verb}.preposition END"
    return f"({name} + {rest})" if settings.prepositions else name


def skipped_verbs(document: Document, settings: CountSettings) -> list[int]:
    """The places of the verbs that are in no motif."""
    if not settings.filters_verbs:
        return []
    stopped = set(settings.skip_verbs)
    light = light_verbs(document) if settings.skip_light else [False] * len(document.verbs)
    return [
        idx
        for idx, verb in enumerate(document.verbs)
        if light[idx]
        or settings.negated not in (None, verb.negated)
        or settings.voice not in (None, verb.voice)
        or not stopped.isdisjoint((verb.lemma, verb.phrasal))
    ]


def verb_conditions(verb: str, settings: CountSettings) -> list[str]:
    """What the Cypher variable `verb` must meet to be in a motif."""
    conditions = {
        f"NOT {verb}.light": settings.skip_light,
        f"{'' if settings.negated else 'NOT '}{verb}.negated": settings.negated is not None,
        f"coalesce({verb}.voice, '') = '{settings.voice}'": settings.voice,
        f"NOT {verb}.lemma IN $skip_verbs AND NOT {verb}.phrasal IN $skip_verbs": settings.skip_verbs,
    }
    return [condition for condition, wanted in conditions.items() if wanted]


def port_fits(port: Port, settings: CountSettings) -> bool:
    of_type = not settings.entity_types or entity_type(port) in settings.entity_types
    return of_type and settings.animacy in (None, animacy(port))


def link_conditions(source: str, target: str, settings: CountSettings) -> list[str]:
    """What two ports must meet to be a link. One that fits is enough: "Smith" tells what "they" or "it" is."""

    def fits(port: str) -> str:
        conditions = [f"coalesce({port}.entityType, '') IN $entity_types"] * bool(settings.entity_types)
        conditions += [f"coalesce({port}.animacy, '') = '{settings.animacy}'"] * bool(settings.animacy)
        return " AND ".join(conditions)

    conditions = [f"NOT ({source}.participant AND {target}.participant)"] * settings.skip_participants
    return conditions + [f"({fits(source)} OR {fits(target)})"] * settings.filters_ports


def filter_parameters(settings: CountSettings) -> dict[str, Any]:
    return {"skip_verbs": list(settings.skip_verbs), "entity_types": list(settings.entity_types)}
