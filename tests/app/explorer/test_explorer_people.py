"""Raw lives with extended ports, as a new user meets them: people, comparisons, documents and the report."""

import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from serving import follow, link, serving, text, total, view, watched

import verbmotif
from verbmotif.support import wording

ROOT = Path(__file__).parents[3]
TALK = (
    'Ann Holt met Tom Reed in the garden. She smiled.\n\n"I love the roses," said Ann.\n\n'
    '"You planted them," said Tom. He picked one, and he gave it to her.'
)
NAMES = [
    f"{given} {surname}"
    for surname in ["Lane", "Price", "Ross", "Hill", "Ward", "Cole"]
    for given in ("Mary", "John")
]
LONG = " ".join(
    f"Jane Poole counterbalanced the {thing}. She internationalized it." for thing in ["ledger"] * 90
)
# Whether any word of these elements lies on two lines.
BROKEN = """(elements) => elements.flatMap((element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\w+/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
})"""


@pytest.fixture(scope="module")
def out(parser, tmp_path_factory):
    """The documents' ids are numbers."""
    top, rows = tmp_path_factory.mktemp("lives"), []
    for number, name in enumerate(NAMES):
        own, deed = ("She", "married a sailor in") if number % 2 == 0 else ("He", "founded a school in")
        deeds = "".join(f" {own} {deed} {town}." for town in ("Leeds", "York", "Bath")[: 2 + number % 3])
        life = f"{name} was born in Hull.{deeds}\n\n{own} wrote a book and published it. {own} died in York."
        life += f"\n\nCarl Dunn{'abcdefghijkl'[number]} was arrested and charged."
        rows.append(
            (100 + number, name, 1800 + 10 * number, "Ames | Bell" if number < 6 else "Carr; Dunn", life)
        )
    rows += [(7, "In the garden", 1900, None, TALK), (8, "The ledger", 1901, None, LONG)]
    pd.DataFrame(rows, columns=["id", "title", "year", "author", "text"]).to_csv(
        top / "lives.csv", index=False
    )
    with verbmotif.Graph(top / "lives.db") as graph:
        verbmotif.run(graph, top / "lives.csv", out=top / "out", ports="extended", workers=1)
        graph.load(verbmotif.Document("other", genre="news", verbs=[verbmotif.Verb("rain")]), "other")
    return top / "out"


@pytest.fixture(scope="module")
def explorer(out):
    with serving(db := out.parent / "lives.db") as started:
        yield *started, db


@pytest.fixture
def page(tab, explorer):
    with watched(tab, *explorer):
        yield tab


