"""The manual's commands and programs run, and what it names exists. Its pages on the demo are in test_demo_pages.py."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import click
import pytest
from lives import TEXTS, write_texts
from manual import PAGES, WALKS, blocks, follow, output_of

from verbmotif import Graph, LocalServer
from verbmotif.cli import main

PEOPLE = [
    f"{given} {surname}"
    for surname in ("Lane", "Price", "Ross", "Hill", "Ward")
    for given in ("Mary", "John")
]
PNG = b"\x89PNG"


def write_lives(folder):
    """Women marry, and men found things."""
    texts = {}
    for number, name in enumerate(PEOPLE):
        own, deed = ("She", "married a") if number % 2 == 0 else ("He", "founded a")
        deeds = "".join(f" {own} {deed} {what}." for what in ("baker", "cook", "sailor")[: 2 + number % 3])
        texts[name] = f"{name} was born in York.{deeds} {own} wrote a book. {own} died in Leeds."
    return write_texts(folder, texts)


@pytest.fixture
def gum(shared_data, tmp_path, monkeypatch):
    """A few of OntoGUM's documents, served as its repository has them."""
    folder, splits = tmp_path / "mirror" / "coref" / "ontogum" / "conllu", ""
    folder.mkdir(parents=True)
    for part, count in ("train", 6), ("dev", 2):
        shortest = sorted((shared_data / "ontogum" / part).iterdir(), key=lambda path: path.stat().st_size)
        names = [shutil.copy(path, folder) and path.stem for path in shortest[:count]]
        splits += f"## {part}\n" + "".join(f"* {name}\n" for name in names)
    (tmp_path / "mirror" / "splits.md").write_text(splits)
    (tmp_path / "mirror" / "LICENSE.txt").write_text("CC BY 4.0")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr("verbmotif.loaders.sources.gum.URL", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_every_page_with_an_example_is_followed():
    assert {page for page in PAGES if blocks(page)} == {page for walk in WALKS.values() for page in walk}


def test_the_flags_that_it_names_exist():
    def flags(command):
        own = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        return own.union(*map(flags, command.commands.values())) if isinstance(command, click.Group) else own

    named = {
        flag for page in PAGES.values() for flag in re.findall(r"[` ](--[a-z-]+)", page.read_text("utf-8"))
    }
    assert len(named) > 40 and named - flags(main) == {"--help"}


@pytest.mark.usefixtures("parser", "short_reports", "cli")
def test_from_texts_to_a_plot_and_to_their_removal(tmp_path, monkeypatch):
    write_texts(tmp_path / "texts")
    follow("texts", monkeypatch)
    assert (tmp_path / "ratios.png").read_bytes().startswith(PNG)
    with Graph() as graph:
        assert graph.corpora() == []


@pytest.mark.usefixtures("parser", "short_reports", "cli")
def test_from_lives_to_a_comparison_and_a_trend(tmp_path, monkeypatch):
    write_lives(tmp_path / "lives")
    years = (f"{name},{1800 + 20 * number}\n" for number, name in enumerate(PEOPLE))
    (tmp_path / "years.csv").write_text("".join(["file,year\n", *years]))
    printed = follow("lives", monkeypatch)
    assert all(
        name in output_of(printed, words) for name in PEOPLE for words in ("entities --where", "serve")
    )
    assert "*married*" in output_of(printed, "--sentences")
    compared = output_of(printed, "main=true --plot ratios.png").splitlines()
    assert {row.split()[0] for row in compared[1:3]} == {"marry.S", "found.S"}
    assert set(printed["names"]["differences"]["item"][:2]) == {"marry.S", "found.S"}
    trend = output_of(printed, "trend").splitlines()
    assert [row.split()[0] for row in trend] == ["value", "1800", "1850", "1900", "1950"]
    assert (tmp_path / "marriages.png").read_bytes().startswith(PNG)


@pytest.mark.usefixtures("parser", "short_reports", "cli")
def test_the_findings_commands_give_plots_and_sentences(tmp_path, monkeypatch):
    text = "Mary Lane dated a cook. She sobbed. She left. John Price cursed. He thought. Microsoft reported a loss."
    for name in "lives", "novels", "news":
        write_texts(tmp_path / name, {"a": text, "b": "John Ross came. He sat. He sang."})
    printed = follow("study", monkeypatch)
    assert all("*" in output for command, output in printed.items() if "--sentences" in command)
    assert len(list(tmp_path.glob("*.png"))) == 3


@pytest.mark.usefixtures("parser", "gum", "cli")
def test_from_a_download_to_a_model_and_the_cloze(tmp_path, monkeypatch):
    write_texts(tmp_path / "news", dict(list(TEXTS.items())[:2]))
    printed = follow("annotated", monkeypatch)
    assert "same_head" in output_of(printed, "evaluate") and "low_rank" in output_of(printed, "cloze")
    top1 = printed["names"]["result"].systems.set_index("system")["top1_oracle"]
    assert top1["model"] > 2 * top1["random"]


@pytest.mark.slow
@pytest.mark.usefixtures("gum")
def test_the_papers_are_rerun(cli, tmp_path, monkeypatch):
    cli("download", "gum")
    follow("papers", monkeypatch)
    assert len(list(tmp_path.glob("experiments/*/run.json"))) == 16


@pytest.mark.slow
@pytest.mark.usefixtures("parser", "java_and_maven", "cli")
def test_from_a_batch_into_a_local_server(tmp_path, monkeypatch):
    write_texts(tmp_path / "news")
    monkeypatch.setenv("VERBMOTIF_NEO4J_HOME", str(tmp_path / "server"))
    try:
        follow("server", monkeypatch)
    finally:
        LocalServer().stop()
    assert "arrest" in (tmp_path / "motifs3.csv").read_text()
