"""Named queries against plain Python over the same documents, and ad hoc Cypher, on both engines."""

import csv
import json
from collections import Counter
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from builders import put, random_stories, story

from verbmotif.api.graph import Graph
from verbmotif.api.queries import named_queries, query, query_network
from verbmotif.graph.chains import entities
from verbmotif.graph.document import Edge
from verbmotif.support.errors import QueryError, VerbmotifError

WINDOW = 3
CRIME = ("arrest S:police#p D:thief#t", "rain", "charge S:they#p D:him#t", "flee S:he#t")


@pytest.fixture(scope="module")
def crime(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("crime") / "store.db") as graph:
        for corpus in ("default", "copy"):
            put(graph, [story("crime", *CRIME)], corpus)
        yield graph


def stories():
    documents = [*random_stories(5, 20), story("swap", "see S:I#1 D:you#2", "give S:you#2 D:I#1")]
    for document in documents:
        for number, port in enumerate(document.ports):
            port.pos = "NN" if port.tok == "dog" else "PRP"
            if number and number % 7 == 0:
                document.predicted.append(Edge(number, number - 1, probability=number / 100))
    return documents


def answers(documents, shown):
    """Each question's rows, in any order."""
    verbs = [(d, verb) for d in documents for verb in d.verbs]
    give = [(d, verb) for d, verb in verbs if verb.label == "give"]
    edges, steps, swaps, chains, firsts, wrong = [], [], [], [], [], []
    for d in documents:
        ports, at = d.ports, d.port_verbs
        entity = entities(len(ports), d.edges)
        slot = [(d.verbs[verb].label, port.gram_fct) for port, verb in zip(ports, at, strict=True)]
        edges += [
            (slot[e.target], slot[e.source], at[e.source] - at[e.target], ports[e.source]) for e in d.edges
        ]
        following = {e.target: e.source for e in d.edges if 1 <= at[e.source] - at[e.target] <= WINDOW}
        steps += [
            (".".join(slot[q]), ".".join(slot[following[q]]))
            for p, q in following.items()
            if slot[p] == ("give", "D") and q in following
        ]
        roles = {(at[p], at[q], slot[p][1] + slot[q][1]) for p, q in following.items()}
        swaps += [
            (d.verbs[a].label, d.verbs[b].label) for a, b, r in roles if r == "SD" and (a, b, "DS") in roles
        ]
        chains += [(d.doc_id, first, ports[first].tok, size) for first, size in Counter(entity).items()]
        firsts += [
            slot[e.target] for e in d.edges if entity[e.target] == e.target and at[e.source] > at[e.target]
        ]
        wrong += [
            (d.doc_id, q, slot[p][0], ports[p].tok, slot[q][0], ports[q].tok, probability)
            for q, p, probability in ((e.source, e.target, e.probability) for e in d.predicted)
            if entity[p] != entity[q]
        ]
    links = [edge for edge in edges if 1 <= edge[2] <= WINDOW]

    def counted(keys):
        return [(*key, count) for key, count in Counter(keys).items()]

    def with_documents(pairs):
        spread = Counter(key for key, _ in set(pairs))
        return [(key, count, spread[key]) for key, count in Counter(key for key, _ in pairs).items()]

    third = [(p[1], distance, port.pos) for p, _, distance, port in links if not port.participant]
    entity, previous = entities(len(shown.ports), shown.edges), {e.source: e.target for e in shown.edges}
    return {
        "documents": [(d.doc_id, d.genre, len(d.verbs), True) for d in documents],
        "verbs": with_documents([(verb.label, d.doc_id) for d, verb in verbs]),
        "genres": with_documents([(d.genre, d.doc_id) for d, _ in give]),
        "sentences": [(d.doc_id, verb.sent_idx, d.text.split("\n")[verb.sent_idx]) for d, verb in give],
        "frames": counted((verb.frame, "") for _, verb in give),
        "arguments": counted((p.lemma,) for _, verb in give for p in verb.ports if p.gram_fct == "D"),
        "what-next": counted(q for p, q, *_ in links if p == ("give", "D")),
        "what-before": counted(p for p, q, *_ in links if q == ("give", "D")),
        "next-two": counted(steps),
        "distances": counted((distance,) for _, q, distance, _ in edges if q == ("give", "D")),
        "longest-chains": chains,
        "chain": [
            (
                n,
                verb,
                port.tok,
                shown.verbs[verb].label,
                port.gram_fct,
                shown.ports[previous[n]].gram_fct if n in previous else None,
            )
            for n, (port, verb) in enumerate(zip(shown.ports, shown.port_verbs, strict=True))
            if entity[n] == entity[shown.edges[0].source]
        ],
        "role-changes": counted((p[1], q[1]) for p, q, *_ in links),
        "role-swaps": counted(swaps),
        "reflexives": counted((q[0],) for _, q, distance, _ in edges if distance == 0),
        "pronouns": [(*row, third.count((*row[:2], "PRP"))) for row in counted(key[:2] for key in third)],
        "introductions": counted(firsts),
        "verb-network": counted((p[0], q[0]) for p, q, *_ in links),
        "wrong-predictions": wrong,
    }


