"""The command that applies a model to new documents."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.learning.training import moved_motifs, trained_model
from verbmotif.cli.output import print_problems
from verbmotif.support.files import TABLE_ENDINGS


@main.command()
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=click.Path(path_type=Path))
@trained_model
@click.option("--out", type=options.FOLDER, help="The folder for the results.")
@click.option(
    "--to",
    type=click.Choice(["graphml", "conllu", *(ending[1:] for ending in TABLE_ENDINGS)]),
    multiple=True,
    default=["graphml", "csv"],
    help="graphml and conllu give a file a document, and the others the tables of candidates and of chains. "
    "May be repeated.",
)
@click.option("--top", type=click.IntRange(1), help="List only so many candidates for each port.")
@click.option("--store", is_flag=True, help="Keep the predictions in the graph, and load INPUT into it.")
@options.db
@options.corpus
@moved_motifs
@options.replace
@options.workers
@options.read_options
def resolve(
    inputs: tuple[Path, ...], db: str, out: Path | None, store: bool, read: dict[str, Any], **settings: Any
) -> None:
    """Predict the chains of new documents: those in INPUT, or else a corpus in the store.

    The table `candidates` ranks each port's candidates within the window. `chains` has a row for each port in a
    chain, with its antecedent at any distance.

    \b
    port, candidate, antecedent
                     3_0_S is port 0 of verb 3, with role S
    sentence, token  where the port's head `word` stands, counted from 0
    distance         between the two verbs, in verbs
    probability      that an annotation would have this very edge; being
                     of one entity is a little likelier. It is 1 for two
                     ports on one token, and for a reflexive's subject
    chosen           whether the candidate is the port's antecedent

    GraphML keeps any gold edges as they were. CoNLL-U is CorefUD whose trees hold only verbs and their arguments.
    Its chains read back as predictions: once you have corrected them, read them with --annotated.

    Example: verbmotif resolve news/ --model model.zip --out resolved
    """
    with verbmotif.Graph(db) if store or not inputs else nullcontext() as graph:
        result = verbmotif.resolve(graph, inputs=inputs, out=out, store=store, **settings, **read)
    places = [f"written to {out}"] * (out is not None) + ["stored as PREDICTED edges"] * store
    click.echo(
        f"{result.links} links in {result.chains} chains of {result.documents} documents {' and '.join(places)}"
    )
    print_problems(result.warnings, result.failures)
