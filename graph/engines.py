"""Which engine a `--db` names. Each is imported when it is needed, since both take a while."""

import re

from verbmotif.graph.store.base import Store
from verbmotif.support.errors import StoreError

# Taken for a path, this would quietly become an embedded store.
_ADDRESS = re.compile(r"[^/\\]+:\d+|(bolt|neo4j)[+a-z]*:.*")


def open_store(db: str, *, read_only: bool = False) -> Store:
    """Neo4j for a URI, else the embedded store at that path."""
    if "://" in db:
        from verbmotif.graph.neo4j.read_only import ReadOnlyNeo4jStore
        from verbmotif.graph.neo4j.store import Neo4jStore

        return (ReadOnlyNeo4jStore if read_only else Neo4jStore)(db)
    if _ADDRESS.fullmatch(db):
        raise StoreError("--db looks like an address without its scheme: write it as bolt://HOST:7687")
    try:
        from ladybug import _lbug  # noqa: F401 - the package loads its engine only when it is used

        from verbmotif.graph.ladybug.read_only import ReadOnlyLadybugStore
        from verbmotif.graph.ladybug.store import LadybugStore
    except ImportError as error:
        needs = "It needs OpenSSL 3 (libssl3) on Linux, and version 15 or later of macOS"
        raise StoreError(
            f"the embedded engine, LadybugDB, cannot be loaded ({error}). {needs}: install that, or use Neo4j"
        ) from None

    return (ReadOnlyLadybugStore if read_only else LadybugStore)(db)
