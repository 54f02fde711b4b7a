"""The unspoken subject of a clause. Where grammar leaves it to somebody unnamed, there is none."""

from bisect import bisect

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.clauses import NOMINAL, Clause, is_command, is_ranked, word_at
from verbmotif.loaders.syntax.events.verb_classes import (
    DIRECTING,
    HINDERING,
    PREPOSITIONAL,
    WITH_OBJECT_AND_INFINITIVE,
)
from verbmotif.loaders.syntax.labels import SUBJECTS
from verbmotif.loaders.syntax.trees import ROOT, Tree

# Their object does not control the infinitive: in "she promised him to go", she goes.
_SUBJECT_CONTROL = words("promise vow threaten offer owe strike spend have take use")
# Their object controls the clause after this word: in "thanked her for coming", she comes.
_OBJECT_CONTROL = {
    "of": words("accuse suspect convict acquit"),
    "for": words(
        "thank blame criticize praise arrest punish fine sue forgive condemn attack honor reward commend mock "
        "scold reproach chide fault credit jail imprison suspend fire dismiss denounce admire love hate pay "
        "reprimand rebuke berate censure chastise ridicule applaud congratulate prosecute indict charge"
    ),
    "from": HINDERING | {"discourage"},
    "into": words("talk trick force pressure coerce lure persuade push goad bully deceive"),
    "with": words("charge credit"),
    "as": words("describe regard see portray depict quote cite"),
    "in": words("assist help aid"),
}
_BEFORE_THEIR_TASK = (DIRECTING - _SUBJECT_CONTROL) | words("call choose bring leave pay")
# The noun after this word controls their infinitive: in "called on them to leave", they leave.
_PREPOSITIONAL_CONTROL = {
    **dict.fromkeys(("on", "upon"), words("call rely depend count prevail")),
    "to": words("appeal beckon signal motion shout call nod whisper gesture cry"),
    "with": words("plead"),
    "for": words(
        "wait long arrange ask call pray wish motion signal intend mean plan push allow pay hope like"
    ),
}
# Whoever suggests leaving need not leave.
_NOT_CONTROLLING = words(
    "suggest propose advocate recommend require involve entail mean include allow permit justify urge advise "
    "forbid ban prohibit encourage discourage support oppose favor necessitate"
)
# As participles they are prepositions, or tell the result of the whole clause before them.
_WITHOUT_SUBJECT = PREPOSITIONAL | words(
    "following considering depending owing excluding judging assuming "
    "provided providing supposing barring pending starting beginning compared based given granted resulting "
    "meaning causing prompting coupled combined marking followed"
)
# So do these after a passive, or they tell how somebody unnamed went about it.
_WITHOUT_PASSIVE_SUBJECT = words(
    "using applying making leaving placing forcing leading allowing bringing giving setting creating ending "
    "putting enabling requiring suggesting indicating"
)
# What is made for a purpose serves it: a wall that "was built to keep them out" does so.
_SERVING = words(
    "use design build create establish form set found make intend mean put place employ give take write invent"
)
# These tell which thing is meant: "a book, published in 1900".
_IDENTIFYING = words("titled entitled published named called known located situated released written dated")
# "Hard to read": the adjective's subject does not read.
_TOUGH = words(
    "hard easy difficult tough impossible possible fun nice good pleasant worth necessary important"
)
_WITNESSING = words("catch see hear watch find notice leave keep")
_TROUBLES = words("trouble difficulty fun")
_NEVER_ACTING = english.TIME_NOUNS | words("use point sense honor pleasure")
_OF_TIME = words("lead end begin start follow precede come remain surround")
_HAVING = words("have need find get take use lack spend give")
# The clause after them has the subject of the verb before them.
_CONTROLLED = words(
    "how what when where order attempt effort bid decision plan intention desire wish chance opportunity right "
    "ability power permission leave time reason trouble difficulty role part way need courage quest "
    "refusal failure promise willingness determination goal aim habit"
)
# Whoever protects the right to vote does so for others.
_FOR_OTHERS = words(
    "protect defend expand extend limit restrict abolish remove eliminate reduce guarantee grant deny recognize "
    "uphold support oppose block thwart reject criticize condemn praise stress emphasize argue imply provide create"
)


