import json
from pathlib import Path

import pytest
from builders import put, random_stories

from verbmotif.api import experiments
from verbmotif.api.graph import Graph
from verbmotif.graph.errors import VerbmotifError
from verbmotif.learning.experiments.running import EXPERIMENTS

FEW_TREES = ["--quick", "--trees", 10]


@pytest.fixture
def store(tmp_path):
    with Graph(tmp_path / "verbmotif.db") as graph:
        put(graph, random_stories(1, 8))


def statuses(result):
    return {row["experiment"]: row["status"] for row in json.loads(result.stdout)}


@pytest.mark.parametrize("split", ["document", "port"])
def test_all_run_once(store, cli, split):
    command = ["experiment", "all", *FEW_TREES, "--split", split, "--format", "json"]
    first = cli(*command)
    assert statuses(first) == dict.fromkeys(EXPERIMENTS, "done") | {"soon-mentions": "skipped"}
    assert "--mentions" in first.stderr and "--other" in first.stderr
    for name in set(EXPERIMENTS) - {"arff", "soon-mentions"}:
        assert Path("experiments", name, "plot.png").read_bytes().startswith(b"\x89PNG")
    Path("experiments/tree/plot.png").unlink()
    again = dict.fromkeys(EXPERIMENTS, "reused") | {"soon-mentions": "skipped", "tree": "done"}
    assert statuses(cli(*command)) == again


def test_a_run_is_repeated_when_its_settings_or_data_change(graph, tmp_path):
    def run(**settings):
        return experiments.experiment(graph, "thresholds", tmp_path / "out", trees=5, **settings)[
            "thresholds"
        ]

    put(graph, random_stories(1, 8))
    first = run().tables["thresholds"]
    assert run().status == "reused" and run().tables["thresholds"].equals(first)
    assert run(seed=1).status == "done" and not run(seed=1).tables["thresholds"].equals(first)
    put(graph, random_stories(2, 2))
    assert run(seed=1).status == "done"
    inputs = json.loads((tmp_path / "out/thresholds/run.json").read_text())["inputs"]
    assert inputs["seed"] == 1 and inputs["training"]["documents"] + inputs["test"]["documents"] == 10


def test_one_experiment_prints_its_table(store, cli):
    assert cli("experiment", "distances", "--format", "csv").stdout.startswith("distance,edges,share_within")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["forest"], "there is no experiment 'forest'"),
        (["soon-mentions"], "load it again with --mentions"),
        (["tree", "--test", "default"], "scores would be too high"),
        (["tree", "--test", "default", "--split", "port"], "leave out --test"),
        (["tree", "--sample", 1], "has one story"),
        (["combination", "--other", "default"], "the gold annotation"),
        (["combination", "--other", "corenlp"], "has no corpus 'corenlp'"),
    ],
)
def test_errors_name_their_fix(store, cli, arguments, message):
    assert message in cli("experiment", *arguments, status=1).stderr


@pytest.mark.parametrize("settings", [{"split": "verb"}, {"trees": 0}, {"seed": -1}, {"window": 0}])
def test_the_api_checks_its_settings(embedded, tmp_path, settings):
    with pytest.raises(VerbmotifError, match=f"--{next(iter(settings))} is"):
        experiments.experiment(embedded, "all", tmp_path, **settings)


def test_help_lists_every_experiment(cli):
    listed = {line.split()[0] for line in cli("experiment", "--help").stdout.splitlines() if line.strip()}
    assert listed >= set(EXPERIMENTS)
