"""The commands that compare two groups, and follow a rate over a column."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import main
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import FINDING, NO_FINDING, UNITS, Selection

_step = click.option(
    "--step", type=click.IntRange(1), help="Group that column's numbers or years in steps: 10 gives decades."
)
_plot = click.option(
    "--plot", type=options.OUTPUT, help="Draw it, with the intervals, into a .png, .svg or .pdf file."
)
# These say which rows there are, and a row's sentences do not depend on them.
_OF_ROWS = ("unit", "length", "gaps", "within", "step", "verbs", "role", "min_count")


def _group(name: str, example: str) -> Callable[[options.Command], options.Command]:
    said = f"What the {name} group has, as in --where: {example}. May be repeated."
    return click.option(f"--{name}", metavar="CONDITION", multiple=True, required=True, help=said)


@main.command()
@_group("first", "gender=female")
@_group("second", "'year<1900'")
@source
@click.option(
    "--unit",
    type=click.Choice(UNITS),
    default="events",
    help="What to count. Events are only the actual ones, unless --modality says otherwise.",
)
@click.option(
    "--length", type=options.THREAD_LENGTH, help="The verbs of a motif or a thread.  [default: 2, or 3]"
)
@click.option(
    "--gaps", type=click.IntRange(0), default=0, help="The most events that a thread passes over at a step."
)
@click.option("--within", metavar="COLUMN", help="Compare only documents that are alike in this column.")
@_step
@_plot
@click.option(
    "--sentences", metavar="ITEM", help="Show a random sample of this row's sentences in both groups."
)
@options.seed
@options.settings(Selection, "verbs", "role", "min_count")
@options.count_settings
@options.genres
@results.hit_limit
@results.output
def compare(
    source: Any,
    sentences: str | None,
    seed: int,
    limit: int | None,
    output_format: str,
    out: Path | None,
    **given: Any,
) -> None:
    """Show what happens more often in one group of people or documents than in another.

    \b
    *_count, *_rate   each group's count, and that per 1,000 of its own
                      events, links or threads
    ratio, low, high  the first rate over the second, with its 95% interval;
                      a count of 0 is taken as a half at most
    q                 the false discovery rate: from 0.05 up, take the row
                      for chance, whatever its interval; it is 1 for an
                      item that fewer than 3 documents have
    documents         how many have the item

    The interval and q take the document as the unit of chance. With --within, they and the ratio leave out a document
    that has no value, or whose value only one group has. --verb, --role, --min-count and --limit choose rows, and
    change no figure. The plot has the first 30 of these rows that have a ratio, in its order.

    Example: verbmotif compare --first genre=crime --second genre=sport --plot ratios.png
    """
    printed = output_format == "table" and not out
    limit = results.limit_of(limit, output_format, out)
    if sentences is not None:
        if given.pop("plot"):
            raise click.UsageError("--sentences shows one row's sentences: leave out --plot")
        kept = {name: value for name, value in given.items() if name not in _OF_ROWS}
        found = verbmotif.compare_sentences(source, sentences, sample=limit, seed=seed, **kept)
        if printed:
            named = {side: ", ".join(given[side]) for side in ("first", "second")}
            found = found.assign(group=found["group"].map(named))[["group", "document", "marked"]]
        results.deliver(found, output_format, out)
        return
    found = verbmotif.compare(source, limit=limit, **given)
    results.deliver(found.drop(columns=["first_documents", "second_documents"] * printed), output_format, out)
    if printed and len(found):
        totals = " and ".join(f"{found.attrs[f'{side}_total']:,}" for side in ("first", "second"))
        click.echo(
            f"\nRates are per 1,000 of {totals} {given['unit']}. To read a row, add --sentences ITEM.",
            err=True,
        )
        if not (found["q"] < FINDING).any():
            click.echo(f"In these rows, {NO_FINDING}.", err=True)
    if printed and given["plot"]:
        click.echo(f"The plot is in {given['plot']}", err=True)


@main.command()
@click.argument("item")
@click.option(
    "--by", metavar="COLUMN", required=True, help="Such as year, author, genre, document or gender."
)
@_step
@_plot
@source
@options.count_settings
@options.genres
@results.output
def trend(source: Any, output_format: str, out: Path | None, **given: Any) -> None:
    """Show the rate of an event or a motif for each value of a column, with its 95% interval.

    ITEM is written as in `motifs find` or `motifs uses`. A single event counts only where it is actual, unless
    --modality says otherwise. A date stands for its year. Of an entity, --by takes gender, main or entity_type.

    \b
    count, total    the item, and all events, links, triples or threads
    rate            count per 1,000 of total
    low, high       Jeffreys' interval, with the document as the unit of chance
    documents       those with this value
    documents_with  those of them that have the item

    Where no value has two documents, as with --by document, the intervals take the trend itself for chance.

    Example: verbmotif trend arrest.D --by genre --plot arrests.png
    """
    results.deliver(verbmotif.trend(source, **given), output_format, out)
