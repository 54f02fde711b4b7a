"""A corpus's motif table and the forms that statistics derive from it, each made when it is first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.cache.corpora import documents_key, shelf_of
from verbmotif.motifs.cache.shelf import Shelf
from verbmotif.motifs.cache.skeletons import Skeletons, skeletons_of
from verbmotif.motifs.columns import check_order
from verbmotif.motifs.counting import kernel
from verbmotif.motifs.counting.in_graph import count_motifs, countable, settled
from verbmotif.motifs.counting.merging import merge_partials
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support import sql
from verbmotif.support.progress import progress


class KeptTable:
    """The `Counts` of countable documents. They equal those of `count_motifs`."""

    def __init__(self, corpus: Corpus, order: int, settings: CountSettings, shelf: Shelf) -> None:
        self.stamp = Stamp.of(corpus, order, settings, 1)
        self._corpus, self._shelf = corpus, shelf
        self._key = documents_key(corpus), order, settings, corpus.left_out

    @cached_property
    def table(self) -> MotifTable:
        return MotifTable.open(self._shelf.file("motifs", self._key, self._count))

    @property
    def path(self) -> Path:
        return self.table.path

    def copy_recurrences(self, out: Path) -> Path:
        return self.table.copy_recurrences(out)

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
            copy = f"COPY (FROM ({query()}) ORDER BY {by}) TO $out (FORMAT parquet)"
            connection.execute(copy, {"out": str(path.resolve())})

        path = self._shelf.file(form, self._key, write)
        connection.read_parquet(sql.literal_path(path)).create_view(name)

    def _count(self, out: Path) -> MotifTable:
        corpus, order, settings = self._corpus, self.stamp.order, self.stamp.settings
        partials = []
        with progress(task=f"counting {order}-way motifs", unit=" documents", total=len(corpus)) as bar:
            for part in skeletons_of(corpus, self._shelf):
                if not part.regular.all():
                    return count_motifs(corpus, order, settings, out)
                for piece in part.pieces(settings.window):
                    key = piece.seq.tolist(), order, replace(settings, where=())
                    partials.append(self._shelf.file("partial", key, partial(self._count_piece, piece)))
                    bar.update(len(piece.rows))
        return merge_partials(partials, self.stamp, out)

    def _count_piece(self, piece: Skeletons, out: Path) -> None:
        flat = piece.flat(self.stamp.settings)
        count = kernel.count_pairs if self.stamp.order == 2 else kernel.count_triples
        pq.write_table(count(flat, kernel.link_bits(flat, self.stamp.settings), self.stamp.ports), out)


@contextmanager
def kept_table(corpus: Corpus, order: int, settings: CountSettings) -> Iterator[KeptTable]:
    """The table of the corpus's countable documents. Its files last as long as the block."""
    check_order(order)
    settings = settled(corpus, settings)
    with shelf_of(corpus) as shelf:
        yield KeptTable(countable(corpus, settings), order, settings, shelf)
