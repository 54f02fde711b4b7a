"""How often `motifs significance` reports a motif where there is none, on a loaded corpus.

Each trial deals the verbs' signatures out anew among the verbs of the same frame. All links stay, with their real
distances, but no longer depend on the verbs, so every discovery is false. `--lemmas` first folds the vocabulary
into a few lemmas, which gives each motif as many occurrences as in a far larger corpus.

python benchmarks/significance.py --db verbmotif.db --corpus train [--order 3] [--lemmas 4]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.motifs.counting.kernel import FlatCorpus
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.shuffling import NullModel, read_flat
from verbmotif.motifs.statistics.significance import motif_significance

LEVEL = 0.05


def without_motifs(corpus: FlatCorpus, lemmas: int | None, rng: np.random.Generator) -> FlatCorpus:
    frames = pd.Series([name.rpartition(".")[2] for name in corpus.signatures.to_pylist()])
    dealt = corpus.signature.copy()
    for frame, signatures in frames.groupby(frames).groups.items():
        verbs = np.flatnonzero(frames.to_numpy()[corpus.signature] == frame)
        dealt[verbs] = (
            rng.choice(signatures[:lemmas], len(verbs)) if lemmas else rng.permutation(dealt[verbs])
        )
    return replace(corpus, signature=dealt)


def main(db: str, corpus: str | None, order: int, lemmas: int | None, trials: int, shuffles: int) -> None:
    settings, rng = CountSettings(), np.random.default_rng(0)
    with Graph(db) as graph:
        flat = read_flat(corpus_of(graph, corpus).annotated(), settings, merge_frames=False)
    rows = []
    for trial in range(trials):
        model = NullModel(without_motifs(flat, lemmas, rng), settings, shuffles, neighbourhood=6, seed=trial)
        found = motif_significance(model, order, min_count=3, merge_frames=False)
        rows.append({"tested": len(found), **(found[["p", "q", "p_family"]] <= LEVEL).any()})
    results = pd.DataFrame(rows)
    print(f"{trials} trials, {results['tested'].mean():.0f} motifs tested in each")
    for column in ("p", "q", "p_family"):
        print(f"any {column} <= {LEVEL}: {results[column].sum()} trials")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True)
    parser.add_argument("--corpus")
    parser.add_argument("--order", type=int, choices=[2, 3], default=2)
    parser.add_argument("--lemmas", type=int)
    parser.add_argument("--trials", type=int, default=60)
    parser.add_argument("--shuffles", type=int, default=59)
    main(**vars(parser.parse_args()))
