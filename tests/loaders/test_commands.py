"""Corpora through the command line, into a store and on to motif counts."""

import pytest
from reader_samples import STORY, read

from verbmotif.api.corpora import convert
from verbmotif.api.motifs.counting import count_motifs
from verbmotif.graph.document import BARE_LEMMAS


def totals(graph, corpus):
    pairs, triples = (
        count_motifs(graph, corpus, order=2, **BARE_LEMMAS),
        count_motifs(graph, corpus, order=3, **BARE_LEMMAS),
    )
    return {
        **graph.stats(corpus).iloc[0][["documents", "verbs", "ports", "edges"]],
        **triples.groupby("shape")["occurrences"].sum(),
        "motif2_rows": len(pairs),
        "motif2_occurrences": pairs["occurrences"].sum(),
        "motif2_linked": pairs["linked"].sum(),
    }


def candidate_pairs(documents, window=6):
    pairs = positive = 0
    for document in documents:
        sizes, verb_of = [len(verb.ports) for verb in document.verbs], document.port_verbs
        pairs += sum(size * sum(sizes[max(0, idx - window) : idx]) for idx, size in enumerate(sizes))
        positive += sum(1 <= verb_of[edge.source] - verb_of[edge.target] <= window for edge in document.edges)
    return {"pairs": pairs, "positive_pairs": positive}


@pytest.mark.parametrize(
    "folder",
    [
        "ontogum/dev",
        "gum/dev",
        *(pytest.param(f"{name}/train", marks=pytest.mark.slow) for name in ("ontogum", "gum")),
    ],
)
def test_exact_totals(shared_data, expected, embedded, folder):
    assert embedded.load(shared_data / folder, "gum", workers=1, arguments="basic").failures == []
    documents, _ = read(shared_data / folder, arguments="basic")
    assert totals(embedded, "gum") | candidate_pairs(documents) == expected[folder]


def test_exact_totals_after_convert(shared_data, expected, embedded, tmp_path):
    converted = tmp_path / "graphml"
    assert convert(shared_data / "gum/dev", converted, arguments="basic").failures == []
    assert embedded.load(converted, "gum", workers=1).failures == []
    assert totals(embedded, "gum") | candidate_pairs(read(converted)[0]) == expected["gum/dev"]


def test_export_loses_nothing(shared_data, embedded, tmp_path):
    path, options = (
        shared_data / "gum/dev/GUM_court_loan.conllu",
        {"arguments": "propagated", "mentions": True},
    )
    embedded.load(path, **options)
    (exported,) = embedded.export(tmp_path / "out")
    assert read(exported)[0] == read(path, **options)[0]


def test_convert_passes_its_flags_on_and_fails_after_doing_what_it_can(cli, save):
    save("in/a.conllu", STORY["a.conllu"].encode("latin-1"))
    save("in/b.conllu", "junk")
    flags = ["--encoding", "latin-1", "--mentions", "--not-annotated", "--arguments", "propagated"]
    result = cli("convert", "in", "--out", "out", "--input-format", "conllu", *flags, status=1)
    assert result.stdout == "1 documents written to out\n"
    assert "b.conllu:1: CoNLL-U has 10 columns" in result.stderr
    (document,), _ = read("out")
    assert (len(document.mentions), document.annotated, document.arguments) == (2, False, "propagated")


def test_convert_fails_when_a_filter_leaves_nothing(cli, save):
    save("a.xml", STORY["agiga.xml"])
    result = cli("convert", "a.xml", "--out", "out", "--doc-type", "advis", status=1)
    assert "skipped for their type (story)" in result.stderr and "no document found" in result.stderr
