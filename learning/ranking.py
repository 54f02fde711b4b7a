"""From scores of pairs to decisions, and from decisions to precision and recall."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.learning.pairs import Rows

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]

THRESHOLDS = [step / 10 for step in range(10)]


def best_pairs(source: Rows, target: Rows, scores: Scores) -> Flags:
    """Marks each source's best-scored pair. Equal scores go to the nearer verb, then to the later token."""
    # Ports are in text order, so both rules pick the highest row.
    order = np.lexsort((target, scores, source))
    best = np.zeros(len(source), bool)
    best[order[np.diff(source[order], append=-1) != 0]] = True
    return best


def has_link(source: Rows, labels: Flags) -> Flags:
    """The oracle: marks the pairs of the sources that have a link."""
    return np.isin(source, source[labels])


def precision_recall(predicted: Flags, labels: Flags) -> dict[str, float]:
    """A share of nothing is 0."""
    right, said, true = int((predicted & labels).sum()), int(predicted.sum()), int(labels.sum())
    return {
        "precision": right / max(said, 1),
        "recall": right / max(true, 1),
        "f1": 2 * right / max(said + true, 1),
    }


def pair_scores(
    source: Rows, target: Rows, scores: Scores, labels: Flags, threshold: float
) -> dict[str, float]:
    """Classification of each pair alone, ranking with the oracle, and ranking without it."""
    best = best_pairs(source, target, scores)
    return {
        **{f"pair_{name}": value for name, value in precision_recall(scores > 0.5, labels).items()},
        "top1_oracle": precision_recall(best, labels)["recall"],
        **{
            f"link_{name}": value
            for name, value in precision_recall(best & (scores >= threshold), labels).items()
        },
    }


def threshold_table(source: Rows, target: Rows, scores: Scores, labels: Flags) -> pd.DataFrame:
    """The ranker at each least score, with the oracle (as in the thesis's table 4.7) and without."""
    best, oracle = best_pairs(source, target, scores), has_link(source, labels)
    rows = []
    for threshold in THRESHOLDS:
        picked = best & (scores >= threshold)
        rows.append(
            {
                "threshold": threshold,
                **{
                    f"oracle_{name}": value
                    for name, value in precision_recall(picked & oracle, labels).items()
                },
                "oracle_answered": (picked & oracle).sum() / max(labels.sum(), 1),
                **{f"link_{name}": value for name, value in precision_recall(picked, labels).items()},
            }
        )
    return pd.DataFrame(rows)
