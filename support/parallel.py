"""Work on several files or ranges of documents at once, with bounded memory."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.memory import collect_seldom

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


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


def worker_count(workers: int | None) -> int:
    """`workers`, or else the cores that this process may use, which in a container or job can be few."""
    from joblib import cpu_count

    if workers is not None and workers < 1:
        raise VerbmotifError(f"--workers is {workers}, but must be at least 1")
    return workers or int(cpu_count())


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
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # Ctrl-C reaches the whole process group. The parent answers for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    threading.Thread(target=watch, daemon=True).start()
