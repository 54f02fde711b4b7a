"""Where people speak: quotations, and the turns of a transcript."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any

from verbmotif.learning.features.text import Text
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.verb_classes import SPEECH

_OPENING = words("`` ` \N{LEFT DOUBLE QUOTATION MARK} \N{LEFT SINGLE QUOTATION MARK} « „")
_CLOSING = words("\N{RIGHT DOUBLE QUOTATION MARK} »")
_DOUBLE, _SINGLE = words("\" `` ''"), words("' `")
_STOPS = words(". , ! ? ; : -- \N{EM DASH} ... … - ) _")
_OF_SPEECH = words("you your ? ! 'm 'll 're 've am is")
_ELIDED = words("em tis twas twill twould til till cause bout n s im er ere ee un")
_SAYING = words("said says told cried replied thought wrote began") | {
    f"{stem}ed" for verb in SPEECH for stem in (verb.removesuffix("e"), verb + verb[-1])
}
# In tokens. Where paragraphs are not known, nothing else would end a quotation whose mark is missing.
_LONGEST = 700
_SHORT = 8
_LABEL_TOKENS = 5


@dataclass(slots=True)
class Quotation:
    start: int  # its opening mark
    stop: int  # its closing mark, or the token after it if it has none
    depth: int = 1  # 2 inside another
    continues: bool = False  # it is a further paragraph of the one before
    label: int = -1  # of a transcript's turn: where the speaker's name starts. `start` is the colon after it


def find_quotations(text: Text) -> list[Quotation]:
    """In the order in which they open."""
    return sorted(_turns(text) + _quoted(text), key=lambda quotation: quotation.start)


def _quoted(text: Text) -> list[Quotation]:
    found: list[Quotation] = []
    open_now: list[Quotation] = []
    paragraph, guessed = text.paragraph, _guesses(text)
    for place in [place for place, word in enumerate(text.words) if word in _DOUBLE or word in _SINGLE]:
        double, unclosed = text.words[place] in _DOUBLE, None
        if open_now and (
            paragraph[place] != paragraph[open_now[0].start]
            or (not text.has_paragraphs and place - open_now[0].start > _LONGEST)
        ):
            unclosed = open_now[0]
            found += _abandoned(text, open_now, place)
        own = next((q for q in open_now if (text.words[q.start] in _DOUBLE) == double), None)
        opens = guessed[place] if place in guessed else _opens(text, place, own)
        if opens is None or not (opens or own):
            continue
        if own:
            own.stop, unclosed = place, own
            del open_now[open_now.index(own) :]
            found += [own] * (double or not opens)
        if opens:
            goes_on = bool(unclosed and unclosed.stop == place and unclosed.depth == len(open_now) + 1)
            open_now.append(Quotation(place, place, len(open_now) + 1, goes_on))
    return found + _abandoned(text, open_now, len(text))


def _abandoned(text: Text, open_now: list[Quotation], following: int) -> list[Quotation]:
    """Those that end with their paragraph. A single mark was an apostrophe, unless the next paragraph opens alike."""
    if not open_now:
        return []
    stop = first = open_now[0].start
    while stop < min(following, first + _LONGEST) or (stop < following and text.has_paragraphs):
        if text.paragraph[stop] != text.paragraph[first]:
            break
        stop += 1
    kept = [q for q in open_now if text.words[q.start] in _DOUBLE or text.word(stop) == text.words[q.start]]
    for quotation in kept:
        quotation.stop = stop
    open_now.clear()
    return [quotation for quotation in kept if quotation.start < stop]


def _guesses(text: Text) -> dict[int, bool]:
    """Whether each straight double mark opens, in text that has a space around every one.

    Taking turns would go astray at the first speech of two paragraphs, so this is the likeliest reading of them all.
    """
    marks = [place for place, form in enumerate(text.forms) if form == '"']
    if not all(text.gaps[place] for place in marks):
        return {}
    # The best reading that ends outside a quotation, and inside one: its log odds, and its marks from the last back.
    outside: tuple[float, Any] = (0.0, None)
    inside: tuple[float, Any] = (-9.0, None)
    for place, following in pairwise([*marks, len(text)]):
        odds, rest = _opening_odds(text, place), text.words[place + 1 : following]
        spoken = min(sum(word in _OF_SPEECH for word in rest), 4) - min(
            sum(word in _SAYING for word in rest), 2
        )
        opened = max((outside[0], outside[1]), (inside[0] - 2.5, inside[1]), key=itemgetter(0))
        closed = max((inside[0], inside[1]), (outside[0] - 5, outside[1]), key=itemgetter(0))
        inside = opened[0] + odds + 0.7 * spoken - len(rest) / 80, (True, opened[1])
        outside = closed[0], (False, closed[1])
    guessed, path = {}, max(outside, (inside[0] - 2, inside[1]), key=itemgetter(0))[1]
    for place in reversed(marks):
        guessed[place], path = path
    return guessed


def _opening_odds(text: Text, place: int) -> float:
    """By the words on both sides of a mark."""
    before, after = text.word(place - 1), text.word(place + 1)
    if before in (":", '"', "") or (before == "," and text.word(place - 2) in _SAYING):
        return 4
    if after in ('"', ",", ".", ";", ")", ""):
        return -4
    if before in (",", "!", "?", "--") and {*text.words[place + 1 : place + 4]} & _SAYING:
        return -4
    return -1.5 if before in _STOPS and text.forms[place + 1].islower() else 0


def _opens(text: Text, place: int, own: Quotation | None) -> bool | None:
    """Whether a mark opens a quotation or closes one. None for an apostrophe. `own` is the open one of its kind."""
    form, before, after = text.forms[place], text.word(place - 1), text.word(place + 1)
    touches_before = place > 0 and not text.gaps[place]
    touches_after = place + 1 < len(text) and not text.gaps[place + 1]
    if form in _OPENING or form in _CLOSING:
        opens = form in _OPENING
    elif touches_after and (after[:1].isalnum() or not touches_before):
        opens = True
    elif touches_before or form in ("''", "\N{RIGHT SINGLE QUOTATION MARK}"):
        opens = False
    else:
        opens = not own and _opening_odds(text, place) > -2
    if text.words[place] in _DOUBLE:
        return opens
    if opens:
        in_word = touches_before and before[-1:].isalnum()
        elides = after in _ELIDED or after[:1].isdigit() or (text.pos[place] == "POS" and not touches_after)
        return None if in_word or elides or form == "\N{RIGHT SINGLE QUOTATION MARK}" else True
    ends = before[-1:] in _STOPS or before in _STOPS or before in _DOUBLE
    is_short = own and place - own.start < _SHORT and text.pos[place] != "POS"
    return False if ends or is_short or (own and before[-1:] not in "sn") else None


def _turns(text: Text) -> list[Quotation]:
    """A label stands at a line's start, before a colon. "Note:" is none: labels are in capitals, or come again."""
    labels = []
    for colon in (place for place, word in enumerate(text.words) if word == ":"):
        start = next(
            (p for p in range(colon - 1, max(colon - _LABEL_TOKENS, 0) - 1, -1) if "\n" in text.gaps[p]), -1
        )
        forms = text.forms[start:colon] if start >= 0 else []
        if forms and forms[0][0].isupper() and not any(map(str.islower, forms)):
            labels.append((start, colon, " ".join(forms)))
    counts = Counter(label for *_, label in labels)
    labels = [found for found in labels if counts[found[2]] > 1 or found[2].isupper()]
    if len({label for *_, label in labels}) < 2:
        return []
    turns = []
    for (start, colon, _), following in zip(
        labels, [*(start for start, *_ in labels[1:]), len(text)], strict=True
    ):
        stop = following
        # A few such lines in a long text are a quoted exchange, after which the text goes on.
        if following - colon > _LONGEST or following == len(text):
            stop = next(
                (p for p in range(colon + 2, following) if text.paragraph[p] != text.paragraph[p - 1]), stop
            )
        turns.append(Quotation(colon, stop, label=start))
    return turns
