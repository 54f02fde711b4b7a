"""Put finished documents into a store. `add_documents` adds and replaces, and `make_equal` also removes."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import call
from typing import Any

import pyarrow as pa

from verbmotif.graph.identity import document_id
from verbmotif.graph.packing import unpacked
from verbmotif.graph.store.motif_nodes import discard_motifs
from verbmotif.graph.store.unfinished import REMOVAL, mark, unfinished_tasks, unmark
from verbmotif.graph.tables import (
    KINDS,
    ORIGIN,
    VERSION,
    Tables,
    alike_but_for_predictions,
    join,
    with_columns,
)
from verbmotif.loaders.pipeline.listing import DuplicateCheck, Listing
from verbmotif.loaders.pipeline.running import FinishedDocument, Pipeline, rows_of
from verbmotif.loaders.target_corpus import TargetCorpus
from verbmotif.support.batching import batches
from verbmotif.support.errors import InputError
from verbmotif.support.wording import counted
from verbmotif.support.workers import map_ahead

_RUN = "run"


@dataclass
class LoadResult:
    """Numbers of documents, and all that went wrong or was mended on the way."""

    corpus: str
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    names: list[str] = field(default_factory=list, repr=False)  # of the documents counted above
    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    removed: int = 0  # only by `run`

    @property
    def summary(self) -> str:
        changes = (
            f"{counted(self.added, 'document')} added, {self.replaced:,} changed, {self.removed:,} removed"
        )
        return f"{self.corpus}: {changes}, {self.unchanged:,} unchanged"


def add_documents(
    into: TargetCorpus,
    bundles: Iterable[list[FinishedDocument]],
    pipeline: Pipeline,
    task: str | None,
    *,
    replace: bool,
) -> LoadResult:
    """Call within `Store.writing`. A document of another input is replaced by a namesake only with `replace`."""
    report, kinds = pipeline.report, next(iter(into.documents.values()), None)
    result, mixes = LoadResult(into.name, failures=report.failures), not pipeline.options.arguments
    check = DuplicateCheck(
        report, mixes=mixes, arguments=kinds and kinds.arguments, ports=kinds and kinds.port_set
    )
    moved, renamed = list[tuple[Any, Listing]](), list[str]()

    def news() -> Iterator[tuple[FinishedDocument, bool]]:
        for document in map(into.under_stored_id, chain.from_iterable(bundles)):
            if not check.admits(listing := document.listing):
                continue
            row = (
                into.documents.get(listing.name)
                or into.from_the_file_of(listing)
                or into.under_former_id(document, check.names, report)
            )
            if row and _holds(row, listing):
                result.unchanged += 1
                # A copy does not take a document over from the input that it came from.
                if not into.is_copy(row, listing):
                    moved.append((row, listing))
            elif row and not replace and into.is_anothers(row, document):
                report.fail(into.namesake_error(row, listing))
                continue
            else:
                result.added, result.replaced = result.added + (not row), result.replaced + bool(row)
                if row and row.name != listing.name:
                    renamed.append(row.name)
                yield document, listing.name in into.documents
            result.names.append(listing.name)

    _write(into, news(), task)
    if renamed:
        into.store.remove([document_id(into.name, name) for name in renamed])
    _note_origins(into, moved)
    # Inputs that have gone missing since finish nothing.
    if task and result.names:
        unmark(into.store, into.name, {task, REMOVAL})
    result.warnings = report.said()
    return result


def make_equal(into: TargetCorpus, documents: Sequence[FinishedDocument]) -> LoadResult:
    """Leave just these documents in the corpus. A store that has them already is not even opened for writing."""
    store, names = into.store, {listing.name: listing for listing, _ in documents}
    same = {name for name, row in into.documents.items() if name in names and _equals(row, names[name])}
    gone = into.documents.keys() - names.keys()
    replaced = len(into.documents) - len(same) - len(gone)
    result = LoadResult(into.name, len(names) - len(same) - replaced, replaced, len(same), list(names))
    result.removed = len(gone)
    news = [document for document in documents if document.listing.name not in same]
    moved = [(into.documents[name], names[name]) for name in same]
    edited = any(
        into.documents[name].digest != names[name].digest for name in into.documents.keys() - gone - same
    )
    unfinished = unfinished_tasks(store, into.name)
    if not (news or gone or _origins(into, moved) or unfinished):
        return result
    with store.writing():
        if into.corpus is not None and (news or gone):
            mark(store, into.name, _RUN)
            discard_motifs(store, into.name)
            # A change of arguments or ports leaves none of the old kind, not even for a while.
            catalog, kinds = into.corpus.catalog, {listing.arguments for listing in names.values()}
            other = ~catalog["arguments"].isin(kinds) | (catalog["port_set"] != documents[0].listing.port_set)
            _note_origins(into, moved)
            into.corpus.where(other | catalog["name"].isin(gone)).remove_documents()
        else:
            _note_origins(into, moved)
        _write(into, ((document, document.listing.name in into.documents) for document in news), _RUN)
        if gone or edited or unfinished:
            store.wipe_removed()
        unmark(store, into.name)
    return result


def in_tables(
    documents: Iterable[tuple[FinishedDocument, bool]], verbs: int
) -> Iterator[tuple[Tables, list[str]]]:
    """About `verbs` verbs at a time, each time with the names of the documents that come with True."""

    def room(document: tuple[FinishedDocument, bool]) -> int:
        # With its sentence and its share of the text and the trees, a verb takes three times the room.
        return document[0].listing.verbs * (3 if document[0].listing.has_text else 1) + 1

    for batch in batches(documents, room, verbs):
        yield _tables([one for one, _ in batch]), [one.listing.name for one, marked in batch if marked]


def _tables(documents: list[FinishedDocument]) -> Tables:
    tables = join([unpacked(rows, dict.fromkeys(KINDS)) for rows in rows_of(documents)])
    origins = zip(*(_origin(listing) for listing, _ in documents), strict=True)
    names = [listing.name for listing, _ in documents]
    return with_columns(tables, name=names, **dict(zip(ORIGIN, origins, strict=True)))


def _write(into: TargetCorpus, news: Iterable[tuple[FinishedDocument, bool]], task: str | None) -> None:
    """While the next documents are being made. From the first write, the corpus is marked with `task` as unfinished."""
    store = into.store
    # The embedded engine rewrites the end of each table at every commit, so it gets as much as memory allows.
    parts = in_tables(news, store.verbs_per_write * (3 if store.engine == "ladybug" else 1))
    if first := next(parts, None):
        if task:
            mark(store, into.name, task)
        discard_motifs(store, into.name)
        writes = (
            partial(store.write, into.name, tables, [document_id(into.name, name) for name in replaced])
            for tables, replaced in chain(iter([first]), parts)
        )
        del first
        with ThreadPoolExecutor(store.parallel_writes) as threads:
            for _ in map_ahead(threads, call, writes, store.parallel_writes + 1):
                pass


def _holds(row: Any, listing: Listing) -> bool:
    """An input without predictions leaves the stored ones alone. A migrated document has only half a digest."""
    if row.checksum == listing.checksum:
        return True
    return not listing.resolver and bool(row.digest) and listing.digest.startswith(row.digest)


def _equals(row: Any, listing: Listing) -> bool:
    """As `_holds`, but also in all that a first run would store."""
    if row.resolver and not listing.resolver and row.digest == listing.digest:
        return row.version == VERSION and alike_but_for_predictions(row.checksum, listing.checksum)
    return bool(row.version == VERSION and row.checksum == listing.checksum)


def _note_origins(into: TargetCorpus, documents: list[tuple[Any, Listing]]) -> None:
    if rows := _origins(into, documents):
        schema = pa.schema({"doc": pa.int64()} | dict.fromkeys(("name", "id", *ORIGIN), pa.string()))
        for start in range(0, len(rows), 5000):
            into.store.update("Document", pa.Table.from_pylist(rows[start : start + 5000], schema))


def _origins(into: TargetCorpus, documents: list[tuple[Any, Listing]]) -> list[dict[str, Any]]:
    """The new names and origins of stored documents, where they differ."""
    return [
        {"doc": row.seq, "name": listing.name, "id": document_id(into.name, listing.name)}
        | dict(zip(ORIGIN, _origin(listing), strict=True))
        for row, listing in documents
        if listing.origin.input
        and (row.name, row.input, row.file, row.madeFrom) != (listing.name, *_origin(listing))
    ]


def _origin(listing: Listing) -> tuple[str | None, ...]:
    return listing.origin.input, listing.origin.file, listing.key or None
