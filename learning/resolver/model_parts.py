"""What training learns. `model_file` keeps it, and `prediction` applies it."""

from dataclasses import dataclass, field

import pandas as pd

from verbmotif.learning.learners.calibration import UNCALIBRATED
from verbmotif.learning.learners.encoding import Encoder
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.learners.network import Networks
from verbmotif.learning.learners.ranker import Ranker
from verbmotif.learning.pairs import Rows
from verbmotif.learning.recipes import Recipe
from verbmotif.learning.resolver.background import Background
from verbmotif.learning.resolver.sureness import UNTRAINED_PORTS


@dataclass(frozen=True, kw_only=True, eq=False)
class ModelParts:
    recipe: Recipe
    arguments: str
    threshold: float  # the least probability for a predicted link
    encoder: Encoder = field(repr=False)
    forest: Forest = field(repr=False)
    motifs: bytes = field(repr=False)  # the training corpus's 2-way table, as a Parquet file
    importance: pd.DataFrame = field(repr=False)  # feature and importance, the greatest first
    first_pass: Networks | None = field(default=None, repr=False)
    threads: pd.DataFrame | None = field(default=None, repr=False)  # its 3-way motifs, as `gold_threads`
    calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED), repr=False)
    background: tuple[Background, ...] = ()
    relies_on: tuple[str, ...] = ()  # the optional input that the training corpus had, such as "text"
    joiner: Ranker | None = field(default=None, repr=False)  # of two chains
    seen: Rows | None = field(default=None, repr=False)  # the `document_marks` of the training corpus
    pretrained_digest: str = ""  # of the weights of the recipe's encoder
    pretrained_at: str = ""  # where that encoder is, if not where the recipe says
    ports: str = "core"  # of the training corpus
    people: Ranker | None = field(default=None, repr=False)  # of two mentions
    port_weights: list[float] = field(default_factory=lambda: list(UNTRAINED_PORTS), repr=False)
    tokenizer_digest: str = ""  # of the encoder's tokenizer

    @property
    def takes_any_ports(self) -> bool:
        """Motif counts are for one set of ports, and the thesis's features know nothing but roles and frames."""
        return self.recipe.joins_entities and not self.recipe.motifs
