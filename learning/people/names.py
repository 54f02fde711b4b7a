"""Which names of a document are one person's: "Miss Ann Lee", "Ann" and "Miss Lee", but not "Mrs. Lee"."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from verbmotif.graph.names import FEMALE, MALE, MARRIED, TITLES
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.learning.people.capitals import is_rare
from verbmotif.learning.people.mentions import Mention

_OF_PLACES = ("in", "at", "near", "into", "throughout", "across")
_NER = {"PERSON": 1.0, "PER": 1.0, "O": 0.0, "ORG": -0.4, "GPE": -0.6}
_OTHER_NER = -0.8
# The `personhood` from which a name is a person's with no more evidence, and below which it is never one.
SURE, POSSIBLE = 0.45, -1.0
_FORMAL = MARRIED | words.UNMARRIED | {"mr", "mister", "ms", "signor", "monsieur", "herr", "dr"}
_RANKS = TITLES.keys() - words.TITLE_GENDERS.keys() - {"cousin"}
_UNLIKE_TITLES = [(MARRIED, words.UNMARRIED), (MARRIED | words.UNMARRIED, _RANKS), ({"mr"}, {"master"})]
# So many bearers of one word are compared with a name, which keeps the time linear.
_NAMESAKES = 12


class _Form(NamedTuple):
    title: str
    name: tuple[str, ...]
    suffix: str
    relative: bool  # "his son John" is not the John whom a life is about


@dataclass(slots=True, eq=False)
class Bearer:
    """Whoever or whatever has some names."""

    mentions: list[Mention] = field(default_factory=list)
    forms: list[_Form] = field(default_factory=list)
    sentences: set[int] = field(default_factory=set)
    gender: str = ""  # by a title
    hint: str = ""  # the gender that the given name suggests
    votes: float = 0
    first: int = 0  # the number of its first mention

    @property
    def personhood(self) -> float:
        return self.votes / (len(self.mentions) + 0.5)

    def add(self, other: "Bearer") -> None:
        self.mentions += other.mentions
        self.forms += other.forms
        self.sentences |= other.sentences
        self.gender, self.hint = self.gender or other.gender, self.hint or other.hint
        self.votes += other.votes
        self.first = min(self.first, other.first)

    def has_title(self, titles: Iterable[str]) -> bool:
        return any(form.title in titles for form in self.forms)


def group_names(text: Text, mentions: list[Mention], speakers: set[int]) -> list[Bearer]:
    """The fullest names found the bearers, and each shorter one joins the likeliest. `speakers` are tags' subjects."""
    forms: dict[_Form, Bearer] = {}
    relatives = _relatives(text, mentions)
    _name_characters(text, mentions, speakers)
    for mention in mentions:
        if mention.name:
            form = _Form(mention.title, mention.name, mention.suffix, mention.number in relatives)
            if form not in forms:
                hint = "" if mention.gender else words.GIVEN_NAMES.get(mention.name[0], "")
                hint *= not (mention.title and len(mention.name) == 1)
                forms[form] = Bearer([], [form], set(), mention.gender, hint, 0, mention.number)
            forms[form].mentions.append(mention)
            forms[form].sentences.add(text.sentence[mention.place] * (mention.quotation < 0) - 1)
            forms[form].votes += _vote(text, mention) + 3 * (mention.number in speakers)
    bearers: list[Bearer] = []
    by_word: dict[str, dict[Bearer, None]] = defaultdict(dict)
    opening = next((own for own in forms.values() if own.personhood > 0 and own.first < 3), None)

    def in_order(item: tuple[_Form, Bearer]) -> tuple[object, ...]:
        form, own = item
        surname = form.title in _FORMAL or form.name[0] not in words.GIVEN_NAMES
        return form.relative, len(form.name) == 1, not form.title, surname, -len(form.name), own.first

    for form, own in sorted(forms.items(), key=in_order):
        keys = {_plain(form.name[0]), form.name[-1]}
        namesakes = {bearer: None for key in sorted(keys) for bearer in list(by_word[key])[:_NAMESAKES]}
        fits = {bearer: fit for bearer in namesakes if (fit := _fit(form, own, bearer, opening))}
        if best := max(fits, key=fits.__getitem__, default=None):
            best.add(own)
            opening = best if own is opening else opening
        else:
            bearers.append(best := own)
        for word in (*keys, *form.name):
            by_word[word][best] = None
    for bearer in bearers:
        bearer.mentions.sort(key=lambda mention: mention.number)
    return sorted(bearers, key=lambda bearer: bearer.first)


def _name_characters(text: Text, mentions: list[Mention], speakers: set[int]) -> None:
    """ "The Queen" is a name, if she speaks more than once and the text has no Queen Anne."""
    titles = {
        mention.title
        for mention in mentions
        if mention.name and "of" not in text.words[mention.start : mention.stop]
    }
    nouns = [
        m for m in mentions if m.kind == "noun" and m.determiner == "the" and text.forms[m.stop - 1].istitle()
    ]
    speaking = Counter(mention.head for mention in nouns if mention.number in speakers)
    for mention in nouns:
        if speaking[mention.head] > 1 and mention.head not in titles:
            mention.kind, mention.name = "name", tuple(text.words[mention.start : mention.stop])


