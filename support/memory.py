"""This process's memory. Many clusters limit its address space (`ulimit -v`), even what is only reserved."""

import atexit
import ctypes
import gc
import os
import sys

import psutil

from verbmotif.support.errors import VerbmotifError

RAISE_LIMIT = "raise the limit on address space (ulimit -v)"


def free_address_space() -> int | None:
    """The bytes that this process may still reserve, or None if there is no limit."""
    if not hasattr(psutil, "RLIMIT_AS"):
        return None
    process = psutil.Process()
    limit, _ = process.rlimit(psutil.RLIMIT_AS)
    return None if limit == psutil.RLIM_INFINITY else max(0, limit - process.memory_info().vms)


def megabytes_setting(variable: str, default: int, least: int = 0) -> int:
    """In bytes, from the environment."""
    megabytes = os.environ.get(variable, str(default))
    if not megabytes.isdecimal() or int(megabytes) < least:
        raise VerbmotifError(f"{variable} is {megabytes!r}, but must be a number of megabytes")
    return int(megabytes) << 20


def threads_within(free: int, wanted: int) -> int:
    """A thread reserves some 70 MB for its stack and its heap, and a cluster's node has many cores."""
    return max(1, min(wanted, free >> 29))


def give_back_freed_memory() -> None:
    """glibc keeps what each thread has freed, and a library that starts new threads does not get it again."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def collect_seldom() -> None:
    """Documents are many small objects without cycles, which the collector would look through again and again."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
