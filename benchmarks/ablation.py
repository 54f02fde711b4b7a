"""What motifs add to the default model, by cross-validation inside one annotated corpus.

    python benchmarks/ablation.py TRAIN [--motifs TABLE ... | --set-aside N] [--boosted]

Each document is scored by the networks and trees that have not seen its fold. A difference is from the
model without motifs, and its 95% interval comes from resampling the same documents for both.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.learning.recipes import PRESETS, Recipe
from verbmotif.learning.resolver.training import Training
from verbmotif.learning.scoring.tallies import link_scores, port_tallies
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.resampling import intervals, resampled

SHOWN = ["top1_oracle", "link_f1"]


def document_counts(training: Training, recipe: Recipe) -> pd.DataFrame:
    _, held_out = training.fit(recipe)
    assert held_out is not None
    candidates, gold = training.candidates, training.gold
    scored = gold.scored(candidates)
    ports = port_tallies(candidates, gold.labels(candidates), held_out.scores, scored, held_out.links)
    return ports.groupby(candidates.ports["document"]).sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("--motifs", action="append", default=[], help="a table from a background corpus")
    parser.add_argument("--set-aside", type=int, help="use so many documents only for background tables")
    parser.add_argument("--boosted", action="store_true", help="also measure that preset")
    arguments = parser.parse_args()
    default = PRESETS["default"]
    without = replace(default, motifs=False, triples=False)
    with tempfile.TemporaryDirectory() as folder, Graph(Path(folder, "store.db")) as graph:
        graph.load(arguments.train)
        corpus, motifs = corpus_of(graph, None).annotated(), arguments.motifs
        if arguments.set_aside:
            aside = corpus.sample(arguments.set_aside)
            corpus = corpus.where(~corpus.catalog["name"].isin(aside.catalog["name"]))
            motifs = [
                count_motifs(aside, n, CountSettings(), Path(folder, f"aside{n}.parquet")).path
                for n in ORDERS
            ]
        training = Training.prepare(corpus, default, Path(folder), motifs)
        alone = replace(training, background=[])
        variants = {
            "no motifs": (alone, without),
            # How far two models differ by chance alone, which resampling documents does not show.
            "no motifs, another seed": (alone, replace(without, seed=1)),
            "2-way": (alone, replace(default, triples=False)),
            "2-way and 3-way": (alone, default),
        }
        if motifs:
            variants["with the background"] = (training, default)
        if arguments.boosted:
            variants["boosted"] = (alone, PRESETS["boosted"])
        counts: dict[str, pd.DataFrame] = {}
        for name, variant in variants.items():
            counts[name] = document_counts(*variant)
            scores = compared(counts[name], counts["no motifs"])
            print(f"{name:24}", *(f"{key} {value:.3f}" for key, value in scores.items()), flush=True)


def compared(counts: pd.DataFrame, base: pd.DataFrame) -> dict[str, float]:
    """Each score, its gain over `base`, and the ends of the gain's interval."""
    own, other = link_scores(counts.sum()), link_scores(base.sum())
    ends = intervals(
        pd.DataFrame(link_scores(resampled(counts))) - pd.DataFrame(link_scores(resampled(base)))
    )
    scores = {}
    for key in SHOWN:
        scores |= {key: own[key], f"{key}_gain": own[key] - other[key]}
        scores |= {f"{key}_{end}": ends[end][key] for end in ends}
    return scores


if __name__ == "__main__":
    main()
