"""What earlier releases stored must open whole. Never write these fixtures anew: migrate in the code."""

import dataclasses
import json
import lzma
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import brute_force
import filelock
import pandas as pd
import pytest
import releases
from builders import put, story

import verbmotif
from verbmotif.graph.chains import entities
from verbmotif.graph.document import BARE_LEMMAS
from verbmotif.graph.lexicon import animacy, entity_type, light_verbs
from verbmotif.graph.store.base import FORMAT
from verbmotif.graph.store.records import place
from verbmotif.graph.tables import to_tables
from verbmotif.learning.resolver.background import Background
from verbmotif.motifs.table import MotifTable
from verbmotif.support.settings import setting

FORMATS = sorted(releases.KEPT.glob("format*"))
ENTITY = ["idx", "name", "aliases", "entityType", "events"]
each_format = pytest.mark.parametrize("kept", FORMATS, ids=lambda folder: folder.name)


def restore(kept, db):
    put_back(kept, db)
    return verbmotif.Graph(db)


def put_back(kept, db):
    if "://" not in db:
        Path(db).write_bytes(lzma.decompress((kept / "store.db.xz").read_bytes()))
        return
    graph, dump = verbmotif.Graph(db), json.loads((kept / "neo4j.json").read_text())
    nodes = "UNWIND $nodes AS row CREATE (n:$(row[1])) SET n = row[2], n.dumped = row[0]"
    relationships = """UNWIND $relationships AS row MATCH (a {dumped: row[0]}), (b {dumped: row[1]})
                       CREATE (a)-[r:$(row[2])]->(b) SET r = row[3]"""
    for query in nodes, relationships, "MATCH (n) REMOVE n.dumped":
        graph.query(query, dump, write=True)
    graph.close()


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    """The embedded store of a format, for the tests that do not write."""
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("migrated")
        yield cache(lambda kept: stack.enter_context(restore(kept, str(folder / f"{kept.name}.db"))))


def holds(found, kept):
    """Equal, but for fields that later releases have added."""
    if isinstance(kept, dict):
        return all(holds(found[key], value) for key, value in kept.items())
    if isinstance(kept, list):
        return len(found) == len(kept) and all(map(holds, found, kept))
    return found == kept


def test_every_format_has_its_fixtures():
    assert [folder.name for folder in FORMATS] == [
        f"format{number + 1}" for number in range(releases.NEWEST_FORMAT)
    ]


@each_format
def test_a_store_opens_whole_and_takes_more(kept, db):
    with restore(kept, db) as graph:
        for corpus, documents in json.loads((kept / "documents.json").read_text()).items():
            assert holds(list(map(dataclasses.asdict, graph.documents(corpus))), documents)
        assert verbmotif.count_motifs(graph, "test").equals(pd.read_parquet(kept / "motifs2.parquet"))
        first, second = graph.documents("test")
        stored = graph.query(
            "MATCH (:Document {corpus: 'test'})-[:HAS_VERB]->(v:Verb) RETURN v.verbLabel AS name"
        )
        assert sorted(stored["name"]) == sorted(map(brute_force.label, first.verbs + second.verbs))
        changed = [first, dataclasses.replace(second, genre="new"), story("new", "go S:x#1", "stay S:x#1")]
        result = put(graph, changed, "test")
        assert (result.unchanged, result.replaced, result.added) == (1, 1, 1)
        # A corpus keeps the labels that it was made with, until others are asked for.
        labels = BARE_LEMMAS if kept.name in ("format1", "format2") else {}
        assert brute_force.rows(verbmotif.count_motifs(graph, "test")) == brute_force.motifs2(
            changed, **labels
        )
        labelled = verbmotif.count_motifs(graph, "test", particles=True, merge_negated=False)
        assert (
            brute_force.rows(labelled)
            == brute_force.motifs2(changed)
            != brute_force.motifs2(changed, **BARE_LEMMAS)
        )


def predicted_entities(graph):
    query = """MATCH (d:Document)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port)
               RETURN d.id AS id, p.idx AS idx, p.predictedEntity - d.seq * 16777216 AS entity"""
    return {(name, idx): entity for name, idx, entity in graph.query(query).to_numpy().tolist()}


def check_migrated(graph):
    expected = {
        (f"{corpus}/{document.doc_id}", idx): entity
        for corpus in graph.corpora()
        for document in graph.documents(corpus)
        for idx, entity in enumerate(entities(len(document.ports), document.predicted))
    }
    assert any(idx != entity for (_, idx), entity in expected.items())
    assert predicted_entities(graph) == expected
    documents = [document for corpus in graph.corpora() for document in graph.documents(corpus)]
    light = graph.query("MATCH (v:Verb) RETURN v.light AS light")["light"]
    assert Counter(light) == Counter(use for document in documents for use in light_verbs(document))
    types = graph.query(
        "MATCH (p:Port) RETURN coalesce(p.entityType, '?') AS kind, coalesce(p.animacy, '?') AS animacy"
    )
    ports = [port for document in documents for port in document.ports]
    assert brute_force.rows(types) == sorted((entity_type(p) or "?", animacy(p) or "?") for p in ports)
    assert "person" in set(types["kind"])
    check_sentences_and_entities(graph, documents)
    assert graph.query("MATCH (s:VerbmotifStore) RETURN s.format AS format")["format"].tolist() == [FORMAT]


