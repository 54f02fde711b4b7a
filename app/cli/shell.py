"""An interactive prompt for Cypher and named queries."""

import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import click

from verbmotif.cli import options
from verbmotif.cli.groups import main, printable
from verbmotif.cli.output import print_frame, print_rows
from verbmotif.cli.query import corpus_option, json_values, split_parameter, timeout_option, write_option
from verbmotif.graph.errors import VerbmotifError
from verbmotif.graph.files import data_folder

if TYPE_CHECKING:
    from prompt_toolkit.completion import Completer

_HELP = """\
MATCH ... RETURN ...;      Cypher, over as many lines as you like, up to a semicolon
NAME KEY=VALUE ...         a named query, such as: what-next verb=arrest role=D
:list                      the named queries
:show NAME                 a named query's Cypher
:param KEY=VALUE ...       set $KEY for all later queries; alone, show the parameters
:corpus NAME               set $corpus
:format table|csv|json     how to print
:quit                      or Ctrl-D"""
_COMMANDS = ["help", "list", "show", "param", "corpus", "format", "quit"]
_KEYWORDS = (
    "AND AS CASE CONTAINS DESC DISTINCT ELSE END EXISTS IN LIMIT MATCH NOT NULL OPTIONAL OR ORDER RETURN "
    "SKIP STARTS THEN UNION UNWIND WHEN WHERE WITH"
)
# Strings, names in backquotes and comments, closed or not: a semicolon in them ends nothing.
_QUOTED = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|`[^`]*`?""", flags=re.DOTALL
)


@main.command()
@options.db
@corpus_option
@write_option
@timeout_option
@options.output_format
def shell(**settings: Any) -> None:
    """Type Cypher and named queries, with history and completion. `:help` lists what it takes.

    Example: verbmotif shell --corpus train
    """
    session = Session(**settings)
    if sys.stdin.isatty():
        session.check_store()
        click.echo("End Cypher with a semicolon. Tab completes, :help explains, Ctrl-D leaves.")
        session.run(_prompt())
    elif not session.run(_read_line):
        raise click.exceptions.Exit(1)


@dataclass
class Session:
    """The store is opened for each statement, so an idle shell does not keep others from loading."""

    db: str
    corpus: str | None
    write: bool
    timeout: float | None
    output_format: str
    parameters: dict[str, str] = field(default_factory=dict)

    def check_store(self) -> None:
        from verbmotif.api.graph import Graph

        with Graph(self.db) as graph:
            click.echo(printable(f"Corpora in {self.db}: {', '.join(graph.corpora()) or 'none'}"))

    def run(self, read: Callable[[str], str]) -> bool:
        """Read and run statements to the end of the input, and say whether all went well."""
        succeeded = True
        while True:
            try:
                statement = _next_statement(read)
                if statement in (":quit", ":exit"):
                    return succeeded
                self._execute(statement)
            except EOFError:
                return succeeded
            except KeyboardInterrupt:
                click.echo("interrupted", err=True)
            except (VerbmotifError, click.UsageError) as error:
                succeeded = False
                click.echo(f"Error: {printable(str(error), keep=chr(10))}", err=True)

    def _execute(self, statement: str) -> None:
        from verbmotif.motifs.questions import find_question

        if statement.startswith(":"):
            self._command(*_words(statement[1:]) or ["help"])
        elif _is_one_line(statement):
            name, *given = _words(statement)
            question = find_question(name)
            taken = question.samples if question else {}
            inherited = {key: value for key, value in self.parameters.items() if key in taken}
            self._query(name, inherited | dict(map(split_parameter, given)))
        else:
            self._query(statement, json_values(self.parameters))

    def _query(self, query: str, parameters: dict[str, Any]) -> None:
        from verbmotif.api.graph import Graph
        from verbmotif.api.queries import open_query

        settings: dict[str, Any] = {"corpus": self.corpus, "write": self.write, "timeout": self.timeout}
        with Graph(self.db) as graph, open_query(graph, query, parameters, **settings) as result:
            print_rows(result.columns, result.rows, self.output_format)

    def _command(self, *words: str) -> None:
        from verbmotif.api.queries import named_queries
        from verbmotif.motifs.questions import find_question

        match words:
            case ["help"]:
                click.echo(_HELP)
            case ["list"]:
                print_frame(named_queries(), self.output_format)
            case ["show", name] if question := find_question(name):
                click.echo(question.text().rstrip())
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


def completer() -> "Completer":
    """Offers what can stand at the cursor: a label after a colon, a property after a dot, and so on."""
    from prompt_toolkit.completion import Completer, Completion

    from verbmotif.graph.records import RELATIONSHIPS, to_records
    from verbmotif.graph.tables import place, to_tables
    from verbmotif.motifs.questions import questions

    records = to_records(place(to_tables([]), "", 0))
    properties = {name for table in records.values() for name in table.column_names} - {"key", "from", "to"}

    def choices(before: str) -> list[str]:
        first, *_ = before.split() or [""]
        if before.strip() == ":":
            return _COMMANDS
        if first in questions():
            return [f"{name}=" for name in questions()[first].samples]
        if before.endswith("."):
            return sorted(properties)
        if before.endswith(":"):
            in_edge = before.rfind("[") > before.rfind("(")
            return [label for label in records if (label in RELATIONSHIPS) == in_edge]
        return [*(questions() if first in ("", ":show") else ()), *_KEYWORDS.split()]

    class CypherCompleter(Completer):
        def get_completions(self, document: Any, complete_event: Any) -> Any:
            before, word = re.split(r"(\w[\w-]*)?\Z", document.text_before_cursor, maxsplit=1)[:2]
            for choice in choices(before):
                if choice.lower().startswith((word or "").lower()):
                    yield Completion(choice, -len(word or ""))

    return CypherCompleter()


def _prompt() -> Callable[[str], str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory

    data_folder().mkdir(parents=True, exist_ok=True)
    history = FileHistory(data_folder() / "shell-history")
    session: PromptSession[str] = PromptSession(
        history=history, completer=completer(), complete_while_typing=False
    )
    return session.prompt


def _read_line(_prompt: str) -> str:
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.rstrip("\n")


def _next_statement(read: Callable[[str], str]) -> str:
    text = ""
    while not _code(text):
        text = read("verbmotif> ").strip()
    while not (_is_one_line(text) or _code(text).endswith(";")):
        try:
            text += "\n" + read("      ...> ")
        except EOFError:
            if sys.stdin.isatty():
                raise
            break  # A script's last statement needs no semicolon.
    return text.removesuffix(";")


def _is_one_line(text: str) -> bool:
    """Whether this is a command or a named query, which end with their line."""
    from verbmotif.motifs.questions import questions

    first = text.split()[0].removesuffix(";") if text.strip() else ""
    return first.startswith(":") or first in questions() or bool(re.fullmatch(r"\w+(-\w+)+", first))


def _code(text: str) -> str:
    return _QUOTED.sub(lambda found: "" if found[0].startswith("//") else "''", text).strip()


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        raise click.UsageError("a quotation mark is not closed") from None
