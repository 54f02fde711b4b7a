"""What the running text tells about each port. Without `Document.text`, all of it is unknown."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import pandas as pd

from verbmotif.learning.features.lexicon import FEMALE, FEMALE_NAMES, MALE, MALE_NAMES, PERSONAL
from verbmotif.learning.pairs import Candidates

_OPENING = {"``", "\N{LEFT DOUBLE QUOTATION MARK}", "\N{LEFT SINGLE QUOTATION MARK}", "«"}
_CLOSING = {"''", "\N{RIGHT DOUBLE QUOTATION MARK}", "»"}
# Also the apostrophe of a plural possessive, so it closes only what its own kind has opened.
_SINGLE = "\N{LEFT SINGLE QUOTATION MARK}", "\N{RIGHT SINGLE QUOTATION MARK}"
# How many tokens after a noun a pronoun hints at the noun's gender.
_REACH = 25
GENDERS = dict.fromkeys(MALE | MALE_NAMES, "Masc") | dict.fromkeys(FEMALE | FEMALE_NAMES, "Fem")
_BEFORE_NO_PERSON = {"in", "at", "the", "on", "into", "near", "from", "a"}
THIRD_PERSON = ("he", "she", "it", "they")


class Context(NamedTuple):
    place: int = -1  # of the head among the document's tokens
    quote: int = 0  # the number of the quotation that the head is in, from 1
    quotes_before: int = 0
    word_before: str = ""
    word_after: str = ""
    before_verb: str = ""
    after_verb: str = ""
    last_word: str = ""  # of the sentence
    complement: str = ""  # the first "to" or "that" soon after the verb, as in "it takes time to"
    heads_before: int = -1  # how often the text has the head, also outside ports
    heads_after: int = -1
    since_head: int = -1  # tokens since it last did
    impersonal: float = -1  # the share of its occurrences after "in", "the" and the like
    name_gender: str = ""  # from a first name or title before it, anywhere in the text
    he_before: int = 0  # with "him" and "his"
    she_before: int = 0
    it_before: int = 0
    they_before: int = 0
    capitals_before: int = 0
    articles_before: int = 0
    then_he: float = -1  # the share of the head's occurrences that this pronoun follows first
    then_she: float = -1
    then_it: float = -1
    then_they: float = -1


def port_contexts(candidates: Candidates) -> pd.DataFrame:
    """A row for each port, with the fields of `Context`."""
    places = candidates.ports[["doc", "verb_sentIdx", "tokIdx", "verb_tokIdx"]].fillna(-1).astype("int64")
    rows: list[Context] = []
    for doc, ports in places.groupby("doc", sort=False):
        text = _Text(candidates.texts.get(doc, ""))
        rows += [text.context(*port[1:]) for port in ports.to_numpy().tolist()]
    return pd.DataFrame(rows or [Context()])[: len(rows)]


class _Text:
    def __init__(self, text: str) -> None:
        sentences = [line.split(" ") for line in text.split("\n")] if text else []
        self.starts = [0, *accumulate(map(len, sentences))]
        self.words = [token.lower() for sentence in sentences for token in sentence]
        self.quotes = list(_quotations(sentences))
        self.quotes_before = list(accumulate(self.quotes, max))
        capitals = (
            place > 0 and token.istitle() and token != "I"
            for sentence in sentences
            for place, token in enumerate(sentence)
        )
        self.capitals = [0, *accumulate(map(int, capitals))]
        self.articles = [0, *accumulate(int(word in ("the", "a", "an")) for word in self.words)]
        self.places: dict[str, list[int]] = defaultdict(list)
        self.followers: dict[str, Counter[str]] = defaultdict(Counter)
        pronoun, pronoun_place = "", 0
        for place in reversed(range(len(self.words))):
            word = self.words[place]
            if pronoun and pronoun_place - place <= _REACH:
                self.followers[word][pronoun] += 1
            if PERSONAL.get(word) in THIRD_PERSON:
                pronoun, pronoun_place = PERSONAL[word], place
        for place, word in enumerate(self.words):
            self.places[_key(word)].append(place)
        self.impersonal = Counter(
            word for before, word in pairwise(self.words) if before in _BEFORE_NO_PERSON
        )
        self.genders = {
            word.lower(): GENDERS[before.lower()]
            for sentence in sentences
            for before, word in pairwise(sentence)
            if before.lower() in GENDERS and before.istitle() and word.istitle()
        }

    def context(self, sentence: int, token: int, verb_token: int) -> Context:
        if not 0 <= sentence < len(self.starts) - 1:
            return Context()
        start, end = self.starts[sentence : sentence + 2]
        place, verb = start + token, start + verb_token
        if not (start <= place < end and start <= verb < end):
            return Context()

        def word(at: int) -> str:
            return self.words[at] if start <= at < end else "|"

        head = self.words[place]
        places = self.places[_key(head)]
        before = bisect_left(places, place)
        following = self.words[verb + 1 : min(verb + 7, end)]
        shares: dict[str, Any] = {
            f"then_{pronoun}": self.followers[head][pronoun] / (len(places) + 1) for pronoun in THIRD_PERSON
        }
        shares |= {f"{pronoun}_before": bisect_left(self.places[pronoun], place) for pronoun in THIRD_PERSON}
        return Context(
            place=place,
            quote=self.quotes[place],
            quotes_before=self.quotes_before[place],
            word_before=word(place - 1),
            word_after=word(place + 1),
            before_verb=word(verb - 1),
            after_verb=word(verb + 1),
            last_word=word(end - 1),
            complement=next((later for later in following if later in ("to", "that", "like", "if")), ""),
            heads_before=before,
            heads_after=len(places) - before - 1,
            since_head=place - places[before - 1] if before else -1,
            impersonal=self.impersonal[head] / len(places),
            name_gender=self.genders.get(head, ""),
            capitals_before=self.capitals[place],
            articles_before=self.articles[place],
            **shares,
        )


def _key(word: str) -> str:
    # In running text, 's is seldom "us".
    return word if word[1:] == "s" and not word.isalpha() else PERSONAL.get(word, word)


def _quotations(sentences: list[list[str]]) -> Iterator[int]:
    """For each token, the number of the quotation that it is in, or 0."""
    count, opener = 0, ""
    for sentence in sentences:
        for place, token in enumerate(sentence):
            # A speech of several paragraphs opens each and closes only the last, so toggling would go astray.
            straight_opens = token == '"' and (place == 0 or (not opener and place < len(sentence) - 1))
            if straight_opens or (token in _OPENING and not (opener and token == _SINGLE[0])):
                count, opener = count + 1, token
            elif token == '"' or token in _CLOSING or (opener, token) == _SINGLE:
                opener = ""
            yield count if opener else 0
