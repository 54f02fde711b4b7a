"""Things joined into clusters, of which some must stay apart."""

from collections import defaultdict


class Clusters:
    """Each number is a cluster of its own at first. A cluster goes by one of its numbers, its root."""

    def __init__(self, size: int) -> None:
        self._parent = list(range(size))
        self._strangers: dict[int, list[int]] = defaultdict(list)

    def __getitem__(self, number: int) -> int:
        parent = self._parent
        while parent[number] != number:
            parent[number] = parent[parent[number]]
            number = parent[number]
        return number

    def roots(self) -> list[int]:
        return [self[number] for number in range(len(self._parent))]

    def keep_apart(self, one: int, other: int) -> None:
        self._strangers[self[one]].append(other)
        self._strangers[self[other]].append(one)

    def _are_apart(self, root: int, other: int) -> bool:
        own, others = self._strangers.get(root, ()), self._strangers.get(other, ())
        fewer, sought = (own, other) if len(own) <= len(others) else (others, root)
        return any(self[stranger] == sought for stranger in fewer)

    def _merge(self, root: int, into: int) -> None:
        self._parent[root] = into
        if root in self._strangers:
            fewer, more = sorted((self._strangers.pop(root), self._strangers[into]), key=len)
            more += fewer
            self._strangers[into] = more
