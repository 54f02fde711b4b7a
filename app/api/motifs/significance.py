"""Shapes and motifs against a null model that shuffles entities among nearby ports of one role."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from verbmotif.api.checks import check_whole_number
from verbmotif.api.graph import Graph
from verbmotif.api.keywords import spelled_out
from verbmotif.api.motifs.occurrences import chosen
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.counting.merging import check_min_count
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.statistics import significance
from verbmotif.motifs.statistics.shuffling import NullModel, read_flat

_SHUFFLES = 999
_NEIGHBOURHOOD = 6
# With fewer, no p-value can reach 0.05.
_FEWEST_SHUFFLES = 19


@spelled_out
def motif_significance(
    graph: Graph,
    corpus: str | None = None,
    *,
    order: int = 2,
    min_count: int = 3,
    merge_frames: bool = False,
    shuffles: int = _SHUFFLES,
    neighbourhood: int = _NEIGHBOURHOOD,
    seed: int = 0,
    sample: int | None = None,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """Each motif with at least `min_count` occurrences, the most surprising first.

    `p` is uncorrected, `q` is the false discovery rate, and `p_family` the chance of any false discovery.
    Entities are shuffled within stretches of `neighbourhood` verbs. `sample` takes that many documents.
    """
    check_order(order)
    check_min_count(min_count)
    model = _null_model(graph, corpus, genres, sample, settings, merge_frames, shuffles, neighbourhood, seed)
    return model.settings.noted_on(significance.motif_significance(model, order, min_count, merge_frames))


@spelled_out
def shape_significance(
    graph: Graph,
    corpus: str | None = None,
    *,
    shuffles: int = _SHUFFLES,
    neighbourhood: int = _NEIGHBOURHOOD,
    seed: int = 0,
    sample: int | None = None,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """The count of each 3-way shape beside its shuffles, with two-sided p-values. See `motif_significance`."""
    model = _null_model(graph, corpus, genres, sample, settings, True, shuffles, neighbourhood, seed)
    return model.settings.noted_on(significance.shape_significance(model))


def _null_model(
    graph: Graph,
    corpus: str | None,
    genres: Sequence[str],
    sample: int | None,
    settings: CountKeywords,
    merge_frames: bool,
    shuffles: int,
    neighbourhood: int,
    seed: int,
) -> NullModel:
    check_whole_number("--shuffles", shuffles, _FEWEST_SHUFFLES)
    check_whole_number("--neighbourhood", neighbourhood, 2)
    check_whole_number("--seed", seed, 0)
    found, counted = chosen(graph, corpus, genres, CountSettings(**settings))
    return NullModel(
        read_flat(found.sample(sample, seed), counted, merge_frames), counted, shuffles, neighbourhood, seed
    )
