"""Tables of texts as people hold them. Most tests stop before the parser."""

import csv
import gzip
import io
import json
import lzma
from datetime import date, datetime
from decimal import Decimal

import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reader_samples import ARRIVED, SMILED, STORY, conllu, read, tarred, unparsed, zipped

from verbmotif.loaders import limits

ROWS = [
    {"id": "a", "text": 'Zoë said "no; never".\nThen, she left.', "genre": "news", "year": 1999},
    {"id": "b", "text": "The dog ran.", "genre": "tale", "year": 2004},
]
CLEAN = [(row["id"], row["text"], row["genre"], {"year": row["year"]}) for row in ROWS]


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def sheet(separator=",", header=tuple(ROWS[0]), pad=()):
    stream = io.StringIO()
    rows = [header, *(row.values() for row in ROWS)]
    csv.writer(stream, delimiter=separator).writerows([*row, *pad] for row in rows)
    return stream.getvalue()


def parquet(rows):
    stream = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), stream)
    return stream.getvalue()


def seen(pieces):
    return [(raw.doc_id, raw.text, raw.genre, raw.extra) for raw in pieces]


TABLES = {
    "a.jsonl": lines(ROWS).encode(),
    "a.json": json.dumps(ROWS, indent=2).encode(),
    "a.csv": sheet().encode(),
    "a.tsv": sheet("\t").encode(),
    "a.parquet": parquet(ROWS),
}
SAVED = {
    "mark.csv": "\ufeff" + sheet(),
    "semicolons.csv": sheet(";"),
    "sep.csv": "sep=;\r\n" + sheet(";"),
    "title.csv": "Text;;;\r\nAs of May, 2024;;;\r\n;;;\r\n" + sheet(";"),
    "gaps.csv": "\r\n" + sheet().replace("\r\n", "\r\n,,,\r\n\r\n"),
    "CASE.CSV": sheet(header=(" ID", "TEXT ", "Genre", "year")),
    "padded.csv": sheet(pad=("", "")),
    "wide.csv": sheet("\t").encode("utf-16"),
    "objects.json": "".join(json.dumps(row, indent=1) for row in ROWS),
    "no-ending": "\ufeff" + lines(ROWS).replace("\n", "\r\n\r\n"),
}


@pytest.mark.parametrize("name", TABLES | SAVED)
def test_every_form_gives_the_same_texts(save, name):
    pieces, report = unparsed(save(name, (TABLES | SAVED)[name]))
    assert (seen(pieces), report.failures) == (CLEAN, [])


@pytest.mark.parametrize("name", TABLES)
def test_packed_tables(save, name):
    for path in (
        save(f"{name}.gz", gzip.compress(TABLES[name])),
        save("a.zip", zipped({name: TABLES[name]})),
        save("a.txz", lzma.compress(tarred({name: TABLES[name]}))),
    ):
        assert seen(unparsed(path)[0]) == CLEAN


def test_columns_are_named_or_listed(save, refusal):
    content = "Key,Body,Content,Kind\nk,Al left.,Bo left.,tale\n"
    assert "any of 'Body', 'Content': name it with --text-column" in refusal(content, "a.csv")
    assert "The columns are 'key', 'story'" in refusal("key;story\nk;Al, Bo, Cy left.\n", "a.csv")
    assert "no column 'no' for --id-column" in refusal(lines(ROWS), "a.jsonl", id_column="no")
    assert "no column 'no'. The columns are 'id', 'text'" in refusal(
        parquet(ROWS), "a.parquet", text_column="no"
    )
    pieces, _ = unparsed(save("a.csv", content), text_column="content", id_column="key", genre_column="Kind")
    assert seen(pieces) == [("k", "Bo left.", "tale", {"Body": "Al left."})]


