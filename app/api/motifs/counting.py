"""Motif tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.paths import Inputs, PathLike, input_list
from verbmotif.motifs.counting import in_graph
from verbmotif.motifs.counting.merging import merge_tables
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.table import MotifTable
from verbmotif.support.files import check_output, scratch_folder
from verbmotif.support.table_files import check_table_path


@spelled_out
def count_motifs(
    graph: Graph,
    corpus: str | None = None,
    *,
    order: int = 2,
    genres: Sequence[str] = (),
    min_count: int = 1,
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """The 2-way or 3-way motif table, most frequent first.

    `settings` say what a link is, and filter verbs, ports and documents. docs/motifs.md defines them.
    """
    found = corpus_of(graph, corpus).of_genres(genres)
    with scratch_folder() as folder:
        path = folder / "motifs.parquet"
        return in_graph.count_motifs(found, order, CountSettings(**settings), path, min_count).to_pandas()


@spelled_out
def write_motifs(
    graph: Graph,
    out: PathLike,
    corpus: str | None = None,
    *,
    order: int = 2,
    genres: Sequence[str] = (),
    min_count: int = 1,
    **settings: Unpack[CountKeywords],
) -> int:
    """`count_motifs` into a CSV, TSV or Parquet file, for tables larger than memory. Returns the number of rows."""
    found = corpus_of(graph, corpus).of_genres(genres)
    with _as_parquet(Path(out)) as path:
        return in_graph.count_motifs(found, order, CountSettings(**settings), path, min_count).rows


def merge_motifs(tables: Inputs, out: PathLike, *, min_count: int = 1) -> int:
    """Sum the Parquet tables of runs over different documents. Returns the number of rows."""
    opened = [MotifTable.open(path) for path in input_list(tables)]
    check_output(Path(out), (table.path for table in opened))
    with _as_parquet(Path(out)) as path:
        return merge_tables(opened, path, min_count).rows


@contextmanager
def _as_parquet(out: Path) -> Iterator[Path]:
    """Where to write a motif table so that it ends up at `out`, in the format that its extension asks for."""
    check_table_path(out)
    if out.suffix.lower() == ".parquet":
        yield out
        return
    with scratch_folder(out.parent) as folder:
        yield folder / "motifs.parquet"
        MotifTable.open(folder / "motifs.parquet").export(out)
