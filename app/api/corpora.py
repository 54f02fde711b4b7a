"""Read corpora without a store: as documents, or into verb GraphML. And fetch an open one."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verbmotif.api.document_files import write_files
from verbmotif.api.keywords import takes
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.loaders.inputs import documents_of, list_files, nothing_found
from verbmotif.loaders.metadata_table import read_files
from verbmotif.loaders.pipeline.running import Pipeline, rows_of
from verbmotif.loaders.pipeline.steps import Extras, LastStep
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.sources import gum
from verbmotif.loaders.sources.files import InputFile, real_name
from verbmotif.support.errors import InputError, VerbmotifError, explained
from verbmotif.support.outputs import open_output
from verbmotif.support.privacy import as_private_as
from verbmotif.support.settings import listed
from verbmotif.support.workers import local_workers


@dataclass(frozen=True)
class Conversion:
    """What `convert` wrote, and what it could not."""

    paths: list[Path]
    failures: list[InputError]
    warnings: list[str]


@dataclass(frozen=True)
class Download:
    folders: dict[str, Path]  # by partition
    licence: str


@takes(ReadOptions)
def read(inputs: Inputs, **options: Any) -> Iterator[Document]:
    """Yield the documents of files, folders and archives in any supported format, one at a time.

    The options are those of `verbmotif load`. The first input that cannot be read raises `InputError`, and
    what was skipped comes as Python warnings at the end.

        for document in read("ontonotes/", partition="dev", arguments="propagated"):
            print(document.doc_id, [verb.lemma for verb in document.verbs])
    """
    return _read_strictly(list_files(input_list(inputs)), ReadOptions(**options))


def _read_strictly(files: list[InputFile], options: ReadOptions) -> Iterator[Document]:
    report = ReadReport()
    for _, pieces in read_files(files, options, report):
        for document in documents_of(pieces, options, report):
            if report.failures:
                break
            document.doc_id = str(document.doc_id)
            yield document
        if report.failures:
            raise report.failures[0]
    for warning in report.said():
        warnings.warn(warning, stacklevel=2)


@takes(ReadOptions)
def convert(inputs: Inputs, out: PathLike, *, workers: int | None = None, **options: Any) -> Conversion:
    """Write each document of the inputs into the folder `out` as verb GraphML.

    The options are those of `verbmotif load`. A document that cannot be read does not stop the others: it is
    among the result's `failures`. The files of documents that have left these inputs are deleted.
    """
    given = input_list(inputs)
    files, settings, report = list_files(given), ReadOptions(**options), ReadReport()
    owner = "\n".join(["convert", *sorted(map(real_name, given))])
    try:
        with (
            as_private_as((file.path for file in files), Path(out)),
            open_output(Path(out), owner, ["*.graphml"]) as output,
            local_workers(workers) as pool,
        ):
            step = LastStep(_as_graphml, "graphml", keeps_tables=False)
            pipeline = Pipeline(settings, pool, report, step, output.cache)
            documents = pipeline.admitted(pipeline.read(output.inputs(files)))
            if not documents:
                return Conversion([], report.failures or [nothing_found(given, report)], report.said())
            faults = (fault for rows in rows_of(documents, ["fault"]) for fault in rows["fault"].to_pylist())
            for document, fault in zip(documents, faults, strict=True):
                if fault:
                    report.fail(InputError(document.listing.origin.shown, None, fault))
            with output.publishing() as staged:
                paths = [Path(out, name) for name in write_files(documents, ["graphml"], staged)]
            pipeline.clear()
    except OSError as error:
        raise VerbmotifError(explained(f"cannot write to the folder {out}: {error.strerror}")) from None
    return Conversion(paths, report.failures, report.said())


def _as_graphml(documents: list[Document]) -> tuple[list[Document], Extras]:
    def written(document: Document) -> tuple[bytes | None, str]:
        try:
            return graphml_bytes(document), ""
        except VerbmotifError as error:
            return None, error.args[0]

    contents, faults = zip(*map(written, documents), strict=True)
    return documents, {"graphml": contents, "fault": faults}


def download(
    corpus: str = "gum",
    out: PathLike | None = None,
    *,
    partitions: str | Iterable[str] = ("train", "dev"),
    scheme: str = "ontogum",
    url: str | None = None,
) -> Download:
    """Fetch GUM into `out` (by default the corpus's name), a folder for each partition.

    `scheme` is "ontogum" for coreference as in OntoNotes, or "gum" for GUM's own, with singletons and entity
    types. `url` names a mirror of the repository's root. Files that are already there are kept.
    """
    if corpus != "gum":
        raise VerbmotifError(f"corpus is {corpus!r}, but only gum can be downloaded")
    wanted = listed(partitions)
    folder = Path(corpus if out is None else out)
    return Download(gum.download_gum(folder, scheme, wanted, gum.URL if url is None else url), gum.LICENCE)
