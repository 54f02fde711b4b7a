"""Probabilities of pairs that come from a user's own learner."""

import numpy as np
import pandas as pd

from verbmotif.learning.features.thesis import pair_names
from verbmotif.learning.pairs import Candidates
from verbmotif.learning.resolver.decisions import Prediction, decide
from verbmotif.support.errors import VerbmotifError

_KEYS = ["Document", "Source", "Target"]
_FIX = "give the rows of `features` for whole documents, with the same window"


class GivenScores:
    """Every candidate pair of a document must have one probability, so that leaving out hard ones cannot pay."""

    def __init__(self, pairs: pd.DataFrame, column: str, threshold: float) -> None:
        if missing := [name for name in (*_KEYS, column) if name not in getattr(pairs, "columns", ())]:
            raise VerbmotifError(f"the pairs must be a DataFrame with the column {missing[0]!r}")
        scores = pd.to_numeric(pairs[column], errors="coerce").to_numpy(float, na_value=np.nan)
        self._scores, self._threshold = (
            pd.Series(scores, pd.MultiIndex.from_frame(pairs[_KEYS].astype("str"))),
            threshold,
        )
        if not 0 <= threshold <= 1:
            raise VerbmotifError(f"threshold is {threshold!r}, but must be from 0 to 1")
        for cause, wrong in {
            f"has a {column!r} that is no number from 0 to 1": ~self._scores.between(0, 1),
            "stands twice": self._scores.index.duplicated(),
        }.items():
            if wrong.any():
                raise VerbmotifError(f"the pair {self._scores.index[wrong][0]} {cause}")

    @property
    def documents(self) -> pd.Index:
        return self._scores.index.unique("Document")

    def predict(self, candidates: Candidates) -> Prediction:
        names = pd.MultiIndex.from_frame(pair_names(candidates))
        given = self._scores[self._scores.index.isin(candidates.ports["document"].unique(), level="Document")]
        for cause, wrong in {
            "has no probability": names.difference(given.index),
            "is no candidate": given.index.difference(names),
        }.items():
            if len(wrong):
                raise VerbmotifError(f"the pair {wrong[0]} {cause}: {_FIX}")
        return decide(candidates, given.reindex(names).to_numpy(), self._threshold, exclusive=False)
