"""Subordinate clauses and questions: find the gap that a fronted "who" or "what" stands for."""

from verbmotif.loaders.syntax.constituency.clauses import CLAUSES
from verbmotif.loaders.syntax.constituency.constituents import Node
from verbmotif.loaders.syntax.constituency.partial_tree import PartialTree, is_aside
from verbmotif.loaders.syntax.english import GIVING_VERBS

_MAX_STEPS = 6


def attach_subordinate(tree: PartialTree, node: Node) -> None:
    content = [child for child in node.children if not is_aside(child)] or node.children
    clauses = [child for child in content if child.label in (*CLAUSES, "VP")]
    same_kind = [child for child in content if child.label in ("SBAR", "SBARQ")]
    head = (clauses or same_kind or content[-1:])[0]
    node.head = head.head
    for child in node.children:
        if child is head:
            continue
        nominal = _is_fronted_noun(tree, child, head)
        if nominal or (child.label.startswith("WH") and child.start < head.start):
            tree.fronted[node.head] = child
        if nominal and clauses:
            _fill_gap(tree, child, node.head)
        elif child.label in ("IN", "DT", "TO", "WDT"):
            tree.attach(child, node.head, "mark")
        else:
            tree.attach(child, node.head, "conj" if child.label == head.label else "")


def _is_fronted_noun(tree: PartialTree, node: Node, clause: Node) -> bool:
    """Parsers do not always write WHNP, and may tag the "that" of "a dog that barks" as a conjunction."""
    if node.start > clause.start:
        return False
    if node.label == "IN" and tree.lemma(node.head) == "that":
        return tree.is_finite(clause.head) and not tree.has(clause.head, "nsubj", "csubj", "expl")
    words = tree.tokens[node.start : node.end]
    return node.label == "WHNP" or (
        node.label in ("NP", "WP", "WDT") and any(word.pos.startswith("W") for word in words)
    )


def _fill_gap(tree: PartialTree, phrase: Node, verb: int) -> None:
    """Go down the chain of complements to the first verb without a subject, or else to the last verb."""
    for _ in range(_MAX_STEPS):
        if tree.is_finite(verb) and not tree.has(verb, "nsubj", "csubj"):
            tree.attach(phrase, verb, "nsubj")
            return
        role = tree.role(verb, phrase)
        below = tree.child(verb, "xcomp", "ccomp")
        if below is None or tree.tokens[below].upos not in ("VERB", "AUX") or below < verb:
            break
        # In "what can we do to help", the infinitive gives a purpose.
        if tree.lemma(verb) == "do" or (role and below in tree.roles and not tree.role(below, phrase)):
            break
        verb = below
    role = tree.role(verb, phrase) or ""
    stranded = any(
        tree.tokens[place].pos in ("IN", "TO") and not tree.children[place]
        for place in tree.children[verb].get("obl", [])
    )
    if stranded or role.startswith("ARGM") or tree.tokens[verb].upos != "VERB":
        tree.attach(phrase, verb, "obl")
    elif (other := tree.child(verb, "obj")) is None:
        tree.attach(phrase, verb, "obj")
    elif tree.lemma(verb) in GIVING_VERBS and not tree.has(verb, "iobj"):
        # "the book that she gave him"
        tree.link(other, verb, "iobj")
        tree.attach(phrase, verb, "obj")
    else:
        tree.attach(phrase, verb, "obl")
