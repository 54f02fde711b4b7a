"""Which names of a document are one person's: "Miss Ann Lee", "Ann" and "Miss Lee", but not "Mrs. Lee"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from verbmotif.graph.names import FEMALE, MARRIED, TITLES
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.learning.people.bearers import Bearer, find_forms, meet
from verbmotif.learning.people.mentions import Mention

_ALIAS = re.compile(r"(?:\bknown (?:\w+ )?as|\( born|\bn[eé]e|\balias|(?:stage|pen|ring) name|\bpseudonym)$")
_OF_WOMEN = MARRIED | words.UNMARRIED
_FORMAL = _OF_WOMEN | {"mr", "mister", "ms", "signor", "monsieur", "herr", "dr"}
_RANKS = frozenset(title for title, gender in TITLES.items() if not gender and title != "cousin")
_UNLIKE_TITLES = [
    (MARRIED | {"lady"}, words.UNMARRIED),
    (_OF_WOMEN, _RANKS),
    (frozenset({"mr"}), frozenset({"master"})),
]
# So many bearers of one word are compared with a name, which keeps the time linear.
_NAMESAKES = 12
# In mentions: a name among the first is that of a life's subject, and a name this soon after another goes with it.
_OPENING, _SOON = 3, 25
# A narrator who uses two names in so many sentences each more likely means two people.
_HABIT = 15


def group_names(text: Text, mentions: list[Mention], speakers: set[int]) -> list[Bearer]:
    """The fullest names come first, and each shorter one joins the bearer that it fits best."""
    forms, bearer_of = find_forms(text, mentions, speakers), dict[int, Bearer]()
    by_word: dict[str, dict[Bearer, None]] = defaultdict(dict)
    full = [form.name for own in forms for form in own.forms if len(form.name) > 1]
    given = {name[0] for name in full} - ({name[-1] for name in full} - words.GIVEN_NAMES.keys())
    subject = next((own for own in forms if own.personhood > 0 and own.first < _OPENING), None)
    for own in sorted(forms, key=lambda own: _in_order(own, given)):
        name = own.forms[0].name
        keys = _plain(name[0]), name[-1]
        namesakes = dict.fromkeys(bearer for key in keys for bearer in islice(by_word[key], _NAMESAKES))
        fits = {bearer: fit for bearer in namesakes if (fit := _fit(own, bearer, subject))}
        best = max(fits, key=fits.__getitem__, default=own)
        if best is not own:
            best.add(own)
            subject = best if own is subject else subject
        for word in (*keys, *name):
            by_word[word][best] = None
        bearer_of |= {mention.number: best for mention in own.mentions}
    for first, alias in _aliases(text, mentions):
        one, other = bearer_of[first], bearer_of[alias]
        agree = len({one.gender, other.gender} - {""}) < 2
        if one is not other and agree and one.personhood > 0.3 and other.personhood > -0.5:
            one.add(other)
            bearer_of |= {mention.number: one for mention in other.mentions}
    bearers = sorted(set(bearer_of.values()), key=lambda bearer: bearer.first)
    for bearer in bearers:
        bearer.mentions.sort(key=lambda mention: mention.number)
    return bearers


def _in_order(own: Bearer, given: set[str]) -> tuple[object, ...]:
    """A family shares its surname, so the `given` names first show how much each member is spoken of."""
    (form,) = own.forms
    is_shared = len(form.name) == 1 and (bool(form.title) or form.name[0] not in given)
    is_surname = form.title in _FORMAL or form.name[0] not in words.GIVEN_NAMES
    return (
        form.relative,
        len(form.name) == 1,
        is_shared,
        not form.title,
        is_surname,
        -len(form.name),
        own.first,
    )


def _aliases(text: Text, mentions: list[Mention]) -> Iterator[tuple[int, int]]:
    """The name that opens a sentence, and the next one, if that is given for it: "Ann Lee, known as Mother Ann"."""
    names: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.name and mention.quotation < 0:
            names[text.sentence[mention.place]].append(mention)
    for first, *others in names.values():
        # A place and a date of birth may stand between them.
        for other in others[:3]:
            before = [
                word for word in text.words[max(other.start - 5, first.stop) : other.start] if word != '"'
            ]
            if first.start - text.first[text.sentence[first.place]] < 3 and _ALIAS.search(" ".join(before)):
                yield first.number, other.number


def _fit(own: Bearer, bearer: Bearer, subject: Bearer | None) -> float:
    """How likely the one form of `own` is this bearer's, or 0. Those who are named often and early are likelier."""
    form, is_subject = own.forms[0], bearer is subject
    if _clash(own, bearer) or (form.relative and is_subject):
        return 0
    weight: float = (
        len(bearer.mentions) ** 0.5 * (4 if is_subject else 1) * (1 if bearer.first < own.first else 0.5)
    )
    if any(other[:3] == form[:3] for other in bearer.forms):
        return 100 * weight
    if len(form.name) > 1:
        return weight * _fits_in_full(own, bearer)
    # A full name that comes late and seldom is not that of somebody who has long gone by one word.
    fewest = len(own.mentions) / 20 if own is subject else 1 + (len(own.mentions) > 3)
    if not form.title and bearer.first > own.first + _SOON and len(bearer.mentions) < fewest:
        return 0
    return weight * _fit_of_word(own, bearer, is_subject=is_subject)