def _vote(text: Text, mention: Mention) -> float:
    """How much one mention looks like a person's."""
    if mention.title:
        return 1 if mention.title in ("st", "saint") else 3
    vote = _NER.get(text.ner[mention.stop - 1], _OTHER_NER) + 1.2 * (mention.name[0] in words.GIVEN_NAMES)
    vote -= 1.2 * (text.word(mention.start - 1) in _OF_PLACES and text.word(mention.stop) != "'s")
    vote -= 0.4 * (mention.name[0] not in words.GIVEN_NAMES and not any(map(is_rare, mention.name)))
    vote -= 0.8 * (mention.determiner in ("the", "a"))
    vote += 1.5 * ("who" in text.words[mention.stop : mention.stop + 2]) + 0.5 * mention.vocative
    return vote + 0.4 * (text.relation[mention.place] == "nsubj" and not mention.determiner)


def _relatives(text: Text, mentions: list[Mention]) -> set[int]:
    """The names that are given for "his father", "her daughter" and the like."""
    found = set()
    for mention in mentions:
        if mention.describes >= 0:
            noun, name = sorted((mention, mentions[mention.describes]), key=lambda one: one.kind == "name")
            owner = text.word(text.child(noun.place, "nmod:poss")) or text.word(noun.start - 1)
            alike = (owner, noun.gender) in (("his", MALE), ("her", FEMALE)) or owner == "their"
            if name.name and noun.head in words.KIN and alike and name.quotation < 0:
                found.add(name.number)
    return found


def _plain(word: str) -> str:
    return words.NICKNAMES.get(word, word)


def _alike(one: str, other: str) -> bool:
    return _plain(one) == _plain(other) or one == other[0] or one[0] == other


def _within(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    rest = iter(long)
    return all(any(_alike(word, other) for other in rest) for word in short)


def _fit(form: _Form, own: Bearer, bearer: Bearer, opening: Bearer | None) -> float:
    """How likely a form is one of this bearer's, or 0."""
    if _clash(form, own, bearer) or (form.relative and bearer is opening):
        return 0
    weight = len(bearer.mentions) ** 0.5 * (4 if bearer is opening else 1)
    weight *= 1 if bearer.first < own.first else 0.5
    if any(other[:3] == form[:3] for other in bearer.forms):
        return 100 * weight
    if len(form.name) > 1:
        full = [other.name for other in bearer.forms if len(other.name) > 1]
        nested = [name for name in full if _within(form.name, name) or _within(name, form.name)]
        rival = any(
            name[-1] == form.name[-1] and name not in nested and len(name) == len(form.name) for name in full
        )
        same_end = any(name[-1] == form.name[-1] for name in nested)
        return weight * bool(
            nested and not rival and (same_end or min(own.personhood, bearer.personhood) > 0)
        )
    (word,) = form.name
    if any(other.name == form.name for other in bearer.forms):
        return (
            3
            * weight
            * _suits(form, own, bearer, surname=word not in words.GIVEN_NAMES or bearer.has_title(_FORMAL))
        )
    if bearer.personhood < 0 or (own.personhood < -0.7 and len(own.mentions) > 2 * len(bearer.mentions) + 8):
        return 0
    full = [other.name for other in bearer.forms if len(other.name) > 1 and other.title not in MARRIED]
    if any(other.name[-1] == word for other in bearer.forms):
        # Two people who meet in the narration are two, however alike their names.
        met = len(own.sentences & bearer.sentences - {-1})
        two = met > 1 + 0.08 * min(len(own.sentences), len(bearer.sentences)) and bearer is not opening
        return 0 if two else weight * _suits(form, own, bearer, surname=True)
    if any(_plain(name[0]) == _plain(word) for name in full):
        return weight * (0.5 if form.title in _FORMAL else 1)
    if len(full) < len(bearer.forms) and any(_plain(other.name[0]) == _plain(word) for other in bearer.forms):
        return 0.5 * weight * (not own.hint or own.hint == (bearer.gender or bearer.hint))
    return 0.3 * weight * (bearer is opening and any(word in name for name in full))


def _suits(form: _Form, own: Bearer, bearer: Bearer, *, surname: bool) -> float:
    """Whether a bearer of this word would be called so."""
    gender = bearer.gender or bearer.hint
    if not surname:
        return 1
    if form.title in MARRIED and not bearer.has_title(MARRIED):
        # A daughter has the surname too, so only a woman who is seldom named otherwise is taken for the wife.
        return 0.5 * (gender == FEMALE and len(bearer.mentions) <= 3 + len(own.mentions) / 4)
    if form.title:
        if bearer.has_title([form.title]):
            return 6
        return 0.3 if bearer.has_title(_RANKS | _FORMAL) or (own.gender and gender != own.gender) else 1
    # Where women have titles, a bare surname is a man's.
    if bearer.has_title(MARRIED | words.UNMARRIED | {"lady", "aunt"}) and not own.hint == FEMALE:
        return 0.05 * (len(own.mentions) <= max(2, len(bearer.mentions) / 10) or bearer.first < 3)
    return 0.6 if gender == FEMALE else 1


def _clash(form: _Form, own: Bearer, bearer: Bearer) -> bool:
    one, other = own.gender or own.hint * (len(form.name) > 1), bearer.gender or bearer.hint
    if one and other and one != other:
        return True
    if own.hint and bearer.gender and own.hint != bearer.gender and len(form.name) == 1:
        # "Mrs. John Lee" is not John.
        if all(other.name[-1] != form.name[0] for other in bearer.forms):
            return True
    for titles, others in _UNLIKE_TITLES:
        if (form.title in titles and bearer.has_title(others)) or (
            form.title in others and bearer.has_title(titles)
        ):
            return True
    suffixes = {other.suffix for other in bearer.forms}
    if form.suffix:
        return form.suffix not in suffixes and (len(suffixes - {""}) > 0 or form.suffix in ("jr", "sr"))
    return False
