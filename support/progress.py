"""Progress bars on stderr."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(
    items: Iterable[Any] | None = None,
    *,
    task: str,
    unit: str,
    total: int | None = None,
    at_once: bool = False,
) -> "tqdm[Any]":
    """A bar that shows after a second. A log file gets it every ten, and after the first only `at_once`."""
    interval = 0.2 if sys.stderr.isatty() else 10.0
    bar = tqdm(
        items,
        desc=task,
        unit=unit,
        total=total,
        unit_scale=unit in ("B", " words", " characters"),
        delay=1.0 if at_once else max(interval, 1.0),
        mininterval=interval,
        miniters=0 if at_once else None,
        leave=False,
    )
    if at_once and not bar.disable:
        bar.last_print_t -= interval
    return bar
