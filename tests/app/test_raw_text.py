"""From text without annotation to motif tables, by every route."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import brute_force
import pandas as pd
import processes
import pytest
from lives import TEXTS, tables, write_texts

import verbmotif
from verbmotif.api.learning.models import as_model
from verbmotif.loaders.pipeline import running, steps

pytestmark = pytest.mark.usefixtures("parser")

ROOT = Path(__file__).parents[2]


def trees(out):
    return {path.name: path.stat().st_mtime_ns for path in out.glob("motifs-work/parses-*")}


@pytest.fixture(scope="module")
def counted(parser, tmp_path_factory):
    """The texts, and a batch run over them."""
    root = tmp_path_factory.mktemp("raw")
    result = verbmotif.batch_motifs(write_texts(root / "texts"), root / "out", resolve=True, workers=1)
    assert (result.documents, result.failures) == (len(TEXTS), [])
    assert pd.read_parquet(root / "out" / "motifs2.parquet")["linked"].sum() >= len(TEXTS)
    return root / "texts", root / "out"


@pytest.fixture
def no_parsing(monkeypatch):
    def parse_passage(*_):
        raise AssertionError("a text was parsed again")

    return lambda: monkeypatch.setattr(steps, "parse_passage", parse_passage)


@pytest.mark.slow_on_neo4j
def test_a_store_loads_the_kept_work_and_counts_the_same(counted, graph):
    _, out = counted
    assert graph.load(out).added == len(TEXTS)
    assert [brute_force.rows(verbmotif.count_motifs(graph, order=order)) for order in (2, 3)] == tables(out)


def test_resolving_into_a_store_gives_the_documents_of_a_batch_run(counted, embedded):
    texts, out = counted
    verbmotif.resolve(embedded, inputs=texts, store=True)
    assert list(embedded.documents()) == list(verbmotif.read(out))


def test_other_settings_models_and_places_need_no_parsing(counted, tmp_path, no_parsing):
    texts, out = (shutil.copytree(folder, tmp_path / folder.name) for folder in counted)
    no_parsing()
    other = ROOT / "tests" / "compatibility" / "format1" / "thesis-small.zip"
    for settings in {"window": 1}, {"min_probability": 0.99}, {"model": other}:
        result = verbmotif.batch_motifs(texts, out, resolve=True, workers=1, **settings)
        assert result.shards_reused == result.shards
        assert tables(out) != tables(counted[1])


def test_one_archive_is_shared_out_and_a_new_text_costs_only_itself(counted, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "BUNDLE_CHARACTERS", 1)
    archive, out = shutil.make_archive(tmp_path / "texts", "gztar", counted[0]), tmp_path / "out"
    assert verbmotif.batch_motifs(archive, out, resolve=True, workers=1).shards == len(TEXTS)
    assert tables(out) == tables(counted[1])
    more = write_texts(tmp_path / "more", {"first": "A dog barked. It ran away.", **TEXTS})
    result = verbmotif.batch_motifs(more, out, resolve=True, workers=1)
    assert (result.shards, result.shards_reused) == (len(TEXTS) + 1, len(TEXTS))


@pytest.mark.slow
def test_a_killed_run_goes_on_with_a_cluster(counted, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    command = "motifs", "batch", counted[0], "--resolve", "--out", tmp_path, "--workers", 1
    with processes.started(*command, frozen_after="verbmotif.support.cache.Rows.note") as process:
        process.kill()
    parsed = trees(tmp_path)
    assert parsed and not list(tmp_path.glob("*.parquet"))
    settings = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster:
        verbmotif.batch_motifs(counted[0], tmp_path, resolve=True, scheduler=cluster.scheduler_address)
        assert (tables(tmp_path), trees(tmp_path)) == (tables(counted[1]), parsed)
        verbmotif.batch_motifs(
            counted[0], tmp_path / "new", resolve=True, scheduler=cluster.scheduler_address
        )
    assert tables(tmp_path / "new") == tables(counted[1])


def test_a_bad_file_is_named_and_costs_only_itself(counted, cli, tmp_path):
    texts = write_texts(
        tmp_path / "texts", TEXTS | {"german": "Der Hund ist nicht mit dem Kind auf der Wiese."}
    )
    (texts / "bytes.txt").write_bytes(b"He came.\nShe l\x81ft.")
    said = cli("run", texts, "--out", "out", "--workers", 1, status=1).stderr
    assert "bytes.txt:2" in said and "german.txt:1: the words are not English" in said
    assert tables(tmp_path / "out") == tables(counted[1])
    stats = json.loads(cli("stats", "--format", "json").stdout)
    assert stats["corpora"][0]["corpus"] == "texts" and stats["predicted_edges"] > stats["edges"] == 0
    assert "charge" in cli("query", "what-next", "--param", "verb=arrest", "--param", "role=D").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("motifs batch {} --out o", "--resolve"),
        ("motifs batch {} --out o --model m.zip", "add --resolve"),
        ("motifs batch {} --out o --resolve --spacy-model xx_none --workers 1", "spacy download xx_none"),
        ("run {} --out o --spacy-model xx_none", "spacy download xx_none"),
        ("run {0} --test {0} --out o", "has no annotation"),
    ],
)
def test_what_is_missing_is_said_before_any_parsing(counted, cli, no_parsing, command, message):
    no_parsing()
    assert message in cli(*command.format(counted[0]).split(), status=1).stderr


def test_the_bundled_model_is_small_and_has_no_motif_feature_and_no_sentence(shared_data):
    path, model = ROOT / "learning" / "resolver" / "data" / "bundled.zip", as_model(None)
    assert path.stat().st_size <= 5_000_000
    assert model.fingerprint in path.with_name("README.md").read_text()
    assert not model.importance["feature"].str.contains("Motif|Triple").any()
    with zipfile.ZipFile(path) as archive:
        held = b" ".join(map(archive.read, archive.namelist())).lower()
    lines = [
        line
        for document in verbmotif.read(shared_data / "ontogum" / "train" / "GUM_bio_galois.conllu")
        for line in document.text.split("\n")
    ]
    long = [line.lower().encode() for line in lines if line.count(" ") >= 4]
    assert long and not [line for line in long if line in held]


def test_the_readme_turns_texts_into_a_report_from_a_wheel(counted, tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "tests", "build", "*-demo")
    )
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", source], check=True)
    write_texts(tmp_path / "texts")
    first_block = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    commands = [
        shlex.split(line, comments=True) for line in first_block.splitlines() if line.startswith("verbmotif")
    ]
    program = "import sys, verbmotif.cli as cli; assert cli.__file__.startswith(sys.path[1]); cli.main()"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    for command in commands:
        subprocess.run(
            [sys.executable, "-c", program, *command[1:]], cwd=tmp_path, env=environment, check=True
        )
    assert "arrest" in (tmp_path / "out" / "report.html").read_text()
    assert tables(tmp_path / "out") == tables(counted[1])


def test_run_keeps_the_chains_that_another_system_gave(cli, tmp_path):
    text = "Dogs barked. Cats left."
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": text, "clusters": [[[0, 4], [13, 17]]]}))
    cli("run", "a.jsonl", "--out", "out", "--workers", 1)
    assert pd.read_parquet("out/motifs2.parquet")["links_SS"].tolist() == [1]
    cli("motifs", "batch", "a.jsonl", "--resolve", "--out", "out", "--workers", 1)
    assert pd.read_parquet("out/motifs2.parquet")["links_SS"].tolist() == [0]
