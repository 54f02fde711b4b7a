"""Categories as numbers: a column for each value, or each value's rate of links."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from verbmotif.learning.pairs import Rows
from verbmotif.support.errors import VerbmotifError

Matrix = Any  # a dense or sparse array of float32

# A value needs about this many pairs before its own rate outweighs the corpus's.
_SMOOTHING = 30


@dataclass(frozen=True)
class Encoder:
    """Plain data, so that a model can be saved as JSON."""

    columns: list[str]
    categories: dict[str, list[str]]
    rates: dict[str, list[float]] | None = None  # None: one-hot. The last rate is for unseen values.

    @property
    def names(self) -> list[str]:
        """What each column of the matrix stands for."""
        if self.rates is not None:
            return self.columns
        one_hot = [f"{column}={value}" for column, values in self.categories.items() for value in values]
        return one_hot + self._numeric

    def transform(self, features: pd.DataFrame) -> Matrix:
        if missing := [column for column in self.columns if column not in features]:
            raise VerbmotifError(
                f"the model was trained with features that this verbmotif lacks, such as {missing[0]!r}: "
                "upgrade verbmotif, or train the model again"
            )
        if self.rates is None:
            return self._one_hot(features)
        matrix = np.empty((len(features), len(self.columns)), np.float32, order="F")
        for place, column in enumerate(self.columns):
            rates = self._rates.get(column)
            matrix[:, place] = features[column] if rates is None else rates[self._codes(features, column)]
        return matrix

    @cached_property
    def _rates(self) -> dict[str, NDArray[np.float32]]:
        return {column: np.array(rates, np.float32) for column, rates in (self.rates or {}).items()}

    @cached_property
    def _places(self) -> dict[str, dict[str, int]]:
        return {column: dict(zip(values, count())) for column, values in self.categories.items()}

    @property
    def _numeric(self) -> list[str]:
        return [column for column in self.columns if column not in self.categories]

    def _codes(self, features: pd.DataFrame, column: str) -> Rows:
        values, places = pd.Categorical(features[column]), self._places[column]
        known = [places.get(value, -1) for value in values.categories.tolist()]
        return np.asarray(np.array(known, np.int64)[values.codes])

    def _one_hot(self, features: pd.DataFrame) -> Matrix:
        blocks = []
        for column, values in self.categories.items():
            codes = self._codes(features, column).astype(np.int32)
            rows = np.flatnonzero(codes >= 0).astype(np.int32)
            ones = np.ones(len(rows), np.float32)
            blocks.append(sparse.csr_array((ones, (rows, codes[rows])), shape=(len(features), len(values))))
        blocks.append(sparse.csr_array(features[self._numeric].to_numpy(np.float32)))
        return sparse.hstack(blocks, format="csr")


def fit_one_hot(features: pd.DataFrame) -> tuple[Encoder, Matrix]:
    encoder = Encoder(list(features.columns), _categories(features))
    return encoder, encoder.transform(features)


def fit_link_rates(features: pd.DataFrame, labels: NDArray[np.bool_], folds: Rows) -> tuple[Encoder, Matrix]:
    """The encoder has the rates of all rows. In the matrix, a row has those of the other folds."""
    rates: dict[str, list[float]] = {}
    encoder = Encoder(list(features.columns), _categories(features), rates)
    matrix = np.empty((len(features), len(features.columns)), np.float32)
    prior = float(labels.mean())

    def rates_of(codes: Rows, linked: NDArray[np.bool_], size: int) -> NDArray[np.float64]:
        links, pairs = np.bincount(codes, linked, size), np.bincount(codes, minlength=size)
        return np.asarray((links + _SMOOTHING * prior) / (pairs + _SMOOTHING))

    for place, column in enumerate(encoder.columns):
        if column not in encoder.categories:
            matrix[:, place] = features[column]
            continue
        codes, size = encoder._codes(features, column), len(encoder.categories[column]) + 1
        rates[column] = rates_of(codes, labels, size).tolist()
        for fold in np.unique(folds):
            inside = folds == fold
            matrix[inside, place] = rates_of(codes[~inside], labels[~inside], size)[codes[inside]]
    return encoder, matrix


def _categories(features: pd.DataFrame) -> dict[str, list[str]]:
    return {column: sorted(features[column].unique()) for column in features.select_dtypes("category")}
