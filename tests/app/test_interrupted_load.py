import subprocess
import sys
import time

import generator

from verbmotif import Graph

# Small transactions, each announced, so that the kill falls within a later one.
COMMAND = """from verbmotif.graph import ladybug_store, neo4j_store
from verbmotif.loaders import bulk_reading
bulk_reading._CHUNK_VERBS = 200
for store in ladybug_store.LadybugStore, neo4j_store.Neo4jStore:
    def write(*arguments, write=store.write):
        write(*arguments)
        print("written", flush=True)
    store.write, store.verbs_per_write = write, 200
from verbmotif.cli import main
main()"""


def test_a_killed_load_leaves_whole_documents_and_resumes(db, tmp_path):
    generator.write_corpus(tmp_path / "in", 5000)
    documents = {document.doc_id: document.verbs for document in generator.documents(5000)}
    command = [sys.executable, "-c", COMMAND, "load", tmp_path / "in", "--db", db, "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.readline()
        time.sleep(0.05)
        process.kill()
    with Graph(db) as graph:
        kept = graph.query("MATCH (d:Document) RETURN d.name AS name")["name"]
        assert 0 < len(kept) < len(documents)
        assert all(document.verbs == documents[document.doc_id] for document in graph.documents())
        result = graph.load(tmp_path / "in")
        assert (result.replaced, result.added + result.unchanged) == (0, len(documents))
        assert result.unchanged >= len(kept)
        assert {document.doc_id: document.verbs for document in graph.documents()} == documents
        assert graph.query("MATCH (v:Verb) RETURN count(*) AS n")["n"][0] == 5000
