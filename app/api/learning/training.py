"""Training and evaluation."""

import os
from contextlib import nullcontext

from verbmotif.api.graph import Graph, corpus_of, window_of
from verbmotif.api.learning.models import as_model
from verbmotif.api.learning.papers import with_basic_arguments
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.learning.recipes import preset_recipe
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.training import train_model
from verbmotif.learning.scoring.evaluation import Evaluation, evaluate_model


def train(
    graph: Graph,
    corpus: str | None = None,
    *,
    preset: str = "default",
    feature_set: str | None = None,
    trees: int | None = None,
    features_per_split: int | None = None,
    motifs: Inputs = (),
    window: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    encoder: PathLike | None = None,
) -> Model:
    """Train a resolver. `feature_set`, `trees`, `features_per_split` and `encoder` override the preset's.

    `motifs` are a 2-way table, a 3-way table or both, counted over other documents. `encoder` is a folder, or
    a name on the Hugging Face hub.
    """
    found = corpus_of(graph, corpus)
    recipe = preset_recipe(
        preset,
        feature_set=feature_set,
        trees=trees,
        features_per_split=features_per_split,
        window=window_of(found, window),
        seed=seed,
        pretrained=None if encoder is None else os.fspath(encoder),
    )
    with (with_basic_arguments if recipe.is_thesis else nullcontext)(found.annotated()) as annotated:
        return train_model(annotated.sample(sample, seed), recipe, input_list(motifs))


def evaluate(
    graph: Graph, model: Model | PathLike | None = None, corpus: str | None = None, *, motifs: Inputs = ()
) -> Evaluation:
    """Score a model, or else the bundled one, beside the baselines. `motifs` are its background tables, if moved."""
    loaded, found = as_model(model), corpus_of(graph, corpus).annotated()
    as_in_papers = loaded.recipe.is_thesis and loaded.arguments == "basic"
    with (with_basic_arguments if as_in_papers else nullcontext)(found) as scored:
        return evaluate_model(scored, loaded, input_list(motifs))
