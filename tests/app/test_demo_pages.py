"""The commands and programs in the pages on exploring run, and print what the pages say.

They start with the demo, so its model serves the tests of `report` and `show` that need one.
"""

import json
import re
from contextlib import chdir

import lxml.html
import pytest
from manual import follow, output_of

from verbmotif.api.graph import Graph
from verbmotif.api.running import SAMPLE_NOTE


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("manual")


@pytest.fixture(scope="module")
def printed(folder):
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        return follow("demo", patch)


@pytest.fixture
def demo_folder(folder, printed):
    return folder / "demo"


def test_the_pages_leave_their_files(folder, printed):
    assert all((folder / name).stat().st_size for name in ("charged.csv", "crime-01.html", "report.html"))
    assert len(printed["names"]["frames"]) and len(printed["names"]["verbs"])


def test_the_demo_ends_by_saying_how_to_explore_its_store(printed):
    assert output_of(printed, "demo --out").endswith("verbmotif serve --db demo/verbmotif.db\n")


def test_run_reports_its_scores(demo_folder):
    scores = json.loads((demo_folder / "scores.json").read_text())
    page = lxml.html.parse(demo_folder / "report.html")
    assert page.xpath("//*[@class='note']/text()")[0] == SAMPLE_NOTE
    assert page.xpath("//*[@id='model']//tr[@class='strong']/td/text()")[-1] == f"{scores['link_f1']:.3f}"
    thresholds, importance = (chart.text_content() for chart in page.xpath("//*[@id='model']//svg"))
    assert "precision" in thresholds and "importance" in importance


def test_the_report_command_takes_a_model(demo_folder, cli, tmp_path):
    options = ("report", "--db", demo_folder / "verbmotif.db", "--corpus", "demo-train")
    assert "needs a --model" in cli(*options, "--test-corpus", "demo-test", status=1).stderr
    assert "ends in .html" in cli(*options, "--out", "report.pdf", status=1).stderr
    cli(*options, "--test-corpus", "demo-test", "--model", demo_folder / "model.zip", "--note", SAMPLE_NOTE)
    assert (tmp_path / "report.html").read_text() == (demo_folder / "report.html").read_text()


def test_show_runs_a_model_but_not_on_its_own_training_data(demo_folder, cli):
    options = ("--db", demo_folder / "verbmotif.db", "--model", demo_folder / "model.zip")
    with Graph(demo_folder / "verbmotif.db") as graph:
        document = next(graph.documents("demo-test"))
    tally = cli("show", document.doc_id, "--corpus", "demo-test", *options).stdout.splitlines()[-1]
    right, _, _, missed = map(int, re.findall(r"\d+", tally))
    at = document.port_verbs
    assert right > 0 and right + missed == sum(1 <= at[e.source] - at[e.target] <= 6 for e in document.edges)
    cli("show", "crime-01", "--corpus", "demo-train", *options, status=1)


@pytest.mark.parametrize("command", [["show", "crime-01"], ["report", "--test-corpus", "demo-test"]])
def test_a_models_moved_tables_can_be_named(demo_folder, cli, command):
    options = (
        "--db",
        demo_folder / "verbmotif.db",
        "--corpus",
        "demo-train",
        "--model",
        demo_folder / "model.zip",
    )
    moved = ("--motifs", demo_folder / "motifs2.parquet")
    assert "not trained with it" in cli(*command, *options, *moved, status=1).stderr
