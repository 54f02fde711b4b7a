"""Names of documents and verbs as users type them. A mistyped one must not pass for an answer of zero."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_table import Documents
from verbmotif.graph.tables import keys
from verbmotif.loaders.syntax.events.spelling import spellings
from verbmotif.loaders.syntax.events.verb_lemmas import lemma_in_lexicon
from verbmotif.motifs.counting.filters import skipped_verbs, unfit_ports, verb_names
from verbmotif.motifs.counting.skeletons import scanned
from verbmotif.motifs.search.notation import Pattern, VerbPattern
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import Counts
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError, suggestion
from verbmotif.support.settings import listed

log = logging.getLogger("verbmotif")


def verb_suggestion(lemma: str, known: Collection[str]) -> str:
    if longer := sorted(label for label in known if label != lemma and lemma in lemmas_in(label)):
        return f"its label has its particle and its negation, as in {longer[0]!r}"
    if " " in lemma and not any(" " in other for other in known):
        return (
            "with --no-particles and --merge-negated a label is one word; a preposition needs --prepositions"
        )
    return suggestion(lemma, known, "`verbmotif motifs verbs` lists the labels")


def lemmas_in(label: str) -> list[str]:
    """What may be its lemma, which may have several words itself."""
    words = label.removeprefix("not ").split(" ")
    return [label, *(" ".join(words[:end]) for end in range(1, len(words) + 1))]


def spelled_in_documents(typed: str, documents: DocumentSet, settings: CountSettings) -> str:
    return _spelled(typed, settings, lambda label: _has_lemma(documents, lemmas_in(label)))


def spelled_in_tables(typed: str, tables: Callable[[], Sequence[Path]], settings: CountSettings) -> str:
    def has(label: str) -> bool:
        with sql.connect() as connection:
            sql.view(connection, "counted", tables())
            query = "SELECT 1 FROM counted WHERE list_contains([*COLUMNS('^lemma_')], ?) LIMIT 1"
            return bool(connection.execute(query, [label]).fetchall())

    return _spelled(typed, settings, has)


def spelled_in_counts(typed: str, *counts: Counts) -> str:
    return spelled_in_tables(typed, lambda: [table.path for table in counts], counts[0].stamp.settings)


def as_spelled(pattern: Pattern, documents: DocumentSet, settings: CountSettings) -> Pattern:
    """With the labels that these documents have for the verbs that were typed."""

    def respelled(verb: VerbPattern) -> VerbPattern:
        own = replace(settings, negated=True) if ("negated", True) in verb.flags else settings
        any_use = replace(settings, negated=None)
        return replace(
            verb,
            lemmas=tuple(spelled_in_documents(typed, documents, own) for typed in verb.lemmas),
            other_than=tuple(spelled_in_documents(typed, documents, any_use) for typed in verb.other_than),
        )

    return replace(pattern, verbs=tuple(map(respelled, pattern.verbs)))


def _spelled(typed: str, settings: CountSettings, is_known: Callable[[str], bool]) -> str:
    """Either spelling finds a verb, and so does an inflected form that is no verb itself.

    Where only negated verbs are asked for, "not" goes without saying.
    """
    implied = settings.negated and not settings.merge_negated and not typed.startswith("not ")
    first, *others = spellings(f"not {typed}" if implied else typed)
    negation = "not " * first.startswith("not ")
    verb, space, rest = first.removeprefix(negation).partition(" ")
    lemma = lemma_in_lexicon(verb.lower(), "VB", verb.lower()) or verb
    uninflected = spellings(negation + lemma + space + rest) if lemma != verb else []
    found = next(filter(is_known, [first, *others, *uninflected]), first) if others or uninflected else first
    if found in uninflected:
        log.warning("%r is read as the verb %r", typed, found)
    return found


def _has_lemma(documents: DocumentSet, lemmas: list[str]) -> bool:
    return bool(len(documents.numbered(documents.uses(lemmas, 1000))))


def named_document(documents: Documents, name: str) -> Documents:
    return named_documents(documents, [name])


def named_documents(documents: Documents, names: Collection[str]) -> Documents:
    """These documents, or all if none is named."""
    if not (names := listed(names)):
        return documents
    found = documents.where(documents.catalog["name"].isin(names))
    if unknown := sorted(set(names) - set(found.catalog["name"])):
        hint = suggestion(unknown[0], documents.catalog["name"], "`verbmotif documents` lists them")
        raise VerbmotifError(f"corpus {documents.name!r} has no document {unknown[0]!r}: {hint}")
    return found


def signature_counts(documents: DocumentSet, settings: CountSettings) -> pd.DataFrame:
    """For each `lemma` and `frame`, its `verbs`, and how many of them are `counted` under the filters."""

    def count() -> pd.DataFrame:
        parts = []
        for part in scanned(documents):
            verbs, ports = part.tables["Verb"], part.ports
            counted = ~skipped_verbs(verbs, settings)
            if settings.filters_ports:
                counted &= np.isin(keys(verbs), keys(ports.filter(~unfit_ports(ports, settings)), "verb"))
            columns = {"lemma": verb_names(verbs, settings), "frame": verbs["frame"].fill_null("")}
            found = pa.table(columns | {"counted": counted}).to_pandas()
            parts.append(found.groupby(list(columns))["counted"].agg(verbs="size", counted="sum"))
        return pd.concat(parts).groupby(level=[0, 1]).sum().reset_index()

    return documents.kept_frame("signatures", count, settings)


def warn_of_absent_verbs(documents: DocumentSet, lemmas: Collection[str], settings: CountSettings) -> None:
    """It may read every verb, so call it only when an answer gives cause. Zero is still the true count."""
    if settings.bare_lemmas:
        lemmas = [lemma for lemma in lemmas if not _has_lemma(documents, [lemma])]
    known = set(signature_counts(documents, settings)["lemma"]) if lemmas else set()
    for lemma in sorted(set(lemmas) - known):
        log.warning("no searched document has the verb %r: %s", lemma, verb_suggestion(lemma, known))
