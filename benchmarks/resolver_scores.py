"""A preset's scores, cross-validated in TRAIN and on TEST, and how honest its edges' probabilities are.

python benchmarks/resolver_scores.py TRAIN TEST [--preset encoder] [--reparse] [--ports extended] [--arguments basic]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.learning.recipes import PRESETS
from verbmotif.learning.resolver.training import Training
from verbmotif.learning.scoring.chain_metrics import chain_scores
from verbmotif.learning.scoring.evaluation import evaluate_model
from verbmotif.learning.scoring.occurrences import occurrence_counts, occurrence_scores
from verbmotif.learning.scoring.tallies import chain_tallies, link_scores, port_tallies

SHOWN = ["pair_f1", "top1_oracle", "link_f1", "conll_f1"]


def edges_by_probability(prediction, gold):
    source = np.flatnonzero(prediction.antecedent >= 0)
    target, verb = prediction.antecedent[source], prediction.candidates.ports["verb"].to_numpy()
    edges = pd.DataFrame(
        {
            "probability": prediction.probability_of(source, target),
            "right": gold.antecedent[source] == target,
            "same_entity": gold.entity[source] == gold.entity[target],
        }
    )
    far = pd.Series(verb[source] - verb[target] > prediction.candidates.window, name="beyond the window")
    bins = edges.groupby([far, pd.cut(edges["probability"], [0, 0.4, 0.6, 0.8, 1])], observed=True)
    return bins.mean().assign(edges=bins.size())


def report(graph, preset, folder, train="train", test="test"):
    start, recipe = time.process_time(), PRESETS[preset]
    training = Training.prepare(corpus_of(graph, train), recipe, folder)
    model, held_out = training.fit(recipe)
    print(f"training took {time.process_time() - start:.0f} s of CPU time")
    pairs, gold = training.candidates, training.gold
    links = port_tallies(pairs, gold.labels(pairs), held_out.scores, gold.scored(pairs), held_out.links)
    chains = chain_tallies(pairs, gold.antecedent, held_out.antecedent)
    crossed, tested = (
        link_scores(links.sum()) | chain_scores(chains.sum()),
        evaluate_model(corpus_of(graph, test), model),
    )
    tables = {
        "scores": pd.DataFrame([crossed, tested.scores], ["cross-validated", "test"])[SHOWN],
        "intervals on test": tested.intervals.set_index("score").loc[SHOWN],
        "kinds on test": tested.kinds,
        "motifs on test": tested.motifs,
        "motifs, cross-validated": occurrence_scores(occurrence_counts(held_out, gold.antecedent)),
        "edges, cross-validated": edges_by_probability(held_out, gold),
    }
    for title, table in tables.items():
        print(f"\n{title}\n{table.round(3).to_string()}")
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument(
        "--preset", default="default", choices=[name for name in PRESETS if "thesis" not in name]
    )
    parser.add_argument("--reparse", action="store_true")
    parser.add_argument("--ports", default="core")
    parser.add_argument("--arguments")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Graph(Path(folder, "store.db")) as graph:
        for corpus in ("train", "test"):
            read = {name: getattr(arguments, name) for name in ("reparse", "ports", "arguments")}
            graph.load(getattr(arguments, corpus), corpus, **read)
        report(graph, arguments.preset, Path(folder))


if __name__ == "__main__":
    main()
