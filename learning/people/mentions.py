"""Every mention of one person that a text has, whether or not it is a verb's argument."""

from collections.abc import Iterator
from dataclasses import dataclass

from verbmotif.graph.names import FEMALE, PRONOUN_GENDERS, TITLES
from verbmotif.learning.features.lexicon import PERSONAL
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.learning.people.capitals import name_words
from verbmotif.learning.people.name_parts import is_title, name_end, name_parts
from verbmotif.learning.people.quotations import Quotation
from verbmotif.loaders.syntax import english

SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
PRONOUNS = ("he", "she", "i", "you")
_IN_PHRASE = english.words("det amod compound nmod:poss nummod")
_DEFINITE = english.words("the this that")
_SPEECH_MARKS = english.words("\" ' '' ``")
_CALLING = english.words("my dear dearest old good poor little young oh o you own sweet")
_NAMING = english.words("named called christened nicknamed")
_HONOURS = english.words("majesty highness lordship ladyship grace excellency honour honor worship reverence")


@dataclass(slots=True, eq=False)
class Mention:
    """Unlike the `Mention` of a document, it owes nothing to the annotation."""

    place: int  # of its head
    start: int
    stop: int  # after its head, or after a name's last word
    kind: str  # name, noun, or one of PRONOUNS
    head: str  # in lower case
    gender: str = ""  # as its own words say: a pronoun, a title, or a noun such as "aunt"
    determiner: str = ""  # the, a, or "own" for a possessor
    name: tuple[str, ...] = ()  # in lower case, without title and suffix
    title: str = ""
    suffix: str = ""  # Jr, III
    number: int = 0  # among the document's mentions
    quotation: int = -1  # the innermost that it is in
    vocative: bool = False
    describes: int = -1  # the mention that it is an apposition to, or is said to be


def find_mentions(text: Text, quotations: list[Quotation]) -> tuple[list[Mention], dict[int, int]]:
    """In text order, and the mention that each token stands for. All the words of a name stand for it."""
    mentions, at, quoted = list(_mentions(text)), dict[int, int](), [-1] * len(text)
    for number, quotation in enumerate(quotations):
        quoted[quotation.start : quotation.stop] = [number] * (quotation.stop - quotation.start)
    for number, mention in enumerate(mentions):
        mention.number, mention.quotation = number, quoted[mention.place]
        at |= dict.fromkeys(range(mention.start, mention.stop) if mention.name else [mention.place], number)
    for mention in mentions:
        if mention.kind not in PRONOUNS:
            mention.vocative = mention.quotation >= 0 and _is_called(text, mention)
            other = at.get(_described(text, mention), mention.number)
            if not mention.vocative and other != mention.number and _may_describe(mention, mentions[other]):
                mention.describes = other
    return mentions, at


def _mentions(text: Text) -> Iterator[Mention]:
    stop, in_name = 0, name_words(text)
    for place, word in enumerate(text.words):
        if place < stop:
            continue
        pronoun = "i" if word == "i." else PERSONAL.get(word, "")
        if pronoun in PRONOUNS and (text.upos[place] == "PRON" or word not in ("u", "ya", "y'")):
            if word != "mine" or text.upos[place] == "PRON":
                yield Mention(place, place, place + 1, pronoun, word, PRONOUN_GENDERS.get(pronoun, ""))
        elif (
            word in _HONOURS
            and text.word(place - 1) == "your"
            and (text.forms[place].istitle() or word.endswith("ship"))
        ):
            yield Mention(place, place - 1, place + 1, "you", word, FEMALE * (word == "ladyship"))
        elif in_name[place] or (is_title(text, place) and in_name[place + 1]):
            stop = name_end(text, in_name, place)
            yield from _name(text, place, stop)
        elif text.upos[place] in ("NOUN", "PROPN", "INTJ") and _is_person_noun(
            text, place, before_name=in_name[place + 1]
        ):
            yield _noun(text, place, place)


def _is_person_noun(text: Text, place: int, *, before_name: bool) -> bool:
    word = text.words[place]
    if text.relation[place] == "compound":
        # "actress Ann Lee" tells of her, and "a child seat" of nobody.
        return word in words.PERSON_NOUNS and before_name
    if word in words.PERSON_NOUNS or word in words.ANIMALS:
        return True
    if text.pos[place] != "NN":
        return False
    speaks = text.word(text.head[place] - 1) in _SPEECH_MARKS and text.head[place] < place
    if (speaks and text.relation[place] == "nsubj") or "who" in text.words[place + 1 : place + 3]:
        return True
    return len(word) > 5 and word.endswith(words.PERSON_ENDINGS) and not word.endswith("ness")


