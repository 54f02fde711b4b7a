"""Commands that list a corpus's documents, and their events."""

from itertools import chain
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_rows
from verbmotif.cli.sources import source
from verbmotif.motifs.settings import CountSettings


@main.command()
@source
@click.option("--containing", default="", help="Only documents with this in their id or title.")
@click.option("--text", default="", help="Only documents with these words in a sentence.")
@options.genres
@options.settings(CountSettings, "where")
@results.output
def documents(source: Any, output_format: str, out: Path | None, **given: Any) -> None:
    """List the documents with their titles, their kinds of chains and their metadata.

    Example: verbmotif documents --genre news
    """
    results.deliver(verbmotif.list_documents(source, **given), output_format, out)


@main.command()
@click.argument("document", required=False)
@source
@options.genres
@options.settings(CountSettings, "where", "modality")
@options.chain_settings
@click.option("--entity", type=click.IntRange(0), help="In a DOCUMENT, only the entity that has this port.")
@options.window
@results.output
def events(source: Any, output_format: str, out: Path | None, **given: Any) -> None:
    """List who did or underwent what: a row for each argument of each verb, with its entity and its sentence.

    The manual's docs/people.md explains the columns. One DOCUMENT's table also compares its gold and predicted chains:

    \b
    port, word        the argument's number in the document, and its head
    sentence_idx      the number of its sentence
    gold, predicted   the first port of its entity; empty if it stands alone
    antecedent        the port that its predicted edge points to
    link_probability  the probability of that edge
    verdict           as in `verbmotif show`, if there are both kinds

    Example: verbmotif events --corpus demo-train --out events.csv
    """
    from verbmotif.api.events import event_parts

    if out:
        click.echo(f"{verbmotif.write_events(source, out, **given)} rows written to {out}")
        return
    first = next(parts := event_parts(source, **given))
    rows = (row.values() for part in chain([first], parts) for row in part.to_pylist())
    print_rows(first.column_names, map(list, rows), output_format)
