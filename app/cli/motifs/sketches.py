"""Commands about one verb."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs


@motifs.command()
@click.argument("verb")
@options.db
@options.corpus
@click.option(
    "--sort", type=click.Choice(["log-dice", "count"]), default="log-dice", help="The order of the events."
)
@click.option(
    "--limit", type=click.IntRange(0), default=10, help="So many of a part for each role; 0 is all."
)
@options.count_settings
@options.genres
@results.output
def sketch(verb: str, db: str, limit: int, output_format: str, out: Path | None, **given: Any) -> None:
    """Show a verb's frames, who fills each role, and what happens to them before and after.

    Example: verbmotif motifs sketch arrest
    """
    with verbmotif.Graph(db) as graph:
        results.deliver(verbmotif.verb_sketch(graph, verb, limit=limit or None, **given), output_format, out)


@motifs.command()
@click.argument("verb")
@options.db
@options.corpus
@options.count_settings
@options.genres
@click.option("--sample", type=click.IntRange(1), help="Draw so many at random.")
@options.seed
@click.option("--document", "documents", multiple=True, help="Search only this document. May be repeated.")
@click.option("--context", type=click.IntRange(0), default=0, help="So many more sentences on each side.")
@results.limit
@results.output
def uses(verb: str, db: str, limit: int | None, output_format: str, out: Path | None, **given: Any) -> None:
    """Show each use of a single verb in its sentence.

    VERB is written as in `motifs find`, and after its role may stand = and the words that fill it.

    Example: verbmotif motifs uses 'arrest{passive}.D=man|woman'
    """
    printed = output_format == "table" and not out
    with verbmotif.Graph(db) as graph:
        found = verbmotif.find_verb(
            graph, verb, limit=results.rows(limit, out) if printed else limit or None, **given
        )
    results.deliver(found[["document", "marked"]] if printed else found, output_format, out)
    if printed:
        click.echo(
            f"{len(found)} of {found.attrs['occurrences']} uses in {found.attrs['documents']} documents"
        )
