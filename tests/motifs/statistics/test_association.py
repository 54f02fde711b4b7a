"""Ranking, comparison, narrative chains and similar verbs, against SciPy and planted stories."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from builders import put, random_stories, story
from scipy import stats

from verbmotif.api.graph import Graph
from verbmotif.api.motifs.counting import write_motifs
from verbmotif.api.motifs.exploring import compare_motifs, narrative_chain, similar_verbs, top_motifs
from verbmotif.api.motifs.occurrences import find_motif
from verbmotif.support.errors import VerbmotifError


def crime_stories():
    """A suspect goes through a script with gaps, among events of others. "detain" stands in for "arrest"."""
    rng, documents = random.Random(0), []
    for number in range(120):
        script = ["rob S", f"{rng.choice(['arrest', 'detain'])} D", "charge D", "convict D"]
        script = script if number % 2 else ["buy D", "cook D", "eat D"]
        clauses = [f"{event}:x#main" for event in script if rng.random() < 0.9]
        for _ in range(3):
            filler = f"{rng.choice(['say', 'see', 'go'])} S:y#{rng.choice(['main', 'other', 'other'])}"
            clauses.insert(rng.randint(0, len(clauses)), filler)
        documents.append(story(f"story-{number}", *clauses, genre="crime" if number % 2 else "food"))
    return documents


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A store, and tables named as `motifs batch` names them."""
    folder = tmp_path_factory.mktemp("tables")
    with Graph(folder / "store.db") as graph:
        put(graph, random_stories(2, 60), "random")
        put(graph, crime_stories(), "scripts")
        for order in (2, 3):
            write_motifs(graph, folder / f"motifs{order}.parquet", "random", order=order)
        write_motifs(graph, folder / "pruned.parquet", "random", min_count=5)
        write_motifs(graph, folder / "entity.parquet", "scripts", relation="entity")
    return folder


@pytest.fixture(scope="module")
def store(folder):
    with Graph(folder / "store.db") as graph:
        yield graph


def g2(cell, row, column, total):
    table = [[cell, row - cell], [column - cell, total - row - column + cell]]
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


