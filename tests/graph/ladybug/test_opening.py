"""The embedded store on a cluster's node, and in a file that is empty."""

import resource
import subprocess
import sys

import brute_force
import pandas as pd
import pytest
from builders import put, random_stories, write_files

from verbmotif import Graph, StoreError
from verbmotif.graph.ladybug import engine


def limited(*arguments):
    """A command under `ulimit -v` of 4 GB."""
    return subprocess.run(
        [sys.executable, "-m", "verbmotif", *map(str, arguments)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
        capture_output=True,
        text=True,
    )


def test_a_limit_on_address_space(tmp_path, monkeypatch):
    documents, db, out = random_stories(1), f"--db={tmp_path}/test.db", tmp_path / "motifs.parquet"
    for command in [
        ("load", write_files(documents, tmp_path / "in")),
        ("stats",),
        ("motifs", "count", "--order", 3, "--out", out),
    ]:
        done = limited(*command, db)
        assert done.returncode == 0, done.stderr
    assert brute_force.rows(pd.read_parquet(out)) == brute_force.motifs3(documents)
    monkeypatch.setenv("VERBMOTIF_BUFFER_MB", "8000")
    assert "ulimit -v" in limited("stats", db).stderr


def test_a_store_that_outgrows_the_limit_opens_with_a_higher_one(embedded, monkeypatch):
    documents = random_stories(1)
    put(embedded, documents)
    embedded.query("CREATE NODE TABLE Filler(key SERIAL PRIMARY KEY, text STRING)", write=True)
    fill = "UNWIND range($i, $i + 99) AS n CREATE (:Filler {text: concat(cast(n AS STRING), repeat('ab', 40000))})"
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="ulimit -v"):
        patch.setattr(engine, "free_address_space", lambda: 500 << 20)
        for i in range(0, 2000, 100):
            embedded.query(fill, {"i": i}, write=True)
    assert list(embedded.documents()) == documents


def test_an_empty_file_is_no_store(tmp_path):
    path = tmp_path / "empty.db"
    path.touch()
    for use in Graph.stats, lambda graph: put(graph, random_stories(1)):
        with pytest.raises(StoreError, match="is an empty file, and no store: delete it"):
            use(Graph(path))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"")
