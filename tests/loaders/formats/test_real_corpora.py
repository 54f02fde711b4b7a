"""The readers on the real corpora and on the samples of each format."""

import re
from dataclasses import replace

import conversion_accuracy
import pytest
from reader_samples import frames, links, read


def outline(document):
    """All that Arnold's GraphML holds."""
    return (
        document.doc_id,
        [(v.lemma, v.tok, v.pos, v.voice, v.stanf_label, v.sent_idx, v.tok_idx) for v in document.verbs],
        [(p.gram_fct, p.tok, p.lemma, p.pos, p.ner, p.stanf_label, p.tok_idx) for p in document.ports],
        [(e.source, e.target, e.coref_chain, e.repres) for e in document.edges],
    )


@pytest.mark.parametrize("part", ["train", "dev"])
def test_ontogum_gives_the_reference_graphs(shared_data, part):
    documents, report = read(shared_data / "ontogum" / part, arguments="basic")
    assert not report.failures and not report.warnings
    assert list(map(outline, documents)) == list(map(outline, read(shared_data / "graphml" / part)[0]))


@pytest.mark.parametrize("arguments", ["basic", "propagated"])
@pytest.mark.parametrize(
    ("file", "layer", "blank"),
    [
        ("gum/dev/GUM_bio_byron.conllu", r"Entity=[^|\n]*|# global.Entity.*", ""),
        ("conll2012/dev/GUM_bio_byron.gold_conll", r"(?<= )[\d()|]+(?=\n)(?<!part 000)", "-"),
        ("formats/corenlp/v4_output.json", '"corefs"', '"other"'),
    ],
)
def test_verbs_and_ports_do_not_depend_on_the_coreference_layer(
    shared_data, one, file, layer, blank, arguments
):
    text = (shared_data / file).read_text(encoding="utf-8")
    full = one(text, arguments=arguments, mentions=True)
    stripped = one(re.sub(layer, blank, text).replace("\t\n", "\t_\n"), arguments=arguments, mentions=True)
    assert full.mentions and not stripped.mentions
    for port in full.ports:
        port.sem_class = ""
    assert replace(full, edges=stripped.edges, mentions=[], annotated=stripped.annotated) == stripped


def test_constituents_agree_with_gold_dependencies(shared_data):
    scores = conversion_accuracy.constituent_scores(shared_data)
    assert scores["ports"]["f1"] >= 0.95
    assert scores["edges"]["f1"] >= 0.93


def test_propagation_agrees_with_enhanced_dependencies(shared_data):
    scores = conversion_accuracy.propagation_scores(shared_data / "ontogum" / "dev")
    assert min(scores.values()) >= 0.9


def test_the_default_finds_in_the_parsers_trees_what_gold_trees_give(shared_data, parser):
    scores = conversion_accuracy.parser_scores(shared_data / "ontogum" / "dev")
    assert scores["ports"]["f1"] >= 0.92
    assert scores["edges"]["f1"] >= 0.83


SAMPLES = {
    "conll2012/dkpro_en-orig.conll": (
        ["go S:John", "look S:He", "meet S:He", "have S:They D:ride", "look S:he", "fall S:John"],
        ["He>John", "He>He", "he>He", "John>he"],
    ),
    "corefud/fr-democrat-dev-sample.conllu": (
        ["arriver S:allocations", "informer S:Caisse D:allocataires"],
        [],
    ),
    # Both tag "located" as an adjective, and "founded" describes its noun.
    "corenlp/v1_2013_input.txt.xml": (["found D:university"], []),
    "corenlp/v3_2017_input.txt.xml": (["found D:university"], []),
    "corenlp/v3_node-corenlp_corefs.json": (["hear S:I", "see S:I D:happy"], ["I>I"]),
    "corenlp/v4_output.json": (["have S:Deepika D:dog", "love S:She D:him"], ["She>Deepika", "him>dog"]),
    # It tags "bit" as an adverb.
    "gigaword/agiga_dog-bites-man.annotated.xml.gz": (["die S:He", "express S:Mary D:sorrow"], []),
}


@pytest.mark.parametrize("file", SAMPLES)
def test_samples(shared_data, file):
    documents, report = read(shared_data / "formats" / file, mentions=True)
    assert not report.failures and documents[0].mentions
    assert (frames(documents[0]), links(documents[0])) == SAMPLES[file]


def test_samples_without_syntax(shared_data, parser):
    (news,), _ = read(shared_data / "formats" / "gigaword" / "serif_dog-bites-man.sgml")
    assert frames(news) == ["bite D:Smith S:dog", "die S:He", "express S:daughter D:sorrow"]
    path = shared_data / "formats" / "litbank" / "158_emma_brat.conll"
    (emma,), _ = read(path, mentions=True)
    assert len(emma.mentions) == len(re.findall(r"\(\d", path.read_text(encoding="utf-8").partition("\n")[2]))
    assert "die S:mother" in frames(emma) and "she>Emma" in links(emma)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("corefud/hu_*", "CoNLL-U Plus with the columns"),
        ("corefud/scorer_*", "neither words nor dependency labels"),
        ("graphml/*", "not a verb graph"),
    ],
)
def test_samples_that_are_refused(shared_data, pattern, cause):
    results = [read(path) for path in (shared_data / "formats").glob(pattern)]
    assert results
    for documents, report in results:
        assert not documents and cause in report.failures[0].cause
