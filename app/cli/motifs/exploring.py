"""Commands that read motif tables: rankings, comparisons, narrative chains and similar verbs."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs
from verbmotif.cli.motifs.sources import narrative_settings, open_source, table_option, typed
from verbmotif.graph.document import ROLES

_order = click.option(
    "--order",
    type=click.IntRange(2, 3),
    help="Motifs of two verbs or of three.  [default: the table's, 3 with --shape, else 2]",
)
_selection = options.together(
    _order,
    click.option("--verb", "verbs", multiple=True, help="Only motifs with this lemma. May be repeated."),
    click.option(
        "--role",
        type=click.Choice(list(ROLES)),
        help="Only motifs in which the first --verb, or else any verb, is linked in this role.",
    ),
    click.option("--shape", type=click.Choice(["chain", "fan_in", "fan_out", "triangle"]), help="Only this."),
    options.min_count,
    click.option("--skip-repeats", is_flag=True, help="Leave out motifs that have one verb twice."),
    options.merge_frames,
)


@motifs.command()
@options.db
@options.corpus
@table_option
@click.option(
    "--sort",
    type=click.Choice(["log-likelihood", "pmi", "probability", "count", "documents"]),
    default="log-likelihood",
    help="pmi is discounted for rare motifs; probability goes by the lower end of its 95% interval.",
)
@click.option(
    "--notable",
    is_flag=True,
    help="Merge frames, leave out repeats and light verbs such as have and take, and demand several documents.",
)
@click.option(
    "--min-documents",
    type=click.IntRange(1),
    help="Only motifs that are linked in this many documents.  [default: 3 with --notable]",
)
@_selection
@options.count_settings
@options.genres
@results.limit
@results.output
def top(
    db: str, table: Path | None, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Rank motifs by association or frequency.

    Example: verbmotif motifs top --notable --verb arrest --role D
    """
    with open_source(db, table) as source:
        found = verbmotif.top_motifs(source, limit=results.rows(limit, out), **typed(given))
    results.deliver(found, output_format, out)
    if found.empty and (given["notable"] or given["min_documents"]) and given["min_documents"] != 1:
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
@_selection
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
            **typed(given),
        )
    results.deliver(found, output_format, out)


@motifs.command()
@click.argument("event")
@narrative_settings
@click.option("--size", type=click.IntRange(1), default=8, help="The most events beside EVENT.")
@click.option("--min-count", type=click.IntRange(1), default=2, help="The fewest links of each with EVENT.")
@results.output
def narrative(
    event: str, db: str, table: Path | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Show what typically happens to one entity before and after an event, which is a verb and a role.

    A --table must have been counted with --relation entity or predicted.

    Example: verbmotif motifs narrative arrest.D
    """
    with open_source(db, table) as source:
        chain = verbmotif.narrative_chain(source, event, **typed(given))
    results.deliver(chain, output_format, out)
    if len(chain) == 1:
        click.echo("no other event goes with it often enough: lower --min-count, or load more", err=True)


@motifs.command()
@click.argument("verb")
@narrative_settings
@click.option("--min-count", type=click.IntRange(1), default=10, help="Leave out verbs with fewer links.")
@results.limit
@results.output
def similar(
    verb: str,
    db: str,
    table: Path | None,
    limit: int | None,
    output_format: str,
    out: Path | None,
    **given: Any,
) -> None:
    """Show the verbs whose arguments take part in the same events as VERB's.

    A --table must have been counted with --relation entity or predicted.

    Example: verbmotif motifs similar arrest --min-count 5
    """
    with open_source(db, table) as source:
        found = verbmotif.similar_verbs(source, verb, limit=results.rows(limit, out), **typed(given))
    results.deliver(found, output_format, out)
    if found.empty:
        click.echo("no verb with enough links is like it: lower --min-count, or load more", err=True)


def _names_table(side: str) -> bool:
    # No corpus has a slash in its name. A text table gets the error that says what to give instead.
    return "/" in side or side.lower().endswith((".parquet", ".csv", ".tsv"))
