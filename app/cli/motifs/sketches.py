"""Commands about one verb."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import SKETCH_SORTS, Page


@motifs.command()
@click.argument("verb")
@source
@click.option("--sort", type=click.Choice(SKETCH_SORTS), default="log-dice", help="The order of the events.")
@click.option(
    "--limit", type=click.IntRange(0), default=10, help="So many of a part for each role; 0 is all."
)
@options.count_settings
@options.genres
@results.output
def sketch(verb: str, source: Any, limit: int, output_format: str, out: Path | None, **given: Any) -> None:
    """Show a verb's frames, who fills each role, and what happens to them before and after.

    \b
    part       verb, frame, role, preposition, filler (the lemma of an
               argument's head), or an event before or after
    item_role  the role that the same entity has in that event
    count      uses of VERB, or for an event the linked pairs of verbs
    log_dice   14 + log2(2n / (x + y)), for n links between events that occur
               x and y times; those with a single link come last
    search     what `motifs uses`, or for an event `motifs find`, takes

    Example: verbmotif motifs sketch arrest
    """
    results.deliver(verbmotif.verb_sketch(source, verb, limit=limit or None, **given), output_format, out)


@motifs.command()
@click.argument("verb")
@source
@options.count_settings
@options.genres
@results.hit_limit
@options.settings(Page)
@results.output
def uses(
    verb: str, source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Show each use of a single verb in its sentence.

    VERB is written as in `motifs find`, and after its role may stand = and the words that fill it.

    Example: verbmotif motifs uses 'arrest{passive}.D=man|woman'
    """
    printed = output_format == "table" and not out
    found = verbmotif.find_verb(source, verb, limit=results.limit_of(limit, output_format, out), **given)
    results.deliver(found[["document", "marked"]] if printed else found, output_format, out)
    if printed:
        click.echo(
            f"{len(found)} of {found.attrs['occurrences']} uses in {found.attrs['documents']} documents"
        )


@motifs.command()
@source
@options.count_settings
@options.genres
@results.limit
@results.output
def verbs(source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any) -> None:
    """List the verbs, the most frequent first.

    Example: verbmotif motifs verbs --particles
    """
    results.deliver(verbmotif.list_verbs(source, limit=results.rows(limit, out), **given), output_format, out)
