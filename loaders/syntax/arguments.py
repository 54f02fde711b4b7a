"""Which tokens are a verb's subject and objects: its own dependents, or those that it shares as well."""

from collections.abc import Iterable
from typing import NamedTuple

from verbmotif.loaders.syntax.english import RELATIVE_PRONOUNS
from verbmotif.loaders.syntax.labels import relation
from verbmotif.loaders.syntax.trees import ROOT, Sentence, Tree

_ROLES = {"nsubj": "S", "obl:agent": "S", "obj": "D", "iobj": "I", "nsubj:pass": "D"}
# Labels of noun phrases that are adverbs, as in "two years ago".
_BARE_OBLIQUES = ("tmod", "npmod", "npadvmod", "unmarked")
_SUBJECTS = ("nsubj", "nsubj:pass")
_ANY_SUBJECT = (*_SUBJECTS, "csubj", "csubj:pass", "expl")
# Their object does not control the infinitive: in "she promised him to go", she goes.
_SUBJECT_CONTROL = frozenset({"promise", "vow", "threaten", "offer", "owe", "strike"})


class Argument(NamedTuple):
    place: int
    relation: str
    label: str
    propagated: bool = False


def basic_arguments(tree: Tree, verb: int) -> dict[str, Argument]:
    """The argument of each role among the verb's children."""
    return _by_role(_own(tree, verb))


def propagated_arguments(tree: Tree, sentence: Sentence) -> list[dict[str, Argument]]:
    """The argument of each role for every token, from enhanced dependencies if there are any."""
    shared = _by_rule(tree) if sentence.enhanced is None else _from_enhanced(tree, sentence.enhanced)
    return [_by_role(arguments) for arguments in shared]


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
        edges = [(head, label) for head, label in zero.edges if relation(label) in _ROLES]
        # A subtype such as that of nsubj:xsubj marks what is shared with another verb.
        own = next((edge for edge in edges if not edge[1].endswith(":xsubj")), None)
        for head, label in edges:
            shared, roles = (head, label) != own, arguments[head]
            role = _role(relation(label), has_object="D" in roles and roles["D"].relation == "obj")
            if (propagated or not shared) and (role not in roles or (roles[role].propagated and not shared)):
                roles[role] = Argument(place, relation(label), label, shared)


def _role(name: str, *, has_object: bool) -> str:
    return "I" if has_object and name == "nsubj:pass" else _ROLES[name]


def _own(tree: Tree, verb: int) -> list[Argument]:
    return [
        Argument(place, token.relation, token.label)
        for place in tree.children[verb]
        if (token := tree.tokens[place]).relation in _ROLES
    ]


def _by_role(arguments: list[Argument]) -> dict[str, Argument]:
    """The first argument wins a role."""
    has_object = any(argument.relation == "obj" for argument in arguments)
    roles: dict[str, Argument] = {}
    for argument in arguments:
        roles.setdefault(_role(argument.relation, has_object=has_object), argument)
    return roles


def _from_enhanced(tree: Tree, edges: Iterable[tuple[int, int, str]]) -> list[list[Argument]]:
    antecedents = {}
    extra: list[list[Argument]] = [[] for _ in tree.tokens]
    for head, place, label in sorted(edges):
        if label == "ref":
            antecedents[place] = head
        elif relation(label) in _ROLES and tree.tokens[place].head != head:
            extra[head].append(Argument(place, relation(label), label, propagated=True))
    arguments = []
    for verb, added in enumerate(extra):
        own = _own(tree, verb)
        taken = {argument.relation for argument in own}
        arguments.append(
            [
                a._replace(place=antecedents[a.place], propagated=True) if a.place in antecedents else a
                for a in own + [a for a in added if a.relation not in taken]
            ]
        )
    return arguments


def _by_rule(tree: Tree) -> list[list[Argument]]:
    tokens = tree.tokens
    arguments: list[list[Argument]] = [[] for _ in tokens]
    # The noun that a relative clause describes, for the clause's head and the verbs that continue it.
    antecedents: dict[int, int] = {}
    passives: set[int] = set()
    for place in tree.top_down:
        token = tokens[place]
        head = token.head
        if token.relation in ("acl:relcl", "advcl:relcl") and head != ROOT:
            antecedents[place] = head
        elif token.relation in ("conj", "xcomp", "ccomp") and head in antecedents:
            antecedents[place] = antecedents[head]
        shares_auxiliary = token.relation == "conj" and head in passives and token.pos == "VBN"
        if tree.is_passive(place) or (shares_auxiliary and not tree.has(place, "aux", "nsubj", "obj")):
            passives.add(place)

        own = _own(tree, place)
        if place in antecedents:
            noun = antecedents[place]
            own = [
                a._replace(place=noun, propagated=True) if _is_relative_pronoun(tree, a.place) else a
                for a in own
            ]
        if head != ROOT and not tree.has(place, *_ANY_SUBJECT):
            subject = _inherited_subject(tree, place, arguments[head])
            if subject is not None:
                name = "nsubj:pass" if place in passives else "nsubj"
                own.append(Argument(subject, name, name, propagated=True))
        # One of each relation is enough, and keeps a verb with many children cheap for those below it.
        arguments[place] = list({a.relation: a for a in reversed(own)}.values())[::-1]
    _share_objects(tree, arguments, passives)
    return arguments


def _is_relative_pronoun(tree: Tree, place: int) -> bool:
    token = tree.tokens[place]
    if "PronType=" in token.feats:
        return "Rel" in token.feats.partition("PronType=")[2].partition("|")[0]
    return token.form.lower() in RELATIVE_PRONOUNS and token.pos != "DT"


def _inherited_subject(tree: Tree, place: int, above: list[Argument]) -> int | None:
    token = tree.tokens[place]
    if token.relation == "conj":
        wanted: tuple[str, ...] = _SUBJECTS
        if "Mood=Imp" in token.feats:
            return None
    elif token.relation == "xcomp":
        by_subject = tree.tokens[token.head].lemma.lower() in _SUBJECT_CONTROL
        wanted = _SUBJECTS if by_subject else ("obj", "iobj", *_SUBJECTS)
    else:
        return None
    return next((a.place for name in wanted for a in above if a.relation == name), None)


def _share_objects(tree: Tree, arguments: list[list[Argument]], passives: set[int]) -> None:
    """ "bought and read the book": an object after both verbs belongs to both."""
    for place in tree.top_down:
        token = tree.tokens[place]
        if token.relation != "conj" or token.head == ROOT or place in passives:
            continue
        if all(a.relation != "obj" for a in arguments[place]):
            arguments[place] += [
                a._replace(propagated=True)
                for a in arguments[token.head]
                if a.relation == "obj" and a.place > place
            ]
