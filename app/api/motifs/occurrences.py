"""The sentences behind a motif's count."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, starmap
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.api.graph import documents_of
from verbmotif.api.keywords import settings_in, takes
from verbmotif.api.sources import Source, chosen
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.search.concordance import Concordance, Verbs, bracket
from verbmotif.motifs.search.names import as_spelled
from verbmotif.motifs.search.notation import FLAGS, Pattern, parse_pattern, parse_use
from verbmotif.motifs.search.occurrences import Occurrence, marked_text, occurrences_at, uses_at
from verbmotif.motifs.search.pattern_query import motif_query, use_query
from verbmotif.motifs.search.places import Places
from verbmotif.motifs.settings import ALPHABET, CountSettings
from verbmotif.motifs.showing import COUNTED_BY, Page
from verbmotif.motifs.statistics.association import check_role
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import listed

_COUNT_COLUMNS = {"by": "str", "value": "str", "occurrences": "int64", "documents": "int64"}
_VERB_COLUMNS = {"lemma": "str", "frame": "str", "idx": "int64", "sentence": "Int64"}
_ROWS_PER_PART = 50_000


class Search:
    """The occurrences of a motif. They are found, and their sentences read, as far as they are asked for."""

    def __init__(
        self,
        source: Source,
        pattern: Pattern,
        corpus: str | None,
        genres: Sequence[str],
        settings: Mapping[str, Any],
        documents: Sequence[str] = (),
        words: Sequence[str] = (),
    ) -> None:
        self.order, self._words = len(pattern.verbs), words
        self._has_shape = self.order == 3 and not pattern.is_thread
        self.corpus, self.settings = chosen(source, corpus, genres, settings, documents, pattern.where)
        if any(FLAGS.get(flag) == "modality" for verb in pattern.verbs for flag, _ in verb.flags):
            self.corpus = self.corpus.with_modality()
        self.pattern = as_spelled(pattern, self.corpus, self.settings)
        for role in pattern.roles:
            check_role(role, self.corpus.port_set)

    @cached_property
    def places(self) -> Places:
        return Places(self.corpus, self.pattern, self.settings, self._words)

    def rows(self, page: Page) -> Iterable[pd.DataFrame]:
        """Those of `places` that are on the page."""
        if page.limit and page.sample is None:
            return self.places.between(page.offset, page.offset + page.limit)
        found = self.places.all()
        if page.sample is not None and page.sample < len(found):
            drawn = np.random.default_rng(page.seed).choice(len(found), page.sample, replace=False)
            found = found.iloc[np.sort(drawn)]
        return [found.iloc[page.offset :].iloc[: page.limit]]

    def columns(self, page: Page) -> dict[str, str]:
        """The names and types of the columns of `frames`."""
        types = {"document": "str", "genre": "str"} | ({"shape": "str"} if self._has_shape else {})
        for letter in ALPHABET[: self.order]:
            types |= {f"{name}_{letter}": kind for name, kind in _VERB_COLUMNS.items()}
        types |= {"links": "str", "marked": "str", "text": "str"}
        if self.corpus.port_set != "core":
            types |= {f"prepositional_{letter}": "str" for letter in ALPHABET[: self.order]}
        types |= {"probabilities": "str", "probability": "float64"} if self.settings.predicted else {}
        return types | ({"tokens": "object"} if page.tokens else {})

    def occurrences(self, page: Page) -> Iterator[Occurrence]:
        """By the document's name, then in text order."""
        for places in self.rows(page):
            yield from occurrences_at(self.corpus, places, self.settings, page.context, named=page.tokens)

    def frames(self, page: Page) -> Iterator[pd.DataFrame]:
        """The rows of `find_motif` in parts, of which there is at least one."""
        occurrences = self.occurrences(page)
        yield self._frame(islice(occurrences, _ROWS_PER_PART), page)
        while len(frame := self._frame(islice(occurrences, _ROWS_PER_PART), page)):
            yield frame

    def counts(self, by: Sequence[str]) -> pd.DataFrame:
        """The rows of `count_occurrences`."""
        by = listed(by)
        if not by or not set(by) <= set(COUNTED_BY):
            raise VerbmotifError(f"--count-by is {list(by)!r}, but takes {', '.join(COUNTED_BY)}")
        places, values = self.places.all(), dict[str, pd.Series]()
        documents = places["document"]
        for kind in by:
            if kind == "verb":
                values |= {f"verb_{letter}": places[f"lemma_{letter}"] for letter in ALPHABET[: self.order]}
            else:
                genres = self.corpus.catalog.set_index("name")["genre"]
                values[kind] = documents.map(genres) if kind == "genre" else documents
        parts = [_counts_by(name, found, documents) for name, found in values.items()]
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


