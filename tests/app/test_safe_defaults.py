"""Nothing leaks, and nothing is counted twice, under default settings."""

import os
import socket
import stat
import subprocess
import sys
import threading

import pandas as pd
import pytest
from builders import put, story

import verbmotif
from verbmotif.api.graph import store_of

SECRET, PLAIN = (
    "The xylophonist Quetzalcoatl poisoned the zookeeper. He fled.",
    "A cook burnt the soup. She wept.",
)


@pytest.fixture
def texts(tmp_path, parser, short_reports):
    usual = os.umask(0o022)
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text(SECRET)
    (folder / "b.txt").write_text(PLAIN)
    yield folder
    assert os.umask(usual) == 0o022


def run(cli, *more):
    return cli("run", "texts", "--out", "out", "--workers", 1, *more)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(("name", "given", "withheld"), [("a.txt", 0o600, 0o077), (".", 0o750, 0o007)])
def test_results_are_no_more_open_than_their_input(cli, texts, tmp_path, name, given, withheld):
    (texts / name).chmod(given)
    run(cli)
    cli("events", "--out", "events.csv")
    cli("export", "--out", "exported")
    cli("convert", "texts", "--out", "converted", "--workers", 1)
    made = [path for path in tmp_path.rglob("*") if path.is_file() and texts not in path.parents]
    assert len(made) > 10
    assert [
        path
        for path in made
        if all(mode(own) & withheld for own in (path, *path.parents) if tmp_path in own.parents)
    ] == []
    assert mode(tmp_path / "out" / "report.html") == 0o644 & ~withheld


def test_a_chosen_mode_stays_and_an_open_one_follows_the_input(cli, texts, tmp_path):
    store, report, work = (
        tmp_path / "verbmotif.db",
        tmp_path / "out" / "report.html",
        tmp_path / "out" / "motifs-work",
    )
    run(cli)
    assert [mode(path) for path in (store, store.with_suffix(".db.lock"), report)] == [0o644] * 3
    report.chmod(0o640)
    (texts / "b.txt").write_text(f"{PLAIN} She left.")
    (texts / "b.txt").chmod(0o600)
    run(cli)
    assert [mode(path) for path in (report, store, work)] == [0o640, 0o600, 0o700]


@pytest.mark.parametrize("way", ["remove", "delete", "edit"])
def test_removed_text_is_gone_from_the_store(cli, texts, tmp_path, way):
    def holds_secret():
        return any(b"Quetzalcoatl" in path.read_bytes() for path in tmp_path.glob("it's.db*"))

    def other():
        return (
            cli("events", "--corpus", "other", *db).stdout
            + cli("query", "MATCH (n:Own) RETURN n.name", *db).stdout
        )

    db = "--db", "it's.db"
    run(cli, *db)
    cli("load", texts / "b.txt", "--corpus", "other", "--workers", 1, *db)
    cli("query", "--write", "CREATE NODE TABLE Own(name STRING PRIMARY KEY)", *db)
    cli("query", "--write", "CREATE (:Own {name: 'mine'})", *db)
    before = other()
    assert holds_secret() and "mine" in before
    (texts / "a.txt").unlink() if way == "delete" else (texts / "a.txt").write_text("Somebody fled.")
    cli("remove", "--yes", "--corpus", "texts", *db) if way == "remove" else run(cli, *db)
    assert not holds_secret() and other() == before
    (texts / "a.txt").write_text(SECRET)
    run(cli, *db)
    assert "poison" in cli("events", "--corpus", "texts", *db).stdout


def test_copies_of_a_text_count_once_under_the_first_id(cli, texts, tmp_path):
    def documents(folder):
        return pd.read_parquet(tmp_path / folder / "motifs2.parquet")["documents"].max()

    (texts / "A copy.txt").write_bytes(f"{SECRET}\r\n".encode("utf-16"))
    batch = "motifs", "batch", "texts", "--resolve", "--out", "counts", "--workers", 1
    for said in run(cli).stderr, cli(*batch).stderr:
        assert "a is a copy of A copy" in said
    assert (documents("out"), documents("counts")) == (1, 1)
    for command in (batch, ("run", "texts", "--out", "out")):
        cli(*command, "--keep-duplicates")
    run(cli)
    assert (documents("out"), documents("counts")) == (2, 2)


def test_a_name_that_the_console_lacks_is_printed(embedded, tmp_path):
    put(embedded, [story("Łucja", "walk S:Łucja")])
    embedded.close()
    command = [sys.executable, "-m", "verbmotif", "events", "--db", tmp_path / "embedded.db", "--format"]
    table, data = (
        subprocess.check_output([*command, kind], env=os.environ | {"PYTHONIOENCODING": "cp1252"})
        for kind in ("table", "csv")
    )
    assert b"\\u0141ucja" in table and "Łucja".encode() in data


@pytest.mark.parametrize("may_read_lock", [True, False])
def test_a_reader_without_write_access_never_reads_beside_a_writer(
    embedded, tmp_path, monkeypatch, may_read_lock
):
    put(embedded, [story("a", "walk S:he")])
    embedded.close()
    access, path = os.access, tmp_path / "embedded.db"

    def as_colleague(own, how):
        return how == os.R_OK and may_read_lock and access(own, how)

    with verbmotif.Graph(path) as reader:
        with monkeypatch.context() as patch:
            patch.setattr(os, "access", as_colleague)
            assert reader.stats()["documents"].tolist() == [1]
        if may_read_lock:
            with pytest.raises(verbmotif.StoreError, match="in use"):
                put(embedded, [story("b", "walk S:he")])
        else:
            put(embedded, [story("b", "walk S:he")])
            with pytest.raises(verbmotif.StoreError, match="in use"):
                reader.query("MATCH (d:Document) RETURN count(*)")
    if may_read_lock:
        with store_of(embedded).writing(), verbmotif.Graph(path) as reader:
            monkeypatch.setattr(os, "access", as_colleague)
            with pytest.raises(verbmotif.StoreError, match="in use"):
                reader.stats()


def test_neo4j_4_is_told_to_upgrade():
    """The server here speaks just enough of Bolt 4.4 to say its name."""
    hello = b"\xb1\x70\xa1\x86server\x8cNeo4j/4.4.40"

    def serve():
        for _ in range(2):
            with server.accept()[0] as client:
                client.recv(20)
                client.sendall(b"\0\0\4\4")
                if client.recv(4096):
                    client.sendall(len(hello).to_bytes(2) + hello + b"\0\0")
                    client.recv(4096)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(verbmotif.StoreError, match=r"Neo4j/4\.4\.40.*upgrade the server"):
            verbmotif.Graph(f"bolt://127.0.0.1:{server.getsockname()[1]}")
