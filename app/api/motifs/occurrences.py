"""The sentences behind a motif's count."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, starmap
from numbers import Integral
from typing import Any, Unpack

import numpy as np
import pandas as pd

from verbmotif.api.graph import Graph, kept_corpus
from verbmotif.api.keywords import spelled_out
from verbmotif.motifs.cache.corpora import KeptCorpus
from verbmotif.motifs.counting.in_graph import countable, settled
from verbmotif.motifs.search.concordance import Concordance, Verbs, bracket
from verbmotif.motifs.search.excerpts import Occurrence, occurrences_at
from verbmotif.motifs.search.matching import match_motif
from verbmotif.motifs.search.names import named_documents
from verbmotif.motifs.search.notation import ALPHABET, Pattern, parse_pattern
from verbmotif.motifs.search.occurrences import pasteable_query
from verbmotif.motifs.search.places import Places
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.statistics.association import check_limit, check_role
from verbmotif.motifs.threads.in_graph import match_thread
from verbmotif.support.errors import VerbmotifError

COUNTED_BY = ("verb", "genre", "document")

_COUNT_COLUMNS = {"by": "str", "value": "str", "occurrences": "int64", "documents": "int64"}
_VERB_COLUMNS = {"lemma": "str", "frame": "str", "idx": "int64", "sentence": "Int64"}
_ROWS_PER_PART = 50_000


@dataclass(frozen=True, kw_only=True)
class Page:
    """Which occurrences to show, and how. The fields are those of `find_motif`."""

    limit: int | None = None
    offset: int = 0
    sample: int | None = None
    seed: int = 0
    context: int = 0
    tokens: bool = False

    def __post_init__(self) -> None:
        check_limit(self.limit)
        for name, least in {"offset": 0, "sample": 1, "seed": 0, "context": 0}.items():
            value = getattr(self, name)
            if name == "sample" and value is None:
                continue
            if not (isinstance(value, Integral) and int(value) >= least):
                raise VerbmotifError(f"--{name} is {value!r}, but must be a whole number from {least}")

    def of(self, places: Places) -> Iterable[pd.DataFrame]:
        if self.limit and self.sample is None:
            return places.between(self.offset, self.offset + self.limit)
        found = places.all()
        if self.sample is not None and self.sample < len(found):
            drawn = np.random.default_rng(self.seed).choice(len(found), self.sample, replace=False)
            found = found.iloc[np.sort(drawn)]
        return [found.iloc[self.offset :].iloc[: self.limit]]


class Search:
    """The occurrences of a motif. They are found, and their sentences read, as far as they are asked for."""

    def __init__(
        self,
        graph: Graph,
        motif: str,
        corpus: str | None,
        genres: Sequence[str],
        settings: CountSettings,
        documents: Sequence[str] = (),
    ) -> None:
        pattern = parse_pattern(motif)
        self.order = len(pattern.verbs)
        self._has_shape = self.order == 3 and not pattern.is_thread
        self._corpus, self.settings = _searched(graph, pattern, corpus, genres, settings, documents)
        self.places = Places(
            self._corpus, pattern, self.settings, match_thread if pattern.is_thread else match_motif
        )

    def columns(self, page: Page) -> dict[str, str]:
        """The names and types of the columns of `frames`."""
        types = {"document": "str", "genre": "str"} | ({"shape": "str"} if self._has_shape else {})
        for letter in ALPHABET[: self.order]:
            types |= {f"{name}_{letter}": kind for name, kind in _VERB_COLUMNS.items()}
        types |= {"links": "str", "marked": "str", "text": "str"}
        if self._corpus.port_set != "core":
            types |= {f"prepositional_{letter}": "str" for letter in ALPHABET[: self.order]}
        types |= {"probabilities": "str", "probability": "float64"} if self.settings.predicted else {}
        return types | ({"tokens": "object"} if page.tokens else {})

    def occurrences(self, page: Page) -> Iterator[Occurrence]:
        """By the document's name, then in text order."""
        for places in page.of(self.places):
            yield from occurrences_at(self._corpus, places, self.settings, page.context)

    def frames(self, page: Page) -> Iterator[pd.DataFrame]:
        """The rows of `find_motif` in parts, of which there is at least one."""
        occurrences = self.occurrences(page)
        yield self._frame(islice(occurrences, _ROWS_PER_PART), page)
        while len(frame := self._frame(islice(occurrences, _ROWS_PER_PART), page)):
            yield frame

    def counts(self, by: Sequence[str]) -> pd.DataFrame:
        """The rows of `count_occurrences`."""
        by = [by] if isinstance(by, str) else by
        if not by or not set(by) <= set(COUNTED_BY):
            raise VerbmotifError(f"--count-by is {list(by)!r}, but takes {', '.join(COUNTED_BY)}")
        places, values = self.places.all(), dict[str, pd.Series]()
        documents = places["document"]
        for kind in by:
            if kind == "verb":
                values |= {f"verb_{letter}": places[f"lemma_{letter}"] for letter in ALPHABET[: self.order]}
            else:
                genres = self._corpus.catalog.set_index("name")["genre"]
                values[kind] = documents.map(genres) if kind == "genre" else documents
        parts = [counts_by(name, found, documents) for name, found in values.items()]
        counts = pd.concat(parts, ignore_index=True).astype(_COUNT_COLUMNS)
        counts.attrs = {"occurrences": len(documents), "documents": documents.nunique()}
        return self.settings.noted_on(counts)

    def _frame(self, occurrences: Iterable[Occurrence], page: Page) -> pd.DataFrame:
        rows = [
            _row(concordance, verbs, idx, self._has_shape, page.context)
            + _prepositional(concordance, verbs)
            + (_probabilities(concordance, verbs) if self.settings.predicted else [])
            + ([concordance.tokens(verbs, page.context)] if page.tokens else [])
            for concordance, verbs, idx in occurrences
        ]
        columns = self.columns(page)
        return self.settings.noted_on(pd.DataFrame(rows, columns=list(columns)).astype(columns))


