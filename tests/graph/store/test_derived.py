"""Sentences, entities and motifs in the graph, on both engines."""

import shlex
from dataclasses import replace

import pandas as pd
import pytest
from builders import put, random_stories, story

import verbmotif
from verbmotif import Graph, QueryError
from verbmotif.api.graph import store_of
from verbmotif.graph.document import Edge
from verbmotif.graph.sentences import LONGEST
from verbmotif.graph.store.records import place
from verbmotif.graph.tables import to_tables

PAIR = {"document": "life", "port": 2}
MOTIFS = "MATCH (m:Motif) RETURN count(*) AS n"


def life():
    document = story("life", "graduate S:she#a P:Yale#y", "move S:Ada#a P:Paris", "praise S:it#y D:her#a")
    _, yale, ada, paris, *_ = document.ports
    yale.preposition, yale.ner, paris.preposition, paris.ner = "from", "ORG", "to", "GPE"
    ada.pos, ada.phrase = "NNP", "Ada King , a mathematician"
    return replace(document, port_set="extended", predicted=[Edge(4, 3, probability=0.5)], resolver="m")


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def labels(graph):
    return {node["_label"] for node in graph.query("MATCH (n) RETURN n")["n"]}


def test_sentences_and_entities_on_both_chains(graph):
    put(graph, [replace(life(), genre="old")])
    put(graph, [life()])
    assert rows(verbmotif.query(graph, "entities")) == [
        ["life", 0, "Ada King", "person", 3, ["graduate.S", "move.S", "praise.D"]],
        ["life", 1, "Yale", "organization", 2, ["graduate.P(from)", "praise.S"]],
    ]
    assert rows(verbmotif.query(graph, "entities", chains="predicted")) == [
        ["life", 3, "Paris", "place", 2, ["move.P(to)", "praise.S"]]
    ]
    assert rows(verbmotif.query(graph, "events", {"document": "life", "port": 4}, chains="predicted")) == [
        [3, "Paris", "place", "move", "P", "to", "move Ada Paris"],
        [4, "Paris", "place", "praise", "S", None, "praise it her"],
    ]
    alone = verbmotif.query(graph, "events", {"document": "life", "port": 3})
    assert rows(alone) == [[3, "Paris", "place", "move", "P", "to", "move Ada Paris"]]
    assert rows(verbmotif.query(graph, "where-next", {"verb": "graduate"})) == [["move", "to", "Paris", 1]]
    put(graph, [replace(life(), predicted=[Edge(2, 0, probability=0.5)])], "guessed")
    for least, found in (0.5, 1), (0.6, 0):
        asked = {"corpus": "guessed", "chains": "predicted", "min_probability": least}
        assert len(verbmotif.query(graph, "where-next", {"verb": "graduate"}, **asked)) == found
    graph.remove("guessed")
    joined = "MATCH (:Verb {lemma: 'praise'})-[:HAS_PORT]->(p:Port), (e:Entity {entity: p.entity})"
    assert rows(graph.query(f"{joined} RETURN e.name AS name ORDER BY name")) == [["Ada King"], ["Yale"]]
    with pytest.raises(QueryError, match="leave out `min_probability`"):
        verbmotif.query(graph, "entities", chains="predicted", min_probability=0.7)
    verbmotif.write_motifs(graph, None, store=True)
    assert labels(graph) > {"Entity", "PredictedEntity", "Motif", "MotifCount"}
    graph.remove("default")
    assert labels(graph) == {"VerbmotifStore"}


def test_a_long_sentence_is_cut_around_each_verb_and_another_layout_gives_none():
    long = story("long", *(f"verb{number}" for number in range(300)))
    long.text = long.text.replace("\n", " ")
    for number, verb in enumerate(long.verbs):
        verb.sent_idx, verb.tok_idx = 0, number
    tables = to_tables([long, replace(story("other", "go", "stay"), text="A title\ngo")])
    *cut, go, stay = place(tables, "", 0)["Verb"]["sentence"].to_pylist()
    assert (go, stay) == (None, None)
    for verb, sentence in zip(long.verbs, cut, strict=True):
        assert verb.tok in sentence.split() and LONGEST - 20 < len(sentence) < LONGEST + 5
        assert f" {sentence.strip('… ')} " in f" {long.text} "
    assert [(s[0] == "…", s[-1] == "…") for s in cut[::149]] == [(False, True), (True, True), (True, False)]


