"""Which engine a `--db` names. Each is imported when it is needed, since both take a while."""

import re

from verbmotif.graph.store.base import Store
from verbmotif.support.errors import StoreError

# Taken for a path, this would quietly become an embedded store.
_ADDRESS = re.compile(r"[^/\\]+:\d+|(bolt|neo4j)[+a-z]*:.*")


def open_store(db: str) -> Store:
    """Neo4j for a URI, else the embedded store at that path."""
    if "://" in db:
        from verbmotif.graph.neo4j.store import Neo4jStore

        return Neo4jStore(db)
    if _ADDRESS.fullmatch(db):
        raise StoreError("--db looks like an address without its scheme: write it as bolt://HOST:7687")
    from verbmotif.graph.ladybug.store import LadybugStore

    return LadybugStore(db)
