"""Texts as people hold them: Word, PDF, web pages, e-books, subtitles and exports of Nexis."""

import gzip
import subprocess
import sys
import zipfile
from datetime import datetime

import pytest
from office_files import docx, epub, pdf, xlsx
from reader_samples import STORY, tarred, unparsed, zipped

from verbmotif.loaders import limits

FIRST, SECOND = "The abbot drained the pond.", "He sold the eels to Zoë."
TRACKED = (
    "<w:r><w:t>He </w:t></w:r><w:del><w:r><w:delText>gave</w:delText></w:r></w:del>"
    "<w:ins><w:r><w:t>sold</w:t></w:r></w:ins><w:r><w:br/><w:t>the eels to Zoë.</w:t></w:r>"
)
PAGE = (
    "<!DOCTYPE html><title>Eels</title><nav>Go home</nav><main><p>The <b>a</b>bbot\n drained the pond.<sup>1</sup>"
    "<p hidden>Buy now<div>He sold the eels to Zo&euml;.</div><script>go()</script></main><p>We use cookies."
)
FILES = {
    "a.docx": docx(FIRST, TRACKED),
    "a.epub": epub(FIRST, SECOND),
    "a.HTML": PAGE,
    "page.txt": PAGE,
    "a.md": f"---\ntitle: Eels\n---\n    The *abbot* drained [the pond](p.md).\n\n```\ngo()\n```\n\n> {SECOND}",
    "a.srt": "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>The abbot</i> drained\r\n\r\n2\r\n"
    "00:00:02,000 --> 00:00:03,000\r\nthe pond. [SPLASH]\r\n- He sold the eels to Zoë.\r\n",
    "a.vtt": "WEBVTT\n\nNOTE by us\n\nfirst\n00:01.000 --> 00:02.000\nThe abbot drained the pond.\n\n"
    "00:02.000 --> 00:03.000\nThe abbot drained the pond.\nHe sold the <c>eels</c> to Zoë.\n",
    "a.txt": f"{FIRST}\r\n{SECOND}".encode("cp1252"),
    "b.txt": f"{FIRST}\r\n{SECOND}".encode("utf-16"),
}
CLASSIC = """Download Request: All Documents

{0:^70}

{1:^70}

{2:^70}

Abbot sells eels

BYLINE: A Reporter,
Our Correspondent

LENGTH: 12 words

DATELINE: ELY

{3}

ABBOT: {4}

LOAD-DATE: June 2, 2011

{5:^70}
"""
UNI = [
    "Abbot sells eels",
    "The Fen Post",
    "June 1, 2011 Wednesday",
    "Copyright 2011 The Fen Post",
    "Length: 12 words",
]


def words(path, **options):
    pieces, report = unparsed(path, **options)
    assert report.failures == []
    return [" ".join(piece.words.split()) for piece in pieces]


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_words_alone_in_a_folder_and_in_archives(save, name):
    path = save(f"texts/{name}", FILES[name])
    packed = [save(f"a.{pack.__name__}", pack({name: path.read_bytes()})) for pack in (zipped, tarred)]
    for given in path, path.parent, *packed, save(f"{name}.gz", gzip.compress(path.read_bytes())):
        assert words(given) == [f"{FIRST} {SECOND}"]


def test_a_pdf_loses_its_heads_and_its_split_words(save):
    head = "A History of Eels"
    pages = (
        [head, "The abbot drained the pond, and he ex-", "ported the", "1"],
        [head, "eels to the coast.", "2"],
    )
    assert words(save("a.pdf", pdf(*pages))) == [
        "The abbot drained the pond, and he exported the eels to the coast."
    ]
    assert "a.pdf page 2" in unparsed(save("a.pdf", pdf([FIRST], [], [FIRST + SECOND])))[1].warnings[0]


