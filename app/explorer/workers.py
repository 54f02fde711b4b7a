"""Pages are worked out in other processes. Ending one stops any query, frees its memory and unlocks the store."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil
import tqdm

from verbmotif.explorer.answering import Reply, Request, answer, prepare

# What one page may take: half of the machine's memory, up to 8 GB.
MEMORY = min(psutil.virtual_memory().total // 2, 8 << 30)

_MOST_IDLE = 2
_LARGEST_IDLE = 1 << 30
_POLL = 0.05
# Work that nobody waits for may go on so many seconds, since a new process costs more than most pages.
_GRACE = 1.5


class StoppedError(Exception):
    """The browser no longer waits, or the server ends."""


class GivenUpError(Exception):
    """The work went over a limit, or its process died."""


class Workers:
    """One is always spare, so that a slow page never delays the next."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.RLock(), False
        self._idle, self._busy = [_Worker()], set[_Worker]()

    def answer(
        self,
        request: Request,
        abandoned: Callable[[], bool],
        seconds: float | None = None,
        memory: int = MEMORY,
    ) -> Reply:
        with self._lock:
            if self._closed:
                raise StoppedError("stopped")
            self._idle = [worker for worker in self._idle if worker.process.is_alive()]
            worker = self._idle.pop() if self._idle else _Worker()
            if not self._idle:
                self._idle.append(_Worker())
            self._busy.add(worker)
        try:
            reply = worker.answer(request, abandoned, seconds, memory)
        except BaseException:
            worker.end()
            raise
        finally:
            with self._lock:
                self._busy.remove(worker)
        with self._lock:
            if worker.memory < _LARGEST_IDLE and not self._closed:
                self._idle.append(worker)
            else:
                worker.end()
            while len(self._idle) > _MOST_IDLE:
                self._idle.pop(0).end()
        return reply

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().end()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=[theirs], daemon=True)
        self.process.start()
        theirs.close()

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(psutil.Process(self.process.pid).memory_info().rss)
        return 0

    def answer(
        self, request: Request, abandoned: Callable[[], bool], seconds: float | None, memory: int
    ) -> Reply:
        try:
            self._pipe.send(request)
            self._pipe.recv()  # It has begun, so the time that it took to start is not the query's.
            began = wanted = time.monotonic()
            while not self._pipe.poll(_POLL):
                now = time.monotonic()
                wanted = wanted if abandoned() else now
                if now - wanted > _GRACE:
                    raise StoppedError("stopped")
                if seconds is not None and now - began > seconds:
                    raise GivenUpError(
                        "the query took more than its time limit: narrow it, or raise the limit"
                    )
                if self.memory > memory:
                    raise GivenUpError(
                        f"this needs more than {memory / 2**30:.1f} GB of memory: narrow it, or use the command line"
                    )
            reply: Reply = self._pipe.recv()
        except (EOFError, OSError):
            raise GivenUpError(
                "the process that worked on this died, perhaps for lack of memory: narrow it, and try again"
            ) from None
        return reply

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


def _work(pipe: Connection) -> None:
    # Ctrl-C reaches the whole process group. The server answers for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_server, daemon=True).start()
    # Its own lock is the system's, and would be left behind by a kill.
    tqdm.tqdm.set_lock(threading.RLock())
    prepare()
    with suppress(EOFError, ConnectionError):
        while True:
            request = pipe.recv()
            pipe.send(None)
            pipe.send(answer(request))


def _follow_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
