"""Motif tables straight from files, annotated or not."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from verbmotif.api.keywords import BatchKeywords, spelled_out, split_keywords
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.loaders.inputs import list_files
from verbmotif.loaders.reading import ReadOptions
from verbmotif.motifs.batch.running import BatchResult, count_skeletons
from verbmotif.motifs.batch.work import Work, open_work
from verbmotif.motifs.batch.workers import cluster_workers, local_workers
from verbmotif.motifs.counting.merging import check_min_count
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_output
from verbmotif.support.parallel import worker_count

if TYPE_CHECKING:
    from verbmotif.learning.resolver.model import Model


@spelled_out
def batch_motifs(
    inputs: Inputs,
    out: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    genres: Sequence[str] = (),
    min_count: int = 1,
    drop_duplicates: bool = False,
    resolve: bool = False,
    model: "Model | PathLike | None" = None,
    motifs: Inputs = (),
    **options: Unpack[BatchKeywords],
) -> BatchResult:
    """Count both orders straight from files into `out`, on local cores or the Dask cluster at `scheduler`.

    `resolve` counts the chains that `model`, or else the bundled one, predicts; `motifs` are as in `evaluate`.
    `options` are the settings of `count_motifs` and the reading options of `Graph.load`.
    """
    check_min_count(min_count)
    loaded = None
    if resolve:
        # Here, so that counting annotated files does not load the learners.
        from verbmotif.api.learning.models import as_model, fitting

        loaded = as_model(model)
        options.update(fitting(loaded, options))
    elif model is not None or motifs:
        raise VerbmotifError("--model and --motifs are for resolving: add --resolve")
    settings, read = split_keywords(options)
    paths, folder = input_list(inputs), Path(out)
    with skeletons_of(paths, folder, read, settings, loaded, input_list(motifs), workers, scheduler) as (
        work,
        skeletons,
    ):
        return count_skeletons(work, skeletons, settings, genres, min_count, drop_duplicates)


@contextmanager
def skeletons_of(
    paths: list[PathLike],
    out: Path,
    read: ReadOptions,
    settings: CountSettings,
    model: "Model | None",
    motifs: list[PathLike],
    workers: int | None,
    scheduler: str | None = None,
) -> Iterator[tuple[Work, list[Path]]]:
    """Read, parse and resolve the inputs in the work folder of `out`, as far as that is not done."""
    files = list_files(paths)
    check_output(out, (file.path for file in files), ["motifs?.parquet"])
    shared = [Path(path).absolute() for path in (*paths[:100], out)]
    with ExitStack() as stack:
        pool = (
            local_workers(worker_count(workers)) if scheduler is None else cluster_workers(scheduler, shared)
        )
        work, resolver = stack.enter_context(open_work(out, stack.enter_context(pool))), None
        if model is not None:
            from verbmotif.api.learning.models import shared_resolver

            resolver = stack.enter_context(shared_resolver(model, motifs, out))
        yield work, work.skeletons(files, read, settings, resolver)
