"""What the rest of verbmotif needs from a graph database."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from verbmotif import cypher
from verbmotif.cypher.tokens import code
from verbmotif.graph.tables import Tables
from verbmotif.support.errors import QueryError, StoreError

FORMAT = 3
# Thirty years. The engines count in whole milliseconds, which can overflow.
_LONGEST_TIMEOUT = 10**9
_CHANGING = re.compile(
    r"\b(ALTER|CALL|COPY|CREATE|DELETE|DROP|IMPORT|INSERT|MERGE|REMOVE|SET)\b", re.IGNORECASE
)

Parameters = Mapping[str, Any]


class Result(NamedTuple):
    """An ad hoc query's rows as plain Python values.

    A node is a dict of its properties with `_id` and `_label`, a relationship one with `_label`, `_source`
    and `_target`, and a path one with `_nodes` and `_relationships`.
    """

    columns: list[str]
    rows: Iterator[list[Any]]


class Store(ABC):
    engine: str
    name: str  # safe to show: it holds no password
    address: str  # the same for all who see the same graph
    file: Path | None = None  # of an embedded store
    # How many queries are worth running at once, and how many verbs one query or write should cover.
    parallel_reads: int
    parallel_writes: int
    verbs_per_read: int
    verbs_per_write: int

    @abstractmethod
    def table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        """The columns in `schema` of a read query. Several threads may call this at once."""

    @abstractmethod
    def query(
        self, query: str, parameters: Parameters, *, write: bool = False, timeout: float | None = None
    ) -> AbstractContextManager[Result]:
        """Stream a user's query."""

    @abstractmethod
    def lookup(self, label: str, columns: list[str]) -> str:
        """The query for the parts with the given `$keys`, which lie in the documents of `Corpus.selection`."""

    @abstractmethod
    def state(self) -> str | None:
        """It differs after any write by anyone. None if that cannot be told."""

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Allow the methods below within the block. Creates the store if it is new."""

    @abstractmethod
    def write(self, corpus: str, tables: Tables, replaced: Sequence[str]) -> None:
        """Add documents in one transaction. `replaced` has the ids of those known to be there already."""

    def wipe_removed(self) -> None:  # noqa: B027 - a server's files are its administrator's
        """Leave no trace of removed documents."""

    @abstractmethod
    def remove(self, ids: Sequence[str]) -> None:
        """Remove these documents, all or none."""

    @abstractmethod
    def update(self, label: str, values: pa.Table) -> None:
        """Set the other columns on the nodes that `doc` and `idx` name."""

    @abstractmethod
    def add_parts(self, label: str, parts: pa.Table) -> None:
        """For a migration: add nodes to documents that had none of this label."""

    @abstractmethod
    def drop_texts(self, selections: Sequence[Parameters]) -> None:
        """For a migration: take `text`, `trees` and `extra` from all documents, which these selections cover."""

    @abstractmethod
    def add_motifs(self, corpus: str, run: int, first: int, motifs: pa.Table) -> None:
        """Add `Motif` nodes in one transaction. The count `run` has added `first` of them before."""

    @abstractmethod
    def execute(self, query: str, parameters: Parameters) -> None:
        """Run one of our own small writes, which must do no harm if it is repeated."""

    @abstractmethod
    def close(self) -> None: ...

    def may_be_edited(self) -> bool:
        """Whether anything but our own writes may have changed the graph. On a server, any client can."""
        return True

    def adds_up(self) -> bool:
        """Whether no document is lost or nameless, as far as a store that only we write can tell."""
        return True

    def count_edit(self, query: str) -> None:
        """Call before a user's query that is allowed to write, so that no kill leaves a change uncounted."""
        if _CHANGING.search(code(query)):
            self.execute(self.read_query("store/count_edit"), {})
            self.execute(self.read_query("stored_motifs/mark_edited"), {})

    def read_query(self, name: str) -> str:
        return cypher.read(name, self.engine)

    def path_to(self, path: Path) -> str:
        """Relative to an embedded store, so that it holds in a folder that was moved or copied with it."""
        return os.path.relpath(path, self.file.parent) if self.file else str(path)

    def check_format(self, found: int) -> None:
        if found > FORMAT:
            raise StoreError(
                f"{self.name} has store format {found}, and this verbmotif reads up to {FORMAT}: upgrade verbmotif"
            )


def used_parameters(query: str, parameters: Parameters) -> dict[str, Any]:
    """Just the parameters that the query names. LadybugDB would answer a missing one with no rows."""
    names = cypher.parameters(query)
    if missing := sorted(names - parameters.keys()):
        raise QueryError(f"the query needs ${missing[0]}: pass --param {missing[0]}=VALUE")
    return {name: parameters[name] for name in names}


def check_timeout(timeout: object) -> None:
    if timeout is not None and not (
        isinstance(timeout, int | float | np.integer) and 0 < timeout <= _LONGEST_TIMEOUT
    ):
        raise QueryError(
            f"--timeout is {timeout!r}, but must be a number of seconds above 0 and up to "
            f"{_LONGEST_TIMEOUT:,}: leave it out for no limit"
        )


def timed_out(timeout: float) -> QueryError:
    return QueryError(f"the query took more than {timeout:g} s: narrow it, or raise --timeout")


def needs_write(unknown: str | None = None) -> QueryError:
    """`unknown` is the statement or procedure that we refuse, where the engine itself would not."""
    cause = f"{unknown} is misspelt or may write" if unknown else "the query would change the store"
    return QueryError(f"{cause}: pass --write if you mean that")


def statements(script: str) -> list[str]:
    """The statements of one of our own files, which end each with a semicolon and a line break."""
    return script.split(";\n")
