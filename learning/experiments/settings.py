"""What an experiment's result depends on, besides the data."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from verbmotif.learning.recipes import PRESETS

SPLITS = ("document", "port")


class ForestSize(NamedTuple):
    trees: int
    features: int  # tried at each split

    def __str__(self) -> str:
        return f"{self.trees}/{self.features}"


SMALL, LARGE = (
    ForestSize(PRESETS[name].trees, int(PRESETS[name].features_per_split))
    for name in ("thesis-small", "thesis")
)


@dataclass(frozen=True, kw_only=True)
class Sweeps:
    negatives: tuple[float, ...]
    trees: tuple[int, ...]
    features: tuple[int, ...]
    both: tuple[int, ...]
    shares: tuple[float, ...]
    permutations: int
    verbs: int | None  # the most that the training and the test documents may each have


FULL = Sweeps(
    negatives=(1, 0.5, 0.2, 0.1, 0.01),
    trees=(10, 100, 200, 300, 400, 500),
    features=(13, *range(100, 1001, 100)),
    both=(100, 200, 300),
    shares=(0.1, 0.25, 0.5, 0.75, 1),
    permutations=3,
    verbs=None,
)
QUICK = replace(
    FULL,
    trees=(10, 20, 50, 100, 200),
    features=(13, 100, 300, 1000),
    both=(100, 200),
    permutations=1,
    verbs=5000,
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    split: str
    window: int
    seed: int
    ranker: ForestSize
    sweeps: Sweeps
