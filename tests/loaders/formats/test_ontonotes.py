"""OntoNotes as the LDC releases it."""

import gzip
import re

import pytest
from click.testing import CliRunner
from reader_samples import COREF, NAME, PARSE, STORY, conll2012, frames, links, read, tarred, zipped

from verbmotif.cli import main

AL, TEA = "(NP-SBJ (NNP Al))", "(NP (NN tea))"
THAT, GAP = "(WHNP-1 (WDT that))", "(NP (-NONE- *T*-1))"
TREES = {
    f"(S {AL} (VP (VBD walked) (NP-EXT (CD two) (NNS miles))))": ["walk S:Al"],
    f"(S {AL} (NP-TMP (NNP Easter)) (VP (VBD left) (NP-TMP (DT that) (NN term))))": ["leave S:Al"],
    f"(S {AL} (VP (VBD dreaded) (NP (DT the) (NN winter))))": ["dread S:Al D:winter"],
    f"(S {AL} (VP (VBD proved) (NP-PRD (DT a) (NN fool))))": ["prove S:Al"],
    f"(S {AL} (VP (VBD baked) (NP (NNP Bo)) (NP (NN bread))))": ["bake S:Al I:Bo D:bread"],
    f"(S (NP-VOC (NNP Al)) (NP-SBJ (-NONE- *PRO*)) (VP (VB make) {TEA}))": ["make D:tea"],
    "(S (NP-SBJ (NNP Monday)) (NP-ADV (DT a) (NN lot)) (VP (VBD helped)))": ["help S:Monday"],
    f"(S {AL} (VP (VBZ 's) (VP (VBN left))))": ["leave S:Al"],
    f"(S {AL} (VP (VBZ 's) (VP (VBN given) (NP (-NONE- *)) {TEA})))": ["give I:Al D:tea"],
    f"(S {AL} (VP (VBD was) (VP (VBN left) (NP (-NONE- *)) (PP-LOC (IN by) {TEA}))))": ["leave D:Al"],
    f"(S {AL} (VP (VBD was) (VP (VBN hit) (NP (-NONE- *)) (PP (IN by) (NP-LGS (NN winter))))))": [
        "hit D:Al S:winter"
    ],
    f"(S (NP-TPC-1 (DT That)) {AL} (VP (VBD knew) {GAP}))": ["know D:That S:Al"],
    f"(NP {TEA} (SBAR {THAT} (S {AL} (VP (VBD left) (NP-TMP (-NONE- *T*-1))))))": ["leave S:Al"],
    f"(NP {TEA} (SBAR {THAT} (S {AL} (VP (VBD threw) (NP (PRP us)) {GAP}))))": ["throw D:that S:Al I:us"],
    f"(NP {TEA} (SBAR {THAT} (S {AL} (VP (VBD gave) {GAP} (NP (NN milk))))))": ["give I:that S:Al D:milk"],
    f"(NP {TEA} (SBAR {THAT} (S {AL} (VP (VBD bought) {GAP} (S-PRP (VP (TO to) (VP (VB relax))))))))": [
        "buy D:that S:Al"
    ],
    f"(NP {TEA} (SBAR (WHNP-1 (-NONE- 0)) (S {AL} (VP (VBD made) {GAP}))))": ["make S:Al"],
    "(S (NP-SBJ (NP (PRP It)) (S (-NONE- *EXP*-1))) (VP (VBZ helps) (S-1 (VP (TO to) (VP (VB nap))))))": [],
    f"(S {AL} (VP (VBD made) (S (NP-SBJ (PRP us)) (VP (VB drink) {TEA}))))": [
        "make S:Al D:us",
        "drink D:tea",
    ],
    "(S (NP-SBJ (EX There)) (VP (VBZ is) (NP-PRD (NN tea))))": ["be S:tea"],
    f"(SINV (S-TPC-1 {AL} (VP (VBD left))) (VP (VBD said) (S (-NONE- *T*-1))) (NP-SBJ=2 (NNP Bo)))": [
        "leave S:Al",
        "say S:Bo",
    ],
}
FOLDER = "release/data/files/data/{}/annotations/bc/tv/00/"
RELEASE = {
    FOLDER.format("english") + name: content
    for name, content in {
        "tv_0001.coref": COREF,
        "tv_0001.name": NAME,
        "tv_0001.onf": "-----\n\nPlain sentence:\n",
        "tv_0001.parse": PARSE,
        "tv_0001.prop": "bc/tv/00/tv_0001@0001@tv@bc@en@on 0 4 gold sell-v sell.01 ----- 4:0-rel\n",
        "tv_0001.sense": "bc/tv/00/tv_0001@0001@tv@bc@en@on 0 4 sell-v 1\n",
        "tv_0001.speaker": "",
        "tv_0002.parse": PARSE,
    }.items()
} | {"release/data/files/data/english/metadata/frames/sell-v.xml": ""}


