"""The settings of a `run`: those that it is given, over those that its corpus remembers."""

import logging
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from verbmotif.api.learning import models
from verbmotif.api.paths import PathLike
from verbmotif.learning.resolver.model import Model
from verbmotif.loaders.predictions import INPUT_RESOLVER
from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.target_corpus import TargetCorpus
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.settings import changed, flags_of

# The fingerprint of the model that came with the release whose stores remembered none.
_BUNDLED_OF_FORMAT_2 = "893b870cf1d7bf4f"

log = logging.getLogger("verbmotif")


@dataclass(frozen=True)
class RunSettings:
    read: dict[str, Any]  # the reading options that somebody has chosen
    count: CountSettings
    model: Model  # for documents without annotation
    model_note: Mapping[str, Any]  # empty, if nobody has chosen the model

    @classmethod
    def of(
        cls,
        corpus: TargetCorpus | None,
        read: Mapping[str, Any],
        count: Mapping[str, Any],
        model: Model | PathLike | None,
    ) -> Self:
        """Without a `corpus`, nothing is remembered."""
        remembered = corpus.remembered if corpus else {}
        settings = cls(
            remembered.get("read", {}) | dict(read),
            CountSettings(**remembered.get("count", {}) | dict(count)),
            *_model(corpus, model),
        )
        if corpus:
            _tell_remembered(
                corpus, [*read, *count], settings.model_note.get("path") if model is None else None
            )
        return settings

    @property
    def motifs(self) -> Sequence[str]:
        """The model's background tables."""
        return list(self.model_note.get("motifs", ()))

    def read_options(self, *, for_model: bool = False) -> ReadOptions:
        read = dict(self.read)
        if for_model:
            models.fit_reading(self.model, read)
        return ReadOptions(**read)

    def to_remember(self) -> dict[str, Any]:
        return {"read": changed(self.read_options()), "count": changed(self.count), "model": self.model_note}


def _model(corpus: TargetCorpus | None, asked: Model | PathLike | None) -> tuple[Model, Mapping[str, Any]]:
    if asked is not None:
        return (model := models.as_model(asked)), models.model_note(model)
    if corpus and (note := corpus.remembered.get("model")):
        return models.remembered_model(note, corpus.name), note
    # A corpus that `run` has not made remembers no model, but its predictions tell that there was one.
    if corpus and corpus.earlier_resolvers - {"", INPUT_RESOLVER, _BUNDLED_OF_FORMAT_2}:
        raise models.lost_model(corpus.name)
    return models.as_model(None), {}


def _tell_remembered(corpus: TargetCorpus, given: Sequence[str], model: str | None) -> None:
    groups = {"read": ReadOptions, "count": CountSettings}
    kept = (group(**corpus.remembered.get(key, {})) for key, group in groups.items())
    flags = [word for settings in kept for word in flags_of(settings, given)]
    if flags := flags + (["--model", model] if model else []):
        log.info("corpus %r keeps its settings: `%s`", corpus.name, shlex.join(flags))
