"""How much longer an answer takes on a large corpus than on a small one. The aim is at most 1.5 times.

    python benchmarks/answers.py LARGE_DB SMALL_DB [--large-corpus X --small-corpus Y]

Whole commands are timed, imports and all, with a cache of their own that starts empty.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from measure import Measurement, verbmotif

from verbmotif import Graph

RUNS = 3
RARE_USES = 100

_VERBS = """
    MATCH (d:Document) WHERE d.corpus = $corpus MATCH (d)-[:HAS_VERB]->(v:Verb) WHERE v.frame = 'SD'
    RETURN v.lemma AS lemma, count(*) AS uses ORDER BY uses DESC, lemma
"""


def compare(
    large: str | Path, small: str | Path, large_corpus: str | None = None, small_corpus: str | None = None
) -> dict[str, float]:
    """Prints a row for each question as it is measured, and returns the ratios of the best times."""
    sides = [_commands(large, large_corpus), _commands(small, small_corpus)]
    ratios = {}
    print(f"{'':34}{'large':>8}{'small':>8}{'ratio':>7}{'of CPU':>7}   first call on the large one")
    with tempfile.TemporaryDirectory() as caches:
        for question in sides[0]:
            runs: list[list[Measurement]] = [[], []]
            for run in range(RUNS + (not question.startswith("find"))):
                for side, commands in enumerate(sides):
                    # A search must be quick before anything is kept.
                    with _cache(Path(caches, f"{question} {run}" if question.startswith("find") else "kept")):
                        runs[side].append(verbmotif("motifs", *commands[question]))
            wall, cpu = (
                [min(map(attrgetter(kind), of[-RUNS:])) for of in runs] for kind in ("seconds", "cpu_seconds")
            )
            ratios[question] = wall[0] / wall[1]
            times = f"{wall[0]:6.2f} s{wall[1]:6.2f} s{ratios[question]:7.2f}{cpu[0] / cpu[1]:7.2f}"
            print(f"{question:34}{times} {runs[0][0]}", flush=True)
        size = sum(path.stat().st_size for path in Path(caches, "kept").rglob("*") if path.is_file())
    print(f"the cache holds {size / 2**20:.0f} MB")
    return ratios


def _commands(db: str | Path, corpus: str | None) -> dict[str, list[object]]:
    """About the corpus's commonest transitive verb, and one with a hundred such uses or as near as it has."""
    with Graph(db) as graph:
        corpus = corpus or graph.corpora()[0]
        verbs = graph.query(_VERBS, {"corpus": corpus})
    common, rare = verbs["lemma"][0], verbs["lemma"][(verbs["uses"] - RARE_USES).abs().idxmin()]
    questions: dict[str, list[object]] = {
        "find, a common verb, nothing kept": ["find", f"{common} < *", "--limit", 20],
        "find, a rare verb, nothing kept": ["find", f"* < {rare}", "--limit", 20],
        "top --verb": ["top", "--verb", common],
        "narrative": ["narrative", f"{common}.S"],
        "similar": ["similar", common],
    }
    return {name: [*words, "--db", db, "--corpus", corpus] for name, words in questions.items()}


@contextmanager
def _cache(folder: Path) -> Iterator[None]:
    before = dict(os.environ)
    os.environ["VERBMOTIF_CACHE"] = str(folder)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("large", "small", "--large-corpus", "--small-corpus"):
        parser.add_argument(name)
    compare(**vars(parser.parse_args()))
