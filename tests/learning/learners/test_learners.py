"""The learners as plain arrays, and the decisions made from their scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from verbmotif.learning.learners.bagging import fit_trees
from verbmotif.learning.learners.calibration import best_threshold, calibrated, fit_calibration
from verbmotif.learning.learners.cross_fitting import at_most, cross_fit
from verbmotif.learning.learners.encoding import fit_link_rates
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.learners.network import fit_networks
from verbmotif.learning.ranking import best_pairs, exclusive_pairs
from verbmotif.motifs.statistics.resampling import intervals, resampled


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(3000, 4)).astype(np.float32)
    return matrix, rng.random(3000) < expit(2 * matrix[:, 0] - matrix[:, 1] - 2)


def test_a_forest_scores_as_scikit_learn_does(table):
    own = Forest.from_estimators(fit_trees(*table, trees=25, features_per_split=2, min_leaf=3, seed=4))
    theirs = RandomForestClassifier(25, max_features=2, min_samples_leaf=3, random_state=4).fit(*table)
    assert own.predict(table[0]) == pytest.approx(theirs.predict_proba(table[0])[:, 1], abs=1e-6)


def test_boosted_trees_score_as_scikit_learn_does(table):
    matrix = table[0]
    boosters = [HistGradientBoostingClassifier(max_iter=8, max_depth=depth).fit(*table) for depth in (2, 5)]
    forests = [Forest.from_booster(booster) for booster in boosters]
    assert forests[0].predict(matrix) == pytest.approx(boosters[0].predict_proba(matrix)[:, 1], abs=1e-6)
    mean = np.mean([booster.decision_function(matrix) for booster in boosters], axis=0)
    assert Forest.mean_of(forests).predict(matrix) == pytest.approx(expit(mean), abs=1e-6)


@pytest.mark.parametrize(
    ("part", "value"), [("left", 0), ("right", 10**6), ("feature", 4), ("value", np.nan)]
)
def test_a_damaged_tree_is_refused(table, part, value):
    forest = Forest.from_estimators(fit_trees(*table, trees=1, features_per_split=2))
    nodes = forest.nodes.copy()
    nodes[part][0] = value
    with pytest.raises(ValueError, match="damaged"):
        replace(forest, nodes=nodes)


def test_networks_make_up_for_the_negatives_that_they_skip(table):
    matrix, labels = table
    networks, held_out = fit_networks(matrix, labels, np.arange(len(labels)) % 3, seed=0)
    truth = expit(2 * matrix[:, 0] - matrix[:, 1] - 2)
    assert np.abs(held_out - truth).mean() < 0.06
    assert networks.predict(matrix).mean() == pytest.approx(labels.mean(), abs=0.03)


def test_a_held_out_score_comes_from_a_learner_that_has_not_seen_the_row():
    class Memory:
        def __init__(self, rows, _):
            self.rows = rows

        def predict(self, matrix):
            return np.isin(matrix, self.rows)

    rows = np.arange(30)
    learners, seen = cross_fit(Memory, rows, rows % 2 == 0, rows % 3, seed=0)
    assert [len(learner.rows) for learner in learners] == [20, 20, 20]
    assert not seen.any()


def test_a_sample_keeps_a_rare_class():
    labels = np.arange(1000) == 7
    sample = at_most(np.arange(1000), labels, 10, np.random.default_rng(0))
    assert (len(sample), labels[sample].sum()) == (11, 1)


def test_a_rate_of_links_never_counts_its_own_fold():
    features = pd.DataFrame({"word": pd.Categorical(["a"] * 4 + ["b"] * 4)})
    labels, folds = np.arange(8) < 4, np.arange(8) // 4
    encoder, matrix = fit_link_rates(features, labels, folds)
    assert set(matrix[:, 0]) == {0.5}
    linked, unlinked, unseen = encoder.transform(pd.DataFrame({"word": ["a", "b", "c"]}))[:, 0]
    assert linked > unseen > unlinked


def test_calibration_mends_overconfident_scores():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.1, 0.9, 20_000)
    scores, noise = expit(2 * logit(truth) + 1), rng.random(len(truth))
    weights = fit_calibration(scores, noise, rng.random(len(truth)) < truth)
    assert np.abs(calibrated(weights, scores, noise) - truth).max() < 0.05


def test_the_threshold_is_the_one_with_the_best_f1():
    ports, probabilities = np.arange(4), np.array([0.9, 0.26, 0.24, 0.2])
    assert best_threshold(ports + 4, ports, probabilities, probabilities > 0.25) == 0.25


@pytest.mark.parametrize("pick", [best_pairs, exclusive_pairs])
def test_equal_scores_go_to_the_latest_port(pick):
    source, target = np.array([3, 3, 3]), np.array([0, 1, 2])
    assert pick(source, target, np.array([0.4, 0.4, 0.1])).tolist() == [False, True, False]


def test_a_port_is_the_antecedent_of_one_source():
    source, target, scores = np.array([2, 2, 3, 3]), np.array([0, 1, 0, 1]), np.array([0.4, 0.6, 0.1, 0.9])
    assert exclusive_pairs(source, target, scores).tolist() == [True, False, False, True]


def test_an_interval_is_as_wide_as_theory_says():
    counts = pd.DataFrame({"right": np.arange(400) % 2})
    low, high = intervals(resampled(counts)).loc["right"]
    assert (low, high) == pytest.approx((200 - 19.6, 200 + 19.6), abs=3)
