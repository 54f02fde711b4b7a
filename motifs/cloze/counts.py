"""How often events follow each other in a chain, from motif tables. Frames play no part."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.columns import links_sql
from verbmotif.motifs.table import MotifTable
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError

# The most frequent events are told apart, and the rest are one event for each role. This bounds the memory.
MOST_EVENTS = 6000

_PAIRS = """
    CREATE TEMP TABLE pairs AS
    SELECT lemma_a || '.' || role_a AS a, lemma_b || '.' || role_b AS b, sum(count)::BIGINT AS links
    FROM ({links}) GROUP BY ALL
"""
_EVENTS = """
    SELECT event FROM (SELECT a AS event, links FROM pairs UNION ALL SELECT b, links FROM pairs)
    GROUP BY ALL ORDER BY sum(links) DESC, event LIMIT $most
"""
_NUMBERED = """
    SELECT {places}, sum(links)::BIGINT AS links FROM ({rows}) {joins} GROUP BY ALL ORDER BY ALL
"""
# One entity runs through all three verbs if two links meet in a port.
_TRIPLES = """
    WITH ways AS (
        SELECT * FROM (SELECT DISTINCT links FROM motifs3),
            roles AS x(role_a), roles AS y(role_b), roles AS z(role_c)
        WHERE contains(links, 'b.' || role_b || '>a.' || role_a)::INT
            + contains(links, 'c.' || role_c || '>b.' || role_b)::INT
            + contains(links, 'c.' || role_c || '>a.' || role_a)::INT > 1
    )
    SELECT lemma_a || '.' || role_a AS a, lemma_b || '.' || role_b AS b, lemma_c || '.' || role_c AS c,
        occurrences AS links
    FROM motifs3 JOIN ways USING (links)
"""


@dataclass(frozen=True, eq=False)
class EventCounts:
    """An event's number is its place in `events`. The rare events of each role follow."""

    events: pd.Index
    pairs: NDArray[np.float32]  # the links from an earlier to a later event
    triples: Numbers | None  # rows of three events and their count

    def numbers(self, events: pd.Index) -> Numbers:
        found = self.events.get_indexer(events)
        rare = len(self.events) + pd.Index(list(ROLES)).get_indexer(events.str[-1])
        return np.asarray(np.where(found < 0, rare, found), np.int64)


def event_counts(pairs: MotifTable, triples: MotifTable | None) -> EventCounts:
    with sql.connect() as connection:
        sql.view(connection, "motifs2", [pairs.path])
        connection.execute(_PAIRS.format(links=links_sql("motifs2", pairs.stamp.ports)))
        events = connection.execute(_EVENTS, {"most": MOST_EVENTS}).df()
        if events.empty:
            raise VerbmotifError(f"{pairs.path} has no link, so it predicts nothing: count more documents")
        connection.register("events", events.reset_index())
        connection.register("roles", pd.DataFrame({"role": list(ROLES)}))

        def numbered(rows: str, letters: str) -> Numbers:
            rare = f"{len(events) - 1} + strpos('{''.join(ROLES)}', {{0}}[-1])"
            places = ", ".join(f"coalesce(event_{x}.index, {rare.format(x)}) AS place_{x}" for x in letters)
            joins = " ".join(f"LEFT JOIN events AS event_{x} ON event_{x}.event = {x}" for x in letters)
            found = connection.sql(_NUMBERED.format(places=places, rows=rows, joins=joins)).df()
            return np.asarray(found, np.int64)

        matrix = np.zeros((len(events) + len(ROLES),) * 2, np.float32)
        earlier, later, links = numbered("FROM pairs", "ab").T
        matrix[earlier, later] = links
        if triples:
            sql.view(connection, "motifs3", [triples.path])
        return EventCounts(pd.Index(events["event"]), matrix, numbered(_TRIPLES, "abc") if triples else None)
