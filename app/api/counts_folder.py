"""The `--out` folder of `run` and `motifs batch`: their results, their cache, and their documents as a corpus."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.graph.document_set import Numbers
from verbmotif.graph.store.corpus import Corpus
from verbmotif.loaders.batch_folder import FORMER_CATALOG, BatchFolder
from verbmotif.loaders.cast_list import CastList
from verbmotif.loaders.pipeline.listing import CATALOGUED
from verbmotif.loaders.pipeline.running import FinishedDocument, Pipeline
from verbmotif.loaders.pipeline.steps import DOCUMENTS
from verbmotif.loaders.reading import ReadReport
from verbmotif.loaders.sources.files import InputFile
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.table import file_name, recurrences_beside
from verbmotif.support.cache import Rows
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write
from verbmotif.support.outputs import WORK_FOLDER, OutputFolder, open_output

TABLES = [name for own in map(file_name, ORDERS) for name in (own, recurrences_beside(Path(own)).name)]
REPORT, PROVENANCE = "report.html", "provenance.json"
LEARNT = ["features.parquet", "model.zip", "scores.json"]

_UNREADABLE = "unreadable.txt"
_HEAD = 1 << 16

log = logging.getLogger("verbmotif")


def open_counts_folder(
    out: Path, names: Iterable[str], read: Iterable[Any]
) -> AbstractContextManager[OutputFolder]:
    """`names` are the results to come, and the paths among `read` are never cleared away."""
    spared = [path for path in read if isinstance(path, str | os.PathLike)]
    return open_output(out, "counts", names, spared, _of_earlier_releases)


def own_inputs(output: OutputFolder, files: list[InputFile], cast: CastList | None = None) -> list[InputFile]:
    if any(
        file.named and file.path.resolve().parent == output.path.resolve() / WORK_FOLDER for file in files
    ):
        raise VerbmotifError(f"--out would overwrite the input {output.path}: choose another --out")
    return [file for file in output.inputs(files) if not cast or file.path.resolve() != cast.path]


def note_failures(output: OutputFolder, report: ReadReport) -> None:
    (path := output.path / WORK_FOLDER / _UNREADABLE).unlink(missing_ok=True)
    if report.failures:
        with atomic_write(path) as partial:
            partial.write_text("".join(f"{failure}\n" for failure in report.failures), "utf-8", "replace")


def as_batch_folder(output: OutputFolder, documents: Sequence[FinishedDocument]) -> BatchFolder:
    """Of documents in its cache."""
    columns = [*CATALOGUED, "key"]
    catalog = pd.DataFrame([listing[: len(columns)] for listing, _ in documents], columns=columns)
    packs, rows = zip(*(place for _, place in documents if place), strict=True)
    catalog = catalog.assign(seq=range(len(catalog)), pack=[path.name for path in packs], row=rows)
    catalog["input"] = [listing.origin.input for listing, _ in documents]
    return BatchFolder.of(catalog.drop(columns="digest"), output.path.resolve() / WORK_FOLDER, {})


def keep_documents(
    pipeline: Pipeline, documents: BatchFolder, counted: Numbers, files: list[InputFile]
) -> None:
    """Clear the cache of all else, and list these as the folder's corpus. Analyses see the `counted` ones."""
    places, catalog = pipeline.clear(), documents.catalog
    catalog = catalog.assign(counted=np.isin(documents.seq, counted))[documents.is_chained]
    out = str(documents.work.parent)
    apart = not any(Path(name).is_relative_to(out) for name in {file.input for file in files})
    replace(documents, catalog=catalog).save([places[key] for key in catalog["key"]], apart=apart)
    (documents.work / FORMER_CATALOG).unlink(missing_ok=True)
    for path in documents.work.glob("?" * 32 + ".*"):
        # The steps of earlier releases, which hold text too.
        if path.suffix in (".trees", ".bundle", ".documents", ".parquet"):
            path.unlink()


def forget_texts(corpus: Corpus) -> None:
    """Delete the cache and the report of the run that made it, unless the folder has gone to other documents since."""
    if not (counts := corpus.counts_folder) or (work := counts.parent).name != WORK_FOLDER:
        return
    digests = set(corpus.read("Document", ["digest"])["digest"].to_pylist())
    try:
        if not work.exists():
            log.warning("%s is not there: if it was moved, it still holds the corpus's text", work)
        kept = Rows(work, DOCUMENTS, ["key", "digest"]).found.values()
        if any(digests.intersection(rows["digest"].to_pylist()) for rows in kept):
            with open_counts_folder(work.parent, ["*.html"], []) as output:
                output.delete(REPORT)
                shutil.rmtree(work)
            log.info("deleted its text from %s; the tables there stay", work.parent)
    except PermissionError:
        log.warning("its text stays in %s, which you may not change", work.parent)


def _of_earlier_releases(folder: Path) -> Iterator[Path]:
    """They kept no list of their results, so those are known by their content."""
    for path in chain(folder.glob("motifs[23].parquet"), folder.glob("threads?.parquet")):
        with suppress(OSError, pa.ArrowException):
            if any(key.startswith(b"verbmotif") for key in pq.read_metadata(path).metadata or ()):
                yield from filter(Path.is_file, (path, recurrences_beside(path)))
    if _has(folder / REPORT, b'<meta name="generator" content="verbmotif '):
        yield folder / REPORT
        # `train` and `evaluate` write such files too, but only `run` leaves the whole set.
        whole = all((folder / name).is_file() for name in (*LEARNT, "motifs2.parquet", "motifs3.parquet"))
        if whole and _has(folder / "scores.json", b'"edges_outside_window"'):
            yield from map(folder.joinpath, LEARNT)


def _has(path: Path, mark: bytes) -> bool:
    with suppress(OSError), path.open("rb") as stream:
        return mark in stream.read(_HEAD)
    return False
