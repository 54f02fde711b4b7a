"""Train the bundled model on OntoGUM train as spaCy parses it, and write its scores on dev beside it.

python benchmarks/bundled_model.py FOLDER    with train/ and dev/, as `verbmotif download gum` leaves it
"""

import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import verbmotif

DATA = Path(__file__).parents[1] / "learning" / "resolver" / "data"
CARD = """# The bundled model

`make model` writes `bundled.zip` and this page. It is `--preset bundled` with seed 0, trained on the {train}
documents of OntoGUM's train partition as en_core_web_sm {parser} parses them. It uses no motif feature. It holds
words and counts of verb pairs from that corpus, and none of its sentences.

OntoGUM (Zhu, Pradhan & Zeldes 2021) is the coreference of the Georgetown University Multilayer corpus in
OntoNotes' scheme. GUM is by Amir Zeldes and its annotators (github.com/amir-zeldes/gum, commit 72ce5ac), and its
annotations are under CC BY 4.0. Credit them with any result from this model.

On the {dev} documents of the dev partition, parsed the same way, over the ports that the parser finds:

| Score | Value | 95% interval over documents |
|---|---|---|
{rows}

Its fingerprint, which a stored document has as `resolver`, is `{fingerprint}`.
"""


def main(folder):
    with tempfile.TemporaryDirectory() as work, verbmotif.Graph(Path(work, "store.db")) as graph:
        loads = {part: graph.load(Path(folder, part), part, reparse=True) for part in ("train", "dev")}
        for failure in (*loads["train"].failures, *loads["dev"].failures):
            raise failure
        model = verbmotif.train(graph, "train", preset="bundled", seed=0)
        scores = verbmotif.evaluate(graph, model, "dev").intervals.set_index("score")
    shown = scores.loc[["link_precision", "link_recall", "link_f1", "conll_f1"]].itertuples()
    rows = "\n".join(
        f"| `{name}` | {value:.3f} | {low:.3f} to {high:.3f} |" for name, value, low, high in shown
    )
    sizes = {part: load.added for part, load in loads.items()}
    DATA.mkdir(exist_ok=True)
    model.save(DATA / "bundled.zip")
    card = CARD.format(rows=rows, parser=version("en_core_web_sm"), fingerprint=model.fingerprint, **sizes)
    (DATA / "README.md").write_text(card)
    print(card)


if __name__ == "__main__":
    main(*sys.argv[1:])
