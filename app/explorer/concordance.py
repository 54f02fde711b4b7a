"""An occurrence as a line of a concordance: its verbs in columns of their own, and the words around them."""

from itertools import pairwise
from typing import Any

Token = dict[str, Any]  # as `find_motif` gives it

_GAP: Token = {"text": "…", "verb": None, "link": None, "gap": True}
# About how many characters fit before, between and after so many aligned verbs.
_ROOM = {1: (54, 0, 54), 2: (25, 43, 21), 3: (16, 23, 12)}


def aligned_verbs(verbs: int) -> int:
    """Of a long thread, only the first and the last."""
    return verbs if verbs in _ROOM else 2


def cells(tokens: list[Token], verbs: int) -> list[list[Token]]:
    """Words and verbs by turns. No verb and no linked word is ever cut."""
    columns = aligned_verbs(verbs)
    places = [place for place, token in enumerate(tokens) if token["verb"]]
    places = places if len(places) <= columns else [places[0], places[-1]]
    before, between, after = _ROOM[columns]
    row = [_shortened(tokens[: places[0]], before, start=False, end=True)]
    for place, following in pairwise(places):
        row += [[tokens[place]], _shortened(tokens[place + 1 : following], between, start=True, end=True)]
    # Two verbs of a file from elsewhere may claim one token.
    row += [[], []] * (columns - len(places))
    return [*row, [tokens[places[-1]]], _shortened(tokens[places[-1] + 1 :], after, start=True, end=False)]


def _shortened(tokens: list[Token], room: int, *, start: bool, end: bool) -> list[Token]:
    """The marked words, and as many as fit of those nearest to them and to the verbs at the `start` and `end`."""
    marked = [place for place, token in enumerate(tokens) if token["verb"] or token["link"]]
    verbs = [-1] * start + [len(tokens)] * end

    def distance(place: int) -> int:
        return min([abs(place - verb) for verb in verbs] + [3 * abs(place - mark) for mark in marked])

    kept: set[int] = set()
    for place in sorted(range(len(tokens)), key=distance):
        room -= len(tokens[place]["text"]) + 1 + (place in marked) + len(tokens[place].get("name", "")[:24])
        if room < 0 and distance(place) > 0 and kept:
            break
        kept.add(place)
    shown: list[Token] = []
    for place, token in enumerate(tokens):
        token = token if place in kept else _GAP
        if not (token["gap"] and shown and shown[-1]["gap"]):
            shown.append(token)
    # That a line goes on to the left and right needs no sign.
    outer = {0} if not start else {len(shown) - 1} if not end else set()
    return [token for place, token in enumerate(shown) if not (token["gap"] and place in outer)]
