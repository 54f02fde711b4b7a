"""Fit the default model and the thesis's best setting in one run, and score both.

python benchmarks/resolver_speed.py TRAIN TEST [--preset boosted ...]
"""

import argparse
import json
import tempfile
from pathlib import Path

from measure import verbmotif


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument(
        "--preset", action="append", default=["thesis", "default"], help="one more to measure"
    )
    arguments = parser.parse_args()
    fits = {}
    with tempfile.TemporaryDirectory() as folder:
        store, model = ("--db", Path(folder, "store.db")), Path(folder, "model.zip")
        for corpus in ("train", "test"):
            verbmotif("load", getattr(arguments, corpus), *store, "--corpus", corpus)
        for preset in arguments.preset:
            fits[preset] = verbmotif(
                "train", *store, "--corpus", "train", "--preset", preset, "--model", model
            )
            scored = verbmotif("evaluate", *store, "--corpus", "test", "--model", model, "--format", "json")
            scores = json.loads(scored.output)
            shown = "  ".join(
                f"{key} {scores[key]:.3f}" for key in ("pair_f1", "top1_oracle", "link_f1", "conll_f1")
            )
            print(
                f"{preset:8} {fits[preset]}  {shown}  {model.stat().st_size / 2**20:.0f} MB on disk",
                flush=True,
            )
    thesis, default = fits["thesis"], fits["default"]
    print(
        f"the default fits {thesis.seconds / default.seconds:.1f} times as fast as thesis, "
        f"and {thesis.cpu_seconds / default.cpu_seconds:.1f} times by CPU time"
    )


if __name__ == "__main__":
    main()