def check_sentences_and_entities(graph, documents):
    """They are what a load gives, and each entity has the number that its first port knows it by."""
    loaded = place(to_tables(documents), "", 0)
    for label, pattern, names in [
        ("Verb", "(n:Verb)", ["idx", "lemma", "sentence"]),
        ("Sentence", "(:Document)-[:HAS_SENTENCE]->(n:Sentence)", ["idx", "tokens", "text"]),
        ("Metadata", "(:Document)-[:HAS_METADATA]->(n:Metadata)", ["name", "text", "number"]),
        ("Entity", "(:Document)-[:HAS_ENTITY]->(n:Entity), (p:Port {entity: n.entity, idx: n.idx})", ENTITY),
        ("PredictedEntity", "(:Document)-[:HAS_PREDICTED_ENTITY]->(n:PredictedEntity)", ENTITY),
    ]:
        found = graph.query(f"MATCH {pattern} RETURN n")["n"]
        assert len(found) and Counter(repr(list(map(node.get, names))) for node in found) == Counter(
            repr(list(map(row.get, names))) for row in loaded[label].to_pylist()
        )


def test_a_migrated_store_has_predicted_entities_and_takes_trees(db):
    with restore(FORMATS[0], db) as graph:
        check_migrated(graph)
        new = story("new", "go S:x#1", "stay S:x#1")
        new = dataclasses.replace(new, predicted=new.edges, resolver="model", trees="VERB|VB|root|0|O")
        put(graph, [new], "more")
        assert list(graph.documents("more")) == [new]
        assert put(graph, [dataclasses.replace(new, predicted=[], resolver="")], "more").unchanged == 1
        check_migrated(graph)


@pytest.mark.parametrize("hindrance", ["read-only", "another reader"])
def test_an_old_store_that_cannot_be_changed_is_read_from_a_copy(hindrance, tmp_path, monkeypatch):
    path = tmp_path / "store.db"
    with restore(FORMATS[0], str(path)) as graph, ExitStack() as held:
        before = path.read_bytes()
        if hindrance == "read-only":
            # Permissions do not bind root, who may be running the tests.
            monkeypatch.setattr("os.access", lambda own, mode: mode != os.W_OK and Path(own).exists())
        else:
            held.enter_context(filelock.ReadWriteLock(f"{path}.lock", is_singleton=False).read_lock())
        check_migrated(graph)
    assert path.read_bytes() == before


def test_a_migration_survives_a_kill(db):
    put_back(FORMATS[0], db)
    script = """import os, sys, verbmotif
from verbmotif.graph.store import migration
migration._derive = lambda *part, derive=migration._derive, **more: derive(*part, **more) or os._exit(9)
verbmotif.Graph(sys.argv[1]).corpora()"""
    assert subprocess.run([sys.executable, "-c", script, db], check=False).returncode == 9
    with verbmotif.Graph(db) as graph:
        check_migrated(graph)


@each_format
@pytest.mark.parametrize("preset", ["default", "boosted", "thesis-small", "background"])
def test_a_model_predicts_what_it_did(kept, preset, migrated):
    expected = pd.read_parquet(kept / f"{preset}-ranks.parquet")
    tables = list(kept.glob(f"{preset}[23].parquet"))
    found = verbmotif.rank_candidates(migrated(kept), kept / f"{preset}.zip", "test", motifs=tables)
    assert expected["probability"].nunique() > 3
    # Probabilities that differ in their last digit may swap ranks.
    pairs, columns = ["document", "port", "candidate"], list(expected.columns.drop("rank"))
    found, expected = (ranks.sort_values(pairs, ignore_index=True)[columns] for ranks in (found, expected))
    pd.testing.assert_frame_equal(found, expected, atol=1e-4, check_dtype=False)


@each_format
def test_a_model_keeps_the_fingerprint_that_stores_know_it_by(kept):
    expected = json.loads((kept / "fingerprints.json").read_text())
    assert {name: verbmotif.Model.load(kept / f"{name}.zip").fingerprint for name in expected} == expected


@each_format
def test_stored_documents_are_whole_and_their_inputs_unchanged(kept, tmp_path, caplog):
    with restore(kept, str(tmp_path / "store.db")) as graph:
        for corpus in graph.corpora():
            graph.export(tmp_path / corpus, corpus)
            result = graph.load(tmp_path / corpus, corpus)
            assert result.unchanged == len(result.names) > 0
    assert "not as they were loaded" not in caplog.text


def with_new_field(record, **value):
    later = dataclasses.make_dataclass(
        "Later",
        [("later", str, setting("", "A later one."))],
        bases=(type(record),),
        frozen=record.__dataclass_params__.frozen,
    )
    return later(**{field.name: getattr(record, field.name) for field in dataclasses.fields(record)}, **value)


def test_a_new_field_changes_a_hash_only_where_it_is_set():
    model, table = (
        verbmotif.Model.load(FORMATS[0] / "default.zip"),
        MotifTable.open(FORMATS[0] / "motifs2.parquet"),
    )

    def hashes(change):
        stamp = dataclasses.replace(table.stamp, settings=change(table.stamp.settings))
        return {
            dataclasses.replace(model, recipe=change(model.recipe)).fingerprint,
            Background.of(dataclasses.replace(table, stamp=stamp)).digest,
        }

    released = hashes(lambda record: record)
    assert hashes(with_new_field) == released
    assert len(hashes(lambda record: with_new_field(record, later="set")) - released) == 2


@each_format
@pytest.mark.parametrize("order", [2, 3])
def test_a_motif_table_opens_and_knows_its_documents(kept, order, migrated, tmp_path):
    path = kept / f"motifs{order}.parquet"
    assert verbmotif.merge_motifs([path], tmp_path / "copy.parquet") > 0
    assert pd.read_parquet(tmp_path / "copy.parquet").equals(pd.read_parquet(path))
    with pytest.raises(verbmotif.VerbmotifError, match="includes 2 of the documents"):
        verbmotif.train(migrated(kept), "test", motifs=path)
