"""Follow the manual as a reader would: each block of a page, in order, in the current folder."""

import re
import shlex
from pathlib import Path

from click.testing import CliRunner
from serving import get, serving

import verbmotif
from verbmotif.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {page.stem: page for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
# The pages of one walk build on each other. Each walk has its test.
WALKS = {
    "texts": ["README", "texts"],
    "lives": ["tutorial", "people", "comparing"],
    "demo": ["exploring", "cypher"],
    "annotated": ["learning"],
    "papers": ["papers"],
    "server": ["scale"],
    "study": ["findings"],
}


def blocks(page):
    """The language and the text of those that can be run."""
    pattern = r"^```(sh|console|python|cypher)\n(.*?)^```"
    return re.findall(pattern, PAGES[page].read_text("utf-8"), re.MULTILINE | re.DOTALL)


def follow(walk, monkeypatch):
    """What each command printed, by its text. Where a page shows that, it must be the same."""
    printed = {}
    # Starting workers would take longer than all the work.
    monkeypatch.setattr("verbmotif.support.workers.worker_count", lambda _: 1)
    for language, text in (block for page in WALKS[walk] for block in blocks(page)):
        if language == "python":
            exec(text, printed.setdefault("names", {}))
        elif language == "cypher":
            with verbmotif.Graph() as graph:
                assert len(verbmotif.query(graph, text)), text
        else:
            steps = text.splitlines() if language == "sh" else re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]
            for command, _, shown in (step.partition("\n") for step in steps):
                printed[command] = _run(command, monkeypatch)
                assert shown in ("", printed[command]), command
    return printed


def output_of(printed, words):
    return next(output for command, output in printed.items() if words in command)


def _run(command, monkeypatch):
    if exported := re.fullmatch(r"export (\w+)=\$\((.*)\)", command):
        # The usual port may be the user's own server's.
        monkeypatch.setenv(exported[1], printed := _run(f"{exported[2]} --port 0", monkeypatch).strip())
        return printed
    program, *words = shlex.split(command)
    assert program == "verbmotif"
    if words == ["serve"]:
        with serving("verbmotif.db") as (address, _):
            page = get(address, "/people")
            assert page.status == 200
            return page.text
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, f"{command}\n{result.output}"
    return result.stdout
