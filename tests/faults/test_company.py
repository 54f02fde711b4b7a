"""Several programs on one store."""

import signal
from dataclasses import replace

import brute_force
import processes
from builders import write_files

from verbmotif import Graph, StoreError, count_motifs

BUSY = "is in use by another program"
LADYBUG_WRITE = "verbmotif.graph.ladybug.store.LadybugStore.write"


def test_two_writers_leave_whole_documents(trial):
    with processes.started(*trial.load(trial.old)) as one, processes.started(*trial.load(trial.new)) as other:
        ends = [processes.ended(one), processes.ended(other)]
    assert 0 in [status for status, _ in ends]
    assert all(status == 0 or (BUSY in said and "://" not in trial.db) for status, said in ends), ends
    with Graph(trial.db) as graph:
        for document in graph.documents():
            assert document in (trial.old.documents[document.doc_id], trial.new.documents[document.doc_id])
    processes.run(*trial.load(trial.new))
    assert trial.stored() == trial.new.documents


def test_a_reader_beside_a_writer_counts_right_or_not_at_all(trial, tmp_path):
    trial.reset(trial.new)
    # Every document is replaced, and no count changes.
    relabelled = [replace(document, genre="other") for document in trial.new.documents.values()]
    command = "load", write_files(relabelled, tmp_path / "in"), "--db", trial.db
    shared = "://" in trial.db

    def count():
        try:
            with Graph(trial.db) as graph:
                assert brute_force.rows(count_motifs(graph)) == trial.new.motifs
        except StoreError as error:
            assert ("was changed while it was being read" if shared else BUSY) in str(error)
            return "refused"
        return "counted"

    with processes.started(
        *command, frozen_after=processes.NEO4J_WRITE if shared else LADYBUG_WRITE
    ) as writer:
        assert count() == "refused" or shared
        writer.send_signal(signal.SIGCONT)
        while writer.poll() is None:
            count()
        status, said = processes.ended(writer)
    assert (status, count()) == (0, "counted"), said


def test_a_corpus_is_incomplete_until_its_own_load_has_ended(on_neo4j, cli, tmp_path):
    trial = on_neo4j
    with processes.started(*trial.load(trial.new), frozen_after=processes.NEO4J_WRITE) as process:
        process.kill()
    trial.stored()
    other = replace(next(iter(trial.new.documents.values())), doc_id="other")
    cli("load", write_files([other], tmp_path / "other"), "--db", trial.db)
    count = "motifs", "count", "--db", trial.db, "--out", "motifs.csv"
    warning = f"warning: corpus 'default' is incomplete: the load of {trial.new.folder.name} is still running, or was"
    assert warning in cli(*count).stderr
    assert warning in cli("query", "verbs", "--db", trial.db, "--corpus", "default").stderr
    cli(*trial.load(trial.new))
    assert "incomplete" not in cli(*count).stderr
