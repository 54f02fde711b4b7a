"""What the running text tells about each port. Without `Document.text`, all of it is unknown."""

from collections.abc import Container
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from verbmotif.learning.features.lexicon import FEMALE, FEMALE_NAMES, MALE, MALE_NAMES, PERSONAL
from verbmotif.learning.pairs import Candidates, Rows

_OPENING = {"``", "\N{LEFT DOUBLE QUOTATION MARK}", "\N{LEFT SINGLE QUOTATION MARK}", "«"}
_CLOSING = {"''", "\N{RIGHT DOUBLE QUOTATION MARK}", "»"}
# Also the apostrophe of a plural possessive, so it closes only what its own kind has opened.
_SINGLE = "\N{LEFT SINGLE QUOTATION MARK}", "\N{RIGHT SINGLE QUOTATION MARK}"
# How many tokens after a noun a pronoun hints at the noun's gender.
_REACH = 25
GENDERS = dict.fromkeys(MALE | MALE_NAMES, "Masc") | dict.fromkeys(FEMALE | FEMALE_NAMES, "Fem")
_BEFORE_NO_PERSON = {"in", "at", "the", "on", "into", "near", "from", "a"}
_COMPLEMENTS = {"to", "that", "like", "if"}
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
    sentence, token, verb = candidates.places.T
    doc, docs = pd.factorize(candidates.ports["doc"].to_numpy())
    text = _Text([candidates.texts.get(number, "") for number in docs.tolist()])
    rows = np.flatnonzero((sentence >= 0) & (sentence < np.diff(text.first_line)[doc]))
    line = text.first_line[doc[rows]] + sentence[rows]
    inside = (np.minimum(token, verb)[rows] >= 0) & (
        np.maximum(token, verb)[rows] < np.diff(text.starts)[line]
    )
    rows, start = rows[inside], text.starts[line[inside]]
    found, contexts = text.contexts(start + token[rows], start + verb[rows]), {}
    for name, unknown in Context._field_defaults.items():
        contexts[name] = np.full(len(doc), unknown, found[name].dtype)
        contexts[name][rows] = found[name]
    return pd.DataFrame(contexts).astype({name: "str" for name in found if found[name].dtype == object})