def _noun(text: Text, start: int, place: int) -> Mention:
    word = text.words[place].rstrip(".")
    gender = words.NOUN_GENDERS.get(word) or TITLES.get(word, "")
    return _with_phrase(text, Mention(place, start, place + 1, "noun", word, gender))


def _with_phrase(text: Text, mention: Mention) -> Mention:
    for child in text.children.get(mention.place, ()):
        if child < mention.start and (relation := text.relation[child]) in ("det", "nmod:poss"):
            word = text.words[child]
            mention.determiner = "own" if relation != "det" else "the" if word in _DEFINITE else "a"
    if not mention.determiner and text.word(mention.start - 1) == "the":
        mention.determiner = "the"
    return mention


def phrase_start(text: Text, mention: Mention) -> int:
    """With its determiner and adjectives."""
    start = mention.start
    while start > 0 and (text.relation[start - 1] in _IN_PHRASE or text.pos[start - 1] in ("POS", "HYPH")):
        if not start <= text.head[start - 1] < mention.stop and text.pos[start - 1] != "POS":
            break
        start -= 1
    return start


def _name(text: Text, start: int, stop: int) -> Iterator[Mention]:
    head = max(range(start, stop), key=lambda at: (not start <= text.head[at] < stop, at))
    if not (parts := name_parts(text, head, start, stop)):
        return
    if parts.name:
        gender = TITLES.get(parts.title, "")
        mention = Mention(head, parts.start, stop, "name", parts.name[-1], gender, "", *parts[1:])
    else:
        mention = _noun(text, start, stop - 1)
        mention.place = head
    yield _with_phrase(text, mention)


def _is_called(text: Text, mention: Mention) -> bool:
    """Whether it is set off, as in "Come, my dear aunt, sit down"."""
    start = mention.start
    while text.word(start - 1) in _CALLING:
        start -= 1
    before, after = text.word(start - 1), text.word(mention.stop)
    if not (text.is_punctuation(start - 1) and text.is_punctuation(mention.stop)) or after in ("-", "(", "'"):
        return False
    opens, ends = before != "," and before not in ("--", ";", ":"), after != ","
    if opens and ends:
        # A name alone is as often an answer.
        return after == "!" and mention.kind == "name"
    if mention.kind == "noun" and text.word(start) == "my" and start + 1 == mention.start:
        return mention.head in (
            "lord",
            "lady",
            "friend",
            "boy",
            "child",
            "son",
            "girl",
            "lad",
            "man",
            "darling",
        )
    if text.relation[mention.place] == "conj" or text.word(mention.stop + 1) == "who":
        return False
    if text.relation[mention.place] == "appos" and text.word(start - 2) in words.PERSON_NOUNS:
        return False
    return mention.kind == "name" or mention.head in words.PERSON_NOUNS


def _described(text: Text, mention: Mention) -> int:
    """The token that a name or noun tells of, or -1."""
    place = mention.place
    if mention.kind == "noun" and text.relation[place] == "compound":
        return place + 1
    if mention.kind == "name":
        before = text.word(mention.start - 1)
        if before in _NAMING:
            return text.head[mention.start - 1] if text.relation[mention.start - 1] == "acl" else -1
        if before in ("is", "was", "'s") and text.word(mention.start - 2) == "name":
            return text.child(mention.start - 2, "nmod:poss")
        if before in words.PERSON_NOUNS and text.sentence[mention.start - 1] == text.sentence[place]:
            return mention.start - 1 if text.relation[mention.start - 1] != "compound" else -1
    if text.relation[place] == "appos":
        return text.head[place]
    if text.child(place, "cop") >= 0 and text.child(place, "case", "neg") < 0:
        return text.child(place, "nsubj")
    return -1


def _may_describe(mention: Mention, other: Mention) -> bool:
    if mention.gender and other.gender and mention.gender != other.gender:
        return False
    if mention.kind == other.kind == "name" or other.describes == mention.number:
        return False
    return all(
        one.kind != "noun" or one.head in words.PERSON_NOUNS or one.determiner for one in (mention, other)
    )
