"""The command that ranks one entity's runs of events."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import Selection


@motifs.command()
@source
@click.option("--length", type=options.THREAD_LENGTH, help="So many events.  [default: the table's, else 3]")
@click.option(
    "--gaps",
    type=click.IntRange(0),
    help="The most events of the entity to pass over at each step.  [default: the table's, else 0]",
)
@options.settings(Selection, "verbs", "min_count", "skip_repeats")
@options.count_settings
@options.genres
@results.limit
@results.output
def threads(source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any) -> None:
    """Rank one entity's runs of events, such as bear.D < study.S < marry.S < die.S.

    `motifs find` shows each of them in its sentences. "He shaved himself" is one event, which counts here both as
    shave.S and as shave.D. A verb that fails a filter takes a gap, except with --relation entity.

    Most long threads occur once, and the frequent ones often repeat "say" or "be": try --skip-repeats and --skip-verbs.
    The rows are held in memory, so on a large corpus give --min-count with --out.

    Example: verbmotif motifs threads --length 4 --gaps 1 --skip-repeats
    """
    found = verbmotif.count_threads(source, limit=results.rows(limit, out), **given)
    results.deliver(found, output_format, out)
