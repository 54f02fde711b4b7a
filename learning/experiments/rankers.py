"""Arnold's rankers and feature scores: his tables 4.6 to 4.8, 4.10 and 4.11."""

import pandas as pd
from matplotlib.figure import Figure

from verbmotif.learning.experiments import plots
from verbmotif.learning.experiments.classifiers import trees_table
from verbmotif.learning.experiments.forests import level_scores
from verbmotif.learning.experiments.outcome import Outcome
from verbmotif.learning.experiments.settings import SMALL
from verbmotif.learning.experiments.study import Side, Study
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.ranking import LINK_THRESHOLD, Scores, precision_recall, threshold_table
from verbmotif.learning.scoring.baselines import random_top1, with_ties_broken
from verbmotif.motifs.statistics.probability import motif_probability
from verbmotif.support.progress import progress


def classifier_and_ranker(study: Study) -> Outcome:
    table = trees_table(study).drop(columns="cpu_seconds")
    figure, (axes,) = plots.figure(f"Precision of classifier and ranker, {SMALL.features} features a split")
    series = {
        "classifier": "pair_precision",
        "ranker, oracle": "top1_oracle",
        f"ranker, no oracle, threshold {LINK_THRESHOLD}": "link_precision",
    }
    plots.lines(axes, table["trees"], {name: table[key] for name, key in series.items()}, "trees")
    note = "With the oracle and no threshold, a ranker's precision, recall and F1 are all top1_oracle."
    return Outcome({"scores": table}, figure, [note])


def thresholds(study: Study) -> Outcome:
    table = _thresholds(study.test, study.ranker.scores)
    return Outcome(
        {"thresholds": table}, _threshold_plot(table, f"Forest {study.settings.ranker} as a ranker")
    )


def motif_ranker(study: Study) -> Outcome:
    test, scores = study.test, motif_probability(study.motif_counts)
    table = _thresholds(test, scores)
    at = table.set_index("threshold")[["oracle_precision", "oracle_recall", "oracle_f1"]].rename(
        columns=lambda name: name.removeprefix("oracle_")
    )
    # Most motifs are unseen and tie, and then the rule "nearest first" decides, not the motif.
    shuffled = with_ties_broken(scores, study.random())
    summary = pd.DataFrame(
        [
            {"setting": "random", "precision": random_top1(test.pairs.source, test.labels)},
            {"setting": "ranker", **at.loc[0]},
            {"setting": "ranker, ties at random", "precision": test.measure(shuffled)["top1_oracle"]},
            {"setting": "ranker, threshold 0.5", **at.loc[0.5]},
            {"setting": "classifier", **precision_recall(scores > 0.5, test.labels)},
        ]
    )
    note = f"{(study.motif_counts['motif_chances'] > 0).mean():.1%} of the test pairs have a motif seen in training."
    figure = _threshold_plot(table, "The 2-way motif probability as a ranker")
    return Outcome({"summary": summary, "thresholds": table}, figure, [note])


def _thresholds(test: Side, scores: Scores) -> pd.DataFrame:
    return threshold_table(test.pairs.source, test.pairs.target, scores, test.labels)


def _threshold_plot(table: pd.DataFrame, title: str) -> Figure:
    figure, (left, right) = plots.figure(title, 2)
    for axes, prefix, heading in ((left, "oracle", "with the oracle"), (right, "link", "without it")):
        series = {name: table[f"{prefix}_{name.lower()}"] for name in ("precision", "recall", "F1")}
        # The precision of no answer at all is not worth a point.
        series["precision"] = series["precision"].where(series["recall"] > 0)
        if prefix == "oracle":
            series["share answered"] = table["oracle_answered"]
        plots.lines(axes, table["threshold"], series, "threshold")
        axes.set_title(heading, fontsize="medium")
    return figure


def importance(study: Study) -> Outcome:
    encoder, forest = study.encoded[0], study.ranker.forest()
    columns = pd.DataFrame({"column": encoder.names, "level_score": level_scores(forest)})
    of_feature = columns.groupby(columns["column"].str.partition("=")[0].rename("feature"))[
        "level_score"
    ].sum()
    features = _permutation_losses(study, forest)
    features.insert(1, "level_score", features["feature"].map(of_feature))
    features, columns = (
        table.sort_values("level_score", ascending=False, kind="stable") for table in (features, columns)
    )
    figure, (left, right) = plots.figure(f"What forest {study.settings.ranker} uses", 2, height=6.5)
    plots.bars(left, list(features["feature"]), features["level_score"], "level-weighted score", digits=0)
    plots.bars(right, list(features["feature"]), features["top1_loss"], "top-1 lost when it is shuffled")
    note = "A feature's level score is the sum over its one-hot columns, which favours features with many values."
    return Outcome({"features": features, "columns": columns[columns["level_score"] > 0]}, figure, [note])


def _permutation_losses(study: Study, forest: Forest) -> pd.DataFrame:
    """A feature is shuffled before it is encoded, so that its one-hot columns move together."""
    encoder, test, random = study.encoded[0], study.test, study.random()
    intact = pd.Series(test.measure(forest.predict(study.problem.test)))
    rows = []
    for feature in progress(list(test.features), task="shuffling", unit=" features"):
        measured = []
        for _ in range(study.settings.sweeps.permutations):
            column = test.features[feature].array[random.permutation(len(test.labels))]
            measured.append(
                test.measure(forest.predict(encoder.transform(test.features.assign(**{feature: column}))))
            )
        loss = intact - pd.DataFrame(measured).mean()
        rows.append({"feature": feature, "top1_loss": loss["top1_oracle"], "pair_f1_loss": loss["pair_f1"]})
    return pd.DataFrame(rows)
