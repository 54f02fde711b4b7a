"""A Neo4j store that is never written, not even to migrate it."""

import neo4j

from verbmotif.graph.neo4j.store import Neo4jStore
from verbmotif.graph.store.base import Parameters
from verbmotif.support.errors import StoreError


class ReadOnlyNeo4jStore(Neo4jStore):
    def _migrate(self, found: int) -> None:
        raise StoreError(
            f"{self.name} has store format {found}: run `verbmotif stats` on it once, which migrates it"
        )

    def _send(self, query: str, parameters: Parameters, *, write: bool = True) -> list[neo4j.Record]:
        self._check(write)
        return super()._send(query, parameters, write=write)

    def _session(self, mode: str) -> neo4j.Session:
        self._check(mode != neo4j.READ_ACCESS)
        return super()._session(mode)

    def _check(self, write: bool) -> None:
        if write:
            raise StoreError(f"{self.name} was opened only for reading")
