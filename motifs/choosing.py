"""Which documents a count covers, and which of their chains."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_table import Documents, meeting_conditions
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import changed, declared, without_none

log = logging.getLogger("verbmotif")


def settings_of(documents: DocumentSet, given: Mapping[str, Any]) -> CountSettings:
    """What is not given is as the corpus was made."""
    remembered = dict(documents.remembered.get("count", {}))
    if given.get("chains") == "gold":
        remembered.pop("min_probability", None)
    settings = CountSettings(**remembered | without_none(given))
    # Some of these documents, such as a genre, may have only gold chains, on which a threshold has no effect.
    if (
        settings.min_probability
        and not settings.chains
        and documents.has_chains
        and usual_chains(documents) == "mixed"
    ):
        return replace(settings, chains="mixed")
    return settings


def shared_chains(whole: DocumentSet, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings for groups of these documents. All get one kind of chains, though one may be all annotated."""
    is_mixed = not settings_of(whole, given).chains and usual_chains(whole) == "mixed"
    return {**given, "chains": "mixed"} if is_mixed else dict(given)


def repeating_flags(documents: DocumentSet, settings: CountSettings) -> list[str]:
    """Those that give these settings again. A flag that is left out means what the corpus remembers."""
    remembered = documents.remembered.get("count", {})
    own = {name: value for name, value in vars(settings).items() if remembered.get(name, value) != value}
    known = declared(CountSettings)
    return [word for name, value in (changed(settings) | own).items() for word in known[name].words(value)]


def countable(documents: Documents, settings: CountSettings) -> tuple[Documents, CountSettings]:
    """The documents that `where` asks for and in which a missing edge means "not linked", and their `chains`.

    By default a document has its gold chains, else its predicted ones.
    """
    documents = meeting_conditions(documents, settings.where, settings.chains)
    if settings.prepositions and documents.port_set == "core":
        raise VerbmotifError(f"--prepositions needs P ports: read {documents.owner} with --ports extended")
    documents = documents.with_modality() if settings.modality else documents
    settings = replace(settings, chains=settings.chains or usual_chains(documents))
    choose = {"gold": documents.annotated, "predicted": documents.resolved, "mixed": documents.chained}
    return choose[str(settings.chains)](), settings


def with_any_chains(documents: Documents, settings: CountSettings) -> Documents:
    """As `countable`, but unless one kind of chains is asked for, a document without any stays."""
    if settings.chains in ("gold", "predicted"):
        return countable(documents, settings)[0]
    documents = meeting_conditions(documents, settings.where, settings.chains)
    return documents.with_modality() if settings.modality else documents


def modality_of_events(documents: DocumentSet, given: Sequence[str] | None) -> Sequence[str]:
    """The one that is given, else the one that the corpus remembers, else that of stated events."""
    if asked := given or settings_of(documents, {}).modality:
        return asked
    if documents.knows_modality():
        return ["actual"]
    log.info("%s has no modality, so events count whether they are actual or not", documents.owner)
    return []


def usual_chains(documents: DocumentSet) -> str:
    if not documents.has_chains:
        raise VerbmotifError(documents.lack_of_chains)
    annotated, resolved = documents.catalog["annotated"], documents.is_resolved
    return "predicted" if not annotated.any() else "mixed" if (resolved & ~annotated).any() else "gold"


def by_chains(documents: Documents, settings: CountSettings) -> list[tuple[Documents, CountSettings]]:
    """Countable documents in parts that each have one kind of chains."""
    if settings.chains != "mixed":
        return [(documents, settings)]
    annotated = documents.catalog["annotated"]
    return [
        (documents.where(annotated), replace(settings, chains="gold", min_probability=0.0)),
        (documents.where(~annotated), replace(settings, chains="predicted")),
    ]


def predicted_share(documents: DocumentSet, settings: CountSettings) -> int:
    """How many documents have predicted chains, where the chains are mixed."""
    return int((~documents.catalog["annotated"]).sum()) if settings.chains == "mixed" else 0


def basis_of(settings: CountSettings, documents: int, predicted: int) -> str:
    """With how many documents have each kind, if they have both."""
    counts = f" ({documents - predicted:,} documents have gold chains, and {predicted:,} predicted ones)"
    return settings.basis + counts * (settings.chains == "mixed")


def announce(documents: DocumentSet, settings: CountSettings) -> None:
    """For results that have no room to say it themselves."""
    log.info("based on %s", basis_of(settings, len(documents), predicted_share(documents, settings)))
