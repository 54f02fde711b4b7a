"""What is code in Cypher text, and what is a string, a name in backquotes or a comment."""

import re

# Closed or not, since the shell asks about text that is still being typed.
_NO_CODE = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|/\*.*|'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|`[^`]*`?""",
    flags=re.DOTALL,
)


def code(text: str) -> str:
    """The text without its comments, and with '' for all that is quoted."""
    return _NO_CODE.sub(lambda found: " " if found["comment"] else "''", text).strip()


def uncommented(text: str) -> str:
    """The text with spaces for its comments, so that all else keeps its line and column."""
    return _NO_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found["comment"] else found[0], text)


def strings(text: str) -> list[str]:
    """What stands between quotes, where a backslash only protects the next character."""
    quoted = (found[0] for found in _NO_CODE.finditer(text) if found[0][0] in "'\"")
    return [re.sub(r"\\(.)", r"\1", string[1:-1]) for string in quoted]


def procedures(text: str) -> list[str]:
    """The names after CALL, in lower case, with '' for a part in backquotes."""
    names = re.findall(r"\bcall\b\s*((?:\w+|'')(?:\s*\.\s*(?:\w+|''))*)", code(text).lower())
    # `call` is a fine name for a variable too. A keyword follows that, and no procedure's name is a bare word.
    return ["".join(name.split()) for name in names if not name.isalpha()]