@contextmanager
def sized(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    yield
    page.set_viewport_size({"width": 1280, "height": 720})


def main_paths(page):
    page.open("people")
    page.get_by_label("Name").fill("holt")
    follow(page, page.get_by_label("Name"), "Enter")
    assert total(page) == 1
    follow(page, link(page, "Ann Holt"))
    assert (
        "Ann" in page.locator("#aliases").inner_text() and "Tom Reed" in page.locator("#company").inner_text()
    )
    assert page.locator(".timeline .event").all_inner_texts()[:3] == ["meet.S", "smile.S", "love.S"]
    assert "give.P" in page.locator("#undergoes").inner_text()
    follow(page, link(page, "love.S"))

    assert (
        page.locator("h1").inner_text() == "In the garden"
        and "1900" in page.locator("#metadata").inner_text()
    )
    paragraphs = page.locator(".line p").evaluate_all(
        """(all) => all.map((one) => {
        const copy = one.cloneNode(true);
        copy.querySelectorAll("sub, .who, .speaker").forEach((part) => part.remove());
        return copy.textContent.trim().replace(/\\s+/g, " ");
    })"""
    )
    assert paragraphs == TALK.split("\n\n")
    assert page.locator(".speaker").all_inner_texts() == ["Ann Holt", "Tom Reed"]
    assert page.locator("#here .who").all_inner_texts() == ["Ann Holt"]

    page.open("search", q="*.S < *.P(to)")
    assert "Ann Holt" in page.locator("summary .who").all_inner_texts()

    follow(page, link(page, "Compare"))
    page.get_by_label("First group, condition 1").select_option(label="gender: female")
    page.get_by_label("First group, condition 2").select_option(label="author: Ames | Bell (6)")
    page.get_by_label("Second group, condition 1").select_option(label="gender: male")
    follow(page, page.get_by_role("button", name="Compare"))
    row = page.locator("tbody tr", has_text="marry.S")
    assert row.locator("a.count").all_inner_texts() == ["8"] and row.locator("circle").is_visible()
    assert row.locator("circle").bounding_box()["x"] > row.locator(".even").bounding_box()["x"]
    follow(page, row.locator("a.count"))
    assert total(page) == 8 and set(page.locator(".source").all_inner_texts()) == set(NAMES[:6:2])
    # What narrowed that one search goes no further.
    follow(page, link(page, "Compare"))
    assert urlsplit(page.url).query == ""

    follow(page, link(page, "Trend"))
    page.get_by_label("Event or motif").fill("founded.S")
    page.get_by_label("By", exact=True).select_option("year")
    page.get_by_label("In steps of").fill("50")
    follow(page, page.get_by_role("button", name="Draw"))
    assert page.locator("tbody td:first-child").all_inner_texts() == ["1800", "1850", "1900"]
    assert page.locator(".trend img").evaluate("(image) => image.naturalWidth") > 300

    follow(page, link(page, "Documents"))
    page.get_by_label("Title").fill("john")
    page.get_by_label("Text").fill("school in  BATH")
    follow(page, page.get_by_role("button", name="Find"))
    assert page.locator("tbody a").all_inner_texts() == ["John Cole", "John Hill", "John Lane", "John Ross"]

    page.open("search", q="marry.S < marry.S", document="100")
    page.get_by_role("button", name="Cypher").click()
    follow(page, link(page, "Edit it in the console"))
    assert page.locator("tbody td").all_inner_texts()[0] == "100" and total(page) == 1
    page.open("cypher", query="document-graph", **{"p.document": "100"})
    rows = total(page)
    page.get_by_role("button", name="Cypher").click()
    follow(page, link(page, "Edit it in the console"))
    assert total(page) == rows > 0


def test_the_main_paths(page):
    main_paths(page)


@pytest.mark.slow
def test_the_main_paths_on_neo4j(tab, out, empty_neo4j):
    with verbmotif.Graph(empty_neo4j) as graph:
        graph.load(out, "texts", workers=1)
    with serving(empty_neo4j) as started, watched(tab, *started, empty_neo4j):
        main_paths(tab)


@pytest.mark.parametrize(
    ("name", "field", "label"),
    [("search", "q", "Motif"), ("people", "containing", "Name"), ("sketch", "verb", "Verb")],
)
def test_back_shows_the_earlier_form(page, name, field, label):
    page.open(name, **{field: "marry"})
    page.get_by_label(label, exact=True).fill("die")
    page.get_by_text("Settings", exact=True).click()
    page.get_by_label("Chains").select_option("predicted")
    follow(page, page.get_by_label(label, exact=True), "Enter")
    page.go_back()
    assert [page.get_by_label(own, exact=True).input_value() for own in (label, "Chains")] == ["marry", ""]


def test_single_verbs_heed_the_filters_and_any_form_finds_them(page):
    page.open("search", q="publish.D")
    assert total(page) == 12
    page.open("search", q="publish.D", animacy="animate")
    assert total(page) == 0
    follow(page, link(page, "animacy: animate"))
    assert total(page) == 12
    page.open("sketch", where="gender=male")
    assert "found" in (verbs := page.locator(".words a").all_inner_texts()) and "marry" not in verbs
    page.open("search", q="born")
    assert total(page) == 12 and "'born' is read as the verb 'bear'" in page.locator(".note").inner_text()
    page.open("search", q="marry.S < wrrite")
    follow(page, page.locator(".note").get_by_role("link", name="write"))
    assert (page.get_by_label("Motif").input_value(), total(page)) == ("marry.S < write", 6)
    page.open("sketch", verb="smile")
    assert (
        "1 use " in page.locator(".title p").inner_text() + " "
        and "too little" in page.locator(".note").inner_text()
    )
    page.wait_for_selector("[aria-busy]", state="detached")


def test_a_ranking_counts_the_documents_that_have_the_link(page):
    page.open("motifs")
    follow(page, page.locator("thead").get_by_role("link", name="Documents"))
    counts, documents = (
        list(map(int, page.locator(f"tbody td:nth-child({n})").all_inner_texts())) for n in (2, 3)
    )
    assert documents == sorted(documents, reverse=True) and all(map(int.__le__, documents, counts))


@pytest.mark.parametrize("width", [1280, 820, 360])
def test_no_word_is_broken_and_no_label_overlaps(page, width):
    with sized(page, width):
        page.open("search", q="counterbalance < * < * < *")
        assert total(page) and page.locator("summary > span:not(.source)").evaluate_all(BROKEN) == []
        page.open("sketch", verb="internationalize")
        page.wait_for_selector("[aria-busy]", state="detached")
        boxes = [part.bounding_box() for part in page.locator("#role-S .events :is(a, .centre)").all()]
        assert len(boxes) == 5
        for one, other in ((a, b) for a in boxes for b in boxes if a["x"] < b["x"]):
            assert one["x"] + one["width"] <= other["x"] + 0.5
        for name, fields in {
            "people": {},
            "person": {"name": "Ann"},
            "trend": {"q": "die", "by": "year"},
        }.items():
            page.open(name, **fields)
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_following_a_person_keeps_the_place(page):
    with sized(page, 1200):
        page.open("document", name="8")
        page.mouse.wheel(0, 400)
        page.wait_for_function("scrollY >= 400")
        before = page.locator("#line-70").bounding_box()["y"]
        follow(page, page.locator("#entities a").first)
        assert "Jane Poole" in page.locator("#events h2").inner_text()
        assert abs(page.locator("#line-70").bounding_box()["y"] - before) < 30
        follow(page, link(page, "Profile"))
        assert page.locator("h1").inner_text() == "Jane Poole"


def test_schemas_name_their_people_and_leave_the_settings_alone(page):
    page.open("schemas", verb="arrest")
    assert re.search(r"PERSON \(\d+\), Carl Dunna", page.locator(".schema thead").inner_text())
    follow(page, page.locator(".schema .count").first)
    follow(page, link(page, "Motifs"))
    assert "relation" not in page.url
    page.open("schemas", where="document=7")
    assert "at least 3 documents" in page.locator(".empty").inner_text()
    follow(page, link(page, "Allow ties from a single document"))
    assert "Allow ties" not in page.locator("#results").inner_text()


def test_no_page_is_blank_and_no_filter_is_left_over(page):
    page.open("documents", corpus="other", genre="news")
    page.locator(".corpus summary").click()
    follow(page, link(page, "texts"))
    assert total(page) == 14
    page.open("documents", genre="news")
    assert total(page) == 14 and "that filter is taken off" in page.locator(".note").inner_text()
    for name, fields in {"search": {"q": "die"}, "motifs": {}, "people": {}}.items():
        page.open(name, page=99, **fields)
        assert "there is no page 99" in page.locator(".note").inner_text()
        assert page.locator("tbody tr, .concordance details").count()


def test_a_drawing_that_is_cut_off_says_of_what(page):
    page.open("cypher", query="MATCH (v:Verb)-[e:HAS_PORT]->(p:Port) RETURN v, e, p", view="graph")
    said = page.locator("#drawn").inner_text()
    drawn = [page.locator(f".network .{part}").count() for part in ("node", "arrow")]
    assert re.match(rf"Drawn are {drawn[0]} of \d+ nodes, and the {drawn[1]} of 500 edges", said)
    assert "only of the first 500 rows" in said


def test_the_report_opens_with_people_and_sentences(tab, out):
    tab.trouble.clear()
    tab.goto((out / "report.html").as_uri())
    assert tab.locator("h2").all_inner_texts()[:3] == [
        "The main people",
        "The most telling motifs",
        "How far to trust it",
    ]
    assert (
        "14 documents" in tab.locator("#read").inner_text()
        and "Mary Lane" in tab.locator("#read").inner_text()
    )
    assert "Jane Poole\tfemale" in tab.locator("#people tbody tr").first.inner_text()
    telling = tab.locator(".telling article", has_text="write.S < publish.S")
    assert telling.locator(".passage").count() == 2 and telling.locator(".who").first.inner_text() in NAMES
    assert "F1 0.7" in tab.locator("#methods").inner_text()
    tab.locator("tr.row").first.click()
    tab.wait_for_selector(".examples .passage")
    assert tab.trouble == []


def rows_behind(db, address):
    """On all pages of the result."""
    page = view(db, address)
    rows = len(page.xpath("//*[contains(@class, 'concordance')]/details | //a[contains(@class, 'event')]"))
    return rows + sum(rows_behind(db, more) for more in page.xpath("//a[@rel='next']/@href"))


@pytest.mark.slow
def test_every_number_that_can_be_clicked_opens_so_many_rows(out):
    """From each kind of page, with and without settings, and on through the numbers of what they open."""
    pages = [
        "/people?containing=ann",
        "/people?containing=poole&where=year>1850&negated=yes",
        "/groups?first=gender=female&second=gender=male&verb=marry&verb=marry",
        "/groups?first=year<1850&second=year>=1850&unit=motifs&min-count=12",
        "/groups?first=gender=female&second=main=false&unit=threads&min-count=6&window=3",
        "/trend?q=die.S&by=author",
        "/trend?q=write+<+*&by=year&step=100&where=main=true",
        "/trend?q=write&by=gender",
        "/motifs?min-documents=7&merge-frames=1&animacy=animate",
        "/motifs?order=3&min-documents=7",
        "/sketch?verb=pick",
        "/sketch?verb=publish&where=gender=male&limit=1",
        "/schemas?verb=write&size=2",
        "/search?q=*.S+<+die&sample=2&where=year<1830",
        "/document?name=7",
        "/documents",
    ]
    opened, kinds = set(), set()
    for address in pages:
        page = view(out, address)
        assert text(page, "//*[@role='alert']") == "", address
        for number in page.xpath(
            "//*[@id='results']//a[@href][not(ancestor::*[contains(@class, 'passage')])]"
        ):
            shown = number.xpath("normalize-space((.|*[@class='number'])[last()])").replace(",", "")
            if shown.isdecimal() and (target := number.get("href")) not in opened:
                assert rows_behind(out, target) == int(shown), target
                opened.add(target)
                kinds.add(urlsplit(address).path)
                pages += [target] * target.startswith("/person")
    assert (
        len(opened) > 50
        and {"/people", "/person", "/groups", "/trend", "/motifs", "/sketch", "/schemas"} < kinds
    )


def test_advice_is_neither_a_flag_nor_what_was_just_done(out, monkeypatch):
    monkeypatch.setattr(wording, "_reader", "browser")
    messages = [
        line.strip()
        for path in (ROOT / "motifs").rglob("*.py")
        for line in re.findall(r'"([^"\n]*[a-z] --[a-z][^"\n]*)"', path.read_text())
    ]
    assert len(messages) > 15
    assert [said for said in map(wording.respelled, messages) if "--" in re.sub("`[^`]*`", "", said)] == []
    page = view(out, "/search?q=smile+<+die&relation=entity&window=20")
    assert "link any two" not in text(page, "//*[@class='empty']")
    page = view(out, "/sketch?verb=zzzz")
    assert parse_qs(urlsplit(page.xpath("//*[@class='note']/a[.='Sketch']/@href")[0]).query) == {}


def test_serve_warns_of_a_store_that_is_not_there(cli, monkeypatch):
    monkeypatch.setattr(
        "verbmotif.explorer.server.create_server", lambda *_, **__: type("Idle", (), {"run": list})
    )
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert re.match(
        "warning: .*lievs.db", cli("serve", "--db", "lievs.db", "--port", 0, "--no-browser").stderr
    )
