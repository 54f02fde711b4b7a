import warnings
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from builders import put, random_stories
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.learning.apart import check_apart
from verbmotif.learning.experiments import forests, soon
from verbmotif.learning.experiments.classifiers import distances, single_tree
from verbmotif.learning.experiments.combination import added_ranker
from verbmotif.learning.experiments.forests import Problem, level_scores
from verbmotif.learning.experiments.rankers import importance
from verbmotif.learning.experiments.rules import RuleTree
from verbmotif.learning.experiments.running import run_experiments
from verbmotif.learning.experiments.settings import QUICK, SMALL, ForestSize, Settings
from verbmotif.learning.experiments.study import Study
from verbmotif.learning.learners.bagging import fit_trees
from verbmotif.learning.learners.forest import NODE, Forest
from verbmotif.support.errors import VerbmotifError

SETTINGS = Settings(split="document", window=6, seed=0, ranker=ForestSize(10, 100), sweeps=QUICK)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """The word of a port tells its entity, so there is something to learn."""
    with Graph(tmp_path_factory.mktemp("store") / "db") as graph:
        for name, seed in (("train", 1), ("test", 2), ("copy", 2)):
            documents = random_stories(seed)
            for document in documents:
                ports = document.ports
                for place, port in enumerate(ports):
                    port.lemma = f"word{place}"
                for edge in document.edges:
                    ports[edge.source].lemma = ports[edge.target].lemma
            put(graph, documents[:15] if name == "copy" else documents, name)
        yield lambda name: corpus_of(graph, name)


@pytest.fixture(scope="module")
def study(corpora, tmp_path_factory):
    return Study(corpora("train"), corpora("test"), None, SETTINGS, tmp_path_factory.mktemp("forests"))


@pytest.fixture
def problem(tmp_path):
    matrix = sparse.csr_array((np.random.default_rng(0).random((300, 8)) < 0.4).astype(np.float32))
    return Problem(matrix[:200], np.arange(200) % 3 == 0, matrix[200:], 0, tmp_path / "first")


def test_a_larger_forest_goes_on_from_a_smaller_one(problem, tmp_path, monkeypatch):
    at_once = replace(problem, cache=tmp_path / "second").grow(ForestSize(25, 3))
    small = problem.grow(ForestSize(10, 3))
    fitted, fit = [], forests.fit_trees
    monkeypatch.setattr(
        forests, "fit_trees", lambda *given, **named: fitted.append(named) or fit(*given, **named)
    )
    large = problem.grow(ForestSize(25, 3))
    assert [named["trees"] for named in fitted] == [10, 5]
    assert large.scores.tolist() == at_once.scores.tolist() != small.scores.tolist()
    assert large.forest().predict(problem.test) == pytest.approx(large.scores, abs=1e-6)
    assert len({nodes.tobytes() for nodes in large.forest().trees()}) == 25


def test_no_kept_forest_serves_other_data_or_survives_damage(problem):
    first = problem.grow(SMALL)
    for changed in (replace(problem, labels=~problem.labels), replace(problem, seed=1)):
        assert changed.grow(SMALL).scores.tolist() != first.scores.tolist()
    first.blocks[0].write_bytes(first.blocks[0].read_bytes()[:100])
    assert problem.grow(SMALL).scores.tolist() == first.scores.tolist()


def test_the_trees_are_those_of_scikit_learns_forest(problem):
    ours = fit_trees(problem.train, problem.labels, trees=7, features_per_split=3, min_leaf=2, seed=4)
    theirs = RandomForestClassifier(7, max_features=3, min_samples_leaf=2, random_state=4)
    theirs.fit(problem.train, problem.labels)
    assert (
        Forest.from_estimators(ours).nodes.tolist()
        == Forest.from_estimators(theirs.estimators_).nodes.tolist()
    )


def test_growing_leaves_the_warning_filters_alone(problem, monkeypatch):
    """Threads share the filters, so one that empties them can wipe the caller's."""
    emptied, before = [], list(warnings.filters)
    monkeypatch.setattr(warnings, "resetwarnings", lambda: emptied.append(True))
    problem.grow(SMALL)
    assert not emptied and warnings.filters == before


def test_less_training_data_leaves_no_empty_columns_to_use_up_a_splits_tries(problem):
    first = np.arange(200) < 100
    of_the_rest = sparse.eye_array(200, dtype=np.float32, format="csr")[:, 100:]
    wider = replace(
        problem,
        train=sparse.hstack([problem.train, of_the_rest], format="csr"),
        test=sparse.hstack([problem.test, of_the_rest[100:]], format="csr"),
    )
    alone = replace(problem, train=problem.train[first], labels=problem.labels[first])
    assert (
        wider.trained_on(first).grow(ForestSize(10, 3)).scores.tolist()
        == alone.grow(ForestSize(10, 3)).scores.tolist()
    )


def test_level_scores_halve_with_depth():
    leaf = (-1, -1, -2, 0, 0)
    tree = np.array([(1, 2, 0, 0, 0), (3, 4, 1, 0, 0), (5, 6, 1, 0, 0), (7, 8, 2, 0, 0), *[leaf] * 5], NODE)
    assert level_scores(Forest(np.concatenate([tree, tree]), np.array([0, 9]), 4)).tolist() == [2, 2, 0.5, 0]


def test_both_importances_find_the_telling_feature(study):
    features = importance(study).tables["features"].set_index("feature")
    assert features["level_score"].idxmax() == features["top1_loss"].idxmax() == "PortLemmaGleich"
    assert features.loc["AnzahlSrcVerbRels"].tolist() == [0, 0, 0]


