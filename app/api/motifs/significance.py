"""Shapes and motifs against a null model that shuffles entities among nearby ports of one role."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from verbmotif.api.keywords import takes
from verbmotif.api.sources import Source, chosen
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import FEWEST_SHUFFLES, NEIGHBOURHOOD, SHUFFLES
from verbmotif.motifs.statistics import significance
from verbmotif.motifs.statistics.shuffling import NullModel, read_flat
from verbmotif.support.settings import check_whole_number


@takes(CountSettings)
def motif_significance(
    graph: Source,
    corpus: str | None = None,
    *,
    order: int = 2,
    min_count: int = 3,
    merge_frames: bool = False,
    shuffles: int = SHUFFLES,
    neighbourhood: int = NEIGHBOURHOOD,
    seed: int = 0,
    sample: int | None = None,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """Each motif with at least `min_count` occurrences, the most surprising first.

    `p` is uncorrected, `q` is the false discovery rate, and `p_family` the chance of any false discovery.
    Entities are shuffled within stretches of `neighbourhood` verbs. `sample` takes that many documents.
    """
    check_order(order)
    check_whole_number("--min-count", min_count, 1)
    model = _null_model(graph, corpus, genres, sample, settings, merge_frames, shuffles, neighbourhood, seed)
    return model.settings.noted_on(significance.motif_significance(model, order, min_count, merge_frames))


@takes(CountSettings)
def shape_significance(
    graph: Source,
    corpus: str | None = None,
    *,
    shuffles: int = SHUFFLES,
    neighbourhood: int = NEIGHBOURHOOD,
    seed: int = 0,
    sample: int | None = None,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """The count of each 3-way shape beside its shuffles, with two-sided p-values. See `motif_significance`."""
    model = _null_model(graph, corpus, genres, sample, settings, True, shuffles, neighbourhood, seed)
    return model.settings.noted_on(significance.shape_significance(model))


def _null_model(
    graph: Source,
    corpus: str | None,
    genres: Sequence[str],
    sample: int | None,
    settings: Mapping[str, Any],
    merge_frames: bool,
    shuffles: int,
    neighbourhood: int,
    seed: int,
) -> NullModel:
    check_whole_number("--shuffles", shuffles, FEWEST_SHUFFLES)
    check_whole_number("--neighbourhood", neighbourhood, 2)
    check_whole_number("--seed", seed, 0)
    found, counted = chosen(graph, corpus, genres, settings)
    return NullModel(
        read_flat(found.sample(sample, seed), counted, merge_frames), counted, shuffles, neighbourhood, seed
    )
