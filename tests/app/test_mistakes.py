"""Likely mistakes: each ends with its exit status and one line that names the fix."""

import json
import socket
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from builders import random_stories, story, write_files

import verbmotif
from verbmotif.graph.neo4j.errors import check_version

PASSWORD = "not-the-password"


@pytest.fixture
def refusal(cli):
    def run(*arguments, status=1):
        result = cli(*arguments, status=status)
        assert result.stdout == ""
        (error,) = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
        assert result.stderr.endswith(f"{error}\n")
        assert PASSWORD not in result.stderr
        return error

    return run


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_NEO4J_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def unused_port():
    """Bound and not listening, so that nobody else can be there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The flag for a store with the corpora train and dev, and a model trained on the first."""
    folder = tmp_path_factory.mktemp("trained")
    with verbmotif.Graph(folder / "store.db") as graph:
        for seed, corpus in enumerate(("train", "dev")):
            graph.load(write_files(random_stories(seed, 8), folder / corpus), corpus)
        verbmotif.train(graph, "train", preset="thesis-small").save(folder / "model.zip")
    return f"--db={folder / 'store.db'}", folder / "model.zip"


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_no_server_is_running(refusal, unused_port, scheme):
    said = refusal("stats", "--db", f"{scheme}://127.0.0.1:{unused_port}")
    assert "no Neo4j server answers" in said
    assert "`verbmotif neo4j start`" in said


def test_the_address_is_a_web_servers(refusal):
    class Web(BaseHTTPRequestHandler):
        def handle(self):
            self.request.recv(20)
            self.wfile.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with HTTPServer(("127.0.0.1", 0), Web) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert "correct --db" in refusal("stats", "--db", f"bolt://127.0.0.1:{server.server_port}")


@pytest.mark.parametrize(
    ("address", "fix"),
    [
        ("127.0.0.1:{port}", "write it as bolt://HOST:7687"),
        ("http://127.0.0.1:{port}", "such as bolt://localhost:7687"),
        ("bolt://neo4j:{password}@127.0.0.1:{port}", "set NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("neo4j://127.0.0.1:{port}?password={password}", "set NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("neo4j:{password}@127.0.0.1:{port}", "write it as bolt://HOST:7687"),
    ],
)
def test_a_misshapen_address(refusal, tmp_path, unused_port, address, fix):
    assert fix in refusal("load", ".", "--db", address.format(port=unused_port, password=PASSWORD))
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_password(neo4j_uri, refusal, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
    assert "refused the login: set NEO4J_USERNAME and NEO4J_PASSWORD" in refusal("stats", "--db", neo4j_uri)


def test_an_old_server_is_told_from_a_new_one():
    for agent in "Neo4j/5.23.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0":
        check_version("bolt://server", agent)
    with pytest.raises(verbmotif.StoreError, match=r"runs Neo4j/5\.9\.0.*needs 5\.23 or later"):
        check_version("bolt://server", "Neo4j/5.9.0")


def test_no_store_no_input_and_an_empty_store(cli, refusal, tmp_path):
    assert "run `verbmotif load`, or name one with --db" in refusal("stats")
    assert "name a file with --db" in refusal("stats", "--db", ".")
    assert "nowhere: no such file or folder" in refusal("load", "nowhere")
    (tmp_path / "empty").mkdir()
    assert "empty: no document found" in cli("load", "empty", status=1).stderr
    assert "is empty: run `verbmotif load` first" in refusal("stats")


def test_a_misspelt_missing_or_impossible_corpus(trained, refusal):
    db, _ = trained
    assert "did you mean --corpus train?" in refusal("stats", db, "--corpus", "trian")
    assert "--corpus can be dev, train" in refusal("remove", db, "--corpus", "gigaword", "--yes")
    assert "dev, train: choose one with --corpus" in refusal("motifs", "count", db, "--out", "m.csv")
    assert "no slash" in refusal("load", ".", db, "--corpus", "a/b")


def test_nothing_to_count_or_learn_from(cli, refusal, tmp_path):
    folder = write_files([story("a", "come S:he", "go S:she")], tmp_path / "in")
    cli("load", folder, "--not-annotated")
    assert "motifs batch --resolve" in refusal("motifs", "count", "--out", "m.csv")
    cli("load", folder)
    said = refusal("train", "--model", "m.zip")
    assert "0 positive pairs among 1" in said
    assert "load more documents, or widen --window" in said


def test_an_output_that_cannot_be_written_is_refused_before_the_work(refusal, tmp_path):
    (tmp_path / "file").touch()
    assert "file: File exists" in refusal("train", "--model", "file/m.zip")


def test_a_table_of_an_unknown_kind(trained, refusal):
    count = "motifs", "count", trained[0], "--corpus", "dev"
    assert ".csv, .tsv or .parquet" in refusal(*count, "--out", "m.xlsx")


@pytest.mark.parametrize("window", [0, 51])
def test_a_window_beyond_the_limit(trained, refusal, window):
    assert "1<=x<=50" in refusal("motifs", "count", "--window", window, "--out", "m.csv", status=2)
    with pytest.raises(verbmotif.VerbmotifError, match="must be from 1 to 50"):
        verbmotif.batch_motifs([], "out", window=window)


@pytest.mark.parametrize(
    ("module", "command", "extra"),
    [
        ("ladybug._lbug", ["stats"], "OpenSSL 3"),
        ("distributed", ["motifs", "batch", "a.txt", "--out", "out", "--scheduler", "unused"], "[cluster]"),
    ],
)
def test_a_missing_extra(tmp_path, module, command, extra):
    (tmp_path / "a.txt").write_text("She came.")
    script = f"import sys; sys.modules[{module!r}] = None; from verbmotif.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, *command], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, extra in done.stderr, "Traceback" in done.stderr) == (1, True, False), (
        done.stderr
    )


def test_missing_or_unfit_java_and_missing_maven(own_home, refusal, monkeypatch, tmp_path):
    start = "neo4j", "start", "--port", 0
    for name in "JAVA_HOME", "PATH", "XDG_CACHE_HOME":
        monkeypatch.setenv(name, str(tmp_path))
    assert "install Java 17 or 21" in refusal(*start)
    java = tmp_path / "bin" / "java"
    java.parent.mkdir()
    java.touch(mode=0o700)
    for version, fix in (25, "set JAVA_HOME to Java 17 or 21"), (17, "install it so that `mvn` is on PATH"):
        java.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}.0.1\"' >&2\n")
        assert fix in refusal(*start)


