"""Are the intervals and the false discovery rates what they claim to be?"""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import verbmotif
from verbmotif.motifs.statistics.rates import compare_rates, discovery_rates, rates_by_value

ITEMS = 1000


def compared(first, second, stratum=None):
    """With a last item that makes each document as long as it was planned."""
    tables = [sparse.csr_array(counts.astype(float)) for counts in (first, second)]
    ratios = compare_rates(*tables, np.zeros(first.shape[1], int) if stratum is None else stratum)
    return ratios, discovery_rates(ratios.p, np.count_nonzero(first + second, axis=1))


def planted(rng, sizes, rates, burstiness=1.0):
    """Each item's counts vary between documents by a gamma factor. A last item fills the documents up."""
    counts = rng.poisson(sizes * rates * rng.gamma(1 / burstiness, burstiness, (ITEMS, len(sizes))))
    return np.vstack([counts, np.round(sizes * 1e4) - counts.sum(axis=0)])


@pytest.fixture(scope="module")
def real_counts(shared_data):
    """The events of 177 documents of many genres, in which some verbs come in bursts."""
    documents = verbmotif.read(shared_data / "graphml" / "train")
    events = [(f"{v.lemma}.{p.gram_fct}", d.doc_id) for d in documents for v in d.verbs for p in v.ports]
    return pd.DataFrame(events).value_counts().unstack(fill_value=0).to_numpy()


@pytest.mark.parametrize("share", [0.5, 0.15])
def test_random_splits_of_a_corpus_seldom_give_a_finding(real_counts, share):
    rng, documents, found, naive = np.random.default_rng(0), real_counts.shape[1], 0, 0
    counts = sparse.csr_array(real_counts.astype(float))
    for _ in range(200):
        is_first = rng.permutation(documents) < share * documents
        first, second = (sparse.csr_array(counts * own) for own in (is_first, ~is_first))
        ratios = compare_rates(first, second, np.zeros(documents, int))
        found += (discovery_rates(ratios.p, np.diff(counts.indptr)) < 0.05).any()
        p = stats.binom.sf(first.sum(axis=1) - 1, counts.sum(axis=1), first.sum() / counts.sum())
        naive += (stats.false_discovery_control(np.minimum(2 * p, 1)) < 0.05).any()
    assert stats.binomtest(found, 200, 0.05, "greater").pvalue > 0.05
    # Taking each occurrence for independent fails this check.
    assert stats.binomtest(naive, 200, 0.05, "greater").pvalue < 0.001


@pytest.mark.parametrize(
    ("first", "second", "burstiness"), [(40, 40, 1e-6), (40, 40, 1), (100, 600, 1), (200, 1200, 30)]
)
def test_intervals_cover_a_planted_ratio(first, second, burstiness):
    rng, is_first = np.random.default_rng(1), np.arange(first + second) < first
    sizes = rng.lognormal(5.7, 0.7, first + second)
    ratios, _ = compared(
        *(planted(rng, sizes * own, r, burstiness) for own, r in ((is_first, 0.02), (~is_first, 0.01)))
    )
    low, high = ratios.interval(np.arange(ITEMS))
    assert 0.93 < np.mean((low <= 2) & (high >= 2)) < 0.98


def test_two_groups_of_the_same_documents_gain_from_their_pairing():
    rng = np.random.default_rng(2)
    sizes, topic = rng.lognormal(6, 0.7, 60), rng.gamma(1, 1, (ITEMS, 60))
    first, second = (planted(rng, sizes, rate * topic, 0.1) for rate in (0.075, 0.05))
    paired, _ = compared(first, second)
    apart, _ = compared(np.hstack([first, 0 * second]), np.hstack([0 * first, second]))
    (low, high), (wide_low, wide_high) = (ratios.interval(np.arange(ITEMS)) for ratios in (paired, apart))
    assert 0.93 < np.mean((low <= 1.5) & (high >= 1.5)) < 0.99
    assert np.median(np.log(high / low)) < 0.7 * np.median(np.log(wide_high / wide_low))


def test_strata_take_out_what_both_the_groups_and_the_rates_follow():
    rng, stratum = np.random.default_rng(3), np.arange(300) % 3
    is_first, sizes = rng.random(300) < 0.2 + 0.3 * stratum, rng.lognormal(5.7, 0.7, 300)
    tables = [planted(rng, sizes * own, 0.01 * 3.0**stratum) for own in (is_first, ~is_first)]
    covered = []
    for strata in None, stratum:
        low, high = compared(*tables, strata)[0].interval(np.arange(ITEMS))
        covered.append(np.mean((low <= 1) & (high >= 1)))
    assert covered[0] < 0.3 and 0.93 < covered[1] < 0.995


@pytest.mark.parametrize("length", [0, 5000])
@pytest.mark.parametrize("elsewhere", [0, 1])
@pytest.mark.parametrize("in_both", [0, 30])
def test_what_one_document_repeats_is_no_finding(length, elsewhere, in_both):
    first, second = np.zeros((2, 2, 60))
    first[1, :30], second[1, 30:] = 100, 100
    first[0, 1:9], second[0, 30:38] = elsewhere, elsewhere
    first[:, 0], second[:, 0] = (300, 100 + length), (in_both, 10 * in_both)
    ratios, q = compared(first, second)
    assert ratios.ratio[0] > 1.5 and ratios.p[0] > 0.1 and q[0] > 0.1 and ratios.interval(np.arange(1))[0] < 1


def test_without_bursts_it_is_the_binomial_test():
    first, second = np.zeros((2, 2, 4000))
    first[1, :1000], second[1, 1000:] = 1e6, 1e6
    first[0, :12], second[0, 1000:1010] = 1, 1
    ratios, _ = compared(first, second)
    mid_p = stats.binom.sf(12, 22, 0.25) + stats.binom.pmf(12, 22, 0.25) / 2
    assert ratios.ratio[0] == pytest.approx(3.6, 1e-4) and ratios.p[0] == pytest.approx(2 * mid_p, 0.03)


def test_a_count_of_zero_never_turns_a_ratio_round():
    first, second = np.zeros((2, 2, 60))
    first[1, :58], second[1, 58:], first[0, 0] = 1000, 10, 1
    ratios, _ = compared(first, second)
    low, high = ratios.interval(np.arange(1))
    assert 0 < low[0] < 1 < ratios.ratio[0] < high[0]


@pytest.mark.parametrize("documents", [3, 30])
def test_intervals_cover_a_planted_trend(documents):
    rng, covered, rates = np.random.default_rng(4), [], 10 + np.arange(20.0)
    for _ in range(30):
        value, size = np.repeat(np.arange(20), documents), rng.lognormal(5.5, 0.7, 20 * documents)
        count = rng.poisson(size * rates[value] / 1000 * rng.gamma(1, 1, len(size)))
        found = rates_by_value(pd.DataFrame({"value": value, "count": count, "size": size}))
        covered += list((found["low"] <= rates) & (rates <= found["high"]))
    assert 0.93 < np.mean(covered) < 0.985
