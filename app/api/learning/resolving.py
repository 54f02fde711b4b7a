"""Resolve documents with a trained model."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.api.document_files import write_files
from verbmotif.api.graph import Graph, corpus_of, files_of, store_of
from verbmotif.api.keywords import takes
from verbmotif.api.learning.models import Resolver, as_model, fit_reading, model_note, open_resolver
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.document import Document
from verbmotif.graph.packing import packed_names, unpacked
from verbmotif.graph.store.corpus import Corpus, check_corpus_name, read_corpus, remember
from verbmotif.graph.store.unfinished import load_task
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import check_ports
from verbmotif.learning.resolver.resolving import resolve_unseen
from verbmotif.loaders.formats.conllu.writer import corefud_bytes
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.loaders.ingest import add_documents
from verbmotif.loaders.inputs import list_files, nothing_found
from verbmotif.loaders.pipeline.listing import Origin
from verbmotif.loaders.pipeline.running import FinishedDocument, Pipeline, rows_of
from verbmotif.loaders.pipeline.steps import Extras, LastStep
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.target_corpus import TargetCorpus
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import TABLE_ENDINGS
from verbmotif.support.outputs import OutputFolder, open_output
from verbmotif.support.privacy import as_private_as
from verbmotif.support.progress import progress
from verbmotif.support.settings import DEFAULT_CORPUS, check_whole_number, listed
from verbmotif.support.table_files import write_table
from verbmotif.support.workers import local_workers

_TABLES = tuple(ending[1:] for ending in TABLE_ENDINGS)
_TABLE_NAMES = ("candidates", "chains")
_DOCUMENT_WRITERS = {"graphml": graphml_bytes, "conllu": corefud_bytes}
_FORMATS = (*_DOCUMENT_WRITERS, *_TABLES)
_CHAINS = {"PREDICTED": ["corefChain"]}


@dataclass
class ResolveResult:
    """`links` counts predicted edges. `failures` and `warnings` come from reading the inputs."""

    documents: int = 0
    chains: int = 0
    links: int = 0
    paths: list[Path] = field(default_factory=list, repr=False)
    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@takes(ReadOptions)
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
    workers: int | None = None,
    replace: bool = False,
    **read: Any,
) -> ResolveResult:
    """Predict the chains of a corpus in the graph, or of `inputs`, with `model` or else the bundled one.

    The folder `out` gets each format in `to`: a "graphml" or "conllu" file for each document, and the tables
    `candidates` and `chains` as "csv", "tsv" or "parquet". `top` limits the candidates of each port.
    `store` keeps the predictions in the graph, whose corpus then remembers the model, and loads `inputs` into it as
    `Graph.load` does, with `replace`. Without it, `inputs` need no graph.
    """
    paths, formats = input_list(inputs), list(dict.fromkeys(listed(to)))
    _check_request(graph, paths, out, formats, store, top)
    formats, loaded, report = formats * (out is not None), as_model(model), ReadReport()
    found, files = corpus_of(graph, corpus) if graph is not None and not paths else None, list_files(paths)
    if found is None:
        fit_reading(loaded, read)
        check_corpus_name(corpus := DEFAULT_CORPUS if corpus is None else corpus)
    else:
        check_ports(loaded, found.port_set, found.owner)
    texts = files_of(graph) if graph is not None and found is not None else [file.path for file in files]
    stored = store_of(graph).file if graph is not None and store else None
    with as_private_as(texts, None if out is None else Path(out), stored), ExitStack() as stack:
        output = None if out is None else stack.enter_context(_open_output(Path(out), formats))
        if output and found is not None:
            output.note_inputs(found.inputs())
        elif output:
            files = output.inputs(files)
        resolver = stack.enter_context(open_resolver(loaded, motifs, None))
        step = _Resolving(resolver, formats, top, "the input" if found is None else found.owner)
        pool, into = stack.enter_context(local_workers(workers)), None
        if graph is not None and store:
            stack.enter_context(store_of(graph).writing())
            into = TargetCorpus(store_of(graph), str(corpus) if found is None else found.name)
        pipeline = Pipeline(
            ReadOptions(**read),
            pool,
            report,
            LastStep(step, (loaded.fingerprint, formats, top)),
            output.cache if output else None,
            stored_arguments=into.unusual_arguments if into else None,
        )
        if found is not None:
            documents, names = _resolve_stored(found, pipeline, into, loaded), found.catalog["name"].tolist()
        elif output:
            documents = pipeline.admitted(pipeline.read(files))
            names = [document.listing.name for document in documents]
            if into:
                names = add_documents(into, [documents], pipeline, load_task(paths), replace=replace).names
        else:
            assert into
            pipeline.stored, bundles = into.made_from, pipeline.run(pipeline.read(files))
            documents, names = (
                [],
                add_documents(into, bundles, pipeline, load_task(paths), replace=replace).names,
            )
        if not names:
            raise nothing_found(paths, report)
        result = ResolveResult(len(names), failures=report.failures, warnings=report.said())
        if into:
            remember(into.store, into.name, {"model": model_note(loaded, motifs)})
        _count(result, _predicted_edges(documents, into, names))
        if output:
            result.paths = _publish(output, documents, formats)
            pipeline.clear()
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
    ranges = resolve_unseen(corpus_of(graph, corpus), as_model(model), input_list(motifs))
    table = pd.concat([resolved.candidates(top) for resolved in ranges])
    return table.sort_values("document", kind="stable", ignore_index=True)


@dataclass(frozen=True)
class _Resolving:
    """In a worker: the predictions, and each document's share of what is to be written."""

    resolver: Resolver
    formats: list[str]
    top: int | None
    owner: str

    def __call__(self, given: list[Document]) -> tuple[list[Document], Extras]:
        documents, tables = list[Document](), {name: list[pa.Array]() for name in _TABLE_NAMES}
        for resolved in (
            found for batch in _with_distinct_ids(given) for found in self.resolver(batch, self.owner)
        ):
            documents += resolved.documents
            if set(self.formats) & set(_TABLES):
                tables["candidates"].append(_by_document(resolved.candidates(self.top), resolved.documents))
                tables["chains"].append(_by_document(resolved.chains(), resolved.documents))
        extras: Extras = {name: pa.concat_arrays(parts) for name, parts in tables.items() if parts}
        writers = {suffix: _DOCUMENT_WRITERS[suffix] for suffix in self.formats if suffix not in _TABLES}
        return documents, extras | {suffix: list(map(write, documents)) for suffix, write in writers.items()}


