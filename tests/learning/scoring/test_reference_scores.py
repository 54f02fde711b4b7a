"""The real GraphML corpus: exact totals on both engines, and the scores that a plain script gets."""

import pytest

import verbmotif
from verbmotif.api.graph import corpus_of
from verbmotif.learning.pairs import pull_pairs

PARTS = ("train", "dev")


def load(graph, shared_data):
    for part in PARTS:
        assert not graph.load(shared_data / "graphml" / part, part).failures
    return graph


@pytest.fixture(scope="module")
def real(shared_data, tmp_path_factory):
    with verbmotif.Graph(tmp_path_factory.mktemp("real") / "graph.db") as graph:
        yield load(graph, shared_data)


@pytest.mark.slow
def test_totals_are_exact_and_tables_identical_on_both_engines(real, empty_neo4j, shared_data, expected):
    with verbmotif.Graph(empty_neo4j) as server:
        load(server, shared_data)
        for part in PARTS:
            tables = []
            for graph in (real, server):
                pairs, triples = (verbmotif.count_motifs(graph, part, order=order) for order in (2, 3))
                candidates, gold = pull_pairs(corpus_of(graph, part), 6)
                assert expected[f"ontogum/{part}"] == {
                    **graph.stats(part).loc[0, ["documents", "verbs", "ports", "edges"]],
                    **triples.groupby("shape")["occurrences"].sum(),
                    "motif2_rows": len(pairs),
                    "motif2_occurrences": pairs["occurrences"].sum(),
                    "motif2_linked": pairs["linked"].sum(),
                    "pairs": len(candidates),
                    "positive_pairs": gold.labels(candidates).sum(),
                }
                tables.append((pairs, triples))
            assert all(ours.equals(theirs) for ours, theirs in zip(*tables, strict=True))


@pytest.mark.slow
def test_the_small_thesis_forest_and_the_baselines_land_near_the_reference(real):
    evaluation = verbmotif.evaluate(real, verbmotif.train(real, "train", preset="thesis-small"), "dev")
    top1 = evaluation.systems.set_index("system")["top1_oracle"]
    assert top1["model"] == pytest.approx(0.578, abs=0.03)
    reference = {"random": 0.131, "motif": 0.306, "nearest_subject": 0.443, "same_head": 0.731}
    assert top1[list(reference)].to_dict() == pytest.approx(reference, abs=0.005)