def test_every_named_query_gives_what_python_counts(graph, cli, db):
    documents = stories()
    shown = max(documents, key=lambda document: len(document.edges))
    put(graph, documents, "ours")
    put(graph, random_stories(5, 10), "other")
    values = {
        "verb": "give",
        "window": WINDOW,
        "limit": 9999,
        "document": shown.doc_id,
        "port": shown.edges[0].source,
    }
    expected = answers(documents, shown)
    listed = {
        row["name"]: row["parameters"]
        for row in json.loads(cli("query", "--list", "--format", "json").stdout)
    }
    # These have tests of their own.
    others = {"document-graph", "entities", "events", "motif-probability", "where-next"}
    assert set(listed) == {*expected, *others}
    for name, rows in expected.items():
        given = {key: value for key, value in values.items() if f"{key}=" in listed[name]}
        found = query(graph, name, given, corpus="ours", timeout=60)
        found = found.astype(object).where(found.notna(), None)
        assert rows, name
        assert Counter(found.itertuples(index=False, name=None)) == Counter(rows), name
        if "limit" in given:
            first = query(graph, name, given | {"limit": 2}, corpus="ours")
            assert first.to_numpy().tolist() == found[:2].to_numpy().tolist(), name


def test_results_become_networkx_graphs(graph):
    put(graph, [story("crime", *CRIME), story("other", *CRIME)])
    network = query_network(graph, "document-graph", {"document": "crime"})
    assert Counter(label for _, label in network.nodes(data="label")) == {"Verb": 4, "Port": 5}
    words = network.nodes(data="tok")
    coref = {
        (words[q], words[p], e["distance"]) for q, p, e in network.edges(data=True) if e["label"] == "COREF"
    }
    assert coref == {("they", "police", 2), ("him", "thief", 2), ("he", "him", 1)}

    paths = query_network(graph, "MATCH path = (:Verb)-[:NEXT*1..2]->(:Verb) RETURN path")
    assert (len(paths), paths.size()) == (8, 6)
    assert sorted(query_network(graph, "verb-network").edges(data="weight")) == [
        ("arrest", "charge", 4),
        ("charge", "flee", 2),
    ]
    with pytest.raises(QueryError, match="no graph"):
        query_network(graph, "verbs")


def test_a_query_changes_the_store_only_with_write(db, cli):
    with Graph(db) as graph:
        put(graph, [story("crime", *CRIME)])
    change = "MATCH (d:Document) SET d.genre = 'changed'"
    genre = ("query", "documents", "--db", db, "--format", "csv")
    assert "--write" in cli("query", change, "--db", db, status=1).stderr
    assert "changed" not in cli(*genre).stdout
    cli("query", change, "--db", db, "--write")
    assert "crime,changed,4" in cli(*genre).stdout


def test_a_syntax_error_is_pointed_at_and_a_slow_query_is_stopped(db, cli):
    with Graph(db) as graph:
        put(graph, random_stories(1))
    lines = cli("query", "MATCH (v:Verb)\nRETRUN v.lemma", "--db", db, status=1).stderr.splitlines()
    pointer = next(number for number, line in enumerate(lines) if line.strip().startswith("^"))
    assert lines[pointer - 1][lines[pointer].index("^") :].startswith("RETRUN")

    slow = (
        "MATCH (a:Port), (b:Port), (c:Port), (d:Port) WHERE a.idx * b.idx = c.idx * d.idx + 1 RETURN count(*)"
    )
    assert "raise --timeout" in cli("query", slow, "--db", db, "--timeout", "0.2", status=1).stderr


