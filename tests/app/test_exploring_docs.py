"""The commands and programs in the pages on exploring run, and print what the pages say."""

import re
import shlex
from importlib.resources import files
from pathlib import Path

PAGES = [Path(__file__).parents[2] / "docs" / f"{name}.md" for name in ("tutorial", "cypher", "exploring")]


def blocks(language):
    text = "".join(page.read_text("utf-8") for page in PAGES)
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_the_commands_print_what_is_shown(cli, tmp_path):
    for step in re.split(r"^\$ verbmotif ", "".join(blocks("console")), flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = cli(*shlex.split(command)).stdout
        assert not shown or printed == shown, command
    assert all((tmp_path / name).stat().st_size for name in ("charged.csv", "crime-01.html", "report.html"))


def test_the_programs_run(cli, capsys):
    cli("load", files("verbmotif") / "sample" / "train.graphml", "--corpus", "stories")
    for program in blocks("python"):
        exec(program, {})
        assert capsys.readouterr().out
