"""The local server, in a home of its own."""

import json
import stat
from dataclasses import replace

import brute_force
import psutil
import pytest
from builders import awkward_document, put, random_stories, write_files

import verbmotif
from verbmotif import Graph, LocalServer


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_NEO4J_HOME", str(tmp_path / "a (home)"))
    yield LocalServer()
    LocalServer().stop()


@pytest.mark.slow
def test_import_start_status_stop(java_and_maven, server, cli, tmp_path):
    documents = [*random_stories(1), awkward_document()]
    folder = write_files(documents, tmp_path / "in")
    assert cli("neo4j", "status", status=3).stdout == "not running\n"
    assert "26 documents imported" in cli("neo4j", "import", folder, "--corpus", "c").stdout

    uri = cli("neo4j", "start", "--port", 0, "--heap", "512m", "--browser-port", 0).stdout.splitlines()[-1]
    assert cli("neo4j", "start").stdout.strip() == uri
    assert uri in cli("neo4j", "status").stdout
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    java = psutil.Process(json.loads((server.home / "server.json").read_text())["pid"])
    listening = [each.laddr for each in java.net_connections() if each.status == "LISTEN"]
    assert len(listening) == 2
    assert all(address.ip.endswith("127.0.0.1") for address in listening)
    with Graph(uri) as graph:
        assert {d.doc_id: d for d in graph.documents()} == {d.doc_id: d for d in documents}
        assert brute_force.rows(verbmotif.count_motifs(graph)) == brute_force.motifs2(documents)
        assert graph.query("MATCH (v:Verb) RETURN count(v.verbRels) AS n")["n"][0] == 1
        assert len(graph.query("SHOW CONSTRAINTS")) == 2
        put(graph, documents, "loaded")
        query = (
            "MATCH (d {corpus: $corpus})-[r]->(n) RETURN d.name, type(r) AS r, n.idx, n.sentence, n.name, "
            "n.entityType, n.events, n.entity - d.seq * 16777216 ORDER BY d.name, r, n.idx"
        )
        assert graph.query(query, {"corpus": "c"}).equals(graph.query(query, {"corpus": "loaded"}))
        graph.remove("loaded")
        more = write_files([replace(documents[0], doc_id="new")], tmp_path / "more")
        result = graph.load([folder, more], "c")
        assert (result.added, result.unchanged) == (1, 26)
        assert graph.query("MATCH (d:Document) RETURN count(DISTINCT d.seq) AS n")["n"][0] == 27
    assert "needs the server stopped" in cli("neo4j", "import", folder, status=1).stderr

    assert cli("neo4j", "stop").stdout == "stopped\n"
    written = [path for path in server.home.rglob("*") if path.is_file() and path != server.password_file]
    assert server.home / "logs" / "debug.log" in written
    assert [path for path in written if server.password_file.read_bytes() in path.read_bytes()] == []
    assert "is not empty" in cli("neo4j", "import", folder, status=1).stderr
    assert cli("neo4j", "stop").stdout == "not running\n"
