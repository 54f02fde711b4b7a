"""Conditions on a document's columns or an entity's: `year>=1990`, `year=1990..1999`, `source=afp|nyt`, `main=true`."""

import json
import operator
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from verbmotif.graph.dates import ISO_DATE, column_dates, written_date
from verbmotif.support.errors import VerbmotifError

# A document's column of one of these names needs the prefix "document.". Any column of an entity may have "entity.".
ENTITY_COLUMNS = ("gender", "main", "name", "entity_type")

_CONDITION = re.compile(r"\s*([^<>=!]*[^<>=!\s])\s*(<=|>=|!=|==?|<|>)\s*([^<>=\s].*?)\s*")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_FORMATTED = re.compile(r"[-+]?[$£€]? ?\d+(?:[.,'\s]\d{3})*(?:[.,]\d+)? ?[$£€%]?")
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

    def __str__(self) -> str:
        return "".join(self)

    @property
    def is_on_entity(self) -> bool:
        return is_entity_column(self.column)

    @property
    def name(self) -> str:
        """Of an entity's column."""
        return self.column.removeprefix("entity.")

    @property
    def choices(self) -> list[str]:
        return (
            [choice.strip() for choice in self.value.split("|")] if self._quoted is None else [self._quoted]
        )

    @property
    def _quoted(self) -> str | None:
        """A value in double quotes, as in JSON, is just that text."""
        with suppress(ValueError):
            return str(json.loads(self.value)) if self.value[0] == '"' and self.sign not in _ORDERS else None
        return None

    def excludes(self, other: "Condition") -> bool:
        """Whether it is plain that no entity meets both."""
        alike = (
            self.is_on_entity
            and other.is_on_entity
            and (self.name, "=", "=") == (other.name, self.sign, other.sign)
        )
        return alike and set(map(str.lower, self.choices)).isdisjoint(map(str.lower, other.choices))

    def on(self, cells: Collection[Any]) -> Callable[[Any], bool]:
        """`holds` for documents that have these cells in the column, which tell how its dates are written."""
        if (text := self._quoted) is not None:
            return lambda cell: cell is not None and (str(cell) == text) == (self.sign == "=")
        dates = column_dates(self.column, cells)
        parts = [part.strip() for part in re.split(r"(\||\.\.)", self.value)]
        if not dates and not any(ISO_DATE.fullmatch(cell) for cell in cells if isinstance(cell, str)):
            self._check_numbers(cells, parts)
            return self.holds
        if unclear := [part for part in parts if part[:1].isdigit() and not _iso(part, dates)]:
            raise VerbmotifError(
                f"{self.column!r} holds dates: write {unclear[0]} as 2021, 2021-06 or 2021-06-30"
            )
        iso = self._replace(value="".join(_iso(part, dates) or part for part in parts))

        def holds(cell: Any) -> bool:
            cell = dates.get(cell, cell)
            # "Unknown" is neither before nor after a date.
            is_date = re.match("[0-9]{4}", str(cell)) or (iso.sign not in _ORDERS and ".." not in iso.value)
            return bool(is_date) and iso.holds(cell)

        return holds

    def _check_numbers(self, cells: Collection[Any], parts: list[str]) -> None:
        """Such cells would meet no comparison, and their documents be left out in silence."""
        if any(map(_NUMBER.fullmatch, parts)):
            check_unformatted(self.column, cells)
        if any(map(ISO_DATE.fullmatch, parts)) and any(type(cell) in (int, float) for cell in cells):
            raise VerbmotifError(
                f"column {self.column!r} has numbers, not dates: compare it with a number, or save them as "
                "2021-06-30 is written"
            )

    def holds(self, cell: Any) -> bool:
        """Never for a document without a value in the column."""
        if cell is None:
            return False
        if self.sign in _ORDERS:
            return _compare(cell, _ORDERS[self.sign], self.value)
        return any(_is_among(cell, choice) for choice in self.choices) == (self.sign == "=")


def check_unformatted(column: str, cells: Collection[Any]) -> None:
    texts = (cell for cell in cells if isinstance(cell, str) and not _NUMBER.fullmatch(cell))
    if formatted := min(filter(_FORMATTED.fullmatch, texts), default=""):
        raise VerbmotifError(
            f"column {column!r} has numbers with separators or signs, such as {formatted}: "
            "save them as 1234.5 is written"
        )


def is_entity_column(column: str) -> bool:
    return column in ENTITY_COLUMNS or column.startswith("entity.")


def _iso(value: str, dates: Mapping[str, str]) -> str:
    is_iso = ISO_DATE.fullmatch(value) or re.fullmatch("[0-9]{4}", value)
    return value if is_iso else dates.get(value) or written_date(value)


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
    if ISO_DATE.fullmatch(text) and (ISO_DATE.fullmatch(value) or re.fullmatch("[0-9]{4}", value)):
        return holds(text[: len(value)], value)
    if _NUMBER.fullmatch(value):
        return bool(_NUMBER.fullmatch(text)) and holds(_number(text), _number(value))
    return isinstance(cell, str) and holds(text, value)


def _number(text: str) -> float:
    return int(text) if text.isdigit() and len(text) < 20 else float(text)
