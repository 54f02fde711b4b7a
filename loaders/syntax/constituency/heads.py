"""From English constituents without function tags or traces to a dependency tree with UD labels.

This module finds the heads of phrases. Clauses, where subjects and objects are decided, are in `clauses`.
"""

from verbmotif.loaders.syntax.constituency.clauses import CLAUSES, ClauseRules
from verbmotif.loaders.syntax.constituency.constituents import Bracket, Node, Roles, bottom_up
from verbmotif.loaders.syntax.constituency.gaps import attach_subordinate
from verbmotif.loaders.syntax.constituency.partial_tree import PartialTree, is_aside
from verbmotif.loaders.syntax.english import universal_tag
from verbmotif.loaders.syntax.normalising import normalise
from verbmotif.loaders.syntax.trees import Token

_NOUNS = ("NN", "NNS", "NNP", "NNPS", "PRP", "NML", "NX", "NAC", "EX", "WP", "$")
_NOUN_STAND_INS = ("CD", "QP", "JJ", "JJR", "JJS", "ADJP", "DT", "WDT", "VBG", "FW", "ADD", "RB", "PRP$")
_PREPOSITIONS = ("IN", "TO", "RP", "VBG", "VBN")
# The children that can head other phrases, best first.
_HEADS = {
    "ADJP": ("JJ", "JJR", "JJS", "VBN", "VBG", "ADJP", "NN", "NNS"),
    "ADVP": ("RB", "RBR", "RBS", "ADVP"),
    "QP": ("$", "CD"),
}
_NOUN_MODIFIERS = {
    **dict.fromkeys(("DT", "WDT"), "det"),
    **dict.fromkeys(("PRP$", "WP$"), "nmod:poss"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "ADJP", "VBN", "VBG"), "amod"),
    **dict.fromkeys(("CD", "QP"), "nummod"),
    **dict.fromkeys(("PP", "WHPP"), "nmod"),
    **dict.fromkeys(("VP", "S", "RRC"), "acl"),
    **dict.fromkeys(_NOUNS, "compound"),
    "POS": "case",
}


def attach_by_constituents(tokens: list[Token], constituents: list[Bracket], roles: Roles) -> None:
    """Give every token its head, label and UPOS."""
    for token in tokens:
        token.upos = universal_tag(token.pos) or "X"
    tree = PartialTree(tokens, roles)
    clauses = ClauseRules(tree)
    phrases = bottom_up(constituents, tokens)
    _mark_existentials(phrases, tokens)
    for node in phrases:
        if len(node.children) == 1:
            node.head = node.children[0].head
        elif node.label in ("NP", "NML", "NX", "NAC", "WHNP"):
            _noun_phrase(tree, node)
        elif node.label in ("SBAR", "SBARQ"):
            attach_subordinate(tree, node)
        elif node.label == "VP":
            clauses.verb_phrase(node)
        elif node.label in CLAUSES or any(child.label == "VP" for child in node.children):
            clauses.clause(node)
        else:
            _other_phrase(tree, node)
    tokens[phrases[-1].head].label = "root"
    clauses.finish()
    # Roles and word lists have decided on the agents already.
    normalise(tokens, treebank=False, find_agents=False)
    for token in tokens:
        token.label = token.relation


def _mark_existentials(phrases: list[Node], tokens: list[Token]) -> None:
    for node in reversed(phrases):
        subjects = [child for child in node.children if child.label == "NP"]
        if node.label in CLAUSES and subjects:
            node.existential = any(tokens[subject.start].pos == "EX" for subject in subjects)
        for child in node.children:
            child.existential = node.existential and child.label in ("VP", "S")


def _noun_phrase(tree: PartialTree, node: Node) -> None:
    groups = _conjuncts(node)
    heads = [_noun_head(tree, group) for group in groups]
    node.head = heads[0].head
    for group, head in zip(groups, heads, strict=True):
        for child in group:
            if child is not head:
                tree.attach(child, head.head, _noun_relation(tree, child, head))
        if head is not heads[0]:
            tree.attach(head, node.head, "conj")


