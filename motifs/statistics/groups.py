"""Documents in groups by one of their columns, for strata and for trends."""

import logging
import re
from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from itertools import product
from typing import Any

import pandas as pd

from verbmotif.graph.conditions import ENTITY_COLUMNS, Condition, check_unformatted
from verbmotif.graph.dates import ISO_DATE, column_dates
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_choice import VALUES
from verbmotif.support.cells import equals, natural_order
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number

_MOST_VALUES, _MOST_NUMBERS = 200, 12  # that are offered one by one
_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")

log = logging.getLogger("verbmotif")


def column_values(documents: DocumentSet, column: str, step: int | None) -> pd.Series:
    """For each document, or None. A date stands for its year, and with `step` a number for the start of its step."""
    if (cells := documents.column(column, documents.columns())) is None:
        raise VerbmotifError(f"{column} is a column of entities, and this needs one of the documents")
    cells = cells if column == "document" else _with_numbers(column, cells)
    if step is not None:
        check_whole_number("--step", step, 1)
        check_unformatted(column, cells)
        if others := [cell for cell in cells if cell is not None and not _is_number(cell)]:
            log.warning(
                "%d value(s) of %r are no numbers or dates, such as %r", len(others), column, others[0]
            )
        cells = [int(cell // step * step) if _is_number(cell) else None for cell in cells]
        if not any(cell is not None for cell in cells):
            raise VerbmotifError(f"--step is for numbers and dates, and {column!r} has neither")
    return pd.Series(cells, dtype=object)


def offered_groups(documents: DocumentSet) -> pd.DataFrame:
    """The rows of `list_groups`."""
    columns = documents.columns()
    taken = {name.lower() for name in columns}
    rows: list[tuple[Any, ...]] = [
        (own, "entity", value, f"{own}={value}", None)
        for name, values in VALUES.items()
        for own, value in product([f"entity.{name}" if name in taken else name], values)
    ]
    for name, cells in columns.items():
        own = f"document.{name}" if name in ENTITY_COLUMNS else name
        # A column whose name or dates no condition can read offers nothing.
        with suppress(VerbmotifError):
            rows += _groups_of(own, cells) if Condition.parse(f"{own}=0").column == own else []
    table = pd.DataFrame(rows, columns=["column", "kind", "value", "condition", "documents"])
    return table.astype({"documents": "Int64"})


def _groups_of(column: str, cells: list[Any]) -> list[tuple[Any, ...]]:
    given = [cell for cell in cells if cell is not None]
    values = given if column == "document" else _with_numbers(column, given)
    if len(numbers := sorted(filter(_is_number, values))) <= len(values) / 2:
        counts = Counter(given)
        shown = sorted(counts, key=natural_order) if 1 < len(counts) <= _MOST_VALUES else []
        return [(column, "text", str(own), equals(column, own), counts[own]) for own in shown]
    if len(counts := Counter(numbers)) <= _MOST_NUMBERS:
        return [(column, "number", str(own), f"{column}={own}", count) for own, count in counts.items()]
    # The roundest numbers that part the documents about as the quartiles do.
    step = 10 ** max(0, len(str(int((numbers[-1] - numbers[0]) / 30))) - 1)
    cuts = sorted({round(numbers[len(numbers) * part // 4] / step) * step for part in (1, 2, 3)})
    below = {cut: bisect_left(numbers, cut) for cut in cuts}
    rows = [(f"below {cut}", f"{column}<{cut}", count) for cut, count in below.items()]
    rows += [(f"{cut} or more", f"{column}>={cut}", len(numbers) - count) for cut, count in below.items()]
    return [(column, "number", *row) for row in rows if row[-1]]


def _with_numbers(column: str, cells: list[Any]) -> list[Any]:
    dates = column_dates(column, cells)
    return [_as_number(dates.get(cell, cell)) for cell in cells]


def _as_number(cell: Any) -> Any:
    if isinstance(cell, str) and (year := ISO_DATE.fullmatch(cell)):
        return int(year[1])
    is_whole = (
        cell.is_integer() if isinstance(cell, float) else isinstance(cell, str) and _WHOLE.fullmatch(cell)
    )
    return int(cell) if is_whole else str(cell).lower() if isinstance(cell, bool) else cell


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)
