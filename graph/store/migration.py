"""Bringing an older store up to date. Each engine completes its own schema first, and then calls `migrate`."""

import logging
from collections import defaultdict

import pyarrow as pa

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Edge
from verbmotif.graph.store.base import FORMAT, Store
from verbmotif.graph.store.corpus import Corpus, corpus_names, read_catalog
from verbmotif.graph.store.tables import KEY_BITS

log = logging.getLogger("verbmotif")

_ENDS = pa.schema(dict.fromkeys(("doc", "idx", "target"), pa.int64()))


def migrate(store: Store) -> None:
    """Fill the derived columns. The new format is stamped last, so a run that was cut short starts again."""
    for name in corpus_names(store):
        for part in Corpus(read_catalog(store, name), store, name).ranges(store.verbs_per_write):
            for fill in _FILLS:
                fill(part)
    store.execute(store.read_query("migration/done"), {"format": FORMAT})


def announce(store: Store) -> None:
    log.warning("brought %s up to store format %d, which earlier releases cannot open", store.name, FORMAT)


def _predicted_entities(part: Corpus) -> None:
    edges = defaultdict(list)
    for row in part.table(part.store.read_query("migration/predicted_ends"), _ENDS).to_pylist():
        edges[row["doc"]].append(Edge(row["idx"], row["target"]))
    part.execute(part.store.read_query("migration/own_entities"), room=1 << KEY_BITS)
    rows = []
    for doc, found in edges.items():
        entity = entities(1 + max(max(edge.source, edge.target) for edge in found), found)
        rows.append({"doc": doc, "base": doc << KEY_BITS, "entity": entity})
    if rows:
        part.store.execute(part.store.read_query("migration/set_entities"), {"rows": rows})


# One for each derived column that format 1 lacks. All run in every migration, so each must bear repeating.
_FILLS = (_predicted_entities,)
