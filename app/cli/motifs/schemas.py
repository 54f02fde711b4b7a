"""The command that shows narrative schemas."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs, printable
from verbmotif.cli.output import print_frame
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import LARGEST_SCHEMA, NOTABLE_DOCUMENTS, SCHEMA_SIZE

if TYPE_CHECKING:
    import pandas as pd


@motifs.command()
@source
@options.count_settings
@options.genres
@click.option("--verb", help="Grow one schema around this lemma, instead of listing the strongest.")
@click.option(
    "--size", type=click.IntRange(2, LARGEST_SCHEMA), default=SCHEMA_SIZE, help="The most verbs in a schema."
)
@click.option(
    "--min-documents",
    type=click.IntRange(1),
    default=NOTABLE_DOCUMENTS,
    help="Two slots must share an entity in this many documents.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"So many schemas; 0 is all.  [default: {results.SHOWN}, and all with --out]",
)
@results.output
def schemas(source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any) -> None:
    """Show sets of events that share several roles, and who or what fills each role.

    `motifs find --relation entity` shows each row's motif in its sentences. A table's file has no fillers, and must
    have been counted with --relation entity, or on predicted chains.

    \b
    score             the schema's strength, comparable within one corpus
    step              the verb's typical place in the text
    slot, role        a verb with one argument, such as offer.I; the slots
                      with one role number share an entity
    fillers           the role's head words and people, and types in
                      capitals, each with its number of documents
    motif             the slot's strongest tie to another of its role
    links, documents  how often that motif occurs, and in how many documents

    The verbs that `motifs top --notable` leaves out are left out, unless one is --verb. Senses of a verb can mix, and
    some schemas are only near-synonyms.

    Example: verbmotif motifs schemas --verb elect
    """
    found = verbmotif.narrative_schemas(source, limit=results.rows(limit, out), **given)
    if out or output_format != "table":
        results.deliver(found, output_format, out)
    else:
        for number, rows in found.groupby("schema"):
            click.echo("\n" * (number != 1) + f"schema {number}, score {rows['score'].iloc[0]:.1f}")
            _print_schema(rows)
    if found.empty:
        which = "no two verbs share" if given["verb"] is None else f"no verb and {given['verb']!r} share"
        advice = "lower --min-documents, or load more" if given["min_documents"] > 1 else "load more"
        click.echo(f"{which} an entity clearly more often than by chance: {advice}", err=True)


def _print_schema(rows: "pd.DataFrame") -> None:
    for role, slots in rows.groupby("role"):
        if fillers := slots["fillers"].iloc[0]:
            click.echo(f"role {role}: {printable(fillers)}")
    print_frame(rows[["step", "slot", "role", "links", "documents", "motif"]])
