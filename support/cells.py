"""Values as the cells of a table that people read or type."""

import json
import math
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def plain(value: Any) -> Any:
    """Python's own types for NumPy's, and None for NaN, which JSON lacks."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def flat(value: Any) -> Any:
    """A list or a map as JSON, and anything else as it is."""
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else value


def json_or_text(typed: str) -> Any:
    try:
        # Python would also take the words NaN and Infinity for numbers.
        return json.loads(typed, parse_constant=str)
    except ValueError:
        return typed


def with_none(frame: "pd.DataFrame") -> "pd.DataFrame":
    """In place of NaN."""
    return frame.astype(object).where(frame.notna(), None)


def equals(column: str, value: Any) -> str:
    """The condition for just this text. A plain word needs no quotes."""
    is_plain = re.fullmatch(r"[^\W\d][\w ]*\w", str(value))
    return f"{column}={value if is_plain else json.dumps(str(value), ensure_ascii=False)}"


def natural_order(value: Any) -> tuple[Any, ...]:
    """Numbers first, and then texts with "ch2" before "ch10"."""
    if type(value) in (int, float):
        return 0, value
    parts = re.split("([0-9]{1,18})", str(value).casefold())
    return 1, tuple(int(part) if place % 2 else part for place, part in enumerate(parts)), str(value)
