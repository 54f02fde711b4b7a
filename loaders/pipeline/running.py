"""The pipeline behind `run`, `load`, `convert`, `resolve` and `motifs batch`.

This process cuts the inputs into pieces, and hashes each with the settings and versions that bear on it. A piece whose
documents the cache or the store has under that key is done. The others go to the workers in bundles: raw text first to
be parsed, and then all to be finished.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from verbmotif.graph.document import Document
from verbmotif.graph.tables import VERSION
from verbmotif.loaders.formats.detection import is_annotation
from verbmotif.loaders.inputs import SHORT_FILE, read_pieces
from verbmotif.loaders.metadata_table import read_files
from verbmotif.loaders.pipeline import steps
from verbmotif.loaders.pipeline.listing import DuplicateCheck, Listing, Origin, copies
from verbmotif.loaders.pipeline.steps import DOCUMENTS, PARSES, BundleResult, Job, LastStep
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.sources.archives import head_of
from verbmotif.loaders.sources.files import InputFile
from verbmotif.loaders.syntax.parsing import parser_version, passages, require_parser
from verbmotif.loaders.syntax.pieces import Piece, RawText, UnreadPart
from verbmotif.support.batching import batches
from verbmotif.support.cache import RowPlace, Rows, add_rows, code_version, key_of, rows_at
from verbmotif.support.errors import InputError
from verbmotif.support.hashing import file_digest, source_digest
from verbmotif.support.progress import progress
from verbmotif.support.workers import Work, Workers

# Some seconds of a worker's time: what a kill can cost, and what it holds in memory.
BUNDLE_CHARACTERS = 150_000
_BYTES_PER_CHARACTER = 25  # Annotation is read so much faster than text is parsed.
_BUNDLE_PIECES = 2000
# Among so many long annotated files, each is read by a worker, since this process could not feed a cluster.
MANY_FILES = 16
# A parse outlives changes to the rest of the code.
_PARSING = [f"verbmotif.loaders.syntax.{name}" for name in ("parsing", "english", "lemmas", "trees")]


class FinishedDocument(NamedTuple):
    listing: Listing
    place: RowPlace | None  # None if the store has it already


@dataclass
class _Entry:
    """A piece on its way."""

    origin: Origin
    key: str
    piece: RawText | UnreadPart | None = None
    done: Sequence[FinishedDocument] = ()
    passages: list[tuple[int, str]] = field(default_factory=list)  # of a raw text: each one's start and key
    words: str = ""  # as in `Listing`


@dataclass
class Pipeline:
    options: ReadOptions
    workers: Workers
    report: ReadReport
    last: LastStep = field(default_factory=LastStep)
    folder: Path | None = None  # of the cache. Without one, no text is written anywhere.
    stored: Callable[[str], Listing | None] = lambda key: None  # a document that need not be made again
    stored_arguments: str | None = None  # those of such documents, unless `options` names others
    parses_all: bool = True  # else a raw text without chains is left unparsed, and has no verbs
    pieces: int = 0
    pieces_reused: int = 0  # they needed neither reading nor parsing

    def __post_init__(self) -> None:
        self._asked = self.options
        self.options = replace(self.options, arguments=self.options.arguments or self.stored_arguments)
        self._needed: dict[str, set[str]] = {DOCUMENTS: set(), PARSES: set()}
        listed = {DOCUMENTS: steps.LISTED, PARSES: ["key"]}
        self._rows = {kind: Rows(self.folder, kind, listed[kind]) for kind in listed} if self.folder else {}

    def read(self, files: Sequence[InputFile]) -> Iterator[tuple[Origin, Piece]]:
        """What `run` takes. Whatever cannot be read goes to the report."""
        many = self.folder is not None and sum(file.size > SHORT_FILE for file in files) >= MANY_FILES
        with progress(task="reading", unit="B", total=sum(file.size for file in files), at_once=True) as bar:

            def read(file: InputFile) -> Iterator[Piece]:
                whole, end = many and file.size > SHORT_FILE and _whole_file(file), bar.n + file.size
                yield from (
                    [whole]
                    if whole
                    else read_pieces(
                        file, self.options, self.report, lambda size: bar.update(min(size, end - bar.n))
                    )
                )
                bar.update(end - bar.n)

            for file, pieces in read_files(files, self.options, self.report, read):
                names = (name.encode(errors="replace").decode() for name in (str(file.path), file.below))
                origin = Origin(next(names), file.input, next(names))
                try:
                    for piece in pieces:
                        if isinstance(piece, RawText) and self._must_parse(piece):
                            require_parser(self.options, piece.file)
                        yield origin, piece
                        bar.set_postfix_str(f"{self.pieces:,} pieces", refresh=False)
                        bar.update(0)
                except InputError as error:
                    # A missing parser ends the file, and is not reported again for each of its documents.
                    self.report.fail(error)

    def run(self, pieces: Iterable[tuple[Origin, Piece]]) -> Iterator[list[FinishedDocument]]:
        """The documents in the order of their pieces, a bundle at a time."""
        entries = (self._entry(*found) for found in pieces)
        bundles = self._parsed_bundles(batches(entries, _work, BUNDLE_CHARACTERS))
        for bundle, made in self.workers.beside(map(self._finishing, bundles)):
            yield list(self._collected(bundle, made or BundleResult()))

    def admitted(
        self, pieces: Iterable[tuple[Origin, Piece]], *, drop_duplicates: bool | None = False
    ) -> list[FinishedDocument]:
        """All of `run` at once, with one document for each id."""
        check = DuplicateCheck(self.report, mixes=not self.options.arguments)
        found = [one for bundle in self.run(pieces) for one in bundle if check.admits(one.listing)]
        dropped = copies((one.listing for one in found), self.report, drop=drop_duplicates)
        self.report.duplicates = len(dropped)
        return [one for one in found if one.listing.name not in dropped]

    def clear(self) -> dict[str, tuple[Path, int]]:
        """Delete from the cache all that this run has not needed. Returns where its documents are now, by key."""
        for kind, rows in self._rows.items():
            rows.keep_only(self._needed[kind])
        return self._rows[DOCUMENTS].places

    @cached_property
    def _version(self) -> str:
        # A load that goes on must find its own documents, though it is they that now decide the arguments.
        options = self.options if self.folder else self._asked
        return key_of(options, self.last.key, parser_version(self.options), VERSION, code_version())

    @cached_property
    def _parser(self) -> str:
        return key_of(parser_version(self.options), source_digest(*_PARSING))

    @cached_property
    def _cached(self) -> dict[str, FinishedDocument]:
        return {
            listing.key: FinishedDocument(listing, (path, row))
            for path, rows in (self._rows[DOCUMENTS].found.items() if self._rows else ())
            for row, listing in enumerate(steps.listings_of(rows))
        }

    def _done(self, piece: str) -> list[FinishedDocument]:
        """The documents of the piece with this key, if all of them are there."""

        def known(key: str) -> FinishedDocument | None:
            listing = None if key in self._cached else self.stored(key)
            return FinishedDocument(listing, None) if listing else self._cached.get(key)

        earlier = list[FinishedDocument]()
        while not (last := known(f"{piece}.{len(earlier) + 1}!")):
            if not (one := known(f"{piece}.{len(earlier) + 1}")):
                return []
            earlier.append(one)
        return [*earlier, last]

    def _must_parse(self, text: RawText) -> bool:
        return self.parses_all or text.has_chains(self.options)

    def _entry(self, origin: Origin, piece: Piece) -> _Entry:
        if isinstance(piece, RawText) and not self._must_parse(piece):
            kinds: dict[str, Any] = {"arguments": self.options.tree_arguments, "port_set": self.options.ports}
            piece = Document(piece.doc_id, False, piece.genre, key_of(piece.text), extra=piece.extra, **kinds)
        piece = steps.as_unread(piece) if isinstance(piece, Document) else piece
        entry = _Entry(
            origin, key_of(self._version, piece.digest if isinstance(piece, UnreadPart) else piece.content)
        )
        if isinstance(piece, RawText):
            entry.words = "" if piece.is_annotated(self.options) else key_of(" ".join(piece.words.split()))
            entry.passages = [(start, key_of(self._parser, text)) for start, text in passages(piece.words)]
            self._needed[PARSES].update(key for _, key in entry.passages if self.folder)
        entry.done = self._done(entry.key)
        entry.piece = None if entry.done else piece
        self.pieces += 1
        self.pieces_reused += bool(entry.done or (entry.passages and not self._unparsed(entry)))
        return entry

    def _unparsed(self, entry: _Entry) -> list[tuple[str, str]]:
        """The key and the text of each passage that the cache lacks."""
        if not isinstance(entry.piece, RawText):
            return []
        kept = self._rows[PARSES].places if self._rows else {}
        texts = (text for _, text in passages(entry.piece.words))
        return [(key, text) for (_, key), text in zip(entry.passages, texts, strict=True) if key not in kept]

    def _parsed_bundles(
        self, bundles: Iterable[list[_Entry]]
    ) -> Iterator[tuple[list[_Entry], dict[str, str]]]:
        """Each with the parses of its passages. A long text's are shared out among the workers."""
        parses: dict[str, str] = {}
        for (keys, bundle), made in self.workers.beside(chain.from_iterable(map(self._parsing, bundles))):
            parses.update(zip(keys, made or (), strict=True))
            if keys and self.folder:
                self._rows[PARSES].note(
                    add_rows(self.folder, PARSES, pa.table({"key": keys, "parse": made})), keys
                )
            if bundle:
                wanted = [
                    key for entry in bundle if entry.piece for _, key in entry.passages if key not in parses
                ]
                for rows in rows_at(self._rows[PARSES].places[key] for key in wanted):
                    parses.update(zip(rows["key"].to_pylist(), rows["parse"].to_pylist(), strict=True))
                yield bundle, parses
                parses = {}

    def _parsing(self, bundle: list[_Entry]) -> Iterator[tuple[tuple[list[str], list[_Entry]], Work | None]]:
        """The keys of the passages that each piece of work parses. The last one comes with the bundle."""
        unparsed = (
            (key, (entry.origin.shown, text)) for entry in bundle for key, text in self._unparsed(entry)
        )
        groups = list(map(dict, batches(unparsed, lambda item: len(item[1][1]), BUNDLE_CHARACTERS))) or [{}]
        for group in groups:
            work = partial(steps.parse_passages, list(group.values()), self.options) if group else None
            yield (list(group), bundle if group is groups[-1] else []), work

    def _finishing(self, parsed: tuple[list[_Entry], dict[str, str]]) -> tuple[list[_Entry], Work | None]:
        bundle, parses = parsed
        jobs = {
            entry.key: Job(entry.key, entry.piece, [(start, parses[key]) for start, key in entry.passages])
            for entry in bundle
            if entry.piece
        }
        work = partial(steps.finish, list(jobs.values()), self.options, self.last, self.folder)
        return bundle, work if jobs else None

    def _collected(self, bundle: list[_Entry], made: BundleResult) -> Iterator[FinishedDocument]:
        listings, new = iter(made.listings), defaultdict(list)
        for holder, count in made.rows:
            own = list(islice(listings, count))
            if isinstance(holder, Path):
                self._rows[DOCUMENTS].note(holder, [listing.key for listing in own])
            for row, listing in enumerate(own):
                new[listing.key.partition(".")[0]].append(FinishedDocument(listing, (holder, row)))
        for entry in bundle:
            if entry.done and entry.done[-1].listing.notes:
                self.report.merge(ReadReport.from_json(entry.done[-1].listing.notes))
            elif entry.key in made.reports:
                self.report.merge(made.reports[entry.key])
            for listing, place in entry.done or new[entry.key]:
                self._needed[DOCUMENTS].update([listing.key] if self.folder else ())
                yield FinishedDocument(
                    listing._replace(origin=entry.origin, notes="", words=entry.words), place
                )


def _work(entry: _Entry) -> float:
    """In characters of raw text. A piece that is done or tiny counts too, so that a bundle's length is bounded."""
    least = BUNDLE_CHARACTERS / _BUNDLE_PIECES
    if isinstance(entry.piece, RawText):
        return max(len(entry.piece.text), least)
    return max(entry.piece.size / _BYTES_PER_CHARACTER, least) if entry.piece else least


def rows_of(
    documents: Iterable[FinishedDocument], columns: Collection[str] | None = None
) -> Iterator[pa.Table]:
    """Of documents that were made or kept, in their order."""
    return rows_at((place for _, place in documents if place), columns)


def _whole_file(file: InputFile) -> UnreadPart | None:
    if not is_annotation(head_of(lambda: file.path.open("rb"))):
        return None
    digest = file_digest(file.path)
    absolute = replace(file, path=file.path.absolute())
    return UnreadPart(
        partial(read_pieces, absolute), key_of(digest, absolute), file.size * _BYTES_PER_CHARACTER
    )
