"""Commands that read motif tables: rankings, comparisons, narrative chains and similar verbs."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import NOTABLE_DOCUMENTS, SORTS, RankedSelection, Selection

_order = click.option(
    "--order",
    type=click.IntRange(2, 3),
    help="Motifs of two verbs or of three.  [default: the table's, 3 with --shape, else 2]",
)


@motifs.command()
@source
@click.option(
    "--sort",
    type=click.Choice(list(SORTS)),
    default="log-likelihood",
    help="pmi is discounted for rare motifs; probability goes by the lower end of its 95% interval.",
)
@_order
@options.settings(RankedSelection)
@options.count_settings
@options.genres
@results.limit
@results.output
def top(source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any) -> None:
    """Rank motifs by association or frequency.

    Example: verbmotif motifs top --notable --verb arrest --role D
    """
    found = verbmotif.top_motifs(source, limit=results.rows(limit, out), **given)
    results.deliver(found, output_format, out)
    if found.empty and given.get("min_documents", NOTABLE_DOCUMENTS if given.get("notable") else 1) > 1:
        click.echo(
            "no such motif is linked in enough documents: lower --min-documents, or load more", err=True
        )


@motifs.command()
@click.argument("first", type=click.Path())
@click.argument("second", type=click.Path())
@options.db
@click.option(
    "--first-genre", "first_genres", multiple=True, help="Only this genre of FIRST. May be repeated."
)
@click.option("--second-genre", "second_genres", multiple=True, help="The same for SECOND.")
@_order
@options.settings(Selection)
@options.count_settings
@results.limit
@results.output
def compare(
    first: str, second: str, db: str, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Show the motifs that set two corpora apart.

    FIRST and SECOND each name a corpus, a .parquet table, or, with a slash, a folder from `motifs batch`.

    Example: verbmotif motifs compare train train --first-genre news --second-genre fiction
    """
    one, other = (None if _names_table(side) else side for side in (first, second))
    with nullcontext() if one is None and other is None else verbmotif.Graph(db) as graph:
        found = verbmotif.compare_motifs(
            first if graph is None or one is None else graph,
            second if graph is None or other is None else graph,
            first_corpus=one,
            second_corpus=other,
            limit=results.rows(limit, out),
            **given,
        )
    results.deliver(found, output_format, out)


@motifs.command()
@click.argument("event")
@source
@options.count_settings
@options.genres
@click.option("--size", type=click.IntRange(1), default=8, help="The most events beside EVENT.")
@click.option("--min-count", type=click.IntRange(1), default=2, help="The fewest links of each with EVENT.")
@results.output
def narrative(event: str, source: Any, output_format: str, out: Path | None, **given: Any) -> None:
    """Show what typically happens to one entity before and after an event, which is a verb and a role.

    --relation is entity by default. A table's file must have been counted so, or on predicted chains.

    Example: verbmotif motifs narrative arrest.D
    """
    chain = verbmotif.narrative_chain(source, event, **given)
    results.deliver(chain, output_format, out)
    if len(chain) == 1:
        click.echo("no other event goes with it often enough: lower --min-count, or load more", err=True)


@motifs.command()
@click.argument("verb")
@source
@options.count_settings
@options.genres
@click.option("--min-count", type=click.IntRange(1), default=10, help="Leave out verbs with fewer links.")
@results.limit
@results.output
def similar(
    verb: str,
    source: Any,
    limit: int | None,
    output_format: str,
    out: Path | None,
    **given: Any,
) -> None:
    """Show the verbs whose arguments take part in the same events as VERB's.

    --relation is entity by default. A table's file must have been counted so, or on predicted chains.

    Example: verbmotif motifs similar arrest --min-count 5
    """
    found = verbmotif.similar_verbs(source, verb, limit=results.rows(limit, out), **given)
    results.deliver(found, output_format, out)
    if found.empty:
        click.echo("no verb with enough links is like it: lower --min-count, or load more", err=True)


def _names_table(side: str) -> bool:
    # No corpus has a slash in its name. A text table gets the error that says what to give instead.
    return "/" in side or side.lower().endswith((".parquet", ".csv", ".tsv"))
