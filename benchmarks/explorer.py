"""How long the explorer's pages take, from the request to the last byte, on a real server.

verbmotif run texts/ --out out --db DB
python benchmarks/explorer.py --db DB

The first time of a page finds in the cache only what `run` has left there, if nobody has asked the store before.
"""

import argparse
import http.client
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from urllib.parse import urlencode, urlsplit

import psutil

import verbmotif


def views(db: str, corpus: str | None) -> dict[str, tuple[str, dict[str, object]]]:
    with verbmotif.Graph(db) as graph:
        documents = verbmotif.list_documents(graph, corpus)
        verbs = verbmotif.query(graph, "verbs", {"limit": 100}, corpus=corpus)["verb"]
        person = verbmotif.list_people(graph, corpus)["person"][0]
    women, men = ([f"gender={gender}", "main=true"] for gender in ("female", "male"))
    name, length = documents.loc[documents["verbs"].idxmax(), ["document", "verbs"]]
    print(f"{len(documents):,} documents with {documents['verbs'].sum():,} verbs; the longest has {length:,}")
    frequent, rarer = verbs.iloc[0], verbs.iloc[-1]
    motifs = [f"{rarer}.S < *", f"{frequent}.S < *", "*.D < *.S", f"{rarer}.S < *.S < *.S", f"{frequent}.S"]
    return {
        **{f"search {motif}": ("search", {"q": motif}) for motif in motifs},
        "a sample of 50 of * < *": ("search", {"q": "* < *", "sample": 50}),
        **{f"sketch of {verb}": ("sketch", {"verb": verb}) for verb in (rarer, frequent)},
        "the longest document, in its middle": ("document", {"name": name, "at": length // 2}),
        "ranked motifs": ("motifs", {}),
        f"verbs like {rarer}": ("similar", {"verb": rarer}),
        "schemas": ("schemas", {}),
        "people": ("people", {}),
        "people, by a name": ("people", {"containing": "mary"}),
        f"the profile of {person}": ("person", {"name": person}),
        "the sentences of one of their events": (
            "search",
            {"q": f"{frequent}.S", "this-where": f"entity.person={person}"},
        ),
        "women against men": ("groups", {"first": women, "second": men}),
        "the same, by motifs": ("groups", {"first": women, "second": men, "unit": "motifs"}),
        "the sentences of a row": (
            "search",
            {"q": f"{rarer}.S", "this-where": women, "this-modality": "actual"},
        ),
        "a trend by gender": ("trend", {"q": f"{rarer}.S", "by": "gender"}),
        **(
            {"a trend by year": ("trend", {"q": f"{rarer}.S", "by": "year", "step": 50})}
            if "year" in documents
            else {}
        ),
        "documents": ("documents", {}),
        "documents, by their text": ("documents", {"text": "nobel prize"}),
        "a named query": ("cypher", {"query": "what-next", "p.verb": rarer}),
    }


def timed(server: psutil.Process, address: str, path: str) -> tuple[float, float]:
    """Seconds on the clock and on the CPU of the server and its workers, which leaves out a Neo4j server's."""
    wall, cpu = time.perf_counter(), _cpu(server)
    with closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request("GET", f"{path}&{urlsplit(address).query}")
        response = connection.getresponse()
        if b'role="alert"' in response.read() or response.status != 200:
            raise SystemExit(f"{path} shows an error")
    return time.perf_counter() - wall, _cpu(server) - cpu


def _cpu(server: psutil.Process) -> float:
    # The third and fourth are of children that have ended.
    return sum(sum(process.cpu_times()[:4]) for process in (server, *server.children()))


def main(db: str, corpus: str | None, repeats: int) -> None:
    asked = views(db, corpus)
    command = [sys.executable, "-m", "verbmotif", "serve", "--db", db, "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as cache:
        server = psutil.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | {"VERBMOTIF_CACHE": cache}
        )
        try:
            address = server.stdout.readline().strip()
            # The start of the workers is no part of any page.
            timed(server, address, f"/documents?{urlencode({'corpus': corpus or ''})}")
            while any(worker.cpu_percent(0.5) for worker in server.children()):
                pass
            print(f"{'seconds (CPU)':40}{'first':>16}{'again':>16}")
            for name, (page, fields) in asked.items():
                path = f"/{page}?{urlencode(fields | {'corpus': corpus or ''}, doseq=True)}"
                first, *again = (timed(server, address, path) for _ in range(1 + repeats))
                times = first, tuple(map(statistics.median, zip(*again, strict=True)))
                print(f"{name:40}" + "".join(f"{wall:9.2f} ({cpu:4.2f})" for wall, cpu in times), flush=True)
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True)
    parser.add_argument("--corpus")
    parser.add_argument("--repeats", type=int, default=3)
    main(**vars(parser.parse_args()))
