"""The report and the pictures of documents, in a real browser."""

import json
import re
import shlex
import shutil
from contextlib import contextmanager
from dataclasses import replace

import lxml.html
import pytest
from builders import lives, put, random_stories, story, with_predictions, write_files

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.motifs.batch import batch_motifs
from verbmotif.api.motifs.exploring import top_motifs
from verbmotif.api.motifs.occurrences import find_motif
from verbmotif.api.pictures import draw_document, write_report
from verbmotif.graph.document import Edge
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import CountSettings
from verbmotif.report import motif_tables
from verbmotif.report.corpus_report import Report

HOSTILE = [
    "</script><script>window.ran=1</script>",
    "<img/src=x/onerror=window.ran=1>",
    "<!--",
    "'})",
    "$\\x$&amp;",
]
CRIME = ("arrest S:police#p D:thief#t", "charge S:they#p D:him#t", "flee S:he#t", "hide S:he#t", "rain S:it")


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (
        program := next(
            filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
        )
    ):
        pytest.skip("Chromium is not on the PATH")
    # A GPU that is played by the processor is costly.
    given = {"executable_path": program, "args": ["--disable-gpu", "--disable-software-rasterizer"]}
    with api.sync_playwright() as playwright, playwright.chromium.launch(**given) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Open a file, and fail if it logs anything or asks for anything else."""

    @contextmanager
    def visit(path):
        trouble = []
        with browser.new_page() as page:
            page.set_default_timeout(120_000)
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(str(error)))
            page.on("request", lambda request: trouble.append(request.url))
            page.goto(path.as_uri())
            yield page
            assert page.evaluate("window.ran") is None
        assert trouble == [path.as_uri()]

    return visit


def column(page, number):
    return page.locator(f"#motif-table tr.row td:nth-child({number})").all_text_contents()


def held_rows(path, view):
    return lxml.html.parse(path).xpath(f"//template[@id='view-{view}']/tr[@class='row']")


@pytest.mark.slow
def test_the_report_on_a_real_corpus(embedded, shared_data, expected, visit, tmp_path):
    embedded.load(shared_data / "ontogum" / "train", "train", workers=1, arguments="basic")
    report, totals = write_report(embedded, tmp_path / "report.html"), expected["ontogum/train"]
    assert report.stat().st_size < 10_000_000
    ranked = top_motifs(embedded, merge_frames=True, limit=None)
    with visit(report) as page:
        figures = [totals[name] for name in ("documents", "verbs", "ports", "edges", "positive_pairs")]
        assert page.locator(".totals dd").all_text_contents()[:5] == [f"{figure:,}" for figure in figures]
        notable = top_motifs(embedded, notable=True, limit=12)
        assert column(page, 1) == notable["motif"].tolist()
        assert list(map(int, column(page, 3))) == notable["linked_documents"].tolist()
        assert page.locator("#about-notable").is_visible()
        assert page.locator("#few-notable").count() == 0
        page.get_by_role("button", name="Two verbs").click()
        assert column(page, 1)[:5] == ranked["motif"][:5].tolist()

        page.get_by_role("button", name="Count", exact=True).click()
        assert list(map(int, column(page, 2))) == ranked["count"].nlargest(12).tolist()
        page.get_by_role("button", name="Count").first.click()
        assert set(column(page, 2)) == {"1"}
        page.get_by_label("count at least").fill("4")
        page.get_by_label("different verbs only").check()
        matching = len(ranked.query("count >= 4 and lemma_a != lemma_b"))
        assert page.get_by_role("status").text_content() == f"{matching} of {len(ranked):,} motifs match."
        page.get_by_role("button", name="Show more").click()
        assert len(column(page, 1)) == 36

        page.get_by_label("count at least").fill("1")
        page.get_by_label("Search motifs").fill("bear.D attend")
        assert column(page, 1) == ["bear.D < attend.S"]
        page.locator("tr.row").click()
        passages = page.locator(".examples .passage")
        passages.first.wait_for()
        marked = [
            re.sub(r"\*(\S+)\*|\[(\S+)\](\d)", r"\1\2\3", text)
            for text in find_motif(embedded, "bear.D < attend.S")["marked"]
        ]
        assert sorted(text.strip() for text in passages.all_text_contents()) == sorted(marked)
        assert passages.first.locator("b").all_text_contents()[0] == "born"
        page.locator("tr.row").click()
        assert passages.count() == 0

        page.get_by_role("button", name="triangle").click()
        page.get_by_label("different verbs only").uncheck()
        assert set(column(page, 2)) == {"triangle"}
        assert page.locator(".shapes b").all_text_contents() == [
            f"{totals[shape]:,}" for shape in ("chain", "fan_in", "fan_out", "triangle")
        ]


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    """A report's parts, counted once: the embedded engine takes seconds to plan a 3-way count."""
    folder = tmp_path_factory.mktemp("counted")
    with Graph(folder / "store.db") as graph:
        put(graph, [*random_stories(1), story("raw", *CRIME, annotated=False)])
        corpus = corpus_of(graph, None).annotated()
        tables = {
            order: count_motifs(corpus, order, CountSettings(), folder / f"{order}.parquet")
            for order in (2, 3)
        }
        yield Report(corpus=corpus, tables=tables, methods="")


