"""What a publisher, a page or a screen has put around the text and into its sentences."""

import re
from collections import Counter
from itertools import islice, pairwise

from verbmotif.loaders.syntax.cleaning.edits import Edits
from verbmotif.loaders.syntax.english import FUNCTION_WORDS
from verbmotif.loaders.syntax.events.verb_lemmas import is_english_word

_GUTENBERG = re.compile(
    r"^[ \t]*(?:(?P<start>\*{3}\s*START OF [^\n]{0,30}PROJECT GUTENBERG(?:[^*]{0,400}\*+|.*)"
    r"|\*END\*? ?THE SMALL PRINT.*)"
    r"|(?:\*{3}\s*)?End of (?:the |this )?(?:copyrighted )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(
    r"\s*(?:Produced by|E-?text prepared by|This e-?(?:text|book) was (?:prepared|produced) by|Transcribed from)"
    r"(?:.+\n){1,10}",
    re.IGNORECASE,
)
_TIME = r"(?:\d{1,2}:)?\d{1,2}:\d\d"
_CUE = re.compile(
    rf"\AWEBVTT.*(?:\n.+)*|\n*+^(?:\d+[ \t]*\n)?{_TIME}[.,]\d+[ \t]*(?:-->|,)[ \t]*{_TIME}[.,]\d+.*(?=\n|$)",
    re.MULTILINE,
)
# A transcript's: on a line of its own, or in brackets at the start of one.
_STAMP = re.compile(rf"\n{_TIME}[ \t]*(?=\n)|\n[\[(]{_TIME}(?:[.,]\d+)?[\])]")
_LINE = re.compile(r"[^\s\f](?:[^\n\f]*[^\s\f])?")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page)\s+)?(?:\d{1,4}(?:\s*(?:of|/)\s*\d+)?|[ivxl]{1,7})[\s\]|)\u2013-]*"
)
_PAGE_MARK = re.compile(r"\[(?:Pg|Page) ?[\divxl]{1,7}\] ?")
# Of a page, so many lines at each end may be its head or its foot.
_MARGIN = 3
_ENDS_SENTENCE = re.compile(r"""[.!?:]["'\u201d\u2019)\]]*$""")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)*")
_SPLIT_WORD = re.compile(r"[-\u2010](?<=[a-zA-Z]{2}.)[ \t]*\n[ \t]*(?=([a-z]+))")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)?")


def gutenberg(text: str) -> Edits:
    """All but what lies between a START line and an END line."""
    if "Gutenberg" not in text and "GUTENBERG" not in text:
        return
    outside, is_first = 0, True
    for found in _GUTENBERG.finditer(text):
        if found["start"]:
            credits = _CREDITS.match(text, found.end())
            if outside >= 0:
                yield outside, (credits or found).end(), "\n\n"
            outside = -1
        elif outside < 0 or is_first:
            outside = found.start()
        is_first = False
    if outside > 0:
        yield outside, len(text), ""


def cues(text: str) -> Edits:
    """A sentence goes on over them."""
    found = list(_CUE.finditer(text)) if re.search(r":\d\d[.,]\d+[ \t]*(?:-->|,\d)", text) else []
    if not found and len(stamps := list(_STAMP.finditer(f"\n{text}"))) > 2 + text.count("\n") / 10:
        yield from ((max(one.start() - 1, 0), one.end() - 1, "\n" * (one[0][1] in "[(")) for one in stamps)
    yield from ((*one.span(), "") for one in found)


def page_breaks(text: str) -> Edits:
    """The numbers beside a form feed, and the lines that come again beside others, but for their digits."""
    if "\f" not in text:
        yield from ((*found.span(), "") for found in _PAGE_MARK.finditer(text))
        return
    pages = [list(_LINE.finditer(text, *page.span())) for page in re.finditer(r"[^\f]+", text)]
    pages = [page for page in pages if page]
    margins = Counter(
        key for page in pages for key in {_undated(line[0]) for line in page[:_MARGIN] + page[-_MARGIN:]}
    )

    def is_furniture(line: re.Match[str]) -> bool:
        # Speech comes again too, in a long book.
        repeats = margins[_undated(line[0])]
        is_prose = bool(_ENDS_SENTENCE.search(line[0])) and not line[0].isupper()
        least = max(3, len(pages) / 3) if is_prose or line[0][0].islower() else 2
        return bool(_PAGE_NUMBER.fullmatch(line[0])) or (repeats >= least and len(line[0]) < 150)

    stop, last = 0, "."
    for page in pages:
        for end in [0] * _MARGIN + [-1] * _MARGIN:
            if page and is_furniture(page[end]):
                del page[end]
        if page:
            is_whole = _ENDS_SENTENCE.search(last) and not page[0][0][0].islower()
            yield stop, page[0].start(), "\n\n" if is_whole else "\n"
            stop, last = page[-1].end(), page[-1][0]
    # A text that is all furniture is none.
    if stop:
        yield stop, len(text), "\n"


def double_spacing(text: str) -> Edits:
    """In a text with a blank line after each, most of which go on with a sentence."""
    gaps = list(islice(_BLANK_LINES.finditer(text.rstrip()), 2000))
    doubled = [gap for gap in gaps if gap[0].count("\n") > 1]
    inside = sum(text[gap.end()].islower() and text[gap.start() - 1] not in ".!?" for gap in doubled)
    if len(doubled) < 0.7 * len(gaps) or inside < max(2, len(doubled) / 3):
        return
    lines = list(_LINE.finditer(text))
    width = sorted(len(line[0]) for line in lines)[len(lines) * 3 // 4]
    # Messages without capitals are a paragraph each.
    if width > 130 or text.islower():
        return
    for line, following in pairwise(lines):
        ends = not following[0][0].islower() and len(line[0]) < 0.75 * width
        ends &= bool(_ENDS_SENTENCE.search(line[0])) or line[0][0].isupper()
        if not ends and text.count("\n", line.end(), following.start()) == 2:
            yield line.end(), following.start(), "\n"


def split_words(text: str) -> Edits:
    """A hyphen stays if the text has it elsewhere, or if it joins two words that make no third."""
    splits = list(_SPLIT_WORD.finditer(text))
    known = Counter(_WORD.findall(text.lower()) if splits else ())
    for found in splits:
        before = re.split("[^a-z-]", text[max(found.start() - 40, 0) : found.start()].lower())[-1]
        first, second = before.rpartition("-")[2], found[1]
        closed, hyphenated = known[first + second], known[f"{first}-{second}"]
        if closed > hyphenated or (not hyphenated and is_english_word(first + second)):
            yield *found.span(), ""
        elif (
            second not in ("and", "or", "to") or "-" in before or text[found.end() + len(second) :][:1] == "-"
        ):
            # "Hangers-on" and "schlock-rock", but "Wash-ington" and "Ash-ton".
            is_word = is_english_word(second) or known[second] > 1
            are_words = is_word and len(first) > 3 and (len(second) > 3 or is_english_word(first))
            are_words &= first + second not in FUNCTION_WORDS
            yield found.start() + bool(hyphenated or are_words or "-" in before), found.end(), ""


def _undated(line: str) -> str:
    return " ".join(re.sub(r"\d+", "", line).split())
