"""The command line as a real process, for tests that kill, interrupt or starve it."""

import itertools
import multiprocessing
import os
import pkgutil
import resource
import signal
import sys
import time
from contextlib import contextmanager, suppress

import psutil

NEO4J_WRITE = "verbmotif.graph.neo4j.store.Neo4jStore.write"
PATIENCE = 60
# Small transactions, ranges and bundles, so that a small corpus has many moments at which to fail.
_SMALL = {
    "verbmotif.loaders.pipeline.running.BUNDLE_CHARACTERS": 4000,
    "verbmotif.loaders.batch_folder.BatchFolder.verbs_per_read": 1500,
    "verbmotif.graph.ladybug.store.LadybugStore.verbs_per_write": 300,
    "verbmotif.graph.ladybug.store.LadybugStore.verbs_per_read": 600,
    "verbmotif.graph.neo4j.store.Neo4jStore.verbs_per_write": 300,
    "verbmotif.graph.neo4j.store.Neo4jStore.verbs_per_read": 600,
    "verbmotif.graph.neo4j.store.RETRY_SECONDS": 0,
}
# A store writes in several ways, by the sizes of store and documents. $WAY picks that of larger ones.
_COPY = {"verbmotif.graph.ladybug.store._SMALL": 0, "verbmotif.graph.ladybug.store._FEW": 10**12}
_STAGES = {
    "verbmotif.graph.ladybug.store._LARGE": 0,
    "verbmotif.graph.neo4j.store.Neo4jStore.verbs_in_stages": 100,
}
WAYS = {None: {}, "copy": _COPY, "stages": _COPY | _STAGES}
# Most of a short command's time goes to imports, so each is forked from a process that has done them.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        *(
            f"verbmotif.{name}"
            for name in ("cli", "api.running", "api.motifs.batch", "api.motifs.counting", "api.corpora")
        ),
        *(
            f"verbmotif.{name}"
            for name in ("graph.ladybug.store", "graph.neo4j.store", "report.corpus_report")
        ),
        "spacy",
    ]
)


class Command:
    """It has the methods of `subprocess.Popen` that the tests use."""

    def __init__(self, *job):
        pipes = [_FORKS.Pipe(duplex=False) for _ in range(2)]
        self._process = _FORKS.Process(target=_work, args=([end for _, end in pipes], dict(os.environ), *job))
        self._process.start()
        self.pid = self._process.pid
        self.stdout, self.stderr = (os.fdopen(os.dup(end.fileno())) for end, _ in pipes)

    def poll(self):
        return self._process.exitcode

    def communicate(self):
        self._process.join(PATIENCE)
        assert self.poll() is not None, "the command does not end"
        return self.stdout.read(), self.stderr.read()

    def send_signal(self, sign):
        os.kill(self.pid, sign)

    def kill(self):
        self._process.kill()

    def close(self):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self._process.join()
        self.stdout.close()
        self.stderr.close()


def _work(pipes, environment, arguments, largest_file, frozen_after, prepare):
    from verbmotif.cli import main

    os.setsid()
    for number, pipe in enumerate(pipes, 1):
        os.dup2(pipe.fileno(), number)
    os.environ.clear()
    os.environ.update(environment)
    for name, value in (_SMALL | WAYS[environment.get("WAY")]).items():
        setattr(*_owner(name), value)
    if prepare:
        prepare()
    if frozen_after:
        _freeze_after(*_owner(frozen_after))
    if largest_file is not None:
        # The limit would cut compiled modules short, for all later processes.
        sys.dont_write_bytecode = True
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    # A shell without job control starts its background jobs deaf to Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("ready", flush=True)
    main(arguments)


def cap(megabytes, lowered):
    """Allow a minute and so much more memory, and lower these limits on input."""
    from verbmotif.loaders import limits

    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + (megabytes << 20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    for name, most in lowered.items():
        getattr(limits, name).most = most


def _owner(dotted):
    owner, _, name = dotted.rpartition(".")
    return pkgutil.resolve_name(owner), name


def _freeze_after(owner, name):
    work, calls = getattr(owner, name), itertools.count()

    def freezing(*arguments):
        result = work(*arguments)
        if not next(calls):
            os.kill(os.getpid(), signal.SIGSTOP)
        return result

    setattr(owner, name, freezing)


@contextmanager
def started(*arguments, largest_file=None, frozen_after=None, prepare=None):
    """A command that has done its imports, or that stands still after the first call of `frozen_after`.

    `largest_file` makes the system refuse writes as a full disk does. The process calls `prepare` first.
    """
    process = Command(list(map(str, arguments)), largest_file, frozen_after, prepare)
    try:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        if frozen_after:
            wait_until(lambda: _status(process) == psutil.STATUS_STOPPED, process)
        yield process
    finally:
        process.close()


def _status(process):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process.pid).status()
    return None


def ended(process):
    """The exit status and stderr of a command, which may never end in a traceback."""
    _, said = process.communicate()
    assert "Traceback" not in said, said
    return process.poll(), said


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
        time.sleep(0.01)
