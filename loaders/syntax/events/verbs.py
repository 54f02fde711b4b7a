"""Which words are verbs, and what each is called: whole words, true lemmas and particles."""

from collections.abc import Sequence

from verbmotif.loaders.syntax.english import pairs, words
from verbmotif.loaders.syntax.events.clauses import STATED_MODALITY, word_at
from verbmotif.loaders.syntax.events.spelling import american
from verbmotif.loaders.syntax.events.verb_classes import PREPOSITIONAL
from verbmotif.loaders.syntax.events.verb_lemmas import (
    is_verb,
    lemma_in_lexicon,
    tags_of,
    true_lemma,
    with_first_part,
)
from verbmotif.loaders.syntax.trees import Tree

Spans = Sequence[tuple[int, int]]  # each token's first and last character, if they are known

_VERB_TAGS = words("VB VBD VBG VBN VBP VBZ")
# They are verbs of their own too, but far more often not.
_PAST_TENSES = pairs("lay:lie found:find wound:wind bore:bear")
_ALWAYS_PARTICLES = words("up down out off away back forth aside apart")
_OFTEN_PARTICLES = words("on in over around round about through along")
_PARTICLES = (
    _ALWAYS_PARTICLES | _OFTEN_PARTICLES | words("by across forward together ahead behind upon to under")
)
_MOVING_THE_BACK = words("turn arch straighten bend stiffen rest lean set hurt injure rub pat stroke")
# Other participles after a hyphen are adjectives.
_HYPHENATED = words(
    "court-martial double-cross double-check fine-tune guest-star spoon-feed force-feed peer-review"
)
_STATES = words(
    "interested tired excited surprised amazed pleased delighted disappointed worried concerned scared frightened "
    "confused ashamed embarrassed annoyed bored accustomed inclined supposed acquainted situated astonished "
    "alarmed puzzled impressed obsessed skilled talented renowned famed aged crowded destined depressed shocked "
    "thrilled terrified dismayed"
)
# These are states only before this word: a crime is committed, and a report prepared.
_STATES_BEFORE = {
    "to": words("determined prepared resolved bound related limited engaged"),
    "with": words("satisfied involved"),
    "in": words("involved engaged"),
    "that": words("convinced satisfied"),
}


def settle_verbs(tree: Tree, spans: Spans, *, automatic: bool) -> None:
    """Only our own parser, which is `automatic`, is not believed when it calls a word a verb."""
    for place, token in enumerate(tree.tokens):
        if token.upos != "VERB" or STATED_MODALITY in token.feats:
            continue
        (_mend_lemma if automatic else _check_lemma)(tree, place)
        if token.upos == "VERB":
            _join_hyphenated(tree, place, spans)
        if token.upos == "VERB":
            _mend_her_back(tree, place)
            _mark_particle(tree, place)
            _mark_state(tree, place)
        if token.upos == "VERB" and automatic and _only_looks_like_verb(tree, place):
            token.upos = "X"


def _mend_lemma(tree: Tree, place: int) -> None:
    """A word that is no form of a verb is none, unless it stands as in "to vlog"."""
    token, word = tree.tokens[place], word_at(tree, place)
    lemma = true_lemma(word, token.pos, tree.lemma(place))
    has_helper = tree.has(place, "aux", "mark")
    if word in _PAST_TENSES and not (token.pos == "VB" and (has_helper or not tree.has(place, "nsubj"))):
        lemma = "lay" if word == "lay" and tree.has(place, "obj") else _PAST_TENSES[word]
    is_infinitive = token.pos == "VB" and word.isalpha() and len(word) > 3 and word != "fain"
    if lemma:
        token.lemma = lemma
    elif token.pos in _VERB_TAGS and not (is_infinitive and has_helper):
        token.upos = "X"


def _check_lemma(tree: Tree, place: int) -> None:
    """A file's lemma is only respelled, unless the lexicon knows the word as a form of another verb."""
    token, word, given = tree.tokens[place], word_at(tree, place), tree.lemma(place)
    known = lemma_in_lexicon(word, token.pos, given)
    if known and not tags_of(word, given.rpartition("-")[2]) and "Typo=Yes" not in token.feats:
        token.lemma = true_lemma(word, token.pos, given)
    elif is_verb(given) and "-" not in given:
        token.lemma = american(given)
    else:
        token.lemma = true_lemma(given, "VB", given) or token.lemma


