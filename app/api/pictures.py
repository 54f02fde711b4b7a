"""The report on a corpus, and pictures of documents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from verbmotif.api.graph import Graph, documents_of, files_of
from verbmotif.api.keywords import takes
from verbmotif.api.learning.models import as_model
from verbmotif.api.learning.training import evaluate
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.api.provenance import provenance_of
from verbmotif.api.sources import Source, chosen
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.resolving import resolve_unseen
from verbmotif.motifs.browsing.passages import shown_verbs
from verbmotif.motifs.choosing import settings_of
from verbmotif.motifs.counting.from_tables import counted_table
from verbmotif.motifs.search.names import named_document
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import VERBS_DRAWN
from verbmotif.rendering import PAGE_ENDINGS
from verbmotif.report.document_picture import Picture
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_ending, check_output
from verbmotif.support.privacy import as_private_as


@takes(CountSettings)
def write_report(
    graph: Source,
    out: PathLike,
    corpus: str | None = None,
    *,
    model: Model | PathLike | None = None,
    test_corpus: str | None = None,
    motifs: Inputs = (),
    genres: Sequence[str] = (),
    note: str = "",
    **settings: Any,
) -> Path:
    """Write one HTML file that works offline. `settings` are those of `count_motifs`.

    A `model` adds its feature importances, and with `test_corpus` its scores there; `motifs` are as in `evaluate`.
    `note` stands under the title.
    """
    from verbmotif.report.corpus_report import Report

    check_ending(path := Path(out), PAGE_ENDINGS)
    check_output(path)
    if test_corpus is not None and model is None:
        raise VerbmotifError("--test-corpus needs a --model to score")
    found, counted = chosen(graph, corpus, genres, settings)
    loaded, evaluation = None if model is None else as_model(model), None
    if loaded is not None and test_corpus is not None:
        evaluation = evaluate(
            graph if isinstance(graph, Graph) else Graph(graph), loaded, test_corpus, motifs=motifs
        )
    with (
        as_private_as(files_of(graph), path),
        counted_table(found, 2, counted) as pairs,
        counted_table(found, 3, counted) as triples,
    ):
        tables = {2: pairs, 3: triples}
        Report(
            corpus=found,
            tables=tables,
            genres=tuple(genres),
            model=loaded,
            evaluation=evaluation,
            note=note,
            methods=provenance(graph, corpus)["methods"],
        ).write(path)
    return path


def provenance(source: Source, corpus: str | None = None) -> dict[str, Any]:
    """How a corpus was made: versions, settings, `input` and its resolvers' accuracy. `methods` says it in words."""
    return provenance_of(documents_of(source, corpus))


def draw_document(
    graph: Source,
    document: str,
    out: PathLike,
    corpus: str | None = None,
    *,
    model: Model | PathLike | None = None,
    motifs: Inputs = (),
    start: int = 0,
    limit: int = VERBS_DRAWN,
    chains: str | None = None,
    min_probability: float | None = None,
) -> Path:
    """Draw up to `limit` verbs of a document, from number `start`, into an .html, .svg, .png or .pdf file.

    The predictions of `model`, or else those in the store, are drawn beside the annotation.
    `chains` says which of the two colours the words. `motifs` are as in `evaluate`.
    """
    from verbmotif.report.document_page import check_picture_path, write_picture

    path = Path(out)
    check_picture_path(path)
    picture = document_picture(graph, document, corpus, model, motifs, start, limit, chains, min_probability)
    with as_private_as(files_of(graph), path):
        write_picture(picture, path)
    return path


def document_picture(
    graph: Source,
    document: str,
    corpus: str | None,
    model: Model | PathLike | None,
    motifs: Inputs,
    start: int,
    limit: int,
    chains: str | None = None,
    min_probability: float | None = None,
) -> Picture:
    found = named_document(whole := documents_of(graph, corpus), document)
    settings = settings_of(whole, {"chains": chains, "min_probability": min_probability})
    shown = shown_verbs(found, start, limit)
    if model is None:
        drawn = next(found.documents())
    else:
        loaded = as_model(model)
        (resolved,) = resolve_unseen(found, loaded, input_list(motifs))
        drawn, settings = resolved.documents[0], replace(settings, window=loaded.recipe.window)
    if chains == "gold" and not drawn.annotated:
        raise VerbmotifError(f"{document} has no coreference annotation: leave out --chains gold")
    if chains == "predicted" and not drawn.resolver:
        raise VerbmotifError(
            f"{document} has no predictions: give a --model, or run `verbmotif resolve --store`"
        )
    return Picture(drawn, shown, settings)
