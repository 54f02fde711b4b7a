"""A real `verbmotif serve` for tests, and the corpora that it shows."""

import http.client
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from builders import put, random_stories, story, with_predictions

from verbmotif import Graph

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
