"""CoreNLP's XML and JSON, and Annotated Gigaword."""

import gzip
import json

import pytest
from reader_samples import (
    ARRIVED,
    CHAIN,
    SMILED,
    STORY,
    agiga_doc,
    corenlp_json,
    corenlp_xml,
    frames,
    links,
    read,
    read_inputs,
    zipped,
)

from verbmotif.loaders.reading import ReadOptions, ReadReport


@pytest.mark.parametrize("dialect", ["old", "new"])
def test_chains_are_told_from_their_container(one, dialect):
    met = "She/PRP/2/nsubj met/VBD/0/root Al/NNP/2/dobj"
    chains = [[(1, 1, 2, 1), (2, 1, 2, 1)], [(2, 3, 4, 3), (3, 1, 2, 1)]]
    document = one(
        corenlp_xml(ARRIVED, met, "He/PRP/2/nsubj left/VBD/0/root", chains=chains, dialect=dialect)
    )
    assert links(document) == ["She>Zoë", "He>Al"]


@pytest.mark.parametrize("root", ["0/none", "1/root"])
def test_the_root_edge_may_be_missing_or_have_a_governor(one, root):
    document = one(corenlp_xml(f"Al/NNP/2/nsubj left/VBD/{root}"))
    assert (frames(document), document.verbs[0].stanf_label) == (["leave S:Al"], "root")
    assert document.annotated


def test_json_without_heads_and_with_singletons(one):
    sentence = "The/DT/2/det man/NN/3/nsubj saw/VBD/0/root Al/NNP/3/dobj"
    document = one(
        corenlp_json(sentence, SMILED, chains=[[(1, 1, 3), (2, 1, 2)], [(1, 4, 5)]]), mentions=True
    )
    assert links(document) == ["She>man"]
    assert [mention.phrase for mention in document.mentions] == ["The man", "Al", "She"]


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json_documents_in_a_row_or_a_list(save, indent):
    texts = [corenlp_json(ARRIVED, indent=indent, docId=name) for name in "abc"]
    for content in "".join(texts), f"[{','.join(texts)}]":
        assert [document.doc_id for document in read(save("a.json", content))[0]] == list("abc")


@pytest.mark.parametrize("number", ['"2"', "2.0"])
def test_json_numbers_in_other_spellings(one, number):
    assert one(STORY["a.json"].replace(": 2,", f": {number},")) == one(STORY["a.json"])


def test_a_padded_tag_is_read_and_an_unknown_one_reported(one, save):
    assert one(STORY["a.json"].replace('"VBD"', '" VBD "')) == one(STORY["a.json"])
    _, report = read(save("a.json", STORY["a.json"].replace("VBD", "vbd", 1)))
    assert report.warnings == ["1 token(s) have no Penn Treebank tag, so none of them is a verb ('vbd')"]


def test_corenlps_enhanced_dependencies_are_used(one):
    content = json.loads(corenlp_json("He/PRP/2/nsubj left/VBD/0/root us/PRP/2/obj singing/VBG/2/advcl"))
    content["sentences"][0]["enhancedDependencies"] = [{"dep": "nsubj", "governor": 4, "dependent": 3}]
    assert frames(one(json.dumps(content))) == ["leave S:He D:us", "sing S:us"]