@pytest.mark.parametrize("merged", [False, True])
def test_pair_measures_equal_scipys(folder, merged):
    table = pd.read_parquet(folder / "motifs2.parquet")
    ranked = top_motifs(folder, limit=None, merge_frames=merged)
    total = table.filter(like="links_").to_numpy().sum()
    assert ranked["count"].sum() == total and ranked["log_likelihood"].round(6).is_monotonic_decreasing
    assert ranked["log_likelihood"].min() < 0
    for row in ranked[:: len(ranked) // 25].to_dict("records"):
        a, b = (
            (table[f"lemma_{v}"] == row[f"lemma_{v}"])
            & (
                table[f"frame_{v}"].str.contains(row[f"role_{v}"])
                if merged
                else table[f"frame_{v}"] == row[f"frame_{v}"]
            )
            for v in "ab"
        )
        count = table[a & b][f"links_{row['role_a']}{row['role_b']}"].sum()
        chances = table[a & b]["occurrences"].sum()
        first = table[a].filter(regex=f"links_{row['role_a']}.").to_numpy().sum()
        second = table[b].filter(regex=f"links_.{row['role_b']}").to_numpy().sum()
        expected, rarer = first * second / total, min(first, second)
        interval = stats.binomtest(count, chances).proportion_ci(method="wilson")
        computed = {
            "count": count,
            "expected": expected,
            "log_likelihood": np.sign(count - expected) * g2(count, first, second, total),
            "pmi": np.log2(count / expected) * count / (count + 1) * rarer / (rarer + 1),
            "probability": count / chances,
            "probability_low": interval.low,
            "probability_high": interval.high,
        }
        assert {name: row[name] for name in computed} == pytest.approx(computed, abs=1e-6)


def test_triples_are_measured_among_those_with_the_same_links(folder):
    table = pd.read_parquet(folder / "motifs3.parquet")
    for row in top_motifs(folder, order=3, limit=10).to_dict("records"):
        alike = table[table["links"] == row["links"]]
        total, count = alike["occurrences"].sum(), row["count"]
        signatures = [[f"lemma_{v}", f"frame_{v}"] for v in "abc"]
        shares = [
            alike.groupby([lemma, frame])["occurrences"].sum()[row[lemma], row[frame]] / total
            for lemma, frame in signatures
        ]
        expected = total * np.prod(shares)
        fit = stats.power_divergence([count, total - count], [expected, total - expected], lambda_=0)
        assert (row["expected"], abs(row["log_likelihood"])) == pytest.approx((expected, fit.statistic))


@pytest.mark.parametrize(
    ("order", "filters", "rows"),
    [
        (2, {"verbs": ["see", "give"]}, "lemma_a != lemma_b and lemma_a in @both and lemma_b in @both"),
        (
            2,
            {"verbs": ["see"], "role": "I"},
            "lemma_a == 'see' and role_a == 'I' or lemma_b == 'see' and role_b == 'I'",
        ),
        (2, {"role": "D", "min_count": 3}, "(role_a == 'D' or role_b == 'D') and count >= 3"),
        (3, {"shape": "fan_in", "role": "I"}, "shape == 'fan_in' and links.str.contains('I')"),
        (3, {"skip_repeats": True}, "lemma_a != lemma_b and lemma_b != lemma_c and lemma_a != lemma_c"),
    ],
)
def test_a_filter_picks_rows_and_leaves_their_scores(folder, order, filters, rows):
    everything = top_motifs(folder, order=order, limit=None)
    wanted = everything.query(rows, engine="python", local_dict={"both": ["see", "give"]})
    found = top_motifs(folder, order=order, limit=None, **filters)
    assert 0 < len(found) < len(everything)
    assert found[["motif", "pmi"]].to_numpy().tolist() == wanted[["motif", "pmi"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("sort", "column"),
    [("count", "count"), ("documents", "documents"), ("pmi", "pmi"), ("probability", "probability_low")],
)
def test_each_sort_gives_the_best_by_its_column(folder, sort, column):
    best = top_motifs(folder, limit=None)[column].nlargest(20)
    assert top_motifs(folder, sort=sort)[column].tolist() == pytest.approx(best.tolist())


def test_a_store_and_its_table_rank_alike(store, folder):
    pd.testing.assert_frame_equal(top_motifs(store, "random"), top_motifs(folder / "motifs2.parquet"))


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["top", "--table", "entity.parquet", "--verb", "arest"], "'arest': did you mean arrest?"),
        (["top", "--table", "motifs3.parquet", "--verb", "give in"], "did you mean give"),
        (["compare", "./", "motifs2.parquet", "--verb", "see.D"], "did you mean see?"),
        (["similar", "arrest", "--table", "entity.parquet", "--min-count", 9999], "lower --min-count"),
        (["top", "--table", "entity.parquet", "--verb", "arrest", "--role", "I"], None),
    ],
)
def test_an_empty_answer_names_its_likely_cause(folder, cli, monkeypatch, arguments, hint):
    monkeypatch.chdir(folder)
    result = cli("motifs", *arguments, "--format", "json")
    assert json.loads(result.stdout) == []
    assert hint in result.stderr if hint else result.stderr == "based on gold chains\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda store: top_motifs(store, "random", order=0), "must be 2 or 3"),
        (
            lambda store: narrative_chain(store, "arrest.D", "scripts", relation="coref"),
            "relation='entity'",
        ),
    ],
)
def test_the_api_checks_what_the_command_line_does(store, call, message):
    with pytest.raises(VerbmotifError, match=message):
        call(store)


