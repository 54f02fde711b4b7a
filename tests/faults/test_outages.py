"""A full disk, and a Neo4j that goes away."""

import json
import resource
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import brute_force
import pandas as pd
import processes
import psutil
import pytest

from verbmotif import LocalServer

FIX = "free some disk space, and run this again"


def starved(*command, largest_file):
    with processes.started(*command, largest_file=largest_file) as process:
        return processes.ended(process)


@pytest.mark.parametrize("share", [0.0006, 0.7])
def test_a_full_disk_during_a_load(on_ladybug, share):
    trial = on_ladybug
    processes.run(*trial.load(trial.new))
    room = int(Path(trial.db).stat().st_size * share)
    trial.reset()
    status, said = starved(*trial.load(trial.new), largest_file=room)
    assert (status, FIX in said) == (1, True), said
    trial.check_finishes()


def test_a_full_disk_during_a_replacement(on_ladybug):
    trial = on_ladybug
    trial.reset(trial.old)
    status, said = starved(*trial.load(trial.new), largest_file=Path(trial.db).stat().st_size + 100_000)
    assert (status, FIX in said) == (1, True), said
    assert trial.stored().keys() == trial.old.documents.keys()
    trial.check_finishes()


@pytest.mark.parametrize(("name", "room"), [("motifs.parquet", 2_000), ("motifs.csv", 200_000)])
def test_a_full_disk_leaves_the_old_table(trial, tmp_path, name, room):
    trial.reset(trial.new)
    out = tmp_path / "out" / name
    out.parent.mkdir()
    out.write_text("the old table")
    status, said = starved("motifs", "count", "--db", trial.db, "--out", out, largest_file=room)
    assert (status, FIX in said, str(out.parent) in said) == (1, True, True), said
    assert {path: path.read_text() for path in out.parent.iterdir()} == {out: "the old table"}


def test_a_full_disk_in_a_batch_run(versions, tmp_path):
    command = "motifs", "batch", versions[1].folder, "--out", tmp_path, "--workers", 1
    status, said = starved(*command, largest_file=10_000)
    assert (status, FIX in said) == (1, True), said
    assert list(tmp_path.glob("*.parquet")) == []
    processes.run(*command)
    assert brute_force.rows(pd.read_parquet(tmp_path / "motifs2.parquet")) == versions[1].motifs


@pytest.mark.parametrize("outage", ["stopped", "killed", "full disk"])
@pytest.mark.slow
def test_neo4j_fails_during_a_load(on_neo4j, outage):
    trial, server = on_neo4j, LocalServer()
    java = psutil.Process(json.loads((server.home / "server.json").read_text())["pid"])
    try:
        with processes.started(*trial.load(trial.new), frozen_after=processes.NEO4J_WRITE) as process:
            if outage == "stopped":
                server.stop()
            elif outage == "killed":
                java.kill()
                java.wait()
            else:
                java.rlimit(resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
            psutil.Process(process.pid).resume()
            status, said = processes.ended(process)
    finally:
        # After a failed write, Neo4j refuses even to shut down.
        with suppress(psutil.NoSuchProcess):
            java.kill()
            java.wait()
        server.start(port=urlsplit(trial.db).port, heap="1g", page_cache="256m")
    fix = "free disk space, restart it" if outage == "full disk" else "has stopped answering: start it"
    assert (status, fix in said, "CONNECTION" in said) == (1, True, False), said
    assert 0 < len(trial.stored()) < len(trial.new.documents)
    trial.check_finishes()


def test_a_full_disk_in_a_conversion(versions, tmp_path):
    status, said = starved("convert", versions[0].folder, "--out", tmp_path, largest_file=10_000)
    assert (status, FIX in said) == (1, True), said
    assert list(tmp_path.iterdir()) == []