def test_a_voice_opens_a_turn(save):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>I left.\n\n00:02.000 --> 00:03.000\n<v Bo>I know &amp; care.\n"
    assert unparsed(save("a.vtt", cues))[0][0].text == "Ann: I left.\n\nBo: I know & care."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: pdf([], []), "run OCR"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0\0", "save it as .docx or .txt"),
        ("a.txt", lambda: "{\\rtf1 He left.}", "save it as .docx or .txt"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\0", "password"),
        ("a.docx", lambda: docx(FIRST)[:-30], "cannot be read as a Word document"),
        ("a.epub", lambda: docx(FIRST), "cannot be read as an e-book"),
        ("a.pdf", lambda: b"%PDF-1.4 and no more", "cannot be read as a PDF"),
        ("a.html", lambda: "<html><script>go()</script>", "no text"),
        ("a.docx", lambda: docx("a " * (limits.MARKUP_BYTES.most // 2)), str(limits.MARKUP_BYTES)),
        (
            "a.xlsx",
            lambda: zipped({"a.png": bytes(300_000_000)}, zipfile.ZIP_DEFLATED),
            str(limits.EXPANSION),
        ),
    ],
)
def test_what_cannot_be_read_is_a_failure_also_in_a_folder(save, name, content, cause):
    pieces, report = unparsed(save(f"texts/{name}", content()).parent)
    (failure,) = report.failures
    assert pieces == [] and cause in failure.cause and name in failure.file


def test_an_article_of_nexis_is_a_document_with_its_header(save):
    one = CLASSIC.format(
        "1 of 2 DOCUMENTS", "The Fen Post", "June 1, 2011 Wednesday", FIRST, SECOND, "Copyright 2011"
    )
    uni = docx(*[*UNI, "Body", FIRST, f"ABBOT: {SECOND}", "Load-Date: June 2, 2011", "End of Document"] * 2)
    fields = {"date": "2011-06-01", "length": 12, "load_date": "2011-06-02", "publication": "The Fen Post"}
    for path in save("a.txt", one + one.replace("1 of", "2 of").partition("\n")[2]), save("a.docx", uni):
        pieces, _ = unparsed(path)
        assert [(one.doc_id, one.text) for one in pieces] == [
            (f"a.{n}", f"{FIRST}\n\nABBOT: {SECOND}") for n in (1, 2)
        ]
        assert all(one.extra.items() >= (fields | {"title": "Abbot sells eels"}).items() for one in pieces)
    assert unparsed(path.with_suffix(".txt"))[0][0].extra["byline"] == "A Reporter, Our Correspondent"


def test_every_sheet_with_texts_is_read(save):
    rows = [
        ["Letters"],
        [],
        ["ID", "Sent", "Year", "Text"],
        [1, datetime(2021, 6, 1), "2021", FIRST],
        [None],
        [2],
    ]
    pieces, report = unparsed(
        save("a.xlsx", xlsx(notes=[["Made in May"]], one=rows, two=[["text"], [SECOND]]))
    )
    assert [one.text for one in pieces] == [FIRST, SECOND]
    assert (pieces[0].doc_id, pieces[0].extra) == ("1", {"Sent": "2021-06-01", "Year": 2021})
    assert [(one.file[-5:], one.line) for one in report.failures] == [("[one]", 6)]
    assert "sheet(s) without texts" in report.warnings[-1]


@pytest.mark.parametrize("separator", "\t,;")
def test_a_table_saved_as_txt_is_a_table_and_prose_is_not(save, separator):
    table = f"id,year,text\na,1,{FIRST}\nb,2,{SECOND}\n".replace(",", separator)
    assert words(save("a.txt", table)) == [FIRST, SECOND]
    for prose in (
        "The soul, body, and mind fail.\nHe said so, twice, at noon.\n",
        "ANN\tI left.\nBO\tI know.\n",
    ):
        assert words(save("a.txt", prose)) == [" ".join(prose.split())]


def test_windows_1252_is_known_however_late_it_shows(save):
    table = "text\n" + f"{FIRST}\n" * 5000 + SECOND
    pieces, report = unparsed(save("a.csv", table.encode("cp1252")))
    assert pieces[-1].text == SECOND and "Windows-1252" in report.warnings[0]
    assert words(save("a.txt", "He met Łucja.".encode("cp1250")), encoding="cp1250") == ["He met Łucja."]
    assert words(save("a.txt", SECOND.encode("utf-8-sig")), encoding="cp1250") == [SECOND]


def test_paperwork_is_skipped_and_a_story_about_a_licence_is_not(save, tmp_path):
    stories = [
        "Licence to kill.txt",
        "the_licence.txt",
        "Read me a story.txt",
        "Notice to quit.md",
        "page.html",
    ]
    others = [
        "LICENSE",
        "license.txt",
        "LICENSE-MIT.txt",
        "GUM-LICENSE.txt",
        "README.md",
        "~$a.docx",
        "page_files/a.html",
    ]
    for name in stories + others:
        save(name, FIRST)
    assert sorted(one.doc_id for one in unparsed(tmp_path)[0]) == sorted(
        name.rpartition(".")[0] for name in stories
    )


def test_the_papers_of_an_annotated_corpus_are_no_part_of_it(save, tmp_path):
    for name, content in {"data/a.conllu": STORY["a.conllu"], "index.html": PAGE, "guide.doc": "x"}.items():
        save(name, content)
    pieces, report = unparsed(tmp_path)
    assert (len(pieces), report.failures) == (1, [])


@pytest.mark.parametrize(
    "text", ["Mo lọ sí ọjà lánàá. Mo ra ẹja àti ìrẹsì.", "Hän osti leivän ja söi sen kotona.", "他去了商店。"]
)
def test_any_other_language_is_refused(refusal, text):
    assert "not English" in refusal(text, "a.txt") and "CoNLL-U" in refusal(text, "a.txt")


def test_english_with_an_abstract_or_names_from_elsewhere_is_read(save):
    for text in (
        "Le chat dort dans la cuisine. " * 40 + f"{FIRST} " * 900,
        "Giuseppe Verdi met Giuseppina Strepponi.",
    ):
        assert len(words(save("a.txt", text))) == 1


def test_a_bomb_is_refused_before_its_rows_are_read(save):
    rows = gzip.compress(b"text\n") + gzip.compress(b"He left\n" * 5_000_000) * 20
    pieces, report = unparsed(save("a.csv.gz", rows))
    assert (pieces, [failure.cause for failure in report.failures]) == ([], [str(limits.EXPANSION)])


@pytest.mark.slow
def test_the_shared_cases_pass(shared_data, parser):
    cases = sorted((shared_data / "cases" / "files").iterdir())
    check = [sys.executable, shared_data.parent / "tools" / "check_cases.py", *cases]
    assert subprocess.run(check, capture_output=True, text=True, check=False).stdout.startswith("0 of")
