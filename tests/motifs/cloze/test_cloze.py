import json
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from builders import put, random_stories, story, write_files

import verbmotif
from verbmotif.graph.chains import entities
from verbmotif.motifs.cloze.counts import event_counts
from verbmotif.motifs.cloze.questions import OFFSETS, ask, chain_events
from verbmotif.motifs.cloze.systems import Systems
from verbmotif.motifs.counting.skeletons import flat_corpus
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable

SYSTEMS = ["random", "unigram", "pmi", "roles", "bigram", "low_rank", "triples"]
SCRIPTS = [[f"step{script}{step}" for step in "abcde"] for script in range(30)]
NOISE = [f"noise{number}" for number in range(400)]


def scripted(seed, count, shuffled=False):
    """In each document three entities live through a script each, and something else."""
    rng = random.Random(seed)
    scripts = rng.choices(SCRIPTS, [1 / (rank + 2) for rank in range(len(SCRIPTS))], k=3 * count)
    events = [event for script in scripts for event in (*sorted(rng.sample(script, 4)), rng.choice(NOISE))]
    if shuffled:
        rng.shuffle(events)
    return stories(f"{seed}", events, 5)


def stories(name, events, length):
    clauses = [f"{event} S:it#{place // length}" for place, event in enumerate(events)]
    starts = range(0, len(clauses), 3 * length)
    return [story(f"{name}-{start}", *clauses[start : start + 3 * length]) for start in starts]


def counted(documents, folder, **settings):
    verbmotif.batch_motifs(write_files(documents, folder / "files"), folder / "counts", workers=1, **settings)
    return folder / "counts"


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    return counted(scripted(0, 300), tmp_path_factory.mktemp("cloze"), relation="entity")


@pytest.mark.slow_on_neo4j
def test_a_planted_script_is_found_on_each_engine(graph, counts):
    put(graph, scripted(1, 60))
    scores = verbmotif.narrative_cloze(graph, counts).set_index("system")
    assert list(scores.index) == SYSTEMS
    assert scores.loc["random", "accuracy"] == pytest.approx(0.2)
    assert scores.loc["unigram", "accuracy"] < 0.3
    learners = scores.loc[["pmi", "bigram", "low_rank", "triples"]]
    assert (learners["accuracy"] > 0.7).all() and (learners["gain_low"] > 0.4).all()
    assert (learners["recall_at_50"] > scores.loc["unigram", "recall_at_50_high"]).all()
    assert (scores["accuracy_low"] <= scores["accuracy"] + 1e-9).all()
    assert (scores["questions"] + scores["repeats"] == 60 * 15).all()


def test_no_system_beats_unigram_on_shuffled_chains(embedded, tmp_path):
    put(embedded, scripted(1, 300, shuffled=True))
    table = counted(scripted(0, 300, shuffled=True), tmp_path, relation="entity")
    scores = verbmotif.narrative_cloze(embedded, table)
    assert scores["system"].tolist() == SYSTEMS
    assert (scores["gain_low"] <= 0).all() and (scores["gain"] < 0.02).all()


def test_repeats_are_scored_apart(embedded, tmp_path):
    def stuttering(seed):
        rng = random.Random(seed)
        lives = ([verb, rng.choice(NOISE[:40]), verb] for verb in rng.choices(NOISE[:40], k=900))
        return stories(f"{seed}", [event for life in lives for event in life], 3)

    put(embedded, stuttering(1))
    scores = verbmotif.narrative_cloze(embedded, counted(stuttering(0), tmp_path, relation="entity"))
    bigram = scores.set_index("system").loc["bigram"]
    assert bigram["repeat_accuracy"] > 0.8 and bigram["accuracy"] < 0.26
    assert bigram["repeats"] > 1.9 * bigram["questions"]


def test_a_verb_with_another_particle_is_a_repeat_even_in_one_small_document(embedded, tmp_path, caplog):
    def phrasal(name, verbs):
        (document,) = stories(name, [event for verb in verbs for event in (verb, verb, f"{verb}x")], 9)
        for verb in document.verbs[::3]:
            verb.particle = "up"
        return [replace(document, port_set="extended")]

    put(embedded, phrasal("new", NOISE[:9]))
    table = counted(phrasal("old", NOISE[20:22]), tmp_path, relation="entity", particles=True)
    scores = verbmotif.narrative_cloze(embedded, table)
    assert scores[["questions", "repeats"]].to_numpy().tolist() == [[9, 18]] * len(SYSTEMS)
    assert scores.notna().all(axis=None) and "only 1 document" in caplog.text


def test_unigram_does_not_take_the_rare_events_for_one_common_event(counts, monkeypatch):
    monkeypatch.setattr("verbmotif.motifs.cloze.counts.MOST_EVENTS", 30)
    guesses = Systems(event_counts(MotifTable.open(counts / "motifs2.parquet"), None)).guess(
        OFFSETS[None] % 30
    )
    (scores,) = next(guess.picking for guess in guesses if guess.system == "unigram")
    assert scores[30:].max() < scores[:30].min()


