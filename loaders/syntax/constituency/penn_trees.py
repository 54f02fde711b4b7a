"""Trees in the Penn Treebank's brackets, with function tags and traces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from verbmotif.loaders import limits
from verbmotif.support.errors import InputError

_PIECE = re.compile(r"[()]|[^\s()]+")
# Traces, and the transcribers' codes.
_UNSPOKEN = ("-NONE-", "CODE")


@dataclass(slots=True, eq=False)
class Phrase:
    """A constituent, or a leaf under its tag. `start` and `end` count words, and so no traces."""

    line: int
    start: int
    end: int = 0
    label: str = ""
    tags: frozenset[str] = frozenset()  # SBJ, TMP and the like
    index: str = ""  # by which a trace points to it
    leaf: str = ""
    children: list["Phrase"] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return self.start == self.end

    def bottom_up(self) -> list["Phrase"]:
        """In the order in which the brackets close."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].children
        return found[::-1]

    def leaves(self) -> list["Phrase"]:
        return [phrase for phrase in self.bottom_up() if phrase.leaf]


def read_trees(file: str, lines: Iterable[tuple[int, str]]) -> Iterator[Phrase]:
    opened: list[Phrase] = []
    words = leaves = 0
    for number, line in lines:
        for piece in _PIECE.findall(line):
            top = opened[-1] if opened else None
            if piece == "(" and not (top and top.leaf):
                opened.append(Phrase(number, words))
                limits.TREE_DEPTH.check(len(opened), file, number)
                if top:
                    top.children.append(opened[-1])
            elif top and piece == ")" and (top.leaf or top.children):
                top.end = words
                _split_label(opened.pop())
                if not opened:
                    yield top
                    words = leaves = 0
            elif not top or top.leaf or top.children or piece == ")":
                raise InputError(file, number, f"not a Penn Treebank tree: {piece[:40]!r} is out of place")
            elif top.label:
                top.leaf = piece
                words, leaves = words + (top.label not in _UNSPOKEN), leaves + 1
                limits.SENTENCE_TOKENS.check(leaves, file, number)
            elif piece == "TOP" and len(opened) > 1:
                raise InputError(file, opened[0].line, "this tree is not closed before the next begins")
            else:
                top.label = piece
    if opened:
        raise InputError(file, opened[0].line, "this tree is never closed: is the file cut short?")


def _split_label(phrase: Phrase) -> None:
    """NP-SBJ-1=2 has a function tag, an index, and the number of the phrase that it parallels."""
    if not phrase.leaf:
        label, *rest = re.sub(r"=\d+", "", phrase.label).split("-")
        phrase.label, phrase.tags = label or "TOP", frozenset(rest)
        phrase.index = next(filter(str.isdecimal, rest), "")
