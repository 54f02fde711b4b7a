"""The report on a corpus, and pictures of documents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from verbmotif.api.checks import check_whole_number
from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.learning.models import as_model
from verbmotif.api.learning.training import evaluate
from verbmotif.api.motifs.occurrences import chosen
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.resolving import resolve_corpus
from verbmotif.motifs.cache.tables import kept_table
from verbmotif.motifs.search.names import named_document
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.report.document_picture import Picture
from verbmotif.report.pages import check_page_path
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_output

_VERBS_DRAWN = 300


@spelled_out
def write_report(
    graph: Graph,
    out: PathLike,
    corpus: str | None = None,
    *,
    model: Model | PathLike | None = None,
    test_corpus: str | None = None,
    motifs: Inputs = (),
    genres: Sequence[str] = (),
    note: str = "",
    **settings: Unpack[CountKeywords],
) -> Path:
    """Write one HTML file that works offline. `settings` are those of `count_motifs`.

    A `model` adds its feature importances, and with `test_corpus` its scores there; `motifs` are as in `evaluate`.
    `note` stands under the title.
    """
    from verbmotif.report.corpus_report import Report

    path, counted = Path(out), CountSettings(**settings)
    check_page_path(path)
    check_output(path)
    if test_corpus is not None and model is None:
        raise VerbmotifError("--test-corpus needs a --model to score")
    found, counted = chosen(graph, corpus, genres, counted)
    loaded, evaluation = None if model is None else as_model(model), None
    if loaded is not None and test_corpus is not None:
        evaluation = evaluate(graph, loaded, test_corpus, motifs=motifs)
    with kept_table(found, 2, counted) as pairs, kept_table(found, 3, counted) as triples:
        tables = {2: pairs, 3: triples}
        Report(
            corpus=found, tables=tables, genres=tuple(genres), model=loaded, evaluation=evaluation, note=note
        ).write(path)
    return path


def draw_document(
    graph: Graph,
    document: str,
    out: PathLike,
    corpus: str | None = None,
    *,
    model: Model | PathLike | None = None,
    motifs: Inputs = (),
    start: int = 0,
    limit: int = _VERBS_DRAWN,
    chains: str | None = None,
    min_probability: float = 0.0,
) -> Path:
    """Draw up to `limit` verbs of a document, from number `start`, into an .html, .svg, .png or .pdf file.

    The predictions of `model`, or else those in the store, are drawn beside the annotation.
    `chains` says which of the two colours the words. `motifs` are as in `evaluate`.
    """
    from verbmotif.report.document_page import check_picture_path, write_picture

    path = Path(out)
    check_picture_path(path)
    picture = document_picture(graph, document, corpus, model, motifs, start, limit, chains, min_probability)
    write_picture(picture, path)
    return path


def document_picture(
    graph: Graph,
    document: str,
    corpus: str | None,
    model: Model | PathLike | None,
    motifs: Inputs,
    start: int,
    limit: int,
    chains: str | None = None,
    min_probability: float = 0.0,
) -> Picture:
    settings = CountSettings(chains=chains, min_probability=min_probability)
    check_whole_number("--limit", limit, 1)
    found = named_document(corpus_of(graph, corpus), document)
    if not 0 <= start < max(1, found.verbs):
        raise VerbmotifError(f"{document} has {found.verbs} verbs, counted from 0: --start must be one")
    shown = range(start, min(found.verbs, start + limit))
    if model is None:
        drawn = next(found.documents())
    else:
        loaded = as_model(model)
        (resolved,) = resolve_corpus(found, loaded, input_list(motifs))
        drawn, settings = resolved.documents[0], replace(settings, window=loaded.recipe.window)
    if chains == "gold" and not drawn.annotated:
        raise VerbmotifError(f"{document} has no coreference annotation: leave out --chains gold")
    if chains == "predicted" and not drawn.resolver:
        raise VerbmotifError(
            f"{document} has no predictions: give a --model, or run `verbmotif resolve --store`"
        )
    return Picture(
        drawn, shown, replace(settings, chains=chains or ("gold" if drawn.annotated else "predicted"))
    )
