"""The entry object: an open store."""

import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

from verbmotif.api.counts_folder import forget_texts
from verbmotif.api.keywords import takes
from verbmotif.api.loading import load_into
from verbmotif.api.paths import Inputs, PathLike
from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.engines import open_store
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import Corpus, corpus_names, open_corpus
from verbmotif.graph.totals import corpus_stats
from verbmotif.loaders.batch_folder import is_batch_folder, open_batch_folder
from verbmotif.loaders.formats.graphml.plain_writer import plain_graphml_bytes
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.loaders.ingest import LoadResult
from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.sources.file_names import FileStems
from verbmotif.motifs.choosing import settings_of
from verbmotif.motifs.search.querying import open_query
from verbmotif.support.errors import StoreError, VerbmotifError
from verbmotif.support.outputs import WORK_FOLDER, open_output
from verbmotif.support.privacy import as_private_as
from verbmotif.support.progress import progress
from verbmotif.support.settings import DEFAULT_CORPUS, DEFAULT_STORE


class Graph:
    """A Neo4j server (`bolt://...`) or an embedded store (a path); by default $VERBMOTIF_DB or ./verbmotif.db.

    Wherever `corpus` is left out, the store's only corpus is meant. The `out` folder of `run` or `batch_motifs`
    stands for its documents, which serve every analysis but those in Cypher.

    An address may name a database, as `/NAME` or `?database=NAME`. `bolt+s://` uses TLS, and `bolt+ssc://` does so
    without checking the certificate.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        name = os.fspath(db or os.environ.get("VERBMOTIF_DB") or DEFAULT_STORE)
        self._opened: Store | Path = Path(name) if is_batch_folder(Path(name)) else self._open(name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Graph({str(self._opened) if isinstance(self._opened, Path) else self._store.name!r})"

    def close(self) -> None:
        if isinstance(self._opened, Store):
            self._opened.close()

    @takes(ReadOptions)
    def load(
        self,
        inputs: Inputs | Document | pd.DataFrame | Iterable[Any],
        corpus: str | None = None,
        *,
        workers: int | None = None,
        replace: bool = False,
        **read: Any,
    ) -> LoadResult:
        """Add new documents and replace changed ones. `read` takes the options of `verbmotif load`.

        `inputs` is a path, a `Document`, a spaCy `Doc`, a DataFrame of texts, or an iterable of any of these.
        A `Doc` is a row whose columns, such as `id`, are the keys of its `user_data`. It keeps its parse unless
        `reparse`, and span groups named `coref_clusters...` are its predicted chains.

        A bad file, row or document does not stop the others and raises nothing: look at the result's `failures`.
        A document is not replaced by another input's file of the same name, unless `replace` allows it.
        """
        name = DEFAULT_CORPUS if corpus is None else corpus
        return load_into(self._store, inputs, name, ReadOptions(**read), workers, replace=replace)

    def remove(self, corpus: str) -> int:
        """Remove a corpus, and its text from the `out` of the run that made it. Returns how many documents it had."""
        with self._store.writing():
            found = open_corpus(self._store, corpus)
            forget_texts(found)
            found.remove()
        return len(found)

    def corpora(self) -> list[str]:
        return (
            [documents_of(self, None).name] if isinstance(self._opened, Path) else corpus_names(self._store)
        )

    def stats(self, corpus: str | None = None) -> pd.DataFrame:
        """A row of totals for the corpus, or for each corpus of the store."""
        names = [corpus] if corpus is not None else self.corpora() or [DEFAULT_CORPUS]
        return pd.DataFrame([corpus_stats(documents_of(self, name)) for name in names])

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
        return documents_of(self, corpus).documents()

    def export(self, out: PathLike, corpus: str | None = None, *, plain: bool = False) -> list[Path]:
        """Write each document into the folder `out` as verb GraphML, or as `plain` GraphML with ports as nodes."""
        found, stems, names = documents_of(self, corpus), FileStems(), []
        documents = found.checked_documents() if isinstance(found, Corpus) else found.documents()
        with (
            as_private_as(files_of(self), Path(out)),
            open_output(Path(out), f"export {found.name}", ["*.graphml"]) as output,
            output.publishing() as staged,
        ):
            output.note_inputs(found.inputs())
            for document in progress(documents, task="exporting", unit=" documents", total=len(found)):
                names.append(f"{stems.of(document.doc_id)}.graphml")
                (staged / names[-1]).write_bytes((plain_graphml_bytes if plain else graphml_bytes)(document))
        return [Path(out, name) for name in names]

    def _open(self, name: str) -> Store:
        return open_store(name)

    @property
    def _store(self) -> Store:
        if isinstance(self._opened, Path):
            fix = f"put its documents into one with `verbmotif load {shlex.quote(str(self._opened))}`"
            raise StoreError(f"{self._opened} is a batch folder, and this needs a store: {fix}")
        return self._opened


def store_of(graph: Graph) -> Store:
    if not isinstance(graph, Graph):
        raise VerbmotifError(
            f"this needs a store: open one with Graph(...), and give that in place of {graph!r}"
        )
    return graph._store


def corpus_of(graph: Graph, corpus: str | None) -> Corpus:
    """For Cypher and for training."""
    return open_corpus(store_of(graph), corpus)


def folder_of(source: Graph | PathLike) -> Path | None:
    """The batch folder or the table's file, unless the source is a store."""
    return place if isinstance(place := _place_of(source), Path) else None


def documents_of(source: Graph | PathLike, corpus: str | None) -> DocumentSet:
    """For all other analyses. A path is a batch folder."""
    place = _place_of(source)
    if isinstance(place, Store):
        return open_corpus(place, corpus)
    found = open_batch_folder(place)
    if corpus not in (None, found.name):
        raise VerbmotifError(f"{place} is a batch folder, which has one corpus: leave out --corpus")
    return found.where(found.catalog["counted"])


def files_of(source: Graph | PathLike) -> list[Path]:
    """Where its text lies on this machine."""
    place = _place_of(source)
    return [place / WORK_FOLDER] if isinstance(place, Path) else [place.file] if place.file else []


def window_of(documents: DocumentSet, window: int | None) -> int:
    """Unless one is given, the one that the corpus was made with."""
    return settings_of(documents, {"window": window}).window


def _place_of(source: Graph | PathLike) -> Store | Path:
    return source._opened if isinstance(source, Graph) else Path(source)
