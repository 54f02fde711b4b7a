"""`--metadata`, and dates as spreadsheets save them."""

import warnings

import pytest
from builders import put, story
from office_files import xlsx
from reader_samples import ARRIVED, STORY, conllu, zipped

import verbmotif

TEXTS = {
    "2019/Zoë v1.2.txt": "Zoe left.",
    "2020/b.txt": "Al left.",
    "c.txt": "Bo left.",
    "d.conllu": STORY["a.conllu"],
}
ROWS = [
    ["Year", "Source file", "genre"],
    [2019, "zoe\u0308 v1.2", "news"],
    [2020, "C:\\texts\\2020\\B.TXT", ""],
]
ROWS += [[2021, "d.conllu", ""], [2022, "gone.txt", ""]]


def joined(texts, table):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        found = list(verbmotif.read(texts, metadata=table))
    return found, " ".join(str(one.message) for one in said)


@pytest.mark.parametrize("name", ["texts/list.csv", "list.xlsx"])
def test_rows_join_their_files_and_those_without_a_partner_are_named(save, tmp_path, parser, name):
    for path, text in TEXTS.items():
        save(f"texts/{path}", text)
    csv = "\n".join(";".join(map(str, row)) for row in ROWS).encode("utf-16")
    documents, said = joined(tmp_path / "texts", save(name, csv if "csv" in name else xlsx(files=ROWS)))
    assert [(one.extra or {}).get("Year") for one in documents] == [2019, 2020, None, 2021]
    assert documents[0].genre == "news" and documents[0].extra == {"Year": 2019}
    assert "no row in `metadata` (c)" in said and "line 5 gone.txt" in said


def test_an_archive_and_a_table_are_joined_by_their_ids(save, parser):
    table = save("list.csv", "id,year\na,1\nb,2\n")
    for texts in (
        save("t.zip", zipped({"a.txt": "Al left.", "b.txt": "Bo left."})),
        save("t.csv", "id,text\na,Al left.\nb,Go."),
    ):
        assert [one.extra for one in joined(texts, table)[0]] == [{"year": 1}, {"year": 2}]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,year\na.txt,1\n", "fits both x/a and y/a"),
        ("file,year\nx/a,1\nx/a,2\n", "another row in line 2"),
        ("author,year\nAl,1\n", "no column names the files"),
        ("file,year\nx/a,1,2\n", "3 cell"),
    ],
)
def test_a_table_that_does_not_tell_is_refused(save, parser, table, cause):
    texts = [save(f"texts/{folder}/a.txt", "Al left.") for folder in "xy"]
    with pytest.raises(verbmotif.VerbmotifError, match=cause):
        joined(texts[0].parents[1], save("list.csv", table))


def test_run_follows_the_table_and_remembers_it(cli, save, parser, short_reports):
    save("texts/a.txt", "Al left.")
    save("list.csv", "file,year\na.txt,1990\n")
    cli("run", "texts", "--out", "out", "--workers", 1, "--metadata", "list.csv")
    save("list.csv", "file,year\na.txt,1991\n")
    cli("run", "texts", "--out", "out", "--workers", 1)
    assert '"year": 1991' in cli("events", "--format", "json").stdout


def chosen(graph, dates, condition):
    documents = [story(name, "walk S:he") for name in "abc"]
    for document, date in zip(documents, dates, strict=True):
        document.extra = {"date": date}
    put(graph, documents)
    return "".join(verbmotif.events(graph, where=[condition])["document"])


@pytest.mark.parametrize(
    "dates",
    [
        ("28/12/2019", "01/06/2021", "unknown"),
        ("12/28/19", "6/1/21 14:30", "unknown"),
        ("28.12.2019", "1.6.2021", "31.12.1999"),
        ("28-Dec-19", "Tuesday, June 1, 2021", "3rd May 2020"),
        ("2019/12/28", "2021-06-01T10:00", "May 2021"),
    ],
)
def test_dates_compare_as_dates(embedded, dates):
    for condition in "date>=2021-06", "date=2021-06-01", "date=2021-06..2022", "date=1 June 2021|1900":
        assert chosen(embedded, dates, condition) == "b"


@pytest.mark.parametrize(
    ("dates", "condition", "cause"),
    [
        (("01/02/2019", "03/04/2021", "x"), "date>2020", "day-first or month-first"),
        (("13/02/2019", "03/14/2021", "x"), "date>2020", "partly"),
        (("2019-02-01", "2021-04-03", "x"), "date>1/6/2020", "write 1/6/2020 as"),
        ((43915, 44502, 43472), "date>=2020-01-01", "has numbers, not dates"),
        (("12", "1,300", "7"), "date>10", "separators or signs, such as 1,300"),
        (("$2", "$5", "n/a"), "date=1..3", "separators or signs, such as .2"),
    ],
)
def test_a_doubtful_date_or_number_is_an_error_only_when_it_is_filtered_on(embedded, dates, condition, cause):
    with pytest.raises(verbmotif.VerbmotifError, match=cause):
        chosen(embedded, dates, condition)
    assert verbmotif.events(embedded)["date"].tolist() == list(dates)


def test_an_annotated_document_is_joined_by_its_id_and_nan_may_be_a_name(save):
    table = save("list.csv", "id,author,year\nd,Nan,NaN\n")
    (document,), said = joined(save("corpus.conllu", conllu(ARRIVED)), table)
    assert (document.extra, said) == ({"author": "Nan"}, "")


def test_a_long_extension_and_a_whole_number_with_a_point_are_joined(save, tmp_path, parser):
    save("texts/d.markdown", "Al left.")
    save("texts/t.csv", "id,text\n12.0,Bo left.\n")
    documents, _ = joined(tmp_path / "texts", save("list.csv", "file,year\nd.markdown,1\n12,2\n"))
    assert [one.extra for one in documents] == [{"year": 1}, {"year": 2}]
