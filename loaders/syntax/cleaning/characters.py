"""Characters that stand for others, or for none."""

import re
from unicodedata import normalize

from verbmotif.loaders.syntax.cleaning.edits import Edits

# UTF-8 as Windows-1252 or Latin-1 shows it: the first byte of a Latin letter, a sign or an emoji, and the others.
_MOJIBAKE = re.compile(r"[ÂÃÄÅâïð][^\x00-\x7f]{1,200}")
# Windows-1252 lacks the last byte of a closing quotation mark, so that is often lost.
_LOST_QUOTE = re.compile(r"â€[?\ufffd]?$")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Joiners also hold emoji together.
_INVISIBLE = re.compile(
    "\xad[ \t]*\n[ \t]*|[\xad\u200b\u200e\u200f\u2060\ufeff]+|[\u200c\u200d](?=[\0-\x7f])"
)
_UNSPACED = re.compile(r"""[.!?](?=["\u201c\u201d'\u2019)]{0,2}(?:[A-Z][a-z'\u2019]|[AI] [a-z]))""")
_SENTENCE_END = re.compile(r"""(?:[a-z][a-z]|[A-Z]{2}|[0-9%"\u201d\u2019')])$""")
_ADDRESS = re.compile(r"[/@_=\\]|\w\(|\.\w+\.\w+\.|(?i:www\.|\.(?:com|net|org)\b)")


def mojibake(text: str) -> Edits:
    for found in () if text.isascii() else _MOJIBAKE.finditer(text):
        from ftfy import fix_encoding

        # The letters on both sides tell "Ã©" in a word from two letters of Portuguese.
        (start, stop), run = found.span(), _LOST_QUOTE.sub("â€\x9d", found[0])
        before, after = (
            re.sub("[^ -~]", "", own) for own in (text[start - 1 : start], text[stop : stop + 1])
        )
        fixed = fix_encoding(before + run + after)
        if fixed.startswith(before) and fixed.endswith(after):
            yield start, stop, fixed[len(before) : len(fixed) - len(after)]


def ligatures(text: str) -> Edits:
    for found in () if text.isascii() else _LIGATURE.finditer(text):
        yield *found.span(), normalize("NFKC", found[0])


def invisible(text: str) -> Edits:
    for found in () if text.isascii() else _INVISIBLE.finditer(text):
        yield *found.span(), ""


def missing_spaces(text: str) -> Edits:
    """As in "left.He", but not in "Ph.D" or an address."""
    for found in _UNSPACED.finditer(text):
        stop = found.end()
        before, after = text[max(stop - 80, 0) : stop - 1], text[stop : stop + 80]
        if not _SENTENCE_END.search(before[-2:]) or _ADDRESS.search(
            f"{before.split()[-1]}.{after.split()[0]}"
        ):
            continue
        # A straight mark closes the sentence if one is open in its line.
        is_open = text[max(stop - 2000, 0) : stop].rpartition("\n")[2].count('"') % 2
        stop += after[0] in "\u201d\u2019)" or (after[0] == '"' and (is_open or after[1] == '"'))
        yield stop, stop, " "
