"""A table's cells as values that both stores and GraphML give back as they got them."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

from verbmotif.graph.attributes import attributes
from verbmotif.graph.document import Document, Extra
from verbmotif.loaders.limits import NOT_XML

_OWN = {attribute.name for attribute in attributes(Document)}
# A leading zero marks a code, and a float would round more digits than these.
_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]{0,17})|(?=.{3,20}$)-?(?:0|[1-9][0-9]*)\.[0-9]+|-?[0-9]\.?[0-9]*[eE][-+][0-9]{2}"
)
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:[.,][0-9]{3})+(?:[.,][0-9]+)?")
_WITH_COMMA = re.compile(r"-?[0-9.]+(?:,[0-9.]+)+")
_WORDS = {"true": True, "false": False, "#n/a": None}


def plain(value: Any) -> Any:
    """As JSON would hold it, with None for all that is missing. Dates are in ISO 8601, which sorts as text."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(name): plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return value.isoformat() if isinstance(value, date | time) else str(value)


def label(value: Any) -> str:
    """An id or a genre. One gap in a column of whole numbers makes pandas write 12.0 for 12."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else _text(value).strip()


def extra_of(cells: Mapping[str, Any]) -> Extra | None:
    """Empty cells are left out."""
    extra: Extra = {}
    for column, value in cells.items():
        if value is None or value == "":
            continue
        name = " ".join(_text(column).split()) or "column"
        while name in _OWN or name in extra:
            name += "_"
        fits = isinstance(value, float) or (isinstance(value, int) and not abs(value) >> 63)
        extra[name] = value if fits else _text(value)
    return dict(sorted(extra.items())) or None


def guessed(cell: str, *, decimal_comma: bool) -> str | float | bool | None:
    """For formats without types: what is written like a number is one."""
    cell = cell.strip()
    number = cell.replace(",", ".") if decimal_comma else cell
    if _NUMBER.fullmatch(number) and not is_doubtful(cell, decimal_comma=decimal_comma):
        return int(number) if number.lstrip("-").isdecimal() else float(number)
    # "Nan" is a name.
    return None if cell in ("nan", "NaN", "NAN") else _WORDS.get(cell.lower(), cell)


def is_doubtful(cell: str, *, decimal_comma: bool) -> bool:
    """Whether a sign in a number may part thousands as well as decimals."""
    return bool((_THOUSANDS if decimal_comma else _WITH_COMMA).fullmatch(cell.strip()))


def _text(value: Any) -> str:
    return NOT_XML.sub(" ", value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