@pytest.mark.parametrize(("split", "unit"), [("document", ["document"]), ("port", ["document", "idx"])])
def test_a_split_keeps_its_unit_on_one_side(corpora, study, tmp_path, split, unit):
    all_pairs = len(study.train.labels)
    study = Study(corpora("train"), None, None, replace(SETTINGS, split=split), tmp_path)
    train, test = (
        set(side.pairs.ports[unit].take(side.pairs.source).itertuples(index=False))
        for side in (study.train, study.test)
    )
    assert train.isdisjoint(test) and 0.3 < len(train) / len(train | test) < 0.7
    assert len(study.train.labels) + len(study.test.labels) == all_pairs
    assert len(study.motif_counts) == len(study.test.labels)


def test_test_documents_in_the_training_corpus_are_refused(corpora, tmp_path):
    with pytest.raises(VerbmotifError, match="are also in corpus 'test'"):
        Study(corpora("test"), corpora("copy"), None, SETTINGS, tmp_path)


def test_test_documents_under_another_parse_are_refused(embedded):
    documents = random_stories(1)
    put(embedded, documents, "train")
    for verb in (verb for document in documents for verb in document.verbs):
        verb.lemma += "x"
    put(embedded, [document for document in documents if document.verbs], "test")
    with pytest.raises(VerbmotifError, match=r"corpus 'train' has .* under another parse"):
        check_apart(corpus_of(embedded, "train"), corpus_of(embedded, "test"))


def test_distances_count_every_edge(study):
    documents = random_stories(1) + random_stories(2)
    spans = [d.port_verbs[edge.source] - d.port_verbs[edge.target] for d in documents for edge in d.edges]
    table = distances(study).tables["distances"]
    assert table.set_index("distance")["edges"].to_dict() == pd.Series(spans).value_counts().to_dict()


def test_downsampling_keeps_every_positive(study):
    table, labels = single_tree(study).tables["scores"], study.train.labels
    assert list(table["training_pairs"]) == [
        labels.sum() + round((~labels).sum() * s) for s in QUICK.negatives
    ]


def test_a_ranker_can_add_nothing_right_to_a_perfect_system(corpora, tmp_path):
    outcome = added_ranker(Study(corpora("train"), corpora("test"), corpora("copy"), SETTINGS, tmp_path))
    table = outcome.tables["scores"]
    assert (table[["f1_alone", "recall"]] == 1).all(axis=None) and not table["added_right"].any()
    assert ((table["precision"] < 1) == (table["added_wrong"] > 0)).all()
    wrong = table[table["threshold"] == 0].set_index(["ranker", "oracle"])["added_wrong"]
    assert wrong["motif", False] > wrong["motif", True] > 0
    assert "are not in corpus 'copy'" in outcome.notes[0]


def test_the_printed_rules_are_the_tree():
    random = np.random.default_rng(0)
    features = pd.DataFrame(
        {
            "DIS": random.integers(-1, 9, 2000),
            "STRM": random.integers(0, 2, 2000).astype("int8"),
            "GEN": pd.Categorical(random.choice(list("MNU"), 2000)),
        }
    )
    labels = (features["STRM"] == 1) & (features["DIS"] < 4) | (random.random(2000) < 0.45)
    tree = RuleTree(features, labels, pd.Series(1, features.index), 0)
    assert len(tree.rules) > 5
    for place, rule in enumerate(tree.rules):
        covered = features.eval(
            str(rule).replace(" = ", " == "), local_dict={}, resolvers=[{v: v for v in "MNU"}]
        )
        assert covered.tolist() == (tree.rule_of(features) == place).tolist()
        assert rule.coreferent == (labels[covered].mean() > 0.5)


def test_mention_pairs_against_enumeration(shared_data, embedded, tmp_path, monkeypatch):
    files = sorted((shared_data / "gum" / "dev").iterdir())
    for name, file in (("train", files[0]), ("test", files[4])):
        embedded.load(file, name, mentions=True, workers=1)
    monkeypatch.setattr(soon, "_PAIRS_PER_BATCH", 10_000)
    study = Study(corpus_of(embedded, "train"), corpus_of(embedded, "test"), None, SETTINGS, tmp_path)
    outcome = soon.over_mentions(study)
    (document,) = embedded.documents("test")
    same = [one.coref_chain == other.coref_chain for one, other in combinations(document.mentions, 2)]
    confusion, scores = outcome.tables["confusion"], outcome.tables["scores"].set_index(["system", "side"])
    assert list(confusion["said_no"] + confusion["said_yes"]) == [same.count(False), same.count(True)]
    assert scores.loc[("always no", "test"), "errors"] == same.count(True)
    assert scores.loc[("tree", "test"), "errors"] == confusion["said_yes"][0] + confusion["said_no"][1]
    errors = outcome.tables["errors"]
    assert (
        set(errors["error"]) == {"missed", "false link"}
        and errors["later"].str.contains("[[", regex=False).all()
    )
    assert set(errors["later"].str.replace(r"\[\[|\]\]", "", regex=True)) <= set(document.text.split("\n"))
    assert "gold annotation" in outcome.notes[0]


def test_real_weka_learns_from_the_exported_files(java_and_maven, study, tmp_path):
    from weka import run_weka

    run_experiments(study, ["arff"], tmp_path)
    _, scores = run_weka(tmp_path / "arff", ["weka.classifiers.trees.RandomForest", "-I", "10", "-K", "100"])
    ours = study.test.measure(study.ranker.scores)
    assert study.test.measure(scores)["top1_oracle"] == pytest.approx(ours["top1_oracle"], abs=0.05)
    assert ours["top1_oracle"] > 0.7