def test_an_id_of_our_own_outlasts_sorting_and_keeps_repeats(save):
    def ids(*texts):
        return [raw.doc_id for raw in unparsed(save("a.jsonl", lines({"text": text} for text in texts)))[0]]

    al, bo, again = ids("Al left.", "Bo left.", "Al left.")
    assert len({al, bo, again}) == 3
    assert ids("Cy left.", "Bo left.", "Al left.")[1:] == [bo, al]


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("a.jsonl", b'{"id": "x", "text": "cut', "not valid JSON"),
        ("a.jsonl", b'{"id": "x", "text": "Zo\xeb"}', "--encoding latin-1"),
        ("a.jsonl", b'{"id": "x", "text": "\\ud83d"}', "half a surrogate pair"),
        ("a.jsonl", b'{"id": "x", "text": null}', "the text is empty"),
        ("a.jsonl", b'{"id": "x", "text": 7}', "must hold text"),
        ("a.jsonl", b'{"id": "x"}', "The columns are 'id'"),
        ("a.jsonl", b"7", "must be an object"),
        ("a.jsonl", b'{"text": "' + b"a " * 60 + b'"}', "bytes of raw text"),
        ("a.csv", b"x,Al, Bo and Cy left.", "the row has 3 cell(s), and the header 2"),
        ("a.csv", b"x", "the row has 1 cell(s)"),
        ("a.csv", b"x, ", "the text is empty"),
        ("a.csv", b'x,"Al left.', "a quotation mark is not closed"),
        ("a.csv", b"x,Zo\x81 left.", "--encoding latin-1"),
        ("a.csv", b'x,"' + b"a " * 60 + b'"', "bytes of raw text"),
    ],
    ids=lambda value: str(value)[:24],
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_row_is_named_and_costs_only_itself(save, monkeypatch, name, bad, cause, place):
    monkeypatch.setattr(limits.TEXT_BYTES, "most", 100)
    header = [b"id,text"] * (name == "a.csv")
    rows = [b"a,Al left.", b'b,"Bo left."'] if header else lines(ROWS).encode().splitlines()
    rows.insert(place, bad)
    pieces, report = unparsed(save(name, b"\n".join(header + rows)))
    (failure,) = report.failures
    assert [raw.doc_id for raw in pieces] == ["a", "b"]
    assert (failure.file.endswith(name), failure.line) == (True, len(header) + place + 1)
    assert cause in failure.cause


def test_a_broken_list_keeps_the_rows_before_the_break(save):
    pieces, report = unparsed(save("a.json", TABLES["a.json"][:-20]))
    assert seen(pieces) == CLEAN[:1]
    assert "the rest of the file is not read" in report.failures[0].cause


@pytest.mark.parametrize(
    ("name", "content"), [("a.json", '[{"text": "A\tb."}]'), ("a.jsonl", '{"text": "A\tb."}')]
)
def test_a_tab_may_stand_in_a_json_string(save, name, content):
    assert [raw.text for raw in unparsed(save(name, content))[0]] == ["A\tb."]


def test_damaged_parquet(refusal):
    assert "damaged or cut short" in refusal(TABLES["a.parquet"][:-20], "a.parquet")


