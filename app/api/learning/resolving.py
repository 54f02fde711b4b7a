"""Resolve documents with a trained model."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.learning.training import as_model
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.store.tables import to_tables
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import check_arguments
from verbmotif.learning.resolver.resolving import Resolved, resolve_ranges
from verbmotif.loaders.bulk_reading import Chunk
from verbmotif.loaders.formats.conllu.writer import write_corefud
from verbmotif.loaders.formats.graphml.writer import write_graphml
from verbmotif.loaders.ingest import ingest
from verbmotif.loaders.inputs import list_files
from verbmotif.loaders.reading import ReadReport
from verbmotif.loaders.sources.folders import OutputFolder
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import scratch_folder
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


def resolve(
    graph: Graph | None,
    model: Model | PathLike,
    corpus: str | None = None,
    *,
    inputs: Inputs = (),
    out: PathLike | None = None,
    to: str | Sequence[str] = ("graphml", "csv"),
    store: bool = False,
    top: int | None = None,
    motifs: Inputs = (),
    **read: Any,
) -> ResolveResult:
    """Predict the chains of a corpus in the graph, or of `inputs`.

    The folder `out` gets each format in `to`: a "graphml" or "conllu" file for each document, and the tables
    `candidates` and `chains` as "csv", "tsv" or "parquet". `top` limits the candidates of each port.
    `store` keeps the predictions in the graph, and loads `inputs` into it. Without it, `inputs` need no graph.
    """
    paths, formats = input_list(inputs), list(dict.fromkeys([to] if isinstance(to, str) else to))
    _check_request(graph, paths, out, formats, store, top)
    loaded, result = as_model(model), ResolveResult()
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        if graph is None or (paths and not store):
            graph = stack.enter_context(Graph(scratch / "inputs.db"))
        found = _load(graph, paths, corpus, loaded, read, result) if paths else corpus_of(graph, corpus)
        writer = None if out is None else _Writer(Path(out), scratch, formats, top)
        for resolved in resolve_ranges(found, loaded, input_list(motifs)):
            documents = list(resolved.documents())
            if store:
                _store(resolved.part, documents)
            if writer:
                writer.add(resolved, documents)
            result.documents += len(documents)
            result.links += sum(len(document.predicted) for document in documents)
            result.chains += sum(len({edge.coref_chain for edge in d.predicted}) for d in documents)
        result.paths = writer.finish() if writer else []
    return result


def rank_candidates(
    graph: Graph,
    model: Model | PathLike,
    corpus: str | None = None,
    *,
    top: int | None = None,
    motifs: Inputs = (),
) -> pd.DataFrame:
    """Each port's candidates, or its `top` best, with their `rank`, `probability` and whether they are `chosen`."""
    _check_top(top)
    ranges = resolve_ranges(corpus_of(graph, corpus), as_model(model), input_list(motifs))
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
    if out is not None and Path(out).resolve() in {file.path.resolve().parent for file in list_files(paths)}:
        raise VerbmotifError(f"{out} holds inputs, which the results could overwrite: choose another --out")


def _load(
    graph: Graph,
    paths: list[PathLike],
    corpus: str | None,
    model: Model,
    read: dict[str, Any],
    result: ResolveResult,
) -> Corpus:
    check_arguments(model, read.setdefault("arguments", model.arguments), "the input")
    load = graph.load(paths, corpus, **read)
    if not load.names:
        raise load.failures[0]
    result.failures, result.warnings = load.failures, load.warnings
    found = corpus_of(graph, load.corpus)
    return found.where(found.catalog["name"].isin(load.names))


class _Writer:
    """The files of the folder `out`. The parts of the tables wait in `scratch` until all are there."""

    def __init__(self, out: Path, scratch: Path, formats: list[str], top: int | None) -> None:
        self._output, self._scratch, self._top = OutputFolder(out), scratch, top
        self._writers = {name: _DOCUMENT_WRITERS[name] for name in formats if name not in _TABLES}
        self._kinds = [name for name in formats if name in _TABLES]
        self._parts: dict[str, list[Path]] = {"candidates": [], "chains": []}
        self._paths: list[Path] = []

    def add(self, resolved: Resolved, documents: list[Document]) -> None:
        for document in documents:
            stem = self._output.stem(document.doc_id)
            for suffix, write in self._writers.items():
                write(document, self._path(f"{stem}.{suffix}"))
        if self._kinds:
            for name, table in ("candidates", resolved.candidates(self._top)), ("chains", resolved.chains()):
                self._parts[name].append(part := self._scratch / f"{name}-{len(self._parts[name])}")
                table.to_parquet(part, index=False)

    def finish(self) -> list[Path]:
        for name, parts in self._parts.items():
            for kind in self._kinds:
                write_table(map(pq.read_table, parts), self._path(f"{name}.{kind}"))
        self._output.finish()
        return self._paths

    def _path(self, name: str) -> Path:
        self._paths.append(self._output.path(name))
        return self._paths[-1]


def _store(part: Corpus, documents: list[Document]) -> None:
    chunks = (Chunk(to_tables([document]), [document.doc_id]) for document in documents)
    if failures := ingest(part.store, part.name, chunks, ReadReport()).failures:
        raise failures[0]
