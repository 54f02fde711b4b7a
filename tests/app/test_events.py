"""The events table, from a store and from a batch folder."""

import csv
import json
from dataclasses import replace

import pandas as pd
import pytest
from builders import put, random_stories, story, write_files

import verbmotif
from verbmotif import VerbmotifError
from verbmotif.motifs.browsing import events as table

TEXT = "Clara Holt (born 1902) never married. She gave up her post and\nleft.\n\n"
TEXT += '"I want to sell the café," said Mr. Dacre.\n'


@pytest.mark.usefixtures("parser")
def test_raw_text_gives_who_did_what_and_where(graph, tmp_path):
    with (tmp_path / "lives.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text", "year", "gender"), ("holt", TEXT, 1950, "=1+1")])
    verbmotif.batch_motifs(tmp_path / "lives.csv", tmp_path / "out", resolve=True, workers=1)
    found = verbmotif.events(tmp_path / "out")
    assert list(found) == [*table.COLUMNS.names, "document.gender", "year"]
    subjects = found[found["role"] == "S"].set_index("verb")
    holt = subjects.loc[["not marry", "give up", "leave"]]
    assert holt[
        ["entity", "name", "entity_type", "gender", "main", "speaker"]
    ].drop_duplicates().to_numpy().tolist() == [["holt#0", "Clara Holt", "person", "female", True, ""]]
    assert holt["lemma"].tolist() == ["marry", "give", "leave"] and holt["negated"].tolist() == [
        True,
        False,
        False,
    ]
    assert holt["start"].tolist() == [TEXT.index("Holt"), *[TEXT.index("She")] * 2]
    assert holt.loc["leave", ["verb_start", "sentence"]].tolist() == [
        TEXT.index("left"),
        "She gave up her post and\nleft.",
    ]
    assert subjects.loc["sell", ["name", "speaker", "modality"]].tolist() == [
        "Mr. Dacre",
        "Mr. Dacre",
        "wished",
    ]
    assert "the café" in found["phrase"].tolist() and found["probability"].between(0, 1).all()

    graph.load(tmp_path / "out")
    assert verbmotif.events(graph).equals(found)
    assert verbmotif.events(graph, modality=["wished"])["verb"].unique().tolist() == ["sell"]
    (exported,) = graph.export(tmp_path / "graphml")
    assert next(verbmotif.read(exported)).verbs == next(graph.documents()).verbs
    verbmotif.write_events(graph, tmp_path / "events.csv")
    assert set(pd.read_csv(tmp_path / "events.csv")["document.gender"]) == {"'=1+1"}


def test_every_port_has_a_row_and_gold_chains_are_the_entities(embedded, tmp_path, monkeypatch):
    documents = sorted(random_stories(2), key=lambda document: document.doc_id)
    documents[0] = replace(documents[0], annotated=False, edges=[], extra={"year": 1990})
    documents[-1].extra = {"year": 1990.5}
    put(embedded, documents[::-1])
    whole = verbmotif.events(embedded)
    assert whole["document"].tolist() == [one.doc_id for one in documents for _ in one.ports]
    assert whole["entity"].nunique() == sum(len(one.ports) - len(one.edges) for one in documents)
    assert (
        whole["probability"].isna().all()
        and whole[whole["main"]].groupby("document")["entity"].nunique().max() == 1
    )

    monkeypatch.setattr(table, "_VERBS_AT_ONCE", 20)
    assert verbmotif.write_events(embedded, tmp_path / "events.parquet") == len(whole)
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "events.parquet").convert_dtypes(), whole.convert_dtypes()
    )
    verbmotif.batch_motifs(write_files(documents, tmp_path / "in"), tmp_path / "out", workers=1)
    gold = verbmotif.events(embedded, chains="gold")
    assert verbmotif.events(tmp_path / "out", chains="gold").equals(gold) and documents[0].doc_id not in set(
        gold["document"]
    )


def test_the_command_prints_a_corpus_or_compares_one_document(embedded, cli):
    put(embedded, [story("a", "come S:he#1", "see S:he#1 D:dog"), story("b", "go S:she")])
    asked = "events", "--db", "embedded.db", "--format", "json"
    rows = json.loads(cli(*asked).stdout)
    assert [(row["entity"], row["name"], row["gender"]) for row in rows] == [
        *[("a#0", "he", "male")] * 2,
        ("a#2", "dog", ""),
        ("b#0", "she", "female"),
    ]
    one = json.loads(cli(*asked, "a", "--entity", "1").stdout)
    assert [{name: row[name] for name in rows[0]} for row in one] == rows[:2]
    assert [(row["port"], row["gold"], row["predicted"]) for row in one] == [(0, 0, None), (1, 0, None)]
    with pytest.raises(VerbmotifError, match="name the document"):
        verbmotif.events(embedded, entity=1)
