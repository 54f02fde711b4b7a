"""Names of documents and verbs as users type them. A mistyped one must not pass for an answer of zero."""

import logging
from collections.abc import Collection

import pyarrow as pa

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.filters import name_in_cypher
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError, suggestion

log = logging.getLogger("verbmotif")


def verb_suggestion(lemma: str, known: Collection[str]) -> str:
    if " " in lemma and not any(" " in other for other in known):
        return (
            "a verb keeps its particle only in `motifs` commands with --particles, or else try --prepositions"
        )
    return suggestion(lemma, known, "`verbmotif query verbs` lists the lemmas")


def named_document(corpus: Corpus, name: str) -> Corpus:
    return named_documents(corpus, [name])


def named_documents(corpus: Corpus, names: Collection[str]) -> Corpus:
    """These documents, or all if none is named."""
    if not len(names):
        return corpus
    found = corpus.where(corpus.catalog["name"].isin(names))
    if unknown := sorted(set(names) - set(found.catalog["name"])):
        hint = suggestion(unknown[0], corpus.catalog["name"], "`verbmotif query documents` lists them")
        raise VerbmotifError(f"corpus {corpus.name!r} has no document {unknown[0]!r}: {hint}")
    return found


def warn_of_absent_verbs(corpus: Corpus, lemmas: Collection[str], settings: CountSettings) -> None:
    """It reads every verb, so call it only when an answer gives cause. Zero is still the true count."""
    if not lemmas:
        return
    query = corpus.store.read_query("motifs/lemmas").replace("v.lemma", name_in_cypher("v", settings))
    parts = (part.table(query, pa.schema({"lemma": pa.string()})) for part in corpus.ranges())
    known = set(pa.concat_tables(parts)["lemma"].drop_null().to_pylist())
    for lemma in sorted(set(lemmas) - known):
        log.warning("no searched document has the verb %r: %s", lemma, verb_suggestion(lemma, known))
