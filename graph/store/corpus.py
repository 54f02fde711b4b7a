"""A corpus in a store, or a selection of its documents, and queries over it in ranges of documents."""

import json
import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif import cypher
from verbmotif.graph.document import Document
from verbmotif.graph.document_set import CATALOG, SIZED, DocumentSet, Numbers, as_catalog
from verbmotif.graph.identity import document_id
from verbmotif.graph.packing import packed, packed_names, unpacked
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.motif_nodes import remove_motifs
from verbmotif.graph.store.queries import counting, reading
from verbmotif.graph.store.unfinished import REMOVAL, mark, unfinished_tasks, unmark
from verbmotif.graph.tables import (
    CONTENT,
    KEY_BITS,
    SKELETON,
    Columns,
    Tables,
    hashes_of,
    schema_of,
    to_documents,
)
from verbmotif.support import cache
from verbmotif.support.errors import CHANGED, StoreError, VerbmotifError, suggestion
from verbmotif.support.files import kept_folder
from verbmotif.support.settings import DEFAULT_CORPUS
from verbmotif.support.workers import map_ahead

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class Corpus(DocumentSet):
    store: Store
    unfinished: bool = False  # a load or a removal is running, or was cut short
    state: str | None = None  # of the store, before the catalog was read
    whole: pd.DataFrame | None = field(default=None, repr=False)  # the catalog that this is a selection of

    @property
    def owner(self) -> str:
        return f"corpus {self.name!r}"

    @property
    def verbs_per_read(self) -> int:
        return self.store.verbs_per_read

    @property
    def counts_folder(self) -> Path | None:
        """In the `--out` of the run that made the corpus. It may be gone."""
        path = self.remembered.get("cache")
        return Path(self.store.file.parent if self.store.file else "", path).resolve() if path else None

    def table(self, query: str, schema: pa.Schema, **parameters: Any) -> pa.Table:
        """Run a query that is written for a whole corpus on just these documents."""
        if not len(self):
            return schema.empty_table()
        return self.store.table(cypher.for_documents(query), parameters | self.selection(), schema)

    def selection(self) -> dict[str, Any]:
        """The parameters of a query that `cypher.for_documents` has narrowed."""
        numbers = self.catalog["seq"].tolist()
        return {"documents": numbers, "first": numbers[0], "last": numbers[-1]}

    def read(self, label: str, columns: Collection[str] | None = None) -> pa.Table:
        schema = schema_of(label, columns)
        parts = [part.table(reading(label, schema.names), schema) for part in self.ranges()]
        return _sorted(pa.concat_tables([schema.empty_table(), *parts]))

    def look_up(self, label: str, columns: Collection[str], keys: Numbers) -> pa.Table:
        schema = pa.schema([field for field in schema_of(label, columns) if field.name != "verb"])
        parts, doc = [schema.empty_table()], keys >> KEY_BITS
        for part in self.numbered(doc).ranges():
            parameters = part.selection() | {"keys": keys[np.isin(doc, part.seq)].tolist()}
            parts.append(self.store.table(self.store.lookup(label, schema.names), parameters, schema))
        self.check_unchanged()
        return _sorted(pa.concat_tables(parts))

    def uses(self, lemmas: Sequence[str], most: int) -> Numbers:
        values = {"lemmas": list(lemmas), "most": most}
        found = self.store.table(self.store.read_query("store/uses"), values, pa.schema({"seq": pa.int64()}))
        return np.asarray(found["seq"].fill_null(-1), np.int64)

    def sizes(self) -> dict[str, int]:
        schema = pa.schema({"size": pa.int64()})
        found = {
            label: sum(part.table(counting(label), schema)["size"][0].as_py() for part in self.ranges())
            for label in SIZED
        }
        self.check_unchanged()
        return found

    def tables(self, columns: Columns) -> Tables:
        found = super().tables(columns)
        self.check_unchanged()
        return found

    def scan(self, columns: Columns) -> Iterator[Tables]:
        """The cache keeps the whole corpus's ranges, which serve any selection, or else a small one's own."""
        columns = {"Document": ["annotated"]} | dict(columns)
        everything = self if self.whole is None else replace(self, catalog=self.whole)
        ranges = [part for part in everything.ranges() if np.isin(part.seq, self.seq).any()]

        def read(part: Corpus) -> Tables:
            if not kept.folder:
                return part.tables(columns)
            path = kept.file(
                "tables", part.seq.tobytes(), lambda out: cache.write_rows(packed(part.tables(SKELETON)), out)
            )
            rows, wanted = cache.read_rows(path, packed_names(columns)), np.isin(part.seq, self.seq)
            return unpacked(rows if wanted.all() else rows.filter(wanted), columns, part.seq[wanted])

        with self.open_cache() as kept, ThreadPoolExecutor(self.store.parallel_reads) as threads:
            # The graph gives so few sooner than it gives their ranges.
            few = self.verbs < self.verbs_per_read // 2 and not all(
                kept.has("tables", part.seq.tobytes()) for part in ranges
            )
            parts = self.ranges() if few or not kept.folder else ranges
            yield from map_ahead(threads, read, parts, self.store.parallel_reads)

    def open_cache(self, *, for_text: bool = False) -> AbstractContextManager[cache.Cache]:
        edition, root = self.state and (self.state, cache.code_version()), self._cache_root()
        kept = None if for_text and root != self.counts_folder else root
        return cache.open_cache(kept, (self.store.address, self.name), edition)

    def checked_documents(self) -> Iterator[Document]:
        """`documents`, each compared with the checksum that it was stored with.

        A difference is an error, or a warning if a user's query may have made it.
        """
        damaged = f"{self.store.name} is damaged"
        fix = "put back a copy of it, or load the corpus into a new store"
        edited, changed = self.store.may_be_edited(), []
        try:
            if not edited and not self.store.adds_up():
                raise StoreError(f"{damaged}, and has lost or garbled whole documents: {fix}")
            for part in self.ranges(self.verbs_per_read // 4):
                tables = part.tables({**CONTENT, "Document": None, "Sentence": None})
                stored = tables["Document"].to_pydict()
                found = zip(stored["name"], stored["checksum"], hashes_of(tables)["checksum"], strict=True)
                changed += [name for name, then, now in found if then != now]
                if changed and not edited:
                    raise StoreError(f"{damaged}: document {changed[0]!r} is not as it was stored; {fix}")
                yield from to_documents(tables)
        except (LookupError, TypeError, ValueError, pa.ArrowException):
            cause = f"{damaged}, or was edited beyond repair" if edited else damaged
            raise StoreError(f"{cause}: the parts of a document do not fit together; {fix}") from None
        if changed:
            message = (
                "%d document(s), such as %r, are not as they were loaded: unless a query edited them, %s"
            )
            log.warning(message, len(changed), changed[0], damaged)

    def check_unchanged(self) -> None:
        """Call after reading in several queries: on a shared server, documents can change between them."""
        unsure = self.state is None or self.store.state() != self.state
        if unsure and (len(self.read("Document", ())) != len(self) or self._has_grown()):
            raise StoreError(f"corpus {self.name!r} {CHANGED}")

    def _has_grown(self) -> bool:
        """While Neo4j commits a document's replacement, a reader may find neither version."""
        listed = self.catalog if self.whole is None else self.whole
        return self.unfinished and len(read_corpus(self.store, self.name)) > len(listed)

    def remove(self) -> None:
        """The whole corpus."""
        with self.store.writing():
            mark(self.store, self.name, REMOVAL)
            if root := self._cache_root():
                cache.forget(root, (self.store.address, self.name))
            remove_motifs(self.store, self.name)
            self.remove_documents()
            self.store.execute(self.store.read_query("store/forget"), {"corpus": self.name})
            self.store.wipe_removed()
            unmark(self.store, self.name)

    def remove_documents(self) -> None:
        for part in self.ranges(self.store.verbs_per_write):
            self.store.remove([document_id(self.name, name) for name in part.catalog["name"]])

    def _cache_root(self) -> Path | None:
        """Without a `counts_folder`, in the user's own folder."""
        with suppress(OSError, RuntimeError):
            if (counts := self.counts_folder) and counts.is_dir():
                return counts
            return kept_folder() / "answers"
        return None


def check_corpus_name(name: str) -> None:
    if not re.fullmatch(r"[^/\x00-\x1f\ud800-\udfff]{1,200}", name):
        raise VerbmotifError(f"{name!r} cannot name a corpus: use 1 to 200 characters and no slash")


def corpus_names(store: Store) -> list[str]:
    found = store.table(store.read_query("store/corpora"), {}, pa.schema({"corpus": pa.string()}))
    return sorted(found["corpus"].to_pylist())


def read_corpus(store: Store, name: str, columns: Collection[str] = ()) -> Corpus:
    """It may be empty. Its catalog has these further columns of the Document table."""
    remembered = read_settings(store, name)
    state, schema = store.state(), schema_of("Document", [*CATALOG, *columns])
    catalog = as_catalog(_sorted(store.table(reading("Document", schema.names), {"corpus": name}, schema)))
    return Corpus(catalog, name, store, state=state, whole=catalog, remembered=remembered)


def read_settings(store: Store, name: str) -> dict[str, Any]:
    schema = pa.schema({"settings": pa.string()})
    found = store.table(store.read_query("store/settings"), {"corpus": name}, schema)["settings"].to_pylist()
    return dict(json.loads(found[0])) if found else {}


def remember(store: Store, name: str, settings: Mapping[str, Any]) -> None:
    """Add these to `DocumentSet.remembered`."""
    known = read_settings(store, name)
    if (merged := json.loads(json.dumps(known | dict(settings)))) != known:
        with store.writing():
            note_settings(store, name, merged)


def note_settings(store: Store, name: str, settings: Mapping[str, Any]) -> None:
    store.execute(store.read_query("store/remember"), {"corpus": name, "settings": json.dumps(settings)})


def warn_if_unfinished(store: Store, name: str | None) -> bool:
    tasks = unfinished_tasks(store, name)
    for task in tasks:
        message = "corpus %r is incomplete: the %s is still running, or was cut short and must be run again"
        log.warning(message, *task)
    return bool(tasks)


def open_corpus(store: Store, name: str | None = None) -> Corpus:
    """The corpus `name`. None stands for the store's only corpus, or else the one called "default"."""
    if name is None:
        names = corpus_names(store)
        if len(names) > 1 and DEFAULT_CORPUS not in names:
            raise VerbmotifError(f"{store.name} has the corpora {', '.join(names)}: choose one with --corpus")
        name = names[0] if len(names) == 1 else DEFAULT_CORPUS
    if len(found := read_corpus(store, name)):
        return replace(found, unfinished=warn_if_unfinished(store, name))
    names = corpus_names(store)
    if not names:
        raise VerbmotifError(f"{store.name} is empty: run `verbmotif load` first")
    hint = suggestion(name, names, f"--corpus can be {', '.join(names)}", "--corpus ")
    raise VerbmotifError(f"{store.name} has no corpus {name!r}: {hint}")


def _sorted(table: pa.Table) -> pa.Table:
    """By document, whatever a user's query has made of `idx`."""
    order = table["doc"].to_numpy() << 32
    if "idx" in table.column_names:
        order = order + table["idx"].fill_null(1 << 31).to_numpy().clip(-1, 1 << 31)
    return table if (np.diff(order) >= 0).all() else table.take(np.argsort(order, kind="stable"))
