"""What each file gave when it was last read, so that a load need not parse what the store holds already.

An entry says nothing about any store: it lists a file's documents with their digests, and the load compares those
with the store's own. So a ledger that is old, lost or another store's costs time and nothing else.
"""

import json
import logging
import sqlite3
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError
from pathlib import Path
from typing import NamedTuple

from verbmotif import graph, loaders
from verbmotif.loaders.admission import Listing
from verbmotif.loaders.inputs import InputFile, neighbours_unchanged
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.parsing import parser_version
from verbmotif.support.files import kept_folder
from verbmotif.support.hashing import hex_digest, source_digest

_DAY = 86_400
_KEPT_DAYS = 30
# In nanoseconds: a tick of the clock behind a file's times, and of one that gives no fractions of a second.
_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000

log = logging.getLogger("verbmotif")


class Reading(NamedTuple):
    """All that a load needs of a file whose documents it does not write."""

    listings: list[Listing]
    digests: list[str]
    report: ReadReport


class Ledger:
    """An SQLite file in `kept_folder`. Any number of loads may share it."""

    def __init__(self, options: ReadOptions) -> None:
        parser = ""
        with suppress(PackageNotFoundError, OSError):
            parser = parser_version(options)
        self._reader = repr((source_digest(graph, loaders), parser, options))
        self._keys: dict[InputFile, str] = {}
        self._connection: sqlite3.Connection | None = None
        self._path: Path | None = None
        with self._dispensable():
            # Paths may be relative.
            self._reader = hex_digest(ascii((self._reader, Path.cwd())), 16)
            self._path = kept_folder() / "loaded-files.sqlite"
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._connection = sqlite3.connect(self._path, timeout=2)
            self._connection.executescript(
                "PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS readings (key TEXT PRIMARY KEY, day INTEGER, reading TEXT);"
                "CREATE INDEX IF NOT EXISTS days ON readings (day);"
                f"DELETE FROM readings WHERE day < {_today() - _KEPT_DAYS:d}"
            )

    def recall(self, file: InputFile) -> Reading | None:
        """Call before the file is read: `note` files its reading under the state that it has now."""
        if not (self._connection and (state := _settled_state(file.path))):
            return None
        key = self._keys[file] = hex_digest(ascii((self._reader, *map(str, vars(file).values()), state)), 16)
        with self._dispensable():
            for (text,) in self._connection.execute("SELECT reading FROM readings WHERE key = ?", [key]):
                listings, digests, notes = json.loads(text)
                if neighbours_unchanged(report := ReadReport.from_json(notes)):
                    return Reading([Listing(*listing) for listing in listings], digests, report)
        return None

    def note(self, readings: Iterable[tuple[InputFile, Reading]]) -> None:
        """A file that had a failure is left out, since it may be readable next time."""
        rows = [
            (self._keys.pop(file), _today(), json.dumps([listings, digests, report.to_json()]))
            for file, (listings, digests, report) in readings
            if file in self._keys and not report.failures
        ]
        if self._connection:
            with self._dispensable(), self._connection:
                self._connection.executemany("REPLACE INTO readings VALUES (?, ?, ?)", rows)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @contextmanager
    def _dispensable(self) -> Iterator[None]:
        """The load goes on without a ledger that cannot be used. A damaged one makes way for the next."""
        try:
            yield
        except (sqlite3.Error, OSError, RuntimeError, TypeError, ValueError) as error:
            log.debug("no ledger of loaded files: %s", error)
            self.close()
            if self._path and type(error) is sqlite3.DatabaseError:
                with suppress(OSError):
                    self._path.unlink()


def _settled_state(path: Path) -> tuple[int, ...] | None:
    """None for a pipe, and for a file so fresh that another change could leave its times as they are."""
    try:
        status = path.stat()
    except OSError:
        return None
    tick = _TICK if status.st_ctime_ns % 10**9 else _COARSE_TICK
    if not stat.S_ISREG(status.st_mode) or abs(time.time_ns() - status.st_ctime_ns) < tick:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _today() -> int:
    return int(time.time()) // _DAY
