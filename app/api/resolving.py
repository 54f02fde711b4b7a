"""Resolve documents with a trained model."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.learning import as_model
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.corpus import Corpus
from verbmotif.graph.document import Document
from verbmotif.graph.errors import InputError, VerbmotifError
from verbmotif.graph.files import scratch_folder
from verbmotif.graph.tables import to_tables
from verbmotif.learning.model import Model
from verbmotif.learning.prediction import check_arguments
from verbmotif.learning.resolving import Resolved, resolve_ranges
from verbmotif.loaders.bulk_reading import Chunk
from verbmotif.loaders.corefud_writer import write_corefud
from verbmotif.loaders.folders import write_folder
from verbmotif.loaders.graphml_writer import write_graphml
from verbmotif.loaders.ingest import ingest
from verbmotif.loaders.inputs import list_files
from verbmotif.loaders.reading import ReadReport
from verbmotif.loaders.table_files import write_table

_TABLES = ("csv", "tsv", "parquet")
_FORMATS = ("graphml", "conllu", *_TABLES)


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
        writer = _Writer(scratch, None if out is None else Path(out), formats, top, result)
        writer.write(resolve_ranges(found, loaded, input_list(motifs)), store)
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


@dataclass
class _Writer:
    scratch: Path  # where the tables' parts wait
    out: Path | None
    formats: list[str]
    top: int | None
    result: ResolveResult

    def write(self, ranges: Iterable[Resolved], store: bool) -> None:
        documents = self._documents(ranges, store)
        suffixes = [f".{name}" for name in self.formats if name not in _TABLES]
        if self.out is None or not suffixes:
            for _ in documents:
                pass
        else:

            def write_each(document: Document, path: Path) -> None:
                for suffix in suffixes:
                    self.result.paths.append(path.with_suffix(suffix))
                    (write_graphml if suffix == ".graphml" else write_corefud)(
                        document, self.result.paths[-1]
                    )

            write_folder(documents, self.out, suffixes[0], write_each)
        for path in self._table_paths():
            parts = sorted(self.scratch.glob(f"{path.stem}-*"))
            write_table(map(pq.read_table, parts), path)
            self.result.paths.append(path)

    def _table_paths(self) -> list[Path]:
        if self.out is None:
            return []
        kinds = [kind for kind in self.formats if kind in _TABLES]
        return [self.out / f"{name}.{kind}" for name in ("candidates", "chains") for kind in kinds]

    def _documents(self, ranges: Iterable[Resolved], store: bool) -> Iterator[Document]:
        for number, resolved in enumerate(ranges):
            documents = list(resolved.documents())
            if self._table_paths():
                for name, table in (
                    ("candidates", resolved.candidates(self.top)),
                    ("chains", resolved.chains()),
                ):
                    table.to_parquet(self.scratch / f"{name}-{number:09d}", index=False)
            if store:
                _store(resolved.part, documents)
            self.result.documents += len(documents)
            self.result.links += sum(len(document.predicted) for document in documents)
            self.result.chains += sum(len({edge.coref_chain for edge in d.predicted}) for d in documents)
            yield from documents


def _store(part: Corpus, documents: list[Document]) -> None:
    chunks = (Chunk(to_tables([document]), [document.doc_id]) for document in documents)
    if failures := ingest(part.store, part.name, chunks, ReadReport()).failures:
        raise failures[0]
