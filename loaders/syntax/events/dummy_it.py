"""The "it" that refers to nothing: "made it clear", "found it hard to go", "it turned out that", "it rained"."""

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.clauses import is_ranked, word_at
from verbmotif.loaders.syntax.labels import SUBJECTS
from verbmotif.loaders.syntax.trees import ROOT, Tree

# "It surprised me that ...", "it became hard to ..."
_IMPERSONAL = english.IMPERSONAL_VERBS | words(
    "become remain strike surprise amaze shock please pain hurt help pay bother worry annoy delight grieve "
    "emerge transpire dawn suffice feel look sound prove come take cost get grow stand"
)
_WEATHER = words("rain snow hail thunder drizzle")
_OF_THE_DAY = words("dark late light")
_PLAIN = words("clear plain known possible impossible")
_AFTER_MAKE_IT = words("to through back home big past onto")
_OF_RUMOUR = words("say believe think report rumor allege whisper suppose")
_ANY_MARK = ("that", "to", "whether", "for")


def mark_dummies(tree: Tree) -> None:
    for place, token in enumerate(tree.tokens):
        if token.form.lower() == "it" and token.head != ROOT and token.relation in (*SUBJECTS, "obj"):
            is_dummy = _is_dummy_object if token.relation == "obj" else _is_dummy_subject
            token.relation = "expl" if is_dummy(tree, place, token.head) else token.relation


def _is_dummy_object(tree: Tree, it: int, verb: int) -> bool:
    lemma, predicate = tree.lemma(verb), tree.child(verb, "xcomp")
    if predicate is not None and lemma == "make" and tree.lemma(predicate) in _PLAIN:
        return True
    if predicate is not None and tree.tokens[predicate].upos != "VERB":
        return _is_extraposed(tree, verb, predicate)
    if lemma == "make":
        return predicate is None and word_at(tree, it + 1) in _AFTER_MAKE_IT
    return lemma in ("take", "owe", "have") and _has_clause(tree, verb, ("that",))


def _is_dummy_subject(tree: Tree, it: int, head: int) -> bool:
    lemma, predicate = tree.lemma(head), tree.child(head, "xcomp")
    said_of_it = "" if predicate is None else tree.lemma(predicate)
    if tree.tokens[head].upos != "VERB":
        return _has_clause(tree, head, _ANY_MARK) and not is_ranked(tree, head)
    if tree.is_passive(head):
        is_aside = lemma in _OF_RUMOUR and word_at(tree, it - 1) == word_at(tree, head + 1) == ","
        decided = lemma in ("decide", "agree") and predicate is not None
        return is_aside or decided or _has_clause(tree, head, ("that", "whether"))
    if lemma in _WEATHER or said_of_it in _WEATHER:
        return not tree.has(head, "obj")
    if lemma in ("get", "grow", "become") and said_of_it in _OF_THE_DAY:
        return True
    if (word_at(tree, it - 1), lemma, word_at(tree, head + 1)) == ("when", "come", "to"):
        return True
    if lemma == "take" and any(tree.lemma(child) in english.TIME_NOUNS for child in tree.children[head]):
        return not tree.has(head, "compound:prt") and word_at(tree, head + 1) != "place"
    if lemma == "make":
        return word_at(tree, tree.child(head, "obj") or -1) == "sense" and _has_clause(tree, head, _ANY_MARK)
    if lemma not in _IMPERSONAL:
        return False
    if predicate is not None and tree.tokens[predicate].upos != "VERB":
        return _is_extraposed(tree, head, predicate)
    return _has_clause(tree, head, ("that", "whether", *["to"] * tree.has(head, "obj")))


def _is_extraposed(tree: Tree, verb: int, predicate: int) -> bool:
    """Parsers hang the clause of "found it hard to go" on either word."""
    return _has_clause(tree, predicate, _ANY_MARK) or _has_clause(tree, verb, _ANY_MARK, predicate)


def _has_clause(tree: Tree, head: int, marks: tuple[str, ...], after: int | None = None) -> bool:
    """One that the "it" may stand for. A finite one may have lost its "that"."""
    for clause in tree.children[head]:
        relation = tree.tokens[clause].relation
        if clause > (after or head) and relation in ("ccomp", "xcomp", "advcl", "csubj"):
            mark = tree.child(clause, "mark")
            if (word_at(tree, mark) if mark is not None else "that" * (relation == "ccomp")) in marks:
                return True
    return False
