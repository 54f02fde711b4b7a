"""A real server. Each page does its job in Chromium, with no console error and no request to anywhere else."""

import csv
import re
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from builders import put, story
from serving import ENDLESS, HOSTILE, ask, fill, follow, get, link, serving, total, watched

import verbmotif
from verbmotif import Graph
from verbmotif.api.graph import store_of
from verbmotif.explorer.address import Address
from verbmotif.explorer.answering import Request
from verbmotif.explorer.workers import GivenUpError, StoppedError, Workers


@pytest.fixture(scope="module")
def explorer(tmp_path_factory):
    db = fill(tmp_path_factory.mktemp("explorer") / "store.db")
    with serving(db) as started:
        yield *started, db


@pytest.fixture
def page(tab, explorer):
    with watched(tab, *explorer):
        yield tab


@pytest.fixture(params=["ladybug", "neo4j"])
def either(request, tab):
    if request.param == "ladybug":
        yield request.getfixturevalue("page")
        return
    db = fill(request.getfixturevalue("empty_neo4j"))
    with serving(db) as started, watched(tab, *started, db):
        yield tab


def until(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow_on_neo4j
def test_search_and_cypher(either):
    """In one test, since each server costs seconds."""
    search(either)
    console(either)
    stopping(either)


def search(page):
    page.open("")
    follow(page, link(page, "*.D < *.S"))
    with Graph(page.db) as graph:
        assert total(page) == len(verbmotif.find_motif(graph, "*.D < *.S", "stories")) > 0
    page.keyboard.press("/")
    page.keyboard.type("arrest.X < *")
    follow(page, page.get_by_label("Motif"), "Enter")
    assert page.locator("[role=alert] pre").text_content() == "  arrest.X < *\n        ^"
    page.get_by_label("Motif").fill("*.D < convict|charge.D")
    follow(page, page.get_by_label("Motif"), "Enter")
    follow(page, page.get_by_label("By verb b").get_by_role("link", name="charge"))
    assert (page.get_by_label("Motif").input_value(), total(page)) == ("*.D < charge.D", 5)
    follow(page, page.get_by_label("By genre").get_by_role("link", name="talk"))
    assert total(page) == 2
    line = page.locator(".concordance details").first
    assert line.locator("summary .verb").all_inner_texts() == ["arrest", "charge"]
    assert line.locator("summary mark").all_inner_texts() == ["police1", "thief2", "they1", "him2"]
    assert len({cell.bounding_box()["x"] for cell in page.locator("summary .verb").all()}) == 2
    line.locator("summary").press("Enter")
    assert "convict him" in line.locator(".passage").inner_text()
    with page.expect_download() as download:
        link(page, "Download CSV").click()
    with download.value.path().open() as rows:
        assert [row["document"] for row in csv.DictReader(rows)] == ["crime-3", "crime-4"]
    page.get_by_role("button", name="Cypher").click()
    follow(page, link(page, "Edit it in the console"))
    assert total(page) == 2


def console(page):
    follow(page, link(page, "what-next"))
    page.wait_for_selector("#p-verb:focus")
    page.keyboard.type("arrest")
    follow(page, page.get_by_label("$verb"), "Enter")
    assert page.locator("tbody td").all_inner_texts() == ["charge", "D", "5"]
    box = page.get_by_label("Cypher or the name of a query")
    box.fill("MATCH (d:Document {name: 'crime-0'})-[e:HAS_VERB]->(v:Verb) RETURN d, e, v")
    page.get_by_label("Show as").select_option("graph")
    follow(page, box, "Control+Enter")
    assert (page.locator(".network .node").count(), page.locator(".network .arrow").count()) == (5, 4)
    follow(page, page.locator(".network .node", has_text="lemma: convict").locator("circle"))
    assert page.locator("h1").inner_text() == "convict"
    page.wait_for_selector("[aria-busy]", state="detached")
    page.open("cypher", query="MATCH (v:Verb) SET v.lemma = 'x'")
    assert "SET is not allowed" in page.get_by_role("alert").inner_text()
    page.open("cypher", query=ENDLESS, timeout=1)
    assert "took more than" in page.get_by_role("alert").inner_text()


def stopping(page):
    before = page.server.children()
    page.get_by_label("Time limit").fill("3000")
    # Playwright would wait for the next page, so the page itself presses Stop once that shows.
    page.evaluate(
        """() => {
        const working = document.querySelector("#working");
        new MutationObserver(() => working.hidden || working.querySelector("button").click())
            .observe(working, {attributes: true});
        setTimeout(() => document.forms[0].requestSubmit());
    }"""
    )
    until(lambda: not all(process.is_running() for process in before))
    if "://" in page.db:
        with Graph(page.db) as graph:
            running = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH 'MATCH' RETURN *"
            until(lambda: graph.query(running).empty)
    assert page.get_by_label("Cypher or the name of a query").input_value() == ENDLESS


def test_motifs_open_their_sentences_with_the_same_settings(page):
    page.open("motifs")
    page.get_by_text("Settings", exact=True).click()
    page.get_by_label("Chains").select_option("predicted")
    page.get_by_label("Window").fill("2")
    page.get_by_label("With the verbs").fill("give")
    page.get_by_label("Tell “give up” from “give”").select_option("no")
    page.get_by_label("Count “not marry” as “marry”").select_option("yes")
    page.get_by_label("Merge frames").check()
    follow(page, page.get_by_role("button", name="Rank"))
    follow(page, link(page, "Count"))
    with Graph(page.db) as graph:
        given = {"chains": "predicted", "window": 2, "verbs": ["give"], "merge_frames": True, "sort": "count"}
        given |= {"particles": False, "merge_negated": True}
        best = verbmotif.top_motifs(graph, "stories", limit=50, **given)
    assert page.locator("tbody code").all_inner_texts() == best["motif"].tolist()
    follow(page, page.locator("a.count").first)
    assert total(page) == best["count"][0]
    assert "predicted chains" in page.locator(".basis").inner_text()
    assert page.locator("summary .probability").count()

    page.open("compare")
    page.get_by_label("First genre").select_option("news")
    page.get_by_label("Second genre").select_option("talk")
    page.get_by_label("With the verbs").fill("convict")
    follow(page, page.get_by_role("button", name="Compare"))
    assert page.locator("a.count").all_inner_texts() == ["3", "2"]


def test_a_sketch_is_walked_and_a_schema_opened(page):
    page.open("sketch", verb="arrest")
    assert page.locator("#role-D").get_by_label("Fillers").inner_text() == "thief 5"
    page.wait_for_selector("#similar .more")
    follow(page, page.locator("#role-D .after .node"), "Enter")
    assert page.locator("h1").inner_text() == "charge"
    assert page.locator("#role-D .node").all_text_contents() == ["arrest.D", "convict.D"]
    page.wait_for_selector("#similar .more")
    follow(page, page.locator("#role-D .before .count"))
    assert (page.get_by_label("Motif").input_value(), total(page)) == ("arrest.D < charge.D", 5)

    page.open("schemas", verb="charge")
    assert page.locator(".schema tbody th").all_inner_texts() == ["arrest", "charge", "convict"]
    assert "thief (5)" in page.locator(".schema thead").inner_text()
    follow(page, page.locator(".schema .count").first)
    assert total(page) == 5


def test_a_long_document_opens_at_an_example(page):
    page.open("search", q="marry < leave")
    page.locator(".concordance summary").click()
    follow(page, link(page, "Read on in novel"))
    assert page.locator(".gold .example").all_inner_texts() == ["marry", "leave"]
    assert 0 < page.locator("#here").bounding_box()["y"] < page.viewport_size["height"]
    assert page.locator(".line .gold").count() == page.locator(".line .predicted").count() < 150
    assert page.locator(".predicted .wrong").count() and not page.locator(".gold .wrong").count()
    here, in_all = (
        sum(map(int, page.locator(f".verdicts td:nth-child({n})").all_inner_texts())) for n in (3, 4)
    )
    assert 0 < here < in_all and "another entity" in page.locator(".verdicts").inner_text()
    follow(page, page.locator("#here mark"))
    assert page.locator("#events h2").inner_text() == "she 302 events"
    assert page.locator("#events code").all_inner_texts()[-3:] == ["walk.S", "marry.S", "leave.S"]
    follow(page, link(page, "← Earlier"))
    assert "Verbs 130 to 279 of 401" in page.locator(".pager").first.inner_text()


def test_corpus_text_stays_text_and_fits_a_narrow_window(page):
    page.set_viewport_size({"width": 360, "height": 700})
    word = HOSTILE[0]
    for name, fields in {
        "search": {"q": "* < *"},
        "motifs": {},
        "sketch": {"verb": word},
        "documents": {},
        "document": {"name": word, "entity": 0},
        "cypher": {"query": f"MATCH (v:Verb {{lemma: '{word}'}}) RETURN v", "view": "graph"},
    }.items():
        page.open(name, corpus="-hostile", **fields)
        page.wait_for_selector("[aria-busy]", state="detached")
        assert word in page.locator("#results").text_content(), name
        assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    page.set_viewport_size({"width": 1280, "height": 720})


def test_it_listens_on_this_machine_only(explorer, cli):
    address, process, _ = explorer
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)
    own = psutil.Process(process.pid)
    sockets = [
        each for one in (own, *own.children()) for each in one.net_connections() if each.status == "LISTEN"
    ]
    assert [tuple(each.laddr) for each in sockets] == [("127.0.0.1", urlsplit(address).port)]
    taken = cli("serve", "--port", urlsplit(address).port, "--no-browser", status=1)
    assert "give another --port" in taken.stderr


