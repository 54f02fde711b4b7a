"""A large store is written in stages, and a document is still there whole or not at all."""

from dataclasses import replace

import pytest
from builders import awkward_document, put, random_stories, with_predictions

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
    monkeypatch.setattr(store, "_LARGE", 0)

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
