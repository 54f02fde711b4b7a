"""From scores of pairs to decisions, and from decisions to precision and recall."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.learning.pairs import Rows

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]

# The least score of a link, for a ranker that is not calibrated and has no oracle.
LINK_THRESHOLD = 0.3
THRESHOLDS = [step / 10 for step in range(10)]


def best_pairs(source: Rows, target: Rows, scores: Scores) -> Flags:
    """Marks each source's best-scored pair. Equal scores go to the nearer verb, then to the later token."""
    # Ports are in text order, so both rules pick the highest row.
    order = np.lexsort((target, scores, source))
    best = np.zeros(len(source), bool)
    best[order[np.diff(source[order], append=-1) != 0]] = True
    return best


def exclusive_pairs(source: Rows, target: Rows, scores: Scores) -> Flags:
    """Marks pairs from the best-scored down, so that no port gets two antecedents or is the antecedent of two."""
    order = np.lexsort((-source, target, scores))[::-1]
    picked, sources, targets = np.zeros(len(source), bool), set(), set()
    for row, later, earlier in zip(
        order.tolist(), source[order].tolist(), target[order].tolist(), strict=True
    ):
        if later not in sources and earlier not in targets:
            picked[row] = True
            sources.add(later)
            targets.add(earlier)
    return picked


def has_link(source: Rows, labels: Flags) -> Flags:
    """The oracle: marks the pairs of the sources that have a link."""
    return np.isin(source, source[labels])


def precision_recall(predicted: Flags, labels: Flags) -> dict[str, float]:
    return shares(int((predicted & labels).sum()), int(predicted.sum()), int(labels.sum()))


def shares(right: Any, said: Any, true: Any) -> dict[str, Any]:
    """Precision, recall and F1 from counts, or from columns of counts. A share of nothing is 0."""
    return {
        "precision": right / (said + (said == 0)),
        "recall": right / (true + (true == 0)),
        "f1": 2 * right / (said + true + (said + true == 0)),
    }


def threshold_table(source: Rows, target: Rows, scores: Scores, labels: Flags) -> pd.DataFrame:
    """The ranker at each least score, with the oracle (as in the thesis's table 4.7) and without."""
    best = best_pairs(source, target, scores)
    return threshold_scores(threshold_counts(source, scores, labels, best, best))


def threshold_counts(source: Rows, scores: Scores, labels: Flags, best: Flags, picks: Flags) -> pd.DataFrame:
    """Counts that add up over documents. `best` is chosen with the oracle, and `picks` without."""
    counts = pd.DataFrame({"links": labels.sum()}, index=pd.Index(THRESHOLDS, name="threshold"))
    for name, chosen in (("oracle", best & has_link(source, labels)), ("link", picks)):
        counts[f"{name}_said"] = [(scores[chosen] >= least).sum() for least in THRESHOLDS]
        counts[f"{name}_right"] = [(scores[chosen & labels] >= least).sum() for least in THRESHOLDS]
    return counts


def threshold_scores(counts: pd.DataFrame) -> pd.DataFrame:
    def of(name: str) -> dict[str, Any]:
        found = shares(counts[f"{name}_right"], counts[f"{name}_said"], counts["links"])
        return {f"{name}_{score}": column for score, column in found.items()}

    answered = counts["oracle_said"] / counts["links"].clip(lower=1)
    return pd.DataFrame({**of("oracle"), "oracle_answered": answered, **of("link")}).reset_index()