def _conjuncts(node: Node) -> list[list[Node]]:
    """A noun phrase's children by conjunct. "oil and gas prices" has one; "cats and small dogs" has two."""
    children = node.children
    last = max((n for n, child in enumerate(children) if child.label in ("CC", "CONJP")), default=0)
    before = [child for child in children[:last] if not is_aside(child)]
    after = [child for child in children[last + 1 :] if not is_aside(child)]
    if not before or not after or before[-1].label not in (*_NOUNS, "NP"):
        return [children]
    if after[0].label in _NOUNS and after[-1].label in _NOUNS and len(after) > 1 and after[0].label != "NNP":
        return [children]
    groups: list[list[Node]] = [[]]
    has_noun = False
    for number, child in enumerate(children):
        if has_noun and number <= last and child.label in ("CC", "CONJP", ",", ":"):
            groups.append([])
            has_noun = False
        groups[-1].append(child)
        has_noun |= child.label in (*_NOUNS, "NP")
    return groups


def _noun_head(tree: PartialTree, children: list[Node]) -> Node:
    """The first noun phrase that is no possessor, else the last noun before any postmodifier."""
    content = [child for child in children if not is_aside(child) and child.label != "POS"] or children
    core: list[Node] = []
    has_noun = content[-1].label in _NOUNS
    for child in content:
        if child.label in ("NP", "WHNP") and not _is_possessor(tree, child):
            if not has_noun:
                return child
        elif core and child.label in ("PP", "SBAR", "VP", "S"):
            break
        core.append(child)
        has_noun |= child.label in _NOUNS
    for labels in _NOUNS, _NOUN_STAND_INS:
        if found := [child for child in core if child.label in labels]:
            return found[-1]
    return core[-1]


def _is_possessor(tree: PartialTree, node: Node) -> bool:
    return not node.is_word and tree.tokens[node.end - 1].pos == "POS"


def _noun_relation(tree: PartialTree, child: Node, head: Node) -> str:
    if child.label == "SBAR":
        return "acl:relcl" if tree.is_relative(child) else "acl"
    if child.label == "NP":
        return (
            "nmod:poss" if _is_possessor(tree, child) else "appos" if child.start > head.start else "compound"
        )
    return _NOUN_MODIFIERS.get(child.label, "")


def _other_phrase(tree: PartialTree, node: Node) -> None:
    content = [child for child in node.children if not is_aside(child)] or node.children
    coordinated = any(child.label in ("CC", "CONJP") for child in node.children[1:])
    is_prepositional = node.label in ("PP", "WHPP")
    if coordinated and (node.label == "UCP" or content[0].label == node.label):
        head = content[0]
    elif is_prepositional:
        complements = [child for child in content if child.label not in (*_PREPOSITIONS, "ADVP", "RB")]
        after_first_word = [child for child in complements if child.start > content[0].start]
        head = (after_first_word or complements or content)[0]
    else:
        preferred = (c for label in _HEADS.get(node.label, ()) for c in content if c.label == label)
        head = next(preferred, next((child for child in content if not child.is_word), content[0]))
    node.head = head.head
    if is_prepositional and head.label == "SBAR":
        node.head = tree.free_relative(head)
    for child in node.children:
        if child is head:
            continue
        if is_prepositional and child.label in _PREPOSITIONS:
            label = "mark" if head.label in CLAUSES else "case"
            tree.tokens[child.head].upos = "ADP"
        elif coordinated and not is_aside(child) and node.label in ("UCP", child.label):
            label = "conj"
        else:
            label = {"S": "xcomp", "SBAR": "ccomp"}.get(child.label, "") if node.label == "ADJP" else ""
        tree.attach(child, node.head, label)
