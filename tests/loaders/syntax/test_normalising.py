"""One sentence gives one tree and one graph, whoever parsed it."""

import pytest
from reader_samples import conll2012, conllu, corenlp_xml, frames

from verbmotif.loaders.syntax.normalising import normalise
from verbmotif.loaders.syntax.trees import Token


def tokens(sentence):
    found = []
    for word in sentence.split():
        form, pos, head, label = word.split("/")
        form, _, lemma = form.partition("=")
        found.append(Token(form, lemma or form, pos, head=int(head) - 1, label=label))
    return found


def edges(sentence):
    return " ".join(
        f"{token.head + 1}/{token.relation}" for token in normalise(sentence, treebank=False).tokens
    )


@pytest.mark.parametrize(
    ("sentence", "ud2"),
    [
        ("I/PRP/2/nsubj sat/VBD/0/root on/IN/2/prep it/PRP/3/pobj", "2/nsubj 0/root 4/case 2/obl"),
        ("I/PRP/2/nsubj sat/VBD/0/root on/IN/4/case it/PRP/2/nmod", "2/nsubj 0/root 4/case 2/obl"),
        ("cups/NNS/0/root of/IN/1/prep tea/NN/2/pobj", "0/root 3/case 1/nmod"),
        ("ran/VBD/0/root out/IN/1/prep of/IN/2/prep it/PRP/3/pobj", "0/root 4/case 4/case 1/obl"),
        ("give/VB/0/root to/IN/1/dative her/PRP/2/pobj", "0/root 3/case 1/obl"),
        ("win/VB/0/root by/IN/1/prep trying/VBG/2/pcomp", "0/root 3/mark 1/advcl"),
        ("Al/NNP/2/nsubj is=be/VBZ/0/root king/NN/2/attr", "3/nsubj 3/cop 0/root"),
        ("Al/NNP/2/nsubj is=be/VBZ/0/root old/JJ/2/acomp", "3/nsubj 3/cop 0/root"),
        ("Al/NNP/2/nsubj is=be/VBZ/0/root in/IN/2/prep Rome/NNP/3/pobj", "4/nsubj 4/cop 4/case 0/root"),
        ("aim/NN/2/nsubj is=be/VBZ/0/root to/TO/4/aux win/VB/2/xcomp", "4/nsubj:outer 4/cop 4/mark 0/root"),
        ("There/EX/2/expl is=be/VBZ/0/root hope/NN/2/attr", "2/expl 0/root 2/nsubj"),
        ("There/EX/4/expl can/MD/4/aux be/VB/4/cop hope/NN/0/root", "3/expl 3/aux 0/root 3/nsubj"),
        ("Al/NNP/4/nsubj became=become/VBD/4/cop a/DT/4/det king/NN/0/root", "2/nsubj 0/root 4/det 2/xcomp"),
        ("Al/NNP/2/nsubj became=become/VBD/0/root king/NN/2/attr", "2/nsubj 0/root 2/xcomp"),
        ("let/VB/0/root us/PRP/3/nsubj go/VB/1/ccomp", "0/root 1/obj 1/xcomp"),
        ("hope/VB/0/root we/PRP/3/nsubj go/VBP/1/ccomp", "0/root 3/nsubj 1/ccomp"),
        ("take/VB/0/root what/WP/4/dobj I/PRP/4/nsubj made/VBD/1/ccomp", "0/root 1/obj 4/nsubj 2/acl:relcl"),
        ("buy/VB/0/root and/CC/1/cc read/VB/1/conj it/PRP/3/dobj", "0/root 1/cc 1/conj 1/obj"),
        (
            "it/PRP/2/nsubj seems=seem/VBZ/0/root I/PRP/4/nsubj won/VBD/2/ccomp",
            "2/expl 0/root 4/nsubj 2/ccomp",
        ),
        ("he/PRP/3/nsubjpass 's/VBZ/3/auxpass lost/VBN/0/root it/PRP/3/dobj", "3/nsubj 3/aux 0/root 3/obj"),
    ],
)
def test_older_trees_get_the_shape_of_ud2_and_keep_it(sentence, ud2):
    given = tokens(sentence)
    assert edges(given) == ud2
    assert edges(given) == ud2


TOLD = "Al/NNP/2/nsubj told=tell/VBD/0/root reporters=reporter/NNS/2/{} he/PRP/5/nsubj left=leave/VBD/2/ccomp"


@pytest.mark.parametrize(
    "content",
    [
        conllu(TOLD.format("iobj")),
        conllu(TOLD.format("dobj")),
        corenlp_xml(TOLD.format("obj")),
        corenlp_xml(TOLD.format("dobj"), dialect="old"),
        conll2012("(S (NP (NNP Al)) (VP (VBD told) (NP (NNS reporters)) (S (NP (PRP he)) (VP (VBD left)))))"),
    ],
    ids=["UD2", "UD1", "UD2 from CoreNLP", "Stanford", "constituents"],
)
def test_the_addressee_is_an_indirect_object(one, content):
    assert frames(one(content)) == ["tell S:Al I:reporters", "leave S:he"]


def test_a_ud2_treebank_is_taken_as_it_is(one):
    assert frames(one(conllu(TOLD.format("obj"))))[0] == "tell S:Al D:reporters"