def _fits_in_full(own: Bearer, bearer: Bearer) -> bool:
    """ "W. Crane" and "William Crane" lie within "William Ashby Crane", and "William Tell Crane" does not."""
    name, full = own.forms[0].name, [other.name for other in bearer.forms if len(other.name) > 1]
    nested = [other for other in full if _within(name, other) or _within(other, name)]
    if any(other[-1] == name[-1] and len(other) == len(name) and other not in nested for other in full):
        return False
    is_person = min(own.personhood, bearer.personhood) > 0
    return any(other[-1] == name[-1] or is_person for other in nested)


def _fit_of_word(own: Bearer, bearer: Bearer, *, is_subject: bool) -> float:
    title, (word,), *_ = own.forms[0]
    in_use = min(len(own.sentences), len(bearer.sentences)) > _HABIT
    titles = {title, *(other.title for other in bearer.forms if len(other.name) == 1)} - {"st"}
    if in_use and title and "mr" in titles and titles & (_RANKS | {"sir", "lord"}):
        return 0
    if any(other.name == (word,) for other in bearer.forms):
        is_given = word in words.GIVEN_NAMES and not bearer.has_title(_FORMAL)
        return 3 * (1 if is_given else _fit_of_surname(own, bearer, is_subject=is_subject))
    if meet(own.sentences, bearer.sentences) and not is_subject:
        return 0
    # A town may be called after a person.
    if bearer.personhood < 0 or (own.personhood < -0.7 and len(own.mentions) > 2 * len(bearer.mentions) + 8):
        return 0
    if any(other.name[-1] == word for other in bearer.forms):
        return _fit_of_surname(own, bearer, is_subject=is_subject) * (0.1 if title and in_use else 1)
    if in_use and not any(word in other.name for other in bearer.forms):
        return 0
    givers = [other for other in bearer.forms if _plain(other.name[0]) == _plain(word)]
    if any(len(other.name) > 1 and other.title not in MARRIED for other in givers):
        return 0.5 if title in _FORMAL else 1
    if givers:
        return 0.5 * (own.hint in ("", bearer.gender or bearer.hint))
    return 0.3 * (is_subject and any(word in other.name for other in bearer.forms))


def _fit_of_surname(own: Bearer, bearer: Bearer, *, is_subject: bool) -> float:
    """Whether one who has this surname would be called so."""
    title, gender = own.forms[0].title, bearer.gender or bearer.hint
    if title and bearer.has_title([title]):
        return 6
    if title in MARRIED and not bearer.has_title(MARRIED):
        # A daughter has the surname too, so only a woman who is seldom named otherwise is taken for the wife.
        most = 3 * (bearer.first < own.first) + len(own.mentions) / 4
        return 0.5 * (gender == FEMALE and len(bearer.mentions) <= most)
    if title:
        return 0.3 if bearer.has_title(_RANKS | _FORMAL) or own.gender not in ("", gender) else 1
    if is_subject and min(bearer.mentions, key=lambda mention: mention.number).title not in _OF_WOMEN:
        return 1
    # Where women have titles, a bare surname is a man's.
    if bearer.has_title(_OF_WOMEN | {"lady", "aunt"}) and own.hint != FEMALE:
        return 0.05 * (len(own.mentions) <= max(2, len(bearer.mentions) / 10) or is_subject)
    return 0.6 if gender == FEMALE else 1


def _clash(own: Bearer, bearer: Bearer) -> bool:
    form = own.forms[0]
    # A single word that looks like a man's name may be a woman's surname.
    is_surname = len(form.name) == 1 and any(other.name[-1] == form.name[0] for other in bearer.forms)
    if len({own.gender or own.hint * (not is_surname), bearer.gender or bearer.hint} - {""}) > 1:
        return True
    for one, other in _UNLIKE_TITLES:
        if (form.title in one and bearer.has_title(other)) or (form.title in other and bearer.has_title(one)):
            return True
    suffixes = {other.suffix for other in bearer.forms} - {""}
    return (
        bool(form.suffix) and form.suffix not in suffixes and (bool(suffixes) or form.suffix in ("jr", "sr"))
    )


def _plain(word: str) -> str:
    return words.NICKNAMES.get(word, word)


def _within(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whether the words of one name come in the other in their order, perhaps as initials or nicknames."""
    rest = iter(long)
    return all(any(_plain(a) == _plain(b) or a == b[:1] or a[:1] == b for b in rest) for a in short)
