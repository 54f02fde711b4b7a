"""Training, the model file, evaluation and resolving, on the bundled sample."""

import json
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from importlib.resources import files
from itertools import combinations

import pandas as pd
import pytest
from builders import put, random_stories, story

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.learning.resolving import rank_candidates, resolve
from verbmotif.api.learning.training import evaluate, train
from verbmotif.api.motifs.counting import count_motifs, write_motifs
from verbmotif.graph.chains import are_chains
from verbmotif.learning.pairs import document_pairs, pull_pairs
from verbmotif.learning.resolver import prediction, resolving
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.scoring import evaluation
from verbmotif.motifs.table import MotifTable
from verbmotif.support.errors import InputError, VerbmotifError

SAMPLE = files("verbmotif") / "sample"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("sample") / "sample.db") as graph:
        for corpus in ("train", "test"):
            graph.load(SAMPLE / f"{corpus}.graphml", corpus)
        yield graph


@pytest.fixture(scope="module")
def model(sample):
    return train(sample, "train", trees=25)


@pytest.fixture(scope="module")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.zip"
    model.save(path)
    return path


@pytest.fixture(scope="module")
def scored(sample, model):
    return evaluate(sample, model, "test")


def resolve_documents(corpus, model):
    return [document for part in resolving.resolve_unseen(corpus, model) for document in part.documents]


def links(documents, edges="predicted"):
    return {(d.doc_id, edge.source, edge.target) for d in documents for edge in getattr(d, edges)}


@pytest.mark.parametrize("preset", ["default", "boosted", "thesis-small"])
def test_a_saved_model_equals_the_fitted_one(sample, model, tmp_path, preset):
    fitted = model if preset == "default" else train(sample, "train", preset=preset, trees=10, sample=15)
    fitted.save(tmp_path / "model.zip")
    loaded = Model.load(tmp_path / "model.zip")
    assert rank_candidates(sample, loaded, "test").equals(rank_candidates(sample, fitted, "test"))
    assert loaded.fingerprint == fitted.fingerprint
    assert loaded.importance.equals(fitted.importance)
    assert loaded.importance["importance"].sum() == pytest.approx(1)


