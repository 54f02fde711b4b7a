"""A load that is run again parses only what it must, and ends as if it had parsed everything."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from builders import put, random_stories, story, write_files
from reader_samples import ARRIVED, conllu, zipped

from verbmotif import Graph
from verbmotif.api.graph import store_of
from verbmotif.loaders import inputs
from verbmotif.loaders.pipeline import running

STORIES = [story(name, f"{name} S:she#1", "stay S:she#1") for name in ("a", "b", "c")]


@pytest.fixture
def folder(tmp_path):
    return write_files(STORIES, tmp_path / "in")


@pytest.fixture
def load(embedded, monkeypatch):
    """Gives the result and the names of the files that were parsed."""
    parsed, read = [], inputs._read_content

    def counted(kind, source, *rest):
        parsed.append(Path(source.name).name)
        return read(kind, source, *rest)

    def load(given, graph=embedded, **options):
        parsed.clear()
        return graph.load(given, workers=1, **options), parsed.copy()

    monkeypatch.setattr(inputs, "_read_content", counted)
    return load


def outcome(result):
    return vars(result) | {"failures": list(map(str, result.failures)), "warnings": sorted(result.warnings)}


def test_a_second_load_parses_only_what_the_store_lacks_and_reads_the_same(load, folder, tmp_path):
    shutil.copy(folder / "a.graphml", folder / "copy.graphml")
    (folder / "empty.conllu").write_text("")
    (folder / "notes.md").write_text("no corpus")
    (folder / "more.zip").write_bytes(zipped({"d.conllu": conllu(ARRIVED)}))
    other = write_files([replace(STORIES[1], genre="other")], tmp_path / "other") / "b.graphml"
    other.rename(folder / "same-id.graphml")
    first, parsed = load(folder)
    assert len(parsed) == 6
    again, parsed = load(folder)
    assert parsed == ["copy.graphml", "same-id.graphml"]
    assert (again.unchanged, len(again.warnings), len(again.failures)) == (4, 3, 2)
    assert outcome(again) == outcome(first) | {"added": 0, "unchanged": 4}


def test_an_interrupted_load_goes_on_after_what_it_wrote(load, embedded, tmp_path, monkeypatch):
    documents = [document for document in random_stories(1, 12) if document.verbs]
    folder, store = write_files(documents, tmp_path / "many"), store_of(embedded)
    write, written = store.write, []

    def twice(corpus, tables, replaced):
        if len(written) == 2:
            raise KeyboardInterrupt
        write(corpus, tables, replaced)
        written.extend(tables["Document"]["name"].to_pylist())

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "BUNDLE_CHARACTERS", 1)
        patch.setattr(store, "verbs_per_write", 1)
        patch.setattr(store, "write", twice)
        load(folder)
    result, parsed = load(folder)
    assert {Path(name).stem for name in parsed} == {d.doc_id for d in documents} - set(written)
    assert (result.unchanged, result.added) == (2, len(documents) - 2)
    assert embedded.stats()["complete"][0]


def test_a_change_is_seen_though_size_and_time_are_put_back(load, folder):
    load(folder)
    before = (path := folder / "b.graphml").stat()
    path.write_text(path.read_text().replace("stay", "stop"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    result, parsed = load(folder)
    assert (parsed, result.replaced) == (["b.graphml"], 1)


def test_a_changed_reader_parses_again_under_the_same_release_number(load, folder, monkeypatch):
    load(folder)
    monkeypatch.setattr(running, "code_version", lambda: "edited")
    assert len(load(folder)[1]) == 3


def test_other_options_corpora_and_stores_get_their_documents(load, folder, embedded, tmp_path):
    load(folder)
    assert load(folder, annotated=False)[0].replaced == 3
    assert load(folder)[0].replaced == 3
    assert load(folder, corpus="other")[0].added == 3
    embedded.remove("other")
    assert load(folder, corpus="other")[0].added == 3
    embedded.close()
    (tmp_path / "embedded.db").unlink()
    with Graph(tmp_path / "embedded.db") as anew:
        assert load(folder, anew)[0].added == 3


def test_what_the_store_has_lost_or_replaced_is_parsed_again(load, folder, embedded):
    load(folder)
    put(embedded, [replace(STORIES[0], genre="other")])
    with (store := store_of(embedded)).writing():
        store.remove(["default/c"])
    result, parsed = load(folder)
    assert (parsed, result.replaced, result.added) == (["a.graphml", "c.graphml"], 1, 1)
    assert sorted(embedded.documents(), key=lambda document: document.doc_id) == STORIES


def test_a_new_or_changed_companion_file_is_seen(load, save, embedded):
    tree = save("x.parse", "(TOP (S (NP-SBJ (PRP He)) (VP (VBD saw) (NP (PRP himself)))))\n")
    load(tree)
    assert load(tree)[1] == []
    for second, edges in (1, 1), (2, 0):
        words = f'<COREF ID="1" TYPE="IDENT">He</COREF> saw <COREF ID="{second}" TYPE="IDENT">himself</COREF>'
        save("x.coref", f'<DOC DOCNO="x">\n<TEXT PARTNO="000">\n{words}\n</TEXT>\n</DOC>\n')
        assert load(tree)[1] == ["x.parse"]
        assert sum(len(document.edges) for document in embedded.documents()) == edges


def test_a_load_leaves_nothing_outside_the_store(load, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_CACHE", str(tmp_path / "cache"))
    assert load(folder)[0].added == 3
    assert not (tmp_path / "cache").exists()
