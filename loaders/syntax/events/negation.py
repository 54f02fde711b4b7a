"""Whether a clause says that its event does not happen."""

from verbmotif.loaders.syntax.english import NEGATIONS, words
from verbmotif.loaders.syntax.events.clauses import STATED_MODALITY, Clause, word_at
from verbmotif.loaders.syntax.events.verb_classes import HINDERING
from verbmotif.loaders.syntax.labels import SUBJECTS
from verbmotif.loaders.syntax.trees import Tree

_ADVERBS = NEGATIONS | words("cannot nt ne'er neither nowhere nevermore")
_PRONOUNS = words("nobody nothing none neither noone no-one naught nought")
# After "not" they turn it away from the verb.
_FOCUS = words("only just merely simply surprisingly least unlike but until till")
_AFTER_NOT = words("yet even always quite ever once very fully really")
_SUPPOSING = words("think thought suppose supposed hope hoped believe believed guess")
# With "no" they are idioms: "has no doubt that", "no more than ten".
_NO_NEGATION = words("fewer less sooner later earlier")
# What they take as a clause does not happen.
_FAILING = words("fail refuse decline neglect omit forget unable avoid refrain abstain forbear")
_HINDERING = HINDERING | words("refrain abstain")
# What they take as a clause happens only if they do.
_MANAGING = words("manage bother dare able get happen use go")
_LIST = 8  # tokens


def mark_negation(tree: Tree, clauses: dict[int, Clause]) -> None:
    """Call it after `propagate`, so that "nobody came or left" negates both."""
    shared = set[Clause | None]()  # those with a negation that a joined verb can share
    for clause in clauses.values():
        if STATED_MODALITY in clause.token.feats:
            clause.negated = "Polarity=Neg" in clause.token.feats
            continue
        if _has_negation(tree, clause) or (clause.continued in shared and _shares_negation(tree, clause)):
            shared.add(clause)
        own = clause in shared or _follows_nor(tree, clause) or _has_negative_argument(tree, clause)
        if _is_denied_by_parent(clause):
            own = not own
            shared ^= {clause}
        clause.negated = own


def _has_negation(tree: Tree, clause: Clause) -> bool:
    if "Polarity=Neg" in clause.token.feats and clause.token.upos == "VERB":
        return True
    opening = {word_at(tree, child) for child in clause.under("mark", "advmod", "cc") if child < clause.place}
    if "without" in clause.marks or (clause.form == "ing" and {"instead", "of"} <= opening):
        return True
    return any(
        _negates(tree, clause, child)
        for child in clause.under("neg", "advmod", "aux", "preconj", "cc", "dep")
    )


def _negates(tree: Tree, clause: Clause, place: int) -> bool:
    token, (before, word, after) = tree.tokens[place], (word_at(tree, place + step) for step in (-1, 0, 1))
    if token.relation in ("cc", "preconj") and place > clause.place:
        return False  # it opens a later conjunct
    if _ends_quotation(tree, place) and place < clause.place:
        return False
    if word in ("longer", "more"):
        return before == "no" and after != "than"
    if word in _AFTER_NOT and place < clause.place:
        return before in NEGATIONS and tree.tokens[place - 1].head == place
    if word == "no":
        # Only in other languages is it more than an answer or a determiner.
        return "Polarity=Neg" in token.feats and not token.pos.startswith(("UH", "DT", "RB"))
    if word not in _ADVERBS and "Polarity=Neg" not in token.feats:
        return False
    # "not only", "could not but smile", "I suppose not" and "whether or not it is"
    stands_alone = not after[:1].isalpha() and (before in ("and", "but") or before in _SUPPOSING)
    return word == "never" or not (
        after in _FOCUS or stands_alone or (before == "or" and place < clause.place - 1)
    )


def _ends_quotation(tree: Tree, place: int) -> bool:
    """As in '"Never!" he shouted'."""
    return word_at(tree, place + 1) in (",", "!", "?") and word_at(tree, place + 2) in ('"', "'", "''")


def _conjunction(tree: Tree, clause: Clause) -> str:
    """The word that joins it to the conjunct before. Only UD2 hangs it on the later one."""
    before = [child for child in clause.under("cc") if child < clause.place]
    if not before and clause.parent:
        before = [
            c for c in clause.parent.children.get("cc", ())[-20:] if clause.parent.place < c < clause.place
        ]
    return word_at(tree, before[-1]) if before else ""


def _shares_negation(tree: Tree, clause: Clause) -> bool:
    """As in "did not eat or drink" and "never married or had children", but not "never married and died young"."""
    # In a list, the word before its last item joins all.
    later = (
        token.form.lower()
        for token in tree.tokens[clause.place : clause.place + _LIST]
        if token.upos == "CCONJ"
    )
    conjunction, parent = _conjunction(tree, clause) or next(later, ""), clause.parent
    if conjunction in ("or", "nor"):
        return True
    under_auxiliary = clause.form != "finite" and parent is not None and clause.token.pos == parent.token.pos
    return conjunction == "and" and under_auxiliary


def _follows_nor(tree: Tree, clause: Clause) -> bool:
    if clause.relation == "conj":
        return _conjunction(tree, clause) == "nor"
    return any(word_at(tree, child) == "nor" and child < clause.place for child in clause.under("cc"))


def _has_negative_argument(tree: Tree, clause: Clause) -> bool:
    """An infinitive takes none from above: in "nobody wanted to go", it is the wish that is denied."""
    places = clause.under(*SUBJECTS, "obj", "iobj", "obl:agent")
    if (
        clause.relation == "conj"
        and not clause.has_subject
        and (shared := clause.argument(*SUBJECTS)) is not None
    ):
        places.append(shared)
    return any(
        _is_negative(tree, place) and (place > clause.place or not _ends_quotation(tree, place))
        for place in places[:8]
    )


def _is_negative(tree: Tree, noun: int) -> bool:
    """As in "nobody" and "no ship", but not "nothing but bread" or "no fewer than ten"."""
    if word_at(tree, noun) in _PRONOUNS:
        return word_at(tree, noun + 1) not in ("but", "except", "save", "less", "short")
    if (word_at(tree, noun - 2), word_at(tree, noun - 1)) == ("not", "one"):
        return True
    return any(
        word_at(tree, child) in ("no", "neither", "not")
        and child < noun
        and word_at(tree, child + 1) not in _NO_NEGATION | _FOCUS
        and word_at(tree, child + 2) != "than"
        and word_at(tree, child - 1) != "if"
        for child in tree.children[noun][:8]
    )


def _is_denied_by_parent(clause: Clause) -> bool:
    """As in "failed to arrive" and "did not manage to arrive", but not "never failed to arrive"."""
    if (parent := clause.parent) is None or clause.form == "finite":
        return False
    if clause.relation == "advcl":
        return "from" in clause.marks and parent.lemma in _HINDERING and not parent.negated
    if clause.relation != "xcomp" or (parent.lemma == "forget" and clause.form != "infinitive"):
        return False
    if parent.lemma in _FAILING:
        return not parent.negated
    return parent.negated and parent.lemma in _MANAGING
