"""Who does the work: this process, local processes, or a Dask cluster. Results come in order, and memory is bounded."""

import logging
import os
import signal
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from operator import call
from pathlib import Path
from typing import Any, TypeVar

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.memory import collect_seldom
from verbmotif.support.settings import check_whole_number

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Work = Callable[[], Any]

log = logging.getLogger("verbmotif")


@dataclass(frozen=True)
class Workers:
    """`start` begins some work elsewhere, and gives the function that waits for its result."""

    start: Callable[[Work], Work] | None = None  # None does all in this process
    count: Callable[[], int] = lambda: 1
    remote: bool = False

    def map(self, work: Iterable[Work]) -> Iterator[Any]:
        return (result for _, result in self.beside((None, one) for one in work))

    def beside(self, items: Iterable[tuple[Item, Work | None]]) -> Iterator[tuple[Item, Any]]:
        """Each item with the result of its work, if it has any."""
        pending: deque[list[Any]] = deque()
        # Starting processes takes longer than many a small job, so a piece of work waits here for a second one.
        alone: list[Any] | None = None
        started = self.remote
        for item, work in items:
            pending.append(entry := [item, work])
            if work and self.start and (started or alone):
                for waiting in filter(None, (alone, entry)):
                    waiting[1] = self.start(waiting[1])
                alone, started = None, True
            elif work:
                alone = entry
            while pending and (len(pending) > 2 * self.count() or not (self.start and pending[0][1])):
                alone = None if pending[0] is alone else alone
                yield _done(pending.popleft())
        while pending:
            yield _done(pending.popleft())


def _done(entry: list[Any]) -> tuple[Any, Any]:
    item, work = entry
    return item, work and work()


def worker_count(workers: int | None) -> int:
    """`workers`, or else the cores that this process may use, which in a container or job can be few."""
    from joblib import cpu_count

    if workers is not None:
        check_whole_number("--workers", workers, 1)
    return workers or int(cpu_count())


@contextmanager
def local_workers(workers: int | None) -> Iterator[Workers]:
    count = worker_count(workers)
    with ExitStack() as stack:
        pool = cache(lambda: stack.enter_context(process_pool(count)))
        yield Workers(lambda work: pool().submit(work).result, lambda: count) if count > 1 else Workers()


@contextmanager
def cluster_workers(scheduler: str, shared: Sequence[Path]) -> Iterator[Workers]:
    """The scheduler hands a lost worker's work to the others. Every worker must see the `shared` paths."""
    try:
        import distributed
    except ImportError:
        raise VerbmotifError("--scheduler needs Dask: install verbmotif with the extra [cluster]") from None
    try:
        client: Any = distributed.Client(scheduler, timeout=15, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise VerbmotifError(
            f"no Dask scheduler answers at {scheduler}: start one, or correct --scheduler"
        ) from None

    def start(work: Work) -> Work:
        if client.status != "running":
            raise VerbmotifError(f"the Dask scheduler at {scheduler} is gone: run this again to go on")
        future = client.submit(call, _Task(work, shared), key=f"verbmotif-{uuid.uuid4().hex}")

        def result() -> Any:
            try:
                return future.result()
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                cause = " ".join(str(error).split())
                raise VerbmotifError(f"the cluster gave up ({cause}): run this again to go on") from None

        return result

    @cache
    def threads(_minute: int) -> int:
        """Workers join and leave all the time."""
        return max(2, sum(client.nthreads().values()))

    with client:
        if not client.nthreads():
            log.info("waiting for workers to join the Dask scheduler at %s", scheduler)
        yield Workers(start, lambda: threads(int(time.monotonic() // 60)), remote=True)


class _Task:
    """A wrapper, so that Dask does not look inside the work for tasks of its own."""

    def __init__(self, work: Work, shared: Sequence[Path]) -> None:
        self.work, self.shared, self.release = work, shared, version("verbmotif")

    def __call__(self) -> Any:
        # Another release may read a format otherwise, and its counts would be mixed in unnoticed.
        if (own := version("verbmotif")) != self.release:
            raise VerbmotifError(f"a worker has verbmotif {own}: install {self.release} on all machines")
        for path in self.shared:
            if not path.exists():
                raise VerbmotifError(
                    f"a worker cannot see {path}: inputs and --out must be on a shared file system"
                )
        return self.work()


def map_ahead(
    executor: Executor, work: Callable[[Item], Outcome], items: Iterable[Item], ahead: int
) -> Iterator[Outcome]:
    """Like `executor.map`, but with at most `ahead` items submitted and not yet handed back."""
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """Worker processes that need no `if __name__ == "__main__"` in the user's script and die with it."""
    from joblib.externals import loky

    # loky replaces a worker that a long text has made grow. No work is lost, so users need not hear of it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    pool = loky.ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(os.getpid(),))
    try:
        yield pool
    except loky.BrokenProcessPool:
        raise VerbmotifError(
            "a worker process died, perhaps for lack of memory: run this again, with fewer --workers"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    import psutil

    def watch() -> None:
        # On Windows, `os.getppid` may give a launcher's id, and goes on giving it after that has ended.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    # Ctrl-C reaches the whole process group. The parent answers for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    threading.Thread(target=watch, daemon=True).start()