def test_every_pair_of_ports_finds_its_motif(graph, monkeypatch):
    documents = random_stories(3, 6)
    put(graph, documents)
    monkeypatch.setattr(store_of(graph), "verbs_per_write", 100)
    verbmotif.count_motifs(graph, store=True)
    table = verbmotif.count_motifs(graph, window=2, store=True)
    table = table.set_index(["lemma_a", "frame_a", "lemma_b", "frame_b"])
    expected = {}
    for document in documents:
        ports = [(idx, verb, port) for idx, verb in enumerate(document.verbs) for port in verb.ports]
        for later, (j, b, q) in enumerate(ports):
            for earlier, (i, a, p) in enumerate(ports):
                if 0 < j - i <= 2:
                    motif = table.loc[a.label, a.frame, b.label, b.frame]
                    links = motif[f"links_{p.gram_fct}{q.gram_fct}"]
                    expected[document.doc_id, later, earlier] = links / motif["occurrences"]
    found = graph.query(
        """MATCH (d:Document)-[:HAS_VERB]->(a:Verb)-[:NEXT*1..2]->(b:Verb),
                 (a)-[:HAS_PORT]->(p:Port), (b)-[:HAS_PORT]->(q:Port)
           MATCH (m:Motif {corpus: d.corpus, lemmaA: a.verbLabel, frameA: a.frame, roleA: p.gramFct,
                           lemmaB: b.verbLabel, frameB: b.frame, roleB: q.gramFct})
           RETURN d.name, q.idx, p.idx, m.probability"""
    )
    assert sorted(map(tuple, rows(found))) == sorted((*pair, value) for pair, value in expected.items())
    name, port, _ = max(expected, key=expected.get)
    asked = verbmotif.query(graph, "motif-probability", {"document": name, "port": port})
    assert rows(asked[["candidate", "probability"]]) == [
        [pair[2], value] for pair, value in expected.items() if pair[:2] == (name, port)
    ]


def cut_short(graph, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store_of(graph), "add_motifs", stop)
        verbmotif.count_motifs(graph, "default", window=3, skip_verbs="a b", store=True)


def unnoticed_load(graph, monkeypatch):
    """As when a load on a server began before the count, and wrote after it."""
    with monkeypatch.context() as patch:
        patch.setattr("verbmotif.loaders.ingest.discard_motifs", lambda *_: None)
        put(graph, [replace(life(), genre="unnoticed")])


CHANGES = [
    (lambda graph, _: put(graph, [replace(life(), doc_id="new")]), "documents or predictions", False),
    (lambda graph, _: put(graph, [replace(life(), resolver="other")]), "documents or predictions", False),
    (lambda graph, _: graph.query("MATCH (v:Verb) SET v.voice = 'x'", write=True), "write=True", True),
    (cut_short, "cut short", False),
    (unnoticed_load, "documents or predictions", True),
]


def test_stale_motifs_say_so_and_name_the_fix(db, cli, caplog, monkeypatch):
    with Graph(db) as graph:
        put(graph, [life()])
        with pytest.raises(QueryError, match=r"no stored motifs.*count --store"):
            verbmotif.query(graph, "motif-probability", PAIR)
        verbmotif.count_motifs(graph, window=3, skip_verbs="a b", store=True)
        with pytest.raises(QueryError, match="based on gold chains"):
            verbmotif.query(graph, "motif-probability", PAIR, chains="predicted")
        # Neither of these changes the corpus.
        put(graph, [life()])
        put(graph, [life()], "other")
    for change, cause, kept in CHANGES:
        with Graph(db) as graph:
            assert verbmotif.query(graph, "motif-probability", PAIR)["probability"].tolist() == [1, 0]
            change(graph, monkeypatch)
            caplog.clear()
            assert bool(graph.query(MOTIFS)["n"][0]) == kept
            with pytest.raises(QueryError, match=f"are stale.*{cause}") as refusal:
                verbmotif.query(graph, "motif-probability", PAIR)
            assert str(refusal.value) in caplog.text
        fix = str(refusal.value).split("`")[1]
        assert fix.endswith("--corpus default --window 3 --chains gold --skip-verbs 'a b'")
        assert cli(*shlex.split(fix)[1:], "--db", db).stdout == "3 motifs stored in the graph\n"


def test_what_count_takes_with_store(cli):
    with Graph("verbmotif.db") as graph:
        put(graph, [life()])
    assert "--store" in cli("motifs", "count", status=2).stderr
    assert "2-way" in cli("motifs", "count", "--store", "--order", 3, status=1).stderr
    assert "no stored motifs" in cli("query", MOTIFS).stderr
    cli("motifs", "count", "--store", "--out", "motifs.csv")
    assert len(pd.read_csv("motifs.csv")) == 3
    found = cli("query", MOTIFS, "--format", "csv")
    assert (found.stdout.split(), found.stderr) == (["n", "12"], "")
