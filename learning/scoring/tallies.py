"""Counts for each document, and the scores that their sums give."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags, Scores, best_pairs, shares
from verbmotif.learning.scoring.chain_metrics import chain_counts
from verbmotif.motifs.counting.kernel import chain_starts


def port_tallies(
    candidates: Candidates, labels: Flags, scores: Scores, scored: Flags, links: Flags | float
) -> pd.DataFrame:
    """Counts for each source port, over the `scored` pairs. `links` are the predicted ones, or a threshold."""
    source = candidates.source
    best = best_pairs(source, candidates.target, scores)
    predicted = links if isinstance(links, np.ndarray) else best & (scores >= links)
    flags = {
        "links": labels,
        "top1_right": best & labels,
        "pair_said": scores > 0.5,
        "pair_right": (scores > 0.5) & labels,
        "link_said": predicted,
        "link_right": predicted & labels,
    }
    size = len(candidates.ports)
    return pd.DataFrame(
        {name: np.bincount(source[flag & scored], minlength=size) for name, flag in flags.items()}
    )


def link_scores(counts: Mapping[str, Any]) -> dict[str, Any]:
    """From sums of `port_tallies`, or from columns of such sums."""

    def of(name: str) -> dict[str, Any]:
        found = shares(counts[f"{name}_right"], counts[f"{name}_said"], counts["links"])
        return {f"{name}_{score}": value for score, value in found.items()}

    top1 = shares(counts["top1_right"], counts["links"], counts["links"])["recall"]
    return {**of("pair"), "top1_oracle": top1, **of("link")}


def chain_tallies(candidates: Candidates, gold: Rows, predicted: Rows) -> pd.DataFrame:
    """`chain_counts` by document, from two columns of antecedents. The ports on one token are one mention."""
    entities = chain_starts(gold).tolist(), chain_starts(predicted).tolist()
    mentions = candidates.ports["document"][candidates.same_token < 0]

    def chains(entity: list[int], rows: list[int]) -> list[list[int]]:
        grouped = defaultdict(list)
        for row in rows:
            grouped[entity[row]].append(row)
        return [chain for chain in grouped.values() if len(chain) > 1]

    counts = {
        name: chain_counts(*(chains(entity, rows.index.tolist()) for entity in entities))
        for name, rows in mentions.groupby(mentions)
    }
    return pd.DataFrame.from_dict(counts, orient="index")
