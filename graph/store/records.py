"""Tables as node and relationship records with keys: what both engines' bulk loaders read."""

import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.store.tables import ENTITIES, Tables, keys

# Relationship -> the labels at its two ends.
RELATIONSHIPS = {
    "HAS_VERB": ("Document", "Verb"),
    "NEXT": ("Verb", "Verb"),
    "HAS_PORT": ("Verb", "Port"),
    "HAS_MENTION": ("Document", "Mention"),
    "HAS_ENTITY": ("Document", "Entity"),
    "HAS_PREDICTED_ENTITY": ("Document", "PredictedEntity"),
    "COREF": ("Port", "Port"),
    "PREDICTED": ("Port", "Port"),
}


def on_predicted_entities(query: str) -> str:
    """One of our queries about `Entity` nodes, made to ask about those of the predicted chains."""
    return query.replace(":HAS_ENTITY]", ":HAS_PREDICTED_ENTITY]").replace(":Entity", ":PredictedEntity")


def properties(label: str, table: pa.Table) -> pa.Table:
    """Without the columns that only say how the parts hang together."""
    structure = {"doc", "idx", "target"} if label in RELATIONSHIPS else {"doc", "verb"}
    return table.select([name for name in table.column_names if name not in structure])


def to_records(placed: Tables) -> Tables:
    """Nodes start with the column `key`, and relationships with `from` and `to`."""
    documents, verbs, ports = (placed[label] for label in ("Document", "Verb", "Port"))
    records = {"Document": properties("Document", documents).add_column(0, "key", documents["doc"])}
    for label in ("Verb", "Port", "Mention", *ENTITIES):
        records[label] = properties(label, placed[label]).add_column(0, "key", keys(placed[label]))
    later = keys(verbs.filter(pc.greater(verbs["idx"], 0)))
    for name, (owner, label) in RELATIONSHIPS.items():
        if owner == "Document":
            records[name] = pa.table({"from": placed[label]["doc"], "to": keys(placed[label])})
    records["NEXT"] = pa.table({"from": pc.subtract(later, 1), "to": later})
    records["HAS_PORT"] = pa.table({"from": keys(ports, "verb"), "to": keys(ports)})
    for label in ("COREF", "PREDICTED"):
        edges = placed[label]
        ends = properties(label, edges).add_column(0, "to", keys(edges, "target"))
        records[label] = ends.add_column(0, "from", keys(edges))
    return records
