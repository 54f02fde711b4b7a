"""How long the named queries about one verb take on a loaded corpus.

Each is run for the most frequent verb and for rarer ones, and set against a query that reads every edge.

python benchmarks/generator.py generated --verbs 2000000
verbmotif load generated --db DB --corpus bench
python benchmarks/questions.py --db DB --corpus bench
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial

from verbmotif.api.graph import Graph
from verbmotif.api.motifs.occurrences import find_motif
from verbmotif.api.queries import query
from verbmotif.motifs.search.questions import questions

RANKS = (1, 100, 1000)
TIMEOUT = 300


def timed(run: Callable[[], object], repeats: int) -> tuple[float, float]:
    """Median seconds on the clock and on this process's CPU, which leaves out a server's."""
    times = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        run()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    walls, cpus = zip(*times, strict=True)
    return statistics.median(walls), statistics.median(cpus)


def main(db: str, corpus: str, repeats: int) -> None:
    with Graph(db) as graph:
        ask = partial(query, graph, corpus=corpus, timeout=TIMEOUT)
        frequent = ask("verbs", {"limit": max(RANKS)})
        verbs = frequent.iloc[[rank - 1 for rank in RANKS if rank <= len(frequent)]]
        scan, cpu = timed(partial(ask, "role-changes"), 1)
        print(
            f"{ask('documents')['verbs'].sum():,} verbs; reading every edge takes {scan:.2f} s ({cpu:.2f} CPU)"
        )
        print(
            f"{'seconds (CPU), share of that':30}"
            + "".join(f"{n:>14,} occurrences" for n in verbs["occurrences"])
        )
        runs = {
            name: lambda verb, name=name: ask(name, {"verb": verb})
            for name, question in questions().items()
            if "verb" in question.samples
        }
        runs["motifs find VERB.D < *"] = lambda verb: find_motif(graph, f"{verb}.D < *", corpus, limit=20)
        for name, run in runs.items():
            times = [timed(partial(run, verb), repeats) for verb in verbs["verb"]]
            cells = (f"{wall:.2f} ({cpu:.2f}) {wall / scan:5.0%}" for wall, cpu in times)
            print(f"{name:30}" + "".join(f"{cell:>26}" for cell in cells), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True)
    parser.add_argument("--corpus", default="bench")
    parser.add_argument("--repeats", type=int, default=3)
    main(**vars(parser.parse_args()))
