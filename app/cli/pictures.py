"""Commands that draw a document and write the report on a corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import main
from verbmotif.cli.learning.training import moved_motifs
from verbmotif.cli.output import print_rows
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import VERBS_DRAWN

if TYPE_CHECKING:
    from verbmotif.report.document_picture import Picture


@main.command()
@source
@click.option("--model", type=options.FILE, help="Add this model's feature importances.")
@click.option("--test-corpus", help="Add the model's scores and threshold curves on this corpus.")
@moved_motifs
@options.count_settings
@options.genres
@click.option("--note", default="", help="A line of your own under the title.")
@click.option("--out", type=options.OUTPUT, default="report.html", help="The HTML file to write.")
def report(source: Any, corpus: str | None, out: Path, **settings: Any) -> None:
    """Write an HTML report that works offline, with a searchable table of motifs and their examples.

    It holds up to 6,000 of the most frequent motifs of each kind, with up to 5 examples each. Beyond 50,000 verbs, the
    examples come from a random sample of the documents.

    Example: verbmotif report --corpus train --model model.zip --test-corpus dev --out report.html
    """
    click.echo(f"report written to {verbmotif.write_report(source, out, corpus, **settings)}")


@main.command()
@click.argument("document")
@source
@click.option(
    "--model", type=options.FILE, help="Judge this model's predictions.  [default: any stored ones]"
)
@moved_motifs
@options.chain_settings
@click.option("--start", type=click.IntRange(0), default=0, help="The first verb to show, counted from 0.")
@click.option("--limit", type=click.IntRange(1), default=VERBS_DRAWN, help="The most verbs to show.")
@click.option("--out", type=options.OUTPUT, help="Draw into an .html, .svg, .png or .pdf file.")
def show(document: str, source: Any, corpus: str | None, out: Path | None, **settings: Any) -> None:
    """Show a document with its chains marked. With --out, also draw its verbs, ports and edges.

    `verbmotif documents` lists the names. Where there is annotation, a predicted edge is "right", "same entity" (but
    not its nearest mention) or "wrong", and an annotated link within the window that was not predicted is "missed".

    Example: verbmotif show crime-01 --corpus demo-train --out crime-01.html
    """
    from verbmotif.api.pictures import document_picture

    if out:
        click.echo(f"picture written to {verbmotif.draw_document(source, document, out, corpus, **settings)}")
        return
    picture = document_picture(source, document, corpus, **settings)
    click.echo(f"based on {picture.basis}", err=True)
    for line in picture.lines:
        click.echo(results.marked_line(line))
    if len(picture.shown) < (verbs := len(picture.document.verbs)):
        click.echo(f"{len(picture.shown)} of {verbs} verbs are shown: see --start and --limit", err=True)
    if picture.document.resolver:
        _print_predictions(picture)


def _print_predictions(picture: "Picture") -> None:
    document = picture.document
    ports, verb_of = document.ports, document.port_verbs

    def named(port: int) -> str:
        return f"{ports[port].tok} ({document.verbs[verb_of[port]].label}.{ports[port].gram_fct})"

    rows = [
        (verb_of[edge.source], named(edge.source), named(edge.target), edge.probability, verdict)
        for edge, verdict in sorted(picture.judged, key=lambda judged: judged.edge.source)
    ]
    click.echo()
    print_rows(["verb", "mention", "antecedent", "probability", "verdict"], rows, "table")
    click.echo("\n" + ", ".join(f"{count} {verdict}" for verdict, count in picture.tally.items()))
