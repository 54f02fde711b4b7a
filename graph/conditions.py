"""Conditions on a document's columns, such as `year>=1990`, `year=1990..1999` and `source=afp|nyt`."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from verbmotif.support.errors import VerbmotifError

_CONDITION = re.compile(r"\s*([^<>=!]*[^<>=!\s])\s*(<=|>=|!=|==?|<|>)\s*([^<>=\s].*?)\s*")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(-[0-9]{2}.*)?")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Condition(NamedTuple):
    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if not (found := isinstance(text, str) and _CONDITION.fullmatch(text)):
            raise VerbmotifError(
                f"{text!r} is no condition on a column: write it like 'year>=1990', 'year=1990..1999' or "
                "'source=afp|nyt', in quotes"
            )
        return cls(found[1], found[2].replace("==", "="), found[3])

    def holds(self, columns: Mapping[str, Any]) -> bool:
        """Never for a document without a value in the column."""
        if (cell := columns.get(self.column)) is None:
            return False
        if self.sign in _ORDERS:
            return _compare(cell, _ORDERS[self.sign], self.value)
        return any(_is_among(cell, choice.strip()) for choice in self.value.split("|")) == (self.sign == "=")


def _is_among(cell: Any, choice: str) -> bool:
    low, _, high = (part.strip() for part in choice.partition(".."))
    if low and high:
        return _compare(cell, operator.ge, low) and _compare(cell, operator.le, high)
    return _compare(cell, operator.eq, choice)


def _compare(cell: Any, holds: Callable[[Any, Any], bool], value: str) -> bool:
    if isinstance(cell, bool):
        return holds(str(cell).lower(), value.lower())
    text = str(cell)
    # A year or a month stands for all of its days.
    if _DATE.fullmatch(text) and (_DATE.fullmatch(value) or re.fullmatch("[0-9]{4}", value)):
        return holds(text[: len(value)], value)
    if _NUMBER.fullmatch(value):
        return bool(_NUMBER.fullmatch(text)) and holds(_number(text), _number(value))
    return isinstance(cell, str) and holds(text, value)


def _number(text: str) -> float:
    return int(text) if text.isdigit() and len(text) < 20 else float(text)
