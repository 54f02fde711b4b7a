import networkx as nx
import pytest
from reader_samples import ARRIVED, SMILED, conllu, read

from verbmotif.api import corpora
from verbmotif.graph.document import Document, Edge, Verb
from verbmotif.loaders.formats.conllu.writer import corefud_bytes
from verbmotif.loaders.formats.graphml.plain_writer import plain_graphml_bytes
from verbmotif.support.errors import InputError, VerbmotifError


@pytest.mark.parametrize("folder", ["gum/dev", "conll2012/dev", "formats/corenlp"])
def test_convert_loses_nothing(shared_data, tmp_path, folder):
    options = {"arguments": "propagated", "mentions": True}
    result = corpora.convert(shared_data / folder, tmp_path, **options)
    documents, _ = read(shared_data / folder, **options)
    assert result.failures == []
    assert [document for path in result.paths for document in read(path)[0]] == documents


def test_convert_reports_what_it_cannot_write(save, tmp_path):
    save("in/a.conllu", conllu(ARRIVED))
    save("in/b.conllu", conllu(SMILED))
    save("in/c.conllu", conllu("\x01/NN/2/nsubj left/VBD/0/root", header=""))
    save("in/d.conllu", conllu(SMILED, header="# newdoc id = ../up\n"))
    result = corpora.convert(tmp_path / "in", tmp_path / "out")
    assert sorted(result.paths) == sorted(tmp_path.glob("out/*.graphml")) and len(result.paths) == 2
    taken, unwritable = result.failures
    assert taken.file.endswith("b.conllu") and "a.conllu" in taken.cause
    assert "cannot be written as XML" in unwritable.cause
    with pytest.raises(VerbmotifError, match="cannot write to the folder"):
        corpora.convert(tmp_path / "in", tmp_path / "in" / "a.conllu")


def test_read_warns_of_strays_and_raises_for_failures(save, tmp_path):
    save("a.conllu", conllu(ARRIVED))
    save("README", "Hello")
    with pytest.warns(UserWarning, match="no part of a corpus"):
        assert [document.doc_id for document in corpora.read(tmp_path)] == ["d"]
    with pytest.raises(InputError, match=r"b\.conllu:1"):
        list(corpora.read([save("b.conllu", "junk")]))


def test_corefud_takes_a_long_document_but_no_wild_position(tmp_path):
    verb = Verb("go", sent_idx=120_000, tok_idx=0)
    (tmp_path / "long").write_bytes(corefud_bytes(Document("d", text="a\n" * 120_000 + "go", verbs=[verb])))
    assert (
        (tmp_path / "long")
        .read_text()
        .endswith("-120001\n# text = go\n1\tgo\tgo\tVERB\t_\tModality=Unknown\t0\troot\t_\t_\n\n")
    )
    with pytest.raises(VerbmotifError, match="lacks a usable sentIdx"):
        corefud_bytes(Document("d", verbs=[verb]))


def test_networkx_reads_plain_graphml(one, tmp_path):
    document = one(conllu(ARRIVED, SMILED), mentions=True)
    document.predicted = [Edge(1, 0, probability=0.75)]
    (tmp_path / "plain.graphml").write_bytes(plain_graphml_bytes(document))
    graph = nx.read_graphml(tmp_path / "plain.graphml")
    assert sorted(f"{node['kind']} {node['label']}" for node in graph.nodes.values()) == [
        "Document d",
        "Mention She",
        "Mention Zoë",
        "Port She",
        "Port Zoë",
        "Verb arrive",
        "Verb smile",
    ]
    gold, predicted = graph["p1"]["p0"].values()
    assert (gold["kind"], gold["distance"], gold["corefChain"]) == ("COREF", 1, 0)
    assert (predicted["kind"], predicted["probability"]) == ("PREDICTED", 0.75)
    assert nx.shortest_path(graph, "d", "p1") == ["d", "v1", "p1"]
    assert (graph.nodes["p1"]["gender"], graph.nodes["p1"]["entity"], graph.nodes["v1"]["frame"]) == (
        "Fem",
        0,
        "S",
    )
