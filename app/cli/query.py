"""Ad hoc Cypher."""

import json
from typing import Any

import click

from verbmotif.cli import options
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_rows


def _parameter(given: str) -> tuple[str, Any]:
    name, equals, value = given.partition("=")
    if not equals:
        raise click.BadParameter(f"{given!r} is not NAME=VALUE", param_hint="--param")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


@main.command()
@click.argument("cypher")
@options.db
@click.option("--corpus", help="Sets $corpus.")
@click.option(
    "--param", "given", metavar="NAME=VALUE", multiple=True, help="Sets $NAME, to JSON or else text."
)
@click.option("--write", is_flag=True, help="Let the query change the store.")
@click.option("--timeout", type=click.FloatRange(0, min_open=True), help="Give up after so many seconds.")
@options.output_format
def query(
    cypher: str,
    db: str,
    corpus: str | None,
    given: tuple[str, ...],
    write: bool,
    timeout: float | None,
    output_format: str,
) -> None:
    """Run a Cypher query.

    Example: verbmotif query 'MATCH (v:Verb {lemma: $verb}) RETURN count(*) AS n' --param verb=say
    """
    from verbmotif.api.graph import Graph, store_of

    parameters = ({"corpus": corpus} if corpus else {}) | dict(map(_parameter, given))
    with (
        Graph(db) as graph,
        store_of(graph).query(cypher, parameters, write=write, timeout=timeout) as result,
    ):
        print_rows(result.columns, result.rows, output_format)
