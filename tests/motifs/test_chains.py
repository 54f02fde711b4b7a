"""Predicted chains serve wherever gold ones do. The oracle is a corpus in which they are the annotation."""

import base64
import gzip
import json
import re
from dataclasses import replace

import pandas as pd
import pyarrow.parquet as pq
import pytest
from builders import put, random_stories, story, with_predictions

import verbmotif
from verbmotif.graph.document import BARE_LEMMAS, Edge
from verbmotif.motifs.search.questions import questions
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable

DOCUMENTS = with_predictions(random_stories(7, 10))
RAW = replace(
    story("raw", "arrest D:thief", "charge D:him", "flee S:he", "hide S:he", annotated=False),
    predicted=[Edge(1, 0, probability=0.9), Edge(2, 1, probability=0.25), Edge(3, 2)],
    resolver="test",
)


def as_gold(least):
    def sure(edges):
        return [
            replace(e, probability=None) for e in edges if e.probability is None or e.probability >= least
        ]

    return [replace(d, edges=sure(d.predicted), predicted=[], resolver="") for d in DOCUMENTS]


@pytest.mark.parametrize("least", [pytest.param(0, marks=pytest.mark.slow), 0.7])
def test_named_queries_follow_the_chains(graph, least):
    put(graph, DOCUMENTS, "both")
    put(graph, as_gold(least), "oracle")
    longest = verbmotif.query(graph, "longest-chains", corpus="oracle").iloc[0]
    given = {"verb": "give", "role": "S", "document": longest["document"], "port": int(longest["port"])}
    for name, question in questions().items():
        if question.follows_chains and name != "where-next":  # These stories have no places.
            bound = {key: value for key, value in given.items() if key in question.samples}
            found = verbmotif.query(
                graph, name, bound, corpus="both", chains="predicted", min_probability=least
            )
            expected = verbmotif.query(graph, name, bound, corpus="oracle")
            if name == "document-graph":
                found, expected = found["edge"].isna(), expected["edge"].isna()
            assert len(found) and found.equals(expected), name
    wrong = verbmotif.query(graph, "wrong-predictions", {"limit": 999}, corpus="both", min_probability=least)
    assert wrong["probability"].min() == max(least, 0.1)


@pytest.mark.parametrize("relation", ["coref", "entity"])
def test_occurrences_and_significance_follow_the_chains(embedded, relation):
    put(embedded, DOCUMENTS, "both")
    put(embedded, as_gold(0.3), "oracle")
    settings = {"relation": relation, "chains": "predicted", "min_probability": 0.3}
    for motif in "give.S < *", "see|give, *, *: fan_in":
        found = verbmotif.find_motif(embedded, motif, "both", **settings)
        expected = verbmotif.find_motif(embedded, motif, "oracle", relation=relation)
        assert found.drop(columns=["probabilities", "probability"]).equals(expected)
        assert found["probability"].min() >= 0.3
    assert verbmotif.shape_significance(embedded, "both", shuffles=19, **settings).equals(
        verbmotif.shape_significance(embedded, "oracle", shuffles=19, relation=relation)
    )


def test_a_corpus_with_only_predictions_needs_no_flag(cli, tmp_path):
    with verbmotif.Graph("verbmotif.db") as graph:
        put(graph, [RAW])
    stats = json.loads(cli("stats", "--format", "json").stdout)
    assert [stats[key] for key in ("edges", "resolved", "predicted_edges")] == [0, 1, 3]
    for command, shown in {
        "query what-next --param verb=arrest": "charge",
        "motifs top": "arrest[D].D < charge[D].D",
        "motifs narrative arrest.D --min-count 1": "arrest",
        "motifs find arrest.D<charge.D": "b.D>a.D (0.90)",
        "motifs find arrest.D<hide.S --relation entity": "b.S>a.D (0.25)",
        "motifs count --out t.csv": "6 motifs",
        "show raw": "[thief]1",
        "show raw --min-probability 0.5": "[he]2",
    }.items():
        result = cli(*command.split())
        assert shown in result.stdout and "based on predicted chains" in result.stderr, command
    assert "charge" not in cli("shell", "--min-probability", 1, input="what-next verb=arrest\n").stdout
    for command in "top", "find *,*":
        cli("motifs", *command.split(), "--out", "t.parquet")
        assert pq.read_metadata(tmp_path / "t.parquet").metadata[b"chains"] == b"predicted chains"
    cli("report", "--min-probability", 0.5)
    page = (tmp_path / "report.html").read_text()
    page += gzip.decompress(
        base64.b64decode(re.search('application/gzip">(.*?)<', page, re.DOTALL)[1])
    ).decode()
    for words in "predicted chains without edges below probability 0.5", "the predicted antecedent", "(0.90)":
        assert words in page
    cli("show", "raw", "--out", "raw.html")
    assert '"chains">predicted chains<' in (tmp_path / "raw.html").read_text()