@takes(Page, CountSettings)
def find_motif(
    graph: Source,
    motif: str,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    **keywords: Any,
) -> pd.DataFrame:
    """A row for each occurrence of a motif such as "arrest.D < charge.D". `settings` are those of `count_motifs`.

    The rows go by the document's name, then in text order. `documents` names the only ones to search. `sample` draws
    so many occurrences at random, of which `offset` and `limit` then give a page.

    `text` has the verbs' sentences and `context` more on each side, and `marked` has them with *verbs* and
    [linked words]1 marked. With predicted chains, `probabilities` has one for each of the `links`, and `probability`
    is the lowest of them. `tokens` adds a column with a dict for each token: its `text`, which `verb` it is ("a",
    "b", ... or None), its `link` number or None, its `sentence`, and whether it is a `gap` for text that is left out.
    A pronoun that is an argument may have its entity's `name`, and a verb its `speaker`.
    """
    page, settings = Page(**settings_in(Page, keywords)), settings_in(CountSettings, keywords)
    search = Search(graph, parse_pattern(motif), corpus, genres, settings, page.documents)
    return pd.concat(search.frames(page), ignore_index=True)


@takes(CountSettings)
def count_occurrences(
    graph: Source,
    motif: str,
    corpus: str | None = None,
    *,
    by: Sequence[str] = COUNTED_BY,
    documents: Sequence[str] = (),
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """How the occurrences that `find_motif` gives are spread. `by` is "verb", "genre" or "document", or a list of them.

    The columns are `by` (verb_a, verb_b, ..., genre or document), its `value`, and their `occurrences` and `documents`,
    the most frequent first within each `by`. The totals are `attrs["occurrences"]` and `attrs["documents"]`.
    """
    return Search(graph, parse_pattern(motif), corpus, genres, settings, documents).counts(by)


@takes(CountSettings)
def motif_cypher(
    graph: Source,
    motif: str,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    documents: Sequence[str] = (),
    **settings: Any,
) -> str:
    """The Cypher that finds what `find_motif` does. Its first line is a comment with the parameters."""
    pattern = parse_pattern(motif)
    if pattern.is_thread:
        raise VerbmotifError(
            "no single query finds a thread: only motifs of two or three verbs without gaps have one"
        )
    search = Search(graph, pattern, corpus, genres, settings, documents)
    if not isinstance(search.corpus, Corpus):
        raise VerbmotifError(
            "a batch folder has no graph to query: `verbmotif load` puts its documents into a store"
        )
    return motif_query(search.corpus, search.pattern, search.settings, list(genres), by_name=bool(documents))


@takes(Page, CountSettings)
def find_verb(
    graph: Source,
    verb: str,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    count_by: Sequence[str] = (),
    **keywords: Any,
) -> pd.DataFrame:
    """Like `find_motif`, for a single verb such as "arrest[SD]", "arrest{passive}" or "arrest.D=thief|man".

    With `count_by`, the rows are those of `count_occurrences` instead. `attrs` has the total `occurrences` and
    `documents`, and the `cypher` that finds them.
    """
    page, settings = Page(**settings_in(Page, keywords)), settings_in(CountSettings, keywords)
    pattern, words = parse_use(verb)
    search = Search(graph, pattern, corpus, genres, settings, page.documents, words)
    found, places = search.corpus, search.places.all()
    if count_by:
        rows = search.counts(count_by)
    else:
        rows = pd.concat(search.rows(page), ignore_index=True)[["document", "lemma_a", "frame_a", "idx_a"]]
        rows.insert(1, "genre", rows["document"].map(found.catalog.set_index("name")["genre"]))
        passages = list(
            uses_at(
                found,
                rows,
                pattern.verbs[0].port,
                words,
                page.context,
                search.settings,
                named=page.tokens,
            )
        )
        rows["marked"] = list(map(marked_text, passages))
        rows["text"] = [" ".join(token["text"] for token in passage) for passage in passages]
        if page.tokens:
            rows["tokens"] = pd.Series(passages, dtype=object)
    by_name = len(found) < len(documents_of(graph, corpus))
    cypher = use_query(found, search.pattern.verbs[0], words, search.settings, by_name=by_name)
    rows.attrs = {"occurrences": len(places), "documents": places["document"].nunique(), "cypher": cypher}
    return search.settings.noted_on(rows)


def _counts_by(name: str, values: pd.Series, documents: pd.Series) -> pd.DataFrame:
    """The rows of `count_occurrences` for one `by`, from each occurrence's value and document."""
    counts = documents.groupby(values.rename("value")).agg(occurrences="size", documents="nunique")
    counts = counts.sort_values("occurrences", ascending=False, kind="stable").reset_index()
    return counts.assign(by=name)[list(_COUNT_COLUMNS)]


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
