"""Count motifs from the tables of a store or a batch folder, with the NumPy kernel. The cache keeps each result."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.counting import in_graph, kernel
from verbmotif.motifs.counting.merging import connect_to_files, merge_counts, merge_recurrences
from verbmotif.motifs.counting.skeletons import scanned
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, Stamp, recurrences_beside
from verbmotif.support import sql
from verbmotif.support.cache import Cache, key_of
from verbmotif.support.files import copy_file
from verbmotif.support.progress import progress
from verbmotif.support.workers import Workers

# The partial tables of some documents.
Counter = Callable[[Any], Iterable[pa.Table]]


class _IrregularError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class CountedTable:
    """The `Counts` of countable documents, each part made when it is first needed. They equal those by Cypher."""

    documents: DocumentSet
    stamp: Stamp
    cache: Cache
    workers: Workers

    @cached_property
    def table(self) -> MotifTable:
        return MotifTable.open(self.cache.file("motifs", self._key, partial(self._merge, merge_counts)))

    @property
    def path(self) -> Path:
        return self.table.path

    def recurrences(self, scratch: Path) -> Path:
        return self.cache.file("recurrences", self._key, partial(self._merge, merge_recurrences))

    def derive(
        self,
        connection: duckdb.DuckDBPyConnection,
        name: str,
        form: str,
        query: Callable[[], str],
        by: str,
        once: bool = False,
    ) -> None:
        def write(path: Path) -> None:
            sql.copy(connection, f"FROM ({query()}) ORDER BY {by}", path)

        sql.view(connection, name, [self.cache.file(form, self._key, write)])

    def save(self, out: Path) -> int:
        """Returns the number of rows."""
        copy_file(self.path, out)
        copy_file(self.recurrences(out.parent), recurrences_beside(out))
        return self.table.rows

    @cached_property
    def _key(self) -> str:
        stamp = self.stamp
        return key_of(
            self.documents.seq.tobytes(), stamp.order, stamp.settings, stamp.left_out, stamp.min_count
        )

    def _merge(self, merge: Callable[[duckdb.DuckDBPyConnection, Stamp, Path], None], out: Path) -> None:
        with connect_to_files(self._partials, out) as connection:
            merge(connection, self.stamp, out)

    @cached_property
    def _partials(self) -> list[Path]:
        order, settings = self.stamp.order, self.stamp.settings
        try:
            count = partial(_count, order, settings)
            return partial_tables(
                self.documents, f"{order}-way motifs", settings, count, self.cache, self.workers
            )
        except _IrregularError:
            assert isinstance(self.documents, Corpus)
            return in_graph.partial_tables(self.documents, order, settings, self.cache.scratch)


@contextmanager
def counted_table(
    documents: DocumentSet,
    order: int,
    settings: CountSettings,
    min_count: int = 1,
    workers: Workers | None = None,
) -> Iterator[CountedTable]:
    """Of `countable` documents. Its files last as long as the block."""
    check_order(order)
    with documents.open_cache() as cache:
        yield CountedTable(
            documents, Stamp.of(documents, order, settings, min_count), cache, workers or Workers()
        )


def partial_tables(
    documents: DocumentSet, what: str, key: object, count: Counter, cache: Cache, workers: Workers
) -> list[Path]:
    """A file for each range of documents. `what` and `key` must tell `count` from any other."""
    ranges = documents.ranges()
    wanted = [((what, key, part.seq.tobytes()), partial(_write, count, part)) for part in ranges]
    files = cache.files("partial", wanted, workers.map)
    return list(progress(files, task=f"counting {what}", unit=" ranges", total=len(ranges)))


def _write(count: Counter, documents: DocumentSet, out: Path) -> None:
    parts = iter(count(documents))
    with pq.ParquetWriter(out, (first := next(parts)).schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part)


def _count(order: int, settings: CountSettings, documents: DocumentSet) -> Iterator[pa.Table]:
    count = kernel.count_pairs if order == 2 else kernel.count_triples
    for part in scanned(documents):
        if not part.is_regular:
            raise _IrregularError
        for piece in part.pieces(settings.window):
            flat = piece.flat(settings)
            yield count(flat, kernel.link_bits(flat, settings), documents.port_set)