class _Text:
    """The tokens of all documents, end to end. What depends on a token's form alone is found once for each form."""

    def __init__(self, texts: list[str]) -> None:
        lines = [text.split("\n") if text else [] for text in texts]
        tokens = pc.split_pattern(pa.array(list(chain(*lines)), pa.large_string()), " ")
        encoded = tokens.flatten().dictionary_encode()
        self.first_line = np.array([0, *accumulate(map(len, lines))])
        self.starts = np.asarray(tokens.offsets, np.int64)
        self.line = np.repeat(np.arange(len(tokens)), np.diff(self.starts))
        self.doc = np.repeat(np.arange(len(texts)), np.diff(self.starts[self.first_line]))
        self.forms: list[str] = encoded.dictionary.to_pylist()
        self.form = np.asarray(encoded.indices, np.int64)
        self.lower = [form.lower() for form in self.forms]
        self.words = self._each(self.lower, object)

    def contexts(self, place: Rows, verb: Rows) -> dict[str, NDArray[Any]]:
        line, first = self.line[place], self.starts[self.first_line[self.doc[place]]]
        start, end = self.starts[line], self.starts[line + 1]

        def word(at: Rows) -> NDArray[Any]:
            return np.where((start <= at) & (at < end), self.words.take(at, mode="clip"), "|")

        def before(flags: NDArray[np.bool_]) -> Rows:
            running = np.concatenate([[0], np.cumsum(flags)])
            return np.asarray(running[place] - running[first])

        complement, opens_one = np.full(len(place), "", object), self._among(_COMPLEMENTS)
        for at in (verb + step for step in range(6, 0, -1)):
            complement = np.where((at < end) & opens_one.take(at, mode="clip"), word(at), complement)
        titled, quotes = self._each([form.istitle() for form in self.forms], bool), self._quotations()
        inner = np.diff(self.line, prepend=-1) == 0
        pronouns = {name: self._among({w for w in PERSONAL if PERSONAL[w] == name}) for name in THIRD_PERSON}
        return {
            "place": place - first,
            "quote": quotes[place],
            "quotes_before": pd.Series(quotes).groupby(self.doc).cummax().to_numpy()[place],
            "word_before": word(place - 1),
            "word_after": word(place + 1),
            "before_verb": word(verb - 1),
            "after_verb": word(verb + 1),
            "last_word": word(end - 1),
            "complement": complement,
            "capitals_before": before(inner & titled & ~self._among({"i"})),
            "articles_before": before(self._among({"the", "a", "an"})),
            **{f"{name}_before": before(flags) for name, flags in pronouns.items()},
            **self._of_heads(place, pronouns, np.flatnonzero(inner & titled & np.roll(titled, 1))),
        }

    def _of_heads(
        self, place: Rows, pronouns: dict[str, NDArray[np.bool_]], names: Rows
    ) -> dict[str, NDArray[Any]]:
        """From all occurrences of each head in its document. `names` have a capital, as has the word before."""
        word, key = self._numbered(self.lower), self._numbered(list(map(_key, self.lower)))
        places = pd.Series(np.arange(len(key)))
        before, occurrences = places.groupby(key).cumcount().to_numpy()[place], np.bincount(key)[key[place]]

        def count(flags: NDArray[np.bool_]) -> NDArray[np.float64]:
            return np.asarray(np.bincount(word, flags)[word[place]], np.float64)

        following = (
            places.where(np.any(list(pronouns.values()), axis=0))
            .shift(-1)
            .bfill()
            .fillna(-1)
            .to_numpy(np.int64)
        )
        near = (
            (following >= 0) & (following - places.to_numpy() <= _REACH) & (self.doc[following] == self.doc)
        )
        after_no_person = np.roll(self._among(_BEFORE_NO_PERSON), 1) & (np.diff(self.doc, prepend=-1) == 0)
        genders = np.full(len(word), "", object)
        for at in names[self._among(GENDERS)[names - 1]].tolist():
            genders[word[at]] = GENDERS[self.words[at - 1]]
        return {
            "heads_before": before,
            "heads_after": occurrences - before - 1,
            "since_head": places.groupby(key).diff().fillna(-1).to_numpy(np.int64)[place],
            "impersonal": count(after_no_person) / occurrences,
            "name_gender": genders[word[place]],
            **{
                f"then_{name}": count(near & flags[following]) / (occurrences + 1)
                for name, flags in pronouns.items()
            },
        }

    def _each(self, of_forms: list[Any], kind: type) -> NDArray[Any]:
        return np.array(of_forms, kind)[self.form]

    def _among(self, words: Container[str]) -> NDArray[np.bool_]:
        return self._each([word in words for word in self.lower], bool)

    def _numbered(self, of_forms: list[str]) -> Rows:
        """For each token, a number that only those of its document with the same value have."""
        return np.asarray(
            pd.factorize(self.doc << 32 | pd.factorize(np.array(of_forms, object))[0][self.form])[0]
        )

    def _quotations(self) -> Rows:
        """For each token, the number of the quotation that it is in, or 0."""
        is_mark = self._among({'"', *_OPENING, *_CLOSING, *_SINGLE})
        marks = np.flatnonzero(is_mark | (np.diff(self.doc, prepend=-1) != 0))
        line, numbers, doc = self.line[marks], [], -1
        columns = (
            self.doc[marks],
            self.words[marks],
            marks == self.starts[line],
            marks + 1 == self.starts[line + 1],
        )
        for own, token, first, last in zip(*(column.tolist() for column in columns), strict=True):
            if own != doc:
                doc, count, opener = own, 0, ""
            # A speech of several paragraphs opens each and closes only the last, so toggling would go astray.
            straight_opens = token == '"' and (first or not (opener or last))
            if straight_opens or (token in _OPENING and not (opener and token == _SINGLE[0])):
                count, opener = count + 1, token
            elif token == '"' or token in _CLOSING or (opener, token) == _SINGLE:
                opener = ""
            numbers.append(count if opener else 0)
        return np.repeat(np.array(numbers, np.int64), np.diff(marks, append=len(self.doc)))


def _key(word: str) -> str:
    # In running text, 's is seldom "us".
    return word if word[1:] == "s" and not word.isalpha() else PERSONAL.get(word, word)
