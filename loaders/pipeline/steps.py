"""What a worker does with a bundle. A step takes and gives documents, and knows nothing of stores."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from threadpoolctl import threadpool_limits

from verbmotif.graph.document import Document
from verbmotif.graph.document_set import CATALOG
from verbmotif.graph.packing import packed
from verbmotif.graph.tables import to_tables
from verbmotif.loaders.inputs import documents_of
from verbmotif.loaders.pipeline.listing import Listing
from verbmotif.loaders.reading import FileId, ReadOptions, ReadReport
from verbmotif.loaders.syntax.parsing import joined, parse_passage
from verbmotif.loaders.syntax.pieces import RawText, UnreadPart
from verbmotif.loaders.syntax.trees import packed_parse, unpacked_parse
from verbmotif.support.cache import add_rows

DOCUMENTS, PARSES = "documents", "parses"  # the kinds of rows in the cache
# The columns of a document's row that its `Listing` is made of.
_RENAMED = {own: name for name, own in CATALOG.items()}
LISTED = [_RENAMED.get(name, name) for name in Listing._fields if name not in ("origin", "words")]

_VERBS_AT_ONCE = 20_000

# What a command wants beside each document, such as its file's bytes: a list for each column.
Extras = dict[str, Sequence[object] | pa.Array]


def _as_they_are(documents: list[Document]) -> tuple[list[Document], Extras]:
    return documents, {}


@dataclass(frozen=True)
class LastStep:
    """What `app` hands in, such as a resolver. It goes to the workers."""

    apply: Callable[[list[Document]], tuple[list[Document], Extras]] = _as_they_are
    key: object = None  # all that its results depend on, besides the documents
    keeps_tables: bool = True


class Job(NamedTuple):
    """One piece of an input."""

    key: str
    piece: RawText | UnreadPart
    parses: list[tuple[int, str]] = []  # noqa: RUF012 - of a raw text's passages, each with its start


@dataclass
class BundleResult:
    """What a bundle of jobs gave. The rows are in these files of the cache, or else in memory."""

    listings: list[Listing] = field(default_factory=list)
    rows: list[tuple[Path | pa.Table, int]] = field(default_factory=list)  # each with how many it has
    reports: dict[str, ReadReport] = field(default_factory=dict)  # of the jobs that had something to say


def as_unread(document: Document) -> UnreadPart:
    """A document that is finished already. Its pickle is its content, and safe from later changes."""
    content = pickle.dumps(document)
    return UnreadPart.of(_Pickled(content), content)


def parse_passages(passages: list[tuple[str, str]], options: ReadOptions) -> list[str]:
    """Each comes with its file."""
    with threadpool_limits(1):
        return [packed_parse(parse_passage(text, options, file)) for file, text in passages]


def finish(jobs: list[Job], options: ReadOptions, last: LastStep, folder: Path | None) -> BundleResult:
    """A document's key is that of its job with its number there. The last of a job that went well ends in "!"."""
    made = BundleResult()
    documents, keys, notes, verbs = list[Document](), list[str](), list[str](), 0

    def flush() -> None:
        rows = (
            _rows(documents, last)
            .append_column("key", pa.array(keys))
            .append_column("notes", pa.array(notes))
        )
        made.listings += listings_of(rows)
        made.rows.append((add_rows(folder, DOCUMENTS, rows) if folder else rows, len(rows)))
        del documents[:], keys[:], notes[:]

    for job in jobs:
        report, number = ReadReport(), 0
        for number, document in enumerate(_documents(job, options, report), 1):
            if verbs >= _VERBS_AT_ONCE:
                flush()
                verbs = 0
            documents.append(document)
            keys.append(f"{job.key}.{number}")
            notes.append("")
            verbs += len(document.verbs) + 1
        if not report.is_empty:
            made.reports[job.key] = report
        if number and not report.failures:
            keys[-1], notes[-1] = f"{keys[-1]}!", "" if report.is_empty else report.to_json()
    if documents:
        flush()
    return made


def listings_of(rows: pa.Table) -> list[Listing]:
    columns = (rows[name].fill_null("") if rows[name].type == pa.string() else rows[name] for name in LISTED)
    return list(map(Listing, *(column.to_pylist() for column in columns)))


def _documents(job: Job, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    if isinstance(job.piece, UnreadPart):
        return documents_of([job.piece], options, report)
    parse = joined((start, unpacked_parse(text)) for start, text in job.parses)
    return iter(job.piece.to_documents(parse, options, report))


def _rows(documents: list[Document], last: LastStep) -> pa.Table:
    named_by_file = [isinstance(document.doc_id, FileId) for document in documents]
    for document in documents:
        document.doc_id = str(document.doc_id)
    # The workers use all cores already, and sums come out the same on every machine.
    with threadpool_limits(1):
        documents, extras = last.apply(documents)
    tables = to_tables(documents)
    rows = packed(tables if last.keeps_tables else {"Document": tables["Document"]})
    for name, values in {
        "named_by_file": named_by_file,
        "has_text": [bool(d.text) for d in documents],
        **extras,
    }.items():
        rows = rows.append_column(name, values if isinstance(values, pa.Array) else pa.array(values))
    return rows


@dataclass(frozen=True)
class _Pickled:
    content: bytes

    def __call__(self, *_: object) -> Iterable[Document]:
        return [pickle.loads(self.content)]
