"""Which of a verb's own dependents are its ports, and in which roles.

`csubj`, `expl` and `nsubj:outer` give no port. UD does not tell arguments from adjuncts, so "in 1990" is a P port too.
A verb may have several P ports, and never shares one with another verb.
"""

from typing import NamedTuple

from verbmotif.loaders.syntax.labels import relation
from verbmotif.loaders.syntax.trees import Sentence, Tree

ROLE_OF_RELATION = {"nsubj": "S", "obl:agent": "S", "obj": "D", "iobj": "I", "nsubj:pass": "D"}
# Labels of noun phrases that are adverbs, as in "two years ago".
_BARE_OBLIQUES = ("tmod", "npmod", "npadvmod", "unmarked")


class Argument(NamedTuple):
    place: int
    relation: str
    label: str
    propagated: bool = False


def prepositional_arguments(tree: Tree, verb: int) -> list[Argument]:
    """The verb's obliques that have a preposition. A passive's agent is its subject instead."""
    return [
        Argument(place, token.relation, token.label)
        for place in tree.children[verb]
        if (token := tree.tokens[place]).relation == "obl"
        and not token.label.lower().endswith(_BARE_OBLIQUES)
        and tree.has(place, "case")
    ]


def copular_subject(tree: Tree, predicate: int, roles: dict[str, Argument]) -> Argument | None:
    """`roles` are the predicate's. In "the aim is to win" it is a clause, and its own subject is not that of "be"."""
    if (outer := tree.child(predicate, "nsubj:outer")) is not None:
        return Argument(outer, "nsubj", tree.tokens[outer].label)
    return None if tree.tokens[predicate].upos == "VERB" else roles.get("S")


def add_zeros(arguments: list[dict[str, Argument]], sentence: Sentence, *, propagated: bool) -> None:
    """A zero takes a role that no word of the verb's own has. The zeros' places follow those of the tokens."""
    for place, zero in enumerate(sentence.zeros, len(sentence.tokens)):
        edges = [(head, label) for head, label in zero.edges if relation(label) in ROLE_OF_RELATION]
        # A subtype such as that of nsubj:xsubj marks what is shared with another verb.
        own = next((edge for edge in edges if not edge[1].endswith(":xsubj")), None)
        for head, label in edges:
            shared, roles = (head, label) != own, arguments[head]
            role = _role(relation(label), has_object="D" in roles and roles["D"].relation == "obj")
            if (propagated or not shared) and (role not in roles or (roles[role].propagated and not shared)):
                roles[role] = Argument(place, relation(label), label, shared)


def _role(name: str, *, has_object: bool) -> str:
    return "I" if has_object and name == "nsubj:pass" else ROLE_OF_RELATION[name]


def own_arguments(tree: Tree, verb: int) -> list[Argument]:
    return [
        Argument(place, token.relation, token.label)
        for place in tree.children[verb]
        if (token := tree.tokens[place]).relation in ROLE_OF_RELATION
    ]


def by_role(arguments: list[Argument]) -> dict[str, Argument]:
    """The first argument wins a role."""
    has_object = any(argument.relation == "obj" for argument in arguments)
    roles: dict[str, Argument] = {}
    for argument in arguments:
        roles.setdefault(_role(argument.relation, has_object=has_object), argument)
    return roles
