"""Every mention of one person that a text has, whether or not it is a verb's argument."""

from collections.abc import Iterator
from dataclasses import dataclass

from verbmotif.graph.names import PARTICLES, TITLES
from verbmotif.learning.features.lexicon import PERSONAL
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.learning.people.capitals import name_words
from verbmotif.learning.people.quotations import Quotation
from verbmotif.loaders.syntax import english

SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
PRONOUNS = ("he", "she", "i", "you")
_IN_PHRASE = english.words("det amod compound nmod:poss nummod")
_DEFINITE = english.words("the this that")
_SPEECH_MARKS = english.words("\" ' '' ``")
_NOT_PEOPLE = english.words("NORP GPE ORG LOC DATE FAC EVENT LANGUAGE WORK_OF_ART")
_CALLING = english.words("my dear dearest old good poor little young oh o you own sweet")
_NAMING = english.words("named called christened nicknamed")
_LONGEST_NAME = 12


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
    mentions, at, quoted = list(_mentions(text)), {}, [-1] * len(text)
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
                yield Mention(place, place, place + 1, pronoun, word, words.PRONOUN_GENDERS.get(pronoun, ""))
        elif in_name[place] or (_is_title(text, place) and in_name[place + 1]):
            stop = _name_end(text, in_name, place)
            yield from _name(text, place, stop)
        elif text.upos[place] in ("NOUN", "PROPN", "INTJ") and _is_person_noun(
            text, place, before_name=in_name[place + 1]
        ):
            yield _noun(text, place, place)


def _is_title(text: Text, place: int) -> bool:
    return text.forms[place][0].isupper() and text.words[place].rstrip(".") in TITLES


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
    gender = words.NOUN_GENDERS.get(word) or words.TITLE_GENDERS.get(word, "") * (word != "count")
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


def _name_end(text: Text, in_name: list[bool], start: int) -> int:
    stop = start + 1
    while stop < min(len(text), start + _LONGEST_NAME) and text.paragraph[stop] == text.paragraph[start]:
        word, titled = text.words[stop], _is_title(text, stop - 1)
        if text.sentence[stop] != text.sentence[stop - 1] and not (titled or len(text.words[stop - 1]) < 3):
            break
        bare, capital = word.rstrip("."), text.forms[stop][0].isupper()
        is_word = in_name[stop] or (capital and titled and text.upos[stop] != "PRON" and len(word) > 1)
        if is_word or (
            capital and (bare in words.SUFFIXES or (word == f"{bare[:1]}." and in_name[stop + 1]))
        ):
            stop += 1
        elif (
            bare == "i" and text.relation[stop] not in SUBJECTS and text.words[stop - 1] in words.GIVEN_NAMES
        ):
            return stop + 1
        elif in_name[stop + 1] and (
            word in PARTICLES
            or (word == "-" and text.pos[stop] != ":")
            or (word == "of" and titled and text.words[stop - 1] in words.TITLE_GENDERS)
            or (word == "." and text.words[stop - 1] in ("mr", "mrs", "dr", "ms"))
            or (word == "," and text.words[stop + 1].rstrip(".") in ("jr", "sr"))
        ):
            stop += 2
        elif word == '"' == text.word(stop + 2) and stop + 3 < len(text) and in_name[stop + 3]:
            stop += 4
        else:
            break
    return stop


def _name(text: Text, start: int, stop: int) -> Iterator[Mention]:
    """Nothing, for what cannot be one person's name."""
    place = max(range(start, stop), key=lambda at: (not start <= text.head[at] < stop, at))
    places = [at for at in range(start, stop) if text.forms[at][0].isalpha() and text.words[at] != "of"]
    suffix = ""
    if len(places) > 1 and (
        text.words[places[-1]].rstrip(".") in words.SUFFIXES or text.words[stop - 1] in ("i", "i.")
    ):
        suffix = text.words[places.pop()].rstrip(".").replace("junior", "jr").replace("senior", "sr")
    last = text.words[places[-1]].rstrip(".")
    given = any(text.words[at] in words.GIVEN_NAMES for at in places[:-1])
    titles = [
        at
        for at in places[:-1]
        if _is_title(text, at) and not (given and text.word(at - 1) in words.GIVEN_NAMES)
    ]
    is_person, is_bare = text.ner[places[-1]] == "PERSON", text.child(place, "det", "nmod:poss") < 0
    # "Porter" and "Mr. King" are names, where "the King" and "Mother" may be anybody.
    is_surname = given or (is_person and is_bare and last not in words.NOUN_GENDERS)
    is_surname |= bool(titles) and text.words[titles[-1]].rstrip(".") in words.TITLE_GENDERS
    if (
        last in words.PERSON_NOUNS
        and not is_surname
        and (last in TITLES or last in words.NOUN_GENDERS or not is_bare or len(places) > 1)
    ):
        noun = _noun(text, start, places[-1])
        noun.place, noun.stop = place, stop
        yield _with_phrase(text, noun)
        return
    if titles:
        places = [at for at in places if at > titles[-1]]
        start = titles[-1]
        while start - 1 in titles:
            start -= 1
    else:
        while len(places) > 1 and (
            text.words[places[0]] in words.EPITHETS
            or (
                text.words[places[0]] in words.PERSON_NOUNS and text.words[places[0]] not in words.GIVEN_NAMES
            )
            or (
                is_person
                and text.ner[places[0]] in _NOT_PEOPLE
                and text.words[places[0]] not in words.GIVEN_NAMES
            )
        ):
            start = places[1]
            del places[0]
        is_thing = last in words.NO_PERSON and not (is_bare and (is_person or len(places) == 1))
        is_date = last in english.TIME_NOUNS and (text.ner[place] == "DATE" or text.word(stop)[:1].isdigit())
        if (
            is_thing
            or is_date
            or (last in words.NO_NAMES and not given)
            or (text.pos[places[-1]] == "NNPS" and text.word(start - 1) == "the")
        ):
            return
    own = [text.words[at].rstrip(".") for at in titles if at >= start]
    title = next((word for word in own if word in words.TITLE_GENDERS), own[-1] if own else "")
    name = tuple(text.words[at].rstrip(".") for at in places if text.words[at] not in PARTICLES) or (last,)
    if text.relation[place] in ("compound", "amod") and not title and text.word(stop) != "'s":
        # "the Lincoln administration"
        if (
            text.head[place] >= stop
            and text.upos[text.head[place]] == "NOUN"
            and name[0] not in words.GIVEN_NAMES
        ):
            return
    mention = Mention(
        place, start, stop, "name", last, words.TITLE_GENDERS.get(title, ""), "", name, title, suffix
    )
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