def unspoken_subject(tree: Tree, clause: Clause, clauses: dict[int, Clause]) -> int | None:
    parent, head = clause.parent, clause.token.head
    if clause.form == "infinitive" and (noun := _noun_before_infinitive(tree, clause)) is not None:
        return noun
    if head != ROOT and (
        clause.relation == "acl" or (clause.relation, clause.form) == ("acl:relcl", "infinitive")
    ):
        return head if _describes_its_noun(tree, clause) else _controller_of_noun(tree, head, clauses)
    if parent is None:
        return None
    if clause.relation == "conj":
        stands_alone = clause.disagrees or is_command(tree, clause) or _follows_its_subject(tree, clause)
        return None if stands_alone else parent.argument(*SUBJECTS)
    if clause.relation == "xcomp":
        return _controller_of_complement(tree, clause, parent)
    if clause.relation == "advcl" and clause.form in ("ing", "participle", "infinitive"):
        return _controller_of_adverbial(tree, clause, parent)
    return None


def _is_somebody(tree: Tree, noun: int) -> bool:
    token = tree.tokens[noun]
    is_pronoun = token.pos == "PRP" and tree.lemma(noun) not in ("it", "itself")
    return is_pronoun or token.ner == "PERSON" or tree.lemma(noun) in english.PERSON_NOUNS


def _noun_before_infinitive(tree: Tree, clause: Clause) -> int | None:
    """As in "waited for the train to leave" and "a way for her to win"."""
    tokens, above, to = tree.tokens, clause.token.head, clause.under("mark")[-1]
    if above == ROOT or clause.relation == "conj":
        return None
    earlier = bisect(tree.children[above], to)
    noun = tree.children[above][earlier - 1] if earlier else above
    if noun <= above or tokens[noun].relation not in ("obl", "nmod"):
        return None
    case = tree.child(noun, "case")
    word = "" if case is None else word_at(tree, case)
    is_pronoun = word == "for" and noun == to - 1 and tokens[noun].pos == "PRP"
    controls = tokens[above].upos == "VERB" and tree.lemma(above) in _PREPOSITIONAL_CONTROL.get(word, ())
    return noun if (is_pronoun or controls) and not tokens[noun].is_time else None


def _follows_its_subject(tree: Tree, clause: Clause) -> bool:
    """With no "and" or comma between a noun and a verb with a tense, the parser has missed a subject."""
    before = min([clause.place, *clause.under("aux", "aux:pass")]) - 1
    if clause.form != "finite" or before < 0 or tree.tokens[before].upos not in NOMINAL:
        return False
    is_below = tree.depth[before] > tree.depth[clause.place] and tree.is_above(clause.place, before)
    return tree.tokens[before].relation in SUBJECTS or not (
        is_below or _is_after_conjunction(tree, clause, before)
    )


def _is_after_conjunction(tree: Tree, clause: Clause, noun: int) -> bool:
    """As in "and in 1990 moved", "and the next day left" and "and himself wrote"."""
    tokens = tree.tokens
    for place in range(noun, max(clause.token.head, noun - 12), -1):
        if tokens[place].upos == "CCONJ" or tokens[place].form in (",", ";"):
            opens = any(token.upos == "ADP" for token in tokens[place + 1 : place + 3])
            return opens or tokens[noun].is_time or word_at(tree, noun).endswith(english.REFLEXIVE_ENDINGS)
    return False


def _describes_its_noun(tree: Tree, clause: Clause) -> bool:
    """As in "the man sitting there" and "the first woman to win", but not "the idea of winning"."""
    noun = clause.token.head
    if clause.form == "infinitive":
        return is_ranked(tree, noun)
    # "had trouble sleeping", "spent years writing", "no use crying"
    is_spent = tree.tokens[noun].relation == "obj" and (
        tree.lemma(tree.tokens[noun].head) == "spend" or tree.lemma(noun) in _TROUBLES
    )
    is_idle = tree.lemma(noun) in _NEVER_ACTING and clause.lemma not in _OF_TIME
    if clause.form == "ing" and not clause.passive and (is_spent or is_idle):
        return False
    is_preposition = word_at(tree, clause.place) in PREPOSITIONAL
    return (
        clause.form in ("ing", "participle") and not (clause.marks or is_preposition) and noun < clause.place
    )


def _controller_of_noun(tree: Tree, noun: int, clauses: dict[int, Clause]) -> int | None:
    """As in "her attempt to leave", "she made an attempt to leave", "she knew how to swim"."""
    if tree.lemma(noun) in _CONTROLLED and (owner := tree.child(noun, "nmod:poss")) is not None:
        return owner
    above = clauses.get(tree.tokens[noun].head)
    if above is None or tree.tokens[noun].relation not in ("obj", "obl"):
        return None
    if tree.lemma(noun) not in _CONTROLLED and above.lemma not in _HAVING:
        return None
    if above.lemma in _FOR_OTHERS and tree.tokens[noun].relation == "obj":
        return above.argument("iobj", "nsubj:pass")
    is_asked_for = above.lemma in ("ask", "beg") and tree.tokens[noun].upos == "NOUN"
    return above.argument(*["iobj"] * (not is_asked_for), *SUBJECTS)


