"""The report on a corpus, and pictures of documents."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.learning import evaluate
from verbmotif.api.paths import PathLike
from verbmotif.graph.errors import VerbmotifError
from verbmotif.learning.model import Model
from verbmotif.learning.resolving import resolve_documents
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.concordance import named_document
from verbmotif.motifs.counting import count_motifs, countable
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings
from verbmotif.report.document_picture import Picture
from verbmotif.report.pages import check_page_path

_VERBS_DRAWN = 300


def write_report(
    graph: Graph,
    out: PathLike,
    corpus: str | None = None,
    *,
    model: Model | PathLike | None = None,
    test_corpus: str | None = None,
    genres: Sequence[str] = (),
    note: str = "",
    **settings: Any,
) -> Path:
    """Write one HTML file that works offline. `settings` are those of `count_motifs`.

    A `model` adds its feature importances, and with `test_corpus` its scores there. `note` stands under the title.
    """
    from verbmotif.report.corpus_report import Report

    path, counted = Path(out), CountSettings(**settings)
    check_page_path(path)
    if test_corpus is not None and model is None:
        raise VerbmotifError("--test-corpus needs a --model to score")
    found = countable(corpus_of(graph, corpus).of_genres(genres), counted)
    loaded = None if model is None else _loaded(model)
    evaluation = evaluate(graph, loaded, test_corpus) if loaded and test_corpus is not None else None
    with tempfile.TemporaryDirectory(prefix="verbmotif-") as folder:
        tables = {
            order: count_motifs(found, order, counted, Path(folder, f"{order}.parquet")) for order in ORDERS
        }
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
    start: int = 0,
    verbs: int = _VERBS_DRAWN,
) -> Path:
    """Draw up to `verbs` verbs of a document, from number `start`, into an .html, .svg, .png or .pdf file.

    The predictions of `model`, or else those in the store, are drawn beside the annotation.
    """
    from verbmotif.report.document_page import check_picture_path, write_picture

    check_picture_path(Path(out))
    write_picture(document_picture(graph, document, corpus, model=model, start=start, verbs=verbs), Path(out))
    return Path(out)


def document_picture(
    graph: Graph, document: str, corpus: str | None, *, model: Model | PathLike | None, start: int, verbs: int
) -> Picture:
    found = named_document(corpus_of(graph, corpus), document)
    if verbs < 1 or not 0 <= start < max(1, found.verbs):
        raise VerbmotifError(
            f"{document} has {found.verbs} verbs, counted from 0: --start must be one, and --verbs at least 1"
        )
    shown = range(start, min(found.verbs, start + verbs))
    if model is None:
        return Picture(next(found.documents()), shown, DEFAULT_WINDOW)
    loaded = _loaded(model)
    (resolved,) = resolve_documents(found, loaded)
    return Picture(resolved, shown, loaded.recipe.window)


def _loaded(model: Model | PathLike) -> Model:
    return model if isinstance(model, Model) else Model.load(model)
