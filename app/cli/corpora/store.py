"""Commands that fill, describe and empty a store."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_frame, print_json, print_problems


@main.command()
@options.inputs
@options.db
@options.new_corpus
@options.replace
@options.workers
@options.read_options
def load(inputs: tuple[Path, ...], db: str, corpus: str, read: dict[str, Any], **given: Any) -> None:
    """Load files, folders and archives into a store.

    Unchanged documents are left alone and changed ones replaced, so an interrupted load is finished by
    running it again. Documents that have left the input stay, and an input without predictions leaves the stored
    ones alone. An embedded store's file keeps replaced text until a `remove` writes it anew.

    INPUT may be the --out of `run` or `motifs batch`. If that folder holds their inputs too, name its motifs-work.

    Example: verbmotif load corpus/train --corpus train
    """
    with verbmotif.Graph(db) as graph:
        result = graph.load(inputs, corpus, **given, **read)
    click.echo(result.summary)
    print_problems(result.warnings, result.failures)


@main.command()
@options.db
@click.option("--corpus", help="Which corpus.  [default: all]")
@options.output_format
def stats(db: str, corpus: str | None, output_format: str) -> None:
    """Count documents, verbs, ports, and annotated and predicted edges.

    Example: verbmotif stats --corpus train --format json
    """
    with verbmotif.Graph(db) as graph:
        corpora = graph.stats(corpus)
    if output_format == "json":
        print_json({**corpora.select_dtypes("number").sum().to_dict(), "corpora": corpora.to_dict("records")})
    else:
        print_frame(corpora, output_format)


@main.command()
@options.db
@options.corpus
@click.option("--out", type=options.FOLDER, required=True, help="The folder to write to.")
@click.option(
    "--plain", is_flag=True, help="With ports as nodes, for networkx, Gephi and APOC. `load` cannot read it."
)
def export(db: str, corpus: str | None, out: Path, plain: bool) -> None:
    """Write a corpus as verb GraphML, a file a document.

    Each document is checked against the checksum that it was stored with. A difference is an error, or a warning
    if a query may have made it.

    Example: verbmotif export --corpus train --out graphml
    """
    with verbmotif.Graph(db) as graph:
        click.echo(f"{len(graph.export(out, corpus, plain=plain))} documents written to {out}")


@main.command()
@options.db
@click.option("--corpus", required=True, help="The corpus to remove.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(db: str, corpus: str, yes: bool) -> None:
    """Remove a corpus from a store, after asking.

    If `run` made it, the cache and the report in that --out go too, since they hold its text. An embedded
    store is written anew, which needs room for a copy.

    Example: verbmotif remove --corpus old
    """
    with verbmotif.Graph(db) as graph:
        documents = graph.stats(corpus)["documents"][0]
        if not yes:
            click.confirm(
                f"Remove the {documents} documents of corpus {corpus!r} from {db}?", abort=True, err=True
            )
        click.echo(f"{graph.remove(corpus)} documents removed")
