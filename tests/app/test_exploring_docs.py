"""The commands and programs in the pages on exploring run, and print what the pages say.

They start with the demo, so its model serves the tests of `report` and `show` that need one.
"""

import json
import re
import shlex
from contextlib import chdir
from pathlib import Path

import lxml.html
import pytest
from click.testing import CliRunner

from verbmotif.api.graph import Graph
from verbmotif.api.running import SAMPLE_NOTE
from verbmotif.cli import main

PAGES = [Path(__file__).parents[2] / "docs" / f"{name}.md" for name in ("tutorial", "cypher", "exploring")]


def blocks(language):
    # The tutorial's first part needs raw text, and has a test of its own.
    text = "".join(page.read_text("utf-8") for page in PAGES).partition("## What happens to someone")[2]
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("manual")


@pytest.fixture(scope="module")
def steps(folder):
    """Each command, what the page shows under it, and what it printed."""
    steps = []
    with chdir(folder):
        for step in re.split(r"^\$ verbmotif ", "".join(blocks("console")), flags=re.MULTILINE)[1:]:
            command, _, shown = step.partition("\n")
            result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
            assert result.exit_code == 0, result.output
            steps.append((command, shown, result.stdout))
    return steps


@pytest.fixture
def demo_folder(folder, steps):
    return folder / "demo"


def test_the_commands_print_what_is_shown(folder, steps):
    for command, shown, printed in steps:
        assert not shown or printed == shown, command
    assert all((folder / name).stat().st_size for name in ("charged.csv", "crime-01.html", "report.html"))


def test_the_demo_ends_by_saying_how_to_explore_its_store(steps):
    printed = next(printed for command, _, printed in steps if command == "demo --out demo")
    assert printed.endswith("verbmotif serve --db demo/verbmotif.db\n")


def test_the_programs_run(folder, steps, capsys, monkeypatch):
    monkeypatch.chdir(folder)
    for program in blocks("python"):
        exec(program, {})
        assert capsys.readouterr().out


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
