"""A dependency tree while it grows out of constituents, from the bottom up."""

from verbmotif.loaders.syntax.constituency.constituents import Node, Roles, role_of
from verbmotif.loaders.syntax.english import FINITE_TAGS, FREE_RELATIVES
from verbmotif.loaders.syntax.trees import ROOT, Token

PUNCTUATION = frozenset({".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
_ASIDES = PUNCTUATION | {"CC", "CONJP", "EDITED", "PRN", "INTJ", "UH", "META", "LST", "CODE"}
_USUAL_LABELS = {
    **dict.fromkeys(PUNCTUATION, "punct"),
    **dict.fromkeys(("CC", "CONJP"), "cc"),
    **dict.fromkeys(("RB", "RBR", "RBS", "ADVP", "WHADVP", "WRB"), "advmod"),
    **dict.fromkeys(("PRT", "RP"), "compound:prt"),
    **dict.fromkeys(("INTJ", "UH"), "discourse"),
    **dict.fromkeys(("PP", "WHPP", "NP"), "obl"),
    **dict.fromkeys(("S", "SBAR"), "advcl"),
    "EDITED": "reparandum",
    "PRN": "parataxis",
}


def is_aside(node: Node) -> bool:
    """Punctuation, conjunctions, false starts and the like, which head nothing."""
    return node.label in _ASIDES


class PartialTree:
    def __init__(self, tokens: list[Token], roles: Roles) -> None:
        self.tokens, self.roles = tokens, roles
        # Each token's children by their label.
        self.children: list[dict[str, list[int]]] = [{} for _ in tokens]
        # A clause's head -> the fronted phrase that stands for its gap.
        self.fronted: dict[int, Node] = {}

    def attach(self, node: Node, head: int, label: str = "") -> None:
        """Without a label, the node gets the usual one of its category."""
        if not label and node.label == "PP" and self.child(node.head, "mark") is not None:
            label = "advcl"
        self.link(node.head, head, label or _USUAL_LABELS.get(node.label, "dep"))

    def link(self, place: int, head: int, label: str) -> None:
        token = self.tokens[place]
        if token.head != ROOT:
            self.children[token.head][token.label].remove(place)
        token.head, token.label = head, label
        if head != ROOT:
            self.children[head].setdefault(label, []).append(place)

    def child(self, head: int, *labels: str) -> int | None:
        for label in labels:
            if places := self.children[head].get(label):
                return places[0]
        return None

    def has(self, head: int, *labels: str) -> bool:
        return self.child(head, *labels) is not None

    def lemma(self, place: int) -> str:
        return self.tokens[place].lemma.lower()

    def role(self, verb: int, node: Node) -> str | None:
        return role_of(self.roles, verb, node)

    def is_finite(self, verb: int) -> bool:
        auxiliaries = self.children[verb].get("aux", [])
        return self.tokens[min([verb, *auxiliaries])].pos in FINITE_TAGS and not self.is_infinitive(verb)

    def is_infinitive(self, verb: int) -> bool:
        return any(self.tokens[mark].pos == "TO" for mark in self.children[verb].get("mark", []))

    def is_time(self, node: Node) -> bool:
        return self.tokens[node.head].is_time

    def is_relative(self, clause: Node) -> bool:
        """After a noun, "that he left" completes it, while "that left" and "he wrote" describe it."""
        return self.is_finite(clause.head) and (
            clause.head in self.fronted or not self.has(clause.head, "mark")
        )

    def free_relative(self, clause: Node) -> int:
        """Make "what" the head of "what she wrote", as in "the thing that she wrote". Returns the head."""
        phrase = self.fronted.get(clause.head)
        if phrase and self.lemma(phrase.head) in FREE_RELATIVES and self.is_finite(clause.head):
            self.link(phrase.head, ROOT, "")
            self.link(clause.head, phrase.head, "acl:relcl")
            clause.head = phrase.head
        return clause.head
