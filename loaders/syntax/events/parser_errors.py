"""Subjects, objects and attachments that English parsers often get wrong, and that grammar can put right."""

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.clauses import NOMINAL, form_of, word_at
from verbmotif.loaders.syntax.events.verb_classes import (
    INTRANSITIVE,
    MOSTLY_ACTIVE,
    SELF_SUFFICIENT,
    WITH_OBJECT_AND_INFINITIVE,
)
from verbmotif.loaders.syntax.events.verb_lemmas import tags_of
from verbmotif.loaders.syntax.labels import ANY_SUBJECT, AUXILIARIES, SUBJECTS
from verbmotif.loaders.syntax.trees import ROOT, Token, Tree

_BE = words("am is are was were be been being 'm 're")
_NEVER_PASSIVE = words("go come become arrive fall rise die happen be")
_WITHOUT_OBJECT = words(
    "go come arrive die happen exist occur belong appear emerge consist depend listen rise look"
)
# They may stand before their subject: "on the hill stood a tower".
_PRESENTING = _WITHOUT_OBJECT | words(
    "stand sit lie live hang dwell remain spring arise gather loom flow grow"
)
_TOLD = words("story tale truth lie joke question history class course lesson nothing something anything")
_PASSIVE_WITH_OBJECT = (english.GIVING_VERBS - words("make get do take")) | words(
    "refuse accord allot bequeath loan prescribe forgive dock advance deal set"
)
# The labels under which a subject ends up when the parser has missed it.
_STRAY = words("npadvmod dep compound nmod appos advmod conj intj meta dobj")
_OBJECT_PRONOUNS = words("me him us them myself himself herself itself ourselves themselves yourself")
_ADVERBS = {("a", "little"), ("no", "more"), ("no", "longer")}
_MARGINS = words("vote margin majority point percent means accident chance mistake")
_THINGS = words("DATE ORG GPE LOC FAC EVENT WORK_OF_ART")
# No rule looks further up the tree or back, so that an endless sentence stays cheap.
_STEPS, _NEAR = 6, 50


def mend(tree: Tree, verb: int) -> None:
    _mend_born(tree, verb)
    _keep_one_subject(tree, verb)
    _join_listed_verb(tree, verb)
    _join_to_infinitive(tree, verb)
    if _is_finite(tree, verb) and not tree.has(verb, *ANY_SUBJECT):
        _find_subject(tree, verb)
    if _is_finite(tree, verb) and not tree.has(verb, *ANY_SUBJECT, "expl", "mark"):
        _join_to_finite_clause(tree, verb)
    _mend_voice(tree, verb)
    _mend_objects(tree, verb)
    _find_noun_described(tree, verb)


def _first_verb(tree: Tree, place: int) -> Token:
    helper = tree.child(place, *AUXILIARIES)
    return tree.tokens[place if helper is None else helper]


def _is_finite(tree: Tree, place: int) -> bool:
    return form_of(_first_verb(tree, place)) == "finite"


def _may_be_subject(tree: Tree, place: int) -> bool:
    token = tree.tokens[place]
    is_noun = token.upos in NOMINAL and not token.pos.startswith("W")
    return is_noun and not tree.tokens[place].is_time and not tree.has(place, "case")


def _mend_born(tree: Tree, verb: int) -> None:
    """It is passive but after "have", and a name or a date follows it: "Ann Lee (born Ann Ross, 4 May 1970)"."""
    helpers = [
        tree.lemma(child) for child in tree.children[verb] if tree.tokens[child].relation in AUXILIARIES
    ]
    if word_at(tree, verb) != "born" or helpers[-1:] == ["have"]:
        return
    tree.tokens[verb].pos = "VBN"
    for child, token in ((child, tree.tokens[child]) for child in tree.children[verb]):
        if child < verb and token.relation == "nsubj":
            token.relation = "nsubj:pass"
        elif child > verb and not helpers and token.relation in (*SUBJECTS, "obj", "iobj"):
            token.relation = "xcomp"
    before = range(verb - 1, max(0, verb - _NEAR), -1)
    bracket = next((place for place in before if word_at(tree, place) in ("(", ")")), 0)
    noun = bracket - 1 if bracket and word_at(tree, bracket) == "(" else verb
    is_bare = not (helpers or tree.has(verb, *SUBJECTS))
    if is_bare and tree.tokens[noun].upos in NOMINAL and not tree.is_above(verb, noun):
        tree.move(verb, noun, "acl")


def _keep_one_subject(tree: Tree, verb: int) -> None:
    """Of two, the first belongs to an opening phrase, unless the second is as in "she herself" or "who last year"."""
    subjects = [c for c in tree.children[verb] if c < verb and tree.tokens[c].relation in SUBJECTS]
    for other in sorted(
        subjects,
        key=lambda n: not (word_at(tree, n).endswith(english.REFLEXIVE_ENDINGS) or tree.tokens[n].is_time),
    )[:-1]:
        tree.tokens[other].relation = "dep"


