"""CorefUD's zeros: arguments that are empty nodes."""

import pytest
from reader_samples import conllu, frames, links, read

from verbmotif.api import corpora
from verbmotif.loaders.formats.conllu.writer import corefud_bytes


def zero(node, deps, misc="Entity=(e1--1)"):
    return f"{node}\t_\t_\tPRON\t_\tNumber=Sing|Person=3\t_\t_\t{deps}\t{misc}\n"


ANA = (
    conllu("Ana/NNP/2/nsubj/(e1--1) llegó=llegar/VBD/0/root")
    + conllu("Compró=comprar/VBD/0/root pan/NN/1/obj", header=zero("0.1", "1:nsubj"))
    + conllu("Salió=salir/VBD/0/root", header="")[:-1]
    + zero("1.1", "1:nsubj")
    + conllu("Ella/PRP/2/nsubj/(e1--1) durmió=dormir/VBD/0/root", header="\n")
)


@pytest.mark.parametrize("arguments", ["basic", "propagated"])
def test_a_zero_subject_is_a_port(one, arguments):
    document = one(ANA, arguments=arguments, mentions=True)
    assert frames(document) == ["llegar S:Ana", "comprar S:∅ D:pan", "salir S:∅", "dormir S:Ella"]
    assert links(document) == ["∅>Ana", "∅>∅", "Ella>∅"]
    assert not any(edge.is_same_arg for edge in document.edges)
    assert (document.ports[1].tok_idx, document.ports[1].person) == (None, "3")
    assert document.text == "Ana llegó\nCompró pan\nSalió\nElla durmió"


def test_a_shared_zero_is_propagated_unless_arguments_are_basic(one):
    text = conllu("Quiso/VBD/0/root salir/VB/1/xcomp").replace(
        "1\tQ", zero("0.1", "1:nsubj|2:nsubj:xsubj") + "1\tQ"
    )
    assert frames(one(text, arguments="basic")) == ["Quiso S:∅"]
    document = one(text)
    assert frames(document) == ["Quiso S:∅", "salir S:∅"]
    assert [edge.is_same_arg for edge in document.edges] == [True]


def test_a_word_comes_before_a_zero_and_a_copy_is_none(one):
    nodes = zero("0.1", "2:nsubj", "_") + zero("0.2", "2:obj", "CopyOf=1")
    assert frames(one(conllu("Ana/NNP/2/nsubj vio/VBD/0/root", header=nodes), "a.conllu")) == ["vio S:Ana"]


def test_zeros_are_written_and_read_back(save, tmp_path):
    (document,), _ = read(save("a.conllu", ANA))
    (path,) = corpora.convert(tmp_path / "a.conllu", tmp_path / "out").paths
    assert read(path)[0] == [document]
    document.predicted = document.edges
    (tmp_path / "b.conllu").write_bytes(corefud_bytes(document))
    (again,), _ = read(tmp_path / "b.conllu")
    assert (frames(again), links(again), again.text) == (frames(document), links(document), document.text)
