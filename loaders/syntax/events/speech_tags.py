"""The speaker after a quotation. In '"Go!" cried the widow', parsers take her for an object."""

from verbmotif.loaders.syntax.english import PERSON_NOUNS, TIME_NOUNS
from verbmotif.loaders.syntax.events.clauses import NOMINAL, word_at
from verbmotif.loaders.syntax.events.verb_classes import SPEECH
from verbmotif.loaders.syntax.labels import AUXILIARIES, SUBJECTS
from verbmotif.loaders.syntax.trees import Tree

_CLOSING = ('"', "'", "''")
_ASIDES = ("said", "says", "reports", "argues", "insists")
_BEFORE_NOUN = ("det", "amod", "compound", "nmod:poss", "nummod", "punct")


def find_speaker(tree: Tree, verb: int) -> None:
    tokens, token = tree.tokens, tree.tokens[verb]
    if token.pos not in ("VBD", "VBZ", "VBN") or not _follows_speech(tree, verb):
        return
    if (speaker := _phrase_after(tree, verb)) is None:
        return
    subject = tree.child(verb, *SUBJECTS)
    if subject is not None and subject < verb:
        # A subject from inside the quotation is somebody spoken to, and one before an aside is the main verb's.
        is_aside = word_at(tree, verb) in _ASIDES and word_at(tree, speaker + 1) == ","
        if token.lemma not in SPEECH or not (is_aside or word_at(tree, verb - 1) in _CLOSING):
            return
        tokens[subject].relation, subject = "dep", None
    if subject is None and token.head == speaker:
        tree.promote(verb, "nsubj", ())
    elif subject is None and not tree.is_above(speaker, verb):
        tree.move(speaker, verb, "nsubj")
    token.pos = "VBD" if token.pos == "VBN" else token.pos
    # "said the widow, smiling"
    for place in range(speaker + 2, min(speaker + 4, len(tokens))):
        opens = word_at(tree, speaker + 1) == "," and tokens[place].pos == "VBG"
        if opens and tokens[place].relation in ("advcl", "dep", "ccomp") and not tree.is_above(place, verb):
            tree.move(place, verb, "advcl")


def _follows_speech(tree: Tree, verb: int) -> bool:
    """The parser may have ended a sentence between the two."""
    token, before = tree.tokens[verb], word_at(tree, verb - 1)
    is_speech = token.lemma in SPEECH
    if before in _CLOSING:
        closes = token.form.islower() and (verb == 1 or word_at(tree, verb - 2)[-1] in ",!?-\N{EM DASH}")
        # Any verb can tag a quotation, as in "smiled Philip", but the quotation may also be its subject's name.
        speaker = _phrase_after(tree, verb) if closes and token.relation != "conj" else None
        found = closes and (is_speech or (speaker is not None and _is_somebody(tree, speaker)))
    elif before in (",", "!", "?", "so"):
        # "But, said the officer, ..."
        speaker = _phrase_after(tree, verb) if is_speech and token.relation in ("root", "parataxis") else None
        found = speaker is not None and word_at(tree, speaker + 1) in (",", ".", ";", "of", "in", "as")
    else:
        found = verb == 0 and is_speech and token.form.islower()
    return found and not tree.has(verb, *AUXILIARIES)


def _is_somebody(tree: Tree, noun: int) -> bool:
    is_named = tree.tokens[noun].upos != "NOUN" or tree.lemma(noun) in PERSON_NOUNS
    return is_named or word_at(tree, noun + 1) in (",", ".", ";")


def _phrase_after(tree: Tree, verb: int) -> int | None:
    """The head of a noun phrase that starts right after the verb, if it can be a subject."""
    tokens, place = tree.tokens, verb + 1
    first = word_at(tree, place)
    if not first[:1].isalpha() or first in ("him", "me", "us", "them", "that", "it", "this"):
        return None
    while tokens[place].head > place and tokens[place].relation in _BEFORE_NOUN:
        place = tokens[place].head
    is_noun = tokens[place].upos in NOMINAL and not tokens[place].pos.startswith("W")
    return place if is_noun and tree.lemma(place) not in TIME_NOUNS else None
