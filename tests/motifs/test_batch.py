import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import brute_force
import generator
import pandas as pd
import processes
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from brute_force import rows
from builders import random_stories, story, write_files
from reader_samples import ACE_ENTITIES, ACE_TEXT, ace

import verbmotif
from verbmotif import VerbmotifError, batch_motifs
from verbmotif.loaders.batch_folder import BatchFolder
from verbmotif.loaders.pipeline import running
from verbmotif.motifs.table import MotifTable
from verbmotif.support import workers as batch_workers

DOCUMENTS = [document for document in random_stories(1, 40) if len(document.verbs) > 2]


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(running, "BUNDLE_CHARACTERS", 1200)
    monkeypatch.setattr(BatchFolder, "verbs_per_read", 150)


@pytest.fixture
def folder(tmp_path, small_steps):
    return write_files(DOCUMENTS, tmp_path / "in")


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """A corpus large enough to interrupt, and its tables from an undisturbed run."""
    root = tmp_path_factory.mktemp("generated")
    generator.write_corpus(root / "in", 6_000)
    batch_motifs(root / "in", root / "out", workers=1)
    return root / "in", tables(root / "out")


def tables(out):
    return [pd.read_parquet(out / f"motifs{order}.parquet") for order in (2, 3)]


def assert_counts(out, documents, **settings):
    pairs, triples = tables(out)
    assert rows(pairs) == brute_force.motifs2(documents, **settings)
    assert rows(triples) == brute_force.motifs3(documents, **settings)


def assert_identical(found, expected):
    for one, other in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(one, other)


def wait_for_bundles(out, count, process):
    processes.wait_until(lambda: len(list(out.glob("motifs-work/*.parquet"))) >= count, process)


@pytest.mark.parametrize(
    "settings",
    [{}, {"relation": "entity", "window": 3, "skip_participants": True, "particles": True}],
    ids=str,
)
def test_files_give_the_brute_force_counts(folder, tmp_path, settings):
    assert batch_motifs(folder, tmp_path / "out", workers=1, **settings).shards > 3
    assert_counts(tmp_path / "out", DOCUMENTS, **settings)


def test_files_and_the_graph_give_identical_tables(graph, folder, tmp_path):
    batch_motifs(folder, tmp_path / "out", workers=2)
    graph.load(folder)
    assert_identical(
        tables(tmp_path / "out"), [verbmotif.count_motifs(graph, order=order) for order in (2, 3)]
    )


def test_the_generators_two_formats_give_identical_tables(generated, tmp_path):
    generator.write_corpus(tmp_path / "in", 6_000, form="agiga", compress=True)
    assert batch_motifs(tmp_path / "in", tmp_path / "out").verbs == 6_000
    assert_identical(tables(tmp_path / "out"), generated[1])


@pytest.mark.filterwarnings("ignore:.*several ports of one role")
def test_changed_inputs_and_settings_are_noticed(folder, tmp_path):
    out = tmp_path / "out"
    shards = batch_motifs(folder, out, workers=1).shards
    assert batch_motifs(folder, out, workers=1, window=2).shards_reused == shards
    assert_counts(out, DOCUMENTS, window=2)

    # The same size and the same time of modification.
    path = next(path for path in sorted(folder.iterdir()) if b">see<" in path.read_bytes())
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b">see<", b">saw<"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert batch_motifs(folder, out, workers=1).shards_reused == shards - 1
    assert_counts(out, list(verbmotif.read(folder)))

    path.unlink()
    assert batch_motifs(folder, out, workers=1, particles=True).shards_reused == shards - 1
    assert_counts(out, list(verbmotif.read(folder)), particles=True)


def test_min_count_applies_after_the_merge(folder, tmp_path):
    batch_motifs(folder, tmp_path / "out", workers=1, min_count=3)
    assert rows(tables(tmp_path / "out")[0]) == [row for row in brute_force.motifs2(DOCUMENTS) if row[4] >= 3]


