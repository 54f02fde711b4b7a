"""A graph that cannot change its store."""

from verbmotif.api.graph import Graph
from verbmotif.api.paths import PathLike
from verbmotif.graph.engines import open_store


class ReadOnlyGraph(Graph):
    """A `Graph` that refuses every write, and neither migrates an older store nor mends one after a kill."""

    def __init__(self, db: PathLike) -> None:
        if "://" in str(db):
            from verbmotif.graph.neo4j.read_only import ReadOnlyNeo4jStore

            self._store = ReadOnlyNeo4jStore(str(db))
        else:
            from verbmotif.graph.ladybug.read_only import ReadOnlyLadybugStore

            # Nothing is opened yet, and the name is checked as for any graph.
            self._store = ReadOnlyLadybugStore(open_store(str(db)).name)
