"""Motif tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.keywords import takes
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.choosing import settings_of
from verbmotif.motifs.counting import in_graph
from verbmotif.motifs.counting.merging import merge_tables
from verbmotif.motifs.search.stored import count_and_store
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, recurrences_beside
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_output, scratch_folder
from verbmotif.support.table_files import check_table_path


@takes(CountSettings)
def count_motifs(
    graph: Graph,
    corpus: str | None = None,
    *,
    order: int = 2,
    genres: Sequence[str] = (),
    min_count: int = 1,
    store: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """The 2-way or 3-way motif table, most frequent first.

    `settings` say what a link is, and filter verbs, ports and documents. docs/definitions.md defines them.
    `store` also puts the 2-way table into the graph, for queries.
    """
    found = corpus_of(graph, corpus)
    with _as_parquet(None) as path:
        return _count(found, order, genres, settings_of(found, settings), path, min_count, store).to_pandas()


@takes(CountSettings)
def write_motifs(
    graph: Graph,
    out: PathLike | None,
    corpus: str | None = None,
    *,
    order: int = 2,
    genres: Sequence[str] = (),
    min_count: int = 1,
    store: bool = False,
    **settings: Any,
) -> int:
    """`count_motifs` into a CSV, TSV or Parquet file, for tables larger than memory. Returns the number of rows.

    With `store`, `out` may be None.
    """
    if out is None and not store:
        raise VerbmotifError("the motifs would go nowhere: give --out, --store or both")
    found = corpus_of(graph, corpus)
    with _as_parquet(None if out is None else Path(out)) as path:
        return _count(found, order, genres, settings_of(found, settings), path, min_count, store).rows


def merge_motifs(tables: Inputs, out: PathLike, *, min_count: int = 1) -> int:
    """Sum the Parquet tables of runs over different documents. Returns the number of rows."""
    # A wildcard brings the tables' recurrences too.
    paths = list(map(Path, input_list(tables)))
    opened = [MotifTable.open(path) for path in paths if path not in map(recurrences_beside, paths)]
    check_output(Path(out), (table.path for table in opened))
    with _as_parquet(Path(out)) as path:
        return merge_tables(opened, path, min_count).rows


def _count(
    corpus: Corpus,
    order: int,
    genres: Sequence[str],
    settings: CountSettings,
    out: Path,
    min_count: int,
    store: bool,
) -> MotifTable:
    if not store:
        return in_graph.count_motifs(corpus.of_genres(genres), order, settings, out, min_count)
    if order != 2:
        raise VerbmotifError("--store is for 2-way motifs: leave out --order, or --store")
    return count_and_store(corpus.store, corpus.name, genres, settings, out, min_count)


@contextmanager
def _as_parquet(out: Path | None) -> Iterator[Path]:
    """Where to write a motif table so that it ends up at `out`, in the format that its extension asks for."""
    if out is None:
        with scratch_folder() as folder:
            yield folder / "motifs.parquet"
        return
    check_table_path(out)
    if out.suffix.lower() == ".parquet":
        yield out
        return
    with scratch_folder(out.parent) as folder:
        yield folder / "motifs.parquet"
        MotifTable.open(folder / "motifs.parquet").export(out)
