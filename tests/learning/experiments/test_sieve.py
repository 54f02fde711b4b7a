import numpy as np
import pytest
from builders import put, story

from verbmotif.api.graph import corpus_of
from verbmotif.learning.experiments.sieve import Sieve
from verbmotif.learning.pairs import pull_pairs

PRONOUNS = {"I", "you", "we", "he", "she", "it", "him", "himself", "they"}

# Each story's tags are the links that the sieve should find.
STORIES = {
    "a pronoun between two names joins their chain": ["come S:Tom#1", "sit S:he#1", "eat S:Tom#1"],
    "number must agree": ["bark S:dogs#1", "fall S:vase#2", "run S:they#1", "break S:it#2"],
    "an entity keeps its gender": ["come S:Ann#1", "sit S:Kim#2", "eat S:he#2", "go S:she#1"],
    "subjects go first": ["see S:Tom#1 D:Bob", "wave S:he#1"],
    "two arguments of a verb differ": ["come S:Bob#2", "sit S:Tom#1", "hit S:he#1 D:him#2"],
    "unless one is reflexive": ["come S:Bob", "sit S:Tom#1", "hurt S:he#1 D:himself#1"],
    "bare plurals are generic": ["bark S:dogs", "bite S:dogs"],
    "we are not I": ["go S:I#1", "go S:we#2", "go S:I#1", "go S:we#2"],
}


def tagged(name, clauses):
    document = story(name, *clauses)
    for port in document.ports:
        word = port.tok
        port.pos = (
            "PRP" if word in PRONOUNS else "NNP" if word.istitle() else "NNS" if word[-1] == "s" else "NN"
        )
    return document


def sieve_of(graph, documents):
    put(graph, documents)
    candidates, gold = pull_pairs(corpus_of(graph, None), 6)
    return Sieve(candidates), gold.labels(candidates)


def test_the_rules(embedded):
    sieve, labels = sieve_of(embedded, [tagged(name, clauses) for name, clauses in STORIES.items()])
    wrong = sieve.links(sieve.passes) != labels
    assert set(sieve.candidates.of_source("document")[wrong]) == set()


def test_speakers_are_told_apart(embedded):
    document = tagged("talk", ["ask S:I#a", "know S:I#b", "think S:you#b", "say S:I#a"])
    for verb, (speaker, addressee) in zip(document.verbs, ["ab", "ba", "ab", "ab"], strict=True):
        verb.speaker, verb.addressee = speaker, addressee
    sieve, labels = sieve_of(embedded, [document])
    assert sieve.links(sieve.passes).tolist() == labels.tolist()


@pytest.mark.parametrize(
    ("level", "threshold", "antecedent"), [(0, 0.8, 0), (3, 0.8, 0), (4, 0.8, 1), (0, 0.9, 1)]
)
def test_the_ranker_decides_only_what_earlier_passes_left_open(embedded, level, threshold, antecedent):
    sieve, _ = sieve_of(embedded, [tagged("a", ["come S:Bob", "sit S:Tom", "eat S:he"])])
    passes = sieve.passes.copy()
    passes.insert(level, sieve.ranker_pass(np.array([0.1, 0.8, 0.2]), threshold))
    assert sieve.candidates.target[sieve.links(passes)].tolist() == [antecedent]
