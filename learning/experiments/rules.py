"""A small decision tree that can be read, as an outline and as rules."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags

# Stands in for C4.5's pruning, and keeps the outline to a page.
_MAX_LEAVES = 64

Test = tuple[str, str, int | str]  # feature, comparison, value


@dataclass(frozen=True)
class Rule:
    tests: tuple[Test, ...]
    coreferent: bool
    leaves: list[int]

    def __str__(self) -> str:
        # Further down, a test of one feature in one direction can only be stricter. "Not N" may follow "not M".
        strictest = {test if test[1] == "!=" else test[:2]: test for test in self.tests}
        return " and ".join(map(_words, strictest.values())) or "always"


class RuleTree:
    """CART with entropy, fitted to distinct rows and their counts. A branch with one answer is one rule."""

    def __init__(self, features: pd.DataFrame, labels: pd.Series, counts: pd.Series, seed: int) -> None:
        matrix = _numbers(features)
        self._columns, self._flags = list(matrix), set(features.select_dtypes("int8"))
        self._estimator = DecisionTreeClassifier(
            criterion="entropy", max_leaf_nodes=_MAX_LEAVES, random_state=seed
        )
        self._estimator.fit(matrix, labels, sample_weight=counts)
        self.rules = self._rules(0, ())

    def rule_of(self, features: pd.DataFrame) -> Rows:
        """The place in `rules` of the one rule that covers each pair."""
        places = np.zeros(self._estimator.tree_.node_count, np.int64)
        for place, rule in enumerate(self.rules):
            places[rule.leaves] = place
        return np.asarray(places[self._estimator.apply(_numbers(features))])

    def predict(self, features: pd.DataFrame) -> Flags:
        return np.array([rule.coreferent for rule in self.rules])[self.rule_of(features)]

    def outline(self, pairs: Rows, errors: Rows) -> Iterator[str]:
        """In the style of C4.5: a leaf has its class, then its pairs and the errors among them."""
        above: tuple[Test, ...] = ()
        for rule, covered, wrong in zip(self.rules, pairs, errors, strict=True):
            lines = [
                f"{'|   ' * depth}{_words(test)}"
                for depth, test in enumerate(rule.tests)
                if rule.tests[: depth + 1] != above[: depth + 1]
            ] or ["always"]
            yield from lines[:-1]
            yield f"{lines[-1]}: {int(rule.coreferent)} ({covered}/{wrong})"
            above = rule.tests

    def _rules(self, node: int, tests: tuple[Test, ...]) -> list[Rule]:
        tree = self._estimator.tree_
        if tree.children_left[node] == -1:
            return [Rule(tests, bool(self._estimator.classes_[tree.value[node, 0].argmax()]), [node])]
        low, high = self._tests(self._columns[tree.feature[node]], tree.threshold[node])
        below = self._rules(tree.children_left[node], (*tests, low))
        below += self._rules(tree.children_right[node], (*tests, high))
        if len({rule.coreferent for rule in below}) == 1:
            return [Rule(tests, below[0].coreferent, [leaf for rule in below for leaf in rule.leaves])]
        return below

    def _tests(self, column: str, threshold: float) -> tuple[Test, Test]:
        feature, _, value = column.partition("=")
        if value:
            return (feature, "!=", value), (feature, "=", value)
        if feature in self._flags:
            return (feature, "=", 0), (feature, "=", 1)
        bound = int(np.floor(threshold))
        return (feature, "<=", bound), (feature, ">", bound)


def _words(test: Test) -> str:
    return " ".join(map(str, test))


def _numbers(features: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(features, prefix_sep="=")
