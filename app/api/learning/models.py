"""The model that comes with the package, and any model as the workers of a batch run need it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

from verbmotif.api.paths import PathLike
from verbmotif.graph.document import Document
from verbmotif.learning.resolver.background import find_background
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import check_fit
from verbmotif.learning.resolver.resolving import resolve_documents
from verbmotif.loaders.reading import ReadKeywords
from verbmotif.motifs.batch.reading import Resolver
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder


def as_model(model: Model | PathLike | None) -> Model:
    """None stands for the bundled one."""
    model = "bundled" if model is None else model
    if not isinstance(model, Model | str | os.PathLike):
        raise VerbmotifError(f"model must be a Model or the path of its file, not {type(model).__name__}")
    return model if isinstance(model, Model) else Model.load(model)


def fit_reading(model: Model, read: ReadKeywords) -> None:
    """Add the reading options that the model needs. It refuses others."""
    ports = read.setdefault("ports", "core" if model.takes_any_ports else model.ports)
    check_fit(model, read.setdefault("arguments", model.arguments), ports, "the input")


@contextmanager
def shared_resolver(
    model: Model, motifs: list[PathLike], folder: Path, *, anew: bool = True
) -> Iterator[Resolver]:
    """Unless `anew`, a document that brings predicted chains keeps them.

    The model reaches the workers as a file in `folder`, since it would be too large to send with each step.
    """
    tables = [table.path.resolve() for table in find_background(model.background, motifs)]
    with scratch_folder(folder.absolute()) as scratch:
        model.save(scratch / "model.zip")
        yield Resolver(f"{model.fingerprint} {anew}", partial(_resolve, scratch / "model.zip", tables, anew))


def _resolve(model: Path, motifs: list[Path], anew: bool, documents: list[Document]) -> list[Document]:
    batches = resolve_documents(
        (one for one in documents if anew or not one.resolver), _loaded(model), motifs
    )
    resolved = iter([one for batch in batches for one in batch.documents])
    return [next(resolved) if anew or not one.resolver else one for one in documents]


@lru_cache(maxsize=1)
def _loaded(path: Path) -> Model:
    return Model.load(path)
