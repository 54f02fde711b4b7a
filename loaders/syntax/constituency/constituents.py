"""The bracket columns of CoNLL-2012: constituents, named entities and semantic roles."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from verbmotif.loaders import limits
from verbmotif.loaders.syntax.trees import Token
from verbmotif.support.errors import InputError

MASK = "[WORD]"  # every word of a skeleton file
_CELL = re.compile(r"((?:\([^()*]+)*+)\*?(\)*)")


class Bracket(NamedTuple):
    label: str
    start: int
    end: int  # exclusive


Roles = dict[int, list[Bracket]]  # a predicate's token -> its arguments


@dataclass(slots=True, eq=False)
class Node:
    """A constituent, or a word under its tag."""

    label: str
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    head: int = -1
    existential: bool = False  # in the predicate of "there"

    @property
    def is_word(self) -> bool:
        return not self.children


def brackets(file: str, cells: list[tuple[int, str]], column: int) -> list[Bracket]:
    """A column's spans, in the order in which they close. Each cell comes with its line."""
    closed = []
    opened: list[tuple[str, int]] = []
    for place, (line, cell) in enumerate(cells):
        if cell in ("*", "-", "_"):
            continue
        if not (match := _CELL.fullmatch(cell)):
            raise InputError(file, line, f"column {column} must hold brackets around a *, not {cell[:40]!r}")
        opened += [(label, place) for label in match[1].split("(")[1:]]
        limits.TREE_DEPTH.check(len(opened), file, line)
        for _ in match[2]:
            if not opened:
                raise InputError(file, line, f"column {column} closes a bracket that is not open")
            label, start = opened.pop()
            closed.append(Bracket(label, start, place + 1))
    if opened:
        label, start = opened[-1]
        raise InputError(file, cells[start][0], f"({label} in column {column} is not closed in its sentence")
    return closed


def is_flat(constituents: list[Bracket], tokens: list[Token]) -> bool:
    """Whether a sentence was never parsed: it has XX for tags, or nothing below the top but one clause."""
    if all(token.pos in ("XX", "VERB") for token in tokens):
        return True
    return all(
        c.label in ("TOP", "ROOT", "S", "X", "NOPARSE") and c.end - c.start == len(tokens)
        for c in constituents
    )


def bottom_up(constituents: list[Bracket], tokens: list[Token]) -> list[Node]:
    """The tree's phrases, each after its children. The last one spans the sentence."""
    phrases = []
    waiting: list[Node] = []
    shifted = 0
    for label, start, end in [*constituents, Bracket("TOP", 0, len(tokens))]:
        waiting += [Node(tokens[place].pos, place, place + 1, head=place) for place in range(shifted, end)]
        shifted = end
        children = []
        while waiting and waiting[-1].start >= start:
            children.append(waiting.pop())
        # Other treebanks keep function tags, as in NP-SBJ.
        waiting.append(Node(re.split("[-=]", label)[0], start, end, children[::-1]))
        phrases.append(waiting[-1])
    return phrases


def role_of(roles: Roles, verb: int, node: Node) -> str | None:
    """ARG0, ARGM-TMP or the like for a phrase's head, "" if it has no role, None if the verb has no roles."""
    if verb not in roles:
        return None
    for span in roles[verb]:
        if span.start <= node.head < span.end:
            return role_name(span.label)
    return ""


def role_name(label: str) -> str:
    """One spelling for A0, ARG0 and the R-ARG0 of a relative pronoun."""
    return re.sub(r"^(?:[RC]-)?A(?:RG)?", "ARG", label)
