import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import brute_force
import pytest
from builders import awkward_document, put, random_stories, story, write_files

import verbmotif
from verbmotif import Graph, QueryError, StoreError
from verbmotif.api.graph import corpus_of, store_of
from verbmotif.loaders.pipeline import running

ARREST = story("a", "arrest S:police D:man#1", "go", "charge D:him#1")


def by_id(documents):
    return {document.doc_id: document for document in documents}


def node_count(graph):
    return graph.query("MATCH (n) RETURN count(*) AS n")["n"][0]


def test_documents_come_back_whole(graph):
    documents = [awkward_document(), *random_stories(1)]
    put(graph, documents)
    assert list(graph.documents()) == documents


def test_the_graph_has_the_documented_shape(graph):
    put(graph, [ARREST], "news")
    found = graph.query(
        """MATCH (d:Document)-[:HAS_VERB]->(a:Verb)-[:NEXT]->(:Verb {frame: ''})-[:NEXT]->(b:Verb),
                 (b)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)<-[:HAS_PORT]-(a)
           RETURN d.id, d.corpus, d.name, d.annotated, a.idx, a.frame, b.lemma, e.distance, p.gramFct,
                  p.entity = q.entity AS same"""
    )
    assert found.to_numpy().tolist() == [["news/a", "news", "a", True, 0, "SD", "charge", 2, "D", True]]


def test_entities_are_not_shared_between_documents(graph):
    put(graph, [ARREST, replace(ARREST, doc_id="b")])
    assert graph.query("MATCH (p:Port) RETURN count(DISTINCT p.entity) AS n")["n"][0] == 4


def test_loading_again_changes_nothing_and_a_change_replaces(graph):
    documents = random_stories(2)
    put(graph, documents)
    put(graph, documents, "other")
    before, nodes = corpus_of(graph, "default").catalog, node_count(graph)
    assert put(graph, documents).unchanged == 25
    assert corpus_of(graph, "default").catalog.equals(before)

    changed = [
        replace(new, doc_id=old.doc_id) for old, new in zip(documents, random_stories(3, 10), strict=False)
    ]
    assert put(graph, changed).replaced == 10
    now = changed + documents[10:]
    assert by_id(graph.documents("default")) == by_id(now)
    assert brute_force.rows(verbmotif.count_motifs(graph, "default", order=3)) == brute_force.motifs3(now)
    assert list(graph.documents("other")) == documents
    put(graph, documents)
    assert node_count(graph) == nodes


def test_loading_again_keeps_predictions(graph):
    resolved = replace(ARREST, resolver="m", predicted=[replace(ARREST.edges[0], probability=0.5)])
    put(graph, [ARREST])
    assert put(graph, [resolved]).replaced == 1
    assert put(graph, [ARREST]).unchanged == 1
    assert list(graph.documents()) == [resolved]


def test_a_failed_write_leaves_the_old_document(graph, monkeypatch):
    put(graph, [ARREST])
    store, original = store_of(graph), store_of(graph).read_query
    monkeypatch.setattr("verbmotif.graph.neo4j.store.creating", lambda: "RETURN 1 / 0")
    last_step = {"neo4j": "", "ladybug": "store/reserve"}[store.engine]
    monkeypatch.setattr(
        store, "read_query", lambda name: "RETURN 1 / 0" if name == last_step else original(name)
    )
    with pytest.raises(StoreError, match="by zero"):
        put(graph, [replace(ARREST, genre="new")])
    assert list(graph.documents()) == [ARREST]


def test_two_documents_with_one_id_are_reported(embedded):
    result = put(embedded, [ARREST, ARREST, replace(ARREST, genre="other")])
    assert (result.added, len(result.warnings), len(result.failures)) == (1, 1, 1)
    assert "has the id of another document" in str(result.failures[0])
    assert list(embedded.documents()) == [ARREST]


def test_a_corpus_says_that_it_has_two_kinds_of_arguments(embedded):
    put(embedded, [ARREST])
    result = put(embedded, [replace(ARREST, doc_id="b", arguments="propagated")])
    assert not result.failures and "other arguments than the first" in result.warnings[0]
    assert embedded.stats()["documents"][0] == 2


def test_the_longest_id_and_lemma_fit_the_indexes(graph, tmp_path):
    longest = story("x" * 4000, "x" * 4000)
    result = graph.load(
        write_files([longest, story("long", "x" * 4001)], tmp_path / "in"), "\N{GRINNING FACE}" * 200
    )
    assert (list(graph.documents()), len(result.failures)) == ([longest], 1)


def test_workers_load_the_same(embedded, tmp_path, monkeypatch):
    documents = random_stories(4)
    folder = write_files(documents, tmp_path / "in")
    (folder / "story-4-3x.graphml").write_text("<graphml>\n<graph>")
    monkeypatch.setattr(running, "BUNDLE_CHARACTERS", 1000)
    result = embedded.load(folder, workers=2)
    assert [(failure.file, failure.line) for failure in result.failures] == [
        (str(folder / "story-4-3x.graphml"), 2)
    ]
    assert by_id(embedded.documents()) == by_id(documents)


def test_remove_takes_one_corpus_whole(graph):
    put(graph, [ARREST], "kept")
    nodes = node_count(graph)
    put(graph, [awkward_document(), *random_stories(5)], "gone")
    assert graph.remove("gone") == 26
    assert (graph.corpora(), node_count(graph)) == (["kept"], nodes)


