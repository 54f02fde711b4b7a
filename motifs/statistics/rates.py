"""Rates and their ratios, with the document as the unit of chance.

Occurrences come in bursts, so a count says less than as many independent ones would. Its *dispersion* is how much more
it varies between documents than a Poisson count does. Counts are divided by it, as by a survey's design effect, and
then get the exact binomial test with Lancaster's mid-p. So 200 occurrences in one document weigh about as much as one.
Tails are widened to those of Student's t, since few documents tell the dispersion only roughly.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special, stats
from scipy.optimize.elementwise import find_root

Floats = NDArray[np.float64]

PER = 1000  # a rate is of so many
_TAIL = 0.025
# Rarer items cannot be told from chance, and testing them would only cost the others their power.
FEWEST_DOCUMENTS = 3


@dataclass(frozen=True, eq=False)
class Ratios:
    """For each item, the first group's rate over the second's, and counts that are worth as much as its own."""

    ratio: Floats
    first: Floats
    second: Floats
    sizes: Floats  # the ratio of the counts that equal rates would give
    freedom: float  # 0 if a group has only one document

    @property
    def p(self) -> Floats:
        """Of equal rates, two-sided."""
        if not self.freedom:
            return np.ones(len(self.ratio))
        odds = np.log(self.sizes)
        tails = np.fmin(_mid_p(odds, self.first, self.second), _mid_p(-odds, self.second, self.first))
        return np.asarray(2 * stats.t.cdf(stats.norm.ppf(np.fmin(tails, 0.5)), self.freedom))

    def interval(self, items: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """The ratios that `p` does not reject at 5%. Lest an end be 0 or infinite, a count of 0 is a half there."""
        a, b, sizes, ratio = (one[items] for one in (self.first, self.second, self.sizes, self.ratio))
        low, high = (_least_odds(one, other, _tail(self.freedom)) for one, other in ((a, b), (b, a)))
        return np.minimum(low / sizes, ratio), np.maximum(1 / high / sizes, ratio)


def discovery_rates(p: Floats, documents: NDArray[np.int64]) -> Floats:
    """Benjamini and Hochberg's q, among the items that enough documents have. It is 1 for the others."""
    q, tested = np.ones(len(p)), documents >= FEWEST_DOCUMENTS
    q[tested] = stats.false_discovery_control(p[tested]) if tested.any() else []
    return q


def plain_ratios(first: Floats, second: Floats, sizes: Any) -> Floats:
    """A count of 0 is taken as a half, or as less in the smaller group, so that it never turns the ratio round."""
    above = np.where(first > 0, first, np.minimum(sizes, 1) / 2)
    below = np.where(second > 0, second, np.minimum(1 / sizes, 1) / 2)
    return np.where(first + second > 0, above / below / sizes, np.nan)


def compare_rates(first: Any, second: Any, stratum: NDArray[np.int64]) -> Ratios:
    """From two sparse tables of counts, with a row for each item and a column for each document of either group.

    Documents are compared within their `stratum`, by Mantel and Haenszel's ratio. Each stratum must have both groups.
    """
    design = _Design(first, second, stratum)
    share, (y1, y2) = design.share, design.by_stratum
    total1, total2 = y1.sum(axis=1), y2.sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        # What an occurrence weighs in its group's half of the ratio.
        weight1 = np.where(total1 > 0, y1 @ (1 - share) / total1, y2 @ (1 - share) / total2)
        weight2 = np.where(total2 > 0, y2 @ share / total2, y1 @ share / total1)
        ratio = plain_ratios(total1, total2, weight2 / weight1)
        groups, total, poisson = design.fitted(ratio), total1 + total2, 1 / total1 + 1 / total2
        # Strata in which the groups are of very different sizes tell less than their counts.
        least = np.fmax((y1 + y2) @ (share * (1 - share)) / (total * weight1 * weight2), 1)
        variance = sum(
            design.products(group, group, group.jackknife * group.lever**2) / half**2
            for group, half in zip(groups, (total1 * weight1, total2 * weight2), strict=True)
        )
        # A group with few occurrences cannot show its own bursts, so both groups' together are a floor.
        pooled = least * sum(design.products(group, group, group.jackknife) for group in groups) / total
        dispersion = np.fmax(pooled, np.where(np.isfinite(poisson), variance / poisson, 0))
        if design.is_paired:
            # Under its own ratio, a single document would fit perfectly.
            if_equal = design.pairing(design.fitted(ones := np.ones(len(ratio))), ones)
            dispersion *= np.maximum(design.pairing(groups, ratio), np.minimum(if_equal, 1))
        dispersion = np.fmax(dispersion, least)
        return Ratios(ratio, total1 / dispersion, total2 / dispersion, weight2 / weight1, design.freedom)


class _Group(NamedTuple):
    counts: Any  # sparse, for each item and document
    size: Floats  # of each document
    lever: Floats  # how much an occurrence in each document moves the ratio
    jackknife: Floats  # A long document draws its group's rate towards its own, and so hides its residual.
    rates: Any = None  # sparse, for each item and stratum


