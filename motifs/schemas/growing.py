"""Narrative schemas (Chambers and Jurafsky 2009), grown verb by verb from ties.

Unlike in the paper, fillers do not steer the growth. A model chose the constants by reading Wikipedia's schemas, with
no gold standard.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from verbmotif.motifs.schemas.ties import Slot, Tie

Role = frozenset[Slot]

_score = attrgetter("score")
# So many verbs are tried at each step: those with the heaviest ties to the schema.
_TRIED = 8
# A verb must add this share of the weight that the average verb of the schema has, or the schema would drift.
_COHESION = 0.3
# Below 1, weight counts for more where it is spread over several roles.
_SPREAD = 0.8


class Schema(NamedTuple):
    verbs: tuple[str, ...]
    roles: dict[Role, list[Tie]]  # each with the ties among its slots

    @property
    def weight(self) -> float:
        return sum(map(_weight, self.roles.values()))

    @property
    def score(self) -> float:
        return round(float(sum(_weight(ties) ** _SPREAD for ties in self.roles.values()) ** (1 / _SPREAD)), 6)

    def ties_of(self, verb: str) -> list[Tie]:
        return [tie for ties in self.roles.values() for tie in ties if verb in tie.verbs]

    def ranked_roles(self) -> list[Role]:
        return sorted(self.roles, key=lambda role: (-len(role), -_weight(self.roles[role]), sorted(role)))

    def in_text_order(self) -> list[str]:
        """By the places on a line whose distances come closest to the ties' leads. The ties may run in circles."""
        ties = [tie for own in self.roles.values() for tie in own]
        steps = [[(v == tie.later.lemma) - (v == tie.earlier.lemma) for v in self.verbs] for tie in ties]
        trust = np.sqrt([tie.documents for tie in ties])
        places = np.linalg.lstsq(steps * trust[:, None], trust * [tie.lead for tie in ties], rcond=None)[0]
        return [verb for _, verb in sorted(zip(places.round(6), self.verbs, strict=True))]


class Network:
    """Verbs, and the ties between their slots."""

    def __init__(self, ties: Iterable[Tie]) -> None:
        self._ties: dict[tuple[str, str], list[Tie]] = defaultdict(list)
        self._weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for tie in ties:
            for one, other in tie.verbs, tie.verbs[::-1]:
                self._ties[one, other].append(tie)
                self._weights[one][other] += tie.weight

    def around(self, seed: str, size: int) -> list[Schema]:
        """The schema of up to `size` verbs in which the ties of `seed` weigh most, if it has any."""
        # Its heaviest tie may belong to a rare sense, and lead nowhere.
        grown = [self._grow(pair, size) for pair in self._larger(Schema((seed,), {}))]
        return nlargest(1, grown, lambda schema: _weight(schema.ties_of(seed)))

    def strongest(self, size: int, limit: int | None) -> list[Schema]:
        """Each verb seeds a schema. One goes if a stronger one has half its verbs, and at least two."""
        grown = [self._grow(Schema((seed,), {}), size) for seed in sorted(self._weights)]
        kept: list[Schema] = []
        holders: dict[str, list[int]] = defaultdict(list)
        for schema in sorted(grown, key=_score, reverse=True):
            shared = Counter(number for verb in schema.verbs for number in holders[verb])
            if max(shared.values(), default=0) < max(2, len(schema.verbs) / 2):
                for verb in schema.verbs:
                    holders[verb].append(len(kept))
                kept.append(schema)
        return kept[:limit]

    def _grow(self, schema: Schema, size: int) -> Schema:
        while len(schema.verbs) < size and (larger := self._larger(schema)):
            schema = max(larger, key=_score)
        return schema

    def _larger(self, schema: Schema) -> list[Schema]:
        """Those with one more verb, which is tied to the seed."""
        weights = [self._weights.get(verb, {}) for verb in schema.verbs]
        pull = {v: sum(of.get(v, 0) for of in weights) for v in weights[0] if v not in schema.verbs}
        tried = (self._schema((*schema.verbs, verb)) for verb in nlargest(_TRIED, pull, pull.__getitem__))
        return [larger for larger in tried if _holds_together(schema, larger)]

    def _schema(self, verbs: tuple[str, ...]) -> Schema:
        """Ties join slots into roles, the heaviest first, unless a role would get two slots of one verb."""
        ties = [tie for pair in combinations(verbs, 2) for tie in self._ties.get(pair, ())]
        ties.sort(key=lambda tie: (-tie.weight, tie))
        role_of: dict[Slot, Role] = {}
        for tie in ties:
            joined = role_of.get(tie.earlier, frozenset([tie.earlier])) | role_of.get(tie.later, {tie.later})
            if len({slot.lemma for slot in joined}) == len(joined):
                role_of |= dict.fromkeys(joined, joined)
        roles = defaultdict(list)
        for tie in ties:
            if tie.later in role_of.get(tie.earlier, ()):
                roles[role_of[tie.earlier]].append(tie)
        return Schema(verbs, dict(roles))


def _holds_together(schema: Schema, larger: Schema) -> bool:
    """A single tie may belong to another sense of a verb, as in: arrest, release, record."""
    size, new = len(schema.verbs), larger.verbs[-1]
    partners = {verb for tie in larger.ties_of(new) for verb in tie.verbs} - {new}
    in_company = {slot.lemma for role in larger.roles if len(role) >= min(3, size + 1) for slot in role}
    return (
        len(partners) >= max(min(2, size), size / 2)
        and len(in_company) == size + 1
        and larger.weight - schema.weight > _COHESION * 2 * schema.weight / size
    )


def _weight(ties: list[Tie]) -> float:
    return sum(tie.weight for tie in ties)
