"""A real `verbmotif serve` for tests, and the corpora that it shows."""

import http.client
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit

import lxml.html
import psutil
from builders import put, random_stories, story, with_predictions

from verbmotif import Graph
from verbmotif.explorer.address import Address
from verbmotif.explorer.answering import Request, answer

HOSTILE = [
    "</textarea><script>window.ran=1</script>",
    '"><img/src=x/onerror=window.ran=1>',
    "=1+1",
    "$(id);'`",
]
CRIME = ("arrest S:police#p D:thief#t", "charge S:they#p D:him#t", "convict D:him#t", "rain S:it")
# It would take days, and needs no memory.
ENDLESS = (
    "MATCH (a:Verb), (b:Verb), (c:Verb), (d:Verb), (e:Verb) "
    "WHERE a.idx + b.idx + c.idx + d.idx + e.idx < 0 RETURN count(*) AS endless"
)


def fill(db):
    crimes = [story(f"crime-{n}", *CRIME, genre="news" if n < 3 else "talk") for n in range(5)]
    novel = story("novel", *["walk S:she#1"] * 300, "marry S:she#1", "leave S:she#1", *["walk S:he#2"] * 99)
    clauses = [f"{word} S:{word}#1" for word in HOSTILE]
    hostile = [story(word, *clauses, genre=word) for word in HOSTILE]
    with Graph(db) as graph:
        put(graph, with_predictions([*random_stories(1, 8), *crimes, novel]), "stories")
        put(graph, hostile, "-hostile")
    return str(db)


@contextmanager
def serving(db):
    """The address, and the server's process. It must end quietly."""
    command = [sys.executable, "-m", "verbmotif", "serve", "--db", str(db), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip(), process
        finally:
            process.terminate()
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 0 and "Traceback" not in said and "Warning" not in said, said


def ask(address, path, method="GET", **headers):
    """A connection that waits for its answer."""
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)
    url = urlsplit(address)
    headers = {"Cookie": f"verbmotif-{url.port}={url.query.partition('=')[2]}"} | headers
    connection.request(
        method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    return connection


def get(address, path, method="GET", **headers):
    with closing(ask(address, path, method, **headers)) as connection:
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


@contextmanager
def watched(tab, address, process, db):
    tab.request.get(address.replace("/?", "/static/page.css?"))
    address = address.partition("?")[0]
    tab.trouble.clear()
    tab.asked.clear()
    tab.db, tab.server = db, psutil.Process(process.pid)
    tab.open = lambda page, /, **fields: tab.goto(f"{address}{page}?{urlencode(fields)}")
    yield tab
    tab.evaluate("0")  # Playwright hears of events only while it is called.
    assert tab.trouble == []
    assert [url for url in tab.asked if not url.startswith(address)] == []


def follow(page, target, key=None):
    """Click on it, or press a key there, and wait for the next page."""
    with page.expect_navigation():
        target.press(key) if key else target.click()


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def total(page):
    return int(page.locator("#total").text_content())


def reply(db, link):
    parts = urlsplit(link)
    page, _, csv = parts.path[1:].partition(".")
    return answer(Request(str(db), Address(page, parse_qsl(parts.query)), bool(csv)))


def view(db, link):
    return lxml.html.fromstring(reply(db, link).body.decode())


def text(page, selector):
    return " ".join(" ".join(found.text_content().split()) for found in page.xpath(selector))