class _Design:
    """Where the two groups lie among the documents and strata."""

    def __init__(self, first: Any, second: Any, stratum: NDArray[np.int64]) -> None:
        self._member = sparse.csr_array((np.ones(len(stratum)), (np.arange(len(stratum)), stratum)))
        sizes = np.array([counts.sum(axis=0) for counts in (first, second)], float)
        self._sizes, self.by_stratum = sizes @ self._member, (first @ self._member, second @ self._member)
        self.share = self._sizes[0] / self._sizes.sum(axis=0)  # the first group's, of each stratum
        levers, cells = np.array([1 - self.share, self.share])[:, stratum], (sizes > 0).sum(axis=0)
        self._spread, self.is_paired = levers**2 * sizes, bool((cells > 1).any())
        leverage = sizes / self._sizes.sum(axis=0)[stratum] + self._spread / self._spread.sum()
        jackknife = (1 - 1 / (cells @ self._member))[stratum] ** cells / np.maximum(1 - leverage, 1e-6) ** 2
        self._groups = list(map(_Group, (first, second), sizes, levers, jackknife))

    @property
    def freedom(self) -> float:
        """Welch's degrees, with Kish's number of equally long documents that a group is worth."""
        if np.count_nonzero(self._spread, axis=1).min() < 2:
            return 0.0
        squares = (self._spread**2).sum(axis=1)
        errors = squares / (1 - squares / self._spread.sum(axis=1) ** 2)
        return max(float(self._spread.sum() ** 2 / errors.sum()), 1.0)

    def fitted(self, ratio: Floats) -> list[_Group]:
        """The groups with their rates in each stratum, if these were the items' ratios."""
        both = (self.by_stratum[0] + self.by_stratum[1]).tocoo()
        item, place = both.coords
        base = both.data / (ratio[item] * self._sizes[0][place] + self._sizes[1][place])
        return [
            group._replace(rates=sparse.csr_array((rates, both.coords), both.shape))
            for group, rates in zip(self._groups, (base * ratio[item], base), strict=True)
        ]

    def products(self, one: _Group, other: _Group, weights: Floats) -> Floats:
        """The weighted sum of two groups' residuals, multiplied. It is expanded, so that zeros cost nothing."""
        mixed = sum(
            ((a.counts @ (self._member * (weights * b.size)[:, None])) * b.rates).sum(axis=1)
            for a, b in ((one, other), (other, one))
        )
        expected = (one.rates * other.rates) @ ((weights * one.size * other.size) @ self._member)
        return np.asarray((one.counts * other.counts) @ weights - mixed + expected)

    def pairing(self, groups: list[_Group], ratio: Floats) -> Floats:
        """The share of the variance that is left, given that a document with both groups tends to raise both."""
        first, second = groups
        apart = self.products(first, first, first.lever**2) + ratio**2 * self.products(
            second, second, second.lever**2
        )
        return np.nan_to_num(
            1 - 2 * ratio * self.products(first, second, first.lever * second.lever) / apart, nan=1
        )


def rates_by_value(documents: pd.DataFrame) -> pd.DataFrame:
    """Each `value`'s `rate` with Jeffreys' 95% interval, from each document's `value`, `count` and `size`."""
    by = documents.groupby("value", sort=False)
    found = by.agg(count=("count", "sum"), size=("size", "sum"), documents=("size", "size"))
    found["with_item"] = documents["count"].gt(0).groupby(documents["value"], sort=False).sum()
    # Where no value has two documents, all are taken for one group, and their trend for chance.
    group = documents["value"] if len(found) < len(documents) else np.zeros(len(documents))
    sums = documents[["count", "size"]].groupby(group).transform("sum")
    share = documents["size"] / sums["size"]
    squares = ((documents["count"] - share * sums["count"]) / (1 - share).where(share < 1)) ** 2
    squares *= 1 - 1 / share.groupby(group).transform("size")
    pooled = squares.sum() / max(documents["count"][squares.notna()].sum(), 1)
    own = squares.groupby(documents["value"], sort=False).sum() / found["count"]
    dispersion = np.fmax(own.where(found["documents"] > 1), max(pooled, 1))
    freedom = (1 / (share**2).groupby(group).sum() - 1).sum()
    tail, counts = _tail(max(freedom, 1)), found["count"] / dispersion
    scale = PER * dispersion / found["size"]
    return found.assign(
        rate=PER * found["count"] / found["size"],
        low=scale * np.where(counts > 0, stats.gamma.ppf(tail, counts + 0.5), 0),
        high=scale * stats.gamma.isf(tail, counts + 0.5),
    )


def _mid_p(log_odds: Floats, own: Floats, other: Floats) -> Floats:
    """The binomial chance of more than `own` out of both, and half that of just so many. Counts need not be whole."""
    share = special.expit(log_odds)
    at_least = np.where(own > 0, special.betainc(own, other + 1, share), 1)
    return np.asarray((at_least + np.where(other > 0, special.betainc(own + 1, other, share), 0)) / 2)


def _least_odds(own: Floats, other: Floats, tail: float) -> Floats:
    # Most items are rare, and have the same few counts.
    counts, places = np.unique(np.maximum(own, 0.5) + 1j * other, return_inverse=True, equal_nan=True)
    root = find_root(lambda *given: _mid_p(*given) - tail, (-700.0, 30.0), args=(counts.real, counts.imag))
    return np.asarray(np.exp(root.x)[places])


def _tail(freedom: float) -> float:
    """The normal tail that lies as far out as that of Student's t."""
    return float(stats.norm.cdf(stats.t.ppf(_TAIL, freedom)))
