"""Time a command with all its child processes, and watch their memory."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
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


def watched(command, log, part, stop=lambda: False):
    """Add the CPU time and the largest process's memory to the log, also if the command is killed or interrupted."""
    seconds, peak, start = {}, 0, time.monotonic()
    process = psutil.Popen(list(map(str, command)))
    try:
        while process.poll() is None and not stop():
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    seconds[member.pid] = sum(member.cpu_times()[:2])
                    status = Path(f"/proc/{member.pid}/status").read_text()
                    peak = max(peak, int(status.partition("VmHWM:")[2].partition("kB")[0] or 0) >> 10)
            time.sleep(0.25)
    finally:
        done = process.poll() == 0
        with suppress(psutil.Error):
            process.kill()
        leg = {"part": part, "cpu": sum(seconds.values()), "mb": peak, "seconds": time.monotonic() - start}
        with log.open("a") as stream:
            print(json.dumps(leg | {"done": done}), file=stream)
    if not done and not stop():
        raise subprocess.CalledProcessError(process.returncode, command)


def legs(log, part):
    """What `watched` has logged of one part: a record for each time that it was started."""
    lines = log.read_text().splitlines() if log.exists() else []
    return [leg for leg in map(json.loads, lines) if leg["part"] == part]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
