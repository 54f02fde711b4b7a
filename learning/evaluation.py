"""Score a model on documents that it has not seen."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from verbmotif.graph.corpus import Corpus
from verbmotif.graph.errors import VerbmotifError
from verbmotif.learning.baselines import baseline_scores, random_top1
from verbmotif.learning.model import Model
from verbmotif.learning.motif_features import check_held_out, held_out_counts
from verbmotif.learning.pairs import pull_pairs
from verbmotif.learning.ranking import pair_scores, threshold_table

_BASELINE_THRESHOLD = 0.3


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: dict[str, Any]  # the model's, and what they were measured on
    systems: pd.DataFrame  # the model beside the baselines
    thresholds: pd.DataFrame

    def to_dict(self) -> dict[str, Any]:
        """All of it, ready for JSON."""
        baselines = {row.pop("system"): row.dropna().to_dict() for _, row in self.systems[1:].iterrows()}
        return {**self.scores, "baselines": baselines, "thresholds": self.thresholds.to_dict("records")}


def evaluate_model(corpus: Corpus, model: Model) -> Evaluation:
    """Evaluate on an annotated corpus."""
    if (arguments := corpus.catalog["arguments"].iloc[0]) != model.arguments:
        raise VerbmotifError(
            f"the model was trained on {model.arguments} arguments, and corpus {corpus.name!r} has {arguments} "
            f"ones: load it with --arguments {model.arguments}"
        )
    with model.motif_table() as table:
        check_held_out(table, corpus, "the model's motif table")
        candidates, gold = pull_pairs(corpus, model.recipe.window)
        counts = held_out_counts([table], candidates)
    labels = gold.labels(candidates)
    if not labels.any():
        raise VerbmotifError(f"corpus {corpus.name!r} has no link to score: load documents with coreference")
    # Two ports on one token are linked by the parser, and finding them is no achievement.
    scored = ~gold.same_arg[candidates.source]
    pairs, truth = (candidates.source[scored], candidates.target[scored]), labels[scored]

    scores = model.score(candidates, counts)[scored]
    own = pair_scores(*pairs, scores, truth, model.threshold)
    systems = [{"system": "model", **own}, {"system": "random", "top1_oracle": random_top1(pairs[0], truth)}]
    for name, baseline in baseline_scores(candidates, counts).items():
        systems.append({"system": name, **pair_scores(*pairs, baseline[scored], truth, _BASELINE_THRESHOLD)})
    edges = int((gold.antecedent >= 0).sum())
    measured_on = {
        "threshold": model.threshold,
        "window": model.recipe.window,
        "documents": len(corpus),
        "documents_left_out": corpus.left_out,
        "pairs": len(truth),
        "links": int(truth.sum()),
        "same_arg_links": int(labels.sum() - truth.sum()),
        "edges_outside_window": 1 - int(labels.sum()) / edges,
    }
    return Evaluation(own | measured_on, pd.DataFrame(systems), threshold_table(*pairs, scores, truth))
