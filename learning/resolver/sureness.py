"""How sure it is that a port is of its entity, or rightly alone, where it is no person's."""

import numpy as np
import pandas as pd

from verbmotif.learning.features.traits import port_kinds
from verbmotif.learning.learners.calibration import log_odds
from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags, Scores
from verbmotif.learning.resolver.decisions import Prediction
from verbmotif.motifs.counting.kernel import chain_starts

# Before training, a port is as sure as its better edge, and a lone one as its best pair is unlikely.
UNTRAINED_PORTS = (1.0, -1.0, *[0.0] * 8)


def port_evidence(within: Prediction, antecedent: Rows, chances: Scores) -> Matrix:
    """`chances` are those of each port's edge."""
    candidates, entity = within.candidates, chain_starts(antecedent)
    # Ports on one token stand or fall together.
    token = chain_starts(candidates.same_token)
    linked = np.flatnonzero((antecedent >= 0) & (token != token[antecedent]))
    edge, pair, weakest = np.zeros(len(token)), np.zeros(len(token)), np.ones(len(token))
    rivals = entity[candidates.source] != entity[candidates.target]
    for end in (linked, antecedent[linked]):
        np.maximum.at(edge, token[end], np.nan_to_num(chances[linked], nan=0.5))
    for end in (candidates.source, candidates.target):
        np.maximum.at(pair, token[end[rivals]], within.scores[rivals])
    np.minimum.at(weakest, entity[linked], np.nan_to_num(chances[linked], nan=0.5))
    size, kind = _tokens(entity, token), port_kinds(candidates.ports).to_numpy()
    alone = size == 1
    return np.column_stack(
        [
            log_odds(edge[token]) * ~alone,
            log_odds(pair[token]) * alone,
            pair[token] * ~alone,
            weakest[entity] * ~alone,
            np.log(size),
            alone,
            (kind == "pronoun") & alone,
            (kind == "pronoun") & ~alone,
            (kind == "name") & alone,
            np.ones(len(size)),
        ]
    )


def port_verdicts(within: Prediction, antecedent: Rows, gold: Rows) -> Flags:
    """Whether each port is rightly alone, or else in the gold entity that has most ports of its predicted one."""
    entity, token = chain_starts(antecedent), chain_starts(within.candidates.same_token)
    shared = pd.Series(_tokens(pd.factorize(entity << 32 | gold)[0], token))
    most = shared.groupby(entity).transform("max")
    alone = _tokens(entity, token) == 1
    return np.asarray(np.where(alone, _tokens(gold, token) == 1, (shared == most) & (shared > 1)))


def _tokens(entity: Rows, token: Rows) -> Rows:
    """For each port, how many tokens its entity has."""
    return np.asarray(pd.Series(token).groupby(entity).transform("nunique"))
