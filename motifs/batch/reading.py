"""The steps that take a batch run from files to skeletons.

Annotated documents get there in one step. Text that is to be parsed, and all that is to be resolved, is first cut
into bundles, so that the workers share the slow steps however large a file is.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from verbmotif.graph.document import Document
from verbmotif.loaders import kept
from verbmotif.loaders.admission import Listing
from verbmotif.loaders.inputs import InputFile, read_pieces
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.texts import Piece, RawText
from verbmotif.motifs.batch.steps import Step
from verbmotif.motifs.counting.skeletons import SKELETON, skeleton
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.files import atomic_write
from verbmotif.support.hashing import hex_digest

# About half a minute of parsing: what a kill can cost, and what a worker holds in memory.
BUNDLE_CHARACTERS = 600_000
_CHARACTERS_PER_VERB = 60
_ROW_GROUP_DOCUMENTS = 500
_TYPES = {str: pa.string(), bool: pa.bool_(), int: pa.int64()}
CATALOG = pa.schema({name: _TYPES[kind] for name, kind in Listing.__annotations__.items()})
EXTRA = pa.schema({"extra": pa.string()})  # read only for `--where`
_ROWS = pa.unify_schemas([CATALOG, EXTRA, SKELETON])


class Resolver(NamedTuple):
    """What `app` hands in. `resolve` goes to the workers, and gives the documents back with predicted chains."""

    fingerprint: str
    resolve: Callable[[list[Document]], list[Document]]


class Bundle(NamedTuple):
    name: str  # a hash of all that it holds
    texts: str  # a hash of just its raw texts, so that moving or renaming them costs no parsing
    words: int  # to be parsed
    characters: int

    def path(self, work: Path) -> Path:
        return work / f"{self.name}.bundle"


@dataclass(frozen=True)
class Read(Step):
    """Files -> the skeletons of their documents up to the first that needs more work, and bundles from there on."""

    files: list[InputFile]
    options: ReadOptions
    settings: CountSettings
    resolving: bool

    def __call__(self) -> None:
        report, bundles = ReadReport(), list[Bundle]()
        pieces = (found for file in self.files for found in read_pieces(file, self.options, report))

        def ready() -> Iterator[tuple[str, Document]]:
            for file, piece in pieces:
                if self.resolving or (isinstance(piece, RawText) and piece.has_chains(self.options)):
                    bundles.extend(map(self._keep, _in_bundles(chain([(file, piece)], pieces))))
                elif isinstance(piece, RawText):
                    # It will be left out for lack of chains, so parsing it would be a waste.
                    fields = piece.doc_id, False, piece.genre, piece.text, self.options.arguments
                    yield file, Document(*fields, extra=piece.extra, port_set=self.options.ports)
                else:
                    yield file, piece

        _write_skeletons(self.out, ready(), self.settings, report, bundles)

    def _keep(self, pieces: list[tuple[str, Piece]]) -> Bundle:
        lines = [kept.pack(*found) for found in pieces]
        texts = [piece.text for _, piece in pieces if isinstance(piece, RawText)]
        words, size = sum(len(text.split()) for text in texts), sum(_size(piece) for _, piece in pieces)
        bundle = Bundle(hex_digest("".join(lines), 16), hex_digest(json.dumps(texts), 16), words, size)
        if not (path := bundle.path(self.out.parent)).exists():
            kept.write_lines(path, lines)
        return bundle


@dataclass(frozen=True)
class Parse(Step):
    """A bundle -> the parser's trees for its raw texts."""

    bundle: Path
    options: ReadOptions

    def __call__(self) -> None:
        texts = (
            piece for _, piece in map(kept.unpack, kept.read_lines(self.bundle)) if isinstance(piece, RawText)
        )
        with threadpool_limits(1):
            parses = (parse_text(raw.text, self.options, raw.file) for raw in texts)
            kept.write_lines(self.out, map(kept.pack_parse, parses))


@dataclass(frozen=True)
class Resolve(Step):
    """A bundle and its trees -> documents with their chains, which a store can load too."""

    bundle: Path
    trees: Path
    options: ReadOptions
    resolver: Resolver | None

    def __call__(self) -> None:
        report, parses = ReadReport(), map(kept.unpack_parse, kept.read_lines(self.trees))
        files, documents = list[str](), list[Document]()
        for file, piece in map(kept.unpack, kept.read_lines(self.bundle)):
            made = (
                [piece]
                if isinstance(piece, Document)
                else piece.to_documents(next(parses), self.options, report)
            )
            files, documents = files + [file] * len(made), documents + made
        if self.resolver:
            # The workers use all cores already, and sums come out the same on every machine.
            with threadpool_limits(1):
                documents = self.resolver.resolve(documents)
        kept.write_lines(self.out, chain([report.to_json()], map(kept.pack, files, documents)))


@dataclass(frozen=True)
class Skim(Step):
    """Kept documents -> their skeletons."""

    documents: Path
    settings: CountSettings

    def __call__(self) -> None:
        report = ReadReport.from_json(next(kept.read_lines(self.documents)))
        _write_skeletons(self.out, kept.read_documents(self.documents), self.settings, report, [])


def read_notes(skeletons: Path) -> tuple[ReadReport, list[Bundle]]:
    """What the step that wrote these skeletons had to report, and the bundles that it left."""
    notes = pq.read_metadata(skeletons).metadata
    return ReadReport.from_json(notes[b"report"]), [
        Bundle(*bundle) for bundle in json.loads(notes[b"bundles"])
    ]


def _write_skeletons(
    out: Path,
    documents: Iterable[tuple[str, Document]],
    settings: CountSettings,
    report: ReadReport,
    bundles: list[Any],
) -> None:
    """`report` and `bundles` fill while the documents come."""
    rows = (
        Listing.of(document, file)._asdict()
        | {"extra": json.dumps(document.extra) if document.extra else None}
        | skeleton(document, settings)
        for file, document in documents
    )
    with atomic_write(out) as partial, pq.ParquetWriter(partial, _ROWS) as writer:
        while group := list(islice(rows, _ROW_GROUP_DOCUMENTS)):
            writer.write_table(pa.Table.from_pylist(group, _ROWS))
        writer.add_key_value_metadata({"report": report.to_json(), "bundles": json.dumps(bundles)})


def _in_bundles(pieces: Iterable[tuple[str, Piece]]) -> Iterator[list[tuple[str, Piece]]]:
    """Where a bundle ends depends on the texts there, so after an added or changed one the bundles soon agree again."""
    bundle, held = list[tuple[str, Piece]](), 0
    for file, piece in pieces:
        bundle.append((file, piece))
        held += (size := _size(piece))
        ends_here = zlib.crc32(piece.text.encode(errors="replace")) * BUNDLE_CHARACTERS // 2 < size << 32
        if held >= BUNDLE_CHARACTERS * (0.5 if ends_here else 2):
            yield bundle
            bundle, held = [], 0
    if bundle:
        yield bundle


def _size(piece: Piece) -> int:
    verbs = len(piece.verbs) if isinstance(piece, Document) else 0
    return max(len(piece.text), (verbs + 1) * _CHARACTERS_PER_VERB)
