"""Commands for corpora as files: convert and download."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_problems
from verbmotif.loaders.reading import PARTITIONS


@main.command()
@options.inputs
@click.option("--out", required=True, type=options.FOLDER, help="The folder to write to.")
@options.workers
@options.read_options
def convert(inputs: tuple[Path, ...], out: Path, workers: int | None, read: dict[str, Any]) -> None:
    """Convert corpora to verb GraphML, a file for each document.

    Several inputs may share one --out, and each clears only its own earlier files. The hidden folder .verbmotif
    there holds a cache with the documents' text.

    Example: verbmotif convert conll-2012/ --partition train --out graphs/train
    """
    result = verbmotif.convert(inputs, out, workers=workers, **read)
    click.echo(f"{len(result.paths)} documents written to {out}")
    print_problems(result.warnings, result.failures)


@main.command()
@click.argument("corpus", type=click.Choice(["gum"]))
@click.option("--out", type=options.FOLDER, help="Where the partitions' folders go.  [default: gum]")
@click.option(
    "--partition",
    "partitions",
    multiple=True,
    type=click.Choice(PARTITIONS),
    default=("train", "dev"),
    help="May be repeated.",
)
@click.option(
    "--scheme",
    type=click.Choice(["ontogum", "gum"]),
    default="ontogum",
    help="ontogum marks coreference as OntoNotes does. gum adds singletons and entity types.",
)
@click.option(
    "--url",
    help="The root of a mirror of the repository, in place of GitHub. A login in it goes to that host only.",
)
def download(
    corpus: str, out: Path | None, partitions: tuple[str, ...], scheme: str, url: str | None
) -> None:
    """Download the open GUM corpus, with gold trees and coreference.

    Reddit is left out, since its words are masked. Run it again to finish an interrupted download.

    Example: verbmotif download gum --out gum
    """
    result = verbmotif.download(corpus, out, partitions=partitions, scheme=scheme, url=url)
    click.echo(result.licence, err=True)
    for folder in result.folders.values():
        click.echo(folder)
