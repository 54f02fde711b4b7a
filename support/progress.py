"""Progress bars on stderr."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(
    items: Iterable[Any] | None = None, *, task: str, unit: str, total: int | None = None
) -> "tqdm[Any]":
    """A bar that shows only if the work takes a while, and writes seldom when stderr is a log file."""
    interval = 0.2 if sys.stderr.isatty() else 10.0
    return tqdm(
        items,
        desc=task,
        unit=unit,
        total=total,
        unit_scale=unit in ("B", " words", " characters"),
        delay=max(interval, 1.0),
        mininterval=interval,
        leave=False,
    )
