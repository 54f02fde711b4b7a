"""The tree's mentions, what they say of ports, and which chains may be joined."""

from dataclasses import replace

import numpy as np
import pytest
from builders import random_stories, story

from verbmotif.graph.document import Document, Port, Verb
from verbmotif.learning.features.evidence import Evidence
from verbmotif.learning.features.text import texts_of
from verbmotif.learning.features.traits import port_traits
from verbmotif.learning.pairs import document_pairs
from verbmotif.learning.resolver.chain_pairs import ChainPairs
from verbmotif.learning.resolver.joining import Entities
from verbmotif.learning.resolver.port_people import PortPeople
from verbmotif.motifs.counting.kernel import nearest_mentions

PRONOUNS = {"he", "she", "her", "him", "it", "they"}


def clauses(*sentences):
    """Each is a subject and "went", with perhaps "with" and one more word, which is no port."""
    verbs, lines, trees = [], [], []
    for number, sentence in enumerate(sentences):
        words = sentence.split()
        verb, tags = words.index("went"), []
        for place, word in enumerate(words):
            upos, pos = ("PRON", "PRP") if word in PRONOUNS else ("PROPN", "NNP")
            tags.append(
                f"{upos}|{pos}|" + ("compound|" + str(verb - 1) if place < verb - 1 else f"nsubj|{verb}")
            )
        tags[verb:] = ["VERB|VBD|root|-1", f"ADP|IN|case|{verb + 2}", tags[-1].replace("nsubj", "obl")]
        port = Port("S", words[verb - 1], pos=tags[verb - 1].split("|")[1], tok_idx=verb - 1)
        verbs.append(Verb("go", sent_idx=number, tok_idx=verb, ports=[port]))
        lines.append(sentence)
        trees.append(" ".join(f"{tag}|O" for tag in tags[: len(words)]))
    return Document("d", text="\n".join(lines), trees="\n".join(trees), verbs=verbs)


def evidence_of(*documents):
    candidates, _ = document_pairs(documents, 6)
    return Evidence.of(candidates, port_traits(candidates), texts_of(candidates))


def entities_of(document):
    candidates, _ = document_pairs([document], 6)
    return Entities(evidence_of(document), candidates, PortPeople.of(candidates))


def joined(subjects, *pairs):
    entities = entities_of(clauses(*(f"{s} went" for s in subjects)))
    entities.join(*np.array(pairs).T)
    return nearest_mentions(entities.starts()).tolist()


def test_a_mention_that_is_no_port_takes_a_pronoun_or_carries_it():
    document = clauses("Mary went", "it went with Susan", "it went with her", "she went")
    with_trees, without = evidence_of(document), evidence_of(replace(document, trees=""))
    assert [mention.head for mention in with_trees.mentions] == ["mary", "it", "susan", "it", "she", "she"]
    pair = np.array([3]), np.array([0])
    assert with_trees.features(*pair)["TarMentionsBetween"].tolist() == [2]
    assert without.features(*pair)["TarMentionsBetween"].tolist() == [1]
    elsewhere = evidence_of(clauses("Mary went", "it went", "it went with Susan", "she went"))
    assert elsewhere.features(*pair)["SameTracked"].tolist() == [False]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("New York Times", "Los Angeles Times", False),
        ("New York Times", "Times", True),
        ("New York Times", "NYT", True),
        ("Mr. Bennet", "Mrs. Bennet", False),
        ("Miss Bennet", "Mrs. Bennet", False),
        ("President John F. Kennedy", "John Kennedy", True),
        ("Mary", "he", False),
        ("she", "they", False),
        ("it", "they", True),
    ],
)
def test_what_clashes(one, other, same):
    assert joined([one, other], (1, 0)) == [-1, 0 if same else -1]


def test_a_clash_is_between_whole_chains_and_the_later_pair_yields():
    assert joined(["Ann", "she", "Jane", "she"], (1, 0), (3, 2), (3, 1)) == [-1, 0, -1, 2]
    assert joined(["Ann", "she", "Jane", "she"], (1, 0), (3, 1), (3, 2)) == [-1, 0, -1, 1]


def test_a_subject_is_not_its_plain_object_even_by_way_of_a_third_port():
    entities = entities_of(story("d", "see S:he D:him", "go S:he", "wash S:he D:himself"))
    assert entities.join(np.array([2, 2, 4]), np.array([0, 1, 3])).tolist() == [True, False, True]


def test_two_short_names_are_one_if_the_text_has_them_together():
    assert joined(["Ann", "Lee", "Ann Lee"], (1, 0)) == [-1, 0, -1]
    assert joined(["Ann", "Lee", "Ann Smith"], (1, 0)) == [-1, -1, -1]


@pytest.mark.parametrize("trees", ["nonsense", "a|b c|d", "X|X|det|99|O NOUN|NN|appos|-7|O", "\n\n\n"])
def test_ports_are_mentions_whatever_the_trees_hold(trees):
    document = replace(story("d", "come S:he", "go S:he D:dog"), trees=trees)
    document.ports[2].tok_idx = None
    assert [mention.head for mention in evidence_of(document).ports] == ["he", "he", "dog"]


def chain_pairs(*documents):
    candidates, _ = document_pairs(documents, 6)
    traits, none = port_traits(candidates), np.zeros(len(candidates))
    ports = np.arange(len(traits))
    return ChainPairs(candidates, traits, evidence_of(*documents), ports, none, none, ports < 0)


def test_chain_pairs_reach_any_distance_and_grow_with_the_length():
    anchors = chain_pairs(clauses("Ann Lee went", *["he went"] * 1000, "Lee went")).anchors
    assert 0 in anchors.target[anchors.source == 1001]
    assert len(anchors) < 5 * 1000


def test_chain_pairs_do_not_depend_on_the_documents_around():
    stories = random_stories(3)
    own = max(stories, key=lambda document: len(document.verbs))
    among, alone = chain_pairs(*stories), chain_pairs(own)
    assert among.anchors.same("doc").all()
    inside = among.features()[among.anchors.of_source("document") == own.doc_id].reset_index(drop=True)
    assert len(inside) > 20
    assert inside.astype("str").equals(alone.features().astype("str"))
