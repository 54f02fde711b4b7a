"""What a recipe reads from candidate pairs, the same in training and in resolving."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from verbmotif.learning.features.evidence import Evidence
from verbmotif.learning.features.full import compact
from verbmotif.learning.features.motifs import motif_features
from verbmotif.learning.features.pretrained import encoder_features
from verbmotif.learning.features.sets import pair_features
from verbmotif.learning.features.text import Text, texts_of
from verbmotif.learning.features.traits import port_traits
from verbmotif.learning.learners.transformer import Transformer
from verbmotif.learning.pairs import Candidates
from verbmotif.learning.recipes import Recipe


@dataclass(frozen=True, eq=False)
class ModelInputs:
    recipe: Recipe
    candidates: Candidates
    transformer: Transformer | None

    @cached_property
    def traits(self) -> pd.DataFrame:
        return port_traits(self.candidates)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.candidates, self.traits, self.texts)

    @cached_property
    def texts(self) -> dict[int, Text]:
        return texts_of(self.candidates)

    def features(self, candidates: Candidates, motif_counts: pd.DataFrame | None) -> pd.DataFrame:
        """What a model's encoder takes, for all the pairs or one of their `parts`."""
        full = self.recipe.feature_set == "full"
        parts = [pair_features(self.recipe.feature_set, candidates, self.traits if full else None)]
        if motif_counts is not None:
            parts.append(motif_features(motif_counts))
        if self.recipe.joins_entities:
            parts.append(compact(self.evidence.features(candidates.source, candidates.target)))
        if self.transformer:
            parts.append(encoder_features(self.transformer, candidates, self.traits))
        return pd.concat(parts, axis=1)
