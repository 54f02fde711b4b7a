"""MUC, B-cubed and CEAF as version 8 of the CoNLL reference scorer defines them (Pradhan et al. 2014).

They agree with its release 8.01 on that scorer's own test cases.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

METRICS = ("muc", "bcubed", "ceafm", "ceafe")
_CONLL = ("muc", "bcubed", "ceafe")
_PARTS = ("found", "true", "right", "said")

Entities = Sequence[Collection[Hashable]]


def chain_counts(key: Entities, response: Entities) -> dict[str, float]:
    """For one document: recall is `found` over `true`, and precision `right` over `said`. They add up."""
    entity_of = {mention: place for place, entity in enumerate(response) for mention in entity}
    overlaps = Counter(
        (place, entity_of[mention])
        for place, entity in enumerate(key)
        for mention in entity
        if mention in entity_of
    )
    rows, columns = np.array(list(overlaps), np.int64).reshape(-1, 2).T
    shared = np.array(list(overlaps.values()), float)
    true, said = (np.array([len(entity) for entity in side], float) for side in (key, response))
    links = (shared - 1).sum()
    mentions = _best_alignment(rows, columns, shared)
    entities = _best_alignment(rows, columns, 2 * shared / (true[rows] + said[columns]))
    counts = {
        "muc": (links, (true - 1).sum(), links, (said - 1).sum()),
        "bcubed": ((shared**2 / true[rows]).sum(), true.sum(), (shared**2 / said[columns]).sum(), said.sum()),
        "ceafm": (mentions, true.sum(), mentions, said.sum()),
        "ceafe": (entities, len(true), entities, len(said)),
    }
    return {
        f"{metric}_{part}": float(count)
        for metric in METRICS
        for part, count in zip(_PARTS, counts[metric], strict=True)
    }


def chain_scores(counts: Mapping[str, Any]) -> dict[str, Any]:
    """From sums of `chain_counts`, or from columns of such sums."""
    scores = {}
    for metric in METRICS:
        found, true, right, said = (counts[f"{metric}_{part}"] for part in _PARTS)
        recall, precision = _share(found, true), _share(right, said)
        scores[f"{metric}_precision"], scores[f"{metric}_recall"] = precision, recall
        scores[f"{metric}_f1"] = _share(2 * precision * recall, precision + recall)
    return scores | {"conll_f1": sum(scores[f"{metric}_f1"] for metric in _CONLL) / len(_CONLL)}


def _share(part: Any, whole: Any) -> Any:
    return part / (whole + (whole == 0))


def _best_alignment(rows: Any, columns: Any, similarity: Any) -> float:
    """The greatest sum of a one-to-one matching. It is sparse, since a novel has thousands of entities."""
    if not len(rows):
        return 0.0
    height, width = rows.max() + 1, columns.max() + 1
    # Each row may also stay alone, in a column of its own. No weight may be 0, so all are raised by 1.
    matches = sparse.coo_array((similarity + 1, (rows, columns)), shape=(height, width))
    weights = sparse.hstack([matches, sparse.eye_array(height)], format="csr")
    return float(
        weights[sparse.csgraph.min_weight_full_bipartite_matching(weights, maximize=True)].sum() - height
    )
