"""Intervals from resampling documents."""

import numpy as np
import pandas as pd

_RESAMPLES = 1000
_LEVEL = 0.95


def resampled(documents: pd.DataFrame) -> pd.DataFrame:
    """The column sums of many samples of the rows, drawn with replacement. Equal lengths give equal draws."""
    rng, counts, size = np.random.default_rng(0), documents.to_numpy(float), len(documents)
    sums = [np.bincount(rng.integers(size, size=size), minlength=size) @ counts for _ in range(_RESAMPLES)]
    return pd.DataFrame(sums, columns=documents.columns)


def intervals(samples: pd.DataFrame) -> pd.DataFrame:
    """For each column, the `low` and `high` ends of the central 95% of its values."""
    ends = samples.quantile([(1 - _LEVEL) / 2, (1 + _LEVEL) / 2]).T
    return ends.set_axis(["low", "high"], axis=1)
