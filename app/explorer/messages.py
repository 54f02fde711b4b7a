"""A message in parts, with what it suggests as links."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from verbmotif.explorer.address import Address

_QUOTED = r"'(?:\\.|[^'\\])*'" + r'|"(?:\\.|[^"\\])*"'
_PART = re.compile(
    rf"`(?P<code>[^`]+)`|did you mean (?:“Corpus” )?(?P<meant>.+)\?$"
    rf"|as in (?P<label>{_QUOTED})$|(?<!\w)(?P<typed>{_QUOTED})"
)
# The pages that do what these commands do.
_PAGES = {
    "verbmotif motifs verbs": ("Sketch", "sketch"),
    "verbmotif documents": ("Documents", "documents"),
    "verbmotif entities": ("People", "people"),
    "verbmotif query --list": ("Cypher", "cypher"),
}


class Part(NamedTuple):
    text: str
    link: str | None = None
    is_code: bool = False


def message_parts(message: str, address: Address) -> Iterator[Part]:
    place, typed = 0, ""
    for found in _PART.finditer(message):
        kind = str(found.lastgroup)
        if kind == "typed":
            typed = _text(found[kind])
            continue
        yield Part(message[place : found.start(0 if kind == "code" else kind)])
        place, text = found.end(0 if kind == "code" else kind), found[kind]
        if kind != "code":
            yield Part(text, address.with_word(typed, _text(text) if kind == "label" else text))
        elif text in _PAGES:
            yield Part(_PAGES[text][0], address.link(_PAGES[text][1]))
        else:
            yield Part(text, is_code=True)
    yield Part(message[place:])


def _text(quoted: str) -> str:
    try:
        return str(ast.literal_eval(quoted))
    except (SyntaxError, ValueError):
        return ""
