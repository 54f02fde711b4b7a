"""Calls into LadybugDB, and its errors and values in our terms."""

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from glob import escape
from itertools import chain
from pathlib import Path
from typing import Any

import ladybug

from verbmotif.graph.store.base import Parameters, needs_write, timed_out, used_parameters
from verbmotif.support.errors import FREE_SPACE, QueryError, explained
from verbmotif.support.memory import RAISE_LIMIT, free_address_space, megabytes_setting, threads_within
from verbmotif.support.workers import worker_count

# The engine's own default is 80% of the machine's memory.
_BUFFER_MB = 1024
_SMALLEST = 64 << 20
_SECOND = 10**9
_DAMAGE = ("may be corrupted", "unordered_map::at", "UNREACHABLE_CODE")
_NO_ROOM = ("buffer pool is full", "Mmap for size", "Maximum database size", "bad_alloc")


def open_database(path: Path, *, write: bool) -> ladybug.Database:
    buffer, largest_file, threads = _buffer_bytes(), None, 0
    if (free := free_address_space()) is not None:
        # The engine reserves room for the largest file that it may grow to: a power of two, by default 8 TB.
        # Half of what is free stays for results, threads and the libraries that are yet to be loaded.
        needed = 2 * path.stat().st_size if path.exists() else 0
        largest_file = 1 << (max(free // 4 if write else 0, needed, _SMALLEST).bit_length() - 1)
        if "VERBMOTIF_BUFFER_MB" not in os.environ:
            buffer = min(buffer, max(free // 4, _SMALLEST))
        threads = threads_within(free, worker_count(None))
    return ladybug.Database(
        path,
        buffer_pool_size=buffer,
        max_db_size=largest_file,
        max_num_threads=threads,
        read_only=not write,
        # A kill or a full disk can tear the log's last record, of a transaction that never committed.
        throw_on_wal_replay_failure=False,
    )


def file_state(path: Path) -> str | None:
    """Of a store, with the log that a writer keeps beside it. None while the clock could hide a write."""
    logs = (path.parent.glob(f"{escape(path.name)}.{kind}*") for kind in ("wal", "shadow"))
    try:
        files = [found.stat() for found in (path, *sorted(chain(*logs)))]
    except OSError:
        return None
    # Some file systems count time in steps of one or two seconds.
    if not files[0].st_ctime_ns % _SECOND and abs(time.time_ns() - files[0].st_ctime_ns) < 3 * _SECOND:
        return None
    return repr([(f.st_dev, f.st_ino, f.st_size, f.st_mtime_ns, f.st_ctime_ns) for f in files])


def _buffer_bytes() -> int:
    return megabytes_setting("VERBMOTIF_BUFFER_MB", _BUFFER_MB, least=1)


def execute(connection: ladybug.Connection, query: str, parameters: Parameters) -> ladybug.QueryResult:
    found = connection.execute(query, used_parameters(query, parameters))
    return found[-1] if isinstance(found, list) else found


def first_column(connection: ladybug.Connection, query: str, parameters: Parameters) -> list[Any]:
    return [value for value, *_ in execute(connection, query, parameters)]


def execute_interruptibly(
    connection: ladybug.Connection, query: str, parameters: Parameters
) -> ladybug.QueryResult:
    """The engine ignores Ctrl-C, and a user's query may run for ever. Closing its connection stops it."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(execute, connection, query, parameters).result()
        except KeyboardInterrupt:
            connection.close()
            raise


def engine_message(message: str) -> str:
    if any(cause in message for cause in _NO_ROOM) and free_address_space() is not None:
        return f"the engine has no more room: {RAISE_LIMIT}, or size its buffer with VERBMOTIF_BUFFER_MB"
    if "buffer pool is full" in message:
        return f"the engine's memory is used up: set VERBMOTIF_BUFFER_MB above {_buffer_bytes() >> 20}"
    # After a short write the engine gives a stale cause, or fails only when it reads the page back.
    if failed := re.search("IO exception: Cannot (write to|read from) file", message):
        return f"{failed[0]}. If the disk is full, {FREE_SPACE}"
    if any(sign in message for sign in _DAMAGE):
        return f"the file seems to be damaged: put back a copy of it, or load into a new store ({message})"
    return explained(message)


def query_error(message: str, timeout: float | None) -> QueryError:
    if "read-only database" in message:
        return needs_write()
    if timeout is not None and message.startswith("Interrupted"):
        return timed_out(timeout)
    return QueryError(engine_message(message))


def plain_value(value: Any) -> Any:
    """A value as Neo4j would give it."""
    if isinstance(value, list):
        return [plain_value(item) for item in value]
    if isinstance(value, Decimal) and value == int(value):
        return int(value)
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return {"_nodes": plain_value(value["_NODES"]), "_relationships": plain_value(value["_RELS"])}
    if "_LABEL" not in value:
        return {key: plain_value(item) for key, item in value.items()}
    ends = {"_source": "_SRC", "_target": "_DST"} if "_SRC" in value else {"_id": "_ID"}
    return {
        **{ours: "{table}:{offset}".format(**value[theirs]) for ours, theirs in ends.items()},
        "_label": value["_LABEL"],
        **{key: item for key, item in value.items() if item is not None and key[0] != "_" and key != "key"},
    }
