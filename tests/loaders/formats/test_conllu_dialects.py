"""CoNLL-U as other tools write it, and as accidents leave it."""

import json

import pytest
from reader_samples import ARRIVED, SMILED, conllu, links, read

BOTH = conllu(ARRIVED, SMILED)
BARE = conllu(ARRIVED, SMILED, header="")
HEADER = "# global.Entity = eid-etype-head-other\n"


def test_the_collected_faults_give_their_totals_or_a_refusal(shared_data):
    expected = json.loads((shared_data / "faults" / "expected.json").read_text())
    for name in (name for name in expected if "conllu" in name or name.startswith("conllx")):
        documents, report = read(shared_data / "faults" / name)
        if report.failures:
            assert not expected[name]["must_read"] and not documents
            continue
        totals = {key: sum(len(getattr(d, key)) for d in documents) for key in ("verbs", "ports", "edges")}
        assert (totals | {"documents": len(documents)}).items() <= expected[name].items(), name


@pytest.mark.parametrize(
    "newdoc",
    ["# newdoc = b", "#newdoc id=b", "# newdoc_id = b", "# newdoc id: b", "# newdoc b", "# NewDoc ID = b"],
)
def test_spellings_of_newdoc(save, newdoc):
    documents, report = read(save("a.conllu", f"{BOTH}{newdoc}\n# newdoc title = c\n{BARE}"))
    assert [(d.doc_id, links(d)) for d in documents] == [("d", ["She>Zoë"]), ("b", ["She>Zoë"])]
    assert report.warnings == []


NUMBERED = conllu(ARRIVED, header="# sent_id = 0\n") + conllu(SMILED, header="# sent_id = 1\n")


@pytest.mark.parametrize(
    ("content", "sign"),
    [
        ((HEADER + BARE) * 2, "# global.Entity comes again"),
        ((HEADER + NUMBERED) * 2, "# global.Entity comes again"),
        (NUMBERED * 2, "# sent_id starts again"),
        (f"# doc_id = 1\n{BARE}# doc_id = 2\n{BARE}", "# doc_id changes"),
        (HEADER + BARE + HEADER + "# newdoc\n" + BARE, None),
        (BOTH + BOTH.replace("= d", "= e"), None),
    ],
)
def test_joined_files_keep_their_chains_apart(save, content, sign):
    documents, report = read(save("a.conllu", content))
    assert [links(document) for document in documents] == [["She>Zoë"]] * 2
    assert len({document.doc_id for document in documents}) == 2 and report.failures == []
    assert [sign in warning for warning in report.warnings] == ([True] if sign else [])


LONG = conllu(
    "Al/NNP/2/nsubj saw/VBD/0/root the/DT/4/det dog/NN/2/obj today/NN/2/obl ././2/punct",
    header="# text = Al saw the dog today.\n",
)


def test_a_file_cut_anywhere_in_a_sentence_is_noticed(save):
    for end in range(len("# text = A"), LONG.rindex("\t")):
        documents, report = read(save("a.conllu", BOTH + LONG[:end]))
        assert "cut short" in report.failures[0].cause, end
        assert documents == []


def test_without_its_text_a_cut_can_only_be_suspected(save):
    rows = LONG.splitlines()[1:-1]
    assert read(save("a.conllu", "\n".join(rows)))[1].warnings == []
    assert "may be cut short" in read(save("a.conllu", "\n".join(rows[:2])))[1].warnings[0]


def test_a_stray_closing_bracket_is_dropped_alone(save):
    (document,), report = read(save("a.conllu", BOTH.replace("Entity=(e1)", "Entity=3)(e1)", 1)))
    assert links(document) == ["She>Zoë"]
    (warning,) = report.warnings
    assert "a.conllu:3: a mention of '3' closes, but none is open" in warning


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\t_\t_\n", "\t_\t\n"),
        ("\t_\t_\n", "\t\t\r\n"),
        ("\t_\t_\n", "\t_\t_\t\t\n"),
        ("\t0\troot", "\t2\tROOT"),
    ],
)
def test_empty_cells_and_a_root_that_heads_itself(one, old, new):
    assert old in BOTH and links(one(BOTH.replace(old, new))) == ["She>Zoë"]


@pytest.mark.parametrize("key", ["coref_chains", "ner"])
def test_stanzas_marks(one, key):
    first = "His/PRP$/3/nmod:poss/start-repr-id0,unit-id1 old/JJ/3/amod/middle-repr-id0 cat/NN/4/nsubj/end-repr-id0"
    text = conllu(f"{first} ran/VBD/0/root", "It/PRP/2/nsubj/unit-id0 hid/VBD/0/root", header="")
    document = one(text.replace("Entity", key))
    assert (document.annotated, links(document), document.edges[0].repres) == (
        True,
        ["It>cat"],
        "His old cat",
    )
    assert {port.ner for port in document.ports} == {"O"}


@pytest.mark.parametrize(
    ("misc", "cause"),
    [
        ("ClusterId=c1|MentionSpan=1", "ClusterId=c1 looks like coreference"),
        ("Coref=(1)", "Coref=(1) looks like coreference"),
        ("(1)", "(1) looks like coreference"),
        ("Entity=(person)", "Entity=(person has a type, but no chain id"),
    ],
)
def test_coreference_that_is_not_understood(refusal, one, misc, cause):
    text = BARE.replace("Entity=(e1)", misc)
    assert refusal(text).startswith(f"1: {cause}")
    assert one(text, annotated=False).edges == []


def test_unknown_labels(refusal, save):
    assert "labels SBJ are not those of Universal" in refusal(BOTH.replace("nsubj", "SBJ"))
    _, report = read(save("a.conllu", BOTH.replace("nsubj", "SBJ", 1)))
    assert report.warnings == ["1 token(s) have an unknown dependency label, and so are no ports (SBJ)"]


def test_a_line_break_as_a_token(refusal):
    assert "this token is a line break" in refusal(BOTH.replace("\tShe\t", "\t\n\t"))
