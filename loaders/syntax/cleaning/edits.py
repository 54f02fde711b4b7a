"""A text after some edits, with the way back to the places in its source."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Places = NDArray[np.int64]
# What stands in place of the characters from a start to a stop. A rule gives them in the order of their starts.
Edits = Iterator[tuple[int, int, str]]


class _Round(NamedTuple):
    """The edits of one rule: where each starts and stops, before it and after it, between the text's two ends."""

    kind: str
    before: Places
    after: Places


@dataclass(frozen=True, eq=False)
class Cleaned:
    text: str
    rounds: tuple[_Round, ...] = ()

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(one.kind for one in self.rounds))

    def edited(self, kind: str, edits: Iterable[tuple[int, int, str]]) -> "Cleaned":
        """An edit that overlaps an earlier one is not made."""
        text, parts, before, after = self.text, [], [0], [0]
        for start, stop, new in edits:
            if start >= before[-1] and text[start:stop] != new:
                parts += [text[before[-1] : start], new]
                moved = after[-1] + start - before[-1]
                before += [start, stop]
                after += [moved, moved + len(new)]
        if not parts:
            return self
        edited = "".join([*parts, text[before[-1] :]])
        ends = np.array([*before, len(text)]), np.array([*after, len(edited)])
        return Cleaned(edited, (*self.rounds, _Round(kind, *ends)))

    def to_source(self, spans: ArrayLike) -> Places:
        """Each span is a start and a stop. None takes in what was removed beside it."""
        found = np.array(spans, np.int64).reshape(-1, 2)
        for one in reversed(self.rounds):
            found = _moved(found, one.after, one.before)
        return found

    def from_source(self, spans: ArrayLike) -> Places:
        found = np.array(spans, np.int64).reshape(-1, 2)
        for one in self.rounds:
            found = _moved(found, one.before, one.after)
        return found


def _moved(spans: Places, ends: Places, other_ends: Places) -> Places:
    """A place inside an edit gets its share of it, so that "&quot;" and the word after it do not overlap."""
    parts = np.column_stack([np.searchsorted(ends, spans[:, 0], "right"), np.searchsorted(ends, spans[:, 1])])
    parts = np.clip(parts - 1, 0, len(ends) - 2)
    size, other_size = np.diff(ends)[parts], np.diff(other_ends)[parts]
    return np.asarray(other_ends[parts] + (spans - ends[parts]) * other_size // np.maximum(size, 1))