def _with_distinct_ids(documents: list[Document]) -> Iterator[list[Document]]:
    batch: dict[str, Document] = {}
    for document in documents:
        if document.doc_id in batch:
            yield list(batch.values())
            batch = {}
        batch[document.doc_id] = document
    yield list(batch.values())


def _by_document(rows: pd.DataFrame, documents: list[Document]) -> pa.Array:
    """A list of its rows for each."""
    place = pd.Index([document.doc_id for document in documents]).get_indexer(rows["document"])
    table = pa.Table.from_pandas(rows, preserve_index=False).take(np.argsort(place, kind="stable"))
    offsets = np.append(0, np.bincount(place, minlength=len(documents)).cumsum())
    columns = [column.combine_chunks() for column in table.columns]
    return pa.ListArray.from_arrays(
        pa.array(offsets, pa.int32()), pa.StructArray.from_arrays(columns, table.column_names)
    )


def _resolve_stored(
    found: Corpus, pipeline: Pipeline, into: TargetCorpus | None, model: Model
) -> list[FinishedDocument]:
    """A range at a time, so that the store is not written while it is read. Returns what the cache holds."""
    kept: list[FinishedDocument] = []
    todo = found if pipeline.folder else found.where(found.catalog["resolver"] != model.fingerprint)
    for part in progress(todo.ranges(), task="resolving", unit=" ranges"):
        documents = pipeline.admitted((Origin(found.owner), document) for document in part.documents())
        kept += documents if pipeline.folder else []
        if into:
            add_documents(into, [list(map(into.with_origin, documents))], pipeline, None, replace=True)
    return kept


def _predicted_edges(
    documents: list[FinishedDocument], into: TargetCorpus | None, names: list[str]
) -> Iterator[pa.Table]:
    if into is None:
        return (
            unpacked(rows, _CHAINS)["PREDICTED"]
            for rows in rows_of(documents, ["key", *packed_names(_CHAINS)])
        )
    stored = read_corpus(into.store, into.name)
    return (
        part.read("PREDICTED", ["corefChain"])
        for part in stored.where(stored.catalog["name"].isin(names)).ranges()
    )


def _count(result: ResolveResult, parts: Iterable[pa.Table]) -> None:
    for edges in parts:
        result.links += len(edges)
        result.chains += len(edges.group_by(["doc", "corefChain"]).aggregate([]))


def _open_output(out: Path, formats: list[str]) -> AbstractContextManager[OutputFolder]:
    names = [f"{stem}.{to}" for to in formats for stem in (_TABLE_NAMES if to in _TABLES else "*")]
    return open_output(out, "resolve", names)


def _publish(output: OutputFolder, documents: list[FinishedDocument], formats: list[str]) -> list[Path]:
    with output.publishing() as staged:
        names = write_files(documents, (suffix for suffix in formats if suffix not in _TABLES), staged)
        for name, kind in product(_TABLE_NAMES, (kind for kind in formats if kind in _TABLES)):
            names.append(f"{name}.{kind}")
            parts = (pc.list_flatten(rows[name]).combine_chunks() for rows in rows_of(documents, [name]))
            write_table(
                (pa.table(pa.RecordBatch.from_struct_array(part)) for part in parts), staged / names[-1]
            )
    return [output.path / name for name in names]


def _check_top(top: int | None) -> None:
    if top is not None:
        check_whole_number("--top", top, 1)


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
