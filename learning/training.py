"""Train a model on the pairs of a corpus."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from verbmotif.graph.corpus import Corpus
from verbmotif.graph.errors import VerbmotifError
from verbmotif.learning.encoding import Encoder, fit_link_rates, fit_one_hot
from verbmotif.learning.forest import Forest, fit_forest
from verbmotif.learning.model import Model, Recipe, model_features
from verbmotif.learning.motif_features import FoldTables
from verbmotif.learning.pairs import pull_pairs
from verbmotif.motifs.counting import count_motifs
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings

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
PRESETS = {
    "default": replace(_THESIS, one_hot=False, motifs=True, features_per_split=0.25, min_leaf=3),
    "thesis": _THESIS,
    # Weka's defaults, with which the thesis starts.
    "thesis-small": replace(_THESIS, trees=10, features_per_split=13),
}
_LINK_THRESHOLD = 0.3


def train_model(corpus: Corpus, recipe: Recipe) -> Model:
    """Train on an annotated corpus."""
    settings = CountSettings(window=recipe.window)
    candidates, gold = pull_pairs(corpus, recipe.window)
    labels = gold.labels(candidates)
    if labels.all() or not labels.any():
        raise VerbmotifError(
            f"corpus {corpus.name!r} has {labels.sum()} positive pairs among {len(labels)}, and training needs "
            "both kinds: load more documents with coreference, or widen --window"
        )
    with tempfile.TemporaryDirectory(prefix="verbmotif-") as folder:
        tables = FoldTables.count(corpus, recipe.window, Path(folder), recipe.seed)
        features = model_features(recipe, candidates, tables.out_of_fold(candidates))
        motifs = count_motifs(corpus, 2, settings, Path(folder, "all.parquet")).path.read_bytes()
    if recipe.one_hot:
        encoder, matrix = fit_one_hot(features)
    else:
        encoder, matrix = fit_link_rates(features, labels, tables.fold_of_pairs(candidates))
    forest = fit_forest(
        matrix,
        labels,
        trees=recipe.trees,
        features_per_split=recipe.features_per_split,
        min_leaf=recipe.min_leaf,
        seed=recipe.seed,
    )
    arguments = corpus.catalog["arguments"].iloc[0]
    return Model(
        recipe=recipe,
        arguments=arguments,
        threshold=_LINK_THRESHOLD,
        encoder=encoder,
        forest=forest,
        motifs=motifs,
        importance=_importance(encoder, forest),
    )


def _importance(encoder: Encoder, forest: Forest) -> pd.DataFrame:
    gains = pd.Series(forest.gains).groupby([name.partition("=")[0] for name in encoder.names]).sum()
    shares = (gains / (gains.sum() or 1)).sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"feature": shares.index, "importance": shares.to_numpy()})
