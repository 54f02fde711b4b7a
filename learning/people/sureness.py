"""How sure it is that a mention is of the person that it was given to."""

import numpy as np

from verbmotif.learning.learners.calibration import log_odds, logistic
from verbmotif.learning.learners.encoding import Matrix
from verbmotif.learning.people.deciding import REASONS, Decision, Reason
from verbmotif.learning.ranking import Scores

_KINDS = (*REASONS, "name", "first")
_NO_REASON = Reason("first", 1, 1, 0)
# Before training, a mention is as sure as its own link.
UNTRAINED = (1.0, *[0.0] * (8 + len(_KINDS)))


def sureness(decision: Decision, weights: list[float]) -> Scores:
    return logistic(sureness_evidence(decision), weights)


def sureness_evidence(decision: Decision) -> Matrix:
    mentions, roots = decision.story.mentions, np.array(decision.persons.roots(), np.int64)
    reasons = [_NO_REASON if one.name else decision.reasons.get(one.number, _NO_REASON) for one in mentions]
    kind = np.array(
        [_KINDS.index("name" if m.name else r.kind) for m, r in zip(mentions, reasons, strict=True)], np.int64
    )
    chance, before, rival = np.array([reason[1:] for reason in reasons]).reshape(-1, 3).T
    late = np.array([1 if one.name else decision.late.get(one.number, 1) for one in mentions])
    size, is_pair = np.bincount(roots)[roots], kind == _KINDS.index("pair")
    return np.column_stack(
        [
            log_odds(chance) * is_pair,
            log_odds(chance) * ~is_pair * (kind < len(REASONS)),
            before,
            rival,
            late,
            np.log(size),
            size == 1,
            [decision.persons.is_named(one.number) for one in mentions],
            [one.kind == "noun" for one in mentions],
            np.eye(len(_KINDS))[kind],
        ]
    )
