"""Features for a learner of one's own, the scores of its probabilities, and extended ports in learning."""

from dataclasses import replace
from importlib.resources import files

import pytest
from builders import put

import verbmotif
from verbmotif import VerbmotifError, features, score_pairs

SAMPLE = files("verbmotif") / "sample"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with verbmotif.Graph(tmp_path_factory.mktemp("own") / "verbmotif.db") as graph:
        put(graph, list(verbmotif.read(SAMPLE / "train.graphml"))[::3], "train")
        put(graph, list(verbmotif.read(SAMPLE / "test.graphml"))[::2], "dev")
        yield graph


@pytest.fixture(scope="module")
def pairs(sample):
    return features(sample, "dev", train_corpus="train", triples=True)


def test_given_probabilities_get_the_scores_of_evaluate(sample, pairs):
    model = verbmotif.train(sample, "train", preset="thesis-small")
    ranks = verbmotif.rank_candidates(sample, model, "dev")
    ranks = ranks.rename(columns={"document": "Document", "port": "Source", "candidate": "Target"})
    given = score_pairs(sample, ranks.sample(frac=1, random_state=0), "dev", train_corpus="train")
    assert given.to_dict() == verbmotif.evaluate(sample, model, "dev").to_dict()
    assert score_pairs(sample, pairs, "dev", column="class").scores["link_f1"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda pairs: pairs[1:], "has no probability"),
        (lambda pairs: pairs.iloc[[0, *range(len(pairs))]], "stands twice"),
        (lambda pairs: pairs.assign(probability=2), "no number from 0 to 1"),
        (lambda pairs: pairs.assign(Document=pairs["Document"] + "x"), "no annotated document"),
        (lambda pairs: pairs.drop(columns="Target"), "column 'Target'"),
    ],
)
def test_pairs_that_do_not_fit_are_refused(sample, pairs, change, message):
    with pytest.raises(VerbmotifError, match=message):
        score_pairs(sample, change(pairs.assign(probability=0.5)), "dev")


def test_with_a_training_corpus_no_feature_reads_the_answer(sample, pairs, embedded, tmp_path):
    put(embedded, list(sample.documents("train")), "train")
    put(embedded, [replace(document, edges=[]) for document in sample.documents("dev")], "dev")
    stripped = features(embedded, "dev", train_corpus="train", triples=True)
    assert stripped.drop(columns="class").equals(pairs.drop(columns="class"))
    assert pairs["TripleByFrames"].nunique() > 2
    verbmotif.write_motifs(embedded, table := tmp_path / "train.parquet", "train")
    assert features(embedded, "dev", motifs=table)["MotifProbability"].max() > 0
    with pytest.raises(VerbmotifError, match="includes"):
        features(embedded, "train", motifs=table)


def test_the_bundled_model_serves_both_sets_of_ports_and_a_trained_one_its_own(shared_data, sample, embedded):
    paths = sorted((shared_data / "ontogum" / "dev").glob("GUM_bio_*"))
    embedded.load(paths, ports="extended")
    assert verbmotif.evaluate(embedded).scores["link_f1"] > 0.65
    assert {"of", "in"} <= set(features(embedded)["SrcPreposition"])
    with pytest.raises(VerbmotifError, match="trained on core ports"):
        verbmotif.evaluate(embedded, verbmotif.train(sample, "train", preset="thesis-small"))
