"""Measure a long document before it is parsed, so that one past a limit costs neither minutes nor gigabytes.

Its text waits in a temporary file meanwhile, since a packed stream cannot be read twice.

Some documents are still refused only in parsing: those with trees and too many verbs, JSON, and XML with comments,
CDATA or prefixes.
"""

import pickle
import re
import tempfile
import weakref
from collections.abc import Iterator
from itertools import chain
from typing import IO, Generic, NamedTuple, TypeVar

from verbmotif.loaders import limits
from verbmotif.loaders.sources.archives import DAMAGE
from verbmotif.support.errors import InputError

T = TypeVar("T")

# So many characters of a document are parsed, or held in memory, before its size is known.
LONG = 4 << 20
# Longer than an end tag.
_OVERLAP = 64


class SpillingQueue(Generic[T]):
    """A queue that is filled and then emptied once."""

    def __init__(self) -> None:
        self._latest: list[T] = []
        self._size = self._spilled = 0
        self._file: IO[bytes] | None = None

    @property
    def is_long(self) -> bool:
        """Then it has a file, and cannot go to another process."""
        return self._file is not None

    def add(self, item: T, size: int) -> None:
        self._latest.append(item)
        self._size += size
        if self._size > LONG:
            if not self._file:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115 - a reader may be dropped at any point
                weakref.finalize(self, self._file.close)
            pickle.dump(self._latest, self._file)
            self._latest, self._size, self._spilled = [], 0, self._spilled + 1

    def __iter__(self) -> Iterator[T]:
        if self._file:
            self._file.seek(0)
            for _ in range(self._spilled):
                yield from pickle.load(self._file)
        yield from self._latest


class CountedTag(NamedTuple):
    """The XML elements that a limit counts."""

    limit: limits.Limit
    tag: str
    # A document that is refused is cut at an element of this name, and `closing` leads from there to its end tag.
    unit: str
    closing: str = ""


class TagCounter:
    """Counts start tags in the text of one XML document. It gives up where markup could be no markup."""

    def __init__(self, counted: CountedTag, document_tag: str, found: int, latest: str) -> None:
        """`found` elements were in the text up to the end of the block `latest`."""
        self._counted, self._found, self._size = counted, found, 0
        self._end = re.compile(rf"{document_tag}(?<=[/:]{document_tag})\s*>")
        self._tail, self._sure = latest[-_OVERLAP:], latest.rfind("<!") <= latest.rfind("-->")
        self.excess: limits.Limit | None = None

    @property
    def due(self) -> bool:
        return self._sure and self._size > LONG

    def see(self, block: str) -> None:
        if not self._sure:
            return
        text, start, mark = self._tail + block, len(self._tail), f"<{self._counted.tag} "
        stop = end.start() if (end := self._end.search(text)) else len(text)
        # The first test is far quicker than the second.
        if "!" in text and (doubt := text.find("<!", max(0, start - 1), stop)) >= 0:
            stop = doubt
        self._found += text.count(mark, max(0, start - len(mark) + 1), stop)
        self._size += max(0, stop - start)
        self._tail, self._sure = text[-_OVERLAP:], stop == len(text)

    def ahead(self, blocks: Iterator[str]) -> Iterator[str]:
        """Read on until `excess` is known. Gives the same text, less the bulk of a document that is too large."""
        waiting, error, tail = SpillingQueue[str](), None, self._tail
        try:
            while self._sure and not self.excess and (block := next(blocks, None)) is not None:
                waiting.add(block, len(block))
                self.see(block)
                for limit, count in (self._counted.limit, self._found), (limits.DOCUMENT_BYTES, self._size):
                    self.excess = self.excess or (limit if count > limit.most else None)
        except (InputError, *DAMAGE) as raised:
            error = raised
        self._sure = False
        text = chain(waiting, _failing(error) if error else blocks)
        return self._hollowed(tail, text) if self.excess else text

    def _hollowed(self, text: str, blocks: Iterator[str]) -> Iterator[str]:
        """`text` came before the blocks. Line breaks stay, so that later documents keep their line numbers."""
        for block in blocks:
            text, start = text[-_OVERLAP:] + block, len(text[-_OVERLAP:])
            cut = text.find(f"<{self._counted.unit} ", start)
            if self._end.search(text, 0, len(text) if cut < 0 else cut):
                yield from chain([block], blocks)
                return
            if cut >= 0:
                yield text[start:cut]
                text = text[cut:]
                break
            yield block
        else:
            return
        while not (end := self._end.search(text)):
            yield _blank(text[:-_OVERLAP])
            if (following := next(blocks, None)) is None:
                return
            text = text[-_OVERLAP:] + following
        cut = text.rfind("<", 0, end.start())
        yield _blank(text[:cut]) + self._counted.closing + text[cut:]
        yield from blocks


def _blank(text: str) -> str:
    # In an element, because one XML text may not be long.
    return "<desc>{}</desc>".format("\n" * text.count("\n"))


def _failing(error: Exception) -> Iterator[str]:
    """What precedes a bad byte comes before its error."""
    yield from ()
    raise error
