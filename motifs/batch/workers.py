"""Who does the steps of a batch run: this process, local processes, or a Dask cluster."""

import logging
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import contextmanager
from importlib.metadata import version
from operator import call
from pathlib import Path

from verbmotif.motifs.batch.steps import Step
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.parallel import process_pool

# Does the steps in any order, and yields each when it is done.
Workers = Callable[[Sequence[Step]], Iterator[Step]]

log = logging.getLogger("verbmotif")


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    with process_pool(count) as pool:

        def run(steps: Sequence[Step]) -> Iterator[Step]:
            if count == 1 or len(steps) == 1:
                for step in steps:
                    step()
                    yield step
                return
            futures = {pool.submit(step): step for step in steps}
            for future in as_completed(futures):
                future.result()
                yield futures[future]

        yield run


@contextmanager
def cluster_workers(scheduler: str, shared: Sequence[Path]) -> Iterator[Workers]:
    """The scheduler hands a lost worker's steps to the others. Every worker must see the `shared` paths."""
    try:
        import distributed
    except ImportError:
        raise VerbmotifError("--scheduler needs Dask: install verbmotif with the extra [cluster]") from None
    try:
        client = distributed.Client(scheduler, timeout=15, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise VerbmotifError(
            f"no Dask scheduler answers at {scheduler}: start one, or correct --scheduler"
        ) from None

    def run(steps: Sequence[Step]) -> Iterator[Step]:
        if client.status != "running":
            raise VerbmotifError(f"the Dask scheduler at {scheduler} is gone: run this again to go on")
        # Steps are wrapped so that Dask does not look inside them for tasks.
        tasks = [_Task(step, shared) for step in steps]
        keys = [f"{type(step).__name__.lower()}-{uuid.uuid4().hex}" for step in steps]
        step_of = dict(zip(keys, steps, strict=True))
        futures = distributed.as_completed(client.map(call, tasks, key=keys), loop=client.loop)  # type: ignore[no-untyped-call]
        for future in futures:
            if future.status != "finished":
                try:
                    future.result()
                except (distributed.KilledWorker, distributed.CancelledError) as error:
                    cause = " ".join(str(error).split())
                    raise VerbmotifError(f"the cluster gave up ({cause}): run this again to go on") from None
            yield step_of[future.key]

    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            log.info("waiting for workers to join the Dask scheduler at %s", scheduler)
        yield run


class _Task:
    def __init__(self, step: Step, shared: Sequence[Path]) -> None:
        self.step, self.shared, self.release = step, shared, version("verbmotif")

    def __call__(self) -> None:
        # Another release may read a format otherwise, and its counts would be mixed in unnoticed.
        if (own := version("verbmotif")) != self.release:
            raise VerbmotifError(f"a worker has verbmotif {own}: install {self.release} on all machines")
        for path in self.shared:
            if not path.exists():
                raise VerbmotifError(
                    f"a worker cannot see {path}: inputs and --out must be on a shared file system"
                )
        # Dask repeats a lost worker's finished tasks too.
        if not self.step.out.exists():
            self.step()
