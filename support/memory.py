"""The limit on address space (`ulimit -v`) that many clusters set. What is only reserved counts against it."""

import psutil

RAISE_LIMIT = "raise the limit on address space (ulimit -v)"


def free_address_space() -> int | None:
    """The bytes that this process may still reserve, or None if there is no limit."""
    if not hasattr(psutil, "RLIMIT_AS"):
        return None
    process = psutil.Process()
    limit, _ = process.rlimit(psutil.RLIMIT_AS)
    return None if limit == psutil.RLIM_INFINITY else max(0, limit - process.memory_info().vms)


def threads_within(free: int, wanted: int) -> int:
    """A thread reserves some 70 MB for its stack and its heap, and a cluster's node has many cores."""
    return max(1, min(wanted, free >> 29))
