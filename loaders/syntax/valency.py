"""Which of an English verb's dependents are its arguments in Universal Dependencies 2, where parsers differ.

The word lists behind these rules are model-written.
"""

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.labels import AUXILIARIES, SUBJECTS
from verbmotif.loaders.syntax.trees import ROOT, Token, Tree


def mark_agents(tree: Tree, obliques: tuple[str, ...]) -> None:
    """Label the "by" phrases of passives, among the dependents that have one of these relations."""
    tokens = tree.tokens
    if not any(token.relation == "case" and token.form.lower() == "by" for token in tokens):
        return
    passives: set[int] = set()
    for verb in tree.top_down:
        if tokens[verb].upos != "VERB":
            continue
        if tree.is_passive(verb) or _is_bare_passive(tree, verb, passives):
            passives.add(verb)
        for place in tree.children[verb]:
            if tokens[place].relation in obliques and (case := tree.child(place, "case")) is not None:
                by = verb in passives and tokens[case].form.lower() == "by"
                if by or tokens[case].label == "agent":
                    tokens[place].relation = "obl:agent"


def _is_bare_passive(tree: Tree, verb: int, passives: set[int]) -> bool:
    """As in "a man bitten by a dog" and "was seen and bitten by a dog", but not "has come and stood by it"."""
    token = tree.tokens[verb]
    if token.pos != "VBN" or tree.has(verb, "aux", "nsubj"):
        return False
    shares_auxiliary = token.relation == "conj" and tree.tokens[token.head].pos == "VBN"
    return not shares_auxiliary or token.head in passives


def settle_arguments(tree: Tree, verb: int) -> None:
    _mend_voice(tree, verb)
    _share_object(tree, verb)
    _raise_object(tree, verb)
    _free_relative(tree, verb)
    _mark_predicatives(tree, verb)
    _mark_addressee(tree, verb)
    _mark_expletive(tree, verb)
    if _is_stranded_auxiliary(tree, verb):
        tree.tokens[verb].upos = "AUX"


def _is_finite(tree: Tree, head: int) -> bool:
    tokens = tree.tokens
    verbs = [child for child in tree.children[head] if tokens[child].relation in AUXILIARIES]
    return tokens[min([head, *verbs])].pos in english.FINITE_TAGS


def _mend_voice(tree: Tree, verb: int) -> None:
    """Parsers take the "'s" of "she's changed styles" and "she's been saying" for a passive's "is"."""
    tokens = tree.tokens
    auxiliary = tree.child(verb, "aux:pass")
    if auxiliary is None or english.straighten(tokens[auxiliary].form).lower() not in ("'s", "been"):
        return
    lemma = tree.lemma(verb)
    transitive = tree.has(verb, "obj") and lemma not in english.GIVING_VERBS | english.NAMING_VERBS
    if tokens[verb].pos == "VBG" or (tokens[auxiliary].pos == "VBZ" and (transitive or lemma == "get")):
        for child in tree.children[verb]:
            tokens[child].relation = tokens[child].relation.removesuffix(":pass")


def _share_object(tree: Tree, verb: int) -> None:
    """In "bought and read the book", the object depends on the first verb."""
    tokens = tree.tokens
    first = tokens[verb].head
    if tokens[verb].relation != "conj" or first != verb - 2 or first == ROOT or tokens[verb - 1].pos != "CC":
        return
    intransitive = tokens[first].upos != "VERB" or tree.lemma(first) in english.MOTION_VERBS
    if intransitive or tokens[first].pos != tokens[verb].pos or tree.has(first, "obj", "nsubj:pass"):
        return
    if (noun := tree.child(verb, "obj")) is not None and noun > verb:
        tree.move(noun, first, "obj")


def _raise_object(tree: Tree, verb: int) -> None:
    """ "made him go" and "found it hard": the lower subject is the higher verb's object."""
    tokens = tree.tokens
    clause = next(
        (c for c in tree.children[verb] if c > verb and tokens[c].relation in ("ccomp", "xcomp")), None
    )
    if clause is None or (subject := tree.child(clause, *SUBJECTS)) is None or tree.has(verb, "obj", "iobj"):
        return
    opener = tree.child(clause, "mark")
    if (opener is not None and opener < subject) or subject < verb:
        return
    lemma = tree.lemma(verb)
    if lemma in ("let", "make", "help", "want") or (
        not _is_finite(tree, clause) and lemma not in english.NEVER_RAISING_VERBS
    ):
        tree.move(subject, verb, "obj")
        tokens[clause].relation = "xcomp"