def test_the_seed_decides_the_model_and_the_order_of_loading_does_not(sample, model, embedded):
    put(embedded, list(sample.documents("train"))[::-1])
    assert train(embedded, trees=25).fingerprint == model.fingerprint
    small = {"preset": "thesis-small", "trees": 5}
    assert len({train(sample, "test", seed=seed, **small).fingerprint for seed in (0, 1)}) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "upgrade verbmotif"),
        ({"roots": [0, 10**9]}, "damaged"),
        ({"calibration": [1]}, "damaged"),
        ({"encoder": {"columns": [], "categories": {}}}, "damaged"),
        ({"recipe": None}, "damaged"),
        ({"joiner": {}}, "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model_file, tmp_path, change, message):
    with zipfile.ZipFile(model_file) as old, zipfile.ZipFile(tmp_path / "new.zip", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, json.dumps(json.loads(content) | change) if name == "model.json" else content)
    with pytest.raises(InputError, match=message):
        Model.load(tmp_path / "new.zip")


def test_a_missing_or_cut_model_is_refused(model_file, tmp_path):
    with pytest.raises(InputError, match="no such model"):
        Model.load(tmp_path / "cut.zip")
    (tmp_path / "cut.zip").write_bytes(model_file.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        Model.load(tmp_path / "cut.zip")


def test_seen_documents_are_refused_under_any_name(sample, model, embedded):
    put(embedded, [replace(next(sample.documents("train")), doc_id="renamed")])
    for use in (evaluate, rank_candidates):
        with pytest.raises(VerbmotifError, match=r"includes 1 of the documents.*renamed"):
            use(embedded, model)


@pytest.mark.parametrize("change", ["other trees", "other trees and no text", "other tokens"])
def test_seen_documents_are_refused_under_another_parse(sample, model, embedded, change):
    seen = max(sample.documents("train"), key=lambda document: len(document.verbs))
    other = replace(seen, doc_id="reparsed", verbs=seen.verbs[1:], edges=[], trees="")
    if change == "other tokens":
        other.verbs = [replace(verb, sent_idx=verb.sent_idx + 1) for verb in other.verbs]
        other.text = "*\n" + seen.text.replace(" .", ".")
    put(embedded, [replace(other, text="") if "no text" in change else other])
    for use in (evaluate, rank_candidates):
        with pytest.raises(VerbmotifError, match=r"trained on 1 of the documents.*reparsed"):
            use(embedded, model)


def test_training_needs_links(embedded):
    put(embedded, [story("a", "come S:he", "go S:she")])
    with pytest.raises(VerbmotifError, match="0 positive pairs among 1"):
        train(embedded)


@pytest.mark.parametrize(
    "others", [[], [story("b", "sit S:cat", "run S:dog"), story("c", "rain"), story("d")]]
)
def test_one_link_is_enough_to_train(sample, embedded, others):
    put(embedded, [story("a", "see S:he#1 D:it", "go S:he#1"), *others])
    assert rank_candidates(sample, train(embedded, trees=5), "test")["probability"].between(0, 1).all()


def test_the_model_beats_every_baseline(scored):
    top1 = scored.systems.set_index("system")["top1_oracle"]
    assert top1["model"] > top1.drop("model").max()


def test_evaluation_scores_what_resolving_predicts(sample, model, scored):
    documents = resolve_documents(corpus_of(sample, "test"), model)
    verbs = {document.doc_id: document.port_verbs for document in documents}
    said, true = (
        {(name, s, t) for name, s, t in links(documents, edges) if 1 <= verbs[name][s] - verbs[name][t] <= 6}
        for edges in ("predicted", "edges")
    )
    assert scored.scores["link_f1"] == pytest.approx(2 * len(said & true) / (len(said) + len(true)))
    assert all(are_chains(document.predicted) for document in documents)
    assert all(0 < edge.probability <= 1 for d in documents for edge in d.predicted)


def test_an_edge_has_the_probability_of_its_own_pair(sample, tmp_path):
    fitted = train(sample, "train", preset="thesis-small")
    resolve(sample, fitted, "test", out=tmp_path, to="parquet")
    chains, pairs = (pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("chains", "candidates"))
    edges = chains.merge(
        pairs, left_on=["document", "port", "antecedent"], right_on=["document", "port", "candidate"]
    )
    assert not edges["chosen"].all()
    assert edges["probability_x"].tolist() == edges["probability_y"].tolist()
    assert chains["probability"].count() == len(edges)


def test_an_edge_beyond_the_window_is_in_the_chains_table(sample, model, tmp_path):
    resolve(sample, model, "test", out=tmp_path, to="parquet")
    chains, pairs = (pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("chains", "candidates"))
    edges = chains[chains["antecedent"] != ""]
    later, earlier = (edges[end].str.partition("_")[0].astype(int) for end in ("port", "antecedent"))
    assert edges["probability"].between(0, 1).all() and (later - earlier > 6).any()
    near = edges[(later - earlier).between(1, 6)]
    assert near.set_index(["document", "port"])["probability"].to_dict() == (
        pairs[pairs["chosen"]].set_index(["document", "port"])["probability"].to_dict()
    )


def test_motif_occurrences_are_scored_as_enumeration_finds_them(sample, model, scored):
    documents = resolve_documents(corpus_of(sample, "test"), model)

    def occurrences(kind, least=0):
        found = {2: set(), 3: set()}
        for d in documents:
            verb, ports, between = d.port_verbs, d.ports, defaultdict(frozenset)
            for e in getattr(d, kind):
                if 1 <= verb[e.source] - verb[e.target] <= 6 and (e.probability or 1) >= least:
                    between[verb[e.target], verb[e.source]] |= {
                        ports[e.target].gram_fct + ports[e.source].gram_fct
                    }
            for order, own in found.items():
                for verbs in combinations(range(len(d.verbs)), order):
                    roles = tuple(map(between.get, combinations(verbs, 2)))
                    if sum(map(bool, roles)) >= order - 1:
                        own.add((d.doc_id, verbs, roles))
        return found

    true, table = occurrences("edges"), scored.motifs.set_index("min_probability")
    for least in (0, 0.7):
        for order, said in occurrences("predicted", least).items():
            right = len(said & true[order])
            assert table[f"motif{order}_precision"][least] == pytest.approx(right / len(said))
            assert table[f"motif{order}_recall"][least] == pytest.approx(right / len(true[order]))
    assert table["motif3_recall"][0.7] < table["motif3_recall"][0]


def test_documents_and_the_graph_give_the_same_pairs(sample):
    pulled, gold = pull_pairs(corpus_of(sample, "test"), 4)
    direct, same_gold = document_pairs(list(sample.documents("test")), 4)
    pd.testing.assert_frame_equal(direct.ports.drop(columns="doc"), pulled.ports.drop(columns="doc"))
    assert "entity" not in direct.ports
    assert (direct.target == pulled.target).all() and (gold.antecedent == same_gold.antecedent).all()


def test_a_misspelt_keyword_is_refused(sample, model, tmp_path):
    with pytest.raises(TypeError, match="encodin"):
        resolve(sample, model, "test", out=tmp_path, encodin="latin-1")


def test_the_breakdowns_add_up(scored):
    for table in (scored.genres, scored.kinds):
        assert len(table) > 1
        assert table["links"].sum() == scored.scores["links"]
        recall = (table["links"] * table["link_recall"]).sum() / scored.scores["links"]
        assert recall == pytest.approx(scored.scores["link_recall"])
    low, high = json.loads(json.dumps(scored.to_dict(), allow_nan=False))["intervals"]["conll_f1"]
    assert low < scored.scores["conll_f1"] < high


@pytest.mark.slow
def test_ranges_change_no_result(sample, model, scored, monkeypatch):
    whole = rank_candidates(sample, model, "test")
    for module in (evaluation, resolving):
        monkeypatch.setattr(module, "VERBS_PER_BATCH", 70)
    monkeypatch.setattr(prediction, "_PAIRS_PER_STEP", 400)
    assert len(corpus_of(sample, "test").ranges(70)) > 1
    pd.testing.assert_frame_equal(rank_candidates(sample, model, "test"), whole)
    in_ranges = evaluate(sample, model, "test")
    for table in ("systems", "thresholds", "intervals", "genres", "kinds", "calibration", "motifs"):
        pd.testing.assert_frame_equal(getattr(in_ranges, table), getattr(scored, table))


def test_candidates_are_ranked_and_their_probabilities_sum_to_at_most_one(sample, model):
    table = rank_candidates(sample, model, "test")
    ports = table.groupby(["document", "port"])
    assert ports["probability"].is_monotonic_decreasing.all()
    assert ports["probability"].sum().max() <= 1 + 1e-9
    assert set(ports["chosen"].sum()) == {0, 1}
    assert rank_candidates(sample, model, "test", top=2).equals(
        table[table["rank"] <= 2].reset_index(drop=True)
    )


def test_syntax_links_reflexives_and_shared_tokens_and_they_are_scored_apart(model, embedded):
    document = story("d", "hurt S:he#1 D:himself#1", "see S:dog#2", "bark S:dog#2", "run S:dog#2")
    document.verbs[2].sent_idx, document.verbs[2].tok_idx = 1, 2
    document.edges[1].is_same_arg = True
    put(embedded, [document])
    (resolved,) = resolve_documents(corpus_of(embedded, None), model)
    certain = [(e.source, e.target, e.is_same_arg) for e in resolved.predicted if e.probability == 1]
    assert certain == [(1, 0, False), (3, 2, True)]
    result = evaluate(embedded, model)
    assert (result.scores["links"], result.scores["same_arg_links"]) == (1, 1)
    assert result.to_dict()["intervals"] == {}


@pytest.mark.parametrize("clauses", [[], ["rain"], ["go S:he"], ["go S:he", "see D:taxes"]])
def test_documents_with_nothing_to_link(model, embedded, tmp_path, clauses):
    put(embedded, [story("d", *clauses, annotated=False)])
    result = resolve(embedded, model, out=tmp_path, to=["graphml", "conllu", "parquet"], store=True)
    assert (result.documents, result.links) == (1, 0)
    assert pd.read_parquet(tmp_path / "chains.parquet").empty


def test_poorer_input_than_in_training_gets_a_warning(model, embedded, caplog):
    put(embedded, [replace(story("d", "come S:he", "go S:he"), text="")])
    rank_candidates(embedded, model)
    assert "lack the phrases and text" in caplog.text


def test_stored_predictions_lead_to_a_motif_table_and_leave_the_gold_alone(sample, model, embedded):
    result = resolve(embedded, model, "new", inputs=SAMPLE / "test.graphml", store=True)
    stored = list(embedded.documents("new"))
    assert links(stored) == links(resolve_documents(corpus_of(sample, "test"), model))
    assert links(stored, "edges") == links(sample.documents("test"), "edges")
    within = sum(
        1 <= d.port_verbs[e.source] - d.port_verbs[e.target] <= 6 for d in stored for e in d.predicted
    )
    assert count_motifs(embedded, "new", chains="predicted").filter(like="links_").sum().sum() == within > 50
    stricter = resolve(embedded, replace(model, threshold=0.9), "new", store=True)
    assert len(links(embedded.documents("new"))) == stricter.links < result.links


def test_the_command_writes_the_same_chains_in_every_format(model_file, cli, embedded, tmp_path):
    formats = [word for name in ("graphml", "conllu", "tsv") for word in ("--to", name)]
    cli(
        "resolve", SAMPLE / "test.graphml", "--model", model_file, "--out", "out", "--not-annotated", *formats
    )
    assert not (tmp_path / "verbmotif.db").exists()
    for suffix in ("graphml", "conllu"):
        assert not embedded.load(sorted(tmp_path.glob(f"out/*.{suffix}")), suffix).failures
    predicted = links(embedded.documents("graphml"))
    assert links(embedded.documents("conllu")) == predicted and not links(
        embedded.documents("conllu"), "edges"
    )
    assert pd.read_csv("out/chains.tsv", sep="\t")["antecedent"].count() == len(predicted) > 50


def test_the_command_reports_a_bad_file_and_resolves_the_rest(model_file, cli, tmp_path):
    (tmp_path / "bad.graphml").write_text("<graphml><graph>")
    result = cli(
        "resolve", "bad.graphml", SAMPLE / "test.graphml", "--model", model_file, "--out", "o", status=1
    )
    assert "bad.graphml" in result.stderr
    assert len(list(tmp_path.glob("o/*.graphml"))) == 15


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--out, --store or both"),
        (["--out", "."], "overwrite"),
        (["--out", "o", "--ports", "extended"], "--ports core"),
    ],
)
def test_the_command_refuses(model_file, cli, tmp_path, flags, message):
    (tmp_path / "a.graphml").write_bytes((SAMPLE / "test.graphml").read_bytes())
    assert message in cli("resolve", "a.graphml", "--model", model_file, *flags, status=1).stderr


