"""The full feature set, and motifs as features."""

from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest
from builders import put, random_stories, story

from verbmotif.api.graph import corpus_of
from verbmotif.api.learning.pairs import features
from verbmotif.learning.features.full import full_features
from verbmotif.learning.features.motifs import FoldTables, motif_features
from verbmotif.learning.features.traits import port_traits
from verbmotif.learning.features.triples import gold_threads, thread_counts
from verbmotif.learning.pairs import pull_pairs
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import CountSettings


def pulled(graph, documents, corpus="default"):
    put(graph, documents, corpus)
    return pull_pairs(corpus_of(graph, corpus), 6)


def test_a_documents_own_links_do_not_reach_its_motif_counts(embedded, tmp_path):
    stories = random_stories(1)
    own = max(stories, key=lambda document: len(document.edges))
    counts = []
    for name, edges in (("linked", own.edges), ("unlinked", [])):
        candidates, _ = pulled(embedded, [replace(d, edges=edges) if d is own else d for d in stories], name)
        tables = FoldTables.count(corpus_of(embedded, name), 6, tmp_path / name)
        counts.append(tables.out_of_fold(candidates))
    inside = candidates.of_source("document") == own.doc_id
    assert counts[0][inside]["motif_links"].any()
    assert counts[0][inside].equals(counts[1][inside])
    assert not counts[0][~inside].equals(counts[1][~inside])


def test_smoothing_backs_off_to_the_verb_and_yields_to_evidence():
    counts = pd.DataFrame({"motif_links": [0, 1, 9000], "motif_chances": [0, 1, 10_000]}).assign(
        verb_links=2000, verb_chances=10_000, corpus_links=5000, corpus_chances=100_000
    )
    unseen, once, often = motif_features(counts)["MotifSmoothed"]
    assert (unseen, often) == pytest.approx((0.2, 0.9), abs=0.01)
    assert 0.2 < once < 0.3


def test_thread_counts_equal_those_from_following_the_edges(embedded, tmp_path):
    candidates, gold = pulled(embedded, random_stories(2))
    # One port a role, since a motif counts a pair of roles once.
    repeats = candidates.ports.duplicated(["doc", "verb", "gramFct"])
    stories = random_stories(2)
    for document in stories:
        if document.doc_id in set(candidates.ports["document"][repeats]):
            keep = [len(verb.ports) == len(verb.frame) for verb in document.verbs]
            single = [keep[verb] for verb in document.port_verbs]
            document.edges = [edge for edge in document.edges if single[edge.source] and single[edge.target]]
    candidates, gold = pulled(embedded, stories, "single")
    wanted = gold_threads(candidates, gold)
    table = count_motifs(corpus_of(embedded, "single"), 3, CountSettings(), tmp_path / "3.parquet")
    found = thread_counts(wanted[:0], [table], wanted)
    assert thread_counts(wanted, [], wanted).equals(found)
    given = [column for column in wanted if not column.endswith("_c")]
    for column, keys in (("motif_threads", list(wanted)), ("motif_chances", given)):
        rows = list(wanted[keys].itertuples(index=False))
        assert len(rows) > 20
        assert found[column].tolist() == [Counter(rows)[row] for row in rows]


def test_agreement_and_competition(embedded):
    document = story("d", "come S:woman", "see S:man D:car", "smile S:she")
    candidates, _ = pulled(embedded, [document])
    of_she = full_features(candidates)[candidates.source == 3]
    assert of_she["AgreeGender"].tolist() == [1, -1, 0]
    assert of_she["NearerCompatible"].tolist() == [1, 1, 0]
    assert of_she["SentenceDistance"].tolist() == [2, 1, 1]
    assert of_she["TokenDistance"].tolist() == [5, 3, 2]


def test_quotations_and_titles_come_from_the_text(embedded):
    document = story("d", "say S:Smith", "know S:I", "leave S:I")
    document.text = 'say Smith , " so\nknow I . "\nleave I with Mrs. Smith'
    document.verbs[0].ports[0].pos = "NNP"
    traits = port_traits(pulled(embedded, [document])[0])
    assert traits["quote"].tolist() == [0, 1, 0]
    assert traits["gender"].tolist() == ["Fem", "", ""]


def test_positions_outside_the_text_are_unknown(embedded):
    document = story("d", "come S:he", "go S:he")
    document.text = "come"
    assert port_traits(pulled(embedded, [document])[0])["place"].tolist() == [-1, -1]


def test_features_do_not_depend_on_the_documents_around(embedded):
    stories = random_stories(3)
    own = max(stories, key=lambda document: len(document.verbs))
    among, alone = pulled(embedded, stories)[0], pulled(embedded, [own], "alone")[0]
    inside = full_features(among)[among.of_source("document") == own.doc_id].reset_index(drop=True)
    assert inside.astype("str").equals(full_features(alone).astype("str"))


def test_the_soon_set_says_that_it_reads_gold_annotation(embedded, caplog):
    put(embedded, random_stories(1))
    assert "SEMCL" in features(embedded, feature_set="soon")
    assert "gold annotation" in caplog.text
