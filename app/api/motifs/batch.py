"""Motif tables straight from files, annotated or not."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from verbmotif.api.keywords import BatchKeywords, spelled_out, split_keywords
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.loaders.inputs import list_files
from verbmotif.motifs.batch.running import BatchResult, count_skeletons
from verbmotif.motifs.batch.work import TABLES, is_result, open_work
from verbmotif.motifs.batch.workers import cluster_workers, local_workers
from verbmotif.motifs.counting.merging import check_min_count
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.threads.table import ThreadSettings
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
    threads: int | Sequence[int] = (),
    gaps: int = 0,
    **options: Unpack[BatchKeywords],
) -> BatchResult:
    """Count both orders straight from files into `out`, on local cores or the Dask cluster at `scheduler`.

    `resolve` counts the chains that `model`, or else the bundled one, predicts; `motifs` are as in `evaluate`.
    `threads` are the lengths of the threads to count too, with `gaps` as in `count_threads`.
    `options` are the settings of `count_motifs` and the reading options of `Graph.load`.
    """
    check_min_count(min_count)
    lengths = dict.fromkeys([threads] if isinstance(threads, int) else threads)
    # Checked before the long work. They get their settings once the chains are known.
    kinds = [ThreadSettings(length, gaps, CountSettings()) for length in lengths]
    if gaps and not kinds:
        raise VerbmotifError("--gaps is for threads: add --threads and a length")
    if not resolve and (model is not None or motifs):
        raise VerbmotifError("--model and --motifs are for resolving: add --resolve")
    if resolve and options.get("chains") == "gold":
        raise VerbmotifError("--resolve counts the chains that it predicts: leave out --chains gold")
    paths, folder = input_list(inputs), Path(out)
    files = [file for file in list_files(paths) if not is_result(file, folder)]
    check_output(folder, (file.path for file in files), TABLES)
    with ExitStack() as stack:
        resolver = None
        if resolve:
            # Here, so that counting annotated files does not load the learners.
            from verbmotif.api.learning.models import as_model, fit_reading, shared_resolver

            loaded, options["chains"] = as_model(model), "predicted"
            fit_reading(loaded, options)
            resolver = stack.enter_context(shared_resolver(loaded, input_list(motifs), folder))
        settings, read = split_keywords(options)
        shared = [Path(path).absolute() for path in (*paths[:100], folder)]
        pool = (
            local_workers(worker_count(workers)) if scheduler is None else cluster_workers(scheduler, shared)
        )
        work = stack.enter_context(open_work(folder, stack.enter_context(pool)))
        skeletons = work.skeletons(files, read, settings, resolver)
        return count_skeletons(work, skeletons, settings, genres, min_count, drop_duplicates, kinds)
