"""The command that shows the sentences behind a motif."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs, printable
from verbmotif.cli.output import print_rows
from verbmotif.motifs.settings import CountSettings

if TYPE_CHECKING:
    from verbmotif.api.motifs.occurrences import Search


@motifs.command(context_settings={"allow_extra_args": True})
@click.argument("motif")
@options.db
@options.corpus
@options.count_settings
@options.genres
@click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"So many; 0 is all.  [default: {results.SHOWN} as a table, else all]",
)
@click.option("--show-cypher", is_flag=True, help="Print the query instead of running it.")
@results.output
def find(
    motif: str,
    db: str,
    corpus: str | None,
    genres: tuple[str, ...],
    limit: int | None,
    show_cypher: bool,
    output_format: str,
    out: Path | None,
    **settings: Any,
) -> None:
    """Show each occurrence of a motif in its sentences.

    \b
    arrest.D < charge.D         the object of charge is linked to the object of arrest
    arrest[SD].D < *            a frame, and any verb in any role
    arrest|detain, charge       either lemma, then charge, linked or not
    arrest.D < *.D < convict.D  three verbs
    *, *, say: fan_in           a shape
    a, b, c: b.S>a.S c.D>b.S    exactly these links, as in the 3-way table
    graduate.P(from) < *        a preposition; .S(person) is an entity type
    want{negated} < *{P(to)}    conditions on a verb, and a port that it has
    found < *; year>=1990       a condition on the document
    bear.D < * < * < die.S      four verbs or more: a thread of one entity
    bear.D < die.S: gaps 2      a thread that may pass over two of its events

    Example: verbmotif motifs find 'arrest.D < charge.D'
    """

    from verbmotif.api.motifs.occurrences import Search

    if extra := click.get_current_context().args:
        raise click.UsageError(f"put the motif in quotes: {shlex.quote(' '.join([motif, *extra]))}")
    with verbmotif.Graph(db) as graph:
        if show_cypher:
            click.echo(
                printable(verbmotif.motif_cypher(graph, motif, corpus, genres=genres, **settings), keep="\n")
            )
            return
        search = Search(graph, motif, corpus, genres, CountSettings(**settings))
        if out:
            written = results.write_frames(search.frames(limit or None), out)
            click.echo(f"{written} occurrences written to {out}")
        elif output_format == "table":
            _print_occurrences(search, results.rows(limit, None))
        else:
            frames = map(results.with_none, search.frames(limit or None))
            rows = (row for frame in frames for row in frame.itertuples(index=False))
            print_rows(list(search.columns), rows, output_format)


def _print_occurrences(search: "Search", limit: int | None) -> None:
    for concordance, verbs in search.occurrences(limit):
        signatures = ", ".join(map("{}[{}]".format, concordance.lemmas(verbs), concordance.frames(verbs)))
        links = concordance.label_with_probabilities(verbs) or "not linked"
        heading = f"{concordance.document.doc_id}  {signatures}: {links}"
        click.secho(printable(heading), dim=True)
        for line in concordance.layout.passage(concordance.marks(verbs)):
            click.echo(f"  {results.marked_line(line)}")
        click.echo()
    found, documents = len(search.places), search.places["document"].nunique()
    rest = f"; the first {limit} are shown, and --limit 0 shows all" if limit and limit < found else ""
    click.echo(
        f"{found} occurrence{'s' * (found != 1)} in {documents} document{'s' * (documents != 1)}{rest}"
    )
