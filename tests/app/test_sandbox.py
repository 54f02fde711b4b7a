"""Cypher from anyone reads the graph and nothing else, and a `ReadOnlyGraph` never writes."""

import http.server
import lzma
import threading
from pathlib import Path

import pytest
from builders import put, story

import verbmotif
from verbmotif import QueryError, ReadOnlyGraph, StoreError, query
from verbmotif.motifs.search.questions import questions
from verbmotif.motifs.search.sandbox import sandboxed

CRIME = story("crime", "arrest S:police D:thief#t", "charge D:him#t")
REFUSED = [
    "LOAD FROM 'FILE' RETURN *",
    "load/**/from 'FILE' return *",
    "WITH 1 AS x LOAD FROM 'FILE' RETURN *",
    "WITH 1 AS x WITH * LOAD WITH HEADERS (a STRING) FROM 'FILE' RETURN *",
    "WITH 1 AS x LIMIT 1LOAD FROM 'FILE' RETURN *",
    "WITH 1 AS x // a\rLOAD FROM 'FILE'\nLOAD FROM 'FILE' RETURN *",
    "WITH 1 AS x /* a **/ LOAD FROM 'FILE' /* */ RETURN *",
    "WITH 1 AS x\N{NO-BREAK SPACE}LOAD\N{NO-BREAK SPACE}FROM 'FILE' RETURN *",
    "RETURN 1 AS a UNION LOAD CSV FROM 'URL' AS a RETURN a",
    "CALL () { LOAD CSV FROM 'URL' AS a RETURN a } RETURN a",
    r"WITH 1 AS x \u004cOAD CSV FROM 'URL' AS a RETURN a",
    r"WITH 'a\u0027 AS x LOAD CSV FROM \u0027URL\u0027 AS a RETURN a, \u0027' AS b",
    "WITH 1 AS `x\\` LOAD CSV FROM 'URL' AS a RETURN a // `",
    "EXPLAIN LOAD FROM 'FILE' RETURN *",
    "PROFILE LOAD CSV FROM 'URL' AS a RETURN a",
    "CYPHER runtime=slotted LOAD CSV FROM 'URL' AS a RETURN a",
    "CALL read_csv_serial('FILE') RETURN *",
    "WITH 1 AS x CALL `read_csv_serial`('FILE') RETURN *",
    "CALL db.labels",
    "CALL threads=1",
    "RETURN apoc.util.sleep(1)",
    "RETURN `apoc`.cypher . `max` ('x')",
    "RETURN apoc.coll.max([1])",
    "RETURN `file`()",
    "RETURN nextval('a')",
    "COPY (RETURN 1) TO 'OUT'",
    "RETURN 1; COPY (RETURN 1) TO 'OUT'",
    "EXPORT DATABASE 'OUT'",
    "IMPORT DATABASE 'FILE'",
    "ATTACH 'FILE' AS other (dbtype lbug)",
    "INSTALL json FROM 'URL'",
    "LOAD EXTENSION 'FILE'",
    "USE system MATCH (n) RETURN n",
    "CALL { USE system MATCH (n) RETURN n } RETURN n",
    "LOAD CSV FROM 'file://FILE' AS a RETURN a",
    "MATCH (v:Verb) CALL (v) { CREATE (:Verb) } RETURN v",
    "SHOW USERS",
    "CHECKPOINT;",
    "MATCH (v:Verb) SET v.lemma = 'x'",
    "MATCH (v:Verb) DETACH DELETE v",
    "MATCH (v:Verb) FETCH EVERYTHING RETURN v",
    "RETURN 'a",
    "RETURN 1 /* a",
    "// nothing",
]


@pytest.fixture
def listener():
    """A server of our own, and the paths that it was asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a.csv", asked
        server.shutdown()


def test_no_file_or_address_is_reached(graph, db, listener, tmp_path):
    put(graph, [CRIME])
    (file := tmp_path / "private.csv").write_text("word\nsecret\n")
    (url, asked), before = listener, list(graph.documents())
    for text in REFUSED:
        text = text.replace("FILE", str(file)).replace("URL", url).replace("OUT", str(tmp_path / "out.csv"))
        # The refusal is ours, whatever an engine would make of the text.
        with pytest.raises(QueryError):
            sandboxed(text)
        for run in query, verbmotif.query_network:
            with pytest.raises(QueryError, match=r"\^$|nothing but comments"):
                run(graph, text, sandbox=True)
    assert asked == [] and not (tmp_path / "out.csv").exists()
    assert list(graph.documents()) == before
    if "://" not in db:
        assert "secret" in query(graph, f"LOAD FROM '{file}' RETURN *").to_string()
    else:
        # Outside the sandbox, the server does fetch it.
        with pytest.raises(QueryError):
            query(graph, f"LOAD CSV FROM '{url}' AS a RETURN a")
        assert set(asked) == {"/a.csv"}
        asked.clear()
    # What a comment hides from the check, it hides from the engine.
    hidden = f"WITH 1 AS x // \rLOAD CSV FROM '{url}' AS a\nRETURN x, 'LOAD FROM; //' AS `load`;"
    assert query(graph, hidden, sandbox=True).to_dict("records") == [{"x": 1, "load": "LOAD FROM; //"}]
    assert asked == []


def test_our_own_queries_pass(embedded):
    put(embedded, [CRIME])
    texts = [question.text() for question in questions().values()]
    texts += [
        verbmotif.motif_cypher(embedded, motif, relation="entity")
        for motif in ("a{S}, b", "a.S(person) < * < c")
    ]
    for text in texts:
        assert "MATCH" in sandboxed(text)


def test_rows_are_bounded_and_keep_their_types(embedded):
    put(embedded, [CRIME])
    found = query(
        embedded, "UNWIND [1, null, 3] AS n RETURN n, ['=a'] AS list, '=a' AS text", sandbox=True, limit=2
    )
    assert verbmotif.csv_text(found) == 'n,list,text\r\n1,"[""=a""]",\'=a\r\n,"[""=a""]",\'=a\r\n'


def test_the_schema_is_that_of_a_store(embedded):
    put(embedded, [CRIME])
    for label, _, properties in verbmotif.graph_schema().itertuples(index=False):
        stored = embedded.query(f"CALL table_info('{label}') RETURN name")["name"]
        assert set(properties.split()) == set(stored) - {"key"}


def test_a_read_only_graph_refuses_writes(graph, db):
    put(graph, [CRIME])
    graph.close()
    with ReadOnlyGraph(db) as reader:
        for write in (
            lambda: reader.load(story("other", "go")),
            lambda: reader.remove("default"),
            lambda: reader.query("MATCH (v:Verb) SET v.lemma = 'x'", write=True),
        ):
            with pytest.raises(StoreError, match="only for reading"):
                write()
        assert [[verb.lemma for verb in found.verbs] for found in reader.documents()] == [
            ["arrest", "charge"]
        ]


def test_a_read_only_graph_neither_migrates_nor_mends(tmp_path):
    old = lzma.decompress((Path(__file__).parents[1] / "compatibility/format1/store.db.xz").read_bytes())
    (store := tmp_path / "old.db").write_bytes(old)
    with ReadOnlyGraph(store) as reader:
        assert reader.corpora()
    (log := tmp_path / "old.db.wal").write_bytes(b"torn")
    with ReadOnlyGraph(store) as reader, pytest.raises(StoreError, match="cut short"):
        reader.corpora()
    assert (store.read_bytes(), log.read_bytes()) == (old, b"torn")
