"""A trained model, as users hold it."""

import os
from functools import cached_property

from verbmotif.learning.resolver import model_file
from verbmotif.learning.resolver.learnt import Learnt


class Model(Learnt):
    """Scores candidate pairs. `save`, `load`, `threshold`, `importance` and `fingerprint` are public."""

    @cached_property
    def fingerprint(self) -> str:
        """The same text for the same model, before and after saving."""
        return model_file.fingerprint(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        model_file.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        return cls(**vars(model_file.load(path)))
