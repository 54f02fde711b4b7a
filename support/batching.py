"""Items in batches of about equal weight."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], weight: Callable[[Item], float], full: float) -> Iterator[list[Item]]:
    """Consecutive items. A batch ends with the item that brings its weight to `full`."""
    batch, held = [], 0.0
    for item in items:
        batch.append(item)
        if (held := held + weight(item)) >= full:
            yield batch
            batch, held = [], 0.0
    if batch:
        yield batch