def test_other_peoples_nodes_are_left_alone(empty_neo4j):
    with Graph(empty_neo4j) as graph:
        # With our labels, our id and our number, and twice over.
        properties = "{id: 'c/a', seq: 0, corpus: 'c', annotated: true}"
        theirs = f"(:Document {properties})-[:HAS_VERB]->(:Verb {{lemma: 'x'}})<-[:LIKES]-(:Person)"
        graph.query(f"CREATE {theirs}, {theirs}", write=True)
        for document in ARREST, replace(ARREST, genre="new"):
            put(graph, [document], "c")
            assert graph.stats()[["documents", "verbs"]].to_numpy().tolist() == [[1, 3]]
            assert list(graph.documents()) == [document]
        graph.remove("c")
        assert graph.corpora() == []
        assert len(graph.query(f"MATCH {theirs} RETURN 1")) == 2


def test_a_newer_format_is_refused(db):
    with Graph(db) as graph:
        put(graph, [ARREST])
        assert graph.query("MATCH (s:VerbmotifStore) RETURN s.format AS format")["format"].tolist() == [3]
        graph.query("MATCH (s:VerbmotifStore) SET s.format = 4", write=True)
    with pytest.raises(StoreError, match=r"store format 4.*upgrade verbmotif"), Graph(db) as graph:
        graph.stats()


def test_a_missing_parameter_is_an_error(graph):
    put(graph, [ARREST])
    with pytest.raises(QueryError, match=r"needs \$verb"):
        graph.query("MATCH (v:Verb {lemma: $verb}) RETURN '$not' // $either")


def test_a_parameter_holds_64_bits(graph):
    put(graph, [ARREST])
    assert graph.query("RETURN $n AS n", {"n": 2**63 - 1, "unused": 2**63})["n"].tolist() == [2**63 - 1]
    for value in 2**63, [1, -(2**63) - 1], {"k": 2**70}:
        with pytest.raises(QueryError, match=r"\$n has a whole number beyond 64 bits"):
            graph.query("RETURN $n AS n", {"n": value})


def test_a_query_is_one_statement(graph):
    put(graph, [ARREST])
    assert graph.query("RETURN ';' AS text; // ;")["text"].tolist() == [";"]
    with pytest.raises(QueryError, match="one statement"):
        graph.query("RETURN 1; RETURN 2")


def test_a_parameter_that_the_embedded_engine_cannot_take(embedded):
    put(embedded, [ARREST])
    with pytest.raises(QueryError):
        embedded.query("RETURN $mixed", {"mixed": [1, "a"]})


def test_a_replacement_that_stops_halfway_is_finished_by_the_next_reader(embedded, monkeypatch):
    put(embedded, [ARREST])
    nodes, new = node_count(embedded), replace(ARREST, genre="new")
    with monkeypatch.context() as patch:
        patch.setattr(store_of(embedded), "_finish_replacing", lambda first: None)
        put(embedded, [new])
    assert (list(embedded.documents()), node_count(embedded)) == ([new], nodes)


def test_predictions_of_two_models_get_a_warning(embedded, caplog):
    put(embedded, [replace(ARREST, doc_id=name, resolver=name) for name in "ab"])
    verbmotif.count_motifs(embedded, chains="predicted")
    assert "come from 2 models" in caplog.text


def test_a_change_during_a_read_is_noticed(graph):
    put(graph, [ARREST])
    corpus = corpus_of(graph, None)
    put(graph, [replace(ARREST, genre="new")])
    with pytest.raises(StoreError, match="was changed while it was being read"):
        list(corpus.documents())


def test_a_document_that_was_missed_during_a_load_is_noticed(graph):
    put(graph, [ARREST, replace(ARREST, doc_id="other")])
    whole = replace(corpus_of(graph, None), unfinished=True, state=None, whole=None)
    whole.check_unchanged()
    with pytest.raises(StoreError, match="was changed while it was being read"):
        replace(whole, catalog=whole.catalog[:1]).check_unchanged()


def test_a_file_that_is_no_store_is_left_as_it_is(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 1000)
    with pytest.raises(StoreError, match="cannot be opened as a verbmotif store"):
        put(Graph(path), [ARREST])
    assert path.read_text() == "my notes\n" * 1000


def test_the_embedded_store_has_many_readers_or_one_writer(embedded, tmp_path):
    def other(*arguments):
        command = [sys.executable, "-m", "verbmotif", *arguments, "--db", store_of(embedded).name]
        return subprocess.run(command, capture_output=True, text=True)

    put(embedded, [ARREST])
    with store_of(embedded).writing():
        assert "is in use by another program" in other("stats").stderr
    embedded.stats()
    assert other("stats").returncode == 0
    assert "is in use by another program" in other("load", write_files([ARREST], tmp_path / "in")).stderr


def test_writers_of_one_neo4j_leave_whole_documents(empty_neo4j):
    versions = [[replace(document, genre=str(n)) for document in random_stories(6)] for n in range(3)]

    def write(documents):
        with Graph(empty_neo4j) as graph:
            put(graph, documents)

    with Graph(empty_neo4j) as graph:
        put(graph, versions[0])
        nodes = node_count(graph)
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(write, versions[1:]))
        assert by_id(graph.documents()) in [by_id(version) for version in versions[1:]]
        assert node_count(graph) == nodes


def test_a_timeout_is_a_number_of_seconds(graph, db, cli):
    put(graph, [ARREST])
    for timeout in float("inf"), float("nan"), -1, 0, 1e300, 10**400, "5":
        with pytest.raises(QueryError, match="must be a number of seconds"):
            graph.query("RETURN 1", timeout=timeout)
    assert graph.query("RETURN 1 AS n", timeout=10**9)["n"].tolist() == [1]
    assert "for no limit" in cli("query", "RETURN 1", "--db", db, "--timeout", "inf", status=1).stderr
