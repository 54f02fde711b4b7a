"""The local server, in a home of its own."""

import json
import socket
import stat
from dataclasses import replace

import brute_force
import psutil
import pytest
from builders import awkward_document, random_stories, write_files

import verbmotif
from verbmotif import Graph, LocalServer


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_NEO4J_HOME", str(tmp_path / "a (home)"))
    yield LocalServer()
    LocalServer().stop()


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
        more = write_files([replace(documents[0], doc_id="new")], tmp_path / "more")
        result = graph.load([folder, more], "c")
        assert (result.added, result.unchanged) == (1, 26)
        assert graph.query("MATCH (d:Document) RETURN count(DISTINCT d.seq) AS n")["n"][0] == 27
    assert "needs the server stopped" in cli("neo4j", "import", folder, status=1).stderr

    assert cli("neo4j", "stop").stdout == "stopped\n"
    assert "no Neo4j server answers" in cli("stats", "--db", uri, status=1).stderr
    assert "is not empty" in cli("neo4j", "import", folder, status=1).stderr
    assert cli("neo4j", "stop").stdout == "not running\n"


def test_a_port_in_use_names_the_option(server, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("neo4j", "start", "--port", taken.getsockname()[1], status=1)
    assert "choose another with --port" in result.stderr


def test_missing_java_is_named(server, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert "install Java 17 or 21" in cli("neo4j", "start", "--port", 0, status=1).stderr


def test_missing_maven_is_named(monkeypatch, tmp_path):
    from verbmotif.graph.maven import jars

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(verbmotif.VerbmotifError, match="Maven is needed"):
        jars("org.neo4j:neo4j:5.26.30")


def test_a_wrong_password_is_named_and_not_shown(neo4j_uri, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    result = cli("stats", "--db", neo4j_uri, status=1)
    assert "set NEO4J_USERNAME and NEO4J_PASSWORD" in result.stderr
    assert "not-the-password" not in result.output
    inline = neo4j_uri.replace("://", "://neo4j:not-the-password@")
    assert "not-the-password" not in cli("stats", "--db", inline, status=1).output
