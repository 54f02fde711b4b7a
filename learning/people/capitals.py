"""Which capitalised words are names. The whole text decides, since a tagger often misses a single one."""

from collections import Counter

from verbmotif.graph.names import TITLES
from verbmotif.learning.features.text import Text
from verbmotif.learning.people.words import GIVEN_NAMES
from verbmotif.loaders.syntax.events.verb_lemmas import is_english_word

_NEVER_NAMES = ("PRON", "DET", "ADP", "CCONJ", "SCONJ", "PART")
_BEFORE_CAPITAL = ('"', "'", "``", ":", "!", "?", ".", "_")


def name_words(text: Text) -> list[bool]:
    """For each token, and False for the two places after the last."""
    capitals = [
        place for place, form in enumerate(text.forms) if form[:1].isupper() and form not in ("I", "I.")
    ]
    lower = Counter(text.words) - Counter(text.words[place] for place in capitals)
    proper = Counter(text.words[place] for place in capitals if text.upos[place] == "PROPN")
    inner = Counter(text.words[p] for p in capitals if text.upos[p] != "PROPN" and not _is_opening(text, p))
    found = [False] * (len(text) + 2)
    for place in capitals:
        word, upos = text.words[place], text.upos[place]
        if upos in _NEVER_NAMES:
            continue
        if not (_is_opening(text, place) or text.forms[place].isupper()):
            is_usual = 3 * proper[word] > inner[word] or (upos == "NOUN" and inner[word] > 2)
            is_likely = text.ner[place] != "NORP" and (word in GIVEN_NAMES or is_rare(word))
            found[place] = upos == "PROPN" or is_usual or is_likely
        elif lower[word] or (proper[word] == 1 and proper[text.word(place + 1)] > 4 and _is_plain(word)):
            found[place] = proper[word] > max(lower[word], 1) and (upos == "PROPN" or proper[word] > 1)
        else:
            is_argument = text.relation[place].startswith(("nsubj", "nmod:poss", "compound"))
            is_given = word in GIVEN_NAMES and (is_argument or is_rare(word))
            is_bare_subject = text.pos[place] == "NN" and text.pos[min(place + 1, len(text) - 1)] == "VBD"
            is_likely = is_rare(word) and (is_argument or upos == "NOUN")
            found[place] = bool(proper[word] or inner[word]) or is_given or is_likely or is_bare_subject
    return found


def _is_plain(word: str) -> bool:
    return word not in GIVEN_NAMES and word.rstrip(".") not in TITLES and is_english_word(word)


def is_rare(word: str) -> bool:
    return word.isalpha() and not is_english_word(word)


def _is_opening(text: Text, place: int) -> bool:
    """Whether any word would have a capital here."""
    return place == text.first[text.sentence[place]] or text.word(place - 1) in _BEFORE_CAPITAL
