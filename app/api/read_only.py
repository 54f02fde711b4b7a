"""A graph that cannot change its store."""

from verbmotif.api.graph import Graph
from verbmotif.graph.engines import open_store
from verbmotif.graph.store.base import Store


class ReadOnlyGraph(Graph):
    """A `Graph` that refuses every write, and neither migrates an older store nor mends one after a kill."""

    def _open(self, name: str) -> Store:
        if "://" in name:
            from verbmotif.graph.neo4j.read_only import ReadOnlyNeo4jStore

            return ReadOnlyNeo4jStore(name)
        # Nothing is opened yet, and the name and the engine are checked as for any graph.
        name = open_store(name).name
        from verbmotif.graph.ladybug.read_only import ReadOnlyLadybugStore

        return ReadOnlyLadybugStore(name)
