"""The training and test pairs that all experiments share, pulled from the graph when first needed."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.graph.document import BARE_LEMMAS
from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.apart import check_apart
from verbmotif.learning.experiments.forests import GrownForest, Problem
from verbmotif.learning.experiments.settings import Settings
from verbmotif.learning.features.motifs import FoldTables, held_out_counts
from verbmotif.learning.features.thesis import thesis_features
from verbmotif.learning.learners.cross_fitting import has_both
from verbmotif.learning.learners.encoding import Encoder, Matrix, fit_one_hot
from verbmotif.learning.pairs import Candidates, Gold, Rows, pull_pairs
from verbmotif.learning.ranking import LINK_THRESHOLD, Flags, Scores
from verbmotif.learning.scoring.tallies import link_scores, port_tallies
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder
from verbmotif.support.hashing import hex_digest


class MissingData(VerbmotifError):
    """One experiment cannot run on these corpora, though the others can."""


@dataclass(frozen=True, eq=False)
class Side:
    """The training or the test pairs: those of `whole`, all pairs of the documents, that `kept` marks."""

    corpus: Corpus
    whole: Candidates
    gold: Gold
    kept: Flags

    @cached_property
    def pairs(self) -> Candidates:
        return replace(self.whole, source=self.whole.source[self.kept], target=self.whole.target[self.kept])

    @cached_property
    def labels(self) -> Flags:
        return self.gold.labels(self.pairs)

    @cached_property
    def features(self) -> pd.DataFrame:
        return thesis_features(self.pairs)

    def measure(self, scores: Scores) -> dict[str, float]:
        scored = np.ones(len(scores), bool)
        return link_scores(port_tallies(self.pairs, self.labels, scores, scored, LINK_THRESHOLD).sum())


class Study:
    """Without `test`, half of `corpus` is held out: half of its documents, or of its source ports."""

    def __init__(
        self, corpus: Corpus, test: Corpus | None, other: Corpus | None, settings: Settings, cache: Path
    ) -> None:
        self.settings, self.other, self.cache = settings, other, cache
        self.by_port = settings.split == "port"
        if self.by_port and test is not None:
            raise VerbmotifError("--split port halves one corpus by source port: leave out --test-corpus")
        if self.by_port:
            test = corpus
        elif test is None:
            corpus, test = self._halves(corpus)
        else:
            check_apart(corpus, test)
        self.train_corpus, self.test_corpus = (
            part.at_most(settings.sweeps.verbs, settings.seed) for part in (corpus, test)
        )

    def random(self) -> np.random.Generator:
        """Starts afresh, so that no experiment depends on which ones ran before it."""
        return np.random.default_rng(self.settings.seed)

    def trains_on(self, sources: int) -> Flags:
        """In the split by port, which of so many sources go to the training half."""
        return np.asarray(self.random().permutation(sources) % 2 == 0)

    @cached_property
    def train(self) -> Side:
        whole, gold = pull_pairs(self.train_corpus, self.settings.window)
        kept = self.trains_on(len(whole.ports))[whole.source] if self.by_port else np.ones(len(whole), bool)
        return _checked(Side(self.train_corpus, whole, gold, kept), "training")

    @cached_property
    def test(self) -> Side:
        if self.by_port:
            whole, gold, kept = self.train.whole, self.train.gold, ~self.train.kept
        else:
            whole, gold = pull_pairs(self.test_corpus, self.settings.window)
            kept = np.ones(len(whole), bool)
        # Two ports on one token are linked by the parser, and finding them is no achievement.
        return _checked(Side(self.test_corpus, whole, gold, kept & gold.scored(whole)), "test")

    @cached_property
    def encoded(self) -> tuple[Encoder, Matrix]:
        return fit_one_hot(self.train.features)

    @cached_property
    def problem(self) -> Problem:
        encoder, matrix = self.encoded
        test = encoder.transform(self.test.features)
        return Problem(matrix, self.train.labels, test, self.settings.seed, self.cache)

    @cached_property
    def ranker(self) -> GrownForest:
        return self.problem.grow(self.settings.ranker)

    @cached_property
    def motif_counts(self) -> pd.DataFrame:
        """For each test pair, from documents other than its own."""
        window = self.settings.window
        with scratch_folder() as folder:
            if self.by_port:
                tables = FoldTables.count(self.train_corpus, window, folder, self.settings.seed)
                return tables.out_of_fold(self.test.pairs)
            table = count_motifs(
                self.train_corpus, 2, CountSettings(window=window, **BARE_LEMMAS), folder / "all.parquet"
            )
            return held_out_counts([table], self.test.pairs)

    def training_units(self) -> Rows:
        """For each training pair, the number of its document or source port: what the split keeps together."""
        pairs = self.train.pairs
        return np.asarray(pd.factorize(pairs.source if self.by_port else pairs.of_source("document"))[0])

    def _halves(self, corpus: Corpus) -> tuple[Corpus, Corpus]:
        # By story, so that no copy of a test document is trained on.
        stories = self.random().permutation(np.unique(corpus.catalog["fingerprint"]))
        if len(stories) < 2:
            raise VerbmotifError(f"corpus {corpus.name!r} has one story: give --test-corpus, or --split port")
        training = corpus.catalog["fingerprint"].isin(stories[::2])
        return corpus.where(training), corpus.where(~training)


def describe(corpus: Corpus) -> dict[str, Any]:
    """The digest changes with any document, and not with the store or the order of loading."""
    digests = "".join(corpus.read("Document", ["name", "digest"]).sort_by("name")["digest"].to_pylist())
    return {
        "corpus": corpus.name,
        "documents": len(corpus),
        "left_out_unannotated": corpus.left_out,
        "verbs": corpus.verbs,
        "digest": hex_digest(digests, 16),
    }


def _checked(side: Side, role: str) -> Side:
    if not has_both(side.labels):
        raise VerbmotifError(
            f"the {role} pairs of corpus {side.corpus.name!r} are {side.labels.sum()} positive among "
            f"{len(side.labels)}, and both kinds are needed: load more documents with coreference"
        )
    return side