def test_a_pruned_table_gives_only_what_it_can_give_exactly(folder):
    found = top_motifs(folder / "pruned.parquet", sort="probability")
    assert "pmi" not in found and found["occurrences"].min() >= 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("top --table pruned.parquet", "without --min-count"),
        ("top --table pruned.parquet --sort count --merge-frames", "without --min-count"),
        ("top --table . --window 3", "counted with --window 6, not 3"),
        ("top --table motifs2.parquet --shape chain", "counted with --order 2, not 3"),
        ("top --table . --order 2 --shape chain", "only three verbs"),
        ("top --table . --genre news", "counted already"),
        ("top --table . --order 3 --sort probability", "only 2-way"),
        ("top --table . --out top.xlsx", ".csv, .tsv or .parquet"),
        (f"top --table . --limit {2**70}", "0 for all"),
        ("compare motifs2.parquet motifs2.csv", "no such file"),
        ("compare motifs2.parquet entity.parquet", "differ in --relation"),
        ("compare motifs2.parquet pruned.parquet", "without --min-count"),
        ("narrative give.S --table .", "--relation entity"),
        ("narrative arrest --table entity.parquet", "one verb and a role"),
        ("narrative arrest.S --table entity.parquet", "try arrest.D"),
        ("similar arest --table entity.parquet", "did you mean arrest"),
    ],
)
def test_what_cannot_be_answered_is_refused(folder, cli, monkeypatch, arguments, message):
    monkeypatch.chdir(folder)
    assert message in cli("motifs", *arguments.split(), status=1).stderr


def test_a_comparison_finds_the_script_of_each_genre(store):
    corpora = {"first_corpus": "scripts", "second_corpus": "scripts"}
    found = compare_motifs(
        store, store, **corpora, first_genres=["crime"], second_genres=["food"], limit=None
    )
    best = found.groupby("more_in")["motif"].first()
    assert best["first"] == "charge[D].D < convict[D].D" and "cook" in best["second"]
    totals = found["count_first"].sum(), found["count_second"].sum()
    assert totals[0] == len(find_motif(store, "* < *", "scripts", genres=["crime"]))
    for row in found[::5].itertuples():
        both = row.count_first + row.count_second
        assert row.log_likelihood == pytest.approx(g2(row.count_first, both, totals[0], sum(totals)))
        rates = row.count_first / totals[0], row.count_second / totals[1]
        assert np.sign(row.log_ratio) == np.sign(rates[0] - rates[1])
        assert not all(rates) or row.log_ratio == pytest.approx(np.log2(rates[0] / rates[1]))


def test_a_corpus_is_counted_like_the_table_it_is_compared_with(folder, cli):
    sides = "scripts", folder / "entity.parquet"
    result = cli("motifs", "compare", *sides, "--db", folder / "store.db", "--format", "json")
    assert {row["log_ratio"] for row in json.loads(result.stdout)} == {0}
    assert "120 documents are on both sides" in result.stderr


def test_a_narrative_chain_is_the_planted_script_in_order(store, folder, cli):
    chain = narrative_chain(store, "arrest.D", "scripts", size=3)
    assert chain["event"].tolist() == ["rob.S", "arrest.D", "charge.D", "convict.D"]
    assert chain["when"].tolist() == ["before", "", "after", "after"]
    for row in chain.dropna().itertuples():
        assert len(find_motif(store, row.motif, "scripts", relation="entity")) == max(row.before, row.after)
    printed = cli(
        "motifs", "narrative", "eat.D", "--table", folder / "entity.parquet", "--size", 2, "--format", "json"
    )
    assert [(row["event"], row["after"]) for row in json.loads(printed.stdout)] == [
        ("buy.D", 0),
        ("cook.D", 0),
        ("eat.D", None),
    ]
    assert narrative_chain(folder / "entity.parquet", "eat.D", min_count=999)["event"].tolist() == ["eat.D"]


def test_verbs_that_stand_in_for_each_other_are_most_similar(folder):
    arrest, detain = (similar_verbs(folder / "entity.parquet", verb).iloc[0] for verb in ("arrest", "detain"))
    assert (arrest["verb"], detain["verb"]) == ("detain", "arrest")
    assert 0.9 < arrest["similarity"] == pytest.approx(detain["similarity"]) and arrest["similarity"] <= 1
    assert set(arrest["contexts"].split(", ")) == {"D=rob.S", "D=charge.D", "D=convict.D"}


def test_a_corpus_without_links_has_an_empty_ranking(embedded, cli):
    put(embedded, [story("calm", "sleep S:cat", "bark S:dog")])
    # The report on an empty corpus ranks its 3-way table.
    assert top_motifs(embedded).empty
    compared = cli("motifs", "compare", "default", "default", "--db", "embedded.db", status=1)
    assert "has no motifs to compare" in compared.stderr