def test_a_port_in_use(own_home, refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --port" in refusal("neo4j", "start", "--port", taken.getsockname()[1])


@pytest.mark.parametrize("command", [["start", "--port", 0], ["import", "."]])
def test_the_home_of_another_neo4j_is_left_alone(own_home, refusal, command):
    (own_home / "conf").mkdir(parents=True)
    (own_home / "conf" / "neo4j.conf").write_text("theirs")
    assert "set VERBMOTIF_NEO4J_HOME to a new folder" in refusal("neo4j", *command)
    assert [path.read_text() for path in own_home.rglob("*") if path.is_file()] == ["theirs"]


@pytest.mark.parametrize("command", [["evaluate"], ["resolve", "--out", "out"]])
def test_a_model_with_other_features(trained, cli, refusal, command):
    db, model = trained
    use = *command, db, "--corpus", "dev", "--model"
    with zipfile.ZipFile(model) as old, zipfile.ZipFile("other.zip", "w") as new:
        first = json.dumps(json.loads(old.read("model.json"))["encoder"]["columns"][0]).encode()
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(first, b'"Rhyme"'))
    assert "such as 'Rhyme': upgrade verbmotif, or train the model again" in refusal(*use, "other.zip")
    cli(*use, model)


def test_a_background_table_with_another_window(trained, cli, refusal):
    cli("motifs", "count", trained[0], "--corpus", "dev", "--window", 3, "--out", "narrow.parquet")
    train = "train", trained[0], "--corpus", "train", "--model", "m.zip"
    assert "count it with --window 6" in refusal(*train, "--motifs", "narrow.parquet")


def test_a_missing_model_and_a_model_scored_on_its_training_data(trained, refusal):
    db, model = trained
    assert "make one with `verbmotif train`" in refusal("evaluate", db, "--model", "none.zip")
    assert "score documents that it has not seen" in refusal(
        "evaluate", db, "--corpus", "train", "--model", model
    )