def test_only_the_token_opens_it(explorer):
    address, *_ = explorer
    url = urlsplit(address)
    for path in "/", "/documents", "/documents.csv", "/documents?token=wrong", "/documents?token=", "/none":
        for cookie in "", f"verbmotif-{url.port}=wrong", f"verbmotif-1={url.query.partition('=')[2]}":
            response = get(address, path, Cookie=cookie)
            assert response.status == 403 and "novel" not in response.text
            assert not response.getheader("Set-Cookie")
    cookie = get(address, f"/?{url.query}", Cookie="").getheader("Set-Cookie")
    assert "HttpOnly" in cookie
    assert "novel" in get(address, "/documents?corpus=stories", Cookie=cookie.partition(";")[0]).text


def test_other_sites_are_turned_away(explorer):
    address, *_ = explorer
    own = address.partition("/?")[0]
    for headers in (
        {"Host": "elsewhere.invalid"},
        {"Host": "localhost.elsewhere.invalid"},
        {"Host": "127.0.0.1:1@elsewhere.invalid"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
        {"Sec_Fetch_Site": "none", "Sec_Purpose": "prefetch"},
        {"Origin": "null"},
        {"Origin": f"{own}0"},
        {"Referer": f"{own}.elsewhere.invalid/"},
    ):
        for path in "/documents", "/documents.csv":
            response = get(address, path, **headers)
            assert response.status == 403 and "novel" not in response.text, headers
    for headers in (
        {},
        {"Host": "localhost:9"},
        {"Sec_Fetch_Site": "same-origin", "Origin": own, "Referer": address},
    ):
        response = get(address, "/documents", **headers)
        assert "novel" in response.text
    assert "frame-ancestors 'none'" in response.getheader("Content-Security-Policy")
    assert "unsafe" not in response.getheader("Content-Security-Policy")
    assert get(address, "/cypher", "POST").status == 405
    assert get(address, "/static/../server.py").status == 404


def test_a_load_and_an_explorer_take_turns(explorer):
    address, _, store = explorer
    before = Path(store).read_bytes()
    assert "novel" in get(address, "/documents").text
    assert Path(store).read_bytes() == before
    with Graph(store) as graph:
        with store_of(graph).writing():
            assert "A load or another write holds the store" in get(address, "/documents").text
        put(graph, [story("a-new-one", "go")], "new")
    assert "a-new-one" in get(address, "/documents?corpus=new").text


def test_a_slow_query_blocks_no_page_and_a_dead_worker_no_server(explorer):
    address, process, store = explorer

    def busy():
        children = psutil.Process(process.pid).children()
        return [child for child in children if store in [file.path for file in child.open_files()]]

    with closing(ask(address, "/cypher?" + urlencode({"query": ENDLESS, "timeout": 3000}))) as slow:
        until(busy)
        (worker,) = busy()
        assert "novel" in get(address, "/documents").text
        worker.kill()
        page = slow.getresponse().read().decode()
    assert "process that worked on this died" in page and "AS endless</textarea>" in page


def test_work_over_a_limit_is_ended(explorer):
    *_, store = explorer
    request = Request(store, Address("cypher", [("query", ENDLESS)]))
    with closing(Workers()) as workers:
        with pytest.raises(GivenUpError, match="time limit"):
            workers.answer(request, lambda: False, seconds=0.1)
        with pytest.raises(GivenUpError, match="GB of memory"):
            workers.answer(request, lambda: False, memory=1)
    with pytest.raises(StoppedError):
        workers.answer(request, lambda: False)
    # The lock is free again.
    with Graph(store) as graph, store_of(graph).writing():
        pass
