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
from verbmotif.learning.recipes import FEATURE_SETS, PRESETS, SHIPPED, TRAINABLE_SETS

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
        type=click.Choice(SHIPPED),
        help="In place of --model, one that comes with the package. encoder is better and slower.",
    )
    @click.option(
        "--encoder",
        metavar="FOLDER",
        help="The config.json, tokenizer.json and model.safetensors of the model's encoder.  [default: the hub]",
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

    A pair is a source port and a target port of one of the --window verbs before it. A number that the input lacks
    is -1, or 0 in a comparison. A model also reads mentions that are no ports, and those features are not exported.

    \b
    Source, Target     3_0_S is port 0 of verb 3 in Document, with role S
    Src*, Tar*         features of the source, and of the target
    *Gleich            1 if both have the same value (Arnold's names)
    Agree*             1 if they agree, and -1 if they clash
    MotifProbability   the link rate of the two verbs, frames and roles
    MotifOfVerb        that of the source's verb, frame and role, smoothed
    MotifSmoothed      the first rate, smoothed towards the second
    MotifLift          the logarithm of MotifSmoothed over MotifOfVerb
    TripleByFrames     how often a chain that reaches the target in this
                       way goes on to the source's frame and role
    TripleByVerbs      the same, given the two earlier lemmas
    TripleProbability  the same, and going on to the source's lemma too
    class              1 if a link joins exactly these two ports

    The Triple columns guess the target's own antecedent by the same-head rule, so they are weaker than a
    model's. For Weka, start Java with -Dfile.encoding=UTF-8 and remove the first three attributes.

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
    "--encoder",
    metavar="NAME",
    help="Any BERT or RoBERTa, instead of the preset's: a folder, or a name on the Hugging Face hub.",
)
@options.window
@options.sample
@options.seed
def train(db: str, corpus: str | None, model: Path, **settings: Any) -> None:
    """Train a random forest that finds each port's antecedent, or that it has none.

    The model also learns who is who: from all gold mentions after `load --mentions`, and else from the ports. With
    a thesis preset or --set thesis, it finds no people and joins no chains beyond the window. The same documents and
    --seed give the same model.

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

    \b
    pair_*       each candidate pair classified alone, at 0.5
    top1_oracle  the share of links that are their port's best candidate
    oracle_*     scores over only those ports that have a link
    link_*       at most one candidate is picked for every port
    muc_*, bcubed_*, ceafm_*, ceafe_*
                 chains against whole gold entities, without singletons
    conll_f1     the mean of muc_f1, bcubed_f1 and ceafe_f1
    motif2_*, motif3_*
                 linked pairs and triples of verbs; one is right if the
                 gold has the same links in the same roles

    Equal scores go to the nearer verb, then to the later token. Link scores leave out the gold edges outside the
    window, and chain scores count them. Chains hold only ports, so their scores are not comparable with published
    CoNLL scores. Intervals come from 1,000 resamplings of the documents. --format json has all scores, and
    `calibration`: the share of best candidates that are right, by probability.

    The baselines are random (its expected value), nearest_subject, same_head (the nearest port with the same lemma)
    and motif (the motif probability, which links from 0.3).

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
