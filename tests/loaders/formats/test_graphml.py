import gzip
import io
import pickle
import random
import re
import tarfile
import zipfile

import generator
import pytest
from builders import awkward_document, random_stories, write_files
from reader_samples import read_inputs

from verbmotif.loaders.formats.graphml.cutting import Cutter
from verbmotif.loaders.formats.graphml.reader import parse_graphml, read_graphml
from verbmotif.loaders.formats.graphml.skimmer import skim
from verbmotif.loaders.inputs import documents_of
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_blocks
from verbmotif.loaders.syntax.pieces import UnreadPart

KEYS = """<key id="tokIdx" for="node" attr.name="tokIdx" attr.type="int"/>
<key id="tokIdx" for="port" attr.name="tokIdx" attr.type="int"/>
<key id="tokIdx" for="edge" attr.name="tokIdx" attr.type="int"/>
<key id="d0" for="node" attr.name="lemma" attr.type="string"/>
<key id="voice" for="node" attr.name="voice"><default>active</default></key>
"""


def data(**values):
    return "".join(f'<data key="{key}">{value}</data>' for key, value in values.items())


def node(name, *roles, **values):
    ports = "".join(f'<port name="p{n}">{data(gramFct=role)}</port>' for n, role in enumerate(roles))
    return f'<node id="{name}">{data(d0=name, **values)}{ports}</node>'


def edge(source, target, **values):
    return (
        f'<edge source="{source}" target="{target}" sourceport="p0" targetport="p0">{data(**values)}</edge>'
    )


def graphml(*parts, name="doc"):
    """The first part is on line 8."""
    return f'<graphml>\n{KEYS}<graph id="{name}">\n' + "\n".join(parts) + "\n</graph></graphml>"


def source(content):
    content = content if isinstance(content, bytes) else content.encode()
    return Source("in.graphml", "in", io.BufferedReader(io.BytesIO(content)))


def blocks(given):
    return read_blocks(given)


def read(content, cut=True):
    """The documents, the failures and the warnings."""
    given, report = source(content), ReadReport()
    pieces = (
        read_graphml(given, ReadOptions(), report) if cut else parse_graphml(given, blocks(given), report)
    )
    documents = list(documents_of(pieces, ReadOptions(), report))
    return documents, [str(failure) for failure in report.failures], report.warnings


def ends(document):
    return [(edge.source, edge.target) for edge in document.edges]


def test_the_quirks_of_the_format():
    padded = '<node id=" b "><data key=" d0 "> look </data><data key="verbRels">[x , y\n z]</data>'
    padded += '<port name=" p0 "><data key="gramFct"> D </data><data key=" tokIdx "> 8 </data></port></node>'
    (document,), failures, warnings = read(
        graphml(node("a", "S", voice="passive"), padded, edge("b", "a", tokIdx=3))
    )
    assert (failures, warnings) == ([], [])
    first, second = document.verbs
    assert (first.voice, second.voice) == ("passive", "active")
    assert (second.lemma, second.verb_rels, second.ports[0].tok_idx) == ("look", ("x", "y\n z"), 8)
    assert (ends(document), document.edges[0].extra) == ([(1, 0)], {"tokIdx": 3})


def test_verbs_are_put_in_text_order_and_frames_in_role_order():
    late, early = node("late", "I", "D", "S", sentIdx=1, tokIdx=0), node("early", "S", sentIdx=0, tokIdx=9)
    (document,), _, warnings = read(graphml(late, early, edge("late", "early")))
    assert [(verb.lemma, verb.frame) for verb in document.verbs] == [("early", "S"), ("late", "SDI")]
    assert (ends(document), warnings) == ([(1, 0)], [])


@pytest.mark.parametrize(
    "edges", [["ab", "bc"], ["ca", "cb"], ["ba", "ca"], ["ba", "cb", "ba", "cc"]], ids=str
)
def test_broken_chains_are_rebuilt_and_reported(edges):
    nodes = [node(name, "S") for name in "abc"]
    (document,), _, (warning,) = read(graphml(*nodes, *(edge(*pair, corefChain=4) for pair in edges)))
    assert ends(document) == [(1, 0), (2, 1)]
    assert {edge.coref_chain for edge in document.edges} == {4}
    assert "chains were rebuilt" in warning