def check_examples(path, cli, db):
    """Every row has its examples, and a command that finds them all."""
    (table,) = lxml.html.parse(path).xpath("//*[@id='motif-table']")
    for view in "notable", "pairs", "frames", "triples":
        if not (rows := held_rows(path, view)):
            assert (view, table.get("data-first")) == ("notable", "pairs")
            continue
        counts = [int(row.get("data-order").split()[0]) for row in rows]
        assert [len(row.get("data-examples").split()) for row in rows] == [min(count, 5) for count in counts]
        options = (*shlex.split(table.get("data-options")), "--db", db, "--format", "json")
        assert len(json.loads(cli("motifs", "find", rows[0][0].text_content(), *options).stdout)) == counts[0]


def test_examples_with_the_default_settings(counted, cli, tmp_path):
    counted.write(tmp_path / "report.html")
    check_examples(tmp_path / "report.html", cli, counted.corpus.store.name)


def test_the_search_reads_the_notation(counted, visit, tmp_path):
    counted.write(tmp_path / "report.html")
    pairs, frames, triples = (
        top_motifs(counted.tables[order].path, merge_frames=merged, limit=None)
        for order, merged in ((2, True), (2, False), (3, False))
    )
    searches = [
        ("give.S < *", pairs.query("lemma_a == 'give' and role_a == 'S'")),
        ("give.S <", pairs.query("lemma_a == 'give' and role_a == 'S'")),
        ("not give.S < *", pairs.query("lemma_a == 'not give' and role_a == 'S'")),
        ("give up < see", pairs.query("lemma_a == 'give up' and lemma_b == 'see'")),
        ('see | "e.g.S", Give', pairs.query("lemma_a in ('see', 'e.g.S') and lemma_b == 'Give'")),
        ("* < see[SD].D", frames.query("lemma_b == 'see' and frame_b == 'SD' and role_b == 'D'")),
        ("see, *, *: fan_in", triples.query("lemma_a == 'see' and shape == 'fan_in'")),
        ("*.D < *.S < *", triples[triples["links"].str.contains(r"b\.S>a\.D.*c\..>b\.S")]),
        ("*, *, *: c.S>b.S b.S>a.S", triples.query("links == 'b.S>a.S c.S>b.S'")),
    ]
    with visit(tmp_path / "report.html") as page:
        page.get_by_role("button", name="Two verbs").click()
        for text, expected in searches:
            page.get_by_label("Search motifs").fill(text)
            assert page.get_by_role("status").text_content().startswith(f"{len(expected)} of"), text
            assert set() < set(column(page, 1)) <= set(expected["motif"])
        page.get_by_label("Search motifs").fill("see{negated} < *")
        assert "`verbmotif motifs find` reads more" in page.get_by_role("status").text_content()


def test_examples_with_other_settings(embedded, cli, tmp_path):
    put(embedded, with_predictions(random_stories(1, 15)))
    settings = {"relation": "entity", "particles": True, "skip_participants": True, "window": 4}
    page = write_report(embedded, tmp_path / "r.html", genres=["news"], chains="predicted", **settings)
    check_examples(page, cli, "embedded.db")
    assert "How far back the predicted antecedent is" in page.read_text("utf-8")


def test_examples_are_of_the_chosen_entities(cli, tmp_path):
    batch_motifs(write_files(lives(count=4), tmp_path / "in"), tmp_path / "out", workers=1)
    check_examples(write_report(tmp_path / "out", tmp_path / "r.html", where=["gender=female"]), cli, "out")


def test_the_page_rounds_a_measure_as_the_command_does(counted, tmp_path):
    counted.write(tmp_path / "report.html")
    held = [row[-1].text for row in held_rows(tmp_path / "report.html", "frames")]
    exact = top_motifs(counted.tables[2].path, sort="count", limit=None)["pmi"]
    assert held == [f"{pmi:.2f}" for pmi in exact]


