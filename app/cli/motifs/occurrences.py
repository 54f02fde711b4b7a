"""The command that shows the sentences behind a motif."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs, printable
from verbmotif.cli.output import print_rows
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import COUNTED_BY, Page
from verbmotif.support.cells import with_none
from verbmotif.support.wording import counted

if TYPE_CHECKING:
    from verbmotif.api.motifs.occurrences import Search


@motifs.command(context_settings={"allow_extra_args": True})
@click.argument("motif")
@source
@options.count_settings
@options.genres
@results.hit_limit
@options.settings(Page, as_keyword="paging")
@click.option(
    "--count-by",
    type=click.Choice(COUNTED_BY),
    multiple=True,
    help="Count all occurrences by this instead of showing them; repeat for more.",
)
@click.option("--show-cypher", is_flag=True, help="Print the query instead of running it.")
@results.output
def find(
    motif: str,
    source: Any,
    corpus: str | None,
    genres: tuple[str, ...],
    limit: int | None,
    paging: dict[str, Any],
    count_by: tuple[str, ...],
    show_cypher: bool,
    output_format: str,
    out: Path | None,
    **settings: Any,
) -> None:
    """Show each occurrence of a motif in its sentences.

    \b
    arrest.D < charge.D         the two objects are linked
    arrest[SD].D < *            a frame, and any verb in any role
    arrest|detain, charge       either lemma, then charge, linked or not
    give up < not marry         labels; "give" alone does not find "give up"
    "e.g." < *                  a lemma with punctuation, in double quotes
    arrest.D < *.D < convict.D  three verbs
    *, *, say: fan_in           a shape
    a, b, c: b.S>a.S c.D>b.S    exactly these links, as in the 3-way table
    graduate.P(from) < *        a preposition; .S(person) is an entity type
    want{not light} < *{P(to)}  a condition on a verb, and a port that it has
    arrest < *{not be|say}      any lemma but these
    found < *; year>=1990       a condition on the document or the entity
    bear.D < * < * < die.S      four verbs or more: a thread of one entity
    bear.D < die.S: gaps 2      a thread that may pass over two of its events

    The conditions on a verb are negated, light, active, passive and the modalities, each also with "not". A thread
    without "gaps" passes over no event, but with --relation entity over any within the window.

    In the text, [words]1 with one number are of one entity. A predicted link has the probability of the weakest edge
    between its ports. In a file, each verb has its lemma, frame, idx (its place among the document's verbs) and the
    number of its sentence, and `probability` is that of the least sure link.

    Example: verbmotif motifs find 'arrest.D < charge.D'
    """

    from verbmotif.api.motifs.occurrences import Search
    from verbmotif.motifs.search.notation import parse_pattern

    if extra := click.get_current_context().args:
        raise click.UsageError(f"put the motif in quotes: {shlex.quote(' '.join([motif, *extra]))}")
    shown = results.limit_of(limit, output_format, out)
    page = Page(limit=shown, **paging)
    if count_by and (page.offset or page.sample or page.context):
        raise click.UsageError(
            "--count-by counts all occurrences: leave out --offset, --sample and --context"
        )
    if show_cypher:
        if count_by or page.offset or page.sample:
            raise click.UsageError(
                "--show-cypher prints the query for all occurrences: leave out what chooses among them"
            )
        query = verbmotif.motif_cypher(
            source, motif, corpus, genres=genres, documents=page.documents, **settings
        )
        click.echo(printable(query, keep="\n"))
        return
    search = Search(source, parse_pattern(motif), corpus, genres, settings, page.documents)
    if count_by:
        counts = search.counts(count_by)
        results.deliver(counts.groupby("by").head(shown or len(counts)), output_format, out)
        if output_format == "table" and not out:
            click.echo(_total(counts.attrs["occurrences"], counts.attrs["documents"]))
    elif out:
        written = results.write_frames(search.frames(page), out)
        click.echo(f"{counted(written, 'occurrence')} written to {out}")
    elif output_format == "table":
        _print_occurrences(search, page, count_all=limit is None)
    else:
        frames = map(with_none, search.frames(page))
        rows = (row for frame in frames for row in frame.itertuples(index=False))
        print_rows(list(search.columns(page)), rows, output_format)


def _print_occurrences(search: "Search", page: Page, count_all: bool) -> None:
    shown = 0
    for concordance, verbs, _ in search.occurrences(page):
        signatures = ", ".join(map("{}[{}]".format, concordance.lemmas(verbs), concordance.frames(verbs)))
        links = concordance.label_with_probabilities(verbs) or "not linked"
        heading = f"{concordance.document.doc_id}  {signatures}: {links}"
        click.secho(printable(heading), dim=True)
        for line in concordance.layout.passage(concordance.marks(verbs), page.context):
            click.echo(f"  {results.marked_line(line)}")
        click.echo()
        shown += 1
    found = search.places.all() if count_all else search.places.found
    total = _total(len(found), found["document"].nunique())
    if not search.places.complete:
        rest = "--count-by counts all, and --limit 0 shows all"
        click.echo(f"{counted(shown, 'occurrence')} shown, and the search stopped there; {rest}")
    elif shown == len(found):
        click.echo(total)
    elif page.offset or page.sample:
        click.echo(f"{total}; {shown} of {'a random sample' if page.sample else 'them'} are shown")
    else:
        click.echo(f"{total}; showing the first {shown}, and --limit 0 shows all")


def _total(found: int, documents: int) -> str:
    return f"{counted(found, 'occurrence')} in {counted(documents, 'document')}"
