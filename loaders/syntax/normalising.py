"""Bring the trees of UD1, Stanford, spaCy and constituents to the analysis of Universal Dependencies 2.

This module makes content words the heads. What depends on the single verb is in `valency`.

With one analysis, a motif table from one parser's trees fits a corpus from another's. One difference remains: the head
of "Ada King" is its first word in UD2, and its last elsewhere. That changes a port's word, but not its role.
"""

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.labels import AUXILIARIES, relation
from verbmotif.loaders.syntax.trees import ROOT, Token, Tree
from verbmotif.loaders.syntax.valency import mark_agents, settle_arguments

_OUTER = {"nsubj": "nsubj:outer", "csubj": "csubj:outer"}
_PREDICATES = ("VERB", "AUX", "ADJ", "ADV")


def normalise(tokens: list[Token], *, treebank: bool, find_agents: bool = True) -> Tree:
    """Set each token's relation, head and any missing UPOS. A UD2 treebank's analysis is taken as it is."""
    for token in tokens:
        token.relation = token.relation or relation(token.label)
    tree = Tree(tokens)
    for place, token in enumerate(tokens):
        if token.relation == "cop" and token.upos != "AUX" and token.head != ROOT:
            if tree.lemma(place) in english.STANFORD_COPULAS:
                _raise_verb(tree, place, "xcomp")
            elif not treebank and _is_existential(tree, token.head) and not tree.has(token.head, "nsubj"):
                _raise_verb(tree, place, "nsubj")
        if not token.upos or (not treebank and token.upos in ("VERB", "AUX") and token.pos.startswith("VB")):
            token.upos = _universal_tag(tree, place)
    if not treebank:
        for place in reversed(tree.top_down):
            _lower_preposition(tree, place)
        for place, token in enumerate(tokens):
            if (
                token.upos in ("VERB", "AUX")
                and token.relation not in AUXILIARIES
                and tree.lemma(place) == "be"
            ):
                _lower_copula(tree, place)
        tree.refresh()
    if find_agents:
        mark_agents(tree, ("nmod",) if treebank else ("nmod", "obl"))
    if not treebank:
        for place, token in enumerate(tokens):
            if token.upos == "VERB":
                settle_arguments(tree, place)
    tree.refresh()
    return tree


def _universal_tag(tree: Tree, place: int) -> str:
    token = tree.tokens[place]
    upos = english.universal_tag(token.pos)
    if upos == "VERB":
        # Older schemes make "be" the head of "is in Paris". It is a copula all the same; "there is" is not.
        copula = tree.lemma(place) == "be" and not _is_existential(tree, place)
        if copula or token.relation in AUXILIARIES:
            return "AUX"
    return upos


def _is_existential(tree: Tree, verb: int) -> bool:
    expletive = tree.child(verb, "expl")
    return expletive is not None and tree.lemma(expletive) != "it"


def _lower_preposition(tree: Tree, place: int) -> None:
    """prep(sat, on) and pobj(on, it) become obl(sat, it) and case(it, on). The tree below is done already."""
    tokens = tree.tokens
    token = tokens[place]
    if token.relation == "aux" and token.pos == "TO":
        token.relation, token.upos = "mark", "PART"
    if not tree.children[place] and token.relation not in ("prep", "nmod", "iobj", "agent"):
        return
    of_predicate = token.head != ROOT and tokens[token.head].upos in _PREDICATES
    noun = tree.child(place, "pobj", "pcomp")
    # spaCy also calls the "to" of "gave it to her" a dative.
    if token.relation in ("prep", "agent") or (
        token.relation == "iobj" and (token.upos == "ADP" or noun is not None)
    ):
        token.relation = "obl" if of_predicate else "nmod"
        if noun is None:
            # "out of the house"
            noun = tree.child(place, "obl", "nmod")
    elif token.relation == "nmod" and of_predicate:
        token.relation = "obl"
    if noun is None:
        return
    clausal = tokens[noun].relation == "pcomp" and tokens[noun].upos in ("VERB", "AUX")
    if clausal and token.relation in ("obl", "nmod"):
        token.relation = "advcl" if of_predicate else "acl"
    tree.promote(noun, "mark" if clausal else "case", tree.children[place])
    if token.upos == "VERB":
        token.upos = "ADP"


def _lower_copula(tree: Tree, verb: int) -> None:
    """attr(is, doctor) becomes cop(doctor, is). In "there is a doctor", the noun is the subject."""
    tokens = tree.tokens
    if _is_existential(tree, verb):
        if (noun := tree.child(verb, "attr", "obj")) is not None and not tree.has(verb, "nsubj"):
            tokens[noun].relation = "nsubj"
        return
    if (predicate := _predicate(tree, verb)) is None:
        return
    if tokens[predicate].upos in ("VERB", "AUX") or tree.has(predicate, "cop"):
        if tokens[predicate].pos == "VBN" and tokens[predicate].label == "acomp":
            # "was tired": the label says that it is no verb.
            tokens[predicate].upos = "ADJ"
        else:
            # "The aim is to win"
            for child in tree.children[verb]:
                tokens[child].relation = _OUTER.get(tokens[child].relation, tokens[child].relation)
    tree.promote(predicate, "cop", tree.children[verb])


def _predicate(tree: Tree, copula: int) -> int | None:
    tokens, children = tree.tokens, tree.children[copula]
    after = [child for child in children if child > copula]
    for places, relations in (
        (after, ("attr", "xcomp", "obj")),
        (children, ("attr", "xcomp")),
        (after, ("obl",)),
        (after, ("ccomp",)),
    ):
        for place in places:
            if tokens[place].relation in relations:
                return place
    adverbs = [place for place in children if tokens[place].relation == "advmod"]
    return next((place for place in reversed(adverbs) if tree.lemma(place) not in english.NEGATIONS), None)


def _raise_verb(tree: Tree, verb: int, relation: str) -> None:
    """Stanford's cop(doctor, became) becomes xcomp(became, doctor). The verb takes what is the clause's."""
    tokens = tree.tokens
    predicate = tokens[verb].head
    of_clause = [
        child
        for child in tree.children[predicate]
        if child < verb
        or tokens[child].relation in ("nsubj", "advcl", "parataxis")
        or (tokens[child].relation == "conj" and (tokens[child].pos[:2] == "VB" or tree.has(child, "cop")))
    ]
    tree.promote(verb, relation, of_clause)
