"""How the shell reads: the prompt with its history and completion, and where a statement ends."""

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from verbmotif.cypher.tokens import code
from verbmotif.support.files import data_folder

if TYPE_CHECKING:
    from prompt_toolkit.completion import Completer

_COMMANDS = ["help", "list", "show", "param", "corpus", "format", "quit"]
_KEYWORDS = (
    "AND AS CASE CONTAINS DESC DISTINCT ELSE END EXISTS IN LIMIT MATCH NOT NULL OPTIONAL OR ORDER RETURN "
    "SKIP STARTS THEN UNION UNWIND WHEN WHERE WITH"
)


def completer() -> "Completer":
    """Offers what can stand at the cursor: a label after a colon, a property after a dot, and so on."""
    from prompt_toolkit.completion import Completer, Completion

    from verbmotif.api.queries import graph_schema
    from verbmotif.motifs.search.questions import questions

    schema = graph_schema()
    properties = set(" ".join(schema["properties"]).split())
    is_node = ~schema["pattern"].str.contains("->")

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
            return list(schema["label"][is_node != in_edge])
        return [*(questions() if first in ("", ":show") else ()), *_KEYWORDS.split()]

    class CypherCompleter(Completer):
        def get_completions(self, document: Any, complete_event: Any) -> Any:
            before, word = re.split(r"(\w[\w-]*)?\Z", document.text_before_cursor, maxsplit=1)[:2]
            for choice in choices(before):
                if choice.lower().startswith((word or "").lower()):
                    yield Completion(choice, -len(word or ""))

    return CypherCompleter()


def prompt() -> Callable[[str], str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory

    data_folder().mkdir(parents=True, exist_ok=True)
    history = FileHistory(data_folder() / "shell-history")
    session: PromptSession[str] = PromptSession(
        history=history, completer=completer(), complete_while_typing=False
    )
    return session.prompt


def read_line(_prompt: str) -> str:
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.rstrip("\n")


def next_statement(read: Callable[[str], str]) -> str:
    text = ""
    while not code(text):
        text = read("verbmotif> ").strip()
    while not (is_one_line(text) or code(text).endswith(";")):
        try:
            text += "\n" + read("      ...> ")
        except EOFError:
            if sys.stdin.isatty():
                raise
            break  # A script's last statement needs no semicolon.
    return text.removesuffix(";")


def is_one_line(text: str) -> bool:
    """Whether this is a command or a named query, which end with their line."""
    from verbmotif.motifs.search.questions import questions

    first = text.split()[0].removesuffix(";") if text.strip() else ""
    return first.startswith(":") or first in questions() or bool(re.fullmatch(r"\w+(-\w+)+", first))
