"""The embedded store: a LadybugDB file."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import filelock
import ladybug
import pyarrow as pa

from verbmotif.graph.errors import QueryError, StoreError
from verbmotif.graph.files import atomic_write
from verbmotif.graph.records import RELATIONSHIPS, to_records
from verbmotif.graph.store import FORMAT, Parameters, Result, Store, statements, used_parameters
from verbmotif.graph.tables import Tables, place, to_tables

_TYPES = {
    pa.int64(): "INT64",
    pa.float64(): "DOUBLE",
    pa.bool_(): "BOOLEAN",
    pa.string(): "STRING",
    pa.list_(pa.string()): "STRING[]",
}
# The engine's own default is 80% of the machine's memory.
_BUFFER_MB = 1024
_MAX_HOPS = 4096
# Files that the engine keeps beside the store until a checkpoint is complete.
_UNFINISHED = (".wal", ".wal.checkpoint", ".shadow", ".checkpoint.intent.lock", ".checkpoint.apply.lock")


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
        self._opening = threading.Lock()
        self._writable = False

    def table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        with self._connection() as connection:
            found = _execute(connection, query, parameters).get_as_arrow(1 << 17)
            return found.select(schema.names).cast(schema)

    @contextmanager
    def query(
        self, query: str, parameters: Parameters, *, write: bool = False, timeout: float | None = None
    ) -> Iterator[Result]:
        with ExitStack() as stack:
            if write:
                stack.enter_context(self.writing())
            connection = stack.enter_context(self._connection())
            if timeout is not None:
                connection.set_query_timeout(max(1, round(timeout * 1000)))
            try:
                found = _execute(connection, query, parameters)
            except RuntimeError as error:
                raise _query_error(str(error), timeout) from None
            yield Result(found.get_column_names(), ([_plain(value) for value in row] for row in found))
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
        with self._transaction() as connection:
            self._remove(connection, replaced)
            count = {"count": len(tables["Document"])}
            (first_seq,) = _execute(connection, self.read_query("store/reserve"), count).get_next()
            for label, records in to_records(place(tables, corpus, int(first_seq))).items():
                if len(records):
                    connection.execute(f"COPY {label} FROM $records", {"records": records.combine_chunks()})

    def remove(self, ids: Sequence[str]) -> None:
        with self._transaction() as connection:
            self._remove(connection, ids)

    def close(self) -> None:
        self._database, self._writable = None, False
        self._held.close()

    def _remove(self, connection: ladybug.Connection, ids: Sequence[str]) -> None:
        if ids:
            for statement in statements(self.read_query("store/remove")):
                _execute(connection, statement, {"ids": list(ids)})

    @contextmanager
    def _transaction(self) -> Iterator[ladybug.Connection]:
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
            raise StoreError(f"{self.name}: {_explained(str(error))}") from None

    def _open(self, *, write: bool) -> ladybug.Database:
        if self._path.is_dir():
            raise StoreError(f"{self.name} is a folder, and a store is a file: name a file with --db")
        if not write and not self._path.exists():
            raise StoreError(f"there is no store at {self.name}: run `verbmotif load`, or name one with --db")
        if not write and any(Path(f"{self._path}{suffix}").exists() for suffix in _UNFINISHED):
            self._recover()
        try:
            self._lock(write=write)
            if not self._path.exists():
                self._create()
            database = ladybug.Database(self._path, buffer_pool_size=_buffer_bytes(), read_only=not write)
            self._database, self._writable = self._held.enter_context(database), write
            with ladybug.Connection(database) as connection:
                (found,) = _execute(connection, self.read_query("store/format"), {}).get_next()
            self.check_format(int(found))
        except RuntimeError as error:
            self.close()
            raise StoreError(f"{self.name} cannot be opened as a verbmotif store: {error}") from None
        except BaseException:
            self.close()
            raise
        return database

    def _recover(self) -> None:
        """Finish or undo what a killed writer left, which the engine does only for another writer."""
        database = self._open(write=True)
        try:
            with ladybug.Connection(database) as connection:
                connection.execute("CHECKPOINT")
        finally:
            self.close()

    def _lock(self, *, write: bool) -> None:
        if not write and not os.access(self._path.parent, os.W_OK):
            return  # No lock file can be made in a read-only folder.
        self._path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.ReadWriteLock(f"{self._path}.lock", blocking=False, is_singleton=False)
        self._held.callback(lock.close)
        try:
            self._held.enter_context(lock.write_lock() if write else lock.read_lock())
        except filelock.Timeout:
            raise StoreError(
                f"{self.name} is in use by another program: "
                "wait for it to finish, or share a Neo4j server (--db bolt://...)"
            ) from None

    def _create(self) -> None:
        with (
            atomic_write(self._path) as partial,
            ladybug.Database(partial, buffer_pool_size=_buffer_bytes()) as database,
            ladybug.Connection(database) as connection,
        ):
            for statement in _schema():
                connection.execute(statement)
            _execute(connection, self.read_query("store/stamp"), {"format": FORMAT})
            connection.execute("CHECKPOINT")


def _schema() -> Iterator[str]:
    yield "CREATE NODE TABLE VerbmotifStore(name STRING PRIMARY KEY, format INT64, nextSeq INT64)"
    for label, records in to_records(place(to_tables([]), "", 0)).items():
        columns = [f"`{field.name}` {_TYPES[field.type]}" for field in records.schema]
        if label in RELATIONSHIPS:
            ends = "FROM {} TO {}".format(*RELATIONSHIPS[label])
            yield f"CREATE REL TABLE {label}({', '.join([ends, *columns[2:]])})"
        else:
            yield f"CREATE NODE TABLE {label}({', '.join(columns)}, PRIMARY KEY (key))"


def _buffer_bytes() -> int:
    megabytes = os.environ.get("VERBMOTIF_BUFFER_MB", str(_BUFFER_MB))
    if not megabytes.isdecimal() or not int(megabytes):
        raise StoreError(f"VERBMOTIF_BUFFER_MB is {megabytes!r}, but must be a number of megabytes")
    return int(megabytes) << 20


def _execute(connection: ladybug.Connection, query: str, parameters: Parameters) -> ladybug.QueryResult:
    found = connection.execute(query, used_parameters(query, parameters))
    return found[-1] if isinstance(found, list) else found


def _explained(message: str) -> str:
    if "buffer pool is full" in message:
        return f"the engine's memory is used up: set VERBMOTIF_BUFFER_MB above {_buffer_bytes() >> 20}"
    return message


def _query_error(message: str, timeout: float | None) -> QueryError:
    if "read-only database" in message:
        return QueryError("the query would change the store: pass --write if you mean that")
    if timeout is not None and message.startswith("Interrupted"):
        return QueryError(f"the query took more than {timeout:g} s: narrow it, or raise --timeout")
    return QueryError(_explained(message))


def _plain(value: Any) -> Any:
    """A value as Neo4j would give it."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal) and value == int(value):
        return int(value)
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return {"_nodes": _plain(value["_NODES"]), "_relationships": _plain(value["_RELS"])}
    if "_LABEL" not in value:
        return {key: _plain(item) for key, item in value.items()}
    ends = {"_source": "_SRC", "_target": "_DST"} if "_SRC" in value else {"_id": "_ID"}
    return {
        **{ours: "{table}:{offset}".format(**value[theirs]) for ours, theirs in ends.items()},
        "_label": value["_LABEL"],
        **{key: item for key, item in value.items() if item is not None and key[0] != "_" and key != "key"},
    }