def test_duplicates_and_unannotated_documents(folder, tmp_path):
    copy = replace(DOCUMENTS[0], doc_id="the same story again")
    write_files([copy, story("bare", "see S:x", "go S:x", annotated=False), DOCUMENTS[1]], folder / "z")
    result = batch_motifs(folder, tmp_path / "out", workers=1)
    assert (result.duplicates, result.left_out, result.failures) == (1, 1, [])
    assert any("counts once" in warning for warning in result.warnings)
    assert_counts(tmp_path / "out", [*DOCUMENTS, copy])
    batch_motifs(folder, tmp_path / "out", workers=1, drop_duplicates=True)
    assert_counts(tmp_path / "out", DOCUMENTS)


def test_unreadable_files_are_listed_and_other_files_left_alone(folder, cli, tmp_path):
    (folder / "broken.graphml").write_text("<graphml>\n<graph>")
    kept = tmp_path / "out" / "motifs-work"
    kept.mkdir(parents=True)
    (kept / "mine.parquet").write_text("mine")
    for _ in range(2):
        assert (
            "broken.graphml:2: not well-formed"
            in cli("motifs", "batch", folder, "--out", "out", "--workers", 1, status=1).stderr
        )
    assert "broken.graphml:2" in (kept / "unreadable.txt").read_text()
    assert (kept / "mine.parquet").exists()
    assert_counts(tmp_path / "out", DOCUMENTS)


def test_tables_of_separate_runs_merge(cli, tmp_path):
    for name, documents in {"a": DOCUMENTS[:9], "b": DOCUMENTS[9:]}.items():
        batch_motifs(write_files(documents, tmp_path / name), tmp_path / f"{name}-out", workers=1)
    for order in (2, 3):
        name = f"motifs{order}.parquet"
        cli("motifs", "merge", f"a-out/{name}", f"b-out/{name}", "--out", f"all/{name}")
    assert_counts(tmp_path / "all", DOCUMENTS)
    assert len(MotifTable.open(tmp_path / "all" / "motifs2.parquet").stamp.fingerprints) == len(DOCUMENTS)

    def refusal(other):
        return cli("motifs", "merge", "a-out/motifs2.parquet", other, "--out", "x.csv", status=1).stderr

    assert "would count twice" in refusal("all/motifs2.parquet")
    assert "has order 3" in refusal("b-out/motifs3.parquet")
    assert "not a motif table" in refusal(next((tmp_path / "a").iterdir()))
    for setting, message in ({"window": 2}, "has window 2"), ({"min_count": 2}, "lost its rare motifs"):
        batch_motifs(tmp_path / "b", tmp_path / "b-out", workers=1, **setting)
        assert message in refusal("b-out/motifs2.parquet")


def test_a_table_of_a_newer_format_is_refused(tmp_path):
    table = pa.table({"a": [1]})
    pq.write_table(table.replace_schema_metadata({"verbmotif": '{"format": 99}'}), tmp_path / "new.parquet")
    with pytest.raises(VerbmotifError, match=r"format 99.*upgrade verbmotif"):
        MotifTable.open(tmp_path / "new.parquet")


def test_a_killed_run_resumes(generated, cli, tmp_path):
    folder, expected = generated
    command = "motifs", "batch", folder, "--out", tmp_path, "--workers", 2
    with processes.started(*command) as process:
        wait_for_bundles(tmp_path, 5, process)
        process.kill()
    assert not list(tmp_path.glob("*.parquet"))
    said = cli(*command).stdout
    assert int(said.splitlines()[1].split()[0]) >= 5
    assert_identical(tables(tmp_path), expected)