def _join_listed_verb(tree: Tree, verb: int) -> None:
    """The second verb of "wrote, produced and directed it" is no participle."""
    token, first = tree.tokens[verb], verb - 2
    if token.relation in ("advcl", "dep", "xcomp") and token.head == first and word_at(tree, verb - 1) == ",":
        is_listed = word_at(tree, verb + 1) in (",", "and", "or") and tree.tokens[first].pos == "VBD"
        token.relation = "conj" if is_listed else token.relation


def _join_to_infinitive(tree: Tree, verb: int) -> None:
    """The last verb of "he needs to sell it and leave" cannot continue "needs"."""
    tokens, head = tree.tokens, tree.tokens[verb].head
    is_bare = tokens[verb].pos == "VB" and not tree.has(verb, *ANY_SUBJECT, *AUXILIARIES, "mark")
    if not is_bare or tokens[verb].relation != "conj" or head == ROOT or _first_verb(tree, head).pos != "VBZ":
        return
    for place in range(verb - 1, max(head, verb - _NEAR), -1):
        if word_at(tree, place) == ";":
            return
        if tokens[place].pos == "VB" and word_at(tree, place - 1) == "to" and not tree.is_above(verb, place):
            tree.move(verb, place, "conj")
            return


def _find_subject(tree: Tree, verb: int) -> None:
    tokens, token = tree.tokens, tree.tokens[verb]
    nouns = [child for child in tree.children[verb] if _may_be_subject(tree, child)]
    stray = [noun for noun in nouns if noun < verb and tokens[noun].label in _STRAY]
    # As in "his ties", a noun may only look like a verb, and a command follows its vocative.
    stray *= token.pos in ("VBD", "VBN", "VBG") or (token.relation == "root" and token.pos != "VB")
    labels = ("dobj", "attr") if tree.has(verb, "expl") else ("dobj",)
    after = [noun for noun in nouns if noun > verb and tokens[noun].label in labels]
    stands_alone = token.relation != "conj" or tree.has(verb, "expl")
    if stray and stands_alone and not tree.has(verb, "expl"):
        tokens[stray[-1]].relation = "nsubj"
    elif after and stands_alone and token.lemma in _PRESENTING:
        tokens[after[0]].relation = "nsubj"
    elif (noun := _noun_after_conjunction(tree, verb)) is not None and not tree.is_above(noun, verb):
        tree.move(noun, verb, "nsubj")


def _noun_after_conjunction(tree: Tree, verb: int) -> int | None:
    """In "he chose a balcony and others have kept it", parsers join "others" to "balcony"."""
    tokens = tree.tokens
    helper = tree.child(verb, *AUXILIARIES)
    place = min(verb, verb if helper is None else helper) - 1
    place -= place > 0 and tokens[place].upos == "ADV"
    if place < 0 or tokens[place].upos not in NOMINAL:
        return None
    for _ in range(_STEPS):
        if tokens[place].relation == "conj":
            return place if place < verb and _may_be_subject(tree, place) else None
        if tokens[place].relation not in ("nmod", "appos") or (place := tokens[place].head) == ROOT:
            break
    return None


def _join_to_finite_clause(tree: Tree, verb: int) -> None:
    """A verb with a tense and no subject continues the nearest clause with a tense, wherever the parser hung it."""
    tokens, token = tree.tokens, tree.tokens[verb]
    head, first = token.head, _first_verb(tree, verb)
    if token.relation not in ("conj", "dep", "advcl") or head == ROOT or first.pos == "VBP":
        return
    if first is token and tokens[head].pos == "VBN" and _may_be_participle(tree, verb):
        return
    for _ in range(_STEPS):
        if head == ROOT or head > verb:
            return
        quotes = sum(token.pos in ("``", "''") for token in tokens[max(head, verb - _NEAR) : verb])
        if _is_finite(tree, head) and quotes % 2 == 0:
            tree.move(verb, head, "conj")
            return
        head = tokens[head].head


def _may_be_participle(tree: Tree, verb: int) -> bool:
    return "VBN" in tags_of(word_at(tree, verb), tree.tokens[verb].lemma)


