"""The shared store: a Neo4j server, through the official driver.

No node is shared between documents, so writers do not wait for each other, and the last to write a document wins.
Relationships that a user has attached to its nodes go when it is replaced or removed.
A server that refuses `dbms.queryJmx` gets no cache.
"""

import asyncio
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import neo4j
import pyarrow as pa
from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship

from verbmotif import cypher
from verbmotif.cypher.tokens import code, procedures
from verbmotif.graph.neo4j.address import PORT, split_database
from verbmotif.graph.neo4j.errors import check_version, translate
from verbmotif.graph.neo4j.server import local_password
from verbmotif.graph.neo4j.staging import ABANDON_ALL, AbandonedError, clear_abandoned, write_in_stages
from verbmotif.graph.neo4j.writing import (
    REMOVE,
    Unprinted,
    adding,
    by_place,
    creating,
    nested,
    retiring,
    updating,
)
from verbmotif.graph.store.base import (
    FORMAT,
    Parameters,
    Result,
    Store,
    check_timeout,
    needs_write,
    statements,
    used_parameters,
)
from verbmotif.graph.store.migration import announce, migrate
from verbmotif.graph.store.queries import reading
from verbmotif.graph.store.records import place, properties
from verbmotif.graph.tables import KEY_BITS, Tables
from verbmotif.support.errors import CHANGED, StoreError

# The driver retries deadlocks and lost connections. We also retry when another writer has just created or
# removed one of the same documents.
_LOST_RACE = {"Neo.ClientError.Schema.ConstraintValidationFailed", "Neo.ClientError.Statement.EntityNotFound"}
_WRITE_ATTEMPTS = 5
_MAY_NOT_WRITE = {
    "Neo.ClientError.Security.Forbidden",
    "Neo.ClientError.General.ForbiddenOnReadOnlyDatabase",
    "Neo.ClientError.General.WriteOnReadOnlyAccessDatabase",
}
# Long enough for a server to restart.
RETRY_SECONDS = 30
# The server refuses its own procedures that write. A plugin's, such as apoc.export, count as reading though they
# write files.
_READING_PROCEDURE = re.compile(
    r"db\..+|dbms\.(components|info|list\w+|queryjmx|showcurrentuser)|apoc\.(meta|path)\..+|gds\..+\.(stream|stats)"
)


