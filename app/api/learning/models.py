"""The models that come with the package, the one that a corpus remembers, and any model as a step of the pipeline."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import corpus_names, read_settings
from verbmotif.learning.recipes import SHIPPED
from verbmotif.learning.resolver import model_file
from verbmotif.learning.resolver.background import find_background
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import check_ports
from verbmotif.learning.resolver.resolving import Resolved, resolve_documents
from verbmotif.loaders.pipeline.steps import Extras, LastStep
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import scratch_folder


def as_model(model: Model | PathLike | None) -> Model:
    """None stands for the bundled one."""
    if model is None:
        return _bundled()
    if not isinstance(model, Model | str | os.PathLike):
        raise VerbmotifError(f"model must be a Model or the path of its file, not {type(model).__name__}")
    return model if isinstance(model, Model) else Model.load(model)


def fit_reading(model: Model, read: dict[str, Any]) -> None:
    """Add the ports that the model needs. It refuses others."""
    ports = read.setdefault("ports", "core" if model.takes_any_ports else model.ports)
    check_ports(model, ports, "the input")


def model_note(model: Model, motifs: Inputs = ()) -> dict[str, Any]:
    """What a corpus remembers of its model."""
    tables = [os.path.realpath(path) for path in input_list(motifs)]
    return {
        "path": model.saved_at,
        "fingerprint": model.fingerprint,
        "encoder": model.pretrained_at,
        "motifs": tables,
    }


def remembered_model(note: Mapping[str, Any], corpus: str) -> Model:
    """A shipped one may have changed with the release. Any other must be just as it was."""
    try:
        model = Model.load(note["path"]) if note["path"] else None
    except InputError:
        model = None
    if model is None or (model.fingerprint != note["fingerprint"] and note["path"] not in SHIPPED):
        raise lost_model(corpus, note["path"])
    return model.with_encoder(note["encoder"]) if note["encoder"] else model


def remembered_files(store: Store) -> set[Path]:
    """The models of its corpora, and their background tables."""
    notes = (read_settings(store, name).get("model") for name in corpus_names(store))
    return {Path(path) for note in notes if note for path in (note["path"], *note["motifs"]) if path}


def lost_model(corpus: str, path: str = "") -> VerbmotifError:
    which = f"{path}, which is gone or has changed" if path else "a model whose file is not known"
    return VerbmotifError(
        f"corpus {corpus!r} was resolved with {which}: give it with --model, or --model bundled for the bundled one"
    )


@dataclass
class Resolver:
    """A model that can go to workers. It does so as a file, since it is too large to send with each bundle."""

    model: Model
    motifs: list[Path]
    file: Path

    def __call__(self, documents: list[Document], owner: str = "the input") -> Iterator[Resolved]:
        return resolve_documents(documents, self.model, self.motifs, owner)

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.file.exists():
            model_file.save(self.model, self.file)
        return _from_file, (self.file, tuple(self.motifs))


@contextmanager
def open_resolver(model: Model, motifs: Inputs, folder: Path | None) -> Iterator[Resolver]:
    """Every worker must see `folder`. Without one, they are on this machine."""
    tables = [table.path.resolve() for table in find_background(model.background, input_list(motifs))]
    with scratch_folder(folder and folder.absolute()) as scratch:
        yield Resolver(model, tables, scratch / "model.zip")


def resolving(resolver: Resolver, needs: Callable[[Document, Model], bool]) -> LastStep:
    """The step that resolves the documents that it `needs` to, which is one of the three functions below."""
    return LastStep(_Resolving(resolver, needs), (resolver.model.fingerprint, needs.__name__))


def any_document(_: Document, _model: Model) -> bool:
    return True


def lacks_its_chains(document: Document, model: Model) -> bool:
    """Chains that bear the model's mark stay, since somebody may have corrected them."""
    return not document.annotated and document.resolver != model.fingerprint


def lacks_chains(document: Document, _model: Model) -> bool:
    return not (document.annotated or document.resolver)


@dataclass(frozen=True)
class _Resolving:
    resolver: Resolver
    needs: Callable[[Document, Model], bool]

    def __call__(self, documents: list[Document]) -> tuple[list[Document], Extras]:
        needed = [self.needs(one, self.resolver.model) for one in documents]
        if not (wanted := list(compress(documents, needed))):
            return documents, {}
        resolved = iter([one for batch in self.resolver(wanted) for one in batch.documents])
        return [next(resolved) if need else one for one, need in zip(documents, needed, strict=True)], {}


@lru_cache(maxsize=1)
def _bundled() -> Model:
    """Reading and fingerprinting it takes longer than resolving a short text."""
    return Model.load("bundled")


@lru_cache(maxsize=1)
def _from_file(file: Path, motifs: tuple[Path, ...]) -> Resolver:
    return Resolver(Model.load(file), list(motifs), file)
