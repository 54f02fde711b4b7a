"""A sentence as clauses: what the rules for shared arguments, negation and modality all ask of a predicate."""

from dataclasses import dataclass, field
from typing import Literal

from verbmotif.loaders.syntax.arguments import Argument
from verbmotif.loaders.syntax.english import FINITE_TAGS, straighten, words
from verbmotif.loaders.syntax.labels import ANY_SUBJECT, AUXILIARIES
from verbmotif.loaders.syntax.trees import ROOT, Token, Tree

# Of the clause's first verb: "had gone", "to go", "(let it) go", "going", "gone", or none at all.
Form = Literal["finite", "infinitive", "bare", "ing", "participle", ""]

# The feature with which verbmotif writes a verb whose tree is too partial to be read again.
STATED_MODALITY = "Modality="
NOMINAL = ("NOUN", "PROPN", "PRON")
_RANKS = words("first second third fourth fifth last only next youngest oldest")
_BEFORE_COMMANDS = words("so but yet then now please ; : --")
_SUBJECT_OR_DUMMY = (*ANY_SUBJECT, "expl")
_CLAUSAL = frozenset({*AUXILIARIES, *_SUBJECT_OR_DUMMY, "xcomp", "obj"})
_FORM_OF_TAG: dict[str, Form] = {
    **dict.fromkeys(FINITE_TAGS, "finite"),
    "VB": "bare",
    "VBG": "ing",
    "VBN": "participle",
}
_FORM_OF_FEATURE: dict[str, Form] = {
    "Mood=Imp": "bare",
    "VerbForm=Fin": "finite",
    "VerbForm=Inf": "bare",
    "VerbForm=Ger": "ing",
    "Tense=Pres": "ing",
    "VerbForm=Part": "participle",
}


@dataclass(slots=True, eq=False)
class Clause:
    place: int
    token: Token
    lemma: str
    parent: "Clause | None"  # the clause that its head is
    children: dict[str, list[int]]  # by relation
    form: Form
    auxiliaries: list[str]  # their words, in lower case
    marks: list[str]  # likewise "if", "to", "without"
    passive: bool
    arguments: list[Argument] = field(default_factory=list)
    negated: bool = False
    modality: str = ""

    @property
    def relation(self) -> str:
        return self.token.relation

    def has(self, *relations: str) -> bool:
        return not self.children.keys().isdisjoint(relations)

    def under(self, *relations: str) -> list[int]:
        return [child for relation in relations for child in self.children.get(relation, ())]

    @property
    def has_subject(self) -> bool:
        """Of its own, and of any kind."""
        return self.has(*_SUBJECT_OR_DUMMY)

    @property
    def continued(self) -> "Clause | None":
        """The clause whose subject and auxiliaries it shares, as "drink" does in "he would not eat or drink"."""
        shares = self.relation == "conj" and not (self.has_subject or self.auxiliaries)
        return self.parent if shares else None

    @property
    def disagrees(self) -> bool:
        """A bare verb cannot continue "is" or "goes", so it has not that verb's subject."""
        if self.form != "bare" or (first := self.parent) is None:
            return False
        return first.auxiliaries in (["is"], ["'s"]) or (first.token.pos == "VBZ" and not first.auxiliaries)

    def argument(self, *relations: str) -> int | None:
        """Its own or a shared one, of the first of these relations that it has."""
        return next((a.place for name in relations for a in self.arguments if a.relation == name), None)


def word_at(tree: Tree, place: int) -> str:
    """In lower case, and "" outside the sentence."""
    return straighten(tree.tokens[place].form).lower() if 0 <= place < len(tree.tokens) else ""


def is_ranked(tree: Tree, noun: int) -> bool:
    """Whoever is "the first woman to win" has won."""
    return not _RANKS.isdisjoint(word_at(tree, place) for place in range(noun - 2, noun + 1))


def is_command(tree: Tree, clause: Clause) -> bool:
    """As in "go home" and "it is late, so go home"."""
    if "Mood=Imp" in clause.token.feats:
        return True
    if clause.has_subject or not (clause.form == "bare" or clause.auxiliaries == ["do"]):
        return False
    if clause.relation == "conj":
        return clause.disagrees and word_at(tree, clause.place - 1) in _BEFORE_COMMANDS
    return clause.relation in ("root", "parataxis", "ccomp", "dep")


def form_of(token: Token) -> Form:
    known = _FORM_OF_TAG.get(token.pos)
    return known or next((form for feature, form in _FORM_OF_FEATURE.items() if feature in token.feats), "")


def clauses_of(tree: Tree) -> dict[int, Clause]:
    """By their heads' places, each after the clause that it depends on."""
    tokens, clauses = tree.tokens, dict[int, Clause]()
    for place in tree.top_down:
        token, own = tokens[place], tree.children[place]
        is_verb = token.upos in ("VERB", "AUX") and token.relation not in AUXILIARIES
        if not (is_verb or token.relation == "xcomp" or any(tokens[c].relation in _CLAUSAL for c in own)):
            continue
        children = dict[str, list[int]]()
        for child in own:
            children.setdefault(tokens[child].relation, []).append(child)
        helpers = [child for child in own if tokens[child].relation in AUXILIARIES]
        marks = [word_at(tree, child) for child in children.get("mark", ())]
        form = form_of(tokens[helpers[0]]) if helpers else form_of(token) if is_verb else ""
        clauses[place] = Clause(
            place,
            token,
            tree.lemma(place),
            None if token.head == ROOT else clauses.get(token.head),
            children,
            "infinitive" if form in ("bare", "finite") and marks[-1:] in (["to"], ["na"], ["ta"]) else form,
            [word_at(tree, child) for child in helpers],
            marks,
            tree.is_passive(place),
        )
    return clauses
