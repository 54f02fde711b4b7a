"""Commands that export features, and train and score models."""

from pathlib import Path
from typing import Any

import click

from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_frame, print_json

_sample = click.option(
    "--sample", type=click.IntRange(1), help="Use only so many documents, taken at random."
)
preset = click.option(
    "--preset",
    type=click.Choice(["default", "thesis", "thesis-small"]),
    default="default",
    help="thesis is one-hot with 100 trees and 1000 features a split; thesis-small has 10 and 13.",
)


@main.command()
@options.db
@options.corpus
@click.option("--set", "feature_set", type=click.Choice(["thesis"]), default="thesis", help="Which features.")
@options.window
@_sample
@options.seed
@click.option("--out", type=options.FILE, required=True, help="A .parquet, .csv or .tsv file.")
def features(db: str, corpus: str | None, out: Path, **settings: Any) -> None:
    """Export candidate pairs with their features, motif probability and class.

    Example: verbmotif features --corpus train --out pairs.parquet
    """
    from verbmotif.api.graph import Graph
    from verbmotif.api.learning import write_features

    with Graph(db) as graph:
        click.echo(f"{write_features(graph, out, corpus, **settings)} pairs written to {out}")


@main.command()
@options.db
@options.corpus
@click.option("--model", type=options.FILE, required=True, help="The file to write.")
@preset
@click.option("--trees", type=click.IntRange(1), help="Instead of the preset's.")
@click.option("--features-per-split", type=click.IntRange(1), help="Instead of the preset's.")
@options.window
@_sample
@options.seed
def train(db: str, corpus: str | None, model: Path, **settings: Any) -> None:
    """Train a random forest that ranks each port's candidates.

    Example: verbmotif train --corpus train --model model.zip
    """
    from verbmotif.api import learning
    from verbmotif.api.graph import Graph

    with Graph(db) as graph:
        learning.train(graph, corpus, **settings).save(model)
    click.echo(f"model written to {model}")


@main.command()
@options.db
@options.corpus
@click.option("--model", type=options.FILE, required=True, help="A file from `verbmotif train`.")
@options.output_format
def evaluate(db: str, corpus: str | None, model: Path, output_format: str) -> None:
    """Score a model on documents that it has not seen, beside the baselines.

    Example: verbmotif evaluate --corpus dev --model model.zip
    """
    from verbmotif.api import learning
    from verbmotif.api.graph import Graph

    with Graph(db) as graph:
        evaluation = learning.evaluate(graph, model, corpus)
    if output_format == "json":
        print_json(evaluation.to_dict())
        return
    print_frame(evaluation.systems, output_format)
    if output_format == "table":
        click.echo(
            "\n{links} links; the window leaves out {edges_outside_window:.1%} of edges.\n".format(
                **evaluation.scores
            )
        )
        print_frame(evaluation.thresholds)
