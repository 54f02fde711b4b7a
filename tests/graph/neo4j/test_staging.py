"""Long documents go into Neo4j, and out of it, in many transactions."""

from collections import Counter
from dataclasses import replace
from itertools import count

import pytest
from builders import awkward_document, put, random_stories, with_predictions

from verbmotif import Graph
from verbmotif.api.graph import store_of
from verbmotif.graph.neo4j import staging
from verbmotif.graph.neo4j.store import Neo4jStore

*_, OLD, NEW = sorted(
    (replace(one, doc_id="long") for one in with_predictions(random_stories(1))),
    key=lambda one: len(one.verbs),
)


@pytest.fixture
def graph(empty_neo4j, monkeypatch):
    monkeypatch.setattr(Neo4jStore, "verbs_in_stages", 1)
    monkeypatch.setattr(staging, "_PARTS_AT_ONCE", 7)
    with Graph(empty_neo4j) as graph:
        yield graph


def content(graph):
    nodes = graph.query("MATCH (n) RETURN labels(n)[0] AS kind")["kind"]
    kinds = Counter([*nodes, *graph.query("MATCH ()-[r]->() RETURN type(r) AS kind")["kind"]])
    return list(graph.documents()), kinds


def at_stage(monkeypatch, number, action):
    stages, send = count(1), Neo4jStore._send

    def watched(store, query, parameters, **how):
        if "parts" in parameters and next(stages) == number:
            action()
        return send(store, query, parameters, **how)

    monkeypatch.setattr(Neo4jStore, "_send", watched)


def test_stages_store_what_one_transaction_does_and_leave_nothing_behind(graph, monkeypatch):
    assert len(NEW.verbs) > 7 and NEW.edges and NEW.predicted
    put(graph, [OLD, awkward_document()])
    put(graph, [NEW])
    staged = content(graph)
    graph.remove("default")
    assert graph.query("MATCH (n) WHERE NOT n:VerbmotifStore RETURN n").empty
    monkeypatch.setattr(Neo4jStore, "verbs_in_stages", 1000)
    put(graph, [awkward_document(), NEW])
    assert staged == content(graph)


def test_a_write_that_breaks_off_leaves_the_old_version_and_the_next_command_clears_up(graph, monkeypatch):
    put(graph, [OLD])
    before = content(graph)
    at_stage(monkeypatch, 4, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        put(graph, [NEW])
    assert list(graph.documents()) == before[0] and content(graph)[1]["VerbmotifPartial"]
    put(graph, [OLD])
    assert content(graph) == before


def test_a_write_that_another_command_clears_away_starts_again(graph, monkeypatch):
    def other_command():
        with store_of(graph).writing():
            pass

    put(graph, [NEW])
    whole = content(graph)
    graph.remove("default")
    at_stage(monkeypatch, 4, other_command)
    put(graph, [NEW])
    assert content(graph) == whole
