"""From raw lives to a plot, by the tutorial's commands and by its program, and on to a trend."""

import re
import shlex
from pathlib import Path

import pytest
from lives import write_texts

pytestmark = pytest.mark.usefixtures("parser", "short_reports")

DOCS = Path(__file__).parents[2] / "docs"
PEOPLE = [
    f"{given} {surname}"
    for surname in ("Lane", "Price", "Ross", "Hill", "Ward")
    for given in ("Mary", "John")
]


def blocks(page, language, until):
    text = (DOCS / page).read_text("utf-8").partition(until)[0]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(shown):
    return [shlex.split(line)[1:] for block in shown for line in block.splitlines()]


@pytest.fixture(autouse=True)
def lives(tmp_path, monkeypatch):
    monkeypatch.setattr("verbmotif.support.workers.worker_count", lambda _: 1)
    texts = {}
    for number, name in enumerate(PEOPLE):
        own, deed = ("She", "married a") if number % 2 == 0 else ("He", "founded a")
        deeds = "".join(f" {own} {deed} {what}." for what in ("baker", "cook", "sailor")[: 2 + number % 3])
        texts[name] = (
            f"{name} was born in {1800 + 20 * number}.{deeds} {own} wrote a book. {own} died in York."
        )
    write_texts(tmp_path / "lives", texts)


def test_the_commands_reach_a_plot_and_then_a_trend(cli, tmp_path):
    steps = commands(blocks("tutorial.md", "sh", "## What happens to someone"))
    _, people, compared, sentences = (cli(*words).stdout for words in steps)
    assert all(name in people for name in PEOPLE) and "*married*" in sentences
    assert {row.split()[0] for row in compared.splitlines()[1:3]} == {"marry.S", "found.S"}
    assert (tmp_path / "ratios.png").read_bytes().startswith(b"\x89PNG")

    (program,) = blocks("comparing.md", "python", "## The method")
    exec(program, {})
    *_, trend = (cli(*words).stdout for words in commands(blocks("comparing.md", "sh", "## The method")))
    assert [row.split()[0] for row in trend.splitlines()] == ["value", "1800", "1850", "1900", "1950"]
    assert (tmp_path / "marriages.png").exists()
    for words in commands(blocks("people.md", "sh", "## How people are found")):
        cli(*words)
    for words in commands(blocks("tutorial.md", "sh", "\0"))[len(steps) :]:
        cli(*words)


def test_the_program_does_the_same(cli, tmp_path):
    (program,) = blocks("tutorial.md", "python", "## What happens to someone")
    exec(program, names := {})
    assert set(names["differences"]["item"][:2]) == {"marry.S", "found.S"} and len(names["sentences"])
    assert (tmp_path / "ratios.png").exists()
