"""A Neo4j store that is never written, not even to migrate it."""

import logging

import neo4j

from verbmotif.graph.neo4j.store import Neo4jStore
from verbmotif.graph.store.base import Parameters
from verbmotif.support.errors import StoreError

log = logging.getLogger("verbmotif")


class ReadOnlyNeo4jStore(Neo4jStore):
    def _migrate(self) -> None:
        self.outdated = True
        log.warning("%s has an older format: `verbmotif stats` brings it up to date", self.name)

    def _run(self, query: str, parameters: Parameters, *, write: bool) -> list[neo4j.Record]:
        self._check(write)
        return super()._run(query, parameters, write=write)

    def _session(self, mode: str) -> neo4j.Session:
        self._check(mode != neo4j.READ_ACCESS)
        return super()._session(mode)

    def _check(self, write: bool) -> None:
        if write:
            raise StoreError(f"{self.name} was opened only for reading")
