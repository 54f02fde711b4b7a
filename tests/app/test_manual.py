"""The manual's examples run. Those that show their output are in test_exploring_docs.py."""

import re
import shlex
from importlib.resources import files
from pathlib import Path

import click
import pytest
import reader_samples as samples
from builders import write_files
from lives import TEXTS, write_texts

import verbmotif
from verbmotif.cli import main

ROOT = Path(__file__).parents[2]
# The commands of these start from a `run` on lives, and are in test_tutorial.py.
ON_LIVES = ("comparing.md", "people.md", "tutorial.md")
PAGES = [
    *sorted(page for page in (ROOT / "docs").glob("*.md") if page.name not in ON_LIVES),
    ROOT / "README.md",
]
# These need the network, a server or minutes, and have tests of their own. Here they only have to parse.
NOT_RUN = re.compile("download|neo4j|serve|demo|experiment|encoder|gum/|corenlp-output|ontogum/")


def blocks(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in pages for block in pattern.findall(page.read_text("utf-8"))]


def check_parses(words):
    command = main
    while isinstance(command, click.Group):
        command, words = command.commands[words[0]], words[1:]
    command.make_context(command.name, words)


def write_inputs(folder):
    """Under the names that the examples use."""
    stories = list(verbmotif.read(files("verbmotif") / "sample" / "train.graphml"))
    for name, some in {"corpus/train": stories[::5], "corpus/dev": stories[1::15]}.items():
        write_files(some, folder / name)
    for name in "texts", "lives", "news", "background":
        write_texts(
            folder / name, {"life": TEXTS["life-0"], "firm": "Microsoft founded a school. Microsoft sold it."}
        )
    others = {
        "conll-2012/v4/data/train/a.gold_conll": samples.STORY["a.gold_conll"].encode(),
        "articles.csv": b"story,year\nThey arrested him.,1990\n",
        "corefud.zip": samples.zipped({"a.conllu": samples.STORY["a.conllu"].encode()}),
        "gigaword/a.xml": samples.agiga_doc("a", "story", "Al/NNP/2/nsubj went=go/VBD/0/root").encode(),
    }
    for name, content in others.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.mark.usefixtures("parser", "short_reports")
def test_the_commands_programs_and_queries_run(cli, tmp_path, capsys, monkeypatch):
    write_inputs(tmp_path)
    # Starting workers would take longer than all the work.
    monkeypatch.setattr("verbmotif.support.workers.worker_count", lambda _: 1)
    for corpus in "default", "held-out":
        cli("load", "corpus/dev", "--corpus", corpus)
    commands = re.findall(r"(?:^|\$\()verbmotif ([^)\n]*\)?[^\n]*)", "".join(blocks("sh")), re.MULTILINE)
    for command in commands:
        words = shlex.split(re.sub(r"start\).*", "start", command), comments=True)
        check_parses(words) if NOT_RUN.search(" ".join(words)) else cli(*words)
    assert len(commands) > 35
    (program,) = blocks("python", [ROOT / "docs" / "reference.md"])
    exec(program.replace("bolt://localhost:7687", "other.db"), {})
    assert "same_head" in capsys.readouterr().out
    with verbmotif.Graph() as graph:
        verbmotif.count_motifs(graph, "train", store=True)
        assert all(len(graph.query(query, {"corpus": "train"})) for query in blocks("cypher"))
