"""A graph that cannot change its store."""

from verbmotif.api.graph import Graph
from verbmotif.graph.engines import open_store
from verbmotif.graph.store.base import Store


class ReadOnlyGraph(Graph):
    """A `Graph` that refuses every write, and neither migrates an older store nor mends one after a kill."""

    def _open(self, name: str) -> Store:
        return open_store(name, read_only=True)
