"""Motif tables straight from files, annotated or not."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verbmotif.api.counts_folder import (
    TABLES,
    as_batch_folder,
    keep_documents,
    note_failures,
    open_counts_folder,
    own_inputs,
)
from verbmotif.api.keywords import settings_in, takes
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.loaders.cast_list import CastList
from verbmotif.loaders.inputs import list_files, nothing_found
from verbmotif.loaders.pipeline.running import Pipeline
from verbmotif.loaders.pipeline.steps import LastStep
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.motifs.choosing import announce, countable
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.from_tables import counted_table
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import file_name
from verbmotif.motifs.threads import FILE_NAME, ThreadSettings, partial_threads, write_threads
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.outputs import WORK_FOLDER
from verbmotif.support.privacy import as_private_as
from verbmotif.support.settings import changed, check_whole_number
from verbmotif.support.workers import cluster_workers, local_workers

if TYPE_CHECKING:
    from verbmotif.learning.resolver.model import Model


@dataclass
class BatchResult:
    documents: int = 0  # that were counted
    verbs: int = 0
    left_out: int = 0  # documents without annotation
    duplicates: int = 0  # documents that repeat a story, whether dropped or counted
    shards: int = 0  # the pieces of the input, each a text, a short file or a document of a long one
    shards_reused: int = 0
    rows: dict[int, int] = field(default_factory=dict)  # by order
    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    threads: dict[int, int] = field(default_factory=dict)  # rows by length


@takes(ReadOptions, CountSettings)
def batch_motifs(
    inputs: Inputs,
    out: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    genres: Sequence[str] = (),
    min_count: int = 1,
    drop_duplicates: bool | None = None,
    resolve: bool = False,
    model: "Model | PathLike | None" = None,
    motifs: Inputs = (),
    threads: int | Sequence[int] = (),
    gaps: int = 0,
    cast: PathLike | None = None,
    **options: Any,
) -> BatchResult:
    """Count both orders straight from files into `out`, on local cores or the Dask cluster at `scheduler`.

    `resolve` counts the chains that `model`, or else the bundled one, predicts; `motifs` are as in `evaluate`.
    Copies of a raw text count once. `drop_duplicates` does so for any repeated story, and False for none.
    `threads` are the lengths of the threads to count too, with `gaps` as in `count_threads`. `cast` is as in `run`.
    `options` are the settings of `count_motifs` and the reading options of `Graph.load`.
    """
    check_whole_number("--min-count", min_count, 1)
    lengths = dict.fromkeys([threads] if isinstance(threads, int) else threads)
    # Checked before the long work. They get their settings once the chains are known.
    kinds = [ThreadSettings(length, gaps, CountSettings()) for length in lengths]
    if gaps and not kinds:
        raise VerbmotifError("--gaps is for threads: add --threads and a length")
    if not resolve and (model is not None or motifs):
        raise VerbmotifError("--model and --motifs are for resolving: add --resolve")
    if resolve and options.get("chains") not in (None, "predicted"):
        raise VerbmotifError(
            f"--resolve counts the chains that it predicts: leave out --chains {options['chains']}"
        )
    if resolve:
        options["chains"] = "predicted"
    settings, read = CountSettings(**settings_in(CountSettings, options)), settings_in(ReadOptions, options)
    paths, folder, report = input_list(inputs), Path(out), ReadReport()
    files, last, cast_list = list_files(paths), LastStep(), None if cast is None else CastList(cast)
    with as_private_as((file.path for file in files), folder), ExitStack() as stack:
        names = [*TABLES, *map(FILE_NAME.format, lengths)]
        output = stack.enter_context(open_counts_folder(folder, names, [model, *input_list(motifs)]))
        files = own_inputs(output, files, cast_list)
        if resolve:
            # Here, so that counting annotated files does not load the learners.
            from verbmotif.api.learning import models

            models.fit_reading(loaded := models.as_model(model), read)
            resolver = stack.enter_context(models.open_resolver(loaded, motifs, folder))
            last = models.resolving(resolver, models.any_document)
        shared = [Path(path).absolute() for path in (*paths[:100], folder)]
        pool = stack.enter_context(
            local_workers(workers) if scheduler is None else cluster_workers(scheduler, shared)
        )
        # Without a resolver, a text that brings no chains is left out, so parsing it would be a waste.
        pipeline = Pipeline(
            ReadOptions(**read), pool, report, last, folder.resolve() / WORK_FOLDER, parses_all=resolve
        )
        documents = pipeline.admitted(pipeline.read(files), drop_duplicates=drop_duplicates)
        note_failures(output, report)
        if not documents:
            raise nothing_found(paths, report)
        documents = cast_list.applied(documents, pipeline) if cast_list else documents
        everything = as_batch_folder(output, documents)
        chosen, settings = countable(everything.of_genres(genres), settings)
        if settings.predicted:
            announce(chosen, settings)
        repeats = int(chosen.catalog.duplicated("fingerprint").sum())
        result = BatchResult(len(chosen), chosen.verbs, chosen.left_out, report.duplicates + repeats)
        if repeats:
            report.warnings.append(
                f"{repeats} duplicate documents counted; --drop-duplicates leaves them out"
            )
        with output.publishing() as staged, chosen.open_cache() as cache:
            cache.forget_others()
            for order in ORDERS:
                with counted_table(chosen, order, settings, min_count, pool) as table:
                    result.rows[order] = table.save(staged / file_name(order))
            for kind in (replace(kind, settings=settings) for kind in kinds):
                partials, path = (
                    partial_threads(chosen, kind, cache, pool),
                    staged / FILE_NAME.format(kind.length),
                )
                result.threads[kind.length] = write_threads(partials, kind, min_count, path)
        keep_documents(
            pipeline, replace(everything, remembered={"count": changed(settings)}), chosen.seq, files
        )
    result.shards, result.shards_reused = pipeline.pieces, pipeline.pieces_reused
    result.failures, result.warnings = report.failures, report.said()
    return result
