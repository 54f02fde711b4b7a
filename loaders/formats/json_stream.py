"""The values of a JSON file, one at a time: those in a row, as in JSON Lines, and those in a list.

It feeds Python's own decoder. ijson gives no line numbers, refuses NaN, and silently turns half a character into "?".
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from verbmotif.loaders import limits
from verbmotif.support.errors import InputError

# People put tabs and line ends into a string as they are.
DECODER = json.JSONDecoder(strict=False)
_CONTENT = re.compile(r"[^\s\ufeff]")
# A value that is cut off fails within this distance of the cut, unless the cut is in a string.
_NEAR_END = 16


def json_values(file: str, blocks: Iterator[str]) -> Iterator[tuple[int, Any, str]]:
    """Each value, between its first line and its text."""
    stream = _Stream(file, blocks)
    while stream.peek():
        if not stream.take("["):
            yield stream.value()
        elif not stream.take("]"):
            yield stream.value()
            while stream.take(","):
                yield stream.value()
            if not stream.take("]"):
                raise InputError(file, stream.line, "not valid JSON: a comma or the end of the list is due")


def json_error(
    error: RecursionError | ValueError, file: str, line: int, *, is_line: bool = False
) -> InputError:
    """What the decoder has raised. If all that it read `is_line`, the error's place is a column."""
    if isinstance(error, RecursionError):
        return limits.JSON_DEPTH.error(file, line)
    if not isinstance(error, json.JSONDecodeError):
        return InputError(file, line, "not valid JSON: a number is too long")
    column = f" at character {error.pos + 1:,}" * is_line
    return InputError(file, line, f"not valid JSON: {error.msg.removesuffix(' at')}{column}")


class _Stream:
    def __init__(self, file: str, blocks: Iterator[str]) -> None:
        self.file, self.blocks = file, blocks
        self.text, self.place, self.line = "", 0, 1
        self.error: InputError | None = None

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while not (found := _CONTENT.search(self.text, self.place)):
            self._advance(len(self.text))
            if not self._read(1):
                return ""
        self._advance(found.start())
        return found[0]

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self.place += 1
        return found

    def value(self) -> tuple[int, Any, str]:
        self.peek()
        line = self.line
        while True:
            try:
                value, end = DECODER.raw_decode(self.text, self.place)
                break
            except json.JSONDecodeError as error:
                cut = error.pos >= len(self.text) - _NEAR_END or error.msg.startswith("Unterminated")
                # Reading as much again each time keeps the failed tries linear in all.
                held = len(self.text) - self.place
                where = line + self.text.count("\n", self.place, error.pos)
                if cut:
                    limits.JSON_BYTES.check(held, self.file, line)
                if not (cut and self._read(min(held, limits.JSON_BYTES.most - held) + 1)):
                    raise json_error(error, self.file, where) from None
            except (RecursionError, ValueError) as error:
                raise json_error(error, self.file, line) from None
        limits.JSON_BYTES.check(len((text := self.text[self.place : end]).encode()), self.file, line)
        self._advance(end)
        return line, value, text

    def _advance(self, place: int) -> None:
        self.line += self.text.count("\n", self.place, place)
        self.place = place

    def _read(self, wanted: int) -> bool:
        """Add about so many characters. An error in them waits until the text before it is used up."""
        pieces, size = [self.text[self.place :]], 0
        try:
            while size < wanted and (block := next(self.blocks, None)) is not None:
                pieces.append(block)
                size += len(block)
        except InputError as error:
            self.error = error
        if self.error and not size:
            raise self.error
        self.text, self.place = "".join(pieces), 0
        return size > 0
