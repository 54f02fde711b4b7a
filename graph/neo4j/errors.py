"""What a Neo4j server or its driver reports, as errors that name the fix."""

import re

from neo4j import exceptions

from verbmotif.graph.neo4j.address import split_database, tls_mismatch
from verbmotif.graph.store.base import needs_write, timed_out
from verbmotif.support.errors import CHANGED, QueryError, StoreError, explained

# The first with `CALL (x) { ... }`.
_OLDEST = (5, 23)
_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.DatabaseUnavailable)
_REFUSED = ("Unauthorized", "AuthenticationRateLimit", "CredentialsExpired", "TokenExpired")
_STOPPED = ("Terminated", "LockClientStopped")


def check_version(uri: str, agent: str) -> None:
    """`agent` is what the server calls itself, such as Neo4j/5.26.30. Aura says 5.27-aura."""
    version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    if version and (int(version[1]), int(version[2])) < _OLDEST:
        needed = "{}.{}".format(*_OLDEST)
        raise StoreError(f"{uri} runs {agent}, and verbmotif needs {needed} or later: upgrade the server")


def translate(error: Exception, uri: str, *, connected: bool, timeout: float | None) -> StoreError:
    """The driver has by now retried whatever might pass, for half a minute."""
    if isinstance(error, _LOST) and not connected:
        if mismatch := tls_mismatch(uri):
            return StoreError(f"the server at {uri} {mismatch}")
        return StoreError(
            f"no Neo4j server answers at {uri}: start one with `verbmotif neo4j start`, or correct --db"
        )
    if isinstance(error, _LOST):
        return StoreError(f"the Neo4j server at {uri} has stopped answering: start it, and run this again")
    if not isinstance(error, exceptions.Neo4jError):
        return StoreError(f"{uri}: {error}")
    code = error.code or ""
    if code.endswith(_REFUSED):
        return StoreError(f"{uri} refused the login: set NEO4J_USERNAME and NEO4J_PASSWORD")
    if code.endswith("DatabaseNotFound"):
        database = split_database(uri)[1]
        missing = f"database {database!r}" if database else "default database"
        return StoreError(f"the server at {uri} has no {missing}: name another in --db or NEO4J_DATABASE")
    if code.endswith("AccessMode"):
        return needs_write()
    if timeout is not None and "TransactionTimedOut" in code:
        return timed_out(timeout)
    if "Memory" in code:
        return StoreError(f"{uri} is out of memory: give it a larger heap (--heap)")
    if code.endswith("EntityNotFound"):
        return StoreError(f"{uri} {CHANGED}")
    if code.endswith(_STOPPED) or ".DatabaseError.Transaction." in code:
        fix = "see that it has free disk space, restart it, and run this again"
        return StoreError(f"the Neo4j server at {uri} gave up ({code.rpartition('.')[2]}): {fix}")
    return QueryError(explained(error.message or code))
