"""Bringing an older store up to date in place, so that what users have added to the graph stays.

Each engine completes its own schema first, and then calls `migrate`. Every step bears repeating.

A migrated corpus keeps its arguments, and is counted by bare lemmas unless a command says otherwise. Its documents have
no offsets and no modality, and those of format 1 no trees, until `run` reads their input again.
"""

import json
import logging

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document import BARE_LEMMAS, Document
from verbmotif.graph.store.base import FORMAT, Store
from verbmotif.graph.store.corpus import Corpus, corpus_names, note_settings, read_corpus
from verbmotif.graph.store.queries import reading
from verbmotif.graph.store.records import verb_sentences
from verbmotif.graph.tables import CONTENT, ENTITIES, Tables, hashes_of, keys, to_documents, to_tables

# What format 1 lacks.
_OF_PORTS = ["predictedEntity", "entityType", "animacy"]
_OF_ENTITIES = [
    "name",
    "aliases",
    "entityType",
    "gender",
    "main",
    "person",
]  # new since format 2, or made otherwise

log = logging.getLogger("verbmotif")


def migrate(store: Store, found: int) -> None:
    """From the format `found`. The new one is stamped last, so a run that was cut short starts again."""
    corpora = [read_corpus(store, name) for name in corpus_names(store)] if found < FORMAT else []
    ranges = [part for corpus in corpora for part in corpus.ranges(store.verbs_per_write)]
    for part in ranges:
        _add_sentences_and_metadata(part, with_trees=found > 1)
        tables = part.tables({**CONTENT, "Sentence": None})
        hashes = hashes_of(tables)
        hashes["digest"] = [digest[: len(digest) // 2] for digest in hashes["digest"]]
        store.update("Document", pa.table({"doc": part.seq, **hashes}))
        _derive(part, tables, everything=found == 1)
    for corpus in corpora:
        note_settings(store, corpus.name, {"count": BARE_LEMMAS})
    store.drop_texts([part.selection() for part in ranges])
    store.execute(store.read_query("migration/done"), {"format": FORMAT})


def announce(store: Store) -> None:
    log.warning("brought %s up to store format %d, which earlier releases cannot open", store.name, FORMAT)


def _add_sentences_and_metadata(part: Corpus, *, with_trees: bool) -> None:
    schema = pa.schema(
        {"doc": pa.int64()} | dict.fromkeys(["text", "extra", *["trees"] * with_trees], pa.string())
    )
    rows = part.table(reading("Document", schema.names), schema).sort_by("doc").to_pylist()
    documents = [
        Document(
            "", text=row["text"] or "", trees=row.get("trees") or "", extra=json.loads(row["extra"] or "{}")
        )
        for row in rows
    ]
    for label, table in to_tables(documents, {"Sentence": None, "Metadata": None}).items():
        part.store.add_parts(label, table.set_column(0, "doc", pa.array(part.seq[table["doc"].to_numpy()])))
    part.store.update("Document", pa.table({"doc": part.seq, "portSet": part.catalog["port_set"].tolist()}))


def _derive(part: Corpus, stored: Tables, *, everything: bool) -> None:
    """A user's query may have left gaps among the ports, so places in `made` are taken back to their `idx`."""
    columns = {"Port": [*_OF_PORTS, "personGender"], "Verb": ["verbLabel", "light"]}
    made = to_tables(to_documents(stored), columns | dict.fromkeys(ENTITIES))
    store, verbs, ports = part.store, stored["Verb"], stored["Port"]
    first_port = np.searchsorted(ports["doc"].to_numpy(), part.seq)

    def as_stored(table: pa.Table, column: str) -> pa.Table:
        """The `doc` and `idx` of the ports in this column."""
        return ports.select(["doc", "idx"]).take(
            first_port[table["doc"].to_numpy()] + table[column].to_numpy()
        )

    added = {"verbLabel": made["Verb"]["verbLabel"]}
    if everything:
        added |= {"light": made["Verb"]["light"], "sentence": verb_sentences(verbs, stored["Sentence"])}
    store.update("Verb", pa.table({"doc": verbs["doc"], "idx": verbs["idx"], **added}))
    added = {"personGender": made["Port"]["personGender"]}
    if everything:
        added |= {name: made["Port"][name] for name in _OF_PORTS}
        added["predictedEntity"] = keys(as_stored(made["Port"], "predictedEntity"))
    store.update("Port", pa.table({"doc": ports["doc"], "idx": ports["idx"], **added}))
    for label in ENTITIES:
        first = as_stored(made[label], "idx")
        entities = made[label].set_column(0, "doc", first["doc"]).set_column(1, "idx", first["idx"])
        entities = entities.filter(pc.is_valid(first["idx"]))
        if everything:
            store.add_parts(label, entities.append_column("entity", keys(entities)))
        else:
            store.update(label, entities.select(["doc", "idx", *_OF_ENTITIES]))
