"""The formats that need spaCy: ACE, raw Gigaword and plain text."""

import gzip
import shutil

import pytest
from reader_samples import ACE_ENTITIES, ACE_TEXT, ace, frames, links, read, read_inputs

from verbmotif.loaders.reading import ReadOptions, ReadReport

pytestmark = pytest.mark.usefixtures("parser")
APF = ace(ACE_TEXT, ACE_ENTITIES)


def assert_ace(documents):
    (document,) = documents
    assert (document.doc_id, document.genre, document.annotated) == ("ACE_1", "newswire", True)
    assert frames(document) == ["hire S:Smith D:Baker", "thank S:She D:company"]
    assert links(document) == ["She>Baker", "company>Smith"]
    assert [port.sem_class for port in document.ports] == ["ORG", "PER", "PER", "ORG"]
    assert document.verbs[0].speaker == "Host"
    assert "Smith & Sons" in document.text and "2003" not in document.text


@pytest.mark.parametrize(
    ("sgm", "apf"),
    [
        (ACE_TEXT, APF),
        ("\ufeff" + ACE_TEXT.replace("\n", "\r\n"), APF),
        (
            ACE_TEXT,
            ace(
                ACE_TEXT,
                [ACE_ENTITIES[0], ("ORG", [("the small\ncompany", "company"), ("Smith", "Smith")])],
                lambda text: text.replace("&amp;", "&"),
            ),
        ),
    ],
    ids=["as distributed", "BOM and CRLF", "an entity counted once"],
)
def test_ace(save, sgm, apf):
    save("a.sgm", sgm)
    documents, report = read(save("a.apf.xml", apf).parent)
    assert_ace(documents)
    assert report == ReadReport([], ["4 ACE mention(s) aligned with the parser's tokens (ACE_1)"])


def test_an_ace_pair_is_one_document_however_it_is_named_or_shared_out(save, tmp_path):
    sgm, apf = save("ace/A.SGM", ACE_TEXT), save("ace/A.APF.XML", APF)
    for inputs in [sgm], [apf], [sgm, apf], [sgm.parent]:
        assert_ace(list(read_inputs(inputs, ReadOptions(), ReadReport())))
    for kind in "zip", "gztar":
        assert_ace(read(shutil.make_archive(tmp_path / "packed", kind, sgm.parent))[0])


def test_of_ace_2005s_copies_the_final_one_is_read(save, tmp_path):
    for stage in "fp1", "fp2", "adj", "timex2norm":
        save(f"nw/{stage}/a.sgm", ACE_TEXT)
        save(f"nw/{stage}/a.apf.xml", APF if stage == "timex2norm" else ace(ACE_TEXT, []))
    assert_ace(read(tmp_path)[0])
    assert len(read(tmp_path / "nw" / "adj")[0]) == 1


def test_half_a_pair_or_a_wrong_one(save, refusal):
    (alone,), report = read(save("b.sgm", ACE_TEXT))
    assert not alone.annotated and "no .apf.xml" in report.warnings[0]
    assert refusal(APF, "a.apf.xml") == "4: its text, a.sgm, is not in the same folder"
    save("a.sgm", "shifted" + ACE_TEXT)
    assert "the offsets do not fit" in refusal(APF, "a.apf.xml")


def test_a_mention_that_fits_no_token_is_counted(save):
    save("a.sgm", ACE_TEXT)
    _, report = read(save("a.apf.xml", APF.replace(">She<", ">Her<")))
    assert [warning[:22] for warning in report.warnings] == [
        "1 ACE mention(s) left ",
        "3 ACE mention(s) align",
    ]


def test_raw_gigaword_has_no_root_and_upper_case_entities(save):
    block = '<DOC id="{}" type="{}" >\n<HEADLINE>\nDogs bite men\n</HEADLINE>\n<TEXT>\n{}\n</TEXT>\n</DOC>\n'
    story = "<P>\nShe sued\nSmith &AMP; Sons\n</P>\n<P>\nThey paid her.\n</P>"
    path = save(
        "nyt_1.gz",
        gzip.compress((block.format("a", "story", story) + block.format("b", "advis", "Hi")).encode()),
    )
    (document,), _ = read(path, doc_types="story")
    assert (document.doc_id, document.annotated) == ("a", False)
    assert document.text == "She sued Smith & Sons\nThey paid her ."
    assert frames(document) == ["sue S:She D:Smith", "pay S:They D:her"]


def test_raw_gigaword_cut_short(refusal):
    assert refusal('<DOC id="a">\n<TEXT>\nShe left.\n').startswith("1: this <DOC> is never closed")


def test_plain_text(one):
    document = one("He was arrested\nand charged.\n\n\x0c\n", "story.txt", arguments="propagated")
    assert (document.doc_id, document.annotated, document.edges) == ("story", False, [])
    assert frames(document) == ["arrest D:He", "charge D:He"]
    assert frames(one("She left.", "no-ending", format="text")) == ["leave S:She"]


def test_a_missing_model_names_its_fix(refusal):
    assert "python -m spacy download xx_none" in refusal("She left.", "a.txt", spacy_model="xx_none")
