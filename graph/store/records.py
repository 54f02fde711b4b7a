"""Tables as the nodes and relationships of a graph, with the keys that both engines' bulk loaders need."""

import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.sentences import verb_sentence
from verbmotif.graph.tables import EDGES, ENTITIES, KINDS, Tables, keys

NODES = [label for label in KINDS if label not in EDGES]
OWNED = [label for label in NODES[1:] if label != "Port"]  # they hang from the document itself
# Relationship -> the labels at its two ends. The first to end in a label is the one that leads to its nodes.
RELATIONSHIPS = (
    {KINDS[label].relationship: ("Verb" if label == "Port" else "Document", label) for label in NODES[1:]}
    | {"NEXT": ("Verb", "Verb")}
    | dict.fromkeys(EDGES, ("Port", "Port"))
)
# In a graph these are unique, so that `p.entity = q.entity` never joins two documents.
# They also join an entity's node to its ports, since an edge for each would slow down loading.
ENTITY_NUMBERS = ("entity", "predictedEntity")


def place(tables: Tables, corpus: str, first_seq: int) -> Tables:
    """The tables with the properties that only a store has, most of which depend on where the documents go."""
    placed = {label: t.set_column(0, "doc", pc.add(t["doc"], first_seq)) for label, t in tables.items()}
    documents, ports = placed["Document"], placed["Port"]
    placed["Document"] = (
        documents.append_column("id", pc.binary_join_element_wise(corpus, documents["name"], "/"))
        .append_column("corpus", pa.repeat(corpus, len(documents)))
        .append_column("seq", documents["doc"])
    )
    for name in ENTITY_NUMBERS:
        ports = ports.set_column(ports.column_names.index(name), name, keys(ports, name))
    placed["Port"] = ports
    for label in ENTITIES:
        placed[label] = placed[label].append_column("entity", keys(placed[label]))
    # Added this late, the copies pass neither between processes nor to a learner.
    placed["Verb"] = placed["Verb"].append_column(
        "sentence", verb_sentences(placed["Verb"], placed["Sentence"])
    )
    return placed


def properties(label: str, table: pa.Table) -> pa.Table:
    """Without the columns that only say how the parts hang together."""
    structure = {"doc", "idx", "target"} if label in EDGES else {"doc", "verb"}
    return table.select([name for name in table.column_names if name not in structure])


def to_records(placed: Tables) -> Tables:
    """Nodes start with the column `key`, and relationships with `from` and `to`."""
    records = {label: node_records(label, placed[label]) for label in NODES}
    for label in NODES[1:]:
        records[KINDS[label].relationship] = owner_records(label, placed[label])
    later = keys(placed["Verb"].filter(pc.greater(placed["Verb"]["idx"], 0)))
    records["NEXT"] = pa.table({"from": pc.subtract(later, 1), "to": later})
    for label in EDGES:
        ends = properties(label, placed[label]).add_column(0, "to", keys(placed[label], "target"))
        records[label] = ends.add_column(0, "from", keys(placed[label]))
    return records


def node_records(label: str, table: pa.Table) -> pa.Table:
    return properties(label, table).add_column(0, "key", table["doc"] if label == "Document" else keys(table))


def owner_records(label: str, table: pa.Table) -> pa.Table:
    return pa.table({"from": keys(table, "verb") if label == "Port" else table["doc"], "to": keys(table)})


def verb_sentences(verbs: pa.Table, sentences: pa.Table) -> pa.Array:
    if not len(sentences):
        return pa.nulls(len(verbs), pa.string())
    places = zip(sentences["doc"].to_pylist(), sentences["idx"].to_pylist(), strict=True)
    lines = dict(zip(places, sentences["tokens"].to_pylist(), strict=True))
    doc, line, token, word = (verbs[name].to_pylist() for name in ("doc", "sentIdx", "tokIdx", "tok"))
    found = map(verb_sentence, map(lines.get, zip(doc, line, strict=True)), token, word)
    return pa.array(found, pa.string(), size=len(verbs))
