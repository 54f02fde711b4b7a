"""Where a name ends, and which of its words are title, name and suffix."""

from typing import NamedTuple

from verbmotif.graph.names import PARTICLES, TITLES
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.loaders.syntax import english

_NOT_PEOPLE = english.words("NORP GPE ORG LOC DATE FAC EVENT LANGUAGE WORK_OF_ART")
_SHORT_TITLES = english.words("mr mrs dr ms")
_VERSUS = english.words("v vs")
_LONGEST = 12


class NameParts(NamedTuple):
    start: int  # without what only describes its bearer, as in "Texas Governor Ann Lee"
    name: tuple[str, ...]  # in lower case. Empty for an office or a kind, such as "the Prime Minister"
    title: str = ""
    suffix: str = ""


def is_title(text: Text, place: int) -> bool:
    return text.forms[place][:1].isupper() and _bare(text, place) in TITLES


def name_end(text: Text, in_name: list[bool], start: int) -> int:
    stop = start + 1
    while stop < min(len(text), start + _LONGEST) and text.paragraph[stop] == text.paragraph[start]:
        word, before, titled = text.words[stop], text.words[stop - 1], is_title(text, stop - 1)
        if text.sentence[stop] != text.sentence[stop - 1] and not (titled or len(before) < 3):
            break
        bare, capital = _bare(text, stop), text.forms[stop][:1].isupper()
        # Letters after a name are honours, as in "Ann Lee FRS", and "Lee v. Holt" has two names.
        is_honour = text.forms[stop].isupper() and len(bare) > 1 and text.forms[stop - 1][1:].islower()
        if (is_honour and not titled and bare not in words.SUFFIXES) or (bare in _VERSUS and not capital):
            break
        is_word = in_name[stop] or (capital and titled and text.upos[stop] != "PRON" and len(word) > 1)
        is_initial = word == f"{bare[:1]}." and in_name[stop + 1]
        if is_word or (capital and (bare in words.SUFFIXES or is_initial)):
            stop += 1
        elif bare == "i" and not text.relation[stop].startswith("nsubj") and before in words.GIVEN_NAMES:
            return stop + 1
        elif in_name[stop + 1] and (
            word in PARTICLES
            or (word == "-" and text.pos[stop] != ":")
            or (word == "of" and titled and before in words.TITLE_GENDERS)
            or (word == "." and before in _SHORT_TITLES)
            or (word == "," and _bare(text, stop + 1) in ("jr", "sr"))
        ):
            stop += 2
        elif word == '"' == text.word(stop + 2) and in_name[stop + 1] and in_name[stop + 3]:
            stop += 4
        else:
            break
    return stop


def name_parts(text: Text, head: int, start: int, stop: int) -> NameParts | None:
    """None for what cannot be one person."""
    places = [at for at in range(start, stop) if text.forms[at][:1].isalpha() and text.words[at] != "of"]
    suffix = ""
    if len(places) > 1 and _bare(text, places[-1]) in words.SUFFIXES | {"i"}:
        suffix = _bare(text, places.pop()).replace("junior", "jr").replace("senior", "sr")
    if not places:
        return None
    # In "Martin Luther King" and "Mary Bishop Lee", a title's word follows a given name.
    given = next(
        (at for at in places if text.words[at] in words.GIVEN_NAMES and not is_title(text, at)), stop
    )
    titles = [at for at in places[:-1] if is_title(text, at) and text.word(at - 1) not in words.GIVEN_NAMES]
    if _is_noun(text, head, places, has_given=given < places[-1], titles=titles):
        return NameParts(start, ())
    if titles:
        places, start = [at for at in places if at > titles[-1]], titles[-1]
        while start - 1 in titles:
            start -= 1
    else:
        while len(places) > 1 and _only_describes(text, places[0], places[-1]):
            del places[0]
        start = places[0]
        if _is_thing(text, head, places, has_given=given < places[-1]):
            return None
    own = [_bare(text, at) for at in titles if at >= start]
    title = next((word for word in own if word in words.TITLE_GENDERS), own[-1] if own else "")
    name = tuple(_bare(text, at) for at in places if text.words[at] not in PARTICLES)
    return NameParts(start, name or (_bare(text, places[-1]),), title, suffix)


def _bare(text: Text, place: int) -> str:
    return text.word(place).rstrip(".")


def _is_noun(text: Text, head: int, places: list[int], *, has_given: bool, titles: list[int]) -> bool:
    """ "Porter" and "Mr. King" are names, where "the King", "Mother" and "an Italian" may be anybody."""
    last, ner, is_bare = (
        _bare(text, places[-1]),
        text.ner[places[-1]],
        text.child(head, "det", "nmod:poss") < 0,
    )
    if has_given or (titles and _bare(text, titles[-1]) in words.TITLE_GENDERS):
        return False
    if last in words.NOUN_GENDERS or (not is_bare and last in words.NATIONALS):
        return True
    if last not in words.PERSON_NOUNS or (ner == "PERSON" and is_bare):
        return False
    return last in TITLES or not is_bare or len(places) > 1


def _only_describes(text: Text, place: int, last: int) -> bool:
    word = text.words[place]
    is_other = text.ner[last] == "PERSON" and text.ner[place] in _NOT_PEOPLE
    return word in words.EPITHETS or (
        word not in words.GIVEN_NAMES and (word in words.PERSON_NOUNS or is_other)
    )


def _is_thing(text: Text, head: int, places: list[int], *, has_given: bool) -> bool:
    last, after = _bare(text, places[-1]), text.word(places[-1] + 1)
    if last in words.NO_PERSON:
        is_bare = text.child(head, "det", "nmod:poss") < 0
        return not (
            is_bare
            and ((text.ner[places[-1]] == "PERSON" and (has_given or len(places) == 2)) or len(places) == 1)
        )
    if last in english.TIME_NOUNS and (text.ner[head] == "DATE" or after[:1].isdigit()):
        return True
    if text.pos[places[-1]] == "NNPS" and text.word(places[0] - 1) == "the":
        return True
    # "the Lincoln administration"
    modifies = text.relation[head] in ("compound", "amod") and text.head[head] > head and after != "'s"
    if modifies and text.upos[text.head[head]] == "NOUN" and text.words[places[0]] not in words.GIVEN_NAMES:
        return True
    return not has_given and (last in words.NO_NAMES or last.removesuffix("s") in words.NATIONALS)