@spelled_out
def find_motif(
    graph: Graph,
    motif: str,
    corpus: str | None = None,
    *,
    limit: int | None = None,
    genres: Sequence[str] = (),
    offset: int = 0,
    sample: int | None = None,
    seed: int = 0,
    documents: Sequence[str] = (),
    context: int = 0,
    tokens: bool = False,
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """A row for each occurrence of a motif such as "arrest.D < charge.D". `settings` are those of `count_motifs`.

    The rows go by the document's name, then in text order. `documents` names the only ones to search. `sample` draws
    so many occurrences at random, of which `offset` and `limit` then give a page.

    `text` has the verbs' sentences and `context` more on each side, and `marked` has them with *verbs* and
    [linked words]1 marked. With predicted chains, `probabilities` has one for each of the `links`, and `probability`
    is the lowest of them. `tokens` adds a column with a dict for each token: its `text`, which `verb` it is ("a",
    "b", ... or None), its `link` number or None, its `sentence`, and whether it is a `gap` for text that is left out.
    """
    page = Page(limit=limit, offset=offset, sample=sample, seed=seed, context=context, tokens=tokens)
    search = Search(graph, motif, corpus, genres, CountSettings(**settings), documents)
    return pd.concat(search.frames(page), ignore_index=True)


@spelled_out
def count_occurrences(
    graph: Graph,
    motif: str,
    corpus: str | None = None,
    *,
    by: Sequence[str] = COUNTED_BY,
    documents: Sequence[str] = (),
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """How the occurrences that `find_motif` gives are spread. `by` is "verb", "genre" or "document", or a list of them.

    The columns are `by` (verb_a, verb_b, ..., genre or document), its `value`, and their `occurrences` and `documents`,
    the most frequent first within each `by`. The totals are `attrs["occurrences"]` and `attrs["documents"]`.
    """
    return Search(graph, motif, corpus, genres, CountSettings(**settings), documents).counts(by)


@spelled_out
def motif_cypher(
    graph: Graph,
    motif: str,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> str:
    """The Cypher behind `find_motif`. Its first line is a comment with the parameters."""
    pattern = parse_pattern(motif)
    if pattern.is_thread:
        raise VerbmotifError(
            "no single query finds a thread: only motifs of two or three verbs without gaps have one"
        )
    found, counted = _searched(graph, pattern, corpus, genres, CountSettings(**settings))
    return pasteable_query(found, pattern, counted, list(genres))


def counts_by(name: str, values: pd.Series, documents: pd.Series) -> pd.DataFrame:
    """The rows of `count_occurrences` for one `by`, from each occurrence's value and document."""
    counts = documents.groupby(values.rename("value")).agg(occurrences="size", documents="nunique")
    counts = counts.sort_values("occurrences", ascending=False, kind="stable").reset_index()
    return counts.assign(by=name)[list(_COUNT_COLUMNS)]


def chosen(
    graph: Graph,
    corpus: str | None,
    genres: Sequence[str],
    settings: CountSettings,
    documents: Sequence[str] = (),
) -> tuple[KeptCorpus, CountSettings]:
    """The documents that count, and the settings with their chains, of which the user is told."""
    whole = kept_corpus(graph, corpus)
    named = named_documents(whole, [documents] if isinstance(documents, str) else documents)
    found = whole.of_genres(genres)
    if named is not whole:
        found = found.where(found.catalog["seq"].isin(named.catalog["seq"]))
        if not len(found):
            raise VerbmotifError(f"none of these documents has the genre {' or '.join(genres)}")
    settings = settled(found, settings)
    found = countable(found, settings)
    settings.announce()
    return found, settings


def _searched(
    graph: Graph,
    pattern: Pattern,
    corpus: str | None,
    genres: Sequence[str],
    settings: CountSettings,
    documents: Sequence[str] = (),
) -> tuple[KeptCorpus, CountSettings]:
    found, settings = chosen(
        graph, corpus, genres, replace(settings, where=[*settings.where, *pattern.where]), documents
    )
    for role in pattern.roles:
        check_role(role, found.port_set)
    return found, settings


def _prepositional(concordance: Concordance, verbs: Verbs) -> list[str]:
    """Each verb's P ports, as in "from Yale; in 1990"."""
    if concordance.document.port_set == "core":
        return []
    ports = (concordance.document.verbs[idx].ports for idx in verbs)
    return [
        "; ".join(f"{p.preposition} {p.phrase or p.tok}" for p in own if p.gram_fct == "P") for own in ports
    ]


def _probabilities(concordance: Concordance, verbs: Verbs) -> list[Any]:
    found = concordance.probabilities(verbs).values()
    written = " ".join("?" if value is None else f"{value:.3f}" for value in found)
    return [written, min((value for value in found if value is not None), default=None)]


def _row(concordance: Concordance, verbs: Verbs, idx: Verbs, has_shape: bool, context: int) -> list[Any]:
    document, marks = concordance.document, concordance.marks(verbs)
    row: list[Any] = [
        document.doc_id,
        document.genre,
        *([concordance.shape(verbs)] if has_shape else []),
    ]
    for lemma, verb, number in zip(concordance.lemmas(verbs), verbs, idx, strict=True):
        row += [lemma, document.verbs[verb].frame, number, document.verbs[verb].sent_idx]
    tokens = [token for line in concordance.layout.passage(marks, context) for token in line]
    marked, text = " ".join(starmap(bracket, tokens)), " ".join(token for token, _ in tokens)
    return [*row, concordance.label(verbs), marked, text]
