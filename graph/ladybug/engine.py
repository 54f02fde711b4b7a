"""Calls into LadybugDB, and its errors and values in our terms."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from typing import Any

import ladybug

from verbmotif.graph.store.base import Parameters, used_parameters
from verbmotif.support.errors import FREE_SPACE, QueryError, StoreError, explained

# The engine's own default is 80% of the machine's memory.
_BUFFER_MB = 1024


def buffer_bytes() -> int:
    megabytes = os.environ.get("VERBMOTIF_BUFFER_MB", str(_BUFFER_MB))
    if not megabytes.isdecimal() or not int(megabytes):
        raise StoreError(f"VERBMOTIF_BUFFER_MB is {megabytes!r}, but must be a number of megabytes")
    return int(megabytes) << 20


def execute(connection: ladybug.Connection, query: str, parameters: Parameters) -> ladybug.QueryResult:
    found = connection.execute(query, used_parameters(query, parameters))
    return found[-1] if isinstance(found, list) else found


def first_column(connection: ladybug.Connection, query: str, parameters: Parameters) -> list[Any]:
    return [value for value, *_ in execute(connection, query, parameters)]


def execute_interruptibly(
    connection: ladybug.Connection, query: str, parameters: Parameters
) -> ladybug.QueryResult:
    """The engine ignores Ctrl-C, and a user's query may run for ever. Closing its connection stops it."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(execute, connection, query, parameters).result()
        except KeyboardInterrupt:
            connection.close()
            raise


def engine_message(message: str) -> str:
    if "buffer pool is full" in message:
        return f"the engine's memory is used up: set VERBMOTIF_BUFFER_MB above {buffer_bytes() >> 20}"
    # After a short write the engine gives a stale cause, or fails only when it reads the page back.
    if failed := re.search("IO exception: Cannot (write to|read from) file", message):
        return f"{failed[0]}. If the disk is full, {FREE_SPACE}"
    return explained(message)


def query_error(message: str, timeout: float | None) -> QueryError:
    if "read-only database" in message:
        return QueryError("the query would change the store: pass --write if you mean that")
    if timeout is not None and message.startswith("Interrupted"):
        return QueryError(f"the query took more than {timeout:g} s: narrow it, or raise --timeout")
    return QueryError(engine_message(message))


def plain_value(value: Any) -> Any:
    """A value as Neo4j would give it."""
    if isinstance(value, list):
        return [plain_value(item) for item in value]
    if isinstance(value, Decimal) and value == int(value):
        return int(value)
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return {"_nodes": plain_value(value["_NODES"]), "_relationships": plain_value(value["_RELS"])}
    if "_LABEL" not in value:
        return {key: plain_value(item) for key, item in value.items()}
    ends = {"_source": "_SRC", "_target": "_DST"} if "_SRC" in value else {"_id": "_ID"}
    return {
        **{ours: "{table}:{offset}".format(**value[theirs]) for ours, theirs in ends.items()},
        "_label": value["_LABEL"],
        **{key: item for key, item in value.items() if item is not None and key[0] != "_" and key != "key"},
    }
