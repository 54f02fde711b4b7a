"""Pair features, training and evaluation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.paths import PathLike
from verbmotif.graph.corpus import Corpus
from verbmotif.graph.errors import VerbmotifError
from verbmotif.learning.evaluation import Evaluation, evaluate_model
from verbmotif.learning.features import feature_batches
from verbmotif.learning.model import Model, Recipe
from verbmotif.learning.training import PRESETS, train_model
from verbmotif.loaders.table_files import write_table
from verbmotif.motifs.settings import DEFAULT_WINDOW


def features(
    graph: Graph,
    corpus: str | None = None,
    *,
    feature_set: str = "thesis",
    window: int = DEFAULT_WINDOW,
    sample: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each candidate pair. `sample` takes that many documents at random."""
    batches = feature_batches(_annotated(graph, corpus, sample, seed), feature_set, window, seed)
    return pd.concat(batches, ignore_index=True)


def write_features(
    graph: Graph,
    out: PathLike,
    corpus: str | None = None,
    *,
    feature_set: str = "thesis",
    window: int = DEFAULT_WINDOW,
    sample: int | None = None,
    seed: int = 0,
) -> int:
    """Stream `features` into a CSV, TSV or Parquet file. Returns the number of rows."""
    batches = feature_batches(_annotated(graph, corpus, sample, seed), feature_set, window, seed)
    return write_table(as_arrow(batches), Path(out))


def train(
    graph: Graph,
    corpus: str | None = None,
    *,
    preset: str = "default",
    trees: int | None = None,
    features_per_split: int | None = None,
    window: int = DEFAULT_WINDOW,
    sample: int | None = None,
    seed: int = 0,
) -> Model:
    """Train a random forest. `trees` and `features_per_split` override the preset's."""
    recipe = preset_recipe(
        preset, trees=trees, features_per_split=features_per_split, window=window, seed=seed
    )
    return train_model(_annotated(graph, corpus, sample, seed), recipe)


def evaluate(graph: Graph, model: Model | PathLike, corpus: str | None = None) -> Evaluation:
    """Score a model, or the one in a file, beside the baselines."""
    loaded = model if isinstance(model, Model) else Model.load(model)
    return evaluate_model(corpus_of(graph, corpus).annotated(), loaded)


def preset_recipe(preset: str, **changes: Any) -> Recipe:
    if preset not in PRESETS:
        raise VerbmotifError(f"--preset is {preset!r}, but must be one of {', '.join(PRESETS)}")
    return replace(PRESETS[preset], **{name: value for name, value in changes.items() if value is not None})


def as_arrow(batches: Iterable[pd.DataFrame]) -> Iterator[pa.Table]:
    return (pa.Table.from_pandas(batch, preserve_index=False) for batch in batches)


def _annotated(graph: Graph, corpus: str | None, sample: int | None, seed: int) -> Corpus:
    found = corpus_of(graph, corpus).annotated()
    return found if sample is None else found.sample(sample, seed)
