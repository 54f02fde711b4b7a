"""A corpus in a store, or a selection of its documents, and queries over it in ranges of documents."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from verbmotif import cypher
from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.identity import checksum, digest, document_id
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.motif_nodes import remove_motifs
from verbmotif.graph.store.states import forget
from verbmotif.graph.store.tables import SCHEMAS, to_documents
from verbmotif.graph.store.unfinished import REMOVAL, mark, unfinished_tasks, unmark
from verbmotif.support.errors import CHANGED, StoreError, VerbmotifError, suggestion

DEFAULT_CORPUS = "default"

_CATALOG = pa.schema(
    {
        "seq": pa.int64(),
        "name": pa.string(),
        "genre": pa.string(),
        "annotated": pa.bool_(),
        "arguments": pa.string(),
        "port_set": pa.string(),
        "resolver": pa.string(),
        "verbs": pa.int64(),
        "digest": pa.string(),
        "fingerprint": pa.int64(),
    }
)
_PART_QUERIES = {
    "Document": "documents",
    "Verb": "verbs",
    "Port": "ports",
    "Mention": "mentions",
    "COREF": "edges",
    "PREDICTED": "edges",
}
_NOT_READ_BACK = {"verbCount", "digest", "fingerprint", "checksum", "entity", "predictedEntity"}
_NOT_READ_BACK |= {"light", "entityType", "animacy"}
# LadybugDB compares each document in a range with each number in the list.
_DOCUMENTS_PER_RANGE = 5000

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class Corpus(DocumentSet):
    """Documents in a store. `catalog` is in the order of `seq`."""

    store: Store
    name: str
    unfinished: bool = False  # a load or a removal is running, or was cut short

    @property
    def owner(self) -> str:
        return f"corpus {self.name!r}"

    def ranges(self, verbs: int | None = None) -> list[Self]:
        """Consecutive parts of about `verbs` verbs, which bounds the memory of one query."""
        size = verbs or self.store.verbs_per_read
        weights = self.catalog["verbs"].clip(lower=max(1, size // _DOCUMENTS_PER_RANGE))
        parts = self.catalog.groupby((weights.cumsum() - weights) // size)
        return [replace(self, catalog=part.reset_index(drop=True)) for _, part in parts]

    def table(self, query: str, schema: pa.Schema, **parameters: Any) -> pa.Table:
        """Run a query that is written for a whole corpus on just these documents."""
        if not len(self):
            return schema.empty_table()
        return self.store.table(cypher.for_documents(query), parameters | self._selection(), schema)

    def execute(self, query: str, **parameters: Any) -> None:
        """Likewise one of our own writes."""
        if len(self):
            self.store.execute(cypher.for_documents(query), parameters | self._selection())

    def _selection(self) -> dict[str, Any]:
        numbers = self.catalog["seq"].tolist()
        return {"documents": numbers, "first": numbers[0], "last": numbers[-1]}

    def extras(self) -> list[str | None]:
        query, schema = (
            self.store.read_query("store/extras"),
            pa.schema({"seq": pa.int64(), "extra": pa.string()}),
        )
        found = pa.concat_tables(part.table(query, schema) for part in self.ranges())
        if len(found) != len(self):
            raise StoreError(f"corpus {self.name!r} {CHANGED}")
        return list(found.sort_by("seq")["extra"].to_pylist())

    def parts(self, label: str) -> pa.Table:
        """All nodes or edges of one kind, as in `tables`, in no particular order."""
        query = self.store.read_query(f"store/{_PART_QUERIES[label]}")
        schema = pa.schema([field for field in SCHEMAS[label] if field.name not in _NOT_READ_BACK])
        return self.table(query.replace(":COREF]", f":{label}]"), schema)

    def documents(self) -> Iterator[Document]:
        for part in self.ranges(self.store.verbs_per_write):
            tables = {label: part.parts(label) for label in _PART_QUERIES}
            part.check_unchanged()
            yield from to_documents(tables)

    def checked_documents(self) -> Iterator[Document]:
        """`documents`, each compared with the hashes that it was stored with.

        A difference is an error, or a warning if a user's query may have made it.
        """
        damaged = f"{self.store.name} is damaged"
        fix = "put back a copy of it, or load the corpus into a new store"
        edited, changed = self.store.may_be_edited(), []
        try:
            if not edited and not self.store.adds_up():
                raise StoreError(f"{damaged}, and has lost or garbled whole documents: {fix}")
            for name, document, intact in self._compared():
                if not intact and not edited:
                    raise StoreError(f"{damaged}: document {name!r} is not as it was stored; {fix}")
                changed += [name] * (not intact)
                yield document
        except (LookupError, TypeError, ValueError, pa.ArrowException):
            cause = f"{damaged}, or was edited beyond repair" if edited else damaged
            raise StoreError(f"{cause}: the parts of a document do not fit together; {fix}") from None
        if changed:
            message = (
                "%d document(s), such as %r, are not as they were loaded: unless a query edited them, %s"
            )
            log.warning(message, len(changed), changed[0], damaged)

    def _compared(self) -> Iterator[tuple[str, Document, bool]]:
        query = self.store.read_query("store/checksums")
        for part in self.ranges(self.store.verbs_per_write):
            found = part.table(query, pa.schema({"seq": pa.int64(), "checksum": pa.string()})).sort_by("seq")
            stored = part.catalog["name"], part.catalog["digest"], found["checksum"].to_pylist()
            for document, name, its_digest, its_checksum in zip(part.documents(), *stored, strict=True):
                hashed = digest(document)
                intact = checksum(document, hashed) == its_checksum if its_checksum else hashed == its_digest
                yield name, document, intact

    def check_unchanged(self) -> None:
        """Call after reading in several queries: on a shared server, documents can change between them."""
        query, schema = self.store.read_query("store/catalog"), pa.schema([_CATALOG.field("seq")])
        if any(len(part.table(query, schema)) != len(part) for part in self.ranges()):
            raise StoreError(f"corpus {self.name!r} {CHANGED}")

    def remove(self) -> None:
        with self.store.writing():
            mark(self.store, self.name, REMOVAL)
            forget(self.store.address, self.name)
            remove_motifs(self.store, self.name)
            for part in self.ranges(self.store.verbs_per_write):
                self.store.remove([document_id(self.name, name) for name in part.catalog["name"]])
            unmark(self.store, self.name)


def check_corpus_name(name: str) -> None:
    if not re.fullmatch(r"[^/\x00-\x1f\ud800-\udfff]{1,200}", name):
        raise VerbmotifError(f"{name!r} cannot name a corpus: use 1 to 200 characters and no slash")


def corpus_names(store: Store) -> list[str]:
    found = store.table(store.read_query("store/corpora"), {}, pa.schema({"corpus": pa.string()}))
    return sorted(found["corpus"].to_pylist())


def read_catalog(store: Store, name: str) -> pd.DataFrame:
    found = store.table(store.read_query("store/catalog"), {"corpus": name}, _CATALOG)
    return found.sort_by("seq").to_pandas().fillna({"genre": "", "resolver": ""})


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
    catalog = read_catalog(store, name)
    if len(catalog):
        return Corpus(catalog, store, name, unfinished=warn_if_unfinished(store, name))
    names = corpus_names(store)
    if not names:
        raise VerbmotifError(f"{store.name} is empty: run `verbmotif load` first")
    hint = suggestion(name, names, f"--corpus can be {', '.join(names)}", "--corpus ")
    raise VerbmotifError(f"{store.name} has no corpus {name!r}: {hint}")