def test_only_triples_learn_what_two_events_decide_together(embedded, tmp_path):
    def sums(seed):
        rng = random.Random(seed)
        pairs = [(rng.randrange(6), rng.randrange(6)) for _ in range(3000 if seed else 9000)]
        return stories(f"{seed}", [e for x, y in pairs for e in (f"a{x}", f"b{y}", f"c{(x + y) % 6}")], 3)

    put(embedded, sums(1)[:150])
    scores = verbmotif.narrative_cloze(embedded, counted(sums(0)[:700], tmp_path, relation="entity"))
    scores = scores.set_index("system")
    assert scores.loc["triples", "accuracy_low"] > 0.9 > scores.loc["low_rank", "accuracy_high"] + 0.15


def test_counted_documents_are_refused_and_reprints_left_out(embedded, tmp_path, caplog):
    rng = random.Random(0)
    documents = stories("old", rng.choices(NOISE, k=6000), 20)
    table, new = counted(documents, tmp_path), stories("new", rng.choices(NOISE, k=600), 20)
    put(embedded, new, "new")
    edited = story("edited", "add S:it", *(f"{verb.lemma} S:it#1" for verb in documents[1].verbs[:50]))
    copies = [replace(documents[0], doc_id="copy"), replace(new[0], doc_id="twin")]
    put(embedded, [edited, *copies, *reversed(new)], "mixed")
    put(embedded, [*new, documents[2]], "overlapping")
    put(embedded, copies[:1], "copied")

    clean = verbmotif.narrative_cloze(embedded, table, "new")
    assert "left out" not in caplog.text
    assert verbmotif.narrative_cloze(embedded, table, "mixed").equals(clean)
    assert "left out 3 of 13 documents" in caplog.text
    with pytest.raises(verbmotif.VerbmotifError, match=r"includes 1 of the documents .* 'old-120'"):
        verbmotif.narrative_cloze(embedded, table, "overlapping")
    with pytest.raises(verbmotif.VerbmotifError, match="nothing to hide"):
        verbmotif.narrative_cloze(embedded, table, "copied")


def test_a_question_shows_its_own_chain_and_offers_no_shown_verb():
    chains = chain_events(flat_corpus(scripted(2, 40, shuffled=True), CountSettings()))
    asked, events = ask(chains, None, 0), (chains["lemma"] + ".S").tolist()
    for gap in range(len(asked)):
        shown = {
            place: asked.events[n] for place, n in zip(gap + OFFSETS, asked.shown[gap], strict=True) if n >= 0
        }
        assert shown == {
            place: events[place] for place in range(gap - gap % 5, gap - gap % 5 + 5) if place != gap
        }
        answer, *wrong = asked.events[asked.choices[gap]]
        assert answer == events[gap] and asked.repeat[gap] == (answer in shown.values())
        assert len(set(wrong) - {answer, *shown.values()}) == 4


def test_event_counts_equal_a_walk_along_the_chains(tmp_path):
    documents = [one for one in random_stories(3, 40) if all(len(v.ports) == len(v.frame) for v in one.verbs)]
    folder = counted(documents + scripted(3, 5), tmp_path, relation="entity", window=50)
    counts = event_counts(*(MotifTable.open(folder / f"motifs{order}.parquet") for order in (2, 3)))
    walked = Counter()
    for document in documents + scripted(3, 5):
        chains = {}
        for port, entity in enumerate(entities(len(document.ports), document.edges)):
            verb = document.port_verbs[port]
            event = counts.events.get_indexer(
                [f"{document.verbs[verb].label}.{document.ports[port].gram_fct}"]
            )[0]
            chains.setdefault(entity, []).append((verb, event))
        for run in (run for chain in chains.values() for n in (2, 3) for run in combinations(chain, n)):
            verbs, events = zip(*run, strict=True)
            walked[events] += len(set(verbs)) == len(verbs)
    found = {tuple(pair): counts.pairs[tuple(pair)] for pair in np.argwhere(counts.pairs)}
    assert found | {tuple(row[:3]): row[3] for row in counts.triples} == +walked


def test_the_command(cli, counts, tmp_path):
    cli("load", write_files(scripted(1, 20), tmp_path / "new"), "--workers", 1)
    rows = json.loads(
        cli("motifs", "cloze", "--table", counts, "--questions", 100, "--format", "json").stdout
    )
    assert [row["system"] for row in rows] == SYSTEMS
    assert {row["questions"] + row["repeats"] for row in rows} == {100}
    printed = cli("motifs", "cloze", "--table", counts / "motifs2.parquet")
    assert "0.200 (0.200 to 0.200)" in printed.stdout and "triples" not in printed.stdout
    assert "`triples` is left out" in printed.stderr

    def refusal(*tables):
        return cli(
            "motifs", "cloze", *(word for table in tables for word in ("--table", table)), status=1
        ).stderr

    assert "one 2-way table" in refusal(counts / "motifs3.parquet")
    assert "no such file" in refusal("missing")
    other = counted(scripted(5, 3), tmp_path / "other")
    assert "differ in settings or documents" in refusal(counts / "motifs2.parquet", other / "motifs3.parquet")
    assert "without --min-count" in refusal(counted(scripted(5, 3), tmp_path / "cut", min_count=2))
    assert "has no link" in refusal(counted([story("bare", "go S:it", "come S:it")], tmp_path / "bare"))
    cli("load", write_files([story("few", "go S:it#1", "come S:it#1")], tmp_path / "few"), "--db", "few.db")
    assert (
        "too few different verbs"
        in cli("motifs", "cloze", "--table", counts, "--db", "few.db", status=1).stderr
    )
