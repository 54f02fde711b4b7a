"""The project as a whole: its layers, its packaging and its manual."""

import ast
import inspect
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import networkx as nx
import pytest

import verbmotif
from verbmotif.cli import main

ROOT = Path(__file__).parents[1]
LAYERS = ["support", "cypher", "graph", "loaders", "motifs", "learning", "app"]


MODULES = {
    path.relative_to(ROOT).with_suffix(""): path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")
}


def imported_modules(path):
    """As paths below the root. Imports inside functions count too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = [f"{node.module}.{name.name}" for name in node.names]
        else:
            names = [name.name for name in node.names] if isinstance(node, ast.Import) else []
        for top, *parts in (name.split(".") for name in names):
            if top == "verbmotif":
                module = Path(*parts) if parts and parts[0] in LAYERS else Path("app", *parts)
                yield next(
                    m
                    for place in (module, *module.parents)
                    for m in (place, place / "__init__")
                    if m in MODULES
                )


def imports_among(folder):
    """Which of a folder's modules and folders imports which."""
    depth, network = len(folder.parts), nx.DiGraph()
    for module, path in MODULES.items():
        for imported in imported_modules(path) if module.is_relative_to(folder) else ():
            if imported.is_relative_to(folder) and imported.parts[depth] != module.parts[depth]:
                network.add_edge(module.parts[depth], imported.parts[depth])
    return network


def test_imports_run_one_way():
    edges = imports_among(Path()).edges
    assert {user for user, _ in edges} >= set(LAYERS[2:])
    assert [(user, used) for user, used in edges if LAYERS.index(used) > LAYERS.index(user)] == []
    in_app = imports_among(Path("app"))
    assert nx.has_path(in_app, "cli", "api") and nx.has_path(in_app, "api", "report")


@pytest.mark.parametrize("folder", sorted({module.parent for module in MODULES}), ids=str)
def test_a_folder_has_no_circle_and_says_what_it_is_for(folder):
    assert list(nx.simple_cycles(imports_among(folder))) == []
    assert ast.get_docstring(ast.parse(MODULES[folder / "__init__"].read_text()))


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [
        path.parent.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("__init__.py")
    ]
    assert sorted(".".join(["verbmotif", *f.parts[f.parts[0] == "app" :]]) for f in folders) == sorted(listed)


def test_help_needs_no_heavy_library():
    script = "import sys, verbmotif.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "click" in loaded.split()
    assert not {"numpy", "pandas", "pyarrow", "neo4j", "lxml"} & set(loaded.split())


def commands(group=main, prefix=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, (*prefix, name))
        else:
            yield " ".join((*prefix, name)), command


def test_the_reference_has_every_command_and_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text()
    assert [name for name, _ in commands() if not re.search(rf"`{name}`", reference)] == []
    assert [name for name in verbmotif.__all__ if not re.search(rf"`{name}\b", reference)] == []


def test_public_functions_name_their_keywords():
    functions = [
        verbmotif.Graph.load,
        *filter(inspect.isfunction, (getattr(verbmotif, n) for n in verbmotif.__all__)),
    ]
    parameters = [p for function in functions for p in inspect.signature(function).parameters.values()]
    assert [
        p for p in parameters if p.kind is p.VAR_KEYWORD or (p.annotation is p.empty and p.name != "self")
    ] == []


def test_links_in_the_manual_lead_to_a_file_and_a_heading():
    def leads_somewhere(page, link):
        name, _, anchor = link.partition("#")
        if not (target := page.parent / name if name else page).exists() or not anchor:
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
        return anchor in (re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings)

    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("learning/**/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"]\((?!http)([^)]+)", page.read_text())]
    assert links and [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []
    named = {name for path in MODULES.values() for name in re.findall(r"docs/\w+\.md", path.read_text())}
    assert [name for name in named if not (ROOT / name).exists()] == []
