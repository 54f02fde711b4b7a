"""What a user's query may do. Opened read-only, the engine protects the graph, but still writes other files."""

import os
import re
from pathlib import Path

from verbmotif.cypher.tokens import code, procedures, strings
from verbmotif.graph.store.base import needs_write
from verbmotif.support.errors import QueryError

_START = re.compile(r"\W*(?:(?:EXPLAIN(?:\s+LOGICAL)?|PROFILE)\b\s*)?(LOAD\s+\w+|\w*)")
# After one of these, the grammar allows only clauses that read or that change the graph.
_READING = {"MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN", "CALL", "LOAD FROM", "LOAD WITH"}
_READING_PROCEDURE = re.compile(r"(show|read)_\w+|\w+_(info|version)|current_setting")


def check_one_statement(query: str) -> None:
    if ";" in code(query).rstrip("; \n"):
        raise QueryError("give one statement at a time, or pipe several into `verbmotif shell`")


def check_only_reads(query: str) -> None:
    if (start := _start(query)) not in _READING:
        raise needs_write(f"a statement that starts with {start or query.strip()[:20]!r}")
    if start == "CALL" and not procedures(query):
        raise needs_write("this CALL")
    for name in procedures(query):
        if not _READING_PROCEDURE.fullmatch(name):
            raise needs_write(f"CALL {name}")


def check_spares(query: str, store: Path) -> None:
    """`COPY ... TO` overwrites any file that is named like a table, or a link to it."""
    if _start(query) == "COPY" and re.search(r"\bTO\s*''", code(query).upper()):
        for path in map(os.path.expanduser, strings(query)):
            if os.path.exists(path) and store.samefile(path):  # noqa: PTH110, a string may be too long for a path
                raise QueryError(f"{path} is the store itself: copy to another file")


def _start(query: str) -> str:
    found = _START.match(code(query).upper())
    return " ".join(found[1].split()) if found else ""
