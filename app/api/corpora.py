"""Read corpora without a store: as documents, or into verb GraphML. And fetch an open one."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from verbmotif.api.keywords import spelled_out
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.loaders.admission import Admission
from verbmotif.loaders.formats.graphml.writer import write_graphml
from verbmotif.loaders.inputs import InputFile, list_files, read_file
from verbmotif.loaders.reading import ReadKeywords, ReadOptions, ReadReport
from verbmotif.loaders.sources import gum
from verbmotif.loaders.sources.folders import write_folder
from verbmotif.support.errors import InputError, VerbmotifError, explained
from verbmotif.support.files import check_output
from verbmotif.support.progress import progress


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


@spelled_out
def read(inputs: Inputs, **options: Unpack[ReadKeywords]) -> Iterator[Document]:
    """Yield the documents of files, folders and archives in any supported format, one at a time.

    The options are those of docs/formats.md. The first input that cannot be read raises `InputError`, and
    what was skipped comes as Python warnings at the end.

        for document in read("ontonotes/", partition="dev", arguments="propagated"):
            print(document.doc_id, [verb.lemma for verb in document.verbs])
    """
    return _read_strictly(list_files(input_list(inputs)), ReadOptions(**options))


def _read_strictly(files: list[InputFile], options: ReadOptions) -> Iterator[Document]:
    report = ReadReport()
    for file in files:
        for document in read_file(file, options, report):
            if report.failures:
                break
            yield document
        if report.failures:
            raise report.failures[0]
    for warning in report.warnings:
        warnings.warn(warning, stacklevel=2)


@spelled_out
def convert(inputs: Inputs, out: PathLike, **options: Unpack[ReadKeywords]) -> Conversion:
    """Write each document of the inputs into the folder `out` as verb GraphML.

    The options are those of docs/formats.md. A document that cannot be read does not stop the others: it is
    among the result's `failures`.
    """
    given = input_list(inputs)
    files, settings, report = list_files(given), ReadOptions(**options), ReadReport()
    admission = Admission(report)

    def write(document: Document, path: Path) -> None:
        try:
            write_graphml(document, path)
        except VerbmotifError as error:
            report.fail(InputError(admission.file_of(document.doc_id), None, str(error)))

    documents = admission.read(progress(files, task="converting", unit=" files"), settings)
    try:
        check_output(Path(out), (file.path for file in files), ["*.graphml"])
        paths = write_folder(documents, Path(out), ".graphml", write)
    except OSError as error:
        raise VerbmotifError(explained(f"cannot write to the folder {out}: {error.strerror}")) from None
    if not paths and not report.failures:
        report.fail(InputError(", ".join(map(str, given)), None, "no document found"))
    return Conversion(paths, report.failures, report.warnings)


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
    wanted = [partitions] if isinstance(partitions, str) else partitions
    folder = Path(corpus if out is None else out)
    return Download(gum.download_gum(folder, scheme, wanted, gum.URL if url is None else url), gum.LICENCE)
