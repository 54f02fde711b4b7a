"""The entry object: an open store."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self, Unpack

import pandas as pd

from verbmotif.api.keywords import spelled_out
from verbmotif.api.loading import load_into
from verbmotif.api.paths import Inputs, PathLike
from verbmotif.graph.document import Document
from verbmotif.graph.engines import open_store
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import DEFAULT_CORPUS, Corpus, corpus_names, open_corpus
from verbmotif.graph.store.totals import corpus_stats
from verbmotif.loaders.formats.graphml.plain_writer import write_plain_graphml
from verbmotif.loaders.formats.graphml.writer import write_graphml
from verbmotif.loaders.ingest import LoadResult
from verbmotif.loaders.reading import ReadKeywords, ReadOptions
from verbmotif.loaders.sources.folders import write_folder
from verbmotif.motifs.cache.corpora import KeptCorpus, open_kept
from verbmotif.motifs.search.querying import open_query
from verbmotif.support.parallel import worker_count
from verbmotif.support.progress import progress


class Graph:
    """A Neo4j server (`bolt://...`) or an embedded store (a path); by default $VERBMOTIF_DB or ./verbmotif.db.

    Wherever `corpus` is left out, the store's only corpus is meant.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        self._store = open_store(os.fspath(db or os.environ.get("VERBMOTIF_DB") or "verbmotif.db"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Graph({self._store.name!r})"

    def close(self) -> None:
        self._store.close()

    @spelled_out
    def load(
        self,
        inputs: Inputs | Document | pd.DataFrame | Iterable[Any],
        corpus: str | None = None,
        *,
        workers: int | None = None,
        **read: Unpack[ReadKeywords],
    ) -> LoadResult:
        """Add new documents and replace changed ones. `read` takes the options of docs/formats.md.

        `inputs` is a path, a `Document`, a spaCy `Doc`, a DataFrame of texts, or an iterable of any of these.
        A bad file, row or document does not stop the others and raises nothing: look at the result's `failures`.
        """
        name = DEFAULT_CORPUS if corpus is None else corpus
        return load_into(self._store, inputs, name, ReadOptions(**read), worker_count(workers))

    def remove(self, corpus: str) -> int:
        """Remove a corpus, and return how many documents it had."""
        with self._store.writing():
            found = open_corpus(self._store, corpus)
            found.remove()
        return len(found)

    def corpora(self) -> list[str]:
        return corpus_names(self._store)

    def stats(self, corpus: str | None = None) -> pd.DataFrame:
        """A row of totals for the corpus, or for each corpus of the store."""
        names = [corpus] if corpus is not None else self.corpora() or [DEFAULT_CORPUS]
        return pd.DataFrame([corpus_stats(open_corpus(self._store, name)) for name in names])

    def query(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float | None = None,
    ) -> pd.DataFrame:
        """Run Cypher or a named query. It may change the store only with `write`; `timeout` is in seconds."""
        with open_query(
            self._store, query, parameters or {}, write=write, timeout=timeout, any_corpus=True
        ) as result:
            return pd.DataFrame(list(result.rows), columns=result.columns)

    def documents(self, corpus: str | None = None) -> Iterator[Document]:
        return open_corpus(self._store, corpus).documents()

    def export(self, out: PathLike, corpus: str | None = None, *, plain: bool = False) -> list[Path]:
        """Write each document into the folder `out` as verb GraphML, or as `plain` GraphML with ports as nodes."""
        found = open_corpus(self._store, corpus)
        documents = progress(found.checked_documents(), task="exporting", unit=" documents", total=len(found))
        return write_folder(documents, Path(out), ".graphml", write_plain_graphml if plain else write_graphml)


def store_of(graph: Graph) -> Store:
    return graph._store


def corpus_of(graph: Graph, corpus: str | None) -> Corpus:
    return open_corpus(graph._store, corpus)


def kept_corpus(graph: Graph, corpus: str | None) -> KeptCorpus:
    """For answers that may come from the cache."""
    return open_kept(graph._store, corpus)
