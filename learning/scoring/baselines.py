"""Rankers that need no forest. Every report shows them, since one of them is hard to beat."""

import numpy as np
import pandas as pd

from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.motifs.statistics.probability import motif_probability


def baseline_scores(candidates: Candidates, motif_counts: pd.DataFrame) -> dict[str, Scores]:
    """The tie-break picks the nearest of the candidates that a rule accepts."""
    return {
        "nearest_subject": (candidates.of_target("gramFct") == "S").to_numpy(float),
        "same_head": candidates.same("lemma").astype(float),
        "motif": motif_probability(motif_counts),
    }


def random_top1(source: Rows, labels: Flags) -> float:
    """What guessing scores with the oracle, as an expectation and not one draw."""
    return float((1 / np.bincount(source)[source[labels]]).mean())


def with_ties_broken(scores: Scores, rng: np.random.Generator) -> Scores:
    """At random, and not by nearness. The order of unequal scores stays."""
    return np.asarray(pd.Series(scores).rank(method="dense").to_numpy() + rng.random(len(scores)) / 2)
