"""The arguments that a verb shares with another word: through coordination, control, participles and relatives."""

from collections import defaultdict
from collections.abc import Iterable

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.arguments import ROLE_OF_RELATION, Argument, own_arguments
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.clauses import Clause
from verbmotif.loaders.syntax.events.control import unspoken_subject
from verbmotif.loaders.syntax.events.verb_classes import INTRANSITIVE, MOSTLY_ACTIVE, SELF_SUFFICIENT
from verbmotif.loaders.syntax.labels import SUBJECTS, relation
from verbmotif.loaders.syntax.trees import ROOT, Tree

_RELATIVE_PRONOUNS = words("who whom which that")
# "The day she died": such a noun is no object of its relative clause.
_ADVERBIAL_NOUNS = english.TIME_NOUNS | words("way reason place instant period manner extent fact idea sense")


def propagate(tree: Tree, clauses: dict[int, Clause], enhanced: Iterable[tuple[int, int, str]]) -> None:
    """Give each clause its `arguments`. Rules find those of which enhanced dependencies say nothing."""
    added, antecedents = _from_enhanced(tree, enhanced)
    described: dict[Clause | None, int] = {}  # the noun of a relative clause, also for those below it
    for place, clause in clauses.items():
        head = clause.token.head
        if clause.relation == "acl:relcl" and head != ROOT and tree.tokens[head].upos != "VERB":
            described[clause] = head
        elif clause.relation in ("conj", "xcomp", "ccomp") and clause.parent in described:
            described[clause] = described[clause.parent]
        clause.passive |= _is_bare_passive(clause)
        subject = "nsubj:pass" if clause.passive else "nsubj"
        arguments = own_arguments(tree, place)
        # Enhanced dependencies often copy the first conjunct's voice along with its subject.
        arguments += [
            a._replace(relation=subject) if a.relation in SUBJECTS and clause.form else a
            for a in added.get(place, ())
            if not (a.relation in SUBJECTS and clause.has(*SUBJECTS))
        ]
        # One of each relation is enough, and keeps a verb with many children cheap for those below it.
        for argument in list({a.relation: a for a in reversed(arguments)}.values())[::-1]:
            noun = antecedents.get(argument.place)
            if noun is None and clause in described and _is_relative_pronoun(tree, argument.place):
                noun = described[clause]
            clause.arguments.append(
                argument if noun is None else argument._replace(place=noun, propagated=True)
            )
        if not clause.has_subject and clause.argument(*SUBJECTS) is None:
            _add(clause, unspoken_subject(tree, clause, clauses), subject)
        if clause in described and _lacks_its_noun(tree, clause, described[clause]):
            _add(clause, described[clause], "obj")
    _share_objects(tree, clauses.values())


def _add(clause: Clause, place: int | None, name: str) -> None:
    if place is not None and all(argument.place != place for argument in clause.arguments):
        clause.arguments.append(Argument(place, name, name, propagated=True))


def _from_enhanced(
    tree: Tree, edges: Iterable[tuple[int, int, str]]
) -> tuple[dict[int, list[Argument]], dict[int, int]]:
    """The arguments that they add to each head, and each relative pronoun's noun."""
    added, antecedents = defaultdict(list), {}
    for head, place, label in sorted(edges):
        antecedent = head if label == "ref" else place if tree.tokens[head].head == place else None
        if antecedent is not None and tree.tokens[antecedent].upos == "VERB":
            continue  # in "he left, which hurt", the pronoun stays
        if label == "ref":
            antecedents[place] = head
        elif relation(label) in ROLE_OF_RELATION and tree.tokens[place].head != head:
            added[head].append(Argument(place, relation(label), label, propagated=True))
    return added, antecedents


def _is_relative_pronoun(tree: Tree, place: int) -> bool:
    token = tree.tokens[place]
    if "PronType=Rel" in token.feats or "PronType=Int,Rel" in token.feats:
        return True
    return token.form.lower() in _RELATIVE_PRONOUNS and (token.pos != "DT" or "PronType" not in token.feats)


def _is_bare_passive(clause: Clause) -> bool:
    """As in "Born in Kiev", "the man arrested", "was arrested and charged", but not "was born and died there"."""
    if clause.form != "participle" or clause.auxiliaries or clause.has("nsubj"):
        return False
    if clause.relation == "conj":
        shares = clause.parent is not None and (clause.parent.passive or clause.parent.has("cop"))
        return shares and not clause.has("obj") and clause.lemma not in MOSTLY_ACTIVE
    return clause.relation in ("acl", "advcl", "xcomp") and clause.lemma not in INTRANSITIVE


def _lacks_its_noun(tree: Tree, clause: Clause, noun: int) -> bool:
    """In "the book she wrote" or "the book she wants to write", the noun can only be the object."""
    relative = clause.parent if clause.relation == "xcomp" and clause.parent else clause
    subject = relative.under("nsubj")
    if relative.relation != "acl:relcl" or not subject or relative.has("obj") or not _wants_object(clause):
        return False
    opening = tree.tokens[max(noun + 1, subject[0] - 6) : subject[0] + 1]
    stranded = any(tree.tokens[child].upos == "ADP" for child in clause.under("obl", "case", "advmod"))
    has_pronoun = any(token.pos.startswith("W") or token.form.lower().startswith("wh") for token in opening)
    return not (clause.passive or stranded or has_pronoun or tree.lemma(noun) in _ADVERBIAL_NOUNS)


def _share_objects(tree: Tree, clauses: Iterable[Clause]) -> None:
    """As in "wrote, produced and directed it", "the book which he wrote and sold" and "tried and hanged by them"."""
    joined = [(c, c.parent) for c in clauses if c.parent and c.continued and c.passive == c.parent.passive]
    for later, earlier in reversed(joined):
        name = "obl:agent" if later.passive else "obj"
        noun = later.argument(name)
        between = [tree.tokens[place] for place in _between(earlier, later)]
        adjacent = all(
            token.upos in ("PUNCT", "CCONJ", "VERB", "ADV") and token.form != "but" for token in between
        )
        lacks = earlier.argument(name) is None if later.passive else _may_share(earlier)
        if noun is not None and noun > later.place and adjacent and lacks:
            _add(earlier, noun, name)
    for later, earlier in joined:
        for argument in earlier.arguments if _may_share(later) and not later.passive else ():
            # It stands after both verbs, or before both.
            if argument.relation == "obj" and not earlier.place < argument.place < later.place:
                _add(later, argument.place, "obj")


def _between(earlier: Clause, later: Clause) -> range:
    return range(earlier.place + 1, min(later.place, earlier.place + 8))


def _may_share(clause: Clause) -> bool:
    return _wants_object(clause) and clause.lemma not in SELF_SUFFICIENT


def _wants_object(clause: Clause) -> bool:
    return (
        clause.token.upos == "VERB"
        and clause.argument("obj") is None
        and not clause.has("xcomp", "ccomp")
        and clause.lemma not in INTRANSITIVE
    )
