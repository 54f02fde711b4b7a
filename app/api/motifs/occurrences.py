"""The sentences behind a motif's count."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, starmap
from typing import Any, Unpack

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.keywords import spelled_out
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.in_graph import countable, settled
from verbmotif.motifs.search.concordance import Concordance, Verbs, bracket
from verbmotif.motifs.search.notation import ALPHABET, Pattern, parse_pattern
from verbmotif.motifs.search.occurrences import find_places, pasteable_query
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.statistics.association import check_limit, check_role
from verbmotif.motifs.threads.in_graph import find_threads
from verbmotif.support.errors import VerbmotifError

_VERB_COLUMNS = {"lemma": "str", "frame": "str", "idx": "int64", "sentence": "Int64"}
_ROWS_PER_PART = 50_000


class Search:
    """The occurrences of a motif. Their places are found at once, and their documents read when needed."""

    def __init__(
        self, graph: Graph, motif: str, corpus: str | None, genres: Sequence[str], settings: CountSettings
    ) -> None:
        pattern = parse_pattern(motif)
        self.order = len(pattern.verbs)
        self._has_shape = self.order == 3 and not pattern.is_thread
        self._corpus, self.settings = _searched(graph, pattern, corpus, genres, settings)
        self.places = (find_threads if pattern.is_thread else find_places)(
            self._corpus, pattern, self.settings
        )

    @property
    def columns(self) -> dict[str, str]:
        """The names and types of the columns of `frames`."""
        types = {"document": "str", "genre": "str"} | ({"shape": "str"} if self._has_shape else {})
        for letter in ALPHABET[: self.order]:
            types |= {f"{name}_{letter}": kind for name, kind in _VERB_COLUMNS.items()}
        types |= {"links": "str", "marked": "str", "text": "str"}
        if self._corpus.port_set != "core":
            types |= {f"prepositional_{letter}": "str" for letter in ALPHABET[: self.order]}
        return types | ({"probabilities": "str", "probability": "float64"} if self.settings.predicted else {})

    def occurrences(self, limit: int | None) -> Iterator[tuple[Concordance, Verbs]]:
        """By the document's name, then in text order."""
        check_limit(limit)
        places = self.places[:limit]
        names = places["document"].unique()
        catalog = self._corpus.catalog.set_index("name").loc[names]
        batches = catalog["verbs"].cumsum() // self._corpus.store.verbs_per_write
        for _, batch in places.groupby(places["document"].map(batches)):
            part = self._corpus.where(self._corpus.catalog["name"].isin(batch["document"]))
            read = {document.doc_id: Concordance(document, self.settings) for document in part.documents()}
            for name, *found in batch.itertuples(index=False):
                verbs, ports = found[: self.order], found[self.order :]
                yield read[name].along(ports) if ports else read[name], tuple(verbs)

    def frames(self, limit: int | None) -> Iterator[pd.DataFrame]:
        """The rows of `find_motif` in parts, of which there is at least one."""
        occurrences = self.occurrences(limit)
        yield self._frame(islice(occurrences, _ROWS_PER_PART))
        while len(frame := self._frame(islice(occurrences, _ROWS_PER_PART))):
            yield frame

    def _frame(self, occurrences: Iterable[tuple[Concordance, Verbs]]) -> pd.DataFrame:
        rows = [
            _row(*found, self._has_shape)
            + _prepositional(*found)
            + (_probabilities(*found) if self.settings.predicted else [])
            for found in occurrences
        ]
        return self.settings.noted_on(pd.DataFrame(rows, columns=list(self.columns)).astype(self.columns))


@spelled_out
def find_motif(
    graph: Graph,
    motif: str,
    corpus: str | None = None,
    *,
    limit: int | None = None,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """A row for each occurrence of a motif such as "arrest.D < charge.D". `settings` are those of `count_motifs`.

    `text` has the verbs' sentences, and `marked` has them with *verbs* and [linked words]1 marked. With predicted
    chains, `probabilities` has one for each of the `links`, and `probability` is the lowest of them.
    """
    search = Search(graph, motif, corpus, genres, CountSettings(**settings))
    return pd.concat(search.frames(limit), ignore_index=True)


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


def chosen(
    graph: Graph, corpus: str | None, genres: Sequence[str], settings: CountSettings
) -> tuple[Corpus, CountSettings]:
    """The documents that count, and the settings with their chains, of which the user is told."""
    found = corpus_of(graph, corpus).of_genres(genres)
    settings = settled(found, settings)
    found = countable(found, settings)
    settings.announce()
    return found, settings


def _searched(
    graph: Graph, pattern: Pattern, corpus: str | None, genres: Sequence[str], settings: CountSettings
) -> tuple[Corpus, CountSettings]:
    found, settings = chosen(
        graph, corpus, genres, replace(settings, where=[*settings.where, *pattern.where])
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


def _row(concordance: Concordance, verbs: Verbs, has_shape: bool) -> list[Any]:
    document, marks = concordance.document, concordance.marks(verbs)
    row: list[Any] = [
        document.doc_id,
        document.genre,
        *([concordance.shape(verbs)] if has_shape else []),
    ]
    for lemma, idx in zip(concordance.lemmas(verbs), verbs, strict=True):
        row += [lemma, document.verbs[idx].frame, idx, document.verbs[idx].sent_idx]
    tokens = [token for line in concordance.layout.passage(marks) for token in line]
    marked, text = " ".join(starmap(bracket, tokens)), " ".join(token for token, _ in tokens)
    return [*row, concordance.label(verbs), marked, text]
