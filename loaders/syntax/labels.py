"""Bring UD1, Stanford and spaCy trees to the Universal Dependencies 2 that the conversion reads."""

from functools import lru_cache

from verbmotif.loaders.syntax.english import universal_tag
from verbmotif.loaders.syntax.trees import Token, Tree

_RENAMED = {
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "nmod:agent": "obl:agent",
    "poss": "nmod:poss",
    "det:poss": "nmod:poss",
    "prt": "compound:prt",
    "rcmod": "acl:relcl",
    "relcl": "acl:relcl",
    "partmod": "acl",
    "infmod": "acl",
    "vmod": "acl",
}
_KEPT_SUBTYPES = {
    *_RENAMED.values(),
    "nsubj:outer",
    "csubj:outer",
    "advcl:relcl",
}
_AUXILIARIES = ("aux", "aux:pass", "cop")


@lru_cache(maxsize=4096)
def relation(label: str) -> str:
    """A label's UD2 name, without the subtypes that no rule reads."""
    parts = label.lower().split(":")
    for name in ":".join(parts[:2]), parts[0]:
        if name in _RENAMED:
            return _RENAMED[name]
        if name in _KEPT_SUBTYPES:
            return name
    return parts[0]


def normalise(tokens: list[Token], *, unlabelled_agents: bool = False) -> Tree:
    """Set each token's relation and any missing UPOS, and hang a passive's agent on its verb."""
    for token in tokens:
        token.relation = relation(token.label)
    tree = Tree(tokens)
    for place, token in enumerate(tokens):
        if not token.upos:
            token.upos = _universal_tag(tree, place)
        # spaCy also calls the "to" of "gave it to her" a dative.
        if token.label == "dative" and (token.upos == "ADP" or tree.has(place, "pobj")):
            token.relation = "prep"
    if not any(token.relation == "agent" or token.form.lower() == "by" for token in tokens):
        return tree
    passives: set[int] = set()
    for place in tree.top_down:
        if tokens[place].upos == "VERB":
            if tree.is_passive(place) or _is_bare_passive(tree, place, passives):
                passives.add(place)
            _mark_agent(tree, place, place in passives, ("nmod", "obl") if unlabelled_agents else ("nmod",))
    return Tree(tokens)


def _universal_tag(tree: Tree, place: int) -> str:
    token = tree.tokens[place]
    upos = universal_tag(token.pos)
    if upos == "VERB":
        # Older schemes make "be" the head of "is in Paris". It is a copula all the same; "there is" is not.
        copula = token.lemma.lower() == "be" and not tree.has(place, "expl")
        if copula or token.relation in _AUXILIARIES:
            return "AUX"
    return upos


def _mark_agent(tree: Tree, verb: int, passive: bool, obliques: tuple[str, ...]) -> None:
    tokens = tree.tokens
    for place in tree.children[verb]:
        child = tokens[place]
        if child.relation == "agent" or (passive and child.relation == "prep" and child.form.lower() == "by"):
            if (noun := tree.child(place, "pobj")) is not None:
                tokens[noun].head, tokens[noun].relation = verb, "obl:agent"
                child.head, child.relation = noun, "case"
        elif passive and child.relation in obliques:
            case = tree.child(place, "case")
            if case is not None and tokens[case].form.lower() == "by":
                child.relation = "obl:agent"


def _is_bare_passive(tree: Tree, verb: int, passives: set[int]) -> bool:
    """As in "a man bitten by a dog" and "was seen and bitten by a dog", but not "has come and stood by it"."""
    token = tree.tokens[verb]
    if token.pos != "VBN" or tree.has(verb, "aux", "nsubj"):
        return False
    shares_auxiliary = token.relation == "conj" and tree.tokens[token.head].pos == "VBN"
    return not shares_auxiliary or token.head in passives
