"""Resolve the people of a story with a trained ranker, and train one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from verbmotif.learning.features.full import Columns, compact
from verbmotif.learning.features.pretrained import word_pair_features
from verbmotif.learning.learners.calibration import calibrated, fit_calibration, fit_weights
from verbmotif.learning.learners.cross_fitting import has_both
from verbmotif.learning.learners.encoding import Matrix, fit_link_rates
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.learners.network import fit_networks
from verbmotif.learning.learners.ranker import Ranker
from verbmotif.learning.learners.transformer import Transformer
from verbmotif.learning.pairs import Rows
from verbmotif.learning.people.answers import Answers
from verbmotif.learning.people.deciding import Decision, decide
from verbmotif.learning.people.first_pass import pair_features
from verbmotif.learning.people.pairs import MentionPairs
from verbmotif.learning.people.second_pass import person_features
from verbmotif.learning.people.story import Story
from verbmotif.learning.people.sureness import UNTRAINED, sureness_evidence
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.support.progress import progress

FitForest = Callable[[Matrix, Flags, Rows], tuple[Forest, Scores]]

# Below this score the first pass has the last word.
_IN_DOUBT = 0.03
# A novel's features would not fit the memory at once.
_PAIRS_PER_STEP = 50_000
# A document with one labelled pronoun has few rows, and was chosen for being hard.
_PARTIAL_WEIGHT = 8
# With fewer labelled pairs, the ports' pairs do better alone.
_FEWEST_PAIRS = 2000


def resolve_people(story: Story, ranker: Ranker, transformer: Transformer | None) -> Decision:
    pairs = MentionPairs.of(story)
    if not len(pairs):
        return decide(pairs, np.zeros(0))
    firsts, doubtful = [], []
    for part in pairs.parts(_PAIRS_PER_STEP):
        matrix = ranker.encoder.transform(_features(part, transformer))
        firsts.append(ranker.networks.predict(matrix))
        doubtful.append(matrix[firsts[-1] >= _IN_DOUBT])
    scores = np.concatenate(firsts)
    rows = np.split(np.flatnonzero(scores >= _IN_DOUBT), np.cumsum(list(map(len, doubtful)))[:-1])
    added = _added(pairs, scores)
    for own, matrix in zip(rows, doubtful, strict=True):
        scores[own] = ranker.rescore(np.hstack([matrix, added[own]]), scores[own])
    return decide(pairs, scores)


@dataclass(frozen=True, eq=False)
class Lesson:
    """A document to learn from."""

    story: Story
    answers: Answers
    fold: int

    @cached_property
    def pairs(self) -> MentionPairs:
        return MentionPairs.of(self.story)


def fit_people(
    lessons: Sequence[Lesson], fit_forest: FitForest, transformer: Transformer | None, seed: int
) -> tuple[Ranker, list[Decision]] | None:
    """The ranker, and what is decided for each lesson from the folds that it is not in. None if there is too little."""
    taught = [lesson for lesson in lessons if len(lesson.pairs)]
    if not taught:
        return None
    labels, known = map(np.concatenate, zip(*(one.answers.labels(one.pairs) for one in taught), strict=True))
    if known.sum() < _FEWEST_PAIRS or not has_both(labels[known]):
        return None
    sizes = [len(lesson.pairs) for lesson in taught]
    folds = np.repeat([lesson.fold for lesson in taught], sizes)
    weights = np.repeat([_PARTIAL_WEIGHT if lesson.answers.partial else 1 for lesson in taught], sizes)
    rows, ends = np.repeat(np.flatnonzero(known), weights[known]), np.cumsum(sizes)[:-1]

    features = _stacked(
        [
            _features(one.pairs, transformer)
            for one in progress(taught, task="reading people", unit=" documents", total=len(taught))
        ]
    )
    encoder, held_out = fit_link_rates(features[known], labels[known], folds[known])
    matrix = encoder.transform(features)
    matrix[known] = held_out
    del features, held_out
    networks, held_out = fit_networks(matrix[rows], labels[rows], folds[rows], seed, negatives_step=1)
    first = np.empty(len(labels))
    first[~known], first[rows] = networks.predict(matrix[~known]), held_out

    added = [_added(one.pairs, own) for one, own in zip(taught, np.split(first, ends), strict=True)]
    matrix = np.hstack([matrix, np.vstack(added)])
    rows, others = rows[first[rows] >= _IN_DOUBT], ~known & (first >= _IN_DOUBT)
    forest, held_out = fit_forest(matrix[rows], labels[rows], folds[rows])
    calibration, scores = fit_calibration(held_out, first[rows], labels[rows]), first.copy()
    scores[rows] = calibrated(calibration, held_out, first[rows])
    scores[others] = calibrated(calibration, forest.predict(matrix[others]), first[others])

    of_lesson = dict(zip(taught, np.split(scores, ends), strict=True))
    decisions = [decide(lesson.pairs, of_lesson.get(lesson, np.zeros(0))) for lesson in lessons]
    return Ranker(encoder, networks, forest, calibration, _fit_sureness(lessons, decisions)), decisions


def _fit_sureness(lessons: Sequence[Lesson], decisions: list[Decision]) -> list[float]:
    evidence, labels = [], []
    for lesson, decision in zip(lessons, decisions, strict=True):
        right, known = lesson.answers.verdicts(decision)
        evidence.append(sureness_evidence(decision)[known])
        labels.append(right[known])
    return fit_weights(np.vstack(evidence), np.concatenate(labels), UNTRAINED)


def _features(pairs: MentionPairs, transformer: Transformer | None) -> pd.DataFrame:
    features = compact(pair_features(pairs))
    if not transformer:
        return features
    words = pairs.traits["place"][np.stack([pairs.source, pairs.target])]
    return pd.concat([features, word_pair_features(transformer, pairs.story.text.forms, words)], axis=1)


def _added(pairs: MentionPairs, scores: Scores) -> Matrix:
    columns = person_features(pairs, scores, decide(pairs, scores))
    return np.column_stack([np.asarray(column, np.float32) for column in columns.values()])


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    columns: Columns = {}
    for name, kind in frames[0].dtypes.items():
        parts = [frame[name] for frame in frames]
        columns[name] = union_categoricals(parts) if kind == "category" else np.concatenate(parts)
    return pd.DataFrame(columns, copy=False)
