"""What every reader is given: a source, the user's options, and a report to write to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BufferedReader
from typing import Any

from verbmotif.graph.document import Document
from verbmotif.graph.errors import InputError


@dataclass(frozen=True)
class Source:
    """One open, decompressed file or archive member."""

    name: str  # as messages show it
    stem: str  # names a document that has no id of its own
    stream: "BufferedReader[Any]"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How inputs become documents. Batch runs compare these to notice changed settings."""

    annotated: bool | None = None  # None: as each source says


@dataclass
class ReadReport:
    """Everything that did not become a document just as it stood."""

    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def fail(self, error: InputError) -> None:
        self.failures.append(error)

    def warn(self, file: str, line: int | None, message: str) -> None:
        self.warnings.append(str(InputError(file, line, message)))


# A reader raises InputError to give up on a file, and calls `report.fail` to give up on one document of it.
Reader = Callable[[Source, ReadOptions, ReadReport], Iterator[Document]]