def test_features_train_and_evaluate_as_commands(cli, tmp_path):
    for corpus in ("train", "test"):
        cli("load", SAMPLE / f"{corpus}.graphml", "--corpus", corpus)
    cli("features", "--corpus", "test", "--out", "pairs.arff", "--sparse")
    assert "@ATTRIBUTE 'SrcForm=she' {0,1}" in (tmp_path / "pairs.arff").read_text()
    assert ".arff" in cli("features", "--corpus", "test", "--out", "a.csv", "--sparse", status=1).stderr
    cli("train", "--corpus", "train", "--model", "m.zip", "--set", "thesis", "--trees", 5, "--sample", 10)
    (tmp_path / "own.parquet").write_bytes(Model.load("m.zip").motifs)
    assert len(MotifTable.open("own.parquet").stamp.fingerprints) == 10
    shown = cli("evaluate", "--corpus", "test", "--model", "m.zip").stdout
    assert all(word in shown for word in ("same_head", "conll_f1", "motif3_recall", "By genre", "pronoun"))


def test_background_tables_are_used_and_found_again(sample, embedded, tmp_path):
    documents = list(sample.documents("train"))
    put(embedded, documents[::2], "own")
    put(embedded, documents[1::2], "background")
    tables = [tmp_path / "2.parquet", tmp_path / "3.parquet"]
    for order, path in enumerate(tables, 2):
        write_motifs(embedded, path, "background", order=order)
    fitted = train(embedded, "own", trees=50, motifs=tables)
    ranked = rank_candidates(sample, fitted, "test")
    for kept in fitted.background:
        assert not rank_candidates(sample, replace(fitted, background=(kept,)), "test").equals(ranked)
    with pytest.raises(VerbmotifError, match=r"2\.parquet includes"):
        evaluate(embedded, fitted, "background")
    with pytest.raises(VerbmotifError, match=r"2\.parquet includes"):
        train(embedded, "background", motifs=tables)
    moved = tables[0].rename(tmp_path / "moved.parquet")
    with pytest.raises(InputError, match="new place with `motifs`"):
        rank_candidates(sample, fitted, "test")
    assert rank_candidates(sample, fitted, "test", motifs=moved).equals(ranked)


