"""The corpus that documents are about to go into: which of its own they are, and whose the others are."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from verbmotif.graph.packing import unpacked
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import Corpus, check_corpus_name, read_corpus
from verbmotif.graph.tables import ORIGIN
from verbmotif.loaders.pipeline.listing import CATALOGUED, Listing, Origin
from verbmotif.loaders.pipeline.running import FinishedDocument, rows_of
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.cells import with_none
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import lies_in
from verbmotif.support.settings import changed

# So many namesakes are read, to tell whether they are edited versions or other texts.
_TRIED = 20


class TargetCorpus:
    """A corpus as it was before the writing began. It may be empty, and its store may not exist yet."""

    def __init__(self, store: Store, name: str, flag: str = "--corpus") -> None:
        """Messages say that `flag` chooses another."""
        check_corpus_name(name)
        self.store, self.name, self.flag = store, name, flag
        self.corpus: Corpus | None = None
        self.documents: dict[str, Any] = {}  # rows of the catalog, by name
        if store.exists():
            self.corpus = read_corpus(store, name, ["digest", "checksum", "version", *ORIGIN])
            rows = with_none(self.corpus.catalog)
            self.documents = {row.name: row for row in rows.itertuples(index=False)}
        self._by_key = {row.madeFrom: row for row in self.documents.values()}
        self._exists = cache(lambda path: Path(path).exists())

    @property
    def earlier_resolvers(self) -> set[str]:
        """Behind the predictions of releases that remembered no model."""
        return {row.resolver for row in self.documents.values() if not row.annotated and row.version is None}

    @property
    def remembered(self) -> dict[str, Any]:
        """A corpus that `run` has not made still has its kinds of arguments and ports."""
        if self.corpus is None or not self.documents:
            return {}
        kinds = ReadOptions(arguments=self.unusual_arguments, ports=self.corpus.port_set)
        return {"read": changed(kinds)} | dict(self.corpus.remembered)

    @property
    def unusual_arguments(self) -> str | None:
        """Those that further documents must get, unless they are the default."""
        return (
            "basic"
            if self.corpus is not None and self.documents and self.corpus.arguments == "basic"
            else None
        )

    def made_from(self, key: str) -> Listing | None:
        """For `Pipeline.stored`."""
        row = self._by_key.get(key)
        return row and Listing(**{name: getattr(row, name) for name in CATALOGUED}, key=key)

    def under_stored_id(self, document: FinishedDocument) -> FinishedDocument:
        """Its stored version may have more folders in its id, which tell it from more others."""
        listing = document.listing
        if (row := self.from_the_file_of(listing)) and len(row.name) > len(listing.name):
            origin = Origin(listing.origin.shown, row.input, row.file)
            return document._replace(listing=listing._replace(name=row.name, origin=origin))
        return document

    def from_the_file_of(self, listing: Listing) -> Any:
        """The stored version of a document, whose id has more or fewer folders if another of them was the input."""
        if not listing.named_by_file:
            return None
        name, origin = listing.name, listing.origin
        rows = self._by_file.get((_path(origin.input, origin.file), name.rpartition("/")[2]), [])
        alike = [row for row in rows if f"/{row.name}".endswith(f"/{name}") or name.endswith(f"/{row.name}")]
        return min(alike, key=lambda row: abs(len(row.name) - len(name)), default=None)

    @cached_property
    def _by_file(self) -> dict[tuple[str | None, str], list[Any]]:
        found = defaultdict(list)
        for row in self.documents.values():
            if row.input:
                found[_path(row.input, row.file), row.name.rpartition("/")[2]].append(row)
        return found

    def check_inputs(self, inputs: Collection[str]) -> None:
        """Refuse to make it equal to these, if it has documents of another input that is still there."""
        for other in sorted({row.input for row in self.documents.values() if row.input}):
            if not lies_in(other, inputs) and self._exists(other):
                raise self._refusal(other)

    def check_moved(self, documents: Sequence[FinishedDocument], inputs: Collection[str]) -> None:
        """Likewise for an input that is gone, or not known. It has only moved if half of the corpus is found again."""
        stories = {listing.fingerprint for listing, _ in documents}
        named = {document.listing.name.rpartition("/")[2]: document for document in documents}
        known = {row.input for row in self.documents.values()}.intersection(inputs)
        folders = {Path(given).parent for given in known if Path(given).is_file()}

        @cache
        def is_given(path: str | None, was_file: bool) -> bool:
            """`texts/*.txt` no longer names a file that was deleted, but still names another of the corpus."""
            return bool(path and (lies_in(path, inputs) or (was_file and Path(path).parent in folders)))

        others = [
            (row, named.get(row.name.rpartition("/")[2]))
            for row in self.documents.values()
            if not (
                is_given(row.input, _path(row.input, row.file) == row.input) or row.fingerprint in stories
            )
        ]
        namesakes = [(row, document) for row, document in others if document]
        tried = namesakes[:: len(namesakes) // _TRIED + 1]
        edited = sum(bool(self.has_story(*pair)) for pair in tried) * len(namesakes) / max(1, len(tried))
        if 2 * (len(others) - edited) > len(self.documents):
            raise self._refusal(others[0][0].input or "another input")

    def with_origin(self, document: FinishedDocument) -> FinishedDocument:
        """A stored document that has got predictions. If its input has none, a load may still take it for unchanged."""
        row = self.documents[document.listing.name]
        origin, key = (
            Origin(document.listing.origin.shown, row.input, row.file),
            "" if row.resolver else row.madeFrom,
        )
        return document._replace(listing=document.listing._replace(origin=origin, key=key))

    def _refusal(self, other: str) -> VerbmotifError:
        return VerbmotifError(
            f"corpus {self.name!r} was made from {other}, whose documents this run would remove: choose another "
            f"{self.flag}, give --replace to remove them, or name both folders as inputs"
        )

    def has_story(self, row: Any, document: FinishedDocument) -> bool | None:
        """Whether a stored document is this one, perhaps before an edit: half of its sentences are still there.

        None if that takes a text, and one of them has none.
        """
        if self.corpus is None or row.fingerprint == document.listing.fingerprint:
            return True
        then = _sentences(self.corpus.numbered([row.seq]).read("Sentence", ["tokens"]))
        now = _sentences(unpacked(next(rows_of([document])), {"Sentence": ["tokens"]})["Sentence"])
        return 2 * len(then & now) >= len(then) if then and now else None

    def is_anothers(self, row: Any, document: FinishedDocument) -> bool:
        """Whether the two come from different inputs, and share no more than a name."""
        listing, origin = document.listing, document.listing.origin
        if row.digest == listing.digest or row.input == origin.input:
            return False
        if row.input and _path(row.input, row.file) == _path(origin.input, origin.file):
            return False
        if not listing.named_by_file:
            # An id may have been a file's name once, as in what `convert` writes.
            return bool(row.input and origin.input) and self.has_story(row, document) is False
        return bool(row.input and self._exists(row.input)) or not self.has_story(row, document)

    def namesake_error(self, row: Any, listing: Listing) -> InputError:
        source = f", from {row.input}" if row.input else ""
        cause = f"left out: corpus {self.name!r} has another document {listing.name!r}{source}"
        # In one command, files get ids that differ. An id from inside a file stays.
        together = " load both as inputs of one command," * listing.named_by_file
        fix = f"choose another --corpus,{together} or give --replace"
        return InputError(listing.origin.shown, None, f"{cause}: {fix}")

    def is_copy(self, row: Any, listing: Listing) -> bool:
        """Whether the stored document came from another file, of an input that is still there."""
        other = row.input not in (None, listing.origin.input) and row is not self.from_the_file_of(listing)
        return other and self._exists(row.input)

    def under_former_id(self, document: FinishedDocument, taken: Collection[str], report: ReadReport) -> Any:
        """An id's folders change when an input is moved, and releases that kept no input left them out."""
        listing, name = document.listing, document.listing.name.rpartition("/")[2]
        if not listing.named_by_file:
            return None
        moved, older = (self._homeless.get((file, name), []) for file in (listing.origin.file, None))
        for row in moved + older:
            if row.name in taken or row.name not in self.documents:
                continue
            if self.has_story(row, document):
                return self.documents.pop(row.name)
            if not row.input:
                what = "document(s) have a namesake of unknown origin with another text, which stays in the corpus"
                report.tally(what, f"{listing.name} beside {name}")
        return None

    @cached_property
    def _homeless(self) -> dict[tuple[str | None, str], list[Any]]:
        """The documents whose input is gone or not known, by their file and the end of their id."""
        found = defaultdict(list)
        for row in self.documents.values():
            if not (row.input and self._exists(row.input)):
                found[row.file, row.name.rpartition("/")[2] if row.input else row.name].append(row)
        return found


def _sentences(rows: pa.Table) -> set[str]:
    """Without their spaces, since two sources may split the same words differently."""
    return {line.replace(" ", "") for line in rows["tokens"].to_pylist() if line}


def _path(given: str | None, file: str | None) -> str | None:
    """Of a document's file. One that was named itself is its own input."""
    return given if given is None or given.rpartition(os.sep)[2] == file else f"{given}{os.sep}{file}"
