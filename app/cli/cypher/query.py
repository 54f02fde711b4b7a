"""Named queries and ad hoc Cypher."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import main
from verbmotif.cli.output import print_frame, print_rows
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.cells import json_or_text

if TYPE_CHECKING:
    from verbmotif.motifs.search.questions import Question

corpus_option = click.option("--corpus", help="Sets $corpus. May be left out if the store has only one.")
write_option = click.option("--write", is_flag=True, help="Let queries change the store.")
timeout_option = click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), help="Give up a query after so many seconds."
)


@main.command(context_settings={"allow_extra_args": True})
@click.argument("text", metavar="CYPHER|NAME", required=False)
@options.db
@corpus_option
@click.option(
    "--param", "given", metavar="NAME=VALUE", multiple=True, help="Sets $NAME, to JSON or else text."
)
@click.option("--list", "list_names", is_flag=True, help="List the named queries.")
@click.option("--schema", is_flag=True, help="List the labels and their properties.")
@click.option("--show-cypher", is_flag=True, help="Print the named query instead of running it.")
@options.chain_settings
@write_option
@timeout_option
@results.output
def query(
    text: str | None,
    db: str,
    given: tuple[str, ...],
    list_names: bool,
    schema: bool,
    show_cypher: bool,
    output_format: str,
    out: Path | None,
    **settings: Any,
) -> None:
    """Run Cypher or a named query. With -, the query is read from standard input.

    A named query covers all documents, names verbs by their labels, and follows --chains. It counts every edge, where a
    motif counts a pair of roles once for two verbs. Your own Cypher runs as it is written.

    Example: verbmotif query what-next --param verb=arrest --param role=D
    """
    from verbmotif.api.graph import store_of
    from verbmotif.motifs.search.querying import open_query
    from verbmotif.motifs.search.questions import find_question

    if extra := click.get_current_context().args:
        is_parameter = re.fullmatch(r"\w+=.*", extra[0])
        raise click.UsageError(f"write --param {extra[0]}" if is_parameter else "put the query in quotes")
    if list_names or schema:
        print_frame(verbmotif.graph_schema() if schema else verbmotif.named_queries(), output_format)
        return
    if text is None:
        raise click.UsageError("give Cypher or the name of a query; --list shows the names")
    text = sys.stdin.read() if text == "-" else text
    question = find_question(text)
    if show_cypher:
        click.echo(
            question_text(question, settings.get("chains"), settings.get("min_probability", 0.0))
            if question
            else text.rstrip()
        )
        return
    words = dict(map(split_parameter, given))
    parameters = words if question else json_values(words)
    with verbmotif.Graph(db) as graph, open_query(store_of(graph), text, parameters, **settings) as result:
        if out:
            click.echo(f"{results.write_rows(result.columns, result.rows, out)} rows written to {out}")
        else:
            print_rows(result.columns, result.rows, output_format)


def question_text(question: "Question", chains: str | None, min_probability: float) -> str:
    """No store is asked, so the chains are gold unless an option speaks of predictions."""
    chains = chains or ("predicted" if min_probability else "gold")
    return question.text("", CountSettings(chains=chains, min_probability=min_probability)).rstrip()


def split_parameter(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not equals or not name:
        raise click.BadParameter(f"{given!r} is not NAME=VALUE", param_hint="--param")
    return name, value


def json_values(words: Mapping[str, str]) -> dict[str, Any]:
    """Each value as JSON if it is that, else as text. A corpus's name is always text."""
    return {name: word if name == "corpus" else json_or_text(word) for name, word in words.items()}