def test_a_second_port_of_one_role_is_kept_and_reported():
    (document,), _, (warning,) = read(graphml(node("a", "D", "D")))
    assert (len(document.ports), document.verbs[0].frame) == (2, "D")
    assert "several ports of one role" in warning


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (node("a"), "node id 'a' is repeated"),
        (edge("a", "z"), "target 'z' is no node"),
        (edge("a", "a").replace("p0", "p9", 1), "sourceport 'p9' is no port of node 'a'"),
        ('<edge source="a" target="a"/>', "no sourceport"),
        (edge("a", "a", probability=7), "probability is 7.0, but must be from 0 to 1"),
        (node("b", "X"), "gramFct 'X'"),
        (node("b", tokIdx="two"), "'tokIdx' is 'two', but must be a whole number"),
        (node("b", tokIdx=2**70), "must be a whole number"),
        (node("b", colour="red"), "no <key> declares 'colour'"),
        (node("b", tok="<b>x</b>"), "holds markup"),
        (node("b", lemma="other"), "'lemma' has two different values in one node"),
        (edge("a", "a").replace("</edge>", "<graph/></edge>"), "<graph> has no meaning here"),
        ('<node id="b"/>', "has no lemma"),
        ("<hyperedge/>", "<hyperedge> has no meaning here"),
        ("<node></edge>", "not well-formed XML"),
    ],
)
def test_an_error_names_file_line_and_cause(part, cause):
    documents, (failure,), _ = read(graphml(node("a", "S"), part))
    assert documents == []
    assert failure.startswith("in.graphml:9: ")
    assert cause in failure


def test_edges_with_probabilities_are_predictions_though_no_resolver_is_named():
    (document,), _, _ = read(graphml(node("a", "S"), node("b", "S"), edge("b", "a", probability=0.8)))
    assert (document.annotated, document.resolver, len(document.predicted)) == (False, "input", 1)


def test_a_bad_graph_does_not_stop_the_others_of_its_file():
    graphs = [node("a"), '</graph><graph id="bad">', node("b", "X"), "</graph><graph>", node("c")]
    documents, failures, _ = read(graphml(*graphs))
    assert ([document.doc_id for document in documents], len(failures)) == (["doc", "in.2"], 1)


def test_a_key_after_a_graph_is_refused():
    late = plain_file(1).replace("</graphml>", '<key id="x"/></graphml>')
    assert read(late) == read(late, cut=False)
    assert "<key> belongs before the first <graph>" in read(late)[1][0]


def test_the_skimmer_leaves_repeated_data_to_the_full_reader():
    content = plain_file(1).replace('<data key="tokIdx">', data(tokIdx="x") + '<data key="tokIdx">', 1)
    assert "'tokIdx' is 'x'" in read(content)[1][0]


def test_graphml_takes_the_encoding_option(one):
    assert one(graphml(node("créer")).encode("latin-1"), encoding="latin-1").verbs[0].lemma == "créer"


def test_extra_attributes_of_any_name_and_type_are_written_back(one, tmp_path):
    keys = '<key id="i" attr.name="w" attr.type="int"/><key id="s" attr.name="w"/><key id="q" attr.name="a &quot;b"/>'
    content = graphml(node("a", i=1), node("b", s="one", q="x&#13;y")).replace("<graph ", f"{keys}<graph ")
    document = one(content)
    assert [verb.extra for verb in document.verbs] == [{"w": 1}, {"w": "one", 'a "b': "x\ry"}]
    (path,) = write_files([document], tmp_path / "out").iterdir()
    assert one(path.read_bytes()) == document


def test_accents_count_as_one_however_they_are_composed():
    (document,), _, _ = read(graphml(node("cre\N{COMBINING ACUTE ACCENT}er")))
    assert document.verbs[0].lemma == "cr\N{LATIN SMALL LETTER E WITH ACUTE}er"


