"""The embedded store: a LadybugDB file.

Even a small write takes longer in a larger store, since a checkpoint looks through all relationships of each kind that
has changed. Without the checkpoint, the data would stay in a log beside the file.
"""

import logging
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import filelock
import ladybug
import numpy as np
import pyarrow as pa

from verbmotif.cypher.tokens import uncommented
from verbmotif.graph.ladybug.engine import (
    engine_message,
    execute,
    execute_interruptibly,
    file_state,
    first_column,
    open_database,
    plain_value,
    query_error,
)
from verbmotif.graph.ladybug.guards import check_one_statement, check_only_reads, check_spares
from verbmotif.graph.ladybug.lock import locked, share_lock
from verbmotif.graph.ladybug.schema import in_stored_order, missing_schema
from verbmotif.graph.store.base import FORMAT, Parameters, Result, Store, check_timeout, statements
from verbmotif.graph.store.migration import announce, migrate
from verbmotif.graph.store.queries import pattern, returned
from verbmotif.graph.store.records import (
    OWNED,
    RELATIONSHIPS,
    node_records,
    owner_records,
    place,
    to_records,
)
from verbmotif.graph.tables import KEY_BITS, KINDS, Tables
from verbmotif.support.errors import StoreError
from verbmotif.support.files import STORE_LOGS, atomic_write, scratch_folder
from verbmotif.support.memory import give_back_freed_memory
from verbmotif.support.privacy import keep_mode, tighten

_NO_LIMIT = 2**63 - 1
_MAX_HOPS = 4096
# A write is done in stages once the store and twice its tables have so many bytes.
_LARGE = 200 << 20
# Tables go in row by row if they are so many times smaller than the store, or have fewer bytes than this.
_FEW, _SMALL = 100, 1 << 19
# So many parts of one document are deleted in a transaction.
_PORTION = 10_000
# The id of documents that are on their way out. No corpus is without a name, so no other has it.
_REMOVED = "/"
_IN_USE = "is in use by another program: wait for it to finish, or share a Neo4j server (--db bolt://...)"

log = logging.getLogger("verbmotif")

Adding = Callable[[ladybug.Connection, str, pa.Table], None]


class _InUseError(StoreError):
    pass


