"""The report's motif tables and their examples, as compact JSON for the page's script."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.search.concordance import Concordance, Verbs
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.association import (
    LIGHT_LEMMAS,
    NOTABLE_DOCUMENTS,
    Selection,
    key_columns,
    rank_motifs,
)
from verbmotif.motifs.table import Counts

# These keep the file small and quick to write, however large the corpus is.
MAX_ROWS = 6000
MAX_EXAMPLES = 5
EXAMPLE_VERBS = 50_000
# With fewer notable motifs, the page opens on all pairs.
MIN_NOTABLE = 5

_MEASURES = [
    "count",
    "linked_documents",
    "occurrences",
    "probability",
    "probability_low",
    "probability_high",
    "pmi",
    "log_likelihood",
]
# Name -> order, and whether frames are merged.
_VIEWS = {"notable": (2, True), "pairs": (2, True), "frames": (2, False), "triples": (3, False)}

Key = tuple[str, ...]


@dataclass
class _Examples:
    """Sentences and examples are stored once and named by their place, since many motifs share them."""

    documents: list[str] = field(default_factory=list)
    sentences: list[list[Any]] = field(default_factory=list)  # document, line, whether it is real text, words
    examples: list[list[int]] = field(default_factory=list)  # sentence, token and mark of each marked word
    links: list[str] = field(default_factory=list)  # of each example, with their probabilities

    def begin(self, concordance: Concordance) -> None:
        self._concordance = concordance
        self._sentence_at: dict[int, int] = {}
        self._example_of: dict[Verbs, int] = {}
        self.documents.append(concordance.document.doc_id)

    def add(self, verbs: Verbs) -> int:
        if verbs not in self._example_of:
            self._example_of[verbs] = len(self.examples)
            marks = sorted(self._concordance.marks(verbs).items())
            self.examples.append([n for at, mark in marks for n in (self._sentence(at.line), at.token, mark)])
            self.links.append(self._concordance.label_with_probabilities(verbs))
        return self._example_of[verbs]

    def _sentence(self, line: int) -> int:
        if line not in self._sentence_at:
            self._sentence_at[line], layout = len(self.sentences), self._concordance.layout
            words = " ".join(token.replace(" ", "\N{NO-BREAK SPACE}") for token in layout.lines[line])
            self.sentences.append([len(self.documents) - 1, line, int(layout.has_text), words])
        return self._sentence_at[line]


def motif_data(corpus: Corpus, tables: Mapping[int, Counts], settings: CountSettings) -> dict[str, Any]:
    every, notable = (
        Selection(limit=MAX_ROWS + 1, min_documents=1),
        Selection(limit=MAX_ROWS + 1, notable=True),
    )
    ranked = {
        name: rank_motifs(tables[order], "count", notable if name == "notable" else every, merged)
        for name, (order, merged) in _VIEWS.items()
    }
    keys = {name: _keys(name, motifs[:MAX_ROWS]) for name, motifs in ranked.items()}
    found: dict[Key, list[int]] = {key: [] for of_view in keys.values() for key in of_view}
    searched, store = corpus.at_most(EXAMPLE_VERBS), _Examples()
    for document in searched.documents():
        concordance = Concordance(document, settings)
        store.begin(concordance)
        for key, verbs in _occurrences(concordance):
            if key in found and len(found[key]) < MAX_EXAMPLES:
                found[key].append(store.add(verbs))
    views = {name: _view(motifs, [found[key] for key in keys[name]]) for name, motifs in ranked.items()}
    return {
        "views": views,
        "firstView": "notable" if len(ranked["notable"]) >= MIN_NOTABLE else "pairs",
        "notable": {"documents": NOTABLE_DOCUMENTS, "light": LIGHT_LEMMAS},
        "documents": store.documents,
        "sentences": store.sentences,
        "examples": store.examples,
        "links": store.links if settings.predicted else [],
    }


def _keys(view: str, motifs: pd.DataFrame) -> list[Key]:
    return [tuple(row) for row in motifs[key_columns(*_VIEWS[view])].to_numpy()]


def _occurrences(concordance: Concordance) -> Iterator[tuple[Key, Verbs]]:
    """With keys in the order of `key_columns`, whose length tells their kind."""
    for verbs, links in sorted(concordance.links.items()):
        (lemma_a, lemma_b), (frame_a, frame_b) = concordance.lemmas(verbs), concordance.frames(verbs)
        for role_a, role_b in sorted({tuple(concordance.roles(link)) for link in links}):
            yield (lemma_a, role_a, lemma_b, role_b), verbs
            yield (lemma_a, frame_a, role_a, lemma_b, frame_b, role_b), verbs
    for verbs in concordance.triples():
        signatures = zip(concordance.lemmas(verbs), concordance.frames(verbs), strict=True)
        parts = [part for signature in signatures for part in signature]
        yield (concordance.shape(verbs), *parts, concordance.label(verbs)), verbs


def _view(motifs: pd.DataFrame, examples: list[list[int]]) -> dict[str, Any]:
    """A list for each column."""
    columns = [name for name in ("motif", "shape", *_MEASURES) if name in motifs]
    # The page rounds again, and with fewer digits here 0.1249 would be shown as 0.13.
    shown = motifs[columns][:MAX_ROWS].round(6)
    shown["repeats"] = [
        int(len(set(row)) < len(row)) for row in motifs.filter(like="lemma")[:MAX_ROWS].to_numpy()
    ]
    return {"columns": shown.to_dict("list") | {"examples": examples}, "complete": len(motifs) <= MAX_ROWS}
