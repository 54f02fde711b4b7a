"""A trained model, as users hold it."""

import os
from dataclasses import replace
from functools import cached_property
from importlib.resources import as_file, files
from pathlib import Path

from verbmotif.learning.recipes import SHIPPED
from verbmotif.learning.resolver import model_file
from verbmotif.learning.resolver.model_parts import ModelParts
from verbmotif.support.errors import VerbmotifError


class Model(ModelParts):
    """Scores pairs. `save`, `load`, `with_encoder`, `threshold`, `importance` and `fingerprint` are public."""

    @cached_property
    def fingerprint(self) -> str:
        """The same text for the same model, before and after saving."""
        return model_file.fingerprint(self)

    # Its file or its name among `SHIPPED`, by which a corpus finds it again.
    saved_at = ""

    def save(self, path: str | os.PathLike[str]) -> None:
        model_file.save(self, path)
        self._found_at(os.path.realpath(path))

    def with_encoder(self, place: str | os.PathLike[str]) -> "Model":
        """The same model, reading its pretrained encoder from this folder or this name on the hub."""
        if not self.recipe.pretrained:
            raise VerbmotifError("the model uses no encoder: leave out --encoder, or give --preset encoder")
        return replace(self, pretrained_at=os.fspath(place))._found_at(self.saved_at)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """ "bundled" and "encoder" name the models that come with the package, unless there is such a file."""
        if os.fspath(path) in SHIPPED and not Path(path).is_file():
            with as_file(files("verbmotif.learning.resolver") / "data" / f"{path}.zip") as shipped:
                return cls.load(shipped)._found_at(os.fspath(path))
        return cls(**vars(model_file.load(path)))._found_at(os.path.realpath(path))

    def _found_at(self, place: str) -> "Model":
        object.__setattr__(self, "saved_at", place)
        return self