def _free_relative(tree: Tree, verb: int) -> None:
    """ "what" heads "what she wrote", as "the thing" does in "the thing that she wrote"."""
    tokens = tree.tokens
    token = tokens[verb]
    word = tree.child(verb, "obj", *SUBJECTS)
    if word is None or word > verb or tree.lemma(word) not in english.FREE_RELATIVES:
        return
    if token.head == ROOT or not _is_finite(tree, verb):
        return
    if token.relation == "ccomp" and verb > token.head:
        if tree.lemma(token.head) in english.QUESTION_VERBS or tokens[token.head].upos != "VERB":
            return
        token.relation = "obj"
    elif token.relation in ("csubj", "csubj:pass", "csubj:outer"):
        token.relation = "n" + token.relation[1:]
    elif (
        token.relation in ("advcl", "acl") and (mark := tree.child(verb, "mark")) is not None and mark < word
    ):
        token.relation, tokens[mark].relation = "obl" if token.relation == "advcl" else "nmod", "case"
    elif not tree.has(verb, "cop"):
        return
    outer = [child for child in tree.children[verb] if child < word]
    for child in outer:
        tokens[child].relation = tokens[child].relation.removesuffix(":outer")
    tree.promote(word, "acl:relcl", outer)


def _mark_predicatives(tree: Tree, verb: int) -> None:
    """The noun is no object in "became a doctor", "called him a liar" and "was named Al"."""
    tokens, lemma = tree.tokens, tree.lemma(verb)
    objects = [
        tokens[child] for child in tree.children[verb] if tokens[child].relation in ("obj", "iobj", "attr")
    ]
    for noun in objects:
        if noun.relation == "attr" or lemma in english.LINKING_VERBS:
            noun.relation = "xcomp"
    if lemma in english.NAMING_VERBS and objects:
        if tree.is_passive(verb):
            objects[-1].relation = "xcomp"
        elif len(objects) == 2:
            objects[0].relation, objects[1].relation = "obj", "xcomp"
    elif [noun.relation for noun in objects] == ["obj", "obj"] and lemma in english.GIVING_VERBS:
        first, second = (child for child in tree.children[verb] if tokens[child].relation == "obj")
        # "the book that she gave him"
        receiver = tokens[first if first > verb else second]
        if _is_person(receiver):
            receiver.relation = "iobj"


def _is_person(noun: Token) -> bool:
    word = (noun.lemma or noun.form).lower()
    return (noun.pos in ("PRP", "NNP") and word != "it") or word in english.PERSON_NOUNS


def _mark_addressee(tree: Tree, verb: int) -> None:
    lemma = tree.lemma(verb)
    if lemma not in english.ADDRESSEE_VERBS or tree.has(verb, "iobj"):
        return
    if (noun := tree.child(verb, "obj")) is None or noun < verb:
        return
    token = tree.tokens[noun]
    if tree.has(verb, "ccomp", "xcomp") or (lemma in english.TELLING_VERBS and _is_person(token)):
        token.relation = "iobj"


def _mark_expletive(tree: Tree, verb: int) -> None:
    """The "it" of "it seems that he left", as a treebank has it. `events.dummy_it` finds those that it leaves."""
    subject = tree.child(verb, *SUBJECTS)
    if subject is None or tree.lemma(subject) != "it":
        return
    lemma = tree.lemma(verb)
    impersonal = lemma in english.IMPERSONAL_VERBS or tree.is_passive(verb)
    clauses = [c for c in tree.children[verb] if c > verb and tree.tokens[c].relation in ("advcl", "xcomp")]
    marks = {tree.lemma(mark) for clause in clauses if (mark := tree.child(clause, "mark")) is not None}
    if (
        (impersonal and tree.has(verb, "ccomp"))
        or lemma in ("rain", "snow")
        or (lemma in ("take", "cost") and "to" in marks)
        or (lemma in ("seem", "look", "sound", "feel") and not marks.isdisjoint(("like", "as")))
    ):
        tree.tokens[subject].relation = "expl"


def _is_stranded_auxiliary(tree: Tree, verb: int) -> bool:
    """ "Yes, he did." """
    token = tree.tokens[verb]
    return (
        tree.lemma(verb) in ("do", "have")
        and token.pos in english.FINITE_TAGS
        and not tree.has(verb, "obj", "xcomp", "ccomp", "compound:prt")
        and token.relation != "acl:relcl"
    )
