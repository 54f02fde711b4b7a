"""A server's state: its last transaction."""

import base64
import re
from contextlib import suppress

from neo4j import Driver
from neo4j.exceptions import DriverError, Neo4jError

from verbmotif.graph.store.states import State

# A backup that is put back takes the numbers of transactions back too, but that needs a restart.
_STARTED = "CALL dbms.queryJmx('java.lang:type=Runtime') YIELD attributes RETURN attributes.StartTime.value"
# A bookmark of one database: its id, and the number of its last transaction in PackStream.
_BOOKMARK = re.compile(
    rb"(\x91\xcc\x10.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))\x90", re.DOTALL
)


def server_state(driver: Driver, database: str | None) -> State | None:
    """A bookmark names the last transaction of any client. Community Edition tells it in no other way."""
    try:
        with driver.session(database=database) as session:
            started = session.run(_STARTED).value()
            (bookmark,) = session.last_bookmarks().raw_values
    except (DriverError, Neo4jError, ValueError):
        return None
    # What we read from now on must have that transaction in it.
    driver.execute_query_bookmark_manager.update_bookmarks((), [bookmark])
    with suppress(ValueError):
        if found := _BOOKMARK.fullmatch(base64.b64decode(bookmark.removeprefix("FB:"))):
            number = b"".join(filter(None, found.groups()[1:]))
            return State(f"{started} {found[1].hex()}", "", int.from_bytes(number))
    return State(f"{started} {bookmark}", "")
