"""A corpus in a store, or a selection of its documents, and queries over it in ranges of documents."""

import difflib
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif import cypher
from verbmotif.graph.document import Document
from verbmotif.graph.identity import document_id
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.tables import SCHEMAS, to_documents
from verbmotif.graph.store.unfinished import REMOVAL, mark, unfinished_tasks, unmark
from verbmotif.support.errors import CHANGED, StoreError, VerbmotifError

DEFAULT_CORPUS = "default"

_CATALOG = pa.schema(
    {
        "seq": pa.int64(),
        "name": pa.string(),
        "genre": pa.string(),
        "annotated": pa.bool_(),
        "arguments": pa.string(),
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
_NOT_READ_BACK = {"verbCount", "digest", "fingerprint", "entity"}
# LadybugDB compares each document in a range with each number in the list.
_DOCUMENTS_PER_RANGE = 5000

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class Corpus:
    """`catalog` has a row for each selected document, in the order of `seq`."""

    store: Store
    name: str
    catalog: pd.DataFrame
    left_out: int = 0  # documents that `annotated` or `resolved` set aside
    unfinished: bool = False  # a load or a removal is running, or was cut short

    def __len__(self) -> int:
        return len(self.catalog)

    @property
    def verbs(self) -> int:
        return int(self.catalog["verbs"].sum())

    def where(self, keep: Any) -> "Corpus":
        """The documents for which the mask over `catalog` is true."""
        return replace(self, catalog=self.catalog[keep].reset_index(drop=True))

    def annotated(self) -> "Corpus":
        """The documents with coreference annotation. In the others, a missing edge means nothing."""
        fix = "load it with --annotated if that is wrong"
        return self._only(self.catalog["annotated"], "coreference annotation", fix)

    def resolved(self) -> "Corpus":
        """The documents that a model has predicted edges for."""
        found = self._only(self.catalog["resolver"] != "", "predictions", "run `verbmotif resolve` on it")
        if (models := found.catalog["resolver"].nunique()) > 1:
            fix = "to have one model's, run `verbmotif resolve --store` on all of it"
            log.warning("the predictions in corpus %r come from %d models: %s", self.name, models, fix)
        return found

    def of_genres(self, genres: Sequence[str]) -> "Corpus":
        return self.where(in_genres(self.catalog["genre"], genres, f"corpus {self.name!r}"))

    def sample(self, documents: int, seed: int = 0) -> "Corpus":
        """A random sample that depends on the names and the seed alone, not on the order of loading."""
        if documents < 1:
            raise VerbmotifError(f"--sample is {documents}, but must be at least 1")
        names = self.catalog["name"].sort_values()
        return self.where(
            self.catalog["name"].isin(names.sample(min(documents, len(self)), random_state=seed))
        )

    def ranges(self, verbs: int | None = None) -> list["Corpus"]:
        """Consecutive parts of about `verbs` verbs, which bounds the memory of one query."""
        size = verbs or self.store.verbs_per_read
        weights = self.catalog["verbs"].clip(lower=max(1, size // _DOCUMENTS_PER_RANGE))
        parts = self.catalog.groupby((weights.cumsum() - weights) // size)
        return [replace(self, catalog=part.reset_index(drop=True)) for _, part in parts]

    def table(self, query: str, schema: pa.Schema, **parameters: Any) -> pa.Table:
        """Run a query that is written for a whole corpus on just these documents."""
        if not len(self):
            return schema.empty_table()
        numbers = self.catalog["seq"].tolist()
        selection = {"documents": numbers, "first": numbers[0], "last": numbers[-1]}
        return self.store.table(cypher.for_documents(query), parameters | selection, schema)

    def parts(self, label: str, columns: Sequence[str] | None = None) -> pa.Table:
        """All nodes or edges of one kind, as in `verbmotif.graph.store.tables`, in no particular order."""
        query = self.store.read_query(f"store/{_PART_QUERIES[label]}")
        names = columns or [name for name in SCHEMAS[label].names if name not in _NOT_READ_BACK]
        schema = pa.schema([SCHEMAS[label].field(name) for name in names])
        table = self.table(query.replace(":COREF]", f":{label}]"), schema)
        if "verbRels" in names:
            table = table.set_column(names.index("verbRels"), "verbRels", table["verbRels"].fill_null([]))
        return table

    def documents(self) -> Iterator[Document]:
        for part in self.ranges(self.store.verbs_per_write):
            tables = {label: part.parts(label) for label in _PART_QUERIES}
            part.check_unchanged()
            yield from to_documents(tables)

    def check_unchanged(self) -> None:
        """Call after reading in several queries: on a shared server, documents can change between them."""
        query, schema = self.store.read_query("store/catalog"), pa.schema([_CATALOG.field("seq")])
        if any(len(part.table(query, schema)) != len(part) for part in self.ranges()):
            raise StoreError(f"corpus {self.name!r} {CHANGED}")

    def remove(self) -> None:
        with self.store.writing():
            mark(self.store, self.name, REMOVAL)
            for part in self.ranges(self.store.verbs_per_write):
                self.store.remove([document_id(self.name, name) for name in part.catalog["name"]])
            unmark(self.store, self.name)

    def _only(self, keep: pd.Series, what: str, fix: str) -> "Corpus":
        if not keep.any():
            raise VerbmotifError(f"no document of corpus {self.name!r} has {what}: {fix}")
        if left_out := int((~keep).sum()):
            log.warning(
                "left out %d of %d documents of %r: they have no %s", left_out, len(self), self.name, what
            )
        return replace(self.where(keep), left_out=self.left_out + left_out)


def check_corpus_name(name: str) -> None:
    if not re.fullmatch(r"[^/\x00-\x1f\ud800-\udfff]{1,200}", name):
        raise VerbmotifError(f"{name!r} cannot name a corpus: use 1 to 200 characters and no slash")


def in_genres(present: pd.Series, wanted: Sequence[str], owner: str) -> pd.Series:
    """Marks the documents of these genres, or all if none is named."""
    if isinstance(wanted, str):
        raise VerbmotifError(f"genres must be a list: pass [{wanted!r}]")
    known = set(present.unique())
    if unknown := sorted(set(wanted) - known):
        have = ", ".join(sorted(known - {""})) or "none"
        raise VerbmotifError(f"{owner} has no genre {unknown[0]!r}; its genres: {have}")
    return present.isin(wanted or known)


def corpus_names(store: Store) -> list[str]:
    found = store.table(store.read_query("store/corpora"), {}, pa.schema({"corpus": pa.string()}))
    return sorted(found["corpus"].to_pylist())


def read_catalog(store: Store, name: str) -> pd.DataFrame:
    found = store.table(store.read_query("store/catalog"), {"corpus": name}, _CATALOG)
    return found.sort_by("seq").to_pandas().fillna({"genre": "", "resolver": ""})


def warn_if_unfinished(store: Store, name: str) -> bool:
    tasks = unfinished_tasks(store, name)
    for task in tasks:
        message = "corpus %r is incomplete: the %s is still running, or was cut short and must be run again"
        log.warning(message, name, task)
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
        return Corpus(store, name, catalog, unfinished=warn_if_unfinished(store, name))
    names = corpus_names(store)
    if not names:
        raise VerbmotifError(f"{store.name} is empty: run `verbmotif load` first")
    close = difflib.get_close_matches(name, names, n=1)
    hint = f"did you mean --corpus {close[0]}?" if close else f"--corpus can be {', '.join(names)}"
    raise VerbmotifError(f"{store.name} has no corpus {name!r}: {hint}")