def test_a_background_that_does_not_fit_is_refused(sample, model, embedded, tmp_path):
    put(embedded, random_stories(0))
    write_motifs(embedded, tmp_path / "narrow.parquet", window=3)
    with pytest.raises(InputError, match="count it with window=6"):
        train(sample, "train", motifs=tmp_path / "narrow.parquet")
    with pytest.raises(InputError, match="not trained with it"):
        evaluate(sample, model, "test", motifs=tmp_path / "narrow.parquet")


def without_coreference(conllu):
    """Drops each comment and each MISC item that the syntax and the speakers do not need."""
    lines = []
    for line in conllu.splitlines():
        if not line.startswith("#"):
            lines.append(re.sub(r"\t[^\t]*$", "\t_", line))
        elif re.match(r"# (newdoc|speaker|addressee|meta::genre)", line):
            lines.append(line)
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("scheme", "arguments"),
    [
        ("ontogum", "basic"),
        pytest.param("gum", "propagated", marks=pytest.mark.slow),
        pytest.param("ontogum", "propagated", marks=pytest.mark.slow),
        pytest.param("gum", "basic", marks=pytest.mark.slow),
    ],
)
def test_predictions_do_not_change_when_coreference_is_stripped(
    shared_data, embedded, tmp_path, scheme, arguments
):
    folder = shared_data / scheme
    embedded.load(sorted((folder / "train").iterdir())[::30], "train", arguments=arguments)
    fitted = train(embedded, "train", trees=10)
    originals = sorted((folder / "dev").iterdir())[::4]
    (tmp_path / "bare").mkdir()
    for path in originals:
        (tmp_path / "bare" / path.name).write_text(without_coreference(path.read_text()))
    embedded.load(originals, "gold", arguments=arguments, mentions=True)
    embedded.load(tmp_path / "bare", "bare", arguments=arguments)
    assert embedded.stats().set_index("corpus")["edges"].gt(0).to_dict() == {
        "bare": False,
        "gold": True,
        "train": True,
    }
    assert rank_candidates(embedded, fitted, "gold").equals(rank_candidates(embedded, fitted, "bare"))
    gold, bare = (
        [d.predicted for d in resolve_documents(corpus_of(embedded, c), fitted)] for c in ("gold", "bare")
    )
    assert gold == bare
    assert sum(map(len, gold)) > 100
    assert "trees" in fitted.relies_on
    verbs = [document.port_verbs for document in embedded.documents("gold")]
    assert any(v[e.source] - v[e.target] > 6 for v, edges in zip(verbs, gold, strict=True) for e in edges)
