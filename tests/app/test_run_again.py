"""A corpus and an output folder equal their input, however often it has changed."""

import json
import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from builders import put, story, with_predictions, write_files
from lives import TEXTS, content_of, stored, tables, write_texts
from reader_samples import ARRIVED, SMILED, conllu, zipped

import verbmotif
from verbmotif import Graph, VerbmotifError
from verbmotif.loaders.pipeline import steps

pytestmark = pytest.mark.usefixtures("parser", "short_reports")

MINE = Path(__file__).parents[1] / "compatibility" / "format1" / "thesis-small.zip"
TWO = {"a": TEXTS["life-0"], "b": TEXTS["life-3"]}
OTHER = "The ferry left Hull. It reached Ostend, and the crew unloaded it."


@pytest.fixture
def run(cli):
    """Gives the line that says what has changed, or the error."""

    def run(*arguments, out="out", status=0):
        result = cli("run", *arguments, "--out", out, "--workers", 1, status=status)
        return result.stderr if status else result.stdout.splitlines()[0]

    return run


@pytest.fixture
def parsed(monkeypatch):
    texts, parse = [], steps.parse_passage
    monkeypatch.setattr(steps, "parse_passage", lambda text, *rest: texts.append(text) or parse(text, *rest))
    return texts


def documents(corpus="texts"):
    with Graph() as graph:
        return {document.doc_id: document for document in graph.documents(corpus)}


