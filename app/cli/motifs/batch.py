"""The command that counts straight from files."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import motifs
from verbmotif.cli.learning.training import moved_motifs
from verbmotif.cli.output import print_problems


@motifs.command()
@options.inputs
@click.option("--out", type=options.FOLDER, required=True, help="The folder for the tables and the work.")
@options.count_settings
@options.genres
@options.min_count
@click.option(
    "--threads",
    type=options.THREAD_LENGTH,
    multiple=True,
    help="Also count one entity's runs of so many events. May be repeated.",
)
@click.option(
    "--gaps",
    type=click.IntRange(0),
    default=0,
    help="The most events that a thread passes over at each step.",
)
@options.duplicates
@click.option("--resolve", is_flag=True, help="Predict the chains, and count those. Raw text needs this.")
@click.option(
    "--model",
    "--preset",
    type=options.FILE,
    help="For --resolve: a model's file, or encoder.  [default: the bundled one]",
)
@moved_motifs
@options.cast
@options.workers
@click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead of the local cores.")
@options.read_options
def batch(inputs: tuple[Path, ...], out: Path, read: dict[str, Any], **settings: Any) -> None:
    """Count both orders straight from files, with no graph.

    Run it again to go on after an interruption, or after inputs or settings have changed: no text is parsed twice.
    The other commands then take the --out folder as their --table, and `verbmotif load` as its input.

    Example: verbmotif motifs batch texts/ --resolve --out counts
    """
    from verbmotif.motifs.table import file_name
    from verbmotif.motifs.threads import FILE_NAME

    result = verbmotif.batch_motifs(inputs, out, **settings, **read)
    click.echo(f"{result.documents} documents with {result.verbs} verbs counted")
    click.echo(f"{result.shards_reused} of {result.shards} texts or files were parsed already")
    if result.left_out:
        click.echo(f"{result.left_out} documents left out: they have no edges to count by")
    for order, rows in result.rows.items():
        click.echo(f"{rows} motifs written to {out / file_name(order)}")
    for length, rows in result.threads.items():
        click.echo(f"{rows} threads written to {out / FILE_NAME.format(length)}")
    print_problems(result.warnings, result.failures)
