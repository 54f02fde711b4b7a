"""Commands for corpora as files: convert and download."""

from pathlib import Path
from typing import Any

import click

from verbmotif.cli import main
from verbmotif.cli.read_options import read_options


@main.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write to.")
@read_options
def convert(inputs: tuple[Path, ...], out: Path, read: dict[str, Any]) -> None:
    """Convert corpora to verb GraphML, a file for each document.

    \b
    Example:
      verbmotif convert conll-2012/ --partition train --out graphs/train
    """
    from verbmotif.api import corpora

    result = corpora.convert(inputs, out, **read)
    for warning in result.warnings:
        click.echo(f"Warning: {warning}", err=True)
    for failure in result.failures:
        click.echo(f"Error: {failure}", err=True)
    if not result.paths and not result.failures:
        raise click.ClickException("the inputs hold no documents")
    click.echo(f"Wrote {len(result.paths):,} document(s) to {out}")
    if result.failures:
        raise click.ClickException(f"{len(result.failures):,} input(s) could not be converted")


@main.command()
@click.argument("corpus", type=click.Choice(["gum"]))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the partitions' folders go. The default is ./gum.",
)
@click.option(
    "--partition",
    "partitions",
    multiple=True,
    type=click.Choice(["train", "dev", "test"]),
    default=("train", "dev"),
    show_default=True,
    help="May be repeated.",
)
@click.option(
    "--scheme",
    type=click.Choice(["ontogum", "gum"]),
    default="ontogum",
    show_default=True,
    help="ontogum marks coreference as OntoNotes does. gum adds singletons and entity types.",
)
@click.option("--url", help="The root of a mirror of the repository, in place of GitHub.")
def download(corpus: str, out: Path | None, partitions: tuple[str, ...], scheme: str, url: str | None) -> None:
    """Download the open GUM corpus, with gold trees and coreference.

    \b
    Example:
      verbmotif download gum --out gum
    """
    from verbmotif.api import corpora

    result = corpora.download(corpus, out, partitions=partitions, scheme=scheme, url=url)
    click.echo(result.licence, err=True)
    for folder in result.folders.values():
        click.echo(folder)
