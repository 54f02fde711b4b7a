"""Train a model that comes with the package, on text as spaCy parses it.

python benchmarks/shipped_models.py bundled|encoder DATA [--held-out]

DATA has ontogum/train and ontogum/dev (as `verbmotif download gum` leaves them), litbank/ (conll/, mentions/ and
quotations/ of the openings to learn from), texts/novels.tar.xz (LitBank's whole books) and gap-development.tsv.
The parses are kept in build/training. `--held-out` writes no model, and prints the accuracy on GAP by cross-validation.
"""

import argparse
import pickle
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
from people_corpora import gap, litbank

import verbmotif
from verbmotif.api.graph import corpus_of
from verbmotif.learning.learners.transformer import open_transformer
from verbmotif.learning.people.answers import UNKNOWN
from verbmotif.learning.people.mentions import PRONOUNS
from verbmotif.learning.recipes import PRESETS
from verbmotif.learning.resolver.inputs import ModelInputs
from verbmotif.learning.resolver.training import Training
from verbmotif.support.cache import code_version
from verbmotif.support.files import atomic_write

ROOT = Path(__file__).parents[1]
SHIPPED, KEPT = ROOT / "learning" / "resolver" / "data", ROOT / "build" / "training" / code_version()
HEADING = "## Scores\n"
SCORES = """
`bundled` on the {dev} documents of OntoGUM's dev partition, parsed the same way, over the ports that the parser finds:

| Score, with its 95% interval over documents | Core ports | Extended ports |
|---|---|---|
{rows}

[People](../../../docs/figures.md#people) has the scores on novels and Wikipedia.
The fingerprint of `bundled`, which a stored document has as `resolver`, is `{fingerprint}`.
"""


def people(data):
    if not (kept := KEPT / "people.pickle").exists():
        openings = litbank(data / "litbank", data / "texts" / "novels.tar.xz")
        with atomic_write(kept) as path:
            path.write_bytes(pickle.dumps([*openings, *gap(data / "gap-development.tsv")]))
    return pickle.loads(kept.read_bytes())


def load(graph, data, part, ports):
    result = graph.load(
        data / "ontogum" / part, f"{part} {ports}", reparse=True, ports=ports, mentions=part == "train"
    )
    for failure in result.failures:
        raise failure
    return result.corpus


def held_out(training, recipe):
    """A pronoun that is a verb's argument is right if its person has the right name of the two, and not the other."""
    transformer = open_transformer(recipe.pretrained) if recipe.pretrained else None
    rows = []
    for lesson, decision in training.learn_people(ModelInputs(recipe, training.candidates, transformer))[2]:
        story, gold, roots = lesson.story, lesson.answers.gold, decision.persons.roots()
        labelled = [one for one in story.mentions if gold[one.number] != UNKNOWN]
        arguments = [one for one in labelled if one.place in story.text.arguments]
        for one in arguments if lesson.answers.partial else ():
            if one.kind in PRONOUNS:
                names = [other for other in labelled if other.kind not in PRONOUNS]
                found = {gold[other.number] for other in names if roots[other.number] == roots[one.number]}
                rows.append((one.gender, found == {gold[one.number]}))
    table = pd.DataFrame(rows, columns=["gender", "right"])
    print(
        table.groupby("gender")["right"].agg(["size", "mean"]).round(3), f"\nall {table['right'].mean():.3f}"
    )


def write_card(graph, data, model):
    devs = [load(graph, data, "dev", ports) for ports in ("core", "extended")]
    scores = [verbmotif.evaluate(graph, model, dev).intervals.set_index("score") for dev in devs]
    cell = "{0.value:.3f} ({0.low:.3f} to {0.high:.3f})".format
    names = "link_precision", "link_recall", "link_f1", "conll_f1"
    card = SCORES.format(
        rows="\n".join(f"| `{name}` | {' | '.join(cell(of.loc[name]) for of in scores)} |" for name in names),
        fingerprint=model.fingerprint,
        dev=len(corpus_of(graph, devs[0])),
    )
    page = SHIPPED / "README.md"
    page.write_text(page.read_text().partition(HEADING)[0] + HEADING + card)
    print(card)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=["bundled", "encoder"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    preset, data, recipe = arguments.preset, arguments.data, PRESETS[arguments.preset]
    KEPT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work, verbmotif.Graph(KEPT / f"{preset}.db") as graph:
        train = load(graph, data, "train", "extended" if preset == "bundled" else "core")
        training = replace(Training.prepare(corpus_of(graph, train), recipe, Path(work)), people=people(data))
        if arguments.held_out:
            held_out(training, recipe)
            return
        model = training.fit(recipe)[0]
        model.save(SHIPPED / f"{preset}.zip")
        if preset == "bundled":
            write_card(graph, data, model)


if __name__ == "__main__":
    main()
