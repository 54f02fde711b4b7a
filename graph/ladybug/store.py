"""The embedded store: a LadybugDB file."""

import logging
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock
import ladybug
import numpy as np
import pyarrow as pa

from verbmotif.cypher.tokens import uncommented
from verbmotif.graph.ladybug.engine import (
    engine_message,
    execute,
    execute_interruptibly,
    first_column,
    open_database,
    plain_value,
    query_error,
)
from verbmotif.graph.ladybug.guards import check_one_statement, check_only_reads, check_spares
from verbmotif.graph.ladybug.schema import in_stored_order, missing_schema
from verbmotif.graph.store.base import FORMAT, Parameters, Result, Store, check_timeout, statements
from verbmotif.graph.store.migration import announce, migrate
from verbmotif.graph.store.records import to_records
from verbmotif.graph.store.tables import Tables, place
from verbmotif.support.errors import StoreError
from verbmotif.support.files import atomic_write, scratch_folder

_NO_LIMIT = 2**63 - 1
_MAX_HOPS = 4096
# Files that the engine keeps beside the store until a checkpoint is complete.
_UNFINISHED = (".wal", ".wal.checkpoint", ".shadow", ".checkpoint.intent.lock", ".checkpoint.apply.lock")
_IN_USE = "is in use by another program: wait for it to finish, or share a Neo4j server (--db bolt://...)"

log = logging.getLogger("verbmotif")


class _InUseError(StoreError):
    pass


