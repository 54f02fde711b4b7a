"""The project as a whole: its layers, its packaging and its manual."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from releases import commands

import verbmotif

ROOT = Path(__file__).parents[1]
LAYERS = ["support", "cypher", "graph", "loaders", "motifs", "learning", "app"]


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    modules = {module for path in (ROOT / layer).rglob("*.py") for module in imported_modules(path)}
    used = {f"{module}.".split(".")[1] for module in modules if module.split(".")[0] == "verbmotif"}
    assert layer in used
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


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


def test_the_reference_has_every_command_and_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text()
    assert [name for name, _ in commands() if not re.search(rf"\| `{name}\b", reference)] == []
    assert [name for name in verbmotif.__all__ if not re.search(rf"`{name}\b", reference)] == []


def test_links_in_the_manual_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_compose_accepts_the_file_and_keeps_neo4j_on_loopback():
    plugin = (
        shutil.which("docker")
        and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    if not plugin and not shutil.which("docker-compose"):
        pytest.skip("Docker Compose is not installed")
    command = [*(["docker", "compose"] if plugin else ["docker-compose"]), "config", "--format", "json"]

    def config(password):
        environment = {**os.environ, "NEO4J_PASSWORD": password}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)

    service = json.loads(config("a password").stdout)["services"]["neo4j"]
    assert service["environment"]["NEO4J_AUTH"] == "neo4j/a password"
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
    assert "set NEO4J_PASSWORD" in config("").stderr
