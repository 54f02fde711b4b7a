"""Each form of a name in a document, and what its mentions tell of whoever bears it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from verbmotif.graph.names import FEMALE, MALE
from verbmotif.learning.features.text import Text
from verbmotif.learning.people import words
from verbmotif.learning.people.capitals import is_rare
from verbmotif.learning.people.mentions import Mention

# The `personhood` from which a name is a person's with no more evidence, and below which it is never one.
SURE, POSSIBLE = 0.45, -1.0
_OF_PLACES = ("in", "at", "near", "into", "throughout", "across")
_NER = {"PERSON": 1.0, "PER": 1.0, "O": 0.0, "ORG": -0.4, "GPE": -0.6}
_OTHER_NER = -0.8


class Form(NamedTuple):
    title: str
    name: tuple[str, ...]
    suffix: str
    relative: bool  # "his son John" is not the John whom a life is about


@dataclass(slots=True, eq=False)
class Bearer:
    """Whoever or whatever has some names."""

    forms: list[Form]
    first: int  # the number of its first mention
    gender: str  # by a title, or by many pronouns
    hint: str  # the gender that the given name suggests
    mentions: list[Mention] = field(default_factory=list)
    sentences: set[int] = field(default_factory=set)  # of the narration
    votes: float = 0
    telling: int = 0  # mentions in which it marries, say, or is called a poet

    @property
    def personhood(self) -> float:
        """Taggers often mistype a name throughout, so a few telling mentions outweigh many."""
        count = len(self.mentions)
        return self.votes / (count + 0.5) + 0.7 * min(self.telling, 2, 8 * self.telling / count)

    def add(self, other: "Bearer") -> None:
        self.forms += other.forms
        self.first = min(self.first, other.first)
        self.gender, self.hint = self.gender or other.gender, self.hint or other.hint
        self.mentions += other.mentions
        self.sentences |= other.sentences
        self.votes += other.votes
        self.telling += other.telling

    def has_title(self, titles: Collection[str]) -> bool:
        return any(form.title in titles for form in self.forms)


def meet(one: set[int], other: set[int]) -> bool:
    """Whether two names share so many sentences of the narration that they are two people's, however alike."""
    return len(one & other) > 1.5 + 0.03 * min(len(one), len(other))


def find_forms(text: Text, mentions: list[Mention], speakers: set[int]) -> list[Bearer]:
    """A bearer for each form, in text order. `speakers` are the subjects of speech tags."""
    forms, nouns = dict[Form, Bearer](), dict[int, Mention]()
    for mention in mentions:
        if mention.describes >= 0:
            nouns[mention.number], nouns[mention.describes] = mentions[mention.describes], mention
    for mention in mentions:
        if not mention.name:
            continue
        noun = nouns.get(mention.number)
        form = Form(mention.title, mention.name, mention.suffix, bool(noun and _is_relative(text, noun)))
        if form not in forms:
            is_surname = mention.gender or (mention.title and len(mention.name) == 1)
            hint = "" if is_surname else words.GIVEN_NAMES.get(mention.name[0], "")
            forms[form] = Bearer([form], mention.number, mention.gender, hint)
        bearer = forms[form]
        bearer.mentions.append(mention)
        bearer.sentences.update([text.sentence[mention.place]] * (mention.quotation < 0))
        bearer.votes += _vote(text, mention) + 3 * (mention.number in speakers)
        bearer.telling += bool(noun and noun.head in words.PERSON_NOUNS) or _lives(text, mention)
    for bearer in forms.values():
        if not bearer.gender and (gender := _pronouns_gender(text, mentions, bearer)):
            bearer.gender = bearer.hint = gender
    return list(forms.values())


def _pronouns_gender(text: Text, mentions: list[Mention], bearer: Bearer) -> str:
    """Of a name that is often a subject, as in "Holt shook her head": that is not Mr. Holt."""
    genders = Counter(
        after.gender
        for name in bearer.mentions
        for after in mentions[name.number + 1 : name.number + 2]
        if after.kind in ("he", "she")
        and text.relation[name.place] == "nsubj"
        and text.relation[after.place] == "nmod:poss"
        and text.sentence[after.place] == text.sentence[name.place]
    )
    return next((one for one, count in genders.items() if count >= max(5, 0.8 * genders.total())), "")


def _vote(text: Text, mention: Mention) -> float:
    """How much one mention looks like a person's."""
    if mention.title:
        return 1 if mention.title in ("st", "saint") else 3
    is_given = mention.name[0] in words.GIVEN_NAMES
    vote = _NER.get(text.ner[mention.stop - 1], _OTHER_NER) + 1.2 * is_given
    vote -= 1.2 * (text.word(mention.start - 1) in _OF_PLACES and text.word(mention.stop) != "'s")
    vote -= 0.4 * (not is_given and not any(map(is_rare, mention.name)))
    vote -= 0.8 * (mention.determiner in ("the", "a"))
    vote += 1.5 * ("who" in text.words[mention.stop : mention.stop + 2]) + 0.5 * mention.vocative
    return vote + 0.4 * (text.relation[mention.place] == "nsubj" and not mention.determiner)


def _lives(text: Text, mention: Mention) -> bool:
    """Whether it has an initial, or does or owns what only people do."""
    if len(mention.name) > 1 and min(map(len, mention.name[:-1])) == 1:
        return True
    governor, relation = text.word(text.head[mention.place]), text.relation[mention.place]
    if relation == "nmod:poss":
        return governor in words.KIN
    return relation.startswith("nsubj") and governor in words.OF_PEOPLE and not mention.determiner


def _is_relative(text: Text, noun: Mention) -> bool:
    """One who may share the owner's name, as "his father" and "her daughter" may."""
    owner = text.word(text.child(noun.place, "nmod:poss")) or text.word(noun.start - 1)
    alike = (owner, noun.gender) in (("his", MALE), ("her", FEMALE)) or owner == "their"
    return alike and noun.head in words.KIN and noun.quotation < 0
