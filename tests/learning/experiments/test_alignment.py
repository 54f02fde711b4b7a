import pytest
from builders import put, random_stories, story

from verbmotif.api.graph import corpus_of
from verbmotif.learning.experiments.alignment import align
from verbmotif.learning.pairs import pull_pairs
from verbmotif.support.errors import VerbmotifError


def aligned(graph, gold, other):
    put(graph, gold, "gold")
    put(graph, other, "other")
    candidates, answer = pull_pairs(corpus_of(graph, "gold"), 6)
    return align(candidates, corpus_of(graph, "other")), candidates, answer.labels(candidates)


@pytest.mark.parametrize("method", ["position", "lemma and role"])
def test_a_copy_of_the_gold_gives_the_gold_links(embedded, method):
    copies = random_stories(1)
    for document in copies:
        document.doc_id += ".txt"
        for verb in document.verbs:
            verb.sent_idx = verb.sent_idx if method == "position" else None
    alignment, _, labels = aligned(embedded, random_stories(1), copies)
    assert labels.any() and alignment.links.tolist() == labels.tolist()
    assert set(alignment.method) == {method}


def test_another_parse(embedded):
    gold = story("a", "come S:Tom#1", "seem S:rain", "sit S:he#1", "eat S:Brown#1", "go S:he#1")
    # It has a port that the gold lacks, another role for "he", another head for the name, and no last verb.
    other = story("a", "come S:Tom#1", "seem S:rain D:him#1", "sit D:he#1", "eat S:Mr.#1")
    alignment, candidates, _ = aligned(embedded, [gold], [other])
    assert list(alignment.method) == ["position"] * 3 + ["lemma and role", "unaligned"]
    links = zip(candidates.source[alignment.links], candidates.target[alignment.links], strict=True)
    assert list(links) == [(2, 0), (3, 2)]


def test_a_chance_hit_among_shifted_sentences_is_not_trusted(embedded):
    clauses = ["come S:I#1", "sit S:I#1", "eat S:Tom", "go S:Ann", "run S:Bob"]
    alignment, _, labels = aligned(embedded, [story("a", *clauses)], [story("a", "title", *clauses)])
    assert set(alignment.method) == {"lemma and role"} and alignment.links.tolist() == labels.tolist()


def test_missing_documents_are_marked_and_portless_ones_count(embedded):
    gold = [story(name, "come S:Tom#1", "sit S:he#1") for name in "abc"]
    alignment, _, _ = aligned(embedded, gold, [gold[0], story("c", "rain")])
    assert alignment.covered.tolist() == [True, False, True]
    assert alignment.links.tolist() == [True, False, False]


def test_output_on_other_documents_is_refused(embedded):
    with pytest.raises(VerbmotifError, match="'other' has none of the test documents"):
        aligned(embedded, [story("a", "come S:Tom#1", "sit S:he#1")], [story("b", "come S:Tom")])