def outline(documents):
    return [(d.doc_id, d.genre, d.annotated, frames(d), links(d)) for d in documents]


FRAMES = ["sell D:Smith S:Zoë", "say S:She", "miss S:she D:it", "leave S:She"]
PARTS = [
    ("bc/tv/00/tv_0001.000", "bc", True, FRAMES[:3], ["She>Zoë", "she>She", "it>Smith"]),
    ("bc/tv/00/tv_0001.001", "bc", True, FRAMES[3:], []),
]


@pytest.fixture
def folder(save, tmp_path):
    def folder(members, pack=None):
        members = {name: c.encode() if isinstance(c, str) else c for name, c in members.items()}
        for name, content in ({"packed": pack(members)} if pack else members).items():
            save(f"in/{name}", content)
        return tmp_path / "in"

    return folder


@pytest.mark.parametrize("tree", TREES)
def test_ports_from_function_tags_and_traces(one, tree):
    assert frames(one(f"(TOP {tree})", "a.parse", arguments="basic")) == TREES[tree]


@pytest.mark.parametrize("pack", [None, zipped, lambda members: gzip.compress(tarred(members))])
def test_the_release(folder, pack):
    documents, report = read(folder(RELEASE, pack), mentions=True)
    assert outline(documents) == [*PARTS, ("bc/tv/00/tv_0002.000", "bc", False, FRAMES, [])]
    first = documents[0]
    assert first.text == "Smith & Sons was sold by Zoë , a cook .\nShe said she missed it"
    assert [port.ner for port in first.ports[:3]] == ["ORG", "PERSON", "O"]
    assert [mention.phrase for mention in first.mentions][:3] == ["Smith & Sons", "Zoë , a cook", "She"]
    assert report.failures == []
    assert [warning[:36] for warning in report.warnings] == ["5 file(s) of OntoNotes' other layers"]


@pytest.mark.parametrize("ending", ["parse", "coref", "name", "onf"])
def test_any_file_of_a_document_stands_for_it(folder, ending):
    assert outline(read(folder(RELEASE) / f"{FOLDER.format('english')}tv_0001.{ending}")[0]) == PARTS


def test_layers_that_are_compressed_one_by_one(folder):
    members = {"a.parse.gz": gzip.compress(PARSE.encode()), "a.coref.gz": gzip.compress(COREF.encode())}
    assert outline(read(folder(members))[0]) == PARTS


@pytest.mark.parametrize(
    ("old", "new"),
    [("[TURN]\n", ""), (" *-1", ""), (" 0 ", " "), ("a cook", "a co ok"), ("\n", "\r\n"), ("missed", "mist")],
)
def test_a_coref_file_may_spell_its_sentences_otherwise(folder, old, new):
    assert outline(read(folder({"a.parse": PARSE, "a.coref": COREF.replace(old, new)}))[0]) == PARTS


def test_mentions_of_a_trace_or_a_piece_of_a_token(folder):
    coref = COREF.replace("*-1", '<COREF ID="2" TYPE="IDENT">*-1</COREF>').replace('">it', '" S_OFF="1">it')
    documents, report = read(folder({"a.parse": PARSE, "a.coref": coref}))
    assert outline(documents) == PARTS
    assert [warning[:24] for warning in report.warnings] == [
        "1 mention(s) left out th",
        "1 mention(s) begin or en",
    ]


def test_coref_alone_is_parsed(folder, parser):
    documents, report = read(folder({"a.coref": COREF.replace("left", "lost 0 %")}))
    assert [document.text for document in documents] == [
        "Smith & Sons was sold by Zoë , a cook .\nShe said she missed it",
        "She lost 0 %",
    ]
    assert outline(documents)[0] == PARTS[0]
    assert "no .parse file" in report.warnings[0]


