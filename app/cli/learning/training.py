"""Commands that export features, and train and score models."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_frame, print_json
from verbmotif.learning.recipes import FEATURE_SETS, PRESETS, TRAINABLE_SETS

preset = click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    default="default",
    help="bundled is small and has no motif features, encoder adds a pretrained encoder's to it, and boosted has "
    "gradient boosting in place of the random forest. thesis is one-hot with 100 trees and 1000 features a "
    "split; thesis-small has 10 and 13.",
)
_background = click.option(
    "--motifs",
    type=options.FILE,
    multiple=True,
    help="A motif table from other documents, to add to the corpus's counts. One 2-way, one 3-way or both.",
)
moved_motifs = click.option(
    "--motifs",
    type=options.FILE,
    multiple=True,
    help="The new place of a table that was given to `train --motifs`. May be repeated.",
)


def trained_model(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command an open model."""

    @click.option(
        "--model", type=options.FILE, help="A file from `verbmotif train`.  [default: the bundled model]"
    )
    @click.option(
        "--preset",
        type=click.Choice(["bundled", "encoder"]),
        help="In place of --model, one that comes with the package. encoder is better and slower.",
    )
    @click.option(
        "--encoder", metavar="FOLDER", help="Where the model's pretrained encoder is.  [default: the hub]"
    )
    @wraps(command)
    def with_model(
        model: Path | None,
        preset: str | None,
        encoder: str | None,
        **others: Any,
    ) -> None:
        if model and preset:
            raise click.UsageError("give --model or --preset, not both")
        loaded = verbmotif.Model.load(model or preset or "bundled")
        command(model=loaded.with_encoder(encoder) if encoder else loaded, **others)

    return with_model


@main.command()
@options.db
@options.corpus
@click.option(
    "--set",
    "feature_set",
    type=click.Choice(FEATURE_SETS),
    default="full",
    help="The default model's features, Arnold's, or Kwak and Aoyama's, which read gold semantic classes.",
)
@options.window
@options.sample
@options.seed
@click.option("--train-corpus", help="Count the motifs there.  [default: in the other folds of --corpus]")
@_background
@click.option("--triples", is_flag=True, help="Add the columns of 3-way motifs.")
@click.option("--out", type=options.OUTPUT, required=True, help="A .parquet, .csv, .tsv or .arff file.")
@click.option("--sparse", is_flag=True, help="Write sparse ARFF, with an attribute for each value.")
def features(db: str, corpus: str | None, out: Path, **settings: Any) -> None:
    """Export candidate pairs with their features, motif probability and class.

    Example: verbmotif features --corpus train --out pairs.parquet
    """
    with verbmotif.Graph(db) as graph:
        click.echo(f"{verbmotif.write_features(graph, out, corpus, **settings)} pairs written to {out}")


@main.command()
@options.db
@options.corpus
@click.option("--model", type=options.OUTPUT, required=True, help="The file to write.")
@preset
@click.option("--set", "feature_set", type=click.Choice(TRAINABLE_SETS), help="Instead of the preset's.")
@_background
@click.option("--trees", type=click.IntRange(1), help="Instead of the preset's.")
@click.option("--features-per-split", type=click.IntRange(1), help="Instead of the preset's.")
@click.option(
    "--encoder", metavar="NAME", help="A folder, or a name on the Hugging Face hub, instead of the preset's."
)
@options.window
@options.sample
@options.seed
def train(db: str, corpus: str | None, model: Path, **settings: Any) -> None:
    """Train a random forest that finds each port's antecedent, or that it has none.

    Example: verbmotif train --corpus train --model model.zip
    """
    with verbmotif.Graph(db) as graph:
        verbmotif.train(graph, corpus, **settings).save(model)
    click.echo(f"model written to {model}")


@main.command()
@options.db
@options.corpus
@trained_model
@moved_motifs
@options.output_format
def evaluate(
    db: str, corpus: str | None, model: "verbmotif.Model", motifs: tuple[Path, ...], output_format: str
) -> None:
    """Score a model on documents that it has not seen, beside the baselines.

    Example: verbmotif evaluate --corpus dev --model model.zip
    """
    with verbmotif.Graph(db) as graph:
        evaluation = verbmotif.evaluate(graph, model, corpus, motifs=motifs)
    if output_format == "json":
        print_json(evaluation.to_dict())
        return
    print_frame(evaluation.systems, output_format)
    if output_format == "csv":
        return
    scores, intervals = evaluation.scores, evaluation.intervals
    click.echo(
        f"\n{scores['links']} links in {scores['documents']} documents; "
        f"the window leaves out {scores['edges_outside_window']:.1%} of edges."
    )
    if scores["same_arg_links"]:
        click.echo(f"{scores['same_arg_links']} more links join two ports on one token, and are not scored.")
    for title, table in {
        "95% intervals over documents; chain metrics cover ports only": intervals[
            intervals["score"].str.endswith(("_f1", "_oracle"))
        ],
        "By genre": evaluation.genres,
        "By kind of source": evaluation.kinds,
        f"By threshold; the model's is {scores['threshold']}": evaluation.thresholds,
        "Motif occurrences against the gold ones, by --min-probability": evaluation.motifs,
    }.items():
        click.echo(f"\n{title}")
        print_frame(table)
