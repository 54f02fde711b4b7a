"""What an analysis is asked about: a corpus in a graph, a batch folder, or a motif table.

Where a public function takes a `source`, that is a `Graph` or the `out` folder of `run` or `batch_motifs`. Those that
need only counts also take a motif table's Parquet file. `settings` are those of `count_motifs`, and what is not given
is as the corpus was made. A table has its own, and refuses different ones.
"""

import logging
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from verbmotif.api.checks import check_counted
from verbmotif.api.graph import Graph, documents_of, folder_of
from verbmotif.api.paths import PathLike
from verbmotif.graph.document_set import DocumentSet
from verbmotif.loaders.batch_folder import is_batch_folder
from verbmotif.motifs.choosing import announce, countable, settings_of
from verbmotif.motifs.counting.from_tables import counted_table
from verbmotif.motifs.search.names import named_documents
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import Counts, MotifTable, Stamp, file_name
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.settings import flags_of, without_none

Source = Graph | PathLike

log = logging.getLogger("verbmotif")


def has_documents(source: Source) -> bool:
    return isinstance(source, Graph) or is_batch_folder(Path(source))


def chosen(
    source: Source,
    corpus: str | None,
    genres: Sequence[str],
    given: Mapping[str, Any],
    documents: Sequence[str] = (),
    where: Sequence[str] = (),
) -> tuple[DocumentSet, CountSettings]:
    """The documents that count, and the settings with their chains, of which the user is told.

    `documents` names the only ones to take, and `where` has further conditions on them.
    """
    whole = documents_of(source, corpus)
    settings = settings_of(whole, given)
    if kept := flags_of(settings, ["chains", *without_none(given)]):
        log.info("%s keeps the settings that it was counted with: `%s`", whole.owner, shlex.join(kept))
    named = named_documents(whole, documents)
    if not len(found := whole.of_genres(genres).numbered(named.seq)):
        raise VerbmotifError(f"none of these documents has the genre {' or '.join(genres)}")
    found, settings = countable(found, replace(settings, where=[*settings.where, *where]))
    announce(found, settings)
    return found, settings


@contextmanager
def counts_of(
    source: Source, corpus: str | None, order: int | None, genres: Sequence[str], given: Mapping[str, Any]
) -> Iterator[Counts]:
    if not has_documents(source):
        check_no_choice(source, corpus, genres)
        table = open_table(source, order, given)
        table.stamp.announce()
        yield table
        return
    found, settings = chosen(source, corpus, genres, given)
    if table_in_folder := _written_already(source, Stamp.of(found, order or 2, settings, 1)):
        yield table_in_folder
        return
    with counted_table(found, order or 2, settings) as counted:
        yield counted


def open_table(source: Any, order: int | None, given: Mapping[str, Any]) -> MotifTable:
    path = Path(source)
    table = MotifTable.open(path / file_name(order or 2) if path.is_dir() else path)
    check_counted(table.path, table.stamp.settings, given, order=(table.stamp.order, order))
    return table


def check_no_choice(table: object, corpus: str | None, genres: Sequence[str]) -> None:
    if corpus is not None or genres:
        raise VerbmotifError(f"{table} is counted already: --corpus and --genre choose documents in a store")


def _written_already(source: Source, wanted: Stamp) -> MotifTable | None:
    """A batch folder's own table may be too large for the cache to have kept it."""
    if folder := folder_of(source):
        with suppress(InputError):
            table = MotifTable.open(Path(folder, file_name(wanted.order)))
            return table if replace(table.stamp, left_out=wanted.left_out).digest == wanted.digest else None
    return None
