"""Time a command with all its child processes, and watch their memory."""

import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:7.1f} s {self.cpu_seconds:7.1f} s CPU {self.peak_mb:6.0f} MB"


def measure(command: Sequence[object]) -> Measurement:
    """Run a command in a process of its own, so that its peak memory is its own too."""
    before, start, peak = _children_cpu(), time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.25)
                break
            except subprocess.TimeoutExpired:
                with suppress(psutil.Error):
                    peak = max(peak, *(each.memory_info().rss for each in [process, *process.children(True)]))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Measurement(time.perf_counter() - start, _children_cpu() - before, peak / 2**20, output)


def verbmotif(*arguments: object) -> Measurement:
    return measure([sys.executable, "-m", "verbmotif", *arguments])


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
