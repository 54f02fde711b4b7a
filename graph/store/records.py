"""Tables as node and relationship records with keys: what both engines' bulk loaders read."""

import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.store.tables import Tables, keys

# Relationship -> the labels at its two ends.
RELATIONSHIPS = {
    "HAS_VERB": ("Document", "Verb"),
    "NEXT": ("Verb", "Verb"),
    "HAS_PORT": ("Verb", "Port"),
    "HAS_MENTION": ("Document", "Mention"),
    "COREF": ("Port", "Port"),
    "PREDICTED": ("Port", "Port"),
}


def properties(label: str, table: pa.Table) -> pa.Table:
    """Without the columns that only say how the parts hang together."""
    structure = {"doc", "idx", "target"} if label in RELATIONSHIPS else {"doc", "verb"}
    return table.select([name for name in table.column_names if name not in structure])


def to_records(placed: Tables) -> Tables:
    """Nodes start with the column `key`, and relationships with `from` and `to`."""
    documents, verbs, ports, mentions = (placed[label] for label in ("Document", "Verb", "Port", "Mention"))
    records = {"Document": properties("Document", documents).add_column(0, "key", documents["doc"])}
    for label in ("Verb", "Port", "Mention"):
        records[label] = properties(label, placed[label]).add_column(0, "key", keys(placed[label]))
    later = keys(verbs.filter(pc.greater(verbs["idx"], 0)))
    records["HAS_VERB"] = pa.table({"from": verbs["doc"], "to": keys(verbs)})
    records["NEXT"] = pa.table({"from": pc.subtract(later, 1), "to": later})
    records["HAS_PORT"] = pa.table({"from": keys(ports, "verb"), "to": keys(ports)})
    records["HAS_MENTION"] = pa.table({"from": mentions["doc"], "to": keys(mentions)})
    for label in ("COREF", "PREDICTED"):
        edges = placed[label]
        ends = properties(label, edges).add_column(0, "to", keys(edges, "target"))
        records[label] = ends.add_column(0, "from", keys(edges))
    return records