def test_a_report_on_a_large_corpus_says_what_it_leaves_out(counted, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(motif_tables, "MAX_ROWS", 10)
    monkeypatch.setattr(motif_tables, "EXAMPLE_VERBS", 60)
    counted.write(tmp_path / "report.html")
    with visit(tmp_path / "report.html") as page:
        text = page.locator("main").inner_text()
        page.get_by_label("count at least").fill("999")
        for shape in "chain", "fan_in", "fan_out", "triangle":
            page.get_by_role("button", name=shape, exact=True).click()
            assert column(page, 2) == [shape] * 2
    # The rows that are as frequent as the first one left out are the strongest, and not the first in the alphabet.
    (view,) = lxml.html.parse(tmp_path / "report.html").xpath("//template[@id='view-frames']")
    ranked, least = top_motifs(counted.tables[2].path, limit=None), int(view.get("data-least"))
    expected = [*ranked["motif"][ranked["count"] >= least], *ranked["motif"][ranked["count"] == least - 1]]
    assert {row[0].text_content() for row in held_rows(tmp_path / "report.html", "frames")} == set(
        expected[:10]
    )
    for notice in (
        "10 of 10 motifs match. The report holds all with a count of",
        "from a random",
        "1 document.",
    ):
        assert notice in text


def test_corpus_text_stays_text_and_may_be_missing(embedded, visit, tmp_path):
    corpus = "<img src=x onerror=window.ran=1>"
    documents = [story(word, f"{word} S:{word}#1", f"{word} D:{word}#1", genre=word) for word in HOSTILE]
    documents.append(story("all", *(f"{word} S:{word}#1" for word in [*HOSTILE, "\x1b走"])))
    put(embedded, [*documents, replace(story("bare", *CRIME[2:]), text="")], corpus)
    with visit(write_report(embedded, tmp_path / "report.html", note=HOSTILE[0])) as page:
        assert corpus in page.locator("h1").text_content()
        assert "opens on all pairs" in page.locator("#few-notable").inner_text()
        page.locator("tr.row").evaluate_all("rows => rows.forEach(row => row.click())")
        page.wait_for_selector(".examples .passage")
        assert set(page.locator(".examples b").all_text_contents()) >= set(HOSTILE)
        bare = "bare (no text: verbs and arguments only)"
        assert set(page.locator("cite").all_text_contents()) == {*HOSTILE, "all", bare}
        assert "flee he1 … hide he1 " in page.locator(".examples .passage").all_text_contents()
        assert page.locator("img").count() == 0
    with visit(draw_document(embedded, "all", tmp_path / "all.html")) as page:
        assert page.locator("#text b").all_text_contents()[:-1] == HOSTILE
        assert set(HOSTILE[2:]) <= set(page.locator("#diagram text").all_text_contents())
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_a_corpus_without_verbs_still_gets_its_pages(embedded, visit, tmp_path):
    put(embedded, [story("empty")], "empty")
    with visit(write_report(embedded, tmp_path / "empty.html", "empty")) as page:
        assert page.get_by_role("status").text_content() == "0 of 0 motifs match."
    with visit(draw_document(embedded, "empty", tmp_path / "document.html", "empty")) as page:
        assert page.locator("h1").text_content() == "empty"


@pytest.fixture
def judged(embedded):
    """Ports: police 0, thief 1, they 2, him 3, he 4, he 5, it 6."""
    predicted = [Edge(2, 0, probability=0.9), Edge(4, 1, probability=0.6), Edge(6, 5, probability=0.4)]
    put(embedded, [story("crime", *CRIME, predicted=predicted, resolver="a model")])
    return embedded


def test_a_document_shows_its_chains_and_judges_predictions(judged, visit, tmp_path):
    with visit(draw_document(judged, "crime", tmp_path / "crime.html")) as page:
        assert page.locator(".legend b").all_text_contents() == [
            "1 right",
            "1 same entity",
            "1 wrong",
            "3 missed",
        ]
        arcs = ("right-2", "same-entity-4", "wrong-6", "missed-3", "missed-4", "missed-5", "chain-2-edge-5")
        assert [page.locator(f"#{name} path").count() for name in arcs] == [1] * len(arcs)
        page.locator("#text mark").first.hover()
        assert page.locator("#text mark:not(.faded)").all_text_contents() == ["police1", "they1"]
        assert page.locator("#diagram .faded text").all_text_contents() == ["thief", "him", "he", "he"]


def test_show_prints_a_part_and_draws_images(judged, cli, tmp_path):
    show = ("show", "crime", "--db", "embedded.db")
    lines = cli(*show, "--start", 2, "--limit", 2).stdout.splitlines()
    assert lines[:2] == ["*flee* [he]1", "*hide* [he]1"]
    assert lines[-1] == "0 right, 1 same entity, 0 wrong, 2 missed"
    assert cli(*show, "--min-probability", 1).stdout.splitlines()[-1].startswith("0 right, 0 same entity")
    for suffix, signature in (("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")):
        cli(*show, "--start", 1, "--out", f"crime.{suffix}")
        assert (tmp_path / f"crime.{suffix}").read_bytes().startswith(signature)
    assert "has 5 verbs" in cli(*show, "--start", 5, status=1).stderr
    assert ".png, .svg" in cli(*show, "--out", "crime.doc", status=1).stderr


def test_a_png_that_could_not_be_read_is_refused(embedded, cli):
    put(embedded, [story("long", *["rain"] * 5000)])
    show = ("show", "long", "--db", "embedded.db", "--limit", 5000, "--out", "long.png")
    assert "lower --limit" in cli(*show, status=1).stderr