def _controller_of_complement(tree: Tree, clause: Clause, parent: Clause) -> int | None:
    if parent.lemma in _TOUGH and parent.token.upos == "ADJ":
        return None
    noun = None if parent.lemma in _SUBJECT_CONTROL else parent.argument("obj", "iobj")
    # In "the book that she tried to write", the object before both verbs is not the writer.
    is_fronted = noun is not None and noun < parent.place and clause.form == "infinitive"
    if noun is not None and not (is_fronted and parent.lemma not in WITH_OBJECT_AND_INFINITIVE):
        return noun
    if clause.form == "ing" and parent.lemma in _NOT_CONTROLLING and not parent.passive:
        return None
    return parent.argument(*SUBJECTS)


def _controller_of_adverbial(tree: Tree, clause: Clause, parent: Clause) -> int | None:
    word = word_at(tree, clause.place)
    if not clause.marks and (
        word in _WITHOUT_SUBJECT or (word, word_at(tree, clause.place + 1)) == ("leading", "to")
    ):
        return None
    if parent.lemma in _WITNESSING and not clause.marks and parent.argument("obj") == clause.place - 1:
        return clause.place - 1  # "caught him stealing"
    if any(parent.lemma in _OBJECT_CONTROL.get(mark, ()) for mark in clause.marks):
        return parent.argument("obj", "iobj", *SUBJECTS)
    if clause.marks == ["to"] and (noun := _object_before_infinitive(tree, clause, parent)) is not None:
        return noun
    if clause.form == "participle" and clause.passive:
        return _described_by_participle(tree, clause, parent)
    is_agents = parent.passive and _is_agents(tree, clause, parent)
    return parent.argument("obl:agent") if is_agents else parent.argument(*SUBJECTS)


def _object_before_infinitive(tree: Tree, clause: Clause, parent: Clause) -> int | None:
    """As in "sent him to Rome to study", "he was sent to study" and "it pained her to see it"."""
    noun, subject = parent.argument("iobj", "obj", "nsubj:pass"), parent.argument("nsubj")
    if noun is None or noun > clause.place:
        return None
    is_impersonal = parent.has("expl") if subject is None else word_at(tree, subject) == "it"
    if is_impersonal and _is_somebody(tree, noun):
        return noun
    has_two = parent.argument("iobj") is not None and parent.argument("obj") is not None
    return (
        noun if parent.lemma in _BEFORE_THEIR_TASK and parent.place < clause.place and not has_two else None
    )


def _is_agents(tree: Tree, clause: Clause, parent: Clause) -> bool:
    """In "it was made by mixing them" and "the law was changed to please them", that is not the subject's doing."""
    subject = parent.argument(*SUBJECTS)
    if "by" in clause.marks:
        return True
    if not clause.marks:
        return word_at(tree, clause.place) in _WITHOUT_PASSIVE_SUBJECT and not (
            subject is not None and _is_somebody(tree, subject) and clause.lemma in ("make", "leave", "use")
        )
    if clause.form != "infinitive" or clause.passive or subject is None or clause.lemma == "become":
        return False
    serves = parent.lemma in _SERVING and tree.lemma(subject) not in _CONTROLLED
    return not (serves or _is_somebody(tree, subject))


def _described_by_participle(tree: Tree, clause: Clause, parent: Clause) -> int | None:
    """Parsers also hang on the verb what describes a noun after it: "took the ship, commanded by a Dane"."""
    tokens, subject = tree.tokens, parent.argument(*SUBJECTS)
    if clause.marks or word_at(tree, clause.place - 1) in ("when", "once"):
        return None if clause.marks == ["as"] else subject  # "as noted above"
    before = clause.place - 1
    while before > max(0, clause.place - 6) and tokens[before].upos in ("PUNCT", "ADV"):
        before -= 1
    in_brackets = any(token.form == "(" for token in tokens[before + 1 : clause.place])
    is_noun, noun = before >= 0 and tokens[before].upos in ("NOUN", "PROPN"), parent.argument("obj")
    if is_noun and (in_brackets or before == noun or word_at(tree, clause.place) in _IDENTIFYING):
        return before
    follows_object = noun is not None and parent.place < noun < clause.place
    return None if in_brackets or follows_object else subject
