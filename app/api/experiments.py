"""The experiments of Arnold (2014) and Kwak & Aoyama (2008), on corpora in the graph."""

from collections.abc import Sequence
from pathlib import Path

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.paths import PathLike
from verbmotif.graph.errors import VerbmotifError
from verbmotif.learning.experiments.outcome import ExperimentResult
from verbmotif.learning.experiments.running import run_experiments
from verbmotif.learning.experiments.settings import FULL, QUICK, SPLITS, ForestSize, Settings
from verbmotif.learning.experiments.study import Study
from verbmotif.motifs.settings import DEFAULT_WINDOW, check_window

__all__ = ["ExperimentResult", "experiment"]


def experiment(
    graph: Graph,
    names: str | Sequence[str],
    out: PathLike,
    corpus: str | None = None,
    *,
    test: str | None = None,
    other: str | None = None,
    split: str = "document",
    quick: bool = False,
    trees: int = 100,
    features_per_split: int = 100,
    window: int = DEFAULT_WINDOW,
    sample: int | None = None,
    seed: int = 0,
) -> dict[str, ExperimentResult]:
    """Run experiments of docs/papers.md, or "all", each into its own folder of `out`, unless it is finished there.

    They train on `corpus`, or on `sample` documents of it, and score on the corpus `test`. Without `test`, half of
    `corpus` is held out, by "document" or by source "port". `other` is a corpus that holds another system's output
    on the test documents. `trees` and `features_per_split` give the forest of the experiments that need one ranker.
    """
    check_window(window)
    if split not in SPLITS:
        raise VerbmotifError(f"--split is {split!r}, but must be one of {', '.join(SPLITS)}")
    for option, value, least in (
        ("trees", trees, 1),
        ("features-per-split", features_per_split, 1),
        ("seed", seed, 0),
    ):
        if not isinstance(value, int) or not least <= value < 2**32:
            raise VerbmotifError(
                f"--{option} is {value!r}, but must be a whole number from {least} to {2**32 - 1}"
            )
    ranker = ForestSize(trees, features_per_split)
    settings = Settings(split=split, window=window, seed=seed, ranker=ranker, sweeps=QUICK if quick else FULL)
    training = corpus_of(graph, corpus).annotated()
    if other is not None and other == (training.name if test is None else test):
        raise VerbmotifError(
            f"--other is {other!r}, the gold annotation: give the corpus of another system's output"
        )
    study = Study(
        training if sample is None else training.sample(sample, seed),
        None if test is None else corpus_of(graph, test).annotated(),
        None if other is None else corpus_of(graph, other).annotated(),
        settings,
        Path(out, ".forests"),
    )
    return run_experiments(study, [names] if isinstance(names, str) else names, Path(out))
