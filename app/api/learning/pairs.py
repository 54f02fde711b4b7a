"""Candidate pairs for a learner of your own: their features, and the scores of its probabilities."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of, window_of
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.apart import check_apart
from verbmotif.learning.features.sets import check_feature_set, feature_batches
from verbmotif.learning.features.sources import MotifSource
from verbmotif.learning.ranking import LINK_THRESHOLD
from verbmotif.learning.resolver.background import open_background
from verbmotif.learning.scoring.evaluation import Evaluation, evaluate_system
from verbmotif.learning.scoring.given import GivenScores
from verbmotif.loaders.formats.arff import write_arff
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import TABLE_ENDINGS, check_ending, check_output, scratch_folder
from verbmotif.support.table_files import write_table


def features(
    graph: Graph,
    corpus: str | None = None,
    *,
    feature_set: str = "full",
    window: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    train_corpus: str | None = None,
    motifs: Inputs = (),
    triples: bool = False,
) -> pd.DataFrame:
    """A row for each candidate pair. `sample` takes that many documents at random.

    Motifs are counted in `train_corpus`, or else in the other folds of `corpus`, and the tables `motifs` are added.
    `triples` adds the columns of 3-way motifs.
    """
    check_feature_set(feature_set)
    found = corpus_of(graph, corpus).annotated().sample(sample, seed)
    window = window_of(found, window)
    with _source(graph, found, train_corpus, motifs, window, seed, triples) as source:
        return pd.concat(feature_batches(found, feature_set, window, source), ignore_index=True)


def write_features(
    graph: Graph,
    out: PathLike,
    corpus: str | None = None,
    *,
    feature_set: str = "full",
    window: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    sparse: bool = False,
    train_corpus: str | None = None,
    motifs: Inputs = (),
    triples: bool = False,
) -> int:
    """Stream `features` into a CSV, TSV, Parquet or ARFF file. Returns the number of rows.

    `sparse` asks for sparse ARFF, with an attribute for each value of a category.
    """
    path, tables = Path(out), input_list(motifs)
    is_arff = path.suffix.lower() == ".arff"
    if sparse and not is_arff:
        raise VerbmotifError(f"{path}: --sparse needs an --out that ends in .arff")
    check_ending(path, (*TABLE_ENDINGS, ".arff"))
    check_feature_set(feature_set)
    check_output(path, tables)
    found = corpus_of(graph, corpus).annotated().sample(sample, seed)
    window = window_of(found, window)
    with _source(graph, found, train_corpus, tables, window, seed, triples) as source:
        batches = feature_batches(found, feature_set, window, source)
        return write_arff(batches, path, sparse=sparse) if is_arff else write_table(batches, path)


def score_pairs(
    graph: Graph,
    pairs: pd.DataFrame,
    corpus: str | None = None,
    *,
    column: str = "probability",
    threshold: float = LINK_THRESHOLD,
    window: int | None = None,
    train_corpus: str | None = None,
    motifs: Inputs = (),
) -> Evaluation:
    """What `evaluate` gives, for the probabilities in `column` and the documents that `pairs` names.

    `pairs` has the columns Document, Source and Target of `features`. A port's best candidate is its link if it
    reaches `threshold`. `train_corpus` and `motifs` give the motif baseline its counts, as in `features`.
    """
    given, whole = GivenScores(pairs, column, threshold), corpus_of(graph, corpus).annotated()
    for name in given.documents.difference(whole.catalog["name"]):
        raise VerbmotifError(f"{whole.owner} has no annotated document {name!r}: name the pairs' corpus")
    if not len(found := whole.where(whole.catalog["name"].isin(given.documents))):
        raise VerbmotifError("there are no pairs to score")
    window = window_of(whole, window)
    with _source(graph, whole, train_corpus, motifs, window, 0, triples=False) as source:
        return evaluate_system(found, given.predict, source.counts, window, threshold)


@contextmanager
def _source(
    graph: Graph,
    corpus: Corpus,
    train_corpus: str | None,
    motifs: Inputs,
    window: int,
    seed: int,
    triples: bool,
) -> Iterator[MotifSource]:
    background, training = open_background(input_list(motifs), window, corpus), corpus
    if not triples and any(table.stamp.order == 3 for table in background):
        raise VerbmotifError("a 3-way table feeds only the 3-way columns: add --triples, or leave it out")
    if train_corpus not in (None, corpus.name):
        check_apart(training := corpus_of(graph, train_corpus).annotated(), corpus)
    with scratch_folder() as folder:
        yield MotifSource.count(training, background, window, seed, folder, triples)
