"""Commands for the local Neo4j server."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_problems
from verbmotif.graph.neo4j.address import HEAP, PAGE_CACHE, PORT


@main.group()
def neo4j() -> None:
    """Run a local Neo4j server without Docker. It needs Java 17 or 21, and Maven once.

    Its data and password are in $VERBMOTIF_NEO4J_HOME, by default ~/.local/share/verbmotif/neo4j. Commands find
    that password by themselves, and send it to no other address. The server sends no usage reports.
    """


@neo4j.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=PORT, help="The Bolt port; 0 takes a free one."
)
@click.option("--heap", default=HEAP, help="Java's heap.")
@click.option("--page-cache", default=PAGE_CACHE, help="Memory for the store's files.")
@click.option(
    "--browser-port", type=click.IntRange(0, 65535), help="Serve Neo4j Browser too, such as on 7474."
)
def start(**settings: Any) -> None:
    """Start the server, and print its URI last.

    Example: export VERBMOTIF_DB=$(verbmotif neo4j start)
    """
    server = verbmotif.LocalServer()
    uri = server.start(**settings)
    click.echo(f"The user is neo4j, and the password is in {server.password_file}", err=True)
    if server.browser_url:
        click.echo(f"Neo4j Browser is at {server.browser_url}", err=True)
    click.echo(uri)


@neo4j.command()
def stop() -> None:
    """Stop the server. Its data stays.

    Example: verbmotif neo4j stop
    """
    click.echo("stopped" if verbmotif.LocalServer().stop() else "not running")


@neo4j.command()
def status() -> None:
    """Say whether the server runs. The exit status is 3 if it does not.

    Example: verbmotif neo4j status
    """
    uri = verbmotif.LocalServer().uri
    click.echo(f"running at {uri}" if uri else "not running")
    if not uri:
        raise click.exceptions.Exit(3)


@neo4j.command("import")
@options.inputs
@options.new_corpus
@options.workers
@options.read_options
def bulk_import(inputs: tuple[Path, ...], corpus: str, workers: int | None, read: dict[str, Any]) -> None:
    """Fill the stopped, empty server with Neo4j's offline importer, which is faster than `load`.

    It works once: add further documents with `load`. An interrupted import starts again from the beginning.

    Example: verbmotif neo4j import gigaword/ --corpus gigaword
    """
    result = verbmotif.bulk_import(inputs, corpus, workers=workers, **read)
    click.echo(f"{corpus}: {result.added} documents imported; now run `verbmotif neo4j start`")
    print_problems(result.warnings, result.failures)
