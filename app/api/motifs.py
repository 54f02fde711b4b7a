"""Motif tables."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.paths import PathLike
from verbmotif.loaders.table_files import check_table_path
from verbmotif.motifs import counting
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable


def count_motifs(
    graph: Graph,
    corpus: str | None = None,
    *,
    order: int = 2,
    genres: Sequence[str] = (),
    min_count: int = 1,
    **settings: Any,
) -> pd.DataFrame:
    """The 2-way or 3-way motif table, most frequent first.

    `settings` are `window` (6), `relation` ("coref", "entity" or "predicted"), `skip_participants` and `particles`.
    """
    found = corpus_of(graph, corpus).of_genres(genres)
    with tempfile.TemporaryDirectory(prefix="verbmotif-") as folder:
        path = Path(folder, "motifs.parquet")
        return counting.count_motifs(found, order, CountSettings(**settings), path, min_count).to_pandas()


def write_motifs(
    graph: Graph,
    out: PathLike,
    corpus: str | None = None,
    *,
    order: int = 2,
    genres: Sequence[str] = (),
    min_count: int = 1,
    **settings: Any,
) -> int:
    """`count_motifs` into a CSV, TSV or Parquet file, for tables larger than memory. Returns the number of rows."""
    found = corpus_of(graph, corpus).of_genres(genres)
    with _as_parquet(Path(out)) as path:
        return counting.count_motifs(found, order, CountSettings(**settings), path, min_count).rows


@contextmanager
def _as_parquet(out: Path) -> Iterator[Path]:
    """Where to write a motif table so that it ends up at `out`, in the format that its extension asks for."""
    check_table_path(out)
    if out.suffix.lower() == ".parquet":
        yield out
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".verbmotif-", dir=out.parent) as folder:
        yield Path(folder, "motifs.parquet")
        MotifTable.open(Path(folder, "motifs.parquet")).export(out)
