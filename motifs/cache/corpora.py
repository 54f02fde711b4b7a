"""A corpus together with the place where its skeletons and tables are kept."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
from pyarrow import feather

from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import Corpus, open_corpus
from verbmotif.graph.store.states import State, corpus_folder, state_folder
from verbmotif.motifs.cache.shelf import Shelf, code_version, file_name, open_shelf
from verbmotif.support.files import remove_scratch

_NOTE = b"verbmotif"


@dataclass(frozen=True, eq=False, kw_only=True)
class KeptCorpus(Corpus):
    state: State | None  # of the store, before the catalog was read
    folder: Path | None
    all_verbs: int  # of the whole corpus, of which this may be a selection

    def ranges(self, verbs: int | None = None) -> list[Self]:
        if len(self):
            # Ranges go to other threads, and an embedded store must be opened by the one that will close it.
            self.store.may_be_edited()
        return super().ranges(verbs)

    def check_unchanged(self) -> None:
        if self.state is None or self.store.state() != self.state:
            super().check_unchanged()


def open_kept(store: Store, name: str | None) -> KeptCorpus:
    """As `open_corpus`, but the graph is asked only if the store has changed since the last time."""
    catalog_name = file_name("catalog", (name, code_version()))
    state, place = _place(store)
    with open_shelf(place) as shelf:
        if path := shelf.fetch(catalog_name):
            kept = feather.read_table(path)
            name, edits = json.loads(kept.schema.metadata[_NOTE])
            return _kept(Corpus(kept.to_pandas(), store, str(name)), state, place, edits)
    edits = store.table(store.read_query("store/edits"), {}, pa.schema({"edits": pa.int64()})).to_pylist()
    # To open a store may have been to finish a killed write.
    state, place = _place(store)
    corpus = open_corpus(store, name)
    if place and not corpus.unfinished:
        note = {_NOTE: json.dumps([corpus.name, edits])}
        with open_shelf(place) as shelf:
            catalog = pa.Table.from_pandas(corpus.catalog, preserve_index=False)
            feather.write_feather(catalog.replace_schema_metadata(note), shelf.scratch / catalog_name)
            shelf.keep(catalog_name)
    return _kept(corpus, state, place, edits)


@contextmanager
def shelf_of(corpus: Corpus) -> Iterator[Shelf]:
    with open_shelf(corpus.folder if isinstance(corpus, KeptCorpus) else None) as shelf:
        yield shelf


def documents_key(corpus: Corpus) -> str:
    return hashlib.blake2b(corpus.catalog["seq"].to_numpy().tobytes(), digest_size=16).hexdigest()


def _place(store: Store) -> tuple[State | None, Path | None]:
    state = store.state()
    return state, state_folder(store.address, state) if state else None


def _kept(corpus: Corpus, state: State | None, place: Path | None, edits: object) -> KeptCorpus:
    """With `edits` in the folder's name, an edit is noticed even between a load's end and its look at the file."""
    folder = None
    if place:
        with suppress(OSError):
            own = corpus_folder(place.parent, corpus.name)
            folder = own / file_name("edition", (edits, code_version()))
            if not folder.is_dir():
                remove_scratch(own)
                folder.mkdir(parents=True)
    return KeptCorpus(
        corpus.catalog,
        corpus.store,
        corpus.name,
        corpus.unfinished,
        state=state,
        folder=folder,
        all_verbs=corpus.verbs,
    )
