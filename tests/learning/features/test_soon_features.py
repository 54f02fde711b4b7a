import numpy as np
import pandas as pd
import pytest
from builders import put, story

from verbmotif.api.graph import corpus_of
from verbmotif.learning.features.soon import phrase_pair_features, soon_features
from verbmotif.learning.pairs import pull_pairs


def phrase(text, pos="NN", start=0, **properties):
    tokens = text.split()
    place = {
        "sentIdx": 0,
        "spanStart": start,
        "spanEnd": start + len(tokens),
        "tokIdx": start + len(tokens) - 1,
    }
    unknown = dict.fromkeys(["number", "gender", "semClass", "stanfLabel"], "")
    return {
        "phrase": text,
        "tok": tokens[-1],
        "lemma": tokens[-1],
        "pos": pos,
        **place,
        **unknown,
        **properties,
    }


@pytest.mark.parametrize(
    ("i", "j", "expected"),
    [
        (
            phrase("The dog"),
            phrase("the dog", sentIdx=3),
            {"DIS": 3, "STRM": 1, "DEF": 1, "NUM": 1, "PROP": 0},
        ),
        (
            phrase("the dog"),
            phrase("these dogs", "NNS"),
            {"STRM": 0, "DEF": 0, "DEM": 1, "NUM": 0, "GEN": "U"},
        ),
        (phrase("this dog"), phrase("it", "PRP"), {"IPRO": 0, "JPRO": 1, "DEM": 0, "SEMCL": 0}),
        (phrase("her", "PRP$"), phrase("Mary Smith", "NNP"), {"IPRO": 1, "JPRO": 0, "GEN": "M"}),
        (
            phrase("my father", semClass="person"),
            phrase("she", "PRP", semClass="person"),
            {"GEN": "N", "SEMCL": 1},
        ),
        (phrase("Tom Brown", "NNP"), phrase("Mr. Brown", "NNP"), {"ALI": 1, "PROP": 1, "GEN": "M"}),
        (phrase("Tom Brown", "NNP"), phrase("Mr. Green", "NNP"), {"ALI": 0}),
        (phrase("Tom Brown", "NNP"), phrase("Ann Brown", "NNP"), {"ALI": 0}),
        (phrase("the Bank of England", "NNP"), phrase("B.E.", "NNP"), {"ALI": 1}),
        (phrase("UN", "NNP"), phrase("the United Nations", "NNP"), {"ALI": 1}),
        (phrase("Adam", "NNP"), phrase("a teacher", start=4, stanfLabel="appos"), {"APP": 1}),
        (phrase("Adam", "NNP"), phrase("a teacher", start=9, stanfLabel="appos"), {"APP": 0}),
        (phrase("Adam", "NNP"), phrase("a teacher", start=2), {"APP": 0}),
        (phrase("dog", sentIdx=None), phrase("cat"), {"DIS": -1}),
    ],
)
def test_each_feature(i, j, expected):
    features = phrase_pair_features(pd.DataFrame([i, j]), np.array([0]), np.array([1]))
    assert features.shape == (1, 12)
    assert features.loc[0, list(expected)].to_dict() == expected


def test_ports_without_phrases_are_compared_by_head(embedded):
    document = story("a", "bark S:dog#1", "sleep S:cat", "run S:dog#1")
    document.ports[0].sem_class = document.ports[1].sem_class = "animal"
    put(embedded, [document])
    candidates, gold = pull_pairs(corpus_of(embedded, None), 6)
    features = soon_features(candidates, gold.sem_class)
    assert features[["DIS", "STRM", "SEMCL"]].to_numpy().tolist() == [[1, 0, 1], [2, 1, 0], [1, 0, 0]]
