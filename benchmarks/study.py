"""The study of 25 million words, behind docs/findings.md. Run it again to go on after an interruption.

    python benchmarks/study.py DATA WORK [--parts NAME ...]

DATA holds texts/ and ontogum/. Each part runs in a process of its own. It leaves a table in WORK, and its time and
memory in `legs.jsonl`. The parts `earlier-*` read as release 0.2.0 did, with its model from this repository's history.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import study_cloze
import study_costs
import study_resolving
from measure import legs, watched
from study_counts import KINDS

from verbmotif.support.files import atomic_write

EARLIER_MODEL = "29c34def193157fd3cbdec57324fb536a92d7337:learning/resolver/data/bundled.zip"
VERBMOTIF = [sys.executable, "-m", "verbmotif"]
ANALYSES = {
    part.__name__: part
    for part in (
        study_cloze.cloze,
        study_cloze.shared_cloze,
        study_resolving.ranker,
        study_resolving.resolver,
        study_costs.neo4j,
        study_costs.sample,
    )
}
PARTS = [*KINDS, *(f"earlier-{kind}" for kind in KINDS), *ANALYSES, "tenth", "bare", "costs"]
ANALYSES["costs"] = study_costs.costs


def command(part, data, work):
    if part in KINDS:
        stored = ["--db", work / "texts.db", "--corpus", part]
        return [*VERBMOTIF, "run", data / "texts" / KINDS[part], *stored, "--out", work / part]
    if part == "tenth":
        return [*VERBMOTIF, "run", work / "sample", "--db", work / "tenth.db", "--out", work / part]
    if part == "bare":
        return [sys.executable, study_costs.__file__, work / "sample"]
    if part in ANALYSES:
        return [sys.executable, __file__, data, work, "--here", part]
    kind, cache, model = part.removeprefix("earlier-"), work / part / "motifs-work", work / "earlier.zip"
    model.write_bytes(subprocess.check_output(["git", "show", EARLIER_MODEL], cwd=Path(__file__).parent))
    cache.mkdir(parents=True, exist_ok=True)
    # Both settings have the same trees.
    for trees in (work / kind).glob("motifs-work/parses-*"):
        if not (cache / trees.name).exists():
            os.link(trees, cache / trees.name)
    earlier = ["--resolve", "--model", model, "--arguments", "basic", "--no-particles", "--merge-negated"]
    return [*VERBMOTIF, "motifs", "batch", data / "texts" / KINDS[kind], *earlier, "--out", work / part]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "--parts", nargs="+", choices=PARTS, default=PARTS, metavar="NAME", help=" ".join(PARTS)
    )
    parser.add_argument(
        "--here", choices=ANALYSES, metavar="NAME", help="Do just this analysis, in this process."
    )
    arguments = parser.parse_args()
    data, work, log = arguments.data, arguments.work, arguments.work / "legs.jsonl"
    work.mkdir(parents=True, exist_ok=True)
    if arguments.here:
        table = ANALYSES[arguments.here](data, work)
        with atomic_write(work / f"{arguments.here}.csv") as partial:
            table.to_csv(partial, index=False)
        return
    for part in arguments.parts:
        if not any(leg["done"] for leg in legs(log, part)):
            watched(command(part, data, work), log, part)
        minutes, peak = (
            sum(leg["cpu"] for leg in legs(log, part)) / 60,
            max(leg["mb"] for leg in legs(log, part)),
        )
        print(f"\n{part}: {minutes:.1f} CPU minutes, {peak} MB", flush=True)
        if part in ANALYSES:
            print(pd.read_csv(work / f"{part}.csv").round(3).to_string(index=False), flush=True)


if __name__ == "__main__":
    main()
