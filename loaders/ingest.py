"""Put documents into a store: new ones are added, changed ones replaced, and the rest left alone."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import call

import pandas as pd

from verbmotif.graph.identity import document_id
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import check_corpus_name, read_catalog
from verbmotif.graph.store.motif_nodes import discard_motifs
from verbmotif.graph.store.tables import Tables, join, select
from verbmotif.graph.store.unfinished import REMOVAL, mark, unmark
from verbmotif.loaders.admission import Admission, Listing
from verbmotif.loaders.bulk_reading import Chunk
from verbmotif.loaders.predictions import INPUT_RESOLVER
from verbmotif.loaders.reading import ReadReport
from verbmotif.support.errors import InputError
from verbmotif.support.parallel import map_ahead


@dataclass
class LoadResult:
    """Numbers of documents, and all that went wrong or was mended on the way."""

    corpus: str
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    names: list[str] = field(default_factory=list, repr=False)  # of the documents counted above
    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def check_found(self, inputs: Iterable[object]) -> None:
        """Inputs that hold no document are a failure too."""
        if not self.names and not self.failures:
            self.failures.append(InputError(", ".join(map(str, inputs)), None, "no document found"))


class Intake:
    """Decides for each document that was read whether it is to be written."""

    def __init__(self, corpus: str, report: ReadReport, catalog: pd.DataFrame | None = None) -> None:
        check_corpus_name(corpus)
        self.result = LoadResult(corpus, failures=report.failures, warnings=report.warnings)
        self._stored: dict[str, tuple[str, str]] = {}
        self._admission = Admission(report)
        if catalog is not None and len(catalog):
            versions = zip(catalog["digest"].tolist(), catalog["resolver"].tolist(), strict=True)
            self._stored = dict(zip(catalog["name"].tolist(), versions, strict=True))
            self._admission = Admission(report, *catalog[["arguments", "port_set"]].iloc[0])

    def batches(self, chunks: Iterable[Chunk], verbs: int) -> Iterator[tuple[Tables, list[str]]]:
        """Tables of about `verbs` verbs to write, each with the ids of the documents that it replaces."""
        parts: list[Tables] = []
        replaced: list[str] = []
        held = 0
        for chunk in chunks:
            wanted = []
            for number, listing in enumerate(chunk.listings):
                if self._admission.admits(listing) and self._is_news(listing, chunk.digests[number]):
                    wanted.append(number)
                    if listing.name in self._stored:
                        replaced.append(document_id(self.result.corpus, listing.name))
            if not wanted:
                continue
            parts.append(chunk.tables if len(wanted) == len(chunk.listings) else select(chunk.tables, wanted))
            # With its sentence and its share of the text and the trees, a verb takes twice the room or more.
            weight = 2 if any(parts[-1]["Document"]["text"].to_pylist()) else 1
            if (held := held + weight * len(parts[-1]["Verb"]) + len(wanted)) >= verbs:
                yield join(parts), replaced
                parts, replaced, held = [], [], 0
        if parts:
            yield join(parts), replaced

    def holds(self, listing: Listing, digest: str) -> bool:
        """Whether writing this document would change nothing."""
        stored_digest, stored_resolver = self._stored.get(listing.name, ("", ""))
        # No digest covers predictions, and those of another system may differ under one name.
        same_predictions = listing.resolver in ("", stored_resolver) and listing.resolver != INPUT_RESOLVER
        return digest == stored_digest and same_predictions

    def _is_news(self, listing: Listing, digest: str) -> bool:
        self.result.names.append(listing.name)
        if self.holds(listing, digest):
            self.result.unchanged += 1
            return False
        if listing.name in self._stored:
            self.result.replaced += 1
        else:
            self.result.added += 1
        return True


def ingest(
    store: Store, corpus: str, chunks: Iterable[Chunk], report: ReadReport, task: str | None = None
) -> LoadResult:
    with open_intake(store, corpus, report) as intake:
        return write_news(store, intake, chunks, task)


@contextmanager
def open_intake(store: Store, corpus: str, report: ReadReport) -> Iterator[Intake]:
    """The store may be written within the block."""
    check_corpus_name(corpus)
    with store.writing():
        yield Intake(corpus, report, read_catalog(store, corpus))


def write_news(store: Store, intake: Intake, chunks: Iterable[Chunk], task: str | None) -> LoadResult:
    """Write what is new or changed, while the next documents are being read.

    From the first write to the last, the corpus is marked with `task` as unfinished. Its stored motifs go first.
    """
    # The embedded engine rewrites the end of each table at every commit, so it gets as much as memory allows.
    size = store.verbs_per_write * (3 if store.engine == "ladybug" else 1)
    corpus, batches = intake.result.corpus, intake.batches(chunks, size)
    if first := next(batches, None):
        if task:
            mark(store, corpus, task)
        discard_motifs(store, corpus)
        writes = (partial(store.write, corpus, *batch) for batch in chain(iter([first]), batches))
        del first
        with ThreadPoolExecutor(store.parallel_writes) as threads:
            for _ in map_ahead(threads, call, writes, store.parallel_writes + 1):
                pass
    # Inputs that have gone missing since finish nothing.
    if task and intake.result.names:
        unmark(store, corpus, {task, REMOVAL})
    return intake.result
