import csv
import itertools
import random
import re
from collections import defaultdict

import pytest

from verbmotif.learning.scoring.chain_metrics import chain_counts, chain_scores


def read_entities(path):
    """The scorer's own frame. As there, a span that is given twice counts once, in the entity named first."""
    spans, opened = defaultdict(list), defaultdict(list)
    rows = [line.split() for line in path.read_text().splitlines() if line.strip() and line[0] != "#"]
    for token, row in enumerate(rows):
        for opens, entity, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
            if opens:
                spans.setdefault(entity, [])
                opened[entity].append(token)
            if closes:
                spans[entity].append((opened[entity].pop(), token))
    entities, seen = [], set()
    for own in spans.values():
        if fresh := set(own) - seen:
            entities.append(fresh)
            seen |= fresh
    return entities


def test_agrees_with_the_reference_scorer(shared_data):
    folder = shared_data / "formats" / "scorer"
    rows = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) > 100
    for row in rows:
        counts = chain_counts(read_entities(folder / row["key"]), read_entities(folder / row["response"]))
        scores = chain_scores(counts)
        metric = row["metric"].replace("bcub", "bcubed")
        for name in ("recall", "precision", "f1"):
            assert scores[f"{metric}_{name}"] == pytest.approx(float(row[name]), abs=1e-5), row


@pytest.mark.parametrize("seed", range(20))
def test_ceaf_takes_the_best_of_all_alignments(seed):
    rng = random.Random(seed)

    def entities():
        entity_of = [rng.randrange(6) for _ in range(14)]
        return [{mention for mention, own in enumerate(entity_of) if own == entity} for entity in range(5)]

    key, response = entities(), entities()
    best = max(
        sum(len(true & said) for true, said in zip(key, order, strict=True))
        for order in itertools.permutations(response)
    )
    counts = chain_counts([*filter(None, key)], [*filter(None, response)])
    assert counts["ceafm_found"] == pytest.approx(best)


def test_conll_is_the_mean_of_three():
    scores = chain_scores(chain_counts([{1, 2, 3, 4}], [{1, 2}, {3, 4}]))
    assert scores["conll_f1"] == pytest.approx((0.8 + 2 / 3 + 4 / 9) / 3)


@pytest.mark.parametrize(
    ("key", "response"), [([], []), ([{1, 2}], []), ([], [{1, 2}]), ([{1, 2}], [{3, 4}])]
)
def test_nothing_in_common_scores_zero(key, response):
    assert set(chain_scores(chain_counts(key, response)).values()) == {0}