class Neo4jStore(Store):
    engine = "neo4j"
    # Community Edition gives a query one core. These sizes let all transactions fit in a heap of 1 GB.
    parallel_reads = parallel_writes = min(os.cpu_count() or 1, 4)
    verbs_per_read = 40_000
    # Most of a write is its commit, which costs more for each verb in a larger transaction.
    verbs_per_write = 1_500
    verbs_in_stages = 4_000  # or more, in one document

    def __init__(self, uri: str) -> None:
        if "@" in uri or "password" in uri.partition("?")[2].lower():
            raise StoreError("keep the password out of --db: set NEO4J_USERNAME and NEO4J_PASSWORD")
        self.name, self._connected = uri, False
        try:
            address = urlsplit(uri)
            # The driver takes http:// too, for a preview that needs other packages.
            if address.scheme.partition("+")[0] not in ("bolt", "neo4j"):
                raise ValueError("it must start with bolt:// or neo4j://")
            server, self._database = split_database(uri)
            password = os.environ.get("NEO4J_PASSWORD")
            user = os.environ.get("NEO4J_USERNAME", "neo4j")
            if not password and (password := local_password(address.hostname, address.port or PORT)):
                user = "neo4j"
            self.address = f"{uri} {user}"
            login = (user, password) if password else None
            connect = partial(neo4j.GraphDatabase.driver, server, auth=login, telemetry_disabled=True)
            self._driver = connect(notifications_min_severity="OFF", max_transaction_retry_time=RETRY_SECONDS)
        except (exceptions.ConfigurationError, ValueError) as error:
            raise StoreError(f"{uri} is no Neo4j address, such as bolt://localhost:7687: {error}") from None
        try:
            with self._translated():
                # Transactions would retry for half a minute before saying that no server is there.
                try:
                    check_version(uri, self._driver.get_server_info().agent)
                except exceptions.ConfigurationError:
                    # Before 5.7, a server cannot be asked to leave out its notifications.
                    with connect() as plain:
                        check_version(uri, plain.get_server_info().agent)
                    raise
            self._connected = True
            for (found,) in self._run(self.read_query("store/format"), {}, write=False):
                self.check_format(found)
                if found < FORMAT:
                    self._migrate(found)
        except BaseException:
            self.close()
            raise

    def table(self, query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
        # The driver spends far longer on a record than on a value, so the whole result comes as one.
        names = [f"`{name}`" for name in schema.names]
        # A list for each column is the cheapest, but `collect` drops nulls.
        by_rows = any(field.nullable for field in schema)
        lists = [f"[{', '.join(names)}]"] if by_rows else names
        returned = ", ".join(f"collect({values})" for values in lists)
        (record,) = self._run(f"CALL () {{\n{query}\n}} RETURN {returned}", parameters, write=False)
        if not record[0]:
            return schema.empty_table()
        columns = list(zip(*record[0], strict=True) if by_rows else record)
        # A node that is deleted under a running query has nulls for properties.
        if len(set(map(len, columns))) > 1:
            raise StoreError(f"{self.name} {CHANGED}")
        return pa.table(list(map(pa.array, columns, schema.types)), schema=schema)

    @contextmanager
    def query(
        self, query: str, parameters: Parameters, *, write: bool = False, timeout: float | None = None
    ) -> Iterator[Result]:
        check_timeout(timeout)
        for name in procedures(query):
            if not write and not _READING_PROCEDURE.fullmatch(name):
                raise needs_write(f"CALL {name}")
        if write:
            self.count_edit(query)
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with self._translated(timeout), self._session(mode) as session:
            try:
                found = session.run(neo4j.Query(query, timeout=timeout), used_parameters(query, parameters))
                yield Result(list(found.keys()), ([_plain(value) for value in record] for record in found))
            except KeyboardInterrupt:
                # Closing would wait for the query's end. Told of a cancellation, the driver drops the
                # connection, and the server stops the query.
                session.__exit__(asyncio.CancelledError, None, None)  # type: ignore[no-untyped-call]
                raise

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._complete_schema()
        self._run(self.read_query("store/stamp"), {"format": FORMAT}, write=True)
        self._run(ABANDON_ALL, {}, write=True)
        self._retried(partial(clear_abandoned, self._send))
        yield

    def write(self, corpus: str, tables: Tables, replaced: Sequence[str]) -> None:
        count = {"count": len(tables["Document"])}
        ((first_seq,),) = self._run(self.read_query("store/reserve"), count, write=True)
        placed = place(tables, corpus, first_seq)
        # All ids, not only `replaced`: another writer may have added one since the catalog was read.
        ids = dict(zip(*(placed["Document"][name].to_pylist() for name in ("seq", "id")), strict=True))
        short = Unprinted()
        for document in nested(placed):
            if len(document["Verb"]) < self.verbs_in_stages:
                short.append(document)
            else:
                self._retried(partial(write_in_stages, self._send, document, ids.pop(document["seq"])))
        self._replace(list(ids.values()), short)

    def remove(self, ids: Sequence[str]) -> None:
        self._replace(list(ids), [])

    def _replace(self, ids: list[str], documents: list[dict[str, Any]]) -> None:
        def replace(transaction: neo4j.ManagedTransaction) -> None:
            for query in retiring(self.verbs_in_stages), REMOVE:
                transaction.run(query, ids=ids).consume()
            if documents:
                transaction.run(creating(), documents=documents).consume()

        if ids:
            with self._session(neo4j.WRITE_ACCESS) as session:
                self._retried(partial(session.execute_write, replace))
        self._retried(partial(clear_abandoned, self._send))

    def _retried(self, work: Callable[[], object]) -> None:
        with self._translated():
            for attempt in range(1, _WRITE_ATTEMPTS + 1):
                try:
                    work()
                    return
                except AbandonedError:
                    continue
                except exceptions.ClientError as error:
                    if error.code not in _LOST_RACE or attempt == _WRITE_ATTEMPTS:
                        raise
        raise StoreError(f"other commands keep interrupting a write to {self.name}: run this one again")

    def update(self, label: str, values: pa.Table) -> None:
        self._run(updating(label), {"documents": by_place(values)}, write=True)

    def add_parts(self, label: str, parts: pa.Table) -> None:
        self._run(adding(label), {"documents": nested({label: parts})}, write=True)

    def drop_texts(self, selections: Sequence[Parameters]) -> None:
        for selection in selections:
            self._run(cypher.for_documents(self.read_query("migration/drop_texts")), selection, write=True)

    def add_motifs(self, corpus: str, run: int, first: int, motifs: pa.Table) -> None:
        parameters = {"corpus": corpus, "run": run, "motifs": properties("Motif", motifs).to_pylist()}
        self._run(self.read_query("stored_motifs/add"), parameters, write=True)

    def execute(self, query: str, parameters: Parameters) -> None:
        self._run(query, parameters, write=True)

    def close(self) -> None:
        self._driver.close()

    def lookup(self, label: str, columns: list[str]) -> str:
        return cypher.for_documents(reading(label, columns, f"(d.seq * {1 << KEY_BITS} + n.idx) IN $keys"))

    def exists(self) -> bool:
        return True

    def state(self) -> str | None:
        """A bookmark names the last transaction of any client. Community Edition tells it in no other way."""
        try:
            with self._driver.session(database=self._database) as session:
                started = session.run(self.read_query("store/started")).value()
                (bookmark,) = session.last_bookmarks().raw_values
        except (exceptions.DriverError, exceptions.Neo4jError, ValueError):
            return None
        # What we read from now on must have that transaction in it.
        self._driver.execute_query_bookmark_manager.update_bookmarks((), [bookmark])
        return f"{started} {bookmark}"

    def _migrate(self, found: int) -> None:
        try:
            migrate(self, found)
        except StoreError as error:
            if getattr(error.__context__, "code", None) not in _MAY_NOT_WRITE:
                raise
            fix = "run `verbmotif stats` on it once as a user who may write"
            raise StoreError(f"{self.name} has store format {found}, and must be migrated: {fix}") from None
        announce(self)

    def _complete_schema(self) -> None:
        """Schema commands need rights that a writer may lack, so a whole schema gets none."""
        listing = self.read_query("store/indexes")
        # Not by name: where another program's index does the job of ours, Neo4j makes no second one.
        present = self._run(listing, {}, write=False)
        for statement in statements(self.read_query("store/schema")):
            if not any(_is_made_by(index, code(statement)) for index in present):
                self._run(statement, {}, write=True)
        for name, state, *_ in self._run(listing, {}, write=False):
            if name.startswith("verbmotif_") and state == "FAILED":
                fix = f"see why with SHOW INDEXES YIELD *, and then DROP INDEX {name}"
                raise StoreError(f"{self.name} could not build the index {name}: {fix}")
            if name.startswith("verbmotif_") and state != "ONLINE":
                self._run(self.read_query("store/await_index"), {"name": name}, write=False)

    def _run(self, query: str, parameters: Parameters, *, write: bool) -> list[neo4j.Record]:
        with self._translated():
            return self._send(query, parameters, write=write)

    def _send(self, query: str, parameters: Parameters, *, write: bool = True) -> list[neo4j.Record]:
        """With the driver's own errors, for `_retried`."""
        routing = neo4j.RoutingControl.WRITE if write else neo4j.RoutingControl.READ
        return self._driver.execute_query(
            query, used_parameters(query, parameters), routing, self._database
        ).records

    def _session(self, mode: str) -> neo4j.Session:
        # With the bookmarks of `execute_query`, a read in a cluster sees the writes before it.
        bookmarks = self._driver.execute_query_bookmark_manager
        return self._driver.session(
            database=self._database, default_access_mode=mode, bookmark_manager=bookmarks
        )

    @contextmanager
    def _translated(self, timeout: float | None = None) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise translate(error, self.name, connected=self._connected, timeout=timeout) from None


def _is_made_by(index: neo4j.Record, statement: str) -> bool:
    return (
        f":{index['label']})" in statement
        and index["properties"] == re.findall(r"\.(\w+)", statement)
        and (index["constrained"] or "CONSTRAINT" not in statement)
    )


def _plain(value: Any) -> Any:
    if isinstance(value, Node):
        return {"_id": value.element_id, "_label": ":".join(sorted(value.labels)), **value}
    if isinstance(value, Relationship):
        source, target = (None if node is None else node.element_id for node in value.nodes)
        return {"_source": source, "_target": target, "_label": value.type, **value}
    if isinstance(value, Path):
        return {"_nodes": _plain(list(value.nodes)), "_relationships": _plain(list(value.relationships))}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value.to_native() if hasattr(value, "to_native") else value
