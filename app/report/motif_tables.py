"""The report's motif tables and their examples."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entities import entities_of, follows_predictions, pronoun_names
from verbmotif.motifs.browsing.events import chosen_ports
from verbmotif.motifs.search.concordance import Concordance, Names, Verbs, chosen_edges, concordances
from verbmotif.motifs.settings import SHAPES, CountSettings
from verbmotif.motifs.showing import NOTABLE_DOCUMENTS, RankedSelection
from verbmotif.motifs.statistics.association import LIGHT_LEMMAS, key_columns, rank_motifs
from verbmotif.motifs.table import Counts

# These keep the file small and quick to write, however large the corpus is.
MAX_ROWS = 6000
MAX_EXAMPLES = 5
EXAMPLE_VERBS = 50_000
# With fewer notable motifs, the page opens on all pairs.
MIN_NOTABLE = 5

_NOT_SHOWN = ["documents", "expected"]
# Name -> order, and whether frames are merged.
_VIEWS = {"notable": (2, True), "pairs": (2, True), "frames": (2, False), "triples": (3, False)}

Key = tuple[str, ...]


def motif_tables(
    corpus: DocumentSet, tables: Mapping[int, Counts], settings: CountSettings
) -> dict[str, Any]:
    """The template's values. An example stands once and is named by its place, since several rows share it."""
    held = {name: _held(tables[order], name, merged) for name, (order, merged) in _VIEWS.items()}
    ranked = {name: motifs for name, (motifs, _) in held.items()}
    keys = {name: _keys(name, motifs) for name, motifs in ranked.items()}
    found: dict[Key, list[int]] = {key: [] for of_view in keys.values() for key in of_view}
    some, examples = corpus.at_most(EXAMPLE_VERBS), list[dict[str, Any]]()
    documents = list(map(_with_chosen_edges, some.documents(), chosen_ports(some)))
    for concordance in concordances(documents, settings, [_names(one, settings) for one in documents]):
        places: dict[Verbs, int] = {}
        for key, verbs in _occurrences(concordance):
            if key in found and len(found[key]) < MAX_EXAMPLES:
                if verbs not in places:
                    places[verbs] = len(examples)
                    examples.append(example(concordance, verbs, settings))
                found[key].append(places[verbs])
    return {
        "views": {name: _view(*held[name], [found[key] for key in keys[name]]) for name in held},
        "first_view": "notable" if len(ranked["notable"]) >= MIN_NOTABLE else "pairs",
        "notable": {"documents": NOTABLE_DOCUMENTS, "light": LIGHT_LEMMAS},
        "examples": examples,
        "example_documents": len(documents),
    }


def _held(table: Counts, view: str, merged: bool) -> tuple[pd.DataFrame, int]:
    """The rows of a view, and the least count from which it has all. Each shape has room of its own."""
    shapes = SHAPES if table.stamp.order == 3 else [None]
    room, parts, least = MAX_ROWS // len(shapes), [], 1
    for shape in shapes:
        asked = RankedSelection(limit=room + 1, notable=view == "notable", merge_frames=merged, shape=shape)
        asked = replace(asked, min_documents=asked.min_documents or 1)
        if len(motifs := rank_motifs(table, "count", asked)) > room:
            # Among the motifs that are as frequent as the first one left out, the alphabet must not choose.
            cut = int(motifs["count"].iloc[-1])
            strongest = rank_motifs(table, "log-likelihood", replace(asked, min_count=cut))
            motifs = pd.concat([motifs[motifs["count"] > cut], strongest[strongest["count"] == cut]])[:room]
            least = max(least, cut + 1)
        parts.append(motifs)
    return pd.concat(parts, ignore_index=True), least


def _with_chosen_edges(document: Document, chosen: Iterator[bool]) -> Document:
    """As in the counts, the entities that conditions leave out have none."""
    is_chosen = list(islice(chosen, len(document.ports)))
    gold, predicted = (
        [e for e in edges if is_chosen[e.source]] for edges in (document.edges, document.predicted)
    )
    return replace(document, edges=gold, predicted=predicted)


def _names(document: Document, settings: CountSettings) -> Names:
    edges, ports = chosen_edges(document, settings), document.ports
    predicted = follows_predictions(document, settings.chains)
    known = {one.idx: one.name for one in entities_of(document, edges, predicted=predicted)}
    names = (known.get(first, "") for first in entities(len(ports), edges))
    return pronoun_names(ports, names, predicted=predicted)


def example(concordance: Concordance, verbs: Verbs, settings: CountSettings) -> dict[str, Any]:
    return {
        "tokens": list(concordance.phrases(verbs)),
        "document": concordance.document.doc_id,
        "has_text": concordance.layout.has_text,
        "links": concordance.label_with_probabilities(verbs) * settings.predicted,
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


def _view(motifs: pd.DataFrame, least: int, examples: list[list[int]]) -> dict[str, Any]:
    shown = motifs.drop(columns=_NOT_SHOWN, errors="ignore")
    repeats = [len(set(row)) < len(row) for row in shown.filter(like="lemma").to_numpy()]
    rows = shown.assign(repeats=repeats, examples=pd.Series(examples, dtype=object)).to_dict("records")
    return {"columns": set(shown), "rows": rows, "least": least}
