"""What is kept, what that spares, and that the answers are the same without it."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from builders import put, random_stories, story, with_predictions
from pandas.testing import assert_frame_equal

from verbmotif import (
    Graph,
    StoreError,
    count_motifs,
    count_occurrences,
    find_motif,
    motif_cypher,
    narrative_chain,
    similar_verbs,
    top_motifs,
    write_motifs,
)
from verbmotif.api.graph import corpus_of, store_of
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.choosing import countable
from verbmotif.motifs.counting import from_tables
from verbmotif.motifs.search import excerpts, places
from verbmotif.motifs.settings import CountSettings
from verbmotif.support import cache
from verbmotif.support.files import kept_folder


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def work(monkeypatch):
    """How many documents were read from the graph, and how many counted, since the last call."""
    done, read, count = [0, 0], Corpus.tables, from_tables._count

    def reading(part, columns):
        done[0] += len(part)
        return read(part, columns)

    def counting(order, settings, documents):
        done[1] += len(documents)
        return count(order, settings, documents)

    def since():
        found, done[:] = tuple(done), [0, 0]
        return found

    monkeypatch.setattr(Corpus, "tables", reading)
    monkeypatch.setattr(from_tables, "_count", counting)
    return since


def kept_files():
    return [path for path in (kept_folder() / "answers").rglob("*") if path.is_file()]


def kept_rows(graph, order=2, **settings):
    documents, chosen = countable(corpus_of(graph, None), CountSettings(**settings))
    with from_tables.counted_table(documents, order, chosen) as kept:
        return kept.table.to_pandas()


def test_a_corpus_is_read_and_counted_once_until_it_or_the_code_changes(embedded, work, monkeypatch):
    put(embedded, random_stories(0, 8))
    for window, cost in (6, (8, 8)), (6, (0, 0)), (2, (0, 8)):
        top_motifs(embedded, window=window)
        assert work() == cost
    put(embedded, random_stories(1, 3))
    assert_frame_equal(kept_rows(embedded), count_motifs(embedded))
    assert work() == (11, 11)
    monkeypatch.setattr(cache, "code_version", lambda: "next")
    top_motifs(embedded)
    assert work() == (11, 11)


def test_an_unchanged_corpus_on_a_server_is_counted_once(empty_neo4j, work):
    for cost in (8, 8), (0, 0), (11, 11):
        with Graph(empty_neo4j) as graph:
            if cost[0]:
                put(graph, random_stories(0, cost[0]))
            before = store_of(graph).state()
            top_motifs(graph)
            assert work() == cost
            assert store_of(graph).state() == before and before


def test_a_second_answer_does_not_open_the_table_and_equals_that_of_a_file(embedded, tmp_path, monkeypatch):
    put(embedded, random_stories(0))
    write_motifs(embedded, table := tmp_path / "motifs.parquet", relation="entity")
    questions = [
        lambda source: top_motifs(source, verbs=["see"], notable=True, relation="entity"),
        lambda source: narrative_chain(source, "see.S"),
        lambda source: similar_verbs(source, "see"),
    ]
    for question in questions:
        question(embedded)
    monkeypatch.setattr(from_tables.CountedTable, "table", None)
    for question in questions:
        assert_frame_equal(found := question(embedded), question(table))
        assert len(found)


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (v:Verb) WHERE v.idx = 2 DETACH DELETE v",
        "MATCH (p:Port), (q:Port) WHERE p.idx = 0 AND q.idx = 4 CREATE (q)-[:COREF]->(p)",
        "MATCH (p:Port) WHERE p.gramFct = 'D' SET p.gramFct = 'S'",
    ],
    ids=["gap", "edges", "role"],
)
def test_an_irregular_graph_is_left_to_cypher(embedded, edit):
    put(embedded, random_stories(0, 5))
    embedded.query(edit, write=True)
    assert_frame_equal(kept_rows(embedded), count_motifs(embedded))
    if "CREATE" in edit:
        with pytest.raises(StoreError, match="only Cypher can follow"):
            count_occurrences(embedded, "* < *")
    else:
        pasted = embedded.query(motif_cypher(embedded, "* < *"), {"corpus": "default", "window": 6})
        assert count_occurrences(embedded, "* < *").attrs["occurrences"] == len(pasted) > 0


def test_filters_on_skeletons_equal_those_in_cypher(embedded):
    documents = with_predictions(random_stories(2, 12))
    for number, verb in enumerate(verb for document in documents for verb in document.verbs):
        verb.negated, verb.voice = number % 7 == 0, "passive" if number % 5 == 0 else "active"
    put(embedded, documents)
    for settings in (
        {
            "negated": False,
            "voice": "active",
            "skip_verbs": ["give up"],
            "particles": True,
            "animacy": "animate",
        },
        {
            "chains": "predicted",
            "min_probability": 0.3,
            "skip_participants": True,
            "entity_types": ["person"],
        },
    ):
        assert_frame_equal(found := kept_rows(embedded, **settings), count_motifs(embedded, **settings))
        assert found["linked"].any()


def test_a_reader_needs_no_right_to_write_anywhere(embedded, tmp_path, monkeypatch):
    put(embedded, random_stories(0, 6))
    file = (tmp_path / "embedded.db").stat()
    answer = top_motifs(embedded)
    assert kept_files() and stat.S_IMODE((kept_folder() / "answers").stat().st_mode) == 0o700
    embedded.close()
    # Modes do not stop root, but no folder can be made below a file.
    monkeypatch.setenv("VERBMOTIF_CACHE", str(tmp_path / "embedded.db" / "cache"))
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and Path(path).exists())
    assert_frame_equal(top_motifs(embedded), answer)
    assert (tmp_path / "embedded.db").stat().st_ctime_ns == file.st_ctime_ns


def test_a_user_without_a_home_loads_asks_and_removes(embedded, monkeypatch):
    monkeypatch.setenv("VERBMOTIF_CACHE", "~no-such-user/cache")
    assert embedded.load(story("one", "go S:it#1", "come S:it#1")).added == 1
    assert len(find_motif(embedded, "go.S < come.S")) == 1
    assert embedded.remove("default") == 1


def test_several_readers_fill_one_cache_at_once(embedded, tmp_path):
    put(embedded, random_stories(0, 6))

    def ask(_):
        with Graph(tmp_path / "embedded.db") as graph:
            return top_motifs(graph)

    with ThreadPoolExecutor(3) as threads:
        for answer in list(threads.map(ask, range(3))):
            assert_frame_equal(answer, top_motifs(embedded))


def test_the_cache_is_bounded_and_forgets_a_removed_corpus(embedded, monkeypatch):
    put(embedded, [story("secret", "hide S:he#1", "flee S:he#1")], "gone")
    top_motifs(embedded, "gone")
    assert kept_files()
    embedded.remove("gone")
    assert not kept_files()
    put(embedded, random_stories(0, 6))
    top_motifs(embedded, window=2)
    (old := kept_files()[0].with_name("old")).write_bytes(bytes(1 << 20))
    monkeypatch.setenv("VERBMOTIF_CACHE_MB", "1")
    top_motifs(embedded)
    assert not old.exists() and kept_files()


@pytest.mark.slow_on_neo4j
def test_a_search_stops_early_and_reads_only_what_it_shows(graph, db, cli, monkeypatch):
    documents = random_stories(4, 14)
    documents.append(story("a novel", *["rain"] * 200, "hide S:Tom#1", "see S:he#1", *["rain"] * 200))
    put(graph, documents[::-1])
    monkeypatch.setattr(places, "FIRST_STEP", 10)
    for motif in "*{not negated}.S < give|Give.*(animate)", "see, *{D}, *", "* < see: gaps 1":
        whole = find_motif(graph, motif, context=1, particles=False)
        assert_frame_equal(
            find_motif(graph, motif, context=1, particles=False, offset=1, limit=5),
            whole[1:6].reset_index(drop=True),
        )
        assert len(whole) > 1
    shown = []
    made = excerpts.to_documents
    monkeypatch.setattr(excerpts, "to_documents", lambda t: shown.extend(t["Verb"]["idx"]) or made(t))
    assert cli("motifs", "find", "* < see", "--db", db, "--limit", 1).stdout.splitlines()[1:] == [
        "  *hide* [Tom]1",
        "  *see* [he]1",
        "",
        "1 occurrence shown, and the search stopped there; --count-by counts all, and --limit 0 shows all",
    ]
    assert len(shown) == 2
    total = f"{len(find_motif(graph, '* < *'))} occurrences in"
    assert cli("motifs", "find", "* < *", "--db", db).stdout.splitlines()[-1].startswith(total)
