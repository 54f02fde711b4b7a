"""Features from the first pass, which says of each pair how likely its ports are of one entity."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from verbmotif.learning.features.full import Columns, earlier, nearer
from verbmotif.learning.features.triples import threads, triple_features
from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Scores, best_pairs
from verbmotif.motifs.counting.kernel import chain_starts

_SURE = 0.5


@dataclass(frozen=True, eq=False)
class SecondPass:
    """The pairs that the first pass leaves in doubt, and what it adds to their features."""

    candidates: Candidates
    traits: pd.DataFrame
    corefer: Scores
    least: float = 0.005  # the chance of a link below which the first pass has the last word

    @cached_property
    def link(self) -> Scores:
        """The chance that the target is of the source's entity and no nearer candidate is."""
        surprise = -np.log1p(-np.minimum(self.corefer, 0.999))
        return np.asarray(self.corefer * np.exp(-nearer(self.candidates.source, surprise, "cumsum")))

    @cached_property
    def rows(self) -> Rows:
        return np.flatnonzero(
            (self.link >= self.least) & (self.candidates.same_token[self.candidates.source] < 0)
        )

    @cached_property
    def antecedent(self) -> Rows:
        """Each port's antecedent as the first pass sees it, or -1."""
        source, target = self.candidates.source, self.candidates.target
        picked = best_pairs(source, target, self.link) & (self.corefer >= _SURE)
        antecedent = np.full(len(self.candidates.ports), -1)
        antecedent[source[picked]] = target[picked]
        return antecedent

    def threads(self) -> pd.DataFrame:
        return threads(self.candidates, self.antecedent, self.rows)

    def added(self, thread_counts: pd.DataFrame | None) -> tuple[list[str], Matrix]:
        """The names and values of the columns that follow the first pass's, for `rows`."""

        def in_doubt(columns: Columns) -> Columns:
            return {name: column[self.rows].astype(np.float32) for name, column in columns.items()}

        columns = in_doubt(_rivals(self.candidates, self.corefer, self.link))
        columns |= in_doubt(_third_ports(self.candidates, self.corefer))
        columns |= in_doubt(_chains(self.candidates, self.traits, self.antecedent))
        if thread_counts is not None:
            columns |= triple_features(thread_counts, self.rows)
        return list(columns), np.column_stack(list(columns.values()))

    def spread(self, probabilities: Scores) -> Scores:
        """A probability for every pair, from those of `rows`. A port's sum to at most 1."""
        source, scores = self.candidates.source, self.link.copy()
        scores[self.rows] = probabilities
        return np.asarray(scores / np.maximum(np.bincount(source, scores), 1)[source])


def _rivals(candidates: Candidates, corefer: Scores, link: Scores) -> Columns:
    """A source has one antecedent, and a target is the antecedent of one source."""
    source, target, size = candidates.source, candidates.target, len(candidates.ports)
    best_nearer, best_farther = nearer(source, corefer, "cummax"), earlier(source, corefer, "cummax")
    claimed = earlier(target, corefer, "cummax")
    rival_link = np.maximum(nearer(source, link, "cummax"), earlier(source, link, "cummax"))
    backward, forward = np.bincount(source, link, size), np.bincount(target, link, size)
    return {
        "Corefer": corefer,
        "LinkChance": link,
        "LinkShare": link / (backward[source] + 1e-6),
        "LinkMargin": link - rival_link,
        "BestNearer": best_nearer,
        "BestFarther": best_farther,
        "OverNearer": corefer - best_nearer,
        "OverAll": corefer - np.maximum(best_nearer, best_farther),
        "TarClaimed": claimed,
        "OverClaim": corefer - claimed,
        "Unclaimed": corefer * (1 - np.maximum(claimed, best_nearer)),
        "TarClaimedLater": nearer(target, corefer, "cummax"),
        "SrcLinksBack": backward[source],
        "TarLinksBack": backward[target],
        "SrcLinksOn": forward[source],
    }


def _third_ports(candidates: Candidates, corefer: Scores) -> Columns:
    """Two ports that go with the same third one go together."""
    source, target, size = candidates.source, candidates.target, len(candidates.ports)
    back = sparse.csr_array((corefer**2, (source, target)), shape=(size, size))
    products = {"ThroughBetween": back @ back, "ThroughEarlier": back @ back.T, "ThroughLater": back.T @ back}
    columns = {name: product.tocsr()[source, target] for name, product in products.items()}
    # The other ports of the source's verb seldom share its entity, so they compete for the target.
    verbs = (candidates.ports["verb"].to_numpy()[source] << 32) + target
    columns["CoArgumentClaims"] = pd.Series(corefer).groupby(verbs).transform("sum").to_numpy() - corefer
    return columns


def _chains(candidates: Candidates, traits: pd.DataFrame, antecedent: Rows) -> Columns:
    """What the target's predicted chain, up to the target, says that the target alone does not."""
    source, target, chain = candidates.source, candidates.target, chain_starts(antecedent)
    head = traits.groupby(["doc", "head"]).ngroup().to_numpy()
    first_with_head = pd.Series(traits.index).groupby([chain, head]).min()
    found = first_with_head.reindex(pd.MultiIndex.from_arrays([chain[target], head[source]])).to_numpy()
    columns: Columns = {
        "ChainLength": traits.groupby(chain).cumcount().to_numpy()[target],
        "ChainHasHead": found <= target,
        "SameChain": chain[source] == chain[target],
    }
    for name in ("gender", "number", "pronoun"):
        known = traits[name].where(traits[name] != "")
        codes = pd.Series(pd.factorize(known)[0]).where(known.notna())
        so_far = codes.groupby(chain).ffill().to_numpy()[target]
        from_here = codes.groupby(chain).bfill().to_numpy()[source]
        own = np.where(chain[source] == chain[target], codes.to_numpy()[source], from_here)
        columns[f"ChainAgrees{name.title()}"] = np.where(
            np.isnan(own + so_far), 0, np.where(own == so_far, 1, -1)
        )
    return columns