def test_a_cluster_that_loses_a_worker_gives_identical_tables(generated, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    folder, expected = generated
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        workers = [
            subprocess.Popen([*worker, "--nthreads=1", "--no-nanny", "--no-dashboard"]) for _ in range(2)
        ]
        try:
            cluster.wait_for_workers(2, timeout=120)
            with processes.started(
                "motifs", "batch", folder, "--out", tmp_path, "--scheduler", address
            ) as process:
                wait_for_bundles(tmp_path, 5, process)
                workers[0].kill()
                assert not list(tmp_path.glob("*.parquet"))
                assert processes.ended(process)[0] == 0
            assert len(cluster.scheduler.workers) == 1
        finally:
            for each in workers:
                each.kill()
                each.wait()
    assert_identical(tables(tmp_path), expected)


def test_a_cluster_that_is_unfit_or_goes_away_is_named(folder, tmp_path, monkeypatch, caplog):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    settings = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    caplog.set_level("INFO", "verbmotif")
    with distributed.LocalCluster(**settings) as cluster:
        address = cluster.scheduler_address
        with (
            monkeypatch.context() as patch,
            pytest.raises(VerbmotifError, match="install 99 on all machines"),
        ):
            patch.setattr(batch_workers, "version", lambda name: "99")
            batch_motifs(folder, tmp_path / "out", scheduler=address)
    with distributed.LocalCluster(**settings | {"n_workers": 0}) as cluster, ThreadPoolExecutor(1) as thread:
        run = thread.submit(batch_motifs, folder, tmp_path / "out", scheduler=cluster.scheduler_address)
        processes.wait_until(lambda: cluster.scheduler.tasks)
        cluster.close()
        with pytest.raises(VerbmotifError, match="run this again to go on"):
            run.result(processes.PATIENCE)
    assert "waiting for workers" in caplog.text


def test_an_edited_ace_text_is_read_again(parser, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.apf.xml").write_text(ace(ACE_TEXT, ACE_ENTITIES))
    for verb, lemma in ("thanked", "thank"), ("praised", "praise"):
        (tmp_path / "in" / "a.sgm").write_text(ACE_TEXT.replace("thanked", verb))
        batch_motifs(tmp_path / "in", tmp_path / "out", workers=1)
        assert tables(tmp_path / "out")[0]["lemma_b"].tolist() == [lemma]


def test_a_tally_is_summed_over_the_shards(folder, tmp_path):
    result = batch_motifs(folder, tmp_path / "out", workers=1, arguments="propagated")
    (tally,) = [warning for warning in result.warnings if "basic arguments" in warning]
    assert result.shards > 1 and tally.startswith(f"{len(DOCUMENTS)} GraphML")


@pytest.mark.parametrize(
    "change", [{"annotated": False}, {"genre": "other"}, {"arguments": "propagated"}, {}]
)
def test_every_command_takes_the_same_of_two_documents_with_one_id(embedded, tmp_path, change):
    second, other = story("twice", "come S:x", "go S:x"), story("other", "see S:x#1", "run S:x#1")
    write_files([other, replace(second, **change)], tmp_path / "in" / "1")
    write_files([second], tmp_path / "in" / "2")
    results = [
        embedded.load(tmp_path / "in"),
        batch_motifs(tmp_path / "in", tmp_path / "out", workers=1),
        verbmotif.convert(tmp_path / "in", tmp_path / "converted"),
    ]
    (said,) = {(*map(str, result.failures), *result.warnings) for result in results}
    # The corpus's other document has basic arguments, which gives a warning more.
    assert len(said) == 1 + ("arguments" in change) and bool(results[0].failures) == bool(change)
    assert tables(tmp_path / "out")[0].equals(verbmotif.count_motifs(embedded))


def test_a_run_is_repeated_with_its_output_inside_its_input(folder):
    for _ in range(2):
        assert batch_motifs(folder, folder / "out", workers=1).failures == []
    assert_counts(folder / "out", DOCUMENTS)


def test_a_prediction_without_a_probability_does_not_come_back_as_gold(tmp_path):
    document = story("a", "come S:x#1", "go S:x#1", annotated=False, resolver="theirs")
    (back,) = verbmotif.read(write_files([replace(document, edges=[], predicted=document.edges)], tmp_path))
    assert (len(back.edges), len(back.predicted)) == (0, 1)
