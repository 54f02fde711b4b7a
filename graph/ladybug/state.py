"""An embedded store's state, as the file system tells it."""

import time
from glob import escape
from pathlib import Path

from verbmotif.graph.store.states import State

_SECOND = 10**9


def file_state(path: Path) -> State | None:
    """With the log that a writer keeps beside the file. None while the clock could hide a write."""
    try:
        beside = (
            found for kind in ("wal", "shadow") for found in path.parent.glob(f"{escape(path.name)}.{kind}*")
        )
        files = [found.stat() for found in (path, *sorted(beside))]
    except OSError:
        return None
    # Some file systems count time in steps of one or two seconds.
    if not files[0].st_ctime_ns % _SECOND and abs(time.time_ns() - files[0].st_ctime_ns) < 3 * _SECOND:
        return None
    return State("", repr([(f.st_dev, f.st_ino, f.st_size, f.st_mtime_ns, f.st_ctime_ns) for f in files]))
