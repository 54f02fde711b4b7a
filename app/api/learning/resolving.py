"""Resolve documents with a trained model."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, product
from pathlib import Path
from typing import Unpack

import pandas as pd
import pyarrow.parquet as pq

from verbmotif.api.graph import Graph, corpus_of, store_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.learning.models import as_model, fit_reading
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.graph.store.corpus import DEFAULT_CORPUS
from verbmotif.graph.store.unfinished import load_task
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.resolving import Resolved, resolve_corpus, resolve_documents
from verbmotif.loaders.admission import Admission
from verbmotif.loaders.bulk_reading import Chunk
from verbmotif.loaders.formats.conllu.writer import write_corefud
from verbmotif.loaders.formats.graphml.writer import write_graphml
from verbmotif.loaders.ingest import ingest
from verbmotif.loaders.inputs import list_files
from verbmotif.loaders.reading import ReadKeywords, ReadOptions, ReadReport
from verbmotif.loaders.sources.folders import FileStems
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import check_output, publishing, scratch_folder
from verbmotif.support.progress import progress
from verbmotif.support.table_files import write_table

_TABLES = ("csv", "tsv", "parquet")
_DOCUMENT_WRITERS = {"graphml": write_graphml, "conllu": write_corefud}
_FORMATS = (*_DOCUMENT_WRITERS, *_TABLES)


@dataclass
class ResolveResult:
    """`links` counts predicted edges. `failures` and `warnings` come from reading the inputs."""

    documents: int = 0
    chains: int = 0
    links: int = 0
    paths: list[Path] = field(default_factory=list, repr=False)
    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@spelled_out
def resolve(
    graph: Graph | None,
    model: Model | PathLike | None = None,
    corpus: str | None = None,
    *,
    inputs: Inputs = (),
    out: PathLike | None = None,
    to: str | Sequence[str] = ("graphml", "csv"),
    store: bool = False,
    top: int | None = None,
    motifs: Inputs = (),
    **read: Unpack[ReadKeywords],
) -> ResolveResult:
    """Predict the chains of a corpus in the graph, or of `inputs`, with `model` or else the bundled one.

    The folder `out` gets each format in `to`: a "graphml" or "conllu" file for each document, and the tables
    `candidates` and `chains` as "csv", "tsv" or "parquet". `top` limits the candidates of each port.
    `store` keeps the predictions in the graph, and loads `inputs` into it. Without it, `inputs` need no graph.
    """
    paths, formats = input_list(inputs), list(dict.fromkeys([to] if isinstance(to, str) else to))
    _check_request(graph, paths, out, formats, store, top)
    loaded, report, tables = as_model(model), ReadReport(), input_list(motifs)
    result = ResolveResult(failures=report.failures, warnings=report.warnings)
    if graph is not None and not paths:
        found = corpus_of(graph, corpus)
        corpus, batches = found.name, resolve_corpus(found, loaded, tables)
    else:
        fit_reading(loaded, read)
        batches = resolve_documents(_read(paths, ReadOptions(**read), report), loaded, tables)
    with ExitStack() as stack:
        if out is not None:
            batches = _written(
                batches, stack.enter_context(publishing(Path(out))), formats, top, result.paths
            )
        chunks = (Chunk.of(_counted(resolved, result), "the input") for resolved in batches)
        if graph is None or not store:
            deque((_counted(resolved, result) for resolved in batches), maxlen=0)
        elif paths:
            ingest(
                store_of(graph),
                DEFAULT_CORPUS if corpus is None else corpus,
                chunks,
                report,
                load_task(paths),
            )
        else:
            # One at a time, so that the store is not written while it is read.
            for chunk in chunks:
                ingest(found.store, found.name, [chunk], report)
    result.paths = [Path(out or "", path.name) for path in result.paths]
    return result


def rank_candidates(
    graph: Graph,
    model: Model | PathLike | None = None,
    corpus: str | None = None,
    *,
    top: int | None = None,
    motifs: Inputs = (),
) -> pd.DataFrame:
    """Each port's candidates, or its `top` best, with their `rank`, `probability` and whether they are `chosen`."""
    _check_top(top)
    ranges = resolve_corpus(corpus_of(graph, corpus), as_model(model), input_list(motifs))
    table = pd.concat([resolved.candidates(top) for resolved in ranges])
    return table.sort_values("document", kind="stable", ignore_index=True)


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise VerbmotifError(f"--top is {top}, but must be at least 1")


def _check_request(
    graph: Graph | None,
    paths: list[PathLike],
    out: PathLike | None,
    formats: list[str],
    store: bool,
    top: int | None,
) -> None:
    _check_top(top)
    if out is None and not store:
        raise VerbmotifError("the predictions need a place: give --out, --store or both")
    if graph is None and (store or not paths):
        raise VerbmotifError("without a graph, give `inputs` and leave out `store`")
    if not formats or set(formats) - set(_FORMATS):
        raise VerbmotifError(f"--to is {', '.join(formats)!r}, but must be among {', '.join(_FORMATS)}")
    if out is not None:
        names = (
            f"{stem}.{to}" for to in formats for stem in (("candidates", "chains") if to in _TABLES else "*")
        )
        check_output(Path(out), (file.path for file in list_files(paths)), names)


def _read(paths: list[PathLike], options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    documents = Admission(report).read(list_files(paths), options)
    if (first := next(documents, None)) is None:
        raise (*report.failures, InputError(", ".join(map(str, paths)), None, "no document found"))[0]
    yield from progress(chain([first], documents), task="resolving", unit=" documents")


def _counted(resolved: Resolved, result: ResolveResult) -> list[Document]:
    for document in resolved.documents:
        result.documents += 1
        result.links += len(document.predicted)
        result.chains += len({edge.coref_chain for edge in document.predicted})
    return resolved.documents


def _written(
    batches: Iterator[Resolved], folder: Path, formats: list[str], top: int | None, paths: list[Path]
) -> Iterator[Resolved]:
    """Pass the batches on, while their files go into `folder` and are added to `paths`."""
    stems, kinds = FileStems(), [name for name in formats if name in _TABLES]
    with scratch_folder() as parts:
        for number, resolved in enumerate(batches):
            for document in resolved.documents:
                stem = stems.of(document.doc_id)
                for suffix in (name for name in formats if name not in kinds):
                    paths.append(folder / f"{stem}.{suffix}")
                    _DOCUMENT_WRITERS[suffix](document, paths[-1])
            if kinds:
                resolved.candidates(top).to_parquet(parts / f"candidates{number:09}", index=False)
                resolved.chains().to_parquet(parts / f"chains{number:09}", index=False)
            yield resolved
        for name, kind in product(("candidates", "chains"), kinds):
            paths.append(folder / f"{name}.{kind}")
            write_table(map(pq.read_table, sorted(parts.glob(f"{name}*"))), paths[-1])