def test_a_parameter_stays_text(db, cli):
    lemmas = ["'}) DETACH DELETE v //", "=SUM(A1)", "12", "null", "\x1b[2J$x"]
    documents = [story(f"odd-{number}", "x D:a#1", "x S:b#1") for number in range(len(lemmas))]
    for document, lemma in zip(documents, lemmas, strict=True):
        for verb in document.verbs:
            verb.lemma = lemma
    with Graph(db) as graph:
        put(graph, documents)
    for lemma in lemmas:
        printed = cli("query", "what-next", "--db", db, "--param", f"verb={lemma}", "--format", "json").stdout
        assert json.loads(printed) == [{"verb": lemma, "role": "S", "links": 1}]
    asked = ("query", "verbs", "--db", db)
    assert "\x1b" not in cli(*asked).stdout
    cli(*asked, "--out", "verbs.parquet")
    assert set(pd.read_parquet("verbs.parquet")["verb"]) == set(lemmas)
    cli(*asked, "--out", "verbs.csv")
    rows = csv.DictReader(Path("verbs.csv").read_text().splitlines())
    assert {row["verb"] for row in rows} == {("'" if lemma[0] == "=" else "") + lemma for lemma in lemmas}


def test_cypher_from_standard_input_gets_the_only_corpus_and_typed_parameters(embedded, cli):
    put(embedded, [story("crime", *CRIME)], "2024")
    text = (
        "MATCH (d:Document {corpus: $corpus})-[:HAS_VERB]->(v) WHERE v.idx IN $places RETURN v.lemma AS verb"
    )
    found = cli("query", "-", "--db", "embedded.db", "--param", "places=[3]", "--format", "csv", input=text)
    assert found.stdout.split() == ["verb", "flee"]
    assert "<-[e:COREF]-" in cli("query", "what-next", "--show-cypher").stdout


@pytest.mark.parametrize(
    ("name", "parameters", "corpus", "message"),
    [
        ("what-nxt", {}, None, "did you mean what-next"),
        ("what-next", {}, None, "the parameter verb=arrest"),
        ("what-next", {"verb": "x", "rol": "S"}, None, "no parameter 'rol'"),
        ("what-next", {"verb": "x", "role": "SD"}, None, "must be S, D, I or P"),
        ("verbs", {"limit": -1}, None, "whole number"),
        ("verbs", {"limit": 0}, None, "from 1 to"),
        ("verbs", {}, "defalt", "did you mean `corpus` default"),
        ("document-graph", {"document": "crim"}, None, "did you mean crime"),
        (
            "MATCH (d:Document {corpus: $corpus}) RETURN count(*)",
            {},
            "defalt",
            "did you mean `corpus` default",
        ),
        (" ", {}, None, "empty"),
    ],
)
def test_a_mistake_is_not_answered_with_no_rows(crime, name, parameters, corpus, message):
    with pytest.raises(VerbmotifError, match=message):
        query(crime, name, parameters, corpus=corpus)


@pytest.mark.parametrize(
    ("text", "parameters", "rows", "warning"),
    [
        ("what-next", {"verb": "arest"}, 0, "did you mean arrest?"),
        ("what-next", {"verb": "rain"}, 0, None),
        ("MATCH (d:Document) RETURN d.name", {}, 2, "sees the whole store"),
    ],
)
def test_an_answer_to_another_question_comes_with_a_warning(crime, caplog, text, parameters, rows, warning):
    assert len(query(crime, text, parameters, corpus="copy")) == rows
    assert warning in caplog.text if warning else "WARNING" not in caplog.text


def test_a_parameter_without_its_option_is_pointed_out(cli):
    assert "--param verb=arrest" in cli("query", "what-next", "verb=arrest", status=2).stderr
    assert "in quotes" in cli("query", "RETURN", "1", status=2).stderr


def test_each_named_query_asks_a_question():
    assert named_queries()["question"].str.endswith("?").all()


@pytest.mark.parametrize(
    "text", ["MATCH (d:Document) WHERE d.corpus = $corpus RETURN d.name", "MATCH (v:Verb) RETURN 1"]
)
def test_every_way_to_query_warns_of_an_unfinished_corpus(embedded, caplog, text):
    put(embedded, [story("a", "go S:x")])
    embedded.query(
        "CREATE (:VerbmotifUnfinished {id: 'x', corpus: 'default', task: 'load of x'})", write=True
    )
    for ask in embedded.query, partial(query, embedded):
        caplog.clear()
        assert len(ask(text, {"corpus": "default"})) == 1
        assert "'default' is incomplete" in caplog.text
