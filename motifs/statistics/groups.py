"""Documents in groups by one of their columns, for strata and for trends."""

import re
from typing import Any

import pandas as pd

from verbmotif.graph.conditions import check_unformatted
from verbmotif.graph.dates import column_dates
from verbmotif.graph.document_set import DocumentSet
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number

_YEAR = re.compile(r"([0-9]{4})-[0-9]{2}(-[0-9]{2}.*)?")
_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")


def column_values(documents: DocumentSet, column: str, step: int | None) -> pd.Series:
    """For each document, or None. A date stands for its year, and with `step` a number for the start of its step."""
    if (cells := documents.column(column, documents.columns())) is None:
        raise VerbmotifError(f"{column} is a column of entities, and this needs one of the documents")
    if column != "document":
        dates = column_dates(column, cells)
        cells = [_as_number(dates.get(cell, cell)) for cell in cells]
    if step is not None:
        check_whole_number("--step", step, 1)
        check_unformatted(column, cells)
        cells = [int(cell // step * step) if _is_number(cell) else None for cell in cells]
        if not any(cell is not None for cell in cells):
            raise VerbmotifError(f"--step is for numbers and dates, and {column!r} has neither")
    return pd.Series(cells, dtype=object)


def natural_order(value: Any) -> tuple[Any, ...]:
    """Numbers first, and then texts with "ch2" before "ch10"."""
    if _is_number(value):
        return 0, value
    parts = re.split("([0-9]{1,18})", str(value).casefold())
    return 1, [int(part) if place % 2 else part for place, part in enumerate(parts)], str(value)


def _as_number(cell: Any) -> Any:
    if isinstance(cell, str) and (year := _YEAR.fullmatch(cell)):
        return int(year[1])
    is_whole = (
        cell.is_integer() if isinstance(cell, float) else isinstance(cell, str) and _WHOLE.fullmatch(cell)
    )
    return int(cell) if is_whole else str(cell).lower() if isinstance(cell, bool) else cell


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)