def test_the_writer_round_trips_through_folders_and_archives(tmp_path):
    documents = sorted([awkward_document(), *random_stories(1, 6)], key=lambda document: document.doc_id)
    folder = write_files(documents, tmp_path / "plain")
    (tmp_path / "gz").mkdir()
    with (
        zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped,
        tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar,
    ):
        for path in folder.iterdir():
            zipped.write(path, path.name)
            tar.add(path, path.name)
            (tmp_path / "gz" / f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    for name in ("plain", "gz", "a.zip", "a.tar.gz"):
        found = read_inputs([tmp_path / name], ReadOptions(), ReadReport())
        assert sorted(found, key=lambda document: document.doc_id) == documents


def plain_file(graphs=3):
    texts = [generator.graphml(next(generator.documents(6, seed))) for seed in range(graphs)]
    bodies = [text[text.index("<graph ") : text.index("</graphml>")] for text in texts]
    return texts[0][: texts[0].index("<graph ")] + "".join(bodies) + "</graphml>\n"


def skimmed(content):
    cutter = Cutter(blocks(source(content)))
    return sum(bool(skim(cutter.header, graph, "in")) for _, graph in cutter.graphs())


def test_the_skimmer_leaves_a_verb_without_a_lemma_to_the_full_reader():
    content = re.sub('<data key="lemma">.*', "", plain_file(1), count=1)
    assert "has no lemma" in read(content)[1][0]


def test_a_malformed_graph_fails_alone_and_names_its_line():
    first, second, third = plain_file().split("</graph>", 2)
    (one, _, three), broken = read(plain_file())[0], f"{first}</graph>{second}<oops"
    documents, (failure,), _ = read(f"{broken}</graph>{third}")
    assert documents == [one, three]
    assert failure.startswith(f"in.graphml:{broken.count(chr(10)) + 1}: not well-formed")


def test_the_graphs_of_a_long_file_are_left_to_the_workers():
    pieces = list(read_graphml(source(plain_file()), ReadOptions(), ReadReport()))
    assert [type(piece) for piece in pieces] == [UnreadPart] * 3
    sent = pickle.loads(pickle.dumps(pieces))
    assert list(documents_of(sent, ReadOptions(), ReadReport())) == read(plain_file(), cut=False)[0]


def test_the_skimmer_takes_plain_files_and_our_own(tmp_path):
    assert skimmed(plain_file()) == skimmed(plain_file().replace("\n", "\r\n")) == 3
    assert skimmed(plain_file().replace(">root<", "> R&amp;D &lt; <")) == 3
    (path,) = write_files(generator.documents(9), tmp_path).iterdir()
    assert skimmed(path.read_bytes()) == 1


def test_the_skimmer_equals_the_full_reader_on_real_files(shared_data):
    for path in sorted((shared_data / "graphml" / "dev").iterdir()):
        assert skimmed(path.read_bytes()) == 1
        assert read(path.read_bytes()) == read(path.read_bytes(), cut=False)


INSERTS = [
    *" \n\r\t\0\1\x0c<>&\"'-1S\xa0\ufffe\u0301",
    *["", "&amp;", "&#65;", "&e;", "]]>", "<!-- c -->", "<![CDATA[x]]>", "</graph>", "<graph ", "<desc/>"],
    *[data(lemma=""), data(tokIdx=0), data(gramFct="D"), '<port name="x"></port>', '<node id="n0"></node>'],
]


@pytest.mark.parametrize("seed", range(4))
def test_the_skimmer_equals_the_full_reader_on_damaged_files(seed):
    rng, clean, fast = random.Random(seed), plain_file(), 0
    for _ in range(400):
        pieces = re.split(rng.choice([r"(?<=\n)", r"(?<=>)", r'(?<=[>"])|(?=[<"])']), clean)
        here, there = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        change = rng.choice(["insert", "replace", "copy", "swap"])
        if change == "swap":
            pieces[here], pieces[there] = pieces[there], pieces[here]
        else:
            pieces[here : here + (change == "replace")] = [
                pieces[there] if change == "copy" else rng.choice(INSERTS)
            ]
        content = "".join(pieces)
        (documents, failures, warnings), (expected, failed, warned) = read(content), read(content, cut=False)
        fast += skimmed(content) == 3
        if re.search("well-formed|never expanded", str(failed)):
            # The parser alone gives up there, and how much it hands over first depends on its buffer.
            assert failed[-1].split(": ")[:2] in [failure.split(": ")[:2] for failure in failures], content
        else:
            assert (documents, failures, warnings) == (expected, failed, warned), content
    assert fast > 20
