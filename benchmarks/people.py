"""Is each event given to the right person? Scores on gold that others have labelled, and how honest `probability` is.

python benchmarks/people.py SHARED [--model bundled|encoder|FILE] [--out DIR] [--keep]

SHARED has data/people, with a folder for each set, and tools/score_people.py. `--out` keeps the events tables, and
the parses for another run. `--keep` puts a shipped model's figures where `run` finds them for its provenance.
"""

import argparse
import json
import runpy
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

import verbmotif

KEPT = Path(__file__).parents[1] / "learning" / "resolver" / "data" / "accuracy.json"
FIGURES = {
    "novels": ["named_f1", "gender"],
    "passages": ["b3_f1"],
    "pronouns": ["right", "right female", "right male"],
}


def by_probability(scorer, events, gold):
    """For arguments that are no names, the share that is of the person whom most of their entity's names are of."""
    rows = []
    for document, mentions in gold.items():
        pairs, votes = scorer["matched"](events.get(document, []), mentions), defaultdict(Counter)
        for event, mention in pairs:
            votes[event["entity"]][mention["person"]] += len(pairs) if mention["kind"] == "name" else 1
        rows += [
            (float(event["probability"]), votes[event["entity"]].most_common(1)[0][0] == mention["person"])
            for event, mention in pairs
            if mention["kind"] != "name" and event["probability"] and votes[event["entity"]].total() > 1
        ]
    table = pd.DataFrame(rows, columns=["probability", "right"])
    bins = table.groupby(pd.cut(table["probability"], [0, 0.5, 0.7, 0.8, 0.9, 1]), observed=True)
    return bins.mean().assign(arguments=bins.size()).round(2)


def keep(name, accuracy):
    kept = {key: model for key, model in json.loads(KEPT.read_text()).items() if model["name"] != name}
    kept[verbmotif.Model.load(name).fingerprint] = {"name": name, "accuracy": accuracy}
    KEPT.write_text(json.dumps(kept, indent=2, sort_keys=True) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--model", default="bundled")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--keep", action="store_true")
    arguments = parser.parse_args()
    scorer, rows, honesty = runpy.run_path(str(arguments.shared / "tools" / "score_people.py")), [], {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, figures in FIGURES.items():
            folder, out = arguments.shared / "data" / "people" / name, (arguments.out or Path(scratch)) / name
            verbmotif.batch_motifs(folder / "texts", out, resolve=True, model=arguments.model)
            verbmotif.write_events(out, table := out.with_suffix(".csv"))
            events, gold = scorer["by_document"](scorer["read"](table)), scorer["read"](folder / "gold.csv")
            if name == "pronouns":
                scores = scorer["score_pronouns"](events, gold)
            else:
                scores = scorer["score_mentions"](events, scorer["by_document"](gold))
                honesty[name] = by_probability(scorer, events, scorer["by_document"](gold))
            rows += [(name, scores["arguments"], figure, scores[figure]) for figure in figures]
    print(pd.DataFrame(rows, columns=["set", "arguments", "figure", arguments.model]).to_string(index=False))
    print(f"\n{pd.concat(honesty).to_string()}")
    if arguments.keep:
        keep(arguments.model, {figure: score for _, _, figure, score in rows})


if __name__ == "__main__":
    main()