def test_what_is_renamed_deleted_emptied_or_edited_leaves_the_corpus(run, parsed, tmp_path, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_CACHE", str(tmp_path / "cache"))
    texts = write_texts(tmp_path / "texts", TWO | {"gone": "Quentin swam.", "emptied": "Xavier sang."})
    (texts / "rows.csv").write_text("text\nYolanda danced.\nAl left.\n")
    assert run(texts) == "texts: 6 documents added, 0 changed, 0 removed, 0 unchanged"
    words = "Quentin", "Xavier", "Yolanda"
    assert all(word in content_of(tmp_path / "out") for word in words)
    (texts / "a.txt").rename(texts / "renamed.txt")
    (texts / "gone.txt").unlink()
    (texts / "rows.csv").write_text("text\nBo danced.\nAl left.\n")
    parsed.clear()
    assert run(texts) == "texts: 2 documents added, 0 changed, 3 removed, 3 unchanged"
    assert parsed == ["Bo danced."]
    (texts / "emptied.txt").write_text("")
    shutil.move("verbmotif.db", "moved.db")
    monkeypatch.setenv("VERBMOTIF_DB", "moved.db")
    assert "emptied.txt:1: the file is empty" in run(texts, status=1)
    run(texts, "--db", "first.db", out="first", status=1)
    assert (stored("moved.db"), tables(tmp_path / "out")) == (
        stored("first.db"),
        tables(tmp_path / "first"),
    )
    assert [word for word in words if word in content_of(tmp_path / "out")] == []
    assert "bakery" not in content_of(tmp_path / "cache")


def test_an_input_that_gives_nothing_removes_nothing(run, tmp_path):
    run(texts := write_texts(tmp_path / "texts", TWO))
    before = documents(), tables(tmp_path / "out")
    shutil.rmtree(texts)
    assert run(texts, status=1) == f"Error: {texts}: no such file or folder\n"
    texts.mkdir()
    assert run(texts, status=1) == f"Error: {texts}: no document found\n"
    (texts / "a.txt").write_bytes(b"\x81")
    assert "a.txt:1: not UTF-8" in run(texts, status=1)
    assert (documents(), tables(tmp_path / "out")) == before


def test_another_folder_is_refused_and_a_moved_one_is_the_same(run, parsed, tmp_path):
    run(write_texts(tmp_path / "one", TWO))
    other, before = write_texts(tmp_path / "other", {"a": OTHER}), documents()
    parsed.clear()
    said = run(other, status=1)
    assert all(way in said for way in ("another --corpus", "--replace", "both folders")) and not parsed
    moved = (tmp_path / "one").rename(tmp_path / "moved")
    assert "--replace" in run(other, out="elsewhere", status=1) and documents() == before
    assert run(moved) == "texts: 0 documents added, 0 changed, 0 removed, 2 unchanged"
    run(moved, other)
    assert sorted(documents()) == ["moved/a", "moved/b", "other/a"]
    run(other, "--replace")
    assert [document.source for document in documents().values()] == [OTHER]


@pytest.mark.slow_on_neo4j
def test_a_load_replaces_no_namesake_from_another_input(graph, tmp_path):
    one, other = (
        write_texts(tmp_path / name, {"ch1": text}) for name, text in (("one", TWO["a"]), ("other", OTHER))
    )
    graph.load(one)
    (failure,) = graph.load(other).failures
    assert "another document 'ch1'" in failure.cause and "replace=True" in str(failure)
    assert [document.source for document in graph.documents()] == [TWO["a"]]
    write_texts(one, {"ch1": "All is new."})
    assert graph.load(one).replaced == graph.load(other, replace=True).replaced == 1


def test_chapters_of_two_books_count_once_in_a_store_that_knew_no_folders(run, tmp_path):
    books = write_texts(
        tmp_path / "books", {"emma/ch1": TWO["a"], "persuasion/ch1": OTHER, "emma/ch2": TWO["b"]}
    )
    with Graph() as graph:
        for corpus in "texts", "loaded":
            graph.load(verbmotif.read(books / "emma"), corpus)
        assert graph.load(books, "loaded").failures == []
    run(books)
    assert sorted(documents()) == sorted(documents("loaded")) == ["emma/ch1", "emma/ch2", "persuasion/ch1"]


@pytest.mark.slow_on_neo4j
def test_corrected_predictions_are_loaded(graph, tmp_path):
    (document,) = with_predictions([story("a", *["go S:x D:y"] * 6)], annotated=False)
    graph.load(write_files([document], tmp_path / "in"))
    (document,) = graph.documents()
    corrected = replace(document, predicted=document.predicted[1:])
    assert graph.load(write_files([corrected], tmp_path / "in")).replaced == 1
    assert list(graph.documents()) == [corrected]


def test_each_document_gets_the_steps_that_it_lacks_and_its_best_chains(run, cli, tmp_path):
    run(texts := write_texts(tmp_path / "texts", TWO))
    linked = pd.read_parquet("out/motifs2.parquet")["linked"].sum()
    (texts / "gold.conllu").write_text(conllu(ARRIVED, SMILED))
    assert run(texts) == "texts: 1 document added, 0 changed, 0 removed, 2 unchanged"
    assert not documents()["d"].resolver and not (tmp_path / "out" / "model.zip").exists()
    counted = cli("motifs", "count", "--out", "counted.parquet")
    assert "1 documents have gold chains, and 2 predicted ones" in counted.stderr
    assert pd.read_parquet("counted.parquet").equals(pd.read_parquet("out/motifs2.parquet"))
    assert pd.read_parquet("counted.parquet")["linked"].sum() == linked + 1


def test_a_corpus_remembers_its_window_its_model_and_its_ports(run, cli, parsed, tmp_path):
    run(texts := write_texts(tmp_path / "texts", TWO), "--window", 1)
    top = "motifs", "top", "--format", "json"
    assert cli(*top).stdout == cli(*top, "--window", 1).stdout != cli(*top, "--window", 6).stdout
    mine = shutil.copy(MINE, tmp_path / "mine.zip")
    cli("resolve", "--store", "--model", mine, "--workers", 1)
    write_texts(texts, {"c": OTHER})
    assert run(texts) == "texts: 1 document added, 0 changed, 0 removed, 2 unchanged"
    assert {document.resolver for document in documents().values()} == {
        verbmotif.Model.load(mine).fingerprint
    }
    assert cli(*top).stdout == cli(*top, "--table", "out/motifs2.parquet", "--window", 1).stdout
    mine.unlink()
    assert "--model bundled" in run(texts, status=1)
    parsed.clear()
    assert "3 changed" in run(texts, "--ports", "extended", "--model", "bundled")
    assert "3 unchanged" in run(texts)
    assert {document.port_set for document in documents().values()} == {"extended"} and not parsed


def test_an_offered_command_repeats_a_default_that_the_corpus_remembers_otherwise(run, cli, tmp_path):
    run(write_texts(tmp_path / "texts", TWO), "--window", 1, "--no-particles")
    cli("motifs", "count", "--store", "--window", 6, "--particles")
    with Graph() as graph:
        (flags,) = graph.query("MATCH (m:MotifCount) RETURN m.flags AS flags")["flags"]
        assert "--window 6" in flags and "--particles" in flags
        assert list(verbmotif.list_documents(graph, documents="a")["document"]) == ["a"]
        assert len(verbmotif.top_motifs(graph, window=np.int64(2)))


def test_a_folder_named_like_a_column_changes_no_count(tmp_path):
    given = write_files([story(name, "go S:x#1", "stay S:x#1") for name in "ab"], tmp_path / "in")
    for out in "plain", "documents=100/o":
        verbmotif.batch_motifs(given, tmp_path / out, workers=1, threads=2)
        assert verbmotif.count_threads(tmp_path / out)["documents"].tolist() == [2]
    assert tables(tmp_path / "documents=100/o") == tables(tmp_path / "plain")
    table = tmp_path / "documents=100/o/motifs2.parquet"
    assert verbmotif.top_motifs(table)["documents"].tolist() == [2]


def test_resolve_clears_the_files_of_a_deleted_text_and_no_others(cli, tmp_path):
    texts, out = write_texts(tmp_path / "texts", {"a": OTHER, "b": "Quentin swam."}), tmp_path / "out"
    cli("resolve", texts, "--out", out, "--workers", 1, "--to", "graphml", "--to", "conllu", "--to", "csv")
    (out / "mine.graphml").write_text("mine")
    (texts / "b.txt").unlink()
    cli("resolve", texts, "--out", out, "--workers", 1, "--to", "graphml")
    assert sorted(path.name for path in out.glob("[!.]*")) == ["a.graphml", "mine.graphml"]
    assert "Quentin" not in content_of(out)


def test_run_replaces_its_own_results_and_nothing_else(run, cli, tmp_path):
    run(files("verbmotif") / "sample" / "test.graphml", "--preset", "thesis-small")
    out, texts = tmp_path / "out", write_texts(tmp_path / "texts", {"a": OTHER})
    assert json.loads((out / "scores.json").read_text())["documents"] == 3
    (out / "notes.txt").write_text("mine")
    run(texts, "--model", out / "model.zip", out="elsewhere")
    said = cli("run", texts, "--corpus", "other", "--out", out, "--workers", 1).stderr
    assert "features.parquet, scores.json" in said and (out / "model.zip").exists()
    run(texts, "--model", "bundled")
    results = {f"motifs{order}{kind}.parquet" for order in (2, 3) for kind in ("", ".recurrences")}
    assert {path.name for path in out.glob("[!.]*")} == {
        *results,
        "motifs-work",
        "report.html",
        "provenance.json",
        "notes.txt",
    }
    for folder in out, tmp_path / "theirs":
        folder.mkdir(exist_ok=True)
        (folder / "report.html").write_text("mine")
        assert "report.html" in run(texts, out=folder, status=1)
        assert (folder / "report.html").read_text() == "mine"


def test_metadata_sentences_and_offsets_can_be_queried(graph, tmp_path):
    text = "Zoë  didn't wait.\n\nShe left."
    graph.load(pd.DataFrame({"id": ["a", "b"], "text": [text, OTHER], "year": [1990, 2001]}))
    found = graph.query(
        """MATCH (m:Metadata {name: 'year'})<-[:HAS_METADATA]-(d:Document)-[:HAS_SENTENCE]->(s:Sentence),
                 (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
           WHERE m.number < 2000 AND v.sentIdx = s.idx
           RETURN s.text, v.start, v.stop, p.start, p.stop, d.parser ORDER BY v.start"""
    ).to_numpy()
    assert [(row[0], text[row[1] : row[2]], text[row[3] : row[4]]) for row in found] == [
        ("Zoë  didn't wait.", "wait", "Zoë"),
        ("She left.", "left", "She"),
    ]
    assert "en_core_web_sm" in found[0][5]


def test_a_model_from_before_corpora_remembered_theirs_is_not_replaced(tmp_path):
    texts = write_texts(tmp_path / "texts", {"a": OTHER})
    with Graph(tmp_path / "old.db") as graph:
        put(graph, with_predictions(verbmotif.read(texts)), "texts")
        graph.query("MATCH (d:Document) SET d.version = NULL", write=True)
        with pytest.raises(VerbmotifError, match="a model whose file is not known"):
            verbmotif.run(graph, texts, out=tmp_path / "out", workers=1)


def test_a_file_counts_once_through_whichever_folder_it_is_loaded(embedded, tmp_path):
    books = write_texts(tmp_path / "books", {"emma/ch1": TWO["a"], "persuasion/ch1": OTHER})
    assert embedded.load(books / "emma").added == embedded.load(books).added == 1
    assert embedded.load(books / "emma").unchanged == 1
    write_texts(books, {"persuasion/ch1": "All is new."})
    assert embedded.load(books / "persuasion" / "ch1.txt").replaced == 1
    assert {d.doc_id: d.source for d in embedded.documents()} == {
        "emma/ch1": TWO["a"],
        "persuasion/ch1": "All is new.",
    }


def test_a_text_gives_way_only_to_its_own_annotation(run, cli, tmp_path):
    texts = write_texts(
        tmp_path / "texts", {"emma/ch1": TWO["a"], "raw/ch1": "Zoë arrived. She smiled.", "b": OTHER}
    )
    (texts / "gold").mkdir()
    (texts / "gold" / "ch1.conllu").write_text(conllu(ARRIVED, SMILED))
    cli("convert", texts, "--out", texts / "converted", "--workers", 1)
    (texts / "b.txt").rename(texts / "c.txt")
    run(texts)
    assert sorted(documents()) == ["c", "d", "emma/ch1"]


def test_files_that_a_shell_has_listed_are_the_same_input_with_fewer(run, tmp_path):
    texts = write_texts(tmp_path / "texts", TWO | {"c": OTHER})
    run(*texts.iterdir())
    for name in "ab":
        (texts / f"{name}.txt").unlink()
    assert run(*texts.iterdir()) == "texts: 0 documents added, 0 changed, 2 removed, 1 unchanged"
    (texts / "c.txt").rename(tmp_path / "done.txt")
    with Graph() as graph, pytest.raises(VerbmotifError, match="choose another `train_corpus`"):
        verbmotif.run(graph, write_texts(texts, {"d": "Quentin swam."}) / "d.txt", out="out", workers=1)


def test_models_and_scores_that_the_folder_did_not_get_from_run_stay(cli, tmp_path):
    given, out = write_files([story("a", "go S:x#1", "stay S:x#1")], tmp_path / "in"), tmp_path / "out"
    out.mkdir()
    shutil.copy(MINE, out / "model.zip")
    (out / "scores.json").write_text('{"edges_outside_window": 0.2}')
    cli("motifs", "batch", given, "--out", out, "--workers", 1)
    assert (out / "model.zip").exists() and (out / "scores.json").exists()
    assert "would overwrite" in cli("motifs", "batch", out, "--out", out, status=1).stderr


def test_a_batch_folder_of_an_earlier_release_says_so_until_it_is_counted_again(cli, tmp_path):
    (work := tmp_path / "out" / "motifs-work").mkdir(parents=True)
    (work / "documents.json").write_text('{"files": [], "apart_from_inputs": true}')
    (work / f"{'0' * 32}.trees").write_text("Quentin swam.")
    for folder in work, work.parent:
        assert "run that command again" in cli("load", folder, status=1).stderr
    given = write_files([story("a", "go S:x#1", "stay S:x#1")], tmp_path / "in")
    cli("motifs", "batch", given, "--out", "out", "--workers", 1)
    assert "1 document added" in cli("load", "out").stdout and "Quentin" not in content_of(work)


def test_a_load_replaces_no_namesake_that_comes_through_a_conversion(cli, tmp_path):
    for name, text in ("emma", TWO["a"]), ("other", OTHER), ("edited", f"{TWO['a']} It snowed."):
        cli("convert", write_texts(tmp_path / name, {"ch1": text}), "--out", f"{name}-out", "--workers", 1)
    cli("load", "emma-out")
    assert "another document 'ch1'" in cli("load", "other-out", status=1).stderr
    assert "1 changed" in cli("load", "edited-out").stdout


def test_a_shared_preface_does_not_make_another_book_a_moved_one(run, tmp_path):
    run(emma := write_texts(tmp_path / "emma", TWO | {"preface": "Read on."}))
    emma.rename(tmp_path / "done")
    other = write_texts(tmp_path / "other", {"a": OTHER, "b": "Quentin swam.", "preface": "Read on."})
    assert "--replace" in run(other, status=1)


def test_a_moved_folder_is_loaded_once_though_its_name_is_in_the_ids(embedded, tmp_path):
    one, other = (write_texts(tmp_path / name, {"ch1": text}) for name, text in TWO.items())
    embedded.load([one, other])
    assert embedded.load([one.rename(tmp_path / "moved"), other]).unchanged == 2
    assert sorted(document.doc_id for document in embedded.documents()) == ["b/ch1", "moved/ch1"]


def test_two_archives_may_have_members_of_one_name(embedded, tmp_path):
    for name, text in TWO.items():
        (tmp_path / f"{name}.zip").write_bytes(zipped({"ch1.txt": text.encode()}))
    embedded.load(tmp_path / "a.zip")
    assert embedded.load([tmp_path / "a.zip", tmp_path / "b.zip"]).added == 1
    assert sorted(document.doc_id for document in embedded.documents()) == ["a.zip/ch1", "b.zip/ch1"]


def test_convert_follows_a_moved_or_listed_input_and_spares_anothers_results(cli, tmp_path):
    def converted(*inputs):
        cli("convert", *inputs, "--out", "out", "--workers", 1)
        return sorted(path.stem for path in (tmp_path / "out").glob("*.graphml"))

    converted(gone := write_texts(tmp_path / "gone", {"z": "Zoë sang."}))
    shutil.rmtree(gone)
    converted(texts := write_texts(tmp_path / "texts", TWO | {"c": OTHER}))
    texts = texts.rename(tmp_path / "moved")
    (texts / "c.txt").rename(texts / "d.txt")
    assert converted(*texts.iterdir()) == ["a", "b", "d", "z"]
    (texts / "b.txt").unlink()
    assert converted(*texts.iterdir()) == ["a", "d", "z"]
    refused = cli("convert", write_texts(tmp_path / "other", {"a": OTHER}), "--out", "out", status=1)
    assert "a.graphml is the result of another input" in refused.stderr


def test_results_inside_the_input_do_not_stand_in_for_its_texts(run, cli, tmp_path):
    run(texts := write_texts(tmp_path / "texts", TWO))
    cli("export", "--out", texts / "export")
    cli("export", "--db", "out", "--out", texts / "batch")
    cli("resolve", texts, "--out", texts, "--workers", 1)
    cli("resolve", "--out", texts / "stored", "--to", "conllu", "--workers", 1)
    cli("motifs", "uses", "arrest", "--out", texts / "uses.csv")
    cli("motifs", "find", "* < *", "--out", texts / "hits.csv")
    (texts / "b.txt").unlink()
    write_texts(texts, {"a": OTHER})
    assert run(texts) == "texts: 0 documents added, 1 changed, 1 removed, 0 unchanged"


def test_a_removed_corpus_takes_its_text_out_of_its_folder_but_no_others(run, cli, tmp_path):
    run(write_texts(tmp_path / "one", {"a": OTHER}), "--corpus", "one")
    run(write_texts(tmp_path / "two", {"a": "Quentin swam."}), "--corpus", "two")
    cli("remove", "--corpus", "one", "--yes")
    assert "Quentin" in content_of(tmp_path / "out")
    cli("resolve", "--store", "--corpus", "two", "--model", MINE, "--workers", 1)
    cli("remove", "--corpus", "two", "--yes")
    assert "Quentin" not in content_of(tmp_path / "out") and not (tmp_path / "out" / "report.html").exists()
    assert (tmp_path / "out" / "motifs2.parquet").exists()


def test_a_copied_project_removes_its_own_text_and_not_the_originals(run, cli, tmp_path):
    run(write_texts(tmp_path / "texts", {"a": "Quentin swam."}), "--db", "one/a.db", out="one/out")
    shutil.copytree("one", "copy")
    cli("remove", "--db", "copy/a.db", "--corpus", "texts", "--yes")
    assert ["Quentin" in content_of(tmp_path / name / "out") for name in ("one", "copy")] == [True, False]
    shutil.move("one/out", "moved")
    assert "if it was moved" in cli("remove", "--db", "one/a.db", "--corpus", "texts", "--yes").stderr


def test_a_remembered_model_is_named_and_keeps_corrections_of_its_own_chains(run, cli, tmp_path):
    run(texts := write_texts(tmp_path / "texts", {"a": TWO["a"]}), "--model", "bundled")
    (document,) = documents().values()
    write_files([replace(document, predicted=document.predicted[1:])], texts)
    said = cli("run", texts, "--out", "out", "--workers", 1).stderr
    assert "keeps its settings: `--model bundled`" in said
    assert documents()["a"].predicted == document.predicted[1:]
    run(texts, "--model", MINE)
    assert documents()["a"].resolver == verbmotif.Model.load(MINE).fingerprint