def _only_looks_like_verb(tree: Tree, place: int) -> bool:
    """As in "a winning speech", "wishes respecting her", "took it for granted" and "self-absorbed"."""
    token, before, word = tree.tokens[place], word_at(tree, place - 1), word_at(tree, place)
    if (before, word) in (("for", "granted"), ("must", "needs")) or (
        before in ("a", "an", "the") and token.pos not in ("VBN", "VBD")
    ):
        return True
    if token.pos not in ("VBG", "VBN") or tree.has(place, "aux", "nsubj", "xcomp"):
        return False
    is_unknown = token.pos == "VBN" and (word.startswith("self-") or not _has_known_stem(token.lemma))
    is_adjective = is_unknown and not tree.has(place, "obj", "obl:agent", "obl")
    return (
        is_adjective
        or (word in PREPOSITIONAL and token.relation != "conj")
        or (token.label in ("amod", "compound") and token.head > place)
    )


def _has_known_stem(lemma: str) -> bool:
    return is_verb(lemma) or any(is_verb(lemma[start:]) for start in range(2, min(6, len(lemma) - 2)))


def _join_hyphenated(tree: Tree, verb: int, spans: Spans) -> None:
    """In "fine-tuned it" the two parts are a verb, in "well-known" an adjective, and in "stop-gap" a noun."""
    tokens, token = tree.tokens, tree.tokens[verb]

    def is_joint(place: int) -> bool:
        if not 0 < place < len(tokens) - 1 or word_at(tree, place) != "-":
            return False
        glued = spans[place - 1][1] + 2 == spans[place + 1][0] if spans else tokens[place].pos == "HYPH"
        return glued and tokens[place - 1].form.isalpha() and tokens[place + 1].form.isalpha()

    if is_joint(verb + 1):
        if word_at(tree, verb + 2) not in _PARTICLES or token.relation == "amod":
            token.upos = "X"
    elif is_joint(verb - 1) and "-" not in token.lemma:
        lemma = with_first_part(word_at(tree, verb - 2), token.lemma)
        active = tree.has(verb, "obj") or (tree.has(verb, "nsubj") and not tree.has(verb, "cop"))
        if not (active or is_verb(lemma) or lemma in _HYPHENATED):
            token.upos = "ADJ"
            return
        token.lemma = lemma
        if tokens[verb - 2].head == verb:
            tokens[verb - 2].relation = "compound"


def _mend_her_back(tree: Tree, verb: int) -> None:
    """Only of a woman can parsers read "turned her back" as they read "sent him back"."""
    her, back = verb + 1, verb + 2
    is_phrase = tree.lemma(verb) in _MOVING_THE_BACK and (word_at(tree, her), word_at(tree, back)) == (
        "her",
        "back",
    )
    if is_phrase and tree.tokens[her].head == tree.tokens[back].head == verb:
        tree.move(her, back, "nmod:poss")
        tree.tokens[her].pos = "PRP$"
        tree.tokens[back].relation, tree.tokens[back].upos, tree.tokens[back].pos = "obj", "NOUN", "NN"


def _mark_particle(tree: Tree, verb: int) -> None:
    """Trees call the "back" of "came back" now a particle and now an adverb, which would split its count."""
    tokens, found = tree.tokens, False
    for child in tree.children[verb]:
        token = tokens[child]
        if token.relation not in ("compound:prt", "advmod", "obl"):
            continue
        word, following = word_at(tree, child), word_at(tree, child + 1)
        paired = following == "and" and word_at(tree, child + 2) in _PARTICLES
        if token.relation == "compound:prt":
            token.relation = "advmod" if found or paired or word not in _PARTICLES else token.relation
        elif _stands_alone(tree, verb, child) and not (found or paired or (word, following) == ("out", "of")):
            adjacent = child == verb + 1 or (child == verb + 2 and tokens[verb + 1].relation == "obj")
            token.relation = "compound:prt" if adjacent and tree.lemma(verb) != "be" else token.relation
        found |= token.relation == "compound:prt"


def _stands_alone(tree: Tree, verb: int, place: int) -> bool:
    """Whether a particle's word is no preposition here, as it is in "the thing she asked about"."""
    word, clause = word_at(tree, place), tree.tokens[verb].relation
    if word in _ALWAYS_PARTICLES or word not in _OFTEN_PARTICLES or tree.children[place]:
        return word in _ALWAYS_PARTICLES
    is_plain = clause in ("root", "conj", "advcl") and not (
        tree.is_passive(verb) or tree.has(verb, "obj", "mark")
    )
    return is_plain or tree.tokens[place].label == "advmod"


def _mark_state(tree: Tree, verb: int) -> None:
    """To be "interested in it" is no event, unless the text says by whom."""
    token = tree.tokens[verb]
    word = word_at(tree, verb)
    is_state = word in _STATES or word in _STATES_BEFORE.get(word_at(tree, verb + 1), ())
    if token.pos != "VBN" or not is_state or tree.has(verb, "obj", "obl:agent"):
        return
    if tree.is_passive(verb) or not tree.has(verb, "aux"):
        token.upos = "ADJ"
        for child in (tree.tokens[child] for child in tree.children[verb]):
            child.relation = {"aux:pass": "cop", "nsubj:pass": "nsubj"}.get(child.relation, child.relation)