def _mend_voice(tree: Tree, verb: int) -> None:
    tokens, token = tree.tokens, tree.tokens[verb]
    if token.pos not in ("VBD", "VBN"):
        return
    before = [tokens[child] for child in tree.children[verb] if child < verb]
    subjects = [child for child in before if child.relation in SUBJECTS]
    helpers = [child for child in before if child.relation in ("aux", "aux:pass")]
    lacks_object = token.lemma not in MOSTLY_ACTIVE and not tree.has(verb, "obj", "iobj", "ccomp")
    if token.lemma in _NEVER_PASSIVE:
        # "she's gone"
        for child in before:
            child.relation = child.relation.removesuffix(":pass")
    elif helpers:
        if subjects and token.pos == "VBN" and english.straighten(helpers[-1].form).lower() in _BE:
            subjects[-1].relation, helpers[-1].relation = "nsubj:pass", "aux:pass"
    elif subjects and token.lemma.rpartition("-")[2] in MOSTLY_ACTIVE:
        subjects[-1].relation = "nsubj"
    elif subjects:
        # "he stood there, his hands tied"
        if token.pos == "VBN" and lacks_object and token.relation == "advcl" and not tree.has(verb, "mark"):
            subjects[-1].relation = "nsubj:pass"
    elif token.relation == "conj" and token.head != ROOT and tokens[token.head].pos == "VBN":
        # Taggers guess at the second verb of "was tried and sentenced" or "was knighted and appointed governor".
        title = tree.child(verb, "obj") if token.lemma in english.NAMING_VERBS else None
        is_titled = title is not None and tokens[title].upos != "PRON" and tree.is_passive(token.head)
        if (lacks_object or (is_titled and not tree.has(verb, "xcomp"))) and _may_be_participle(tree, verb):
            token.pos = "VBN"
            if title is not None:
                tokens[title].relation = "xcomp"


def _mend_objects(tree: Tree, verb: int) -> None:
    tokens, lemma, children = tree.tokens, tree.tokens[verb].lemma, tree.children[verb]
    objects = [child for child in children if tokens[child].relation == "obj"]
    clause = next((c for c in children if c > verb and tokens[c].relation in ("xcomp", "ccomp")), None)
    is_passive = bool(objects) and tree.is_passive(verb)
    # In "agreed and finished it" and "married and had children", the object is the second verb's alone.
    joined = tree.child(verb, "conj")
    joined = joined if lemma in SELF_SUFFICIENT or word_at(tree, verb + 1) == "but" else None
    for noun in objects:
        beyond_clause = clause is not None and noun > clause + 1 and tokens[clause].upos == "VERB"
        is_extent = tree.lemma(noun) in english.TIME_NOUNS or tokens[noun].upos == "ADJ"
        is_adverb = (lemma in INTRANSITIVE and is_extent) or (
            word_at(tree, noun - 1),
            word_at(tree, noun),
        ) in _ADVERBS
        is_footnote = word_at(tree, noun - 1) == "["
        if joined is not None and verb < joined < noun and not tree.is_above(noun, joined):
            tree.move(noun, joined, "obj")
            tokens[joined].upos = "VERB"
        elif beyond_clause or is_adverb or is_footnote or lemma in _WITHOUT_OBJECT:
            tokens[noun].relation = "dep"
        elif is_passive and lemma not in _PASSIVE_WITH_OBJECT and noun > verb:
            tokens[noun].relation = "xcomp"  # "was raised a Catholic"
        elif (
            lemma in english.NAMING_VERBS and noun > verb + 1 and word_at(tree, verb + 1) in _OBJECT_PRONOUNS
        ):
            tokens[noun].relation = "xcomp"  # "declared himself emperor"
            if not tree.is_above(verb + 1, verb):
                tree.move(verb + 1, verb, "obj")
    if (agent := tree.child(verb, "obl:agent")) is not None and (
        tree.tokens[agent].is_time or tree.lemma(agent) in _MARGINS
    ):
        tokens[agent].relation = "obl"  # "was known by 1900"
    if (receiver := tree.child(verb, "iobj")) is not None:
        if tokens[receiver].upos in ("SYM", "NUM"):
            tokens[receiver].relation = "dep"
        elif not objects and tree.lemma(receiver) in _TOLD:
            tokens[receiver].relation = "obj"
    if objects and clause is not None and lemma not in WITH_OBJECT_AND_INFINITIVE:
        mark = tree.child(clause, "mark")
        if mark is not None and word_at(tree, mark) == "to" and verb < objects[0] < mark:
            tokens[clause].relation = "advcl"  # of purpose


def _find_noun_described(tree: Tree, verb: int) -> None:
    """In "the mayor of Rome who left" Rome did not leave, and in "a film of 1990 that won" no year won."""
    tokens, noun = tree.tokens, tree.tokens[verb].head
    if tokens[verb].relation not in ("acl:relcl", "acl") or noun == ROOT or noun > verb:
        return
    pronoun = tree.child(verb, *SUBJECTS)
    wants_person = pronoun is not None and word_at(tree, pronoun) == "who"
    if tokens[noun].ner not in (_THINGS if wants_person else ("DATE",)) or tokens[noun].upos == "NOUN":
        return
    if not (
        wants_person or tokens[verb].relation == "acl" or word_at(tree, pronoun or -1) in ("which", "that")
    ):
        return
    for _ in range(_STEPS):
        if tokens[noun].relation not in ("nmod", "appos", "nummod") or (noun := tokens[noun].head) == ROOT:
            return
        is_person = tokens[noun].ner == "PERSON" or tree.lemma(noun) in english.PERSON_NOUNS
        if is_person if wants_person else tokens[noun].ner != "DATE":
            tree.move(verb, noun, tokens[verb].relation)
            return
