"""A large store is written in stages, and a document is still there whole or not at all."""

from dataclasses import replace

import pytest
from builders import awkward_document, put, random_stories, with_predictions
from processes import WAYS

from verbmotif import Graph
from verbmotif.graph.ladybug import store

OLD = with_predictions(random_stories(0, 4))
NEW = [replace(OLD[-1], genre="changed"), awkward_document()]


def contents(graph):
    nodes = graph.query("MATCH (n) WHERE label(n) <> 'VerbmotifUnfinished' RETURN count(*)").iat[0, 0]
    ids = graph.query("MATCH (d:Document) RETURN d.id AS id ORDER BY id")["id"].tolist()
    return list(graph.documents()), ids, nodes, graph.query("MATCH ()-[r]->() RETURN count(*)").iat[0, 0]


@pytest.mark.parametrize("stop", ["HAS_PORT", "PREDICTED"])
def test_a_write_that_stops_at_a_stage_leaves_nothing(embedded, tmp_path, monkeypatch, stop):
    with Graph(tmp_path / "at-once.db") as other:
        for documents in OLD, NEW:
            put(other, documents)
        expected = contents(other)
    put(embedded, OLD)
    before, copy = contents(embedded), store._copy
    for name, value in WAYS["stages"].items():
        monkeypatch.setattr(name, value)

    def failing(connection, label, records):
        if label == stop:
            raise MemoryError
        copy(connection, label, records)

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(store, "_copy", failing)
        put(embedded, NEW)
    assert contents(embedded) == before
    put(embedded, NEW)
    assert contents(embedded) == expected


def test_every_way_of_writing_gives_the_same_graph(tmp_path, monkeypatch):
    documents, graphs = [awkward_document(), *with_predictions(random_stories(1, 5))], []
    for way, sizes in WAYS.items():
        for name, value in sizes.items():
            monkeypatch.setattr(name, value)
        with Graph(tmp_path / f"{way}.db") as graph:
            put(graph, documents)
            assert list(graph.documents()) == documents
            graphs.append(
                sorted(
                    map(
                        repr,
                        graph.query("MATCH (a)-[r]->(b) RETURN a, r, b").map(_properties).to_numpy().tolist(),
                    )
                )
            )
    assert graphs[0] == graphs[1] == graphs[2]


def _properties(part):
    return {name: value for name, value in part.items() if name not in ("_id", "_source", "_target")}
