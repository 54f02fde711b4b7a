"""Score a model on documents that it has not seen, a range of documents at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.sets import VERBS_PER_BATCH
from verbmotif.learning.features.traits import port_kinds
from verbmotif.learning.pairs import Candidates, Gold, pull_pairs
from verbmotif.learning.ranking import LINK_THRESHOLD, best_pairs, threshold_counts, threshold_scores
from verbmotif.learning.resolver.decisions import Prediction
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import Paths, open_predictor
from verbmotif.learning.resolver.seen import check_unseen
from verbmotif.learning.scoring.baselines import baseline_scores, random_top1
from verbmotif.learning.scoring.chain_metrics import chain_scores
from verbmotif.learning.scoring.occurrences import occurrence_counts, occurrence_scores
from verbmotif.learning.scoring.tallies import chain_tallies, link_scores, port_tallies
from verbmotif.motifs.statistics.resampling import intervals, resampled
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.progress import progress

_BINS = 10
_BY_GROUP = ["top1_oracle", "link_precision", "link_recall", "link_f1"]


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: dict[str, Any]  # the model's, and what they were measured on
    systems: pd.DataFrame  # the model beside the baselines
    thresholds: pd.DataFrame
    intervals: pd.DataFrame  # score, value, low, high: 95%, from resampling documents
    genres: pd.DataFrame
    kinds: pd.DataFrame  # by the source's kind: pronoun, name or noun
    calibration: pd.DataFrame  # the ports' best candidates by probability, and the share that is right
    motifs: pd.DataFrame = field(default_factory=pd.DataFrame)  # occurrences at each least probability

    def to_dict(self) -> dict[str, Any]:
        """All of it, ready for JSON."""
        baselines = {row.pop("system"): row.dropna().to_dict() for _, row in self.systems[1:].iterrows()}
        return {
            **self.scores,
            "intervals": {row.score: [row.low, row.high] for row in self.intervals.dropna().itertuples()},
            "baselines": baselines,
            "genres": self.genres.set_index("genre").to_dict("index"),
            "kinds": self.kinds.set_index("kind").to_dict("index"),
            "thresholds": self.thresholds.to_dict("records"),
            "calibration": self.calibration.to_dict("records"),
            "motifs": self.motifs.to_dict("records"),
        }


def evaluate_model(corpus: Corpus, model: Model, motifs: Paths = ()) -> Evaluation:
    """Evaluate on an annotated corpus."""
    with open_predictor(model, motifs) as predictor:
        predictor.check(corpus.catalog, corpus.owner)

        def predict(candidates: Candidates) -> Prediction:
            check_unseen(model.seen, candidates, corpus.owner)
            return predictor.predict(candidates)

        return evaluate_system(corpus, predict, predictor.motif_counts, model.recipe.window, model.threshold)


def evaluate_system(
    corpus: Corpus,
    predict: Callable[[Candidates], Prediction],
    motif_counts: Callable[[Candidates], pd.DataFrame],
    window: int,
    threshold: float,
) -> Evaluation:
    """`motif_counts` is for the baseline that ranks by motif probability."""
    tally = _Tally()
    for part in progress(corpus.ranges(VERBS_PER_BATCH), task="scoring", unit=" batches"):
        candidates, gold = pull_pairs(part, window)
        tally.add(predict(candidates), gold, motif_counts(candidates))
    totals = tally.totals
    if not totals["links"]:
        raise VerbmotifError(f"corpus {corpus.name!r} has no link to score: load documents with coreference")

    catalog = corpus.catalog.set_index("name").sort_index()
    documents = tally.summed("documents").join(tally.summed("chains")).reindex(catalog.index).fillna(0)
    own = {name: float(value) for name, value in _scores(documents.sum()).items()}
    systems = [
        {"system": "model", **link_scores(documents.sum())},
        {"system": "random", "top1_oracle": tally.guessed / totals["links"]},
        *({"system": name, **link_scores(row)} for name, row in tally.summed("baselines").iterrows()),
    ]
    measured_on = {
        "threshold": threshold,
        "window": window,
        "documents": len(corpus),
        "documents_left_out": corpus.left_out,
        "pairs": totals["pairs"],
        "links": totals["links"],
        "same_arg_links": totals["same_arg_links"],
        "edges_outside_window": 1 - (totals["links"] + totals["same_arg_links"]) / totals["edges"],
    }
    bins = tally.summed("calibration").sort_index()
    return Evaluation(
        scores=own | measured_on,
        systems=pd.DataFrame(systems),
        thresholds=threshold_scores(tally.summed("thresholds")),
        intervals=_intervals(documents, own),
        genres=_by_genre(documents, catalog["genre"]),
        kinds=_by_group(tally.summed("kinds").sort_index()).reset_index(names="kind"),
        calibration=bins.assign(
            probability=bins["probability"] / bins["ports"], right=bins["right"] / bins["ports"]
        ).reset_index(names="from"),
        motifs=occurrence_scores(tally.summed("motifs")),
    )


@dataclass
class _Tally:
    """Counts that add up over ranges of documents."""

    totals: Counter[str] = field(default_factory=Counter)
    guessed: float = 0  # how many links guessing would find with the oracle
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def summed(self, name: str) -> pd.DataFrame:
        return pd.concat(self.parts[name]).groupby(level=0, sort=False).sum()

    def add(self, prediction: Prediction, gold: Gold, motif_counts: pd.DataFrame) -> None:
        candidates, scores, parts = prediction.candidates, prediction.scores, self.parts
        if candidates.ports.empty:
            return
        source, every_link = candidates.source, gold.labels(candidates)
        # Two ports on one token are linked by the parser, and finding them is no achievement.
        scored = gold.scored(candidates)
        labels = every_link & scored
        self.totals.update(
            pairs=int(scored.sum()),
            links=int(labels.sum()),
            same_arg_links=int((every_link & ~scored).sum()),
            edges=int((gold.antecedent >= 0).sum()),
        )
        if labels.any():
            self.guessed += random_top1(source, labels) * labels.sum()

        ports = port_tallies(candidates, labels, scores, scored, prediction.links)
        parts["documents"].append(ports.groupby(candidates.ports["document"]).sum())
        parts["kinds"].append(ports.groupby(port_kinds(candidates.ports)).sum())
        parts["chains"].append(chain_tallies(candidates, gold.antecedent, prediction.antecedent))
        parts["motifs"].append(occurrence_counts(prediction, gold.antecedent))
        for name, baseline in baseline_scores(candidates, motif_counts).items():
            counts = port_tallies(candidates, labels, baseline, scored, LINK_THRESHOLD)
            parts["baselines"].append(counts.sum().to_frame(name).T)

        best = best_pairs(source, candidates.target, scores) & scored
        parts["thresholds"].append(threshold_counts(source, scores, labels, best, prediction.picks & scored))
        answers = pd.DataFrame({"ports": 1, "probability": scores[best], "right": labels[best]})
        parts["calibration"].append(
            answers.groupby(np.minimum(scores[best] * _BINS // 1, _BINS - 1) / _BINS).sum()
        )


def _scores(counts: Any) -> dict[str, Any]:
    return link_scores(counts) | chain_scores(counts)


def _intervals(documents: pd.DataFrame, scores: dict[str, float]) -> pd.DataFrame:
    ends = intervals(pd.DataFrame(_scores(resampled(documents))))
    # Resampling one document would claim that there is no doubt.
    known = ends if len(documents) > 1 else ends * np.nan
    return pd.Series(scores).to_frame("value").join(known).reset_index(names="score")


def _by_group(counts: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"links": counts["links"].astype("int64"), **link_scores(counts)})[
        ["links", *_BY_GROUP]
    ]


def _by_genre(documents: pd.DataFrame, genres: pd.Series) -> pd.DataFrame:
    grouped = documents.groupby(genres.replace("", "unknown"))
    table = _by_group(grouped.sum()).assign(conll_f1=chain_scores(grouped.sum())["conll_f1"])
    table.insert(0, "documents", grouped.size())
    return table.reset_index(names="genre")
