"""kill -9 and Ctrl-C at seeded moments. `make kills` runs 50 kills on each engine."""

import os
import random
import signal
import time

import brute_force
import pandas as pd
import processes
import pytest
from builders import put, story

from verbmotif import Graph

TASKS = ("load", "replace", "count")
# How long each task takes undisturbed, by engine and way of writing.
SECONDS = {}


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("kills")))


def strike(trial, task, seed, sign, out):
    """Send the signal at a random moment of the task. Returns the command, its exit status and its stderr."""
    before = {"load": None, "replace": trial.old, "count": trial.new}[task]
    command = (
        ("motifs", "count", "--db", trial.db, "--out", out) if task == "count" else trial.load(trial.new)
    )
    key, rng = ("://" in trial.db, os.environ.get("WAY"), task), random.Random(seed)
    if key not in SECONDS:
        trial.reset(before)
        SECONDS[key] = processes.run(*command)
    for _ in range(20):
        trial.reset(before)
        out.unlink(missing_ok=True)
        moment = rng.uniform(0.02, 1) * SECONDS[key]
        with processes.started(*command) as process:
            time.sleep(moment)
            if process.poll() is None:
                os.killpg(process.pid, sign)
            # A command that has printed its result was not struck in time.
            if not process.stdout.read():
                return command, *processes.ended(process)
        SECONDS[key] = moment
    pytest.fail("the command always ended first")


def check_recovery(trial, task, command, out):
    if task == "replace":
        assert trial.stored().keys() == trial.old.documents.keys()
    if task != "count":
        trial.check_finishes()
    else:
        assert not out.exists() or brute_force.rows(pd.read_parquet(out)) == trial.new.motifs
        processes.run(*command)
        assert brute_force.rows(pd.read_parquet(out)) == trial.new.motifs
    assert list(out.parent.glob(".*")) == []


@pytest.mark.slow_on_neo4j
def test_a_kill_loses_and_duplicates_nothing(trial, seed, tmp_path, monkeypatch):
    if seed % 2 == 0 and "://" not in trial.db:
        monkeypatch.setenv("WAY", "copy")
    task, out = TASKS[seed % len(TASKS)], tmp_path / "motifs.parquet"
    command, status, _ = strike(trial, task, seed, signal.SIGKILL, out)
    assert status == -signal.SIGKILL
    check_recovery(trial, task, command, out)


@pytest.mark.slow
def test_a_kill_loses_nothing_of_a_large_store(trial, seed, tmp_path, monkeypatch):
    monkeypatch.setenv("WAY", "stages")
    task, out = TASKS[seed % 2], tmp_path / "motifs.parquet"
    command, status, _ = strike(trial, task, seed, signal.SIGKILL, out)
    assert status == -signal.SIGKILL
    check_recovery(trial, task, command, out)


@pytest.mark.parametrize("task", TASKS[1:])
@pytest.mark.slow_on_neo4j
def test_ctrl_c_ends_tidily(trial, task, tmp_path):
    out = tmp_path / "motifs.parquet"
    command, status, said = strike(trial, task, 1, signal.SIGINT, out)
    assert (status, said.splitlines()[-1]) == (130, "Interrupted: run the command again to finish it.")
    assert list(tmp_path.glob(".*")) == []
    check_recovery(trial, task, command, out)


def test_ctrl_c_stops_an_endless_query(db):
    with Graph(db) as graph:
        put(graph, [story("a", *["go S:x"] * 300)])
    endless = """MATCH (a:Verb), (b:Verb), (c:Verb), (d:Verb), (e:Verb)
                 RETURN sum(a.idx * b.idx * c.idx % (1 + d.idx + e.idx))"""
    with processes.started("query", endless, "--db", db) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert processes.ended(process)[0] == 130
    if "://" in db:
        with Graph(db) as graph:
            processes.wait_until(lambda: len(graph.query("SHOW TRANSACTIONS")) == 1)


def test_a_killed_export_does_not_pass_for_a_corpus(on_ladybug, cli, tmp_path):
    on_ladybug.reset(on_ladybug.new)
    out = tmp_path / "out"
    out.mkdir()
    (out / "README.md").write_text("mine")
    command = "export", "--db", on_ladybug.db, "--out", out
    with processes.started(*command, frozen_after="verbmotif.api.graph.graphml_bytes") as process:
        process.kill()
    assert "no document found" in cli("load", out, status=1).stderr
    processes.run(*command)
    names = {f"{name}.graphml" for name in on_ladybug.new.documents}
    assert {path.name for path in out.iterdir()} == {"README.md", ".verbmotif", *names}
