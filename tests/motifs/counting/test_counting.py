import brute_force
import pandas as pd
import pyarrow.parquet as pq
import pytest
from brute_force import rows
from builders import put, random_stories, story, with_predictions

import verbmotif
from verbmotif.api.graph import corpus_of, store_of
from verbmotif.learning.pairs import pull_pairs
from verbmotif.motifs.columns import partial_schema
from verbmotif.motifs.counting.kernel import count_pairs, count_triples, link_bits
from verbmotif.motifs.counting.skeletons import flat_corpus
from verbmotif.motifs.counting.spans import spans
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable

TWINS = {2: brute_force.motifs2, 3: brute_force.motifs3}
VARIANTS = [
    {"relation": "entity", "window": 1},
    {"relation": "entity", "window": 4},
    {"relation": "entity", "skip_participants": True, "window": 3},
    {"skip_participants": True},
    {"particles": False},
    {"merge_negated": True},
    {"chains": "predicted", "min_probability": 0.3},
    {"relation": "entity", "chains": "predicted", "min_probability": 0.7, "skip_participants": True},
]


def kernel_rows(documents, order, **options):
    settings = CountSettings(**options)
    corpus = flat_corpus(documents, settings)
    bits = link_bits(corpus, settings)
    table = (count_pairs if order == 2 else count_triples)(corpus, bits, "core")
    table = table.select(partial_schema(order, "core").names).drop_null().to_pylist()
    return sorted(
        tuple(
            part
            for name, value in row.items()
            for part in (value.rsplit(".", 1) if "signature" in name else [value])
        )
        for row in table
    )


def test_random_stories_have_the_hard_cases():
    documents = random_stories(1)
    assert any(not document.verbs for document in documents)
    assert any(not verb.ports for document in documents for verb in document.verbs)
    assert any(d.port_verbs[edge.source] == d.port_verbs[edge.target] for d in documents for edge in d.edges)
    triples = brute_force.motifs3(documents)
    assert {row[0] for row in triples} == {"chain", "fan_in", "fan_out", "triangle"}
    assert any(row[0] == "chain" and len(row[7].split()) > 2 for row in triples)


@pytest.mark.parametrize(
    "window", [1, 2, 6, 8, *(pytest.param(n, marks=pytest.mark.slow) for n in (3, 4, 5, 7))]
)
def test_queries_and_kernel_equal_brute_force(graph, window, monkeypatch):
    documents = random_stories(window)
    put(graph, documents)
    put(graph, random_stories(100, 3), "other")
    # Several ranges, so that the merge is tested too. The embedded engine plans each one's queries anew.
    if window in (2, 6):
        monkeypatch.setattr(store_of(graph), "verbs_per_read", 160)
    for order, twin in TWINS.items():
        expected = twin(documents, window)
        assert rows(verbmotif.count_motifs(graph, "default", order=order, window=window)) == expected
        assert kernel_rows(documents, order, window=window) == expected
    candidates, _ = pull_pairs(corpus_of(graph, "default"), window)
    pairs = zip(
        candidates.of_source("document"),
        candidates.of_source("idx"),
        candidates.of_target("idx"),
        strict=True,
    )
    assert list(pairs) == sorted(
        (document.doc_id, *pair)
        for document in documents
        for pair in brute_force.candidate_pairs(document, window)
    )


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_other_settings_equal_brute_force(graph, settings):
    documents = with_predictions(random_stories(20))
    put(graph, documents)
    for order, twin in TWINS.items():
        expected = twin(documents, **settings)
        assert expected != twin(documents, settings.get("window", 6))
        assert rows(verbmotif.count_motifs(graph, order=order, **settings)) == expected
        assert kernel_rows(documents, order, **settings) == expected


