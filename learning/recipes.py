"""How a model is trained."""

from dataclasses import dataclass, replace
from typing import Any

from verbmotif.motifs.settings import DEFAULT_WINDOW, check_window
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import without_none

SHIPPED = ("bundled", "encoder")  # the presets whose models come with the package
TRAINABLE_SETS = ("full", "thesis")
FEATURE_SETS = (*TRAINABLE_SETS, "soon")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    feature_set: str
    one_hot: bool  # one forest on one-hot columns, as in the thesis; else two calibrated passes
    motifs: bool  # whether 2-way motifs are features
    trees: int
    features_per_split: int | float  # a number of columns, or a share of them
    min_leaf: int
    window: int
    seed: int
    triples: bool = False  # whether 3-way motifs are features
    boosted: bool = False  # gradient boosting in place of the random forest
    entities: bool = False  # the tree's mentions are evidence, and chains are joined across the document
    pretrained: str = ""  # the hub's name or the folder of an encoder that adds features

    def __post_init__(self) -> None:
        check_window(self.window)
        if self.feature_set not in TRAINABLE_SETS:
            allowed = " or ".join(TRAINABLE_SETS)
            raise VerbmotifError(f"--set is {self.feature_set!r}, but a model takes {allowed}")
        if self.pretrained and self.one_hot:
            raise VerbmotifError("the thesis presets take no encoder: leave out --encoder")
        for flag, value in (("--trees", self.trees), ("--features-per-split", self.features_per_split)):
            if value <= 0:
                raise VerbmotifError(f"{flag} is {value}, but must be above 0")

    @property
    def is_thesis(self) -> bool:
        """Whether it is one of the thesis's presets, which take the papers' arguments."""
        return self.one_hot

    @property
    def joins_entities(self) -> bool:
        """That needs the mentions' features, which only the full set has."""
        return self.entities and self.feature_set == "full"


_THESIS = Recipe(
    feature_set="thesis",
    one_hot=True,
    motifs=False,
    trees=100,
    features_per_split=1000,
    min_leaf=1,
    window=DEFAULT_WINDOW,
    seed=0,
)
_DEFAULT = replace(
    _THESIS,
    feature_set="full",
    one_hot=False,
    motifs=True,
    triples=True,
    entities=True,
    trees=200,
    features_per_split=0.08,
    min_leaf=4,
)
# With motifs among its features, counts from raw text would feed on themselves. A small forest is quick.
_BUNDLED = replace(_DEFAULT, motifs=False, triples=False, trees=30, features_per_split=0.15, min_leaf=20)
PRESETS = {
    "default": _DEFAULT,
    "bundled": _BUNDLED,
    # roberta-base gives a lower log loss than all-MiniLM-L12-v2, distilroberta-base and bert-base-cased.
    "encoder": replace(
        _BUNDLED, trees=100, features_per_split=0.08, min_leaf=10, pretrained="FacebookAI/roberta-base"
    ),
    "boosted": replace(_DEFAULT, boosted=True, trees=600, features_per_split=0.15, min_leaf=20),
    "thesis": _THESIS,
    # Weka's defaults, with which the thesis starts.
    "thesis-small": replace(_THESIS, trees=10, features_per_split=13),
}


def preset_recipe(preset: str, **changes: Any) -> Recipe:
    if preset not in PRESETS:
        raise VerbmotifError(f"--preset is {preset!r}, but must be one of {', '.join(PRESETS)}")
    return replace(PRESETS[preset], **without_none(changes))