class LadybugStore(Store):
    """Many readers or one writer. The engine lets a reader in beside a writer, so we keep our own lock."""

    engine = "ladybug"
    # One query uses every core only part of the time. The engine allows one writer.
    parallel_reads, parallel_writes = 2, 1
    verbs_per_read = 200_000
    verbs_per_write = 100_000

    def __init__(self, path: str) -> None:
        self.name, self._path = path, Path(path).expanduser().resolve()
        self._database: ladybug.Database | None = None
        self._held = ExitStack()
        self._opening = threading.RLock()
        self._writable = False
        self._failure: StoreError | None = None

    def table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        with self._connection() as connection:
            found = execute(connection, query, parameters).get_as_arrow(1 << 17)
            return found.select(schema.names).cast(schema)

    @contextmanager
    def query(
        self, query: str, parameters: Parameters, *, write: bool = False, timeout: float | None = None
    ) -> Iterator[Result]:
        check_timeout(timeout)
        # The engine does not end a comment at `**/`, and must run just what was checked.
        query = uncommented(query)
        check_one_statement(query)
        with ExitStack() as stack:
            if write:
                stack.enter_context(self.writing())
                check_spares(query, self._path)
                self.count_edit(query)
            else:
                check_only_reads(query)
            connection = stack.enter_context(self._connection())
            if timeout is not None:
                connection.set_query_timeout(max(1, round(timeout * 1000)))
            try:
                found = execute_interruptibly(connection, query, parameters)
            except (RuntimeError, ValueError) as error:
                raise query_error(str(error), timeout) from None
            yield Result(found.get_column_names(), ([plain_value(value) for value in row] for row in found))
            if write:
                connection.execute("CHECKPOINT")

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._writable:
            yield
            return
        self.close()
        self._open(write=True)
        try:
            yield
        finally:
            self.close()

    def write(self, corpus: str, tables: Tables, replaced: Sequence[str]) -> None:
        # The engine logs a delete but not a COPY, so a crash in a transaction with both would keep the delete
        # alone. Hence the new versions come first, with a note by which whoever opens the store can go on.
        with self._transaction() as connection:
            count = {"count": len(tables["Document"])}
            (first_seq,) = first_column(connection, self.read_query("store/reserve"), count)
            for label, records in to_records(place(tables, corpus, first_seq)).items():
                _copy(connection, label, records)
            if replaced:
                execute(connection, self.read_query("store/set_replacing"), {"first": first_seq})
        if replaced:
            self._finish_replacing(first_seq)

    def remove(self, ids: Sequence[str]) -> None:
        with self._transaction() as connection:
            self._remove(connection, ids, _NO_LIMIT)

    def add_motifs(self, corpus: str, run: int, first: int, motifs: pa.Table) -> None:
        keys = np.arange(first, first + len(motifs), dtype=np.int64) + (run << 32)
        with self._transaction() as connection:
            _copy(connection, "Motif", motifs.append_column("key", pa.array(keys)))

    def execute(self, query: str, parameters: Parameters) -> None:
        with self._transaction() as connection:
            execute(connection, query, parameters)

    def may_be_edited(self) -> bool:
        found = self.table(self.read_query("store/edits"), {}, pa.schema({"edits": pa.int64()}))
        return bool(found["edits"].to_pylist() != [0])

    def adds_up(self) -> bool:
        with self._connection() as connection:
            rows = list(execute(connection, self.read_query("store/census"), {}))
        return all(verbs == counted and not garbled for verbs, counted, garbled in rows)

    def close(self) -> None:
        self._database, self._writable, self._failure = None, False, None
        self._held.close()

    def _finish_replacing(self, first: int) -> None:
        with self._transaction() as connection:
            ids = first_column(connection, self.read_query("store/newest"), {"first": first})
            self._remove(connection, ids, first)
            execute(connection, self.read_query("store/set_replacing"), {"first": -1})

    def _remove(self, connection: ladybug.Connection, ids: Sequence[str], before: int) -> None:
        if ids:
            for statement in statements(self.read_query("store/remove")):
                execute(connection, statement, {"ids": list(ids), "before": before})

    @contextmanager
    def _transaction(self) -> Iterator[ladybug.Connection]:
        # After a failed checkpoint the engine must be opened anew, though it would take further writes.
        if self._failure:
            raise self._failure
        try:
            with self._connection() as connection:
                connection.execute("BEGIN TRANSACTION")
                try:
                    yield connection
                except BaseException:
                    # The engine has rolled back already if the error was its own.
                    with suppress(RuntimeError):
                        connection.execute("ROLLBACK")
                    raise
                connection.execute("COMMIT")
                # Releases of the engine have miscounted between a delete and the next checkpoint.
                connection.execute("CHECKPOINT")
        except StoreError as error:
            self._failure = error
            raise

    @contextmanager
    def _connection(self) -> Iterator[ladybug.Connection]:
        # A connection keeps the hash tables of the queries it has run, so each task gets a new one.
        with self._opening:
            database = self._database or self._open(write=False)
        try:
            with ladybug.Connection(database) as connection:
                connection.execute(f"CALL var_length_extend_max_depth={_MAX_HOPS}")
                yield connection
        except RuntimeError as error:
            raise StoreError(f"{self.name}: {engine_message(str(error))}") from None

    def _open(self, *, write: bool, in_place: bool = True) -> ladybug.Database:
        if self._path.is_dir():
            raise StoreError(f"{self.name} is a folder, and a store is a file: name a file with --db")
        if not write and not self._path.exists():
            raise StoreError(f"there is no store at {self.name}: run `verbmotif load`, or name one with --db")
        if self._path.exists() and not self._path.stat().st_size:
            raise StoreError(
                f"{self.name} is an empty file, and no store: delete it, or name another with --db"
            )
        crashed = self._has_leftovers()
        if crashed and not write:
            return self._open_after_recovery()
        try:
            self._lock(write=write)
            if not self._path.exists():
                self._create()
            database = self._attach(self._path, write=write)
            with ladybug.Connection(database) as connection:
                formats = first_column(connection, self.read_query("store/format"), {})
                for found in formats:
                    self.check_format(found)
                if crashed:
                    connection.execute("CHECKPOINT")
                replacing = first_column(connection, self.read_query("store/replacing"), {})
                outdated = min(formats, default=FORMAT) < FORMAT or any(missing_schema(connection))
            if replacing and write:
                self._finish_replacing(*replacing)
            if outdated and write:
                database = self._migrate_in_place(database)
            elif outdated and not replacing:
                database = self._open_outdated(database, in_place=in_place)
        except RuntimeError as error:
            self.close()
            cause = engine_message(str(error))
            raise StoreError(f"{self.name} cannot be opened as a verbmotif store: {cause}") from None
        except BaseException:
            self.close()
            raise
        return self._open_after_recovery() if replacing and not write else database

    def _attach(self, path: Path, *, write: bool) -> ladybug.Database:
        database = open_database(path, write=write)
        self._database, self._writable = self._held.enter_context(database), write
        return database

    def _open_outdated(self, database: ladybug.Database, *, in_place: bool) -> ladybug.Database:
        """A reader migrates the store if it can, and else reads a migrated copy."""
        if in_place and os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK):
            try:
                return self._open_after_recovery()
            except _InUseError:
                return self._open(write=False, in_place=False)
        log.warning("%s has an older format and cannot be changed now: reading a temporary copy", self.name)
        copy = self._held.enter_context(scratch_folder()) / "store.db"
        self._migrate(database, copy)
        return self._attach(copy, write=False)

    def _migrate_in_place(self, database: ladybug.Database) -> ladybug.Database:
        """By way of a copy, so that a kill or a full disk leaves the old store as it was."""
        with scratch_folder(self._path.parent) as folder:
            self._migrate(database, copy := folder / "store.db")
            shutil.copymode(self._path, copy)
            copy.replace(self._path)
        announce(self)
        return self._attach(self._path, write=True)

    def _migrate(self, database: ladybug.Database, copy: Path) -> None:
        database.close()
        shutil.copyfile(self._path, copy)
        with self._attach(copy, write=True):
            with self._transaction() as connection:
                for statement in list(missing_schema(connection)):
                    connection.execute(statement)
            migrate(self)

    def _open_after_recovery(self) -> ladybug.Database:
        """Only a writer can finish or undo what a killed writer left."""
        self.close()
        self._open(write=True)
        self.close()
        if self._has_leftovers():
            raise StoreError(f"{self.name} {_IN_USE}")
        return self._open(write=False)

    def _has_leftovers(self) -> bool:
        return any(Path(f"{self._path}{suffix}").exists() for suffix in _UNFINISHED)

    def _lock(self, *, write: bool) -> None:
        if not write and not os.access(self._path.parent, os.W_OK):
            return  # No lock file can be made in a read-only folder.
        self._path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.ReadWriteLock(f"{self._path}.lock", blocking=False, is_singleton=False)
        self._held.callback(lock.close)
        try:
            self._held.enter_context(lock.write_lock() if write else lock.read_lock())
        except filelock.Timeout:
            raise _InUseError(f"{self.name} {_IN_USE}") from None

    def _create(self) -> None:
        with (
            atomic_write(self._path) as partial,
            open_database(partial, write=True) as database,
            ladybug.Connection(database) as connection,
        ):
            for statement in list(missing_schema(connection)):
                connection.execute(statement)
            execute(connection, self.read_query("store/stamp"), {"format": FORMAT})
            connection.execute("CHECKPOINT")


def _copy(connection: ladybug.Connection, label: str, records: pa.Table) -> None:
    if len(records):
        ordered = in_stored_order(connection, label, records).combine_chunks()
        connection.execute(f"COPY {label} FROM $records", {"records": ordered})
