"""What a release promises to later ones: its stored formats and its interface.

python tests/releases.py stores       writes tests/compatibility/formatN/ for a new format; needs Java
python tests/releases.py interface    adds today's names, arguments and flags to interface.txt
"""

import dataclasses
import inspect
import json
import lzma
import os
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import click
from builders import awkward_document, put

import verbmotif
from verbmotif.cli import main
from verbmotif.graph.store import base as store
from verbmotif.learning.resolver import model_file
from verbmotif.motifs import table

NEWEST_FORMAT = max(store.FORMAT, model_file.FORMAT, table.FORMAT)
KEPT = Path(__file__).parent / "compatibility"
# The rest of these classes is theirs alone.
PUBLIC_MEMBERS = {
    "LoadResult": "corpus added replaced unchanged names failures warnings",
    "LocalServer": "uri browser_url start stop",
    "Model": "save load threshold importance fingerprint",
}
# Users build these, and may do so by position.
BUILT = ("Document", "Verb", "Port", "Edge", "Mention", "Graph", "LocalServer")


def commands(group=main, prefix=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, (*prefix, name))
        else:
            yield " ".join((*prefix, name)), command


def interface():
    """A line for each public name, argument and flag. A compatible release only adds lines."""
    for name, command in commands():
        flags = (flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag[0] == "-")
        yield from (f"verbmotif {name} {flag}".strip() for flag in ("", *flags))
    for name in verbmotif.__all__:
        value = getattr(verbmotif, name)
        yield name
        if inspect.isfunction(value) or name in BUILT:
            yield from _arguments(name, value)
        if inspect.isclass(value):
            fields = [f.name for f in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
            for member in PUBLIC_MEMBERS.get(name, " ".join({*vars(value), *fields})).split():
                if not member.startswith("_"):
                    yield f"{name}.{member}"
                    if callable(method := getattr(value, member, None)):
                        yield from _arguments(f"{name}.{member}", method)


def _arguments(name, function):
    # Shared keywords stand one by one in the first, and as one ** in the second.
    for version in function, inspect.unwrap(function):
        for place, parameter in enumerate(inspect.signature(version).parameters.values()):
            where = f"{place}: " if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
            yield f"{name}({where}{parameter.replace(annotation=parameter.empty)})"
            if parameter.name == "model" and where:  # It had no default in the first release.
                yield f"{name}({where}model)"


def write_stores(folder):
    folder.mkdir()
    sample = files("verbmotif") / "sample"
    train, test = (list(verbmotif.read(sample / f"{part}.graphml")) for part in ("train", "test"))
    corpora = {"test": test[:2], "awkward": [awkward_document()]}
    with tempfile.TemporaryDirectory() as work:
        with verbmotif.Graph(Path(work, "train.db")) as graph:
            put(graph, train[::4])
            models = {
                preset: verbmotif.train(graph, preset=preset, trees=5)
                for preset in ("default", "boosted", "thesis-small")
            }
            models["background"] = _model_with_background(graph, train[1::4], folder)
        fingerprints = {name: trained.fingerprint for name, trained in models.items()}
        (folder / "fingerprints.json").write_text(json.dumps(fingerprints) + "\n")
        with verbmotif.Graph(Path(work, "store.db")) as graph:
            for corpus, documents in corpora.items():
                put(graph, documents, corpus)
            for order in (2, 3):
                verbmotif.write_motifs(graph, folder / f"motifs{order}.parquet", "test", order=order)
            for preset, trained in models.items():
                trained.save(folder / f"{preset}.zip")
                tables = [folder / table.path for table in trained.background]
                ranks = verbmotif.rank_candidates(graph, trained, "test", motifs=tables)
                ranks.to_parquet(folder / f"{preset}-ranks.parquet")
        (folder / "store.db.xz").write_bytes(lzma.compress(Path(work, "store.db").read_bytes()))
        documents = {corpus: list(map(dataclasses.asdict, held)) for corpus, held in corpora.items()}
        (folder / "documents.json").write_text(json.dumps(documents) + "\n")
        os.environ["VERBMOTIF_NEO4J_HOME"] = str(Path(work, "neo4j"))
        (folder / "neo4j.json").write_text(json.dumps(_neo4j_dump(corpora)) + "\n")


def _model_with_background(graph, documents, folder):
    put(graph, documents, "background")
    tables = [folder / f"background{order}.parquet" for order in (2, 3)]
    for order, path in enumerate(tables, 2):
        verbmotif.write_motifs(graph, path, "background", order=order)
    trained = verbmotif.train(graph, "default", trees=5, motifs=tables)
    moved = (dataclasses.replace(table, path=Path(table.path).name) for table in trained.background)
    return dataclasses.replace(trained, background=tuple(moved))


def _neo4j_dump(corpora):
    server = verbmotif.LocalServer()
    try:
        with verbmotif.Graph(server.start(port=0)) as graph:
            for corpus, documents in corpora.items():
                put(graph, documents, corpus)
            queries = {
                "nodes": "MATCH (n) RETURN id(n), labels(n)[0], properties(n)",
                "relationships": "MATCH (a)-[r]->(b) RETURN id(a), id(b), type(r), properties(r)",
            }
            return {name: graph.query(query).to_numpy().tolist() for name, query in queries.items()}
    finally:
        server.stop()


if __name__ == "__main__":
    if sys.argv[1:] == ["stores"]:
        write_stores(KEPT / f"format{NEWEST_FORMAT}")
    elif sys.argv[1:] == ["interface"]:
        listed = KEPT / "interface.txt"
        listed.write_text("\n".join(sorted({*listed.read_text().splitlines(), *interface()})) + "\n")
    else:
        sys.exit(__doc__)
