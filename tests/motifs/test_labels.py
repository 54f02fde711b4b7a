"""Labels and modality by every route, and the settings that corpora, tables and presets keep."""

import lzma
import shutil
import subprocess
import sys
from dataclasses import replace

import brute_force
import pandas as pd
import pytest
import releases
from brute_force import rows
from builders import put, random_stories, story, write_files
from reader_samples import conllu

import verbmotif
from verbmotif import VerbmotifError
from verbmotif.graph.document import BARE_LEMMAS, MODALITIES

JOINED = conllu(
    "Al/NNP/2/nsubj came/VBD/0/root and/CC/4/cc left/VBD/2/conj", header="# global.Entity = eid\n"
)


def life():
    clauses = "move", "marry", "marry", "give", "recognize", "co-found"
    document = story("life", *(f"{verb} S:she#1" for verb in clauses))
    for verb in document.verbs:
        verb.modality = "actual"
    document.verbs[1].negated, document.verbs[2].modality, document.verbs[3].particle = True, "wished", "up"
    return document


def test_the_notation_reads_labels_as_they_are_printed(graph):
    put(graph, [life()])

    def found(motif, **settings):
        return verbmotif.find_motif(graph, motif, **settings)["idx_b"].tolist()

    printed = verbmotif.top_motifs(graph, merge_frames=True)["motif"].tolist()
    assert {"move.S < not marry.S", "marry.S < give up.S"} <= set(printed)
    assert all(len(found(motif)) == 1 for motif in printed)
    assert found("* < marry") == found("* < marry{wished}") == found("* < *{not actual}") == [2]
    assert found("* < marry{negated}") == found('* < "not marry"') == [1]
    assert found("* < marry", merge_negated=True) == [1, 2]
    assert found("* < give", particles=False) == [3]
    assert found('* < *{not "not marry"}') == [2, 3, 4, 5]
    assert found("* < *{not marry}") == [3, 4, 5]
    assert len(verbmotif.find_verb(graph, "marry", negated=True)) == 1
    assert (
        len(
            graph.query(
                verbmotif.motif_cypher(graph, "move < marry{negated, actual}").split("\n", 1)[1],
                {"corpus": "default", "window": 6, "lemmas_a": ["move"], "lemmas_b": ["not marry"]},
            )
        )
        == 1
    )
    for verb, following in ("move", "not marry"), ("not marry", "marry"), ("give up", "recognize"):
        answer = verbmotif.query(graph, "what-next", {"verb": verb, "role": "S"})
        assert answer["verb"].tolist() == [following]


def test_either_spelling_finds_a_verb(embedded, tmp_path):
    put(embedded, [life(), replace(life(), doc_id="again", text="Again")])
    verbmotif.write_motifs(embedded, table := tmp_path / "table.parquet", relation="entity")
    assert len(verbmotif.find_motif(embedded, "recognise.S < cofound.S")) == 2
    assert verbmotif.verb_sketch(embedded, "recognise")["count"][0] == 2
    assert len(verbmotif.count_threads(embedded, verbs=["recognise"]))
    assert len(verbmotif.query(embedded, "frames", {"verb": "recognise"}))
    assert "recognize" not in set(verbmotif.list_verbs(embedded, skip_verbs="recognise")["verb"])
    assert "co-found" not in set(verbmotif.list_verbs(embedded, skip_verbs="cofound")["verb"])
    for source in embedded, table:
        assert len(verbmotif.top_motifs(source, verbs=["recognise"]))
        assert len(verbmotif.narrative_chain(source, "recognise.S"))
    # A corpus that has both keeps them apart, as its tables do.
    put(embedded, [story("both", "recognise S:she#1", "recognize S:she#1")], "basic")
    assert verbmotif.find_verb(embedded, "recognise", "basic")["idx_a"].tolist() == [0]


def test_modality_is_a_filter_by_every_route(graph, tmp_path):
    documents = random_stories(2, 12)
    for number, verb in enumerate(verb for document in documents for verb in document.verbs):
        verb.modality = MODALITIES[number % 11 % len(MODALITIES)]
    put(graph, documents)
    wanted = ["actual", "wished", "possible"]
    verbmotif.batch_motifs(
        write_files(documents, tmp_path / "in"), tmp_path / "out", workers=1, modality=wanted
    )
    for order, twin in (2, brute_force.motifs2), (3, brute_force.motifs3):
        expected = twin(documents, keep=lambda verb: verb.modality in wanted)
        assert [] != expected != twin(documents)
        assert rows(verbmotif.count_motifs(graph, order=order, modality=wanted)) == expected
        assert rows(pd.read_parquet(tmp_path / f"out/motifs{order}.parquet")) == expected


def test_an_unknown_modality_is_not_guessed(embedded, caplog):
    put(embedded, [story("bare", "go S:she#1", "stay S:she#1")])
    with pytest.raises(VerbmotifError, match="no document of corpus 'default' has modality"):
        verbmotif.count_motifs(embedded, modality="actual")
    with pytest.raises(VerbmotifError, match="has modality"):
        verbmotif.find_motif(embedded, "go{not wished} < *")
    put(embedded, [life()])
    assert "go" not in set(verbmotif.count_motifs(embedded, modality="actual")["lemma_a"])
    assert "left out 1 of 2 documents" in caplog.text


def test_a_query_can_correct_any_part_of_a_label(graph):
    put(graph, [life()])
    graph.query("MATCH (v:Verb {lemma: 'give'}) SET v.lemma = 'hang', v.negated = true", write=True)
    assert "not hang up" in set(verbmotif.count_motifs(graph)["lemma_a"])
    assert len(verbmotif.find_verb(graph, "not hang up")) == 1


