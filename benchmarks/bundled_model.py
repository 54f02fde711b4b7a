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
documents of OntoGUM's train partition as en_core_web_sm {parser} parses them, with propagated arguments and
extended ports. It serves basic arguments and core ports too, and uses no motif feature. It holds words and counts
of verb pairs from that corpus, and no sentence.
`encoder.zip` is `--preset encoder`, from the same documents with core ports.

OntoGUM (Zhu, Pradhan & Zeldes 2021) is the coreference of the Georgetown University Multilayer corpus in
OntoNotes' scheme. GUM is by Amir Zeldes and its annotators (github.com/amir-zeldes/gum, commit 72ce5ac), and its
annotations are under CC BY 4.0. Credit them with any result from this model.

On the {dev} documents of the dev partition, parsed the same way, over the ports that the parser finds:

| Score, with its 95% interval over documents | Core ports | Extended ports |
|---|---|---|
{rows}

Its fingerprint, which a stored document has as `resolver`, is `{fingerprint}`.
"""


def main(folder):
    with tempfile.TemporaryDirectory() as work, verbmotif.Graph(Path(work, "store.db")) as graph:

        def load(part, ports):
            result = graph.load(Path(folder, part), f"{part} {ports}", reparse=True, ports=ports)
            for failure in result.failures:
                raise failure
            return result

        train, devs = load("train", "extended"), [load("dev", ports) for ports in ("core", "extended")]
        model = verbmotif.train(graph, train.corpus, preset="bundled", seed=0)
        scores = [verbmotif.evaluate(graph, model, dev.corpus).intervals.set_index("score") for dev in devs]
    cell = "{0.value:.3f} ({0.low:.3f} to {0.high:.3f})".format
    names = "link_precision", "link_recall", "link_f1", "conll_f1"
    rows = "\n".join(f"| `{name}` | {' | '.join(cell(of.loc[name]) for of in scores)} |" for name in names)
    model.save(DATA / "bundled.zip")
    facts = {"parser": version("en_core_web_sm"), "train": train.added, "dev": devs[0].added}
    (DATA / "README.md").write_text(card := CARD.format(rows=rows, fingerprint=model.fingerprint, **facts))
    print(card)


if __name__ == "__main__":
    main(*sys.argv[1:])