def test_a_long_cell_and_tsv_without_quoting(save):
    long = "Al left.\n" * 50_000
    assert unparsed(save("a.csv", f'text\n"{long}"\n'))[0][0].text == long
    texts = ['"Go," she said.', '"Go on', 'and he said no"']
    pieces, report = unparsed(
        save("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts)))
    )
    assert ([raw.text for raw in pieces], report.failures) == (texts, [])


def test_numbers_in_csv_are_numbers_and_codes_are_not(save):
    (raw,), _ = unparsed(
        save("a.csv", "id,text,a,b,c,d,e,f\n007,12,-3,2.50,007,TRUE,,12345678901234567890\n")
    )
    assert (raw.doc_id, raw.text) == ("007", "12")
    assert repr(raw.extra) == repr({"a": -3, "b": 2.5, "c": "007", "d": True, "f": "12345678901234567890"})


def test_a_number_that_can_be_read_in_two_ways_is_counted(save):
    (raw,), report = unparsed(save("a.csv", "text;a;b;c;d\nAl left.;2,5;1.234;0,125;NaN\n"))
    assert raw.extra == {"a": 2.5, "b": "1.234", "c": 0.125}
    assert report.warnings[0].startswith("1 number(s) stay text")


def test_other_columns_survive_the_store_and_graphml(save, graph, parser, tmp_path):
    kept = {"year": 1999, "label": "spam", "Größe / m": 1.5, "ok": False, "zero": 0, "note": " <a> & b\n"}
    row = kept | {"id": 12.0, "text": "Al left.", "none": None, "nan": float("nan"), "far": float("inf")}
    row |= {"day": date(2024, 5, 1), "at": datetime(2024, 5, 1, 9), "price": Decimal("1.25"), "bell": "a\7b"}
    row |= {
        "by": {"names": ["Zoë"], "on": date(2024, 5, 2)},
        "annotated": "yes",
        "resolver": "x",
        "docId": "y",
    }
    assert graph.load(save("a.parquet", parquet([row]))).failures == []
    (document,) = graph.documents()
    assert (document.doc_id, document.annotated, document.resolver) == ("12", False, "")
    assert document.extra == kept | {
        "far": "inf",
        "day": "2024-05-01",
        "at": "2024-05-01T09:00:00",
        "price": 1.25,
        "bell": "a b",
        "by": '{"names": ["Zoë"], "on": "2024-05-02"}',
        "annotated_": "yes",
        "resolver_": "x",
        "docId_": "y",
    }
    assert read(graph.export(tmp_path / "out")[0])[0] == [document]
    assert nx.read_graphml(graph.export(tmp_path / "plain", plain=True)[0]).nodes["d"]["label_"] == "spam"


STRAYS = {
    "index.csv": b"file,type\na.txt,text\n",
    "latin.csv": b"file,Gr\xf6\xdfe\na.txt,1\n",
    "out/occurrences.csv": b"lemma_a,marked,text\nleave,[Al] left,Al left\n",
    "out/motifs2.parquet": parquet([{"verb1": "text", "count": 1}]),
    "log.jsonl": b'{"step": 1}\n',
    "out/scores.json": b'{"f1": 0.5}',
    "site.xml": b"<urlset></urlset>",
}
PACKS = [None, zipped, tarred]


def laid_out(save, members, pack):
    for name, content in ({"packed": pack(members)} if pack else members).items():
        save(name, content)


@pytest.mark.parametrize("pack", PACKS)
def test_results_and_metadata_beside_texts_are_counted(save, tmp_path, pack):
    laid_out(save, {"a.txt": b"Al left.", "more.jsonl": lines(ROWS[1:]).encode(), **STRAYS}, pack)
    pieces, report = unparsed(tmp_path)
    assert (sorted(raw.doc_id.removeprefix("packed/") for raw in pieces), report.failures) == (["a", "b"], [])
    assert sorted(warning[:20] for warning in report.warnings) == [
        "2 file(s) skipped th",
        "5 table(s) without t",
    ]


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("name", ["a.json", "corenlp.xml"])
def test_annotation_stands_for_the_text_of_its_name(save, tmp_path, pack, name):
    laid_out(save, {"0.txt": b"Al left.", f"0.txt.{name}.gz": gzip.compress(STORY[name].encode())}, pack)
    (document,), report = unparsed(tmp_path)
    assert document.annotated and "1 text file(s) that accompany" in report.warnings[0]


@pytest.mark.parametrize("pack", PACKS)
def test_other_texts_are_read_beside_annotation(save, tmp_path, pack):
    annotated, other = conllu(ARRIVED, SMILED).encode(), b"The ferry left Hull."
    skipped = {"raw/ch1.txt": b"Zoe arrived. She smiled.", "ldc/docs/guide.txt": other}
    kept = {"emma/ch1.txt": other, "docs/a.txt": other, "ldc/more/docs/b.txt": other}
    laid_out(save, {"ldc/data/ch1.conllu": annotated} | skipped | kept, pack)
    pieces, report = unparsed(tmp_path)
    assert sorted(f"{piece.doc_id.removeprefix('packed/')}.txt" for piece in pieces) == sorted(
        [*kept, "d.txt"]
    )
    assert "2 text file(s) that accompany" in report.warnings[0]


ARTICLES = [
    {"id": "1", "revid": "9", "url": "w?curid=1", "title": "R &amp; D", "text": "A &lt;text&gt; is read."},
    {"id": "2", "revid": "8", "url": "w?curid=2", "title": "RD", "text": ""},
]
DOC = '<doc id="{id}" revid="{revid}" url="{url}" title="{title}">\n{title}\n\n{text}\n\n</doc>\n'


@pytest.mark.parametrize("content", [lines(ARTICLES), "".join(DOC.format(**article) for article in ARTICLES)])
@pytest.mark.parametrize("options", [{}, {"format": "wikiextractor"}])
def test_both_forms_of_wikiextractor(save, tmp_path, content, options):
    save("AA/wiki_00", content)
    (raw,), report = unparsed(tmp_path, **options)
    assert (raw.doc_id, raw.text.strip()) == ("1", "R & D\n\nA <text> is read.")
    assert raw.extra == {"revid": "9", "url": "w?curid=1", "title": "R & D"}
    assert (report.failures, [warning[:25] for warning in report.warnings]) == (
        [],
        ["1 article(s) without text"],
    )


def test_an_article_that_is_never_closed_costs_only_itself(save):
    whole = DOC.format(**ARTICLES[0])
    pieces, report = unparsed(save("wiki_00", whole.removesuffix("</doc>\n") + whole))
    assert (len(pieces), [(f.line, f.cause) for f in report.failures]) == (
        1,
        [(1, "this <doc> is never closed")],
    )


def test_the_flags(cli, save, parser, tmp_path):
    table = save("a.csv", "k,story,kind\nx,Al left.,tale\n")
    cli(
        "convert",
        table,
        "--out",
        "out",
        "--text-column",
        "story",
        "--id-column",
        "k",
        "--genre-column",
        "kind",
    )
    assert seen(read(tmp_path / "out")[0]) == [("x", "Al left .", "tale", None)]