def test_names_that_do_not_fit_cost_only_the_entity_types(folder):
    documents, report = read(folder({"a.parse": PARSE, "a.coref": COREF, "a.name": NAME[:200]}))
    assert outline(documents) == PARTS
    assert "without entity types" in report.warnings[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("a.parse", "(. /.)))", "(. /.))", "1: this tree is not closed before the next begins"),
        ("a.parse", "(VBD left))))", "(VBD left", "11: this tree is never closed"),
        ("a.parse", "(VBD left)", "(VBD left it)", "11: not a Penn Treebank tree"),
        ("a.coref", "</DOC>", "", "a.coref:1: this <DOC> is never closed"),
        ("a.coref", "it</COREF>", "it", "a.coref:5: this <COREF> is never closed"),
        ("a.coref", " left\n", " left\nSo .\n", "it has 5 sentences, but its text has 4"),
        (
            "a.coref",
            "</COREF> left",
            "</COREF> is on TV now",
            "a.coref:8: this is not the sentence that is due",
        ),
        ("a.coref", '"APPOS"', '"BRIDGE"', "has the TYPE 'BRIDGE'"),
    ],
)
def test_refusals(folder, name, old, new, message):
    members = {"a.parse": PARSE, "a.coref": COREF}
    documents, report = read(folder(members | {name: members[name].replace(old, new)}))
    (failure,) = report.failures
    assert not documents and message in str(failure)


@pytest.mark.parametrize("pack", [None, tarred])
def test_chinese_and_arabic_are_skipped_in_both_layouts(folder, tmp_path, pack):
    tree = "(IP (NP (PN 他)) (VP (VV 走)))"
    members = {"v4/english/a.v4_gold_conll": STORY["a.gold_conll"], "ldc/english/a.parse": PARSE}
    for language in "chinese", "arabic":
        members[f"v4/{language}/annotations/a.v4_gold_conll"] = conll2012(tree)
        members[f"ldc/{language}/annotations/a.parse"] = f"(TOP {tree})"
    path = folder(members | {"chinese/ud.conllu": STORY["a.conllu"]}, pack)
    documents, report = read(path)
    assert (len(documents), [warning[:42] for warning in report.warnings]) == (
        3,
        ["4 file(s) of OntoNotes' Chinese and Arabic"],
    )
    assert CliRunner().invoke(main, ["convert", str(path), "--out", str(tmp_path / "out")]).exit_code == 0


def as_released(columns):
    """The .parse and .coref files for a document in the CoNLL-2012 columns."""
    name, parse, coref = re.search(r"\((.*)\)", columns)[1], "", ""
    for row in (line.split() for line in columns.splitlines() if not line.startswith("#")):
        if not row:
            parse, coref = parse + "\n", coref + "\n"
            continue
        word = row[3].replace("(", "-LRB-").replace(")", "-RRB-")
        parse += row[5].replace("(", " (").replace("*", f" ({row[4]} {word})")
        word = word.replace("&", "-AMP-").replace("<", "-LAB-").replace(">", "-RAB-")
        opened = re.findall(r"\((\d+)(\)?)", row[-1])
        coref += "".join(f'<COREF ID="{n}" TYPE="IDENT">' for n, _ in sorted(opened, key=lambda o: o[1]))
        coref += word + "</COREF>" * row[-1].count(")") + " "
    return {
        "a.parse": parse,
        "a.coref": f'<DOC DOCNO="{name}">\n<TEXT PARTNO="000">\n{coref}</TEXT>\n</DOC>\n',
    }


def test_both_layouts_give_one_graph(shared_data, folder):
    def graph(document):
        ports = [
            (verb.sent_idx, verb.tok_idx, p.gram_fct, p.tok_idx)
            for verb in document.verbs
            for p in verb.ports
        ]
        return document.doc_id, ports, [(edge.source, edge.target) for edge in document.edges]

    for path in sorted((shared_data / "conll2012" / "dev").iterdir())[::6]:
        (released,), _ = read(folder(as_released(path.read_text(encoding="utf-8"))))
        assert graph(released) == graph(read(path)[0][0])
