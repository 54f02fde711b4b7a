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
