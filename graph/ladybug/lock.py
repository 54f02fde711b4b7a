"""Many readers or one writer. The engine lets a reader in beside a writer, so we keep our own lock.

The lock is a file beside the store, and may not hold on a network file system.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import filelock

from verbmotif.support.privacy import keep_mode


@contextmanager
def locked(store: Path, *, write: bool) -> Iterator[bool]:
    """Whether the lock could be taken: a reader may be allowed neither to make its file nor to read it.

    It raises `filelock.Timeout` if the store is in use.
    """
    path = _lock_file(store)
    if write or os.access(path if path.exists() else path.parent, os.W_OK):
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            closing(filelock.ReadWriteLock(path, blocking=False, is_singleton=False)) as lock,
            lock.write_lock() if write else lock.read_lock(),
        ):
            share_lock(store)
            yield True
    elif os.access(path, os.R_OK):
        # filelock's lock is an SQLite transaction, which a reader can also begin on a file that it may not write.
        with closing(
            sqlite3.connect(f"{path.as_uri()}?mode=ro", 0, uri=True, check_same_thread=False)
        ) as held:
            try:
                held.execute("BEGIN")
                held.execute("SELECT name FROM sqlite_master")
            except sqlite3.OperationalError:
                raise filelock.Timeout(str(path)) from None
            yield True
    else:
        yield False


def share_lock(store: Path) -> None:
    """With whoever may use the store. Only the lock file's owner can do that."""
    with suppress(OSError):
        keep_mode(store, _lock_file(store))


def _lock_file(store: Path) -> Path:
    return Path(f"{store}.lock")
