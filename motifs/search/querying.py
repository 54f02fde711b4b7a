"""Run a user's query, named or in Cypher. The API, the command and the shell all come here."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from verbmotif import cypher
from verbmotif.graph.document import BARE_LEMMAS
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import Corpus, corpus_names, open_corpus, read_settings, warn_if_unfinished
from verbmotif.motifs.choosing import announce, countable
from verbmotif.motifs.search.names import named_document, spelled_in_documents, warn_of_absent_verbs
from verbmotif.motifs.search.questions import find_question, questions
from verbmotif.motifs.search.sandbox import sandboxed
from verbmotif.motifs.search.stored import reads_motifs, stored_settings, warn_if_stale
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import QueryError

log = logging.getLogger("verbmotif")


class Answer(NamedTuple):
    columns: list[str]
    rows: Iterator[list[Any]]  # as in `Result`
    cypher: str  # as it ran
    parameters: dict[str, Any]  # likewise, but for the corpus


@contextmanager
def open_query(
    store: Store,
    query: str,
    parameters: Mapping[str, Any],
    *,
    corpus: str | None = None,
    write: bool = False,
    timeout: float | None = None,
    any_corpus: bool = False,
    chains: str | None = None,
    min_probability: float = 0.0,
    sandbox: bool = False,
) -> Iterator[Answer]:
    """Stream the rows. `$corpus` must be in the store, unless Cypher writes or `any_corpus` allows another."""
    if not query.strip():
        raise QueryError("the query is empty: give Cypher, or a name from `verbmotif query --list`")
    bound, settings = dict(parameters), CountSettings(chains=chains, min_probability=min_probability)
    corpus = bound.pop("corpus", corpus)
    # `Graph.query` takes a statement of one word too, such as CHECKPOINT.
    question = questions().get(query.strip()) if any_corpus else find_question(query)
    if question:
        query, bound = question.text(store.engine), question.bind(bound)
    elif sandbox:
        query = sandboxed(query)
    for name in sorted(cypher.parameters(query)):
        if _overflows(bound.get(name)):
            raise QueryError(f"${name} has a whole number beyond 64 bits, which Cypher cannot hold")
    if not question and settings != CountSettings():
        log.warning(
            "--chains and --min-probability are for named queries: your own Cypher runs as it is written"
        )
    if "corpus" not in cypher.parameters(query):
        if corpus is not None and corpus_names(store) != [corpus]:
            log.warning("the query does not use $corpus, so it sees the whole store and not just %r", corpus)
        if not write:
            warn_if_unfinished(store, None)
    # A mistyped name would otherwise look like an answer with no rows.
    elif corpus is None or ((question or not (write or any_corpus)) and corpus not in corpus_names(store)):
        corpus = open_corpus(store, corpus).name
    else:
        warn_if_unfinished(store, corpus)
    kept = read_settings(store, str(corpus)).get("count", {}) if question else {}
    labels = CountSettings(**{name: kept[name] for name in kept.keys() & BARE_LEMMAS.keys()})
    if question and "window" in bound and "window" not in parameters:
        bound["window"] = kept.get("window", bound["window"])
    if question and "verb" in bound:
        bound["verb"] = spelled_in_documents(bound["verb"], open_corpus(store, corpus), labels)
    if question and "document" in bound:
        named_document(open_corpus(store, corpus), bound["document"])
    if question and reads_motifs(query):
        query = question.text(store.engine, stored_settings(store, str(corpus), settings))
    elif reads_motifs(query):
        warn_if_stale(store, corpus if "corpus" in cypher.parameters(query) else None)
    elif question:
        if question.follows_chains or question.reads_entities:
            settings = _chains_of(open_corpus(store, corpus), settings)
        elif not question.judges_predictions:
            settings = labels
        chosen = replace(labels, chains=settings.chains, min_probability=settings.min_probability)
        query = question.text(store.engine, chosen)
    if question and "'P'" in query and open_corpus(store, corpus).port_set == "core":
        log.warning(
            "corpus %r has no prepositional ports: to see them, load it with --ports extended", corpus
        )
    with store.query(query, bound | {"corpus": corpus}, write=write, timeout=timeout) as result:
        first = list(islice(result.rows, 1))
        yield Answer(result.columns, chain(first, result.rows), query, bound)
    if question and "verb" in bound and not first:
        warn_of_absent_verbs(open_corpus(store, corpus), [bound["verb"]], labels)


def _overflows(value: object) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_overflows, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and not -(2**63) <= value < 2**63


def _chains_of(corpus: Corpus, settings: CountSettings) -> CountSettings:
    """A named query covers all documents, so it asks only that some have the chains."""
    if settings == CountSettings() and not corpus.has_chains:
        log.warning("%s", corpus.lack_of_chains)
        return settings
    chosen, settings = countable(corpus, settings)
    announce(chosen, settings)
    return settings
