from dataclasses import dataclass, replace
from pathlib import Path

import brute_force
import generator
import processes
import pytest
from builders import write_files

from verbmotif import Graph, count_motifs

PARTS = {
    "(:Verb)": lambda document: len(document.verbs),
    "(:Port)": lambda document: len(document.ports),
    "()-[:COREF]->()": lambda document: len(document.edges),
    "()-[:NEXT]->()": lambda document: len(document.verbs) - 1,
}


@dataclass
class Version:
    folder: Path
    documents: dict
    motifs: list


@dataclass
class Trial:
    """A store, two versions of one corpus, and what must hold after any fault."""

    db: str
    old: Version
    new: Version

    def load(self, version):
        return "load", version.folder, "--db", self.db, "--workers", 1

    def reset(self, version=None):
        with Graph(self.db) as graph:
            if version:
                graph.load(version.folder)
            elif "://" in self.db:
                graph.query("MATCH (n) DETACH DELETE n", write=True)
            else:
                for path in Path(self.db).parent.glob(f"{Path(self.db).name}*"):
                    path.unlink()

    def stored(self):
        """The documents, each of which must be one whole version, with no part left over."""
        if "://" not in self.db and not Path(self.db).exists():
            return {}
        with Graph(self.db) as graph:
            if "://" in self.db:
                # The server may still be committing what a dead client sent.
                processes.wait_until(lambda: len(graph.query("SHOW TRANSACTIONS")) == 1)
            documents = list(graph.documents()) if graph.corpora() else []
            # The parts of a long document stay on a server until the next write, and the corpus is unfinished.
            is_staged = "://" in self.db and not graph.query("MATCH (d:VerbmotifPartial) RETURN d").empty
            for pattern, size in PARTS.items() if not is_staged else ():
                assert graph.query(f"MATCH {pattern} RETURN count(*)").iat[0, 0] == sum(map(size, documents))
            found = {document.doc_id: document for document in documents}
            assert len(found) == len(documents)
            for name, document in found.items():
                assert document in (self.old.documents[name], self.new.documents[name])
            if found not in ({}, self.old.documents, self.new.documents) or (found and is_staged):
                assert not graph.stats()["complete"][0]
        return found

    def check_finishes(self):
        """Loading the new version again gives exactly the clean result."""
        self.stored()
        processes.run(*self.load(self.new))
        assert self.stored() == self.new.documents
        with Graph(self.db) as graph:
            assert graph.stats()["complete"][0]
            assert brute_force.rows(count_motifs(graph)) == self.new.motifs


@pytest.fixture(scope="session")
def versions(tmp_path_factory):
    """The same ids with different stories."""
    old, new = list(generator.documents(1800)), generator.documents(4000, seed=1)
    new = [replace(other, doc_id=document.doc_id) for document, other in zip(old, new, strict=False)]
    return [
        Version(
            write_files(documents, tmp_path_factory.mktemp("version")),
            {document.doc_id: document for document in documents},
            brute_force.motifs2(documents),
        )
        for documents in (old, new)
    ]


@pytest.fixture
def trial(db, versions):
    return Trial(db, *versions)


@pytest.fixture
def on_neo4j(empty_neo4j, versions):
    return Trial(empty_neo4j, *versions)


@pytest.fixture
def on_ladybug(tmp_path, versions):
    return Trial(str(tmp_path / "test.db"), *versions)