def test_real_trees_give_one_table_by_every_route(graph, shared_data, tmp_path):
    files = sorted((shared_data / "ontogum" / "dev").glob("GUM_[bf]i*"))
    documents = list(verbmotif.read(files))
    graph.load(files, workers=1)
    verbmotif.batch_motifs(files, tmp_path / "out", workers=1)
    for order, twin in (2, brute_force.motifs2), (3, brute_force.motifs3):
        counted = verbmotif.count_motifs(graph, order=order)
        assert (
            rows(counted) == rows(pd.read_parquet(tmp_path / f"out/motifs{order}.parquet")) == twin(documents)
        )
    assert counted["lemma_b"].str.startswith("not ").any()


def test_a_released_corpus_keeps_its_settings_and_says_so(cli, tmp_path):
    (tmp_path / "verbmotif.db").write_bytes(
        lzma.decompress((releases.KEPT / "format2/store.db.xz").read_bytes())
    )
    (tmp_path / "new.conllu").write_text(JOINED)
    cli("load", "new.conllu", "--corpus", "test")
    result = cli("motifs", "verbs", "--corpus", "test", "--limit", 0)
    assert "`--no-particles --merge-negated`" in result.stderr and "not " not in result.stdout
    assert "not meet" in cli("motifs", "verbs", "--corpus", "test", "--limit", 0, "--no-merge-negated").stdout
    with verbmotif.Graph(tmp_path / "verbmotif.db") as graph:
        assert {document.arguments for document in graph.documents("test")} == {"basic"}


def test_graphml_keeps_its_arguments_beside_trees_unless_others_were_chosen(embedded, tmp_path):
    folder = write_files([story("plain", "go S:she#1", "stay S:she#1")], tmp_path / "in")
    (folder / "a.conllu").write_text(JOINED)
    result = embedded.load(folder, "mixed")
    assert result.added == 2 and "other arguments" in result.warnings[0]
    assert embedded.stats("mixed")["arguments"].tolist() == ["mixed"]
    assert "has basic arguments" in embedded.load(folder, "chosen", arguments="propagated").failures[0].cause


@pytest.fixture
def two_parts(shared_data, tmp_path):
    files = sorted((shared_data / "ontogum" / "dev").iterdir())
    for name, some in {"train": files[:3], "test": files[3:4]}.items():
        (tmp_path / name).mkdir()
        for file in some:
            shutil.copy(file, tmp_path / name)
    return tmp_path / "train", tmp_path / "test"


@pytest.mark.usefixtures("short_reports")
def test_the_thesis_presets_keep_the_papers_settings(embedded, two_parts, tmp_path):
    train, test = two_parts
    ran = verbmotif.run(embedded, train, test, out=tmp_path / "out", preset="thesis-small", workers=1)
    basic = list(verbmotif.read(train, arguments="basic"))
    assert rows(pd.read_parquet(tmp_path / "out/motifs2.parquet")) == brute_force.motifs2(
        basic, **BARE_LEMMAS
    )
    for folder in two_parts:
        embedded.load(folder, f"default {folder.name}", workers=1)
    model = verbmotif.train(embedded, "default train", preset="thesis-small")
    assert model.fingerprint == verbmotif.Model.load(tmp_path / "out/model.zip").fingerprint
    assert verbmotif.evaluate(embedded, model, "default test").scores == ran.evaluation.scores
    tables = [
        verbmotif.experiment(embedded, "distances", tmp_path / f"{name}.out", name)["distances"].tables
        for name in ("train", "default train")
    ]
    assert all(table.equals(tables[1][name]) for name, table in tables[0].items())
    next(train.iterdir()).unlink()
    with pytest.raises(VerbmotifError, match=r"gone or have changed.*arguments='basic'"):
        verbmotif.train(embedded, "default train", preset="thesis-small")


def test_a_model_takes_either_arguments_and_any_labels_but_no_text_that_was_counted(
    embedded, two_parts, tmp_path
):
    for folder in two_parts:
        for arguments in "basic", "propagated":
            embedded.load(folder, f"{arguments} {folder.name}", arguments=arguments, workers=1)
    tables = {"labels": tmp_path / "labels.parquet", "lemmas": tmp_path / "lemmas.parquet"}
    verbmotif.write_motifs(embedded, tables["labels"], "basic test")
    verbmotif.write_motifs(embedded, tables["lemmas"], "basic test", **BARE_LEMMAS)
    assert verbmotif.features(embedded, "basic train", motifs=tables["labels"]).equals(
        verbmotif.features(embedded, "basic train", motifs=tables["lemmas"])
    )
    model = verbmotif.train(embedded, "basic train", trees=5)
    assert verbmotif.evaluate(embedded, model, "propagated test").scores["same_arg_links"] > 0
    informed = verbmotif.train(embedded, "basic train", trees=5, motifs=tables["labels"])
    with pytest.raises(VerbmotifError, match="includes 1 of the documents"):
        verbmotif.evaluate(embedded, informed, "propagated test")


@pytest.mark.usefixtures("parser")
@pytest.mark.slow
def test_the_shared_cases_pass(shared_data):
    cases = sorted((shared_data / "cases" / "events").iterdir())
    check = [sys.executable, shared_data.parent / "tools" / "check_cases.py", *cases]
    assert subprocess.run(check, capture_output=True, text=True, check=False).stdout.startswith(
        f"0 of {len(cases)} fail"
    )
