"""The command line as a real process, for tests that kill, interrupt or starve it."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

NEO4J_WRITE = "verbmotif.graph.neo4j.store.Neo4jStore.write"
# Small transactions, ranges and shards, so that a small corpus has many moments at which to fail.
_SCRIPT = """
import os, signal, sys
# A limit on the size of files would cut compiled modules short, for all later processes.
sys.dont_write_bytecode = True
import verbmotif.api.motifs.counting
from verbmotif.cli import main
from verbmotif.graph.ladybug import store as ladybug_store
from verbmotif.graph.neo4j import store as neo4j_store
from verbmotif.loaders import bulk_reading

bulk_reading._CHUNK_VERBS = 300
for store in ladybug_store.LadybugStore, neo4j_store.Neo4jStore:
    store.verbs_per_write, store.verbs_per_read = 300, 600
neo4j_store.RETRY_SECONDS = 0
if "WRITE_IN_STAGES" in os.environ:
    ladybug_store._LARGE = 0
# A shell without job control starts its background jobs deaf to Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
{more}
print("ready", flush=True)
main()
"""
_FREEZE = """
import itertools, pkgutil
owner, name = pkgutil.resolve_name({owner!r}), {name!r}
def freezing(*arguments, work=getattr(owner, name), calls=itertools.count()):
    work(*arguments)
    if not next(calls):
        os.kill(os.getpid(), signal.SIGSTOP)
setattr(owner, name, freezing)
"""
PATIENCE = 60


@contextmanager
def started(*arguments, largest_file=None, frozen_after=None):
    """A command that has done its imports, or that stands still after the first call of `frozen_after`.

    `largest_file` makes the system refuse writes as a full disk does.
    """
    owner, _, name = (frozen_after or "").rpartition(".")
    script = _SCRIPT.format(more=_FREEZE.format(owner=owner, name=name) if frozen_after else "")
    with subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            if largest_file is not None:
                resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (largest_file, largest_file))
            assert process.stdout.readline() == "ready\n", process.stderr.read()
            if frozen_after:
                wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED, process)
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def ended(process):
    """The exit status and stderr of a command, which may never end in a traceback."""
    _, said = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in said, said
    return process.returncode, said


def run(*arguments):
    """Run a command to its end, and return the seconds that it took after its imports."""
    with started(*arguments) as process:
        start = time.monotonic()
        status, said = ended(process)
    assert status == 0, said
    return time.monotonic() - start


def wait_until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None, process.communicate()
        time.sleep(0.005)