class LadybugStore(Store):
    engine = "ladybug"
    # One query uses every core only part of the time. The engine allows one writer.
    parallel_reads, parallel_writes = 2, 1
    verbs_per_read = 200_000
    verbs_per_write = 100_000

    def __init__(self, path: str) -> None:
        self.name, self._path = path, Path(path).expanduser().resolve()
        self.address, self.file = str(self._path), self._path
        self._database: ladybug.Database | None = None
        self._attached = self._path  # or its copy, in a migration
        self._opened: str | None = None
        self._held = ExitStack()
        self._opening = threading.RLock()
        self._connections = 0
        self._writable = self._unlocked = False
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
        stored, new = self._path.stat().st_size, sum(table.nbytes for table in tables.values())
        if new < max(stored // _FEW, _SMALL):
            self._write_at_once(corpus, tables, bool(replaced), _create)
        elif stored + 2 * new < _LARGE:
            self._write_at_once(corpus, tables, bool(replaced), _copy)
        else:
            self._write_in_stages(corpus, tables, bool(replaced))

    def remove(self, ids: Sequence[str]) -> None:
        with self._transaction() as connection:
            if not self._long_ones(connection, ids, _NO_LIMIT):
                self._remove(connection, ids, _NO_LIMIT)
                return
            for statement in statements(self.read_query("store/mark_for_removal")):
                execute(connection, statement, {"ids": list(ids), "removed": _REMOVED})
            (first,) = first_column(connection, self.read_query("store/replacing"), {})
        self._finish_replacing(first)

    def wipe_removed(self) -> None:
        """The engine only marks rows as deleted, so all others move to a new file."""
        with self._opening, self._explained(), scratch_folder(self._path.parent) as folder:
            # The engine takes no parameter for a path.
            tables, copy = re.sub(r"['\\]", r"\\\g<0>", str(folder / "tables")), folder / "store.db"
            with self._connection() as connection:
                connection.execute(f"EXPORT DATABASE '{tables}'")
            if self._database:
                self._database.close()
            try:
                with open_database(copy, write=True) as database, ladybug.Connection(database) as connection:
                    connection.execute(f"IMPORT DATABASE '{tables}'")
                    connection.execute("CHECKPOINT")
                keep_mode(self._path, copy)
                copy.replace(self._path)
            finally:
                self._attach(self._path, write=True)

    def update(self, label: str, values: pa.Table) -> None:
        records = node_records(label, values)
        records = records.drop_columns(["idx"] * (label != "Document")).filter(records["key"].is_valid())
        changes = ", ".join(f"n.`{name}` = `{name}`" for name in records.column_names[1:])
        query = f"LOAD FROM $records WITH * MATCH (n:{label} {{key: key}}) SET {changes}"
        if len(records):
            self.execute(query, {"records": records.combine_chunks()})

    def add_parts(self, label: str, parts: pa.Table) -> None:
        """A migration that was cut short starts again from a new copy, so none of them is there yet."""
        with self._transaction() as connection:
            _copy(connection, label, node_records(label, parts))
            _copy(connection, KINDS[label].relationship, owner_records(label, parts))
        self._empty_buffer()

    def drop_texts(self, selections: Sequence[Parameters]) -> None:
        for statement in statements(self.read_query("migration/drop_texts")):
            self.execute(statement, {})

    def add_motifs(self, corpus: str, run: int, first: int, motifs: pa.Table) -> None:
        keys = np.arange(first, first + len(motifs), dtype=np.int64) + (run << 32)
        with self._transaction() as connection:
            _copy(connection, "Motif", motifs.append_column("key", pa.array(keys)))

    def execute(self, query: str, parameters: Parameters) -> None:
        with self._transaction() as connection:
            execute(connection, query, parameters)

    def lookup(self, label: str, columns: list[str]) -> str:
        """By any property but the key, the engine unpacks the neighbouring nodes too."""
        found = returned(label, columns, doc=f"key / {1 << KEY_BITS}")
        return f"UNWIND $keys AS key MATCH (n:{label} {{key: key}}) {found}"

    def exists(self) -> bool:
        return self._path.exists()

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

    def state(self) -> str | None:
        state = None if self._writable else file_state(self._path)
        # An open engine goes on reading a file that another has replaced.
        return state if self._database is None or state == self._opened else None

    def _empty_buffer(self) -> None:
        """The engine keeps every page that it has written until its buffer is full, and only closing frees them."""
        with self._opening, self._explained():
            if self._database and not self._connections:
                self._database.close()
                self._attach(self._attached, write=True)
        give_back_freed_memory()

    def _write_at_once(self, corpus: str, tables: Tables, replacing: bool, add: Adding) -> None:
        # The engine logs a delete but not a COPY, so a crash in a transaction with both would keep the delete
        # alone. Hence the new versions come first, with a note by which whoever opens the store can go on.
        with self._transaction() as connection:
            first = self._reserve(connection, tables)
            for label, records in to_records(place(tables, corpus, first)).items():
                add(connection, label, records)
            if replacing:
                execute(connection, self.read_query("store/set_replacing"), {"first": first})
        if replacing:
            self._finish_replacing(first)
        if len(tables["Verb"]) >= self.verbs_per_write // 2:
            self._empty_buffer()

    def _write_in_stages(self, corpus: str, tables: Tables, replacing: bool) -> None:
        """A COPY of relationships holds memory for every node in the store, until the engine is closed. So each
        kind has a stage, and the documents are marked for removal until they are whole."""
        documents = len(tables["Document"])
        with self._transaction() as connection:
            first = self._reserve(connection, tables)
            records = to_records(place(tables, corpus, first))
            nodes = records.pop("Document")
            _copy(
                connection,
                "Document",
                nodes.drop_columns("id").append_column("id", pa.repeat(_REMOVED, documents)),
            )
            execute(connection, self.read_query("store/set_replacing"), {"first": first + documents})
        # A node comes with the relationship by which a removal reaches it, which is the first to end in it.
        for name, (_, label) in RELATIONSHIPS.items():
            if len(records[name]):
                with self._transaction() as connection:
                    if label in records:
                        _copy(connection, label, records.pop(label))
                    _copy(connection, name, records[name])
                self._empty_buffer()
        with self._transaction() as connection:
            execute(connection, self.read_query("store/restore_ids"), {"first": first})
            execute(connection, self.read_query("store/set_replacing"), {"first": first if replacing else -1})
        if replacing:
            self._finish_replacing(first)

    def _reserve(self, connection: ladybug.Connection, tables: Tables) -> int:
        (first,) = first_column(
            connection, self.read_query("store/reserve"), {"count": len(tables["Document"])}
        )
        return int(first)

    def _finish_replacing(self, first: int) -> None:
        with self._connection() as connection:
            ids = [_REMOVED, *first_column(connection, self.read_query("store/newest"), {"first": first})]
            long_ones = self._long_ones(connection, ids, first)
        if long_ones:
            self.execute(_removal("Port"), {"ids": ids, "before": first})
        for seq in long_ones:
            self._remove_parts(seq)
        with self._transaction() as connection:
            self._remove(connection, ids, first)
            execute(connection, self.read_query("store/set_replacing"), {"first": -1})

    def _long_ones(self, connection: ladybug.Connection, ids: Sequence[str], before: int) -> list[int]:
        parameters = {"ids": list(ids), "before": before, "most": _PORTION}
        return first_column(connection, self.read_query("store/long"), parameters) if ids else []

    def _remove_parts(self, seq: int) -> None:
        """The engine looks for each part's edge from the start of the document's list, which only a checkpoint
        shortens. All at once would so take quadratic time."""
        for label in OWNED:
            parts = f"MATCH (d:Document) WHERE d.seq = $seq {pattern(label)} WITH n LIMIT $most"
            removed, query = _PORTION, f"{parts} DETACH DELETE n RETURN count(*)"
            while removed == _PORTION:
                with self._transaction() as connection:
                    (removed,) = first_column(connection, query, {"seq": seq, "most": _PORTION})

    def _remove(self, connection: ladybug.Connection, ids: Sequence[str], before: int) -> None:
        for label in ("Port", *OWNED, "Document") if ids else ():
            execute(connection, _removal(label), {"ids": list(ids), "before": before})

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
            self._connections += 1
        try:
            with self._explained(), ladybug.Connection(database) as connection:
                connection.execute(f"CALL var_length_extend_max_depth={_MAX_HOPS}")
                yield connection
            if self._unlocked and file_state(self._path) != self._opened:
                raise _InUseError(f"{self.name} {_IN_USE}")
        finally:
            with self._opening:
                self._connections -= 1

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            raise StoreError(f"{self.name}: {engine_message(str(error))}") from None

    def _open(self, *, write: bool, in_place: bool = True) -> ladybug.Database:
        if self._path.is_dir():
            raise StoreError(
                f"{self.name} is a folder, and a store is a file: name a file with --db. If it is the output of "
                "`run` or `motifs batch`, it keeps no documents that this release reads: run that command again"
            )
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
            if write:
                tighten(self._path)
                share_lock(self._path)
            database = self._attach(self._path, write=write)
            with ladybug.Connection(database) as connection:
                formats = first_column(connection, self.read_query("store/format"), {})
                self._opened = file_state(self._path)
                for found in formats:
                    self.check_format(found)
                if crashed:
                    connection.execute("CHECKPOINT")
                replacing = first_column(connection, self.read_query("store/replacing"), {})
                outdated = min(formats, default=FORMAT) < FORMAT or any(missing_schema(connection))
            if outdated and write:
                database = self._migrate_in_place(database)
            elif outdated and not replacing:
                database = self._open_outdated(database, in_place=in_place)
            if replacing and write:
                self._finish_replacing(*replacing)
        except RuntimeError as error:
            self.close()
            cause = engine_message(str(error))
            raise StoreError(f"{self.name} cannot be opened as a verbmotif store: {cause}") from None
        except BaseException:
            self.close()
            raise
        return self._open_after_recovery() if replacing and not write else database

    def _attach(self, path: Path, *, write: bool) -> ladybug.Database:
        database, self._attached = open_database(path, write=write), path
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
            keep_mode(self._path, copy)
            copy.replace(self._path)
        announce(self)
        return self._attach(self._path, write=True)

    def _migrate(self, database: ladybug.Database, copy: Path) -> None:
        database.close()
        shutil.copyfile(self._path, copy)
        self._attach(copy, write=True)
        with self._transaction() as connection:
            formats = first_column(connection, self.read_query("store/format"), {})
            for statement in list(missing_schema(connection)):
                connection.execute(statement)
        migrate(self, min(formats, default=FORMAT))
        if self._database:
            self._database.close()

    def _open_after_recovery(self) -> ladybug.Database:
        """Only a writer can finish or undo what a killed writer left."""
        self.close()
        if not os.access(self._path, os.W_OK):
            self._refuse_unfinished()
        self._open(write=True)
        self.close()
        if self._has_leftovers():
            raise StoreError(f"{self.name} {_IN_USE}")
        return self._open(write=False)

    def _refuse_unfinished(self) -> NoReturn:
        self.close()
        try:
            # A writer that is still at work has the same files beside the store, and the lock tells of it.
            self._lock(write=False)
        finally:
            self.close()
        cause = f"a write to {self.name} {'is going on, or ' * self._unlocked}was cut short"
        raise StoreError(f"{cause}: run `verbmotif stats` on it once as a user who may write, which mends it")

    def _has_leftovers(self) -> bool:
        return any(Path(f"{self._path}{suffix}").exists() for suffix in STORE_LOGS)

    def _lock(self, *, write: bool) -> None:
        try:
            self._unlocked = not self._held.enter_context(locked(self._path, write=write))
        except filelock.Timeout:
            raise _InUseError(f"{self.name} {_IN_USE}") from None

    def _create(self) -> None:
        # The engine ends the process if the disk fills up while it makes its tables.
        with scratch_folder(self._path.parent) as folder:
            try:
                (folder / "room").write_bytes(bytes(1 << 16))
            except OSError as error:
                raise OSError(error.errno, error.strerror, self.name) from None
        with (
            atomic_write(self._path) as partial,
            open_database(partial, write=True) as database,
            ladybug.Connection(database) as connection,
        ):
            for statement in list(missing_schema(connection)):
                connection.execute(statement)
            execute(connection, self.read_query("store/stamp"), {"format": FORMAT})
            connection.execute("CHECKPOINT")


def _removal(label: str) -> str:
    """From the documents with these ids and a number below `$before`."""
    documents = "MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before"
    return (
        f"{documents} DETACH DELETE d"
        if label == "Document"
        else f"{documents} {pattern(label)} DETACH DELETE n"
    )


def _copy(connection: ladybug.Connection, label: str, records: pa.Table) -> None:
    if len(records):
        ordered = in_stored_order(connection, label, records).combine_chunks()
        connection.execute(f"COPY {label} FROM $records", {"records": ordered})


def _create(connection: ladybug.Connection, label: str, records: pa.Table) -> None:
    """Slower for each row than COPY, which however rewrites all relationships of a kind."""
    if not len(records):
        return
    ends = RELATIONSHIPS.get(label, ())
    values = ", ".join(f"`{name}`: `{name}`" for name in records.column_names[len(ends) :])
    made = f"CREATE (:{label} {{{values}}})"
    if ends:
        found = "MATCH (a:{} {{key: `from`}}) WITH * MATCH (b:{} {{key: `to`}})".format(*ends)
        made = f"WITH * {found} CREATE (a)-[:{label} {{{values}}}]->(b)"
    connection.execute(f"LOAD FROM $records {made}", {"records": records.combine_chunks()})