def test_gigaword_is_filtered_by_type_and_a_bad_document_fails_alone(save):
    docs = [
        agiga_doc("a", "story", ARRIVED, SMILED, chains=[CHAIN]),
        agiga_doc("b", "advis", ARRIVED),
        agiga_doc("c", "story", "Al/NNP/9/nsubj left/VBD/0/root"),
        '<DOC id="d" type="story"><TEXT/></DOC>',
        agiga_doc("e", "story", ARRIVED),
    ]
    path = save(
        "m.xml.gz", gzip.compress(f"\ufeff<FILE>{''.join(docs)}</FILE>".replace("\n", "\r\n").encode())
    )
    documents, report = read(path, doc_types=("story",))
    assert [(d.doc_id, d.genre, d.annotated, links(d)) for d in documents] == [
        ("a", "story", True, ["She>Zoë"]),
        ("d", "story", True, []),
        ("e", "story", True, []),
    ]
    assert [f.cause for f in report.failures] == [
        "sentence 1: nsubj(9, 1) does not fit a sentence of 2 tokens"
    ]
    assert report.warnings == [
        "1 document(s) skipped for their type (advis)",
        "1 document(s) have no verb with an argument (d)",
    ]
    assert len(read(path)[0]) == 4


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("corenlp.xml", "</document></root>", "", "not well-formed XML"),
        ("corenlp.xml", 'idx="2"', 'idx="two"', "6: the governor of <dep> is 'two'"),
        ("corenlp.xml", "<end>2", "<end>7", "does not fit sentence 1, which has 2 tokens"),
        ("corenlp.xml", "<sentence>2", "<sentence>5", "a mention is in sentence 5"),
        ("corenlp.xml", "basic-dep", "other-dep", "run CoreNLP with the depparse"),
        ("a.json", '"index": 0,', '"index": 0', "5: not valid JSON"),
        ("a.json", '"governor": 2', '"governor": [2]', "sentence 1: 'governor' is [2], but must be a whole"),
        ("a.json", '"Zoë"', '"\\ud800"', "half a character"),
        ("a.json", '"index": 0,', '"index": ' + "[" * 100_000, "levels of JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(refusal, name, old, new, message):
    assert message in refusal(STORY[name].replace(old, new))


def month(*documents):
    return f'<FILE id="m">\n{"".join(documents)}</FILE>\n'


def story(doc_id, chains=(CHAIN,)):
    return agiga_doc(doc_id, "story", ARRIVED, SMILED, chains=chains)


def test_an_empty_mention_is_left_out_alone(save):
    chains = [[(1, 3, 3, 3)], [(2, 2, 2, 0), *CHAIN]]
    (document,), report = read(save("m.xml", month(story("a", chains))))
    assert (links(document), report.warnings) == (["She>Zoë"], ["2 empty mention(s) left out (a)"])


def test_empty_dependencies_are_a_sentence_without_a_tree(save):
    bare = "Al/NNP/0/none left/VBD/0/none"
    text = month(
        agiga_doc("a", "story", ARRIVED, SMILED, bare, chains=[CHAIN]), agiga_doc("b", "story", bare)
    )
    documents, report = read(save("m.xml", text))
    assert [len(document.verbs) for document in documents] == [2, 0]
    assert report.warnings[0] == "2 sentence(s) have no tree, and so no verbs (a, b)"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"She</word>", b"AT&T</word>"),
        (b"She</word>", b"&AMP;</word>"),
        (b"She</word>", b"a < b</word>"),
        (b"She</word>", b"She"),
        (b"She</word>", b"\x07</word>"),
        (b"She</word>", b"\xe9</word>"),
        (b"She</word>", b"<!--"),
        (b"</DOC>", b""),
        (b'id="b"', b'id="b'),
        (b"<DOC ", b"DOC "),
    ],
)
def test_a_malformed_document_does_not_lose_the_month(save, old, new):
    content = month(story("a"), "@", story("c")).encode().replace(b"@", story("b").encode().replace(old, new))
    documents, report = read(save("m.xml.gz", gzip.compress(content)))
    assert [(d.doc_id, links(d)) for d in documents] == [("a", ["She>Zoë"]), ("c", ["She>Zoë"])]
    lines = story("a").count("\n")
    assert report.failures and all(lines + 2 <= f.line <= 2 * lines + 2 for f in report.failures)


def test_no_chain_in_a_whole_input_is_a_warning(save, tmp_path):
    for name in "some/a.json", "some/c.json", "none/a.json":
        save(name, corenlp_json(ARRIVED))
    save("some/b.xml", STORY["corenlp.xml"])
    save("none/b.zip", zipped({"b.xml": corenlp_xml(ARRIVED)}))
    report = ReadReport()
    assert len(list(read_inputs([tmp_path / "some", tmp_path / "none"], ReadOptions(), report))) == 5
    (warning,) = report.warnings
    assert warning.startswith(
        f"2 CoreNLP document(s) in {tmp_path / 'none'} count as annotated, but none has"
    )
    assert read(tmp_path / "none", annotated=False)[1].warnings == []


@pytest.mark.parametrize("order", [1, -1])
def test_one_workers_chain_withdraws_the_warning_of_another(save, order):
    reports = [read(save("a.json", text))[1] for text in (corenlp_json(ARRIVED), STORY["a.json"])]
    assert [len(report.warnings) for report in reports] == [1, 0]
    total = ReadReport()
    for report in reports[::order]:
        report.tally("other(s)", "x")
        total.merge(ReadReport.from_json(report.to_json()))
    assert total.warnings == ["2 other(s) (x)"]
