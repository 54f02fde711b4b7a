"""Arnold's data and classifiers: his figure 3.2 and tables 4.2 to 4.5."""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from verbmotif.learning.experiments import plots
from verbmotif.learning.experiments.outcome import Outcome
from verbmotif.learning.experiments.settings import LARGE, SMALL, ForestSize
from verbmotif.learning.experiments.study import Side, Study
from verbmotif.learning.features.thesis import pair_names
from verbmotif.learning.learners.cross_fitting import has_both
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.scoring.baselines import baseline_scores, random_top1
from verbmotif.loaders.formats.arff import write_arff_files

_PLOTTED_DISTANCE = 20
_PLOTTED = {
    "precision": "pair_precision",
    "recall": "pair_recall",
    "F1": "pair_f1",
    "top-1, oracle": "top1_oracle",
}


def distances(study: Study) -> Outcome:
    sides = [study.train] if study.by_port else [study.train, study.test]
    edges = np.bincount(np.concatenate([_edge_distances(side) for side in sides]))
    table = pd.DataFrame(
        {"distance": range(len(edges)), "edges": edges, "share_within": edges.cumsum() / edges.sum()}
    )
    figure, (axes,) = plots.figure("Edges by distance")
    shown, window = table[: _PLOTTED_DISTANCE + 1], study.settings.window
    axes.axvline(window, color="0.3", linestyle="--", linewidth=1, label="window")
    plots.lines(
        axes, shown["distance"], {"share of edges": shown["share_within"]}, "greatest distance, in verbs"
    )
    axes.locator_params(axis="x", integer=True)
    note = (
        f"{edges[1 : window + 1].sum() / edges.sum():.1%} of {edges.sum()} edges are links at window {window}; "
        f"{edges[0] / edges.sum():.1%} stay within one verb."
    )
    return Outcome({"distances": table[table["edges"] > 0]}, figure, [note])


def _edge_distances(side: Side) -> pd.Series:
    verb, sources = side.whole.ports["verb"], side.gold.antecedent >= 0
    return verb[sources] - verb.to_numpy()[side.gold.antecedent[sources]]


def single_tree(study: Study) -> Outcome:
    problem, rows = study.problem, []
    negatives = study.random().permutation(np.flatnonzero(~problem.labels))
    for share in study.settings.sweeps.negatives:
        kept = problem.labels.copy()
        kept[negatives[: max(1, round(share * len(negatives)))]] = True
        start = time.process_time()
        tree = entropy_tree(study.settings.seed).fit(problem.train[kept], problem.labels[kept])
        seconds = time.process_time() - start
        scores = study.test.measure(Forest.from_estimators([tree]).predict(problem.test))
        size = {"training_pairs": int(kept.sum()), "leaves": int(tree.get_n_leaves())}
        rows.append({"negatives_percent": 100 * share, **size, **scores, "cpu_seconds": seconds})
    note = "The tree is scikit-learn's CART with entropy, unpruned. The thesis's J48 is C4.5, which prunes."
    title, label = "One entropy tree (CART)", "negative pairs kept, in percent"
    return replace(_sweep(pd.DataFrame(rows), "negatives_percent", title, label), notes=[note])


def entropy_tree(seed: int) -> DecisionTreeClassifier:
    """With two pairs or more in a leaf, as in J48."""
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed)


def forest_table(study: Study, sizes: Iterable[ForestSize]) -> pd.DataFrame:
    rows = []
    for size in sizes:
        grown = study.problem.grow(size)
        tried = {"trees": size.trees, "features": min(size.features, grown.columns)}
        rows.append({**tried, **study.test.measure(grown.scores), "cpu_seconds": grown.cpu_seconds})
    return pd.DataFrame(rows)


def trees_table(study: Study) -> pd.DataFrame:
    return forest_table(study, [SMALL._replace(trees=trees) for trees in study.settings.sweeps.trees])


def varying_trees(study: Study) -> Outcome:
    return _sweep(trees_table(study), "trees", f"Forests with {SMALL.features} features a split", "trees")


def varying_features(study: Study) -> Outcome:
    table = forest_table(study, [SMALL._replace(features=count) for count in study.settings.sweeps.features])
    return _sweep(table, "features", f"Forests of {SMALL.trees} trees", "features a split")


def varying_both(study: Study) -> Outcome:
    table = forest_table(study, [SMALL, *(ForestSize(count, count) for count in study.settings.sweeps.both)])
    return _sweep(table, "trees", "More trees and more features", "trees, and about as many features a split")


def forests_and_baselines(study: Study) -> Outcome:
    test = study.test
    forests = forest_table(study, [SMALL, LARGE]).drop(columns=["trees", "features"])
    forests.insert(0, "system", [f"forest {SMALL}", f"forest {LARGE}"])
    baselines = [{"system": "random", "top1_oracle": random_top1(test.pairs.source, test.labels)}]
    for name, scores in baseline_scores(test.pairs, study.motif_counts).items():
        baselines.append({"system": name, **test.measure(scores)})
    table = pd.concat([forests, pd.DataFrame(baselines)], ignore_index=True)
    figure, (left, right) = plots.figure("The first and the best forest, beside the baselines", 2)
    plots.bars(left, list(table["system"]), table["pair_f1"], "F1 as a classifier")
    plots.bars(right, list(table["system"]), table["top1_oracle"], "top-1 as a ranker, with the oracle")
    return Outcome({"scores": table}, figure)


def training_share(study: Study) -> Outcome:
    problem, units, rows = study.problem, study.training_units(), []
    # Each share holds the smaller ones, and all are scored on the same test pairs.
    place = study.random().permutation(units.max() + 1)[units]
    size, notes = SMALL._replace(features=study.settings.ranker.features), []
    for share in study.settings.sweeps.shares:
        kept = place < share * (units.max() + 1)
        if not has_both(problem.labels[kept]):
            notes.append(
                f"{share:.0%} of the training data lacks positive or negative pairs, and is left out."
            )
            continue
        grown = problem.trained_on(kept).grow(size)
        amount = {"share_percent": 100 * share, "training_pairs": int(kept.sum())}
        rows.append({**amount, **study.test.measure(grown.scores), "cpu_seconds": grown.cpu_seconds})
    label = f"training {study.settings.split}s used, in percent"
    return replace(
        _sweep(pd.DataFrame(rows), "share_percent", f"Forest {size} with less data", label), notes=notes
    )


def arff(study: Study) -> Outcome:
    sides = {"train": study.train, "test": study.test}

    def write(folder: Path) -> list[Path]:
        written: list[Path] = []
        for ending, sparse in (("arff", False), ("sparse.arff", True)):
            files = {folder / f"{name}.{ending}": [_labelled(side)] for name, side in sides.items()}
            written += write_arff_files(files, sparse=sparse)
        return written

    rows = [
        {
            "side": name,
            "documents": len(side.corpus),
            "pairs": len(side.labels),
            "links": int(side.labels.sum()),
        }
        for name, side in sides.items()
    ]
    note = "The first three attributes name a pair. Remove them before training in Weka."
    return Outcome({"sizes": pd.DataFrame(rows)}, notes=[note], write_more=write)


def _labelled(side: Side) -> pd.DataFrame:
    return pd.concat([pair_names(side.pairs), side.features, pd.Series(side.labels, name="class")], axis=1)


def _sweep(table: pd.DataFrame, column: str, title: str, label: str) -> Outcome:
    figure, (axes,) = plots.figure(title)
    plots.lines(axes, table[column], {name: table[key] for name, key in _PLOTTED.items()}, label)
    return Outcome({"scores": table}, figure)
