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
from verbmotif.support.files import TABLE_ENDINGS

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

    \b
    count             the links in these roles, or the triples
    expected          the count if the ends of all links were paired at
                      random; for three verbs, among triples linked alike
    log_likelihood    G2 of count against expected; negative below it
    pmi               log2(count / expected) * c/(c+1) * m/(m+1), where c is
                      the count, and m the least total of a verb in its role
    occurrences       how often the two verbs are within the window and have
                      these roles, linked or not
    probability       count / occurrences, with Wilson's 95% interval
    documents         those with the two verbs, linked or not, or the triple
    linked_documents  those in which the motif is linked

    Use these scores only to rank. They take the occurrences in one document for independent, so the interval is too
    narrow, and G2 gives no p-value. Rare verbs that meet once can score high: --min-count 3 leaves them out.
    Options that choose rows, such as --verb and --min-count, change no score.

    Unless --verb names them, --notable leaves out be, do, get, give, go, gon, gonna, gotta, guess, hafta, have, know,
    make, mean, ought, suppose and take, though not a label such as "give up". To lose only their light uses, give
    --skip-light --merge-frames --skip-repeats --min-documents 3 instead.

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

    \b
    count_*, per_10k_*  each side's count, and that per 10,000 of its links
                        or triples; --min-count is of both sides together
    ratio, low, high    the first rate over the second, with its 95% interval
    log_ratio           log2 of ratio
    log_likelihood      G2 of the difference, by which the rows are sorted
    more_in             the side with the higher rate
    q, documents        as in `verbmotif compare`

    Cite the ratio, its interval and q, since G2 takes each occurrence for independent. A table's file has no counts by
    document, and so gives no interval and no q. A corpus beside a table is counted with the table's settings. Two
    tables may differ only in --entity-type, --animacy, --negated, --voice, --modality and --where.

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

    \b
    when           the side of EVENT on which this event mostly stands in the
                   text, which need not be the order of time
    before, after  its links with EVENT on either side
    pmi            its discounted PMI with EVENT, as in `motifs top`
    motif          the larger side, for `motifs find --relation entity`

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

    \b
    similarity  the cosine of two profiles; a verb's profile has the positive
                discounted PMI of each of its roles with other verbs' events
    links       this verb's links with other verbs
    shared      how many contexts both profiles have
    contexts    those that add most: D=convict.D says that the objects of
                both verbs also get convicted

    Example: verbmotif motifs similar arrest --min-count 5
    """
    found = verbmotif.similar_verbs(source, verb, limit=results.rows(limit, out), **given)
    results.deliver(found, output_format, out)
    if found.empty:
        click.echo("no verb with enough links is like it: lower --min-count, or load more", err=True)


def _names_table(side: str) -> bool:
    # No corpus has a slash in its name. A text table gets the error that says what to give instead.
    return "/" in side or side.lower().endswith(TABLE_ENDINGS)