def test_stamps_say_what_was_counted(embedded, tmp_path):
    def written(name, corpus, **settings):
        verbmotif.write_motifs(
            embedded, path := tmp_path / f"{name}.parquet", corpus, **settings, **BARE_LEMMAS
        )
        return path

    put(embedded, [RAW], "raw")
    put(embedded, DOCUMENTS, "both")
    raw, gold = written("raw", "raw"), written("gold", "both")
    released = written("released", "both", chains="predicted")
    for path, chains in (raw, "predicted"), (gold, "gold"), (released, "predicted"):
        assert json.loads(pq.read_metadata(path).metadata[b"verbmotif"])["settings"]["chains"] == chains
    # As the first release wrote it.
    stamp = MotifTable.open(released).stamp.to_json(format=1)
    settings = {"window": 6, "relation": "predicted", "skip_participants": False, "particles": False}
    assert json.loads(stamp)["settings"] == settings
    pq.write_table(pq.read_table(released).replace_schema_metadata({"verbmotif": stamp}), released)

    verbmotif.merge_motifs([raw, released], tmp_path / "all.parquet")
    total = sum(pd.read_parquet(path)["linked"].sum() for path in (raw, released))
    assert pd.read_parquet(tmp_path / "all.parquet")["linked"].sum() == total
    assert len(verbmotif.compare_motifs(released, embedded, second_corpus="raw"))
    assert len(verbmotif.top_motifs(raw, chains="predicted"))
    with pytest.raises(verbmotif.VerbmotifError, match="has chains gold"):
        verbmotif.merge_motifs([raw, gold], tmp_path / "mixed.parquet")
    with pytest.raises(verbmotif.VerbmotifError, match="counted with chains='gold', not predicted"):
        verbmotif.top_motifs(gold, chains="predicted")


def test_chains_that_are_not_there_are_explained(embedded, caplog):
    put(embedded, [RAW], "raw")
    put(embedded, DOCUMENTS[:3], "both")
    put(embedded, [replace(RAW, predicted=[], resolver="")], "bare")
    for corpus, settings, message in [
        ("bare", {}, "resolve --store.*batch --resolve.*verbmotif run"),
        ("raw", {"chains": "gold"}, "chains='predicted'"),
        ("both", {"min_probability": 0.5}, "annotation has no probabilities"),
    ]:
        with pytest.raises(verbmotif.VerbmotifError, match=message):
            verbmotif.count_motifs(embedded, corpus, **settings)
    assert verbmotif.query(embedded, "role-changes", corpus="bare").empty
    assert "resolve --store" in caplog.text


@pytest.mark.parametrize(
    "settings",
    [
        {"chains": "silver"},
        {"relation": "predicted"},
        *({"min_probability": value} for value in (-0.1, 50, float("nan"), "0.5")),
    ],
    ids=str,
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(verbmotif.VerbmotifError, match=f"^{next(iter(settings))} is"):
        CountSettings(**settings)


def test_a_genre_without_chains_is_not_blamed_on_the_corpus(embedded):
    put(embedded, [story("a", "go S:x#1", genre="news"), story("b", "go S:x", genre="talk", annotated=False)])
    with pytest.raises(verbmotif.VerbmotifError, match="no chosen document of corpus 'default' has coref"):
        verbmotif.top_motifs(embedded, genres=["talk"])
