"""An interactive prompt for Cypher and named queries."""

import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.cypher.query import (
    corpus_option,
    json_values,
    question_text,
    split_parameter,
    timeout_option,
    write_option,
)
from verbmotif.cli.cypher.shell_input import is_one_line, next_statement, prompt, read_line
from verbmotif.cli.groups import main, printable
from verbmotif.cli.output import print_frame, print_rows
from verbmotif.support.errors import VerbmotifError

_HELP = """\
MATCH ... RETURN ...;      Cypher, over as many lines as you like, up to a semicolon
NAME KEY=VALUE ...         a named query, such as: what-next verb=arrest role=D
:list                      the named queries
:show NAME                 a named query's Cypher
:param KEY=VALUE ...       set $KEY for all later queries; alone, show the parameters
:corpus NAME               set $corpus
:format table|csv|json     how to print
:quit                      or Ctrl-D"""


@main.command()
@options.db
@corpus_option
@options.chain_settings
@write_option
@timeout_option
@options.output_format
def shell(**settings: Any) -> None:
    """Type Cypher and named queries, with history and completion. `:help` lists what it takes.

    The history is kept in ~/.local/share/verbmotif/shell-history. From a pipe it runs all statements, and the exit
    status is 1 if any failed.

    Example: verbmotif shell --corpus train
    """
    session = Session(**settings)
    if sys.stdin.isatty():
        session.check_store()
        click.echo("End Cypher with a semicolon. Tab completes, :help explains, Ctrl-D leaves.")
        session.run(prompt())
    elif not session.run(read_line):
        raise click.exceptions.Exit(1)


@dataclass
class Session:
    """The store is opened for each statement, so an idle shell does not keep others from loading."""

    db: str
    corpus: str | None
    write: bool
    timeout: float | None
    output_format: str
    chains: str | None = None
    min_probability: float = 0.0
    parameters: dict[str, str] = field(default_factory=dict)

    def check_store(self) -> None:

        with verbmotif.Graph(self.db) as graph:
            click.echo(printable(f"Corpora in {self.db}: {', '.join(graph.corpora()) or 'none'}"))

    def run(self, read: Callable[[str], str]) -> bool:
        """Read and run statements to the end of the input, and say whether all went well."""
        succeeded = True
        while True:
            try:
                statement = next_statement(read)
                if statement in (":quit", ":exit"):
                    return succeeded
                self._execute(statement)
            except EOFError:
                return succeeded
            except KeyboardInterrupt:
                if not sys.stdin.isatty():
                    raise  # The rest of a script may count on this statement.
                click.echo("interrupted", err=True)
            except (VerbmotifError, click.UsageError) as error:
                succeeded = False
                click.echo(f"Error: {printable(str(error), keep=chr(10))}", err=True)

    def _execute(self, statement: str) -> None:
        from verbmotif.motifs.search.questions import find_question

        if statement.startswith(":"):
            self._command(*_words(statement[1:]) or ["help"])
        elif is_one_line(statement):
            name, *given = _words(statement)
            question = find_question(name)
            taken = question.samples if question else {}
            inherited = {key: value for key, value in self.parameters.items() if key in taken}
            self._query(name, inherited | dict(map(split_parameter, given)))
        else:
            self._query(statement, json_values(self.parameters))

    def _query(self, query: str, parameters: dict[str, Any]) -> None:
        from verbmotif.api.graph import store_of
        from verbmotif.motifs.search.querying import open_query

        settings: dict[str, Any] = {"corpus": self.corpus, "write": self.write, "timeout": self.timeout}
        settings |= {"chains": self.chains, "min_probability": self.min_probability}
        with (
            verbmotif.Graph(self.db) as graph,
            open_query(store_of(graph), query, parameters, **settings) as result,
        ):
            print_rows(result.columns, result.rows, self.output_format)

    def _command(self, *words: str) -> None:
        from verbmotif.motifs.search.questions import find_question

        match words:
            case ["help"]:
                click.echo(_HELP)
            case ["list"]:
                print_frame(verbmotif.named_queries(), self.output_format)
            case ["show", name] if question := find_question(name):
                click.echo(question_text(question, self.chains, self.min_probability))
            case ["param"]:
                print_rows(["name", "value"], self.parameters.items(), self.output_format)
            case ["param", *given]:
                self.parameters |= dict(map(split_parameter, given))
                self.corpus = self.parameters.pop("corpus", self.corpus)
            case ["corpus", name]:
                self.corpus = name
            case ["format", "table" | "csv" | "json" as name]:
                self.output_format = name
            case _:
                raise click.UsageError(f":{' '.join(words)} is no command: :help lists them")


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        raise click.UsageError("a quotation mark is not closed") from None
