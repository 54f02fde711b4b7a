"""The experiments of Arnold (2014) and Kwak & Aoyama (2008), on corpora in the graph."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from verbmotif.api.graph import Graph, corpus_of, window_of
from verbmotif.api.learning.papers import with_basic_arguments
from verbmotif.api.paths import PathLike
from verbmotif.learning.experiments.outcome import ExperimentResult
from verbmotif.learning.experiments.settings import FULL, QUICK, SPLITS, ForestSize, Settings
from verbmotif.motifs.settings import check_window
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_output
from verbmotif.support.settings import check_whole_number, listed


def experiment(
    graph: Graph,
    names: str | Sequence[str],
    out: PathLike,
    corpus: str | None = None,
    *,
    test_corpus: str | None = None,
    other_corpus: str | None = None,
    split: str = "document",
    quick: bool = False,
    trees: int = 100,
    features_per_split: int = 100,
    window: int | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> dict[str, ExperimentResult]:
    """Run experiments of docs/papers.md, or "all", each into its own folder of `out`, unless it is finished there.

    They train on `corpus`, or on `sample` documents of it, and score on `test_corpus`. Without that, half of
    `corpus` is held out, by "document" or by source "port". `other_corpus` holds another system's output on the
    test documents. `trees` and `features_per_split` give the forest of the experiments that need one ranker.
    """
    # Here, so that importing verbmotif does not load matplotlib.
    from verbmotif.learning.experiments.running import check_names, run_experiments
    from verbmotif.learning.experiments.study import Study

    names, folder = listed(names), Path(out)
    check_names(names)
    if split not in SPLITS:
        raise VerbmotifError(f"--split is {split!r}, but must be one of {', '.join(SPLITS)}")
    check_whole_number("--trees", trees, 1)
    check_whole_number("--features-per-split", features_per_split, 1)
    check_whole_number("--seed", seed, 0)
    if window is not None:
        check_window(window)
    training = corpus_of(graph, corpus).annotated()
    window = window_of(training, window)
    ranker = ForestSize(trees, features_per_split)
    settings = Settings(split=split, window=window, seed=seed, ranker=ranker, sweeps=QUICK if quick else FULL)
    if other_corpus in (training.name, test_corpus) and other_corpus is not None:
        raise VerbmotifError(
            f"--other-corpus is {other_corpus!r}, the gold annotation: give the corpus of another system's output"
        )
    check_output(folder / ".forests")
    with ExitStack() as stack:
        testing, other = (
            None
            if name is None
            else stack.enter_context(with_basic_arguments(corpus_of(graph, name).annotated()))
            for name in (test_corpus, other_corpus)
        )
        training = stack.enter_context(with_basic_arguments(training)).sample(sample, seed)
        return run_experiments(Study(training, testing, other, settings, folder / ".forests"), names, folder)
