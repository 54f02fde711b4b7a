"""The commands that do the main job from end to end."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.learning.training import preset
from verbmotif.cli.output import print_frame, print_problems
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.settings import DEFAULT_STORE, without_none


@main.command()
@options.inputs
@click.option(
    "--test", type=click.Path(path_type=Path), help="Documents to score.  [default: a fifth of INPUT]"
)
@click.option("--out", type=options.FOLDER, required=True, help="The folder for the results.")
@options.db
@click.option(
    "--corpus",
    "train_corpus",
    help="The name to store INPUT under.  [default: texts, or train if most of it is annotated]",
)
@click.option(
    "--replace",
    is_flag=True,
    help="Make the corpus anew: remove what other inputs gave it, and forget its settings.",
)
@click.option("--test-corpus", default="test", help="The name to load the test documents under.")
@click.option(
    "--model",
    type=options.FILE,
    help="Resolves input without annotation.  [default: the corpus's, else the bundled one]",
)
@options.cast
@preset
@options.settings(CountSettings, "window", "particles", "merge_negated")
@options.duplicates
@options.seed
@options.workers
@options.read_options
def run(inputs: tuple[Path, ...], test: Path | None, db: str, read: dict[str, Any], **settings: Any) -> None:
    """From texts to motif tables and a report.

    The corpus is made equal to the input: run it again after an edit or an interruption, and only what is new is
    parsed and resolved. It remembers its settings, its model and its --cast. If most documents are annotated,
    a model is also trained on them and scored.

    A file that is gone or has become unreadable loses its document, but an input with nothing readable is an
    error and removes nothing. Annotated chains are kept. So are predicted ones, unless another model than theirs
    is given or remembered.

    Example: verbmotif run texts/ --out out
    """
    given = without_none(settings)
    with verbmotif.Graph(db) as graph:
        _summarise(verbmotif.run(graph, inputs, test, **given, **read), db)


@main.command()
@click.option("--out", type=options.FOLDER, default="verbmotif-demo", help="The folder for the results.")
@click.option("--db", help="A Neo4j address or the path of an embedded store.  [default: a store in --out]")
def demo(out: Path, db: str | None) -> None:
    """Do `run` on a small bundled sample.

    Example: verbmotif demo --out demo
    """
    from verbmotif.api.running import SAMPLE_NOTE

    store = db or str(out / DEFAULT_STORE)
    _summarise(verbmotif.demo(out, db), store)
    click.echo(SAMPLE_NOTE)
    # As it was called, since `make demo` leaves the program off the PATH.
    program = (
        sys.argv[0]
        if Path(sys.argv[0]).stem == "verbmotif" and not shutil.which("verbmotif")
        else "verbmotif"
    )
    command = shlex.join([program, "serve", "--db", store])
    click.echo(f"\nTo search its store in the explorer, run: {command}")


def _summarise(result: "verbmotif.RunResult", store: str) -> None:
    for load in result.loads:
        click.echo(load.summary)
    edges = ["edges"] * bool(result.stats["annotated"].any()) + ["predicted_edges"] * (not result.evaluation)
    click.echo()
    print_frame(result.stats[["part", "documents", "verbs", "ports", *edges]])
    click.echo(f"\n{result.motif_rows[2]} 2-way motifs and {result.motif_rows[3]} 3-way motifs\n")
    if result.evaluation:
        print_frame(result.evaluation.systems[["system", "pair_f1", "top1_oracle", "link_f1"]])
        outside = result.evaluation.scores["edges_outside_window"]
        click.echo(f"\nThe window leaves out {outside:.1%} of the test edges.")
        click.echo(f"Motif tables, features, model and scores are in {result.out}")
    else:
        rest = "They rest in part" if result.stats["annotated"].any() else "They rest"
        click.echo(
            f"{rest} on predicted chains (a model says who is who), so read the sentences behind a count "
            "before you cite it."
        )
        click.echo(
            f"The tables are in {result.out}, and the documents in the corpus {result.loads[0].corpus} of {store}"
        )
    click.echo(f"Open {result.out / 'report.html'} in a browser to explore them.")
    warnings = [warning for load in result.loads for warning in load.warnings]
    print_problems(warnings, [failure for load in result.loads for failure in load.failures])
