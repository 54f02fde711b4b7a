"""Ordinary case for text in capitals, in which a parser takes every word for a name."""

import calendar
import re

from verbmotif.graph.names import TITLES
from verbmotif.loaders.syntax.cleaning.edits import Edits
from verbmotif.loaders.syntax.english import FUNCTION_WORDS, words
from verbmotif.loaders.syntax.events.verb_lemmas import is_english_word

_RUN = re.compile(r"[A-Z][^a-z]{20,}")
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019][A-Z]{1,2}\b)?")
# A heading is shorter, or is no sentence.
_SENTENCE = re.compile(r"(?:\b[A-Z'\u2019]+,?(?: +|\n)){7}[A-Z]+[.!?]")
_CLITIC = re.compile(r"N['\u2019]T$|['\u2019][A-Z]*$")
_DATES = words("monday tuesday wednesday thursday friday saturday sunday") | {
    month.lower() for month in calendar.month_name
}
_BEFORE_MONTH = words("in on of since until by from last next early late")
_SHORT_TITLES = words("mr mrs ms dr st")


def capitals(text: str) -> Edits:
    """A text that is all in capitals, or a sentence of eight words or more. A word that no lexicon has is a name."""
    for run in _RUN.finditer(text):
        if _SENTENCE.search(run[0]) or (len(run[0]) > 0.8 * len(text) and run[0].count(" ") > 2):
            yield from _recased(text, *run.span())


def _recased(text: str, start: int, stop: int) -> Edits:
    previous, end = "", max(start - 4, 0)
    for found in _WORD.finditer(text, start, stop):
        word, gap = found[0], text[end : found.start()]
        if text[found.end() : found.end() + 1].islower() or text[found.start() - 1 : found.start()].islower():
            continue
        stem = _CLITIC.sub("", word).lower()
        follows_title = previous in _SHORT_TITLES and gap.strip() in ("", ".")
        opens = not found.start() or (re.search(r'[.!?:]|\n\s*\n|\s["\u201c]$', gap) and len(previous) != 1)
        is_date = stem in _DATES and (stem not in ("may", "march") or previous in _BEFORE_MONTH)
        is_name = (
            follows_title
            or is_date
            or stem in _SHORT_TITLES
            or not (stem in FUNCTION_WORDS or is_english_word(stem))
        )
        if is_name and not re.search("[aeiouy]", stem) and stem not in TITLES:
            pass  # BBC
        elif (
            opens or is_name or stem == "i" or (len(stem) == 1 and text[found.end() : found.end() + 1] == ".")
        ):
            yield *found.span(), word.capitalize()
        else:
            yield *found.span(), word.lower()
        previous, end = stem, found.end()