@pytest.mark.parametrize("seed", range(30, 50))
def test_kernel_equals_brute_force_on_more_corpora(seed):
    documents = with_predictions(random_stories(seed, 8))
    settings = {"window": seed % 10 + 1, "relation": ["coref", "entity"][seed // 40]}
    if seed % 3:
        settings |= {"chains": "predicted", "min_probability": [0, 0.3, 0.8, 1][seed % 4]}
    for order, twin in TWINS.items():
        assert kernel_rows(documents, order, **settings) == twin(documents, **settings)


def test_the_widest_window_follows_a_long_chain(graph):
    documents = [story("long", *["see S:she#1 I:her#1 D:herself#1"] * 53)]
    put(graph, documents)
    settings = {"window": 50, "relation": "entity"}
    assert rows(verbmotif.count_motifs(graph, **settings)) == brute_force.motifs2(documents, **settings)


@pytest.mark.parametrize(
    ("order", "settings"),
    [(2, {"window": 9}), (2, {"relation": "entity"}), (3, {"relation": "entity", "window": 3})],
    ids=str,
)
def test_documents_in_pieces_give_the_same_table(graph, order, settings, monkeypatch, tmp_path):
    clauses = ["see S:she#1 D:it#2", "see S:she#1", "take S:it#2 D:her#1", "rain", "go S:he#3"]
    documents = [story("short", *clauses), story("long", *clauses * 9), story("other", *clauses[:3] * 11)]
    put(graph, documents)

    def counted(name):
        verbmotif.write_motifs(graph, path := tmp_path / f"{name}.parquet", order=order, **settings)
        table = MotifTable.open(path)
        return rows(table.to_pandas()), pq.read_table(table.recurrences(tmp_path)).to_pylist()

    whole = counted("whole")
    monkeypatch.setattr(store_of(graph), "verbs_per_read", 30 if order == 2 else 80)
    cut = [
        span
        for part in corpus_of(graph, None).ranges()
        for span in spans(part, order, CountSettings(**settings))
    ]
    assert len({span.documents.catalog["name"][0] for span in cut if not span.whole}) == 2
    assert counted("pieces") == whole
    assert whole[0] == TWINS[order](documents, **settings)
    assert whole[1]


def test_a_table_read_by_hand(graph):
    put(graph, [story("a", "arrest S:police#1 D:man#2", "charge S:they#1 D:him#2", "deny S:he#2")])
    pairs = verbmotif.count_motifs(graph, window=1)
    assert {name: value for name, value in pairs.iloc[0].items() if value} == {
        **{"lemma_a": "arrest", "frame_a": "SD", "lemma_b": "charge", "frame_b": "SD"},
        **{"occurrences": 1, "linked": 1, "documents": 1, "links_SS": 1, "links_DD": 1},
    }
    assert pairs.loc[1, "links_DS"] == 1
    assert rows(verbmotif.count_motifs(graph, order=3)) == [
        ("chain", "arrest", "SD", "charge", "SD", "deny", "S", "b.D>a.D b.S>a.S c.S>b.D", 1, 1)
    ]


def test_only_annotated_documents_count(graph, caplog):
    clauses = "see S:she#1", "go S:she#1"
    put(graph, [story("a", *clauses), story("b", *clauses, annotated=False)])
    assert verbmotif.count_motifs(graph)["occurrences"].tolist() == [1]
    assert "left out 1 of 2 documents" in caplog.text


def test_genres_and_min_count(embedded):
    documents = random_stories(3)
    put(embedded, documents)
    expected = brute_force.motifs2([document for document in documents if document.genre == "news"])
    assert rows(verbmotif.count_motifs(embedded, genres=["news"], min_count=3)) == [
        r for r in expected if r[4] >= 3
    ]
    with pytest.raises(verbmotif.VerbmotifError, match="no genre 'nwes'; its genres: news, talk"):
        verbmotif.count_motifs(embedded, genres=["nwes"])


def test_no_motifs_give_an_empty_table_with_its_columns(graph):
    put(graph, [story("empty")])
    for order, columns in (2, 16), (3, 10):
        assert verbmotif.count_motifs(graph, order=order).shape == (0, columns)


def test_the_files_run_unchanged_as_in_a_browser(graph):
    documents = random_stories(5)
    put(graph, documents, "train")
    parameters = {"corpus": "train", "window": 6, "roles": 4, "start": 0, "stop": 1_000_000}

    def run(name):
        return graph.query(store_of(graph).read_query(f"motifs/{name}"), parameters)

    pairs = pd.DataFrame(brute_force.motifs2(documents))
    assert (run("occurrences2")["occurrences"].sum(), run("links2")["linked"].sum()) == (
        pairs[4].sum(),
        pairs[5].sum(),
    )
    shapes = pd.DataFrame(brute_force.motifs3(documents)).groupby(0)[8].sum().to_dict()
    assert run("triples").groupby("shape")["occurrences"].sum().to_dict() == shapes


@pytest.mark.parametrize("order", [2, 3])
def test_a_folders_name_is_only_a_name(embedded, order, tmp_path):
    put(embedded, random_stories(2))
    at_once, out = (
        verbmotif.count_motifs(embedded, order=order),
        tmp_path / "it's [odd]" / "documents=100" / "m.parquet",
    )
    verbmotif.write_motifs(embedded, out, order=order)
    verbmotif.merge_motifs([out], tmp_path / "merged.parquet")
    for path in out, tmp_path / "merged.parquet":
        assert len(at_once) and MotifTable.open(path).to_pandas().equals(at_once)
