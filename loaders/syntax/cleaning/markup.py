"""Marks that are written among the words, and are none."""

import html
import re

from verbmotif.loaders.syntax.cleaning.edits import Edits
from verbmotif.loaders.syntax.english import words

ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
BLOCKS = words(
    "address article aside blockquote body caption center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 "
    "head header hr html li main nav ol p pre section table tbody td tfoot th thead title tr ul"
)
_INLINE = words(
    "a abbr b big br cite code del em font i iframe img ins link mark meta nowiki o:p onlyinclude q ref s small "
    "source span strike strong sub sup templatestyles time tt u wbr"
)
# Attributes have values, so "a <b and c> d" has no tag.
_TAG = re.compile(
    r"<(script|style)\b[^<>]{0,500}>.{0,100000}?</\1\s*>|<!--.{0,5000}?-->|<!doctype[^<>]{0,200}>"
    r"|</?(?P<name>[a-z][a-z1-6:]{0,14})(?:\s+[\w:-]{1,40}\s*=[^<>]{0,2000})?\s*/?>",
    re.IGNORECASE | re.DOTALL,
)
_NOTE = re.compile(
    r"\[(?:(?<!\d, \[)\d{1,3}(?:\s?[,\u2013-]\s?\d{1,3}){0,9}(?!\d*\] \d)|(?:[Nn]ote|[Nn]b|[Ff]n|n|N) ?\d{1,3}"
    r"|(?:[a-z]+ ){1,3}(?:needed|required)|edit|update|(?:who|when|where|which|why|by whom|according to whom)\?"
    r"|(?:(?<=[.,;:!?\])]\[)|(?<=[.,!?][\"\u201d]\[))[A-Za-z*](?=\](?![^\W\d_])))\]"
)
# Raised digits, also as a PDF lowers them. "km²" and "No.10 Downing Street" have none.
_RAISED = re.compile(
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹](?:(?<=[a-z]{4}.)(?<!mile.|inch.|feet.|etre.|eter.)|(?<=[a-z][.,;:\u201d\"].)|(?<=[.,][\u201d\"].))[⁰¹²³⁴⁵⁶⁷⁸⁹]*"
)
_LOWERED = re.compile(r"\.(?<=[a-z]{4}\.)[\u201d\"]?(\d{1,3})(?=\s+[A-Z][a-z]|[ \t]*(?:\n|$))")
_MARKED = r"(?:[^{0}\n]|\n(?![ \t]*\n)){{1,1500}}+(?<!\s)(\1)"
# A star also marks a form that linguists have reconstructed, and a product.
_EMPHASIS = {
    "_": re.compile(rf"(_(?<!\w_))(?!\s){_MARKED.format('_')}(?![^\W_]*+_|\d)"),
    "*": re.compile(rf"(\*(?<![\w*]\*)\*{{0,2}})(?=[^\W\d]){_MARKED.format('*')}(?![\w*]|[\"(]\w)"),
}


def tags(text: str) -> Edits:
    for found in _TAG.finditer(text) if "<" in text else ():
        name = (found["name"] or "span").lower()
        if name in BLOCKS or name in _INLINE:
            yield *found.span(), "\n\n" if name in BLOCKS else "\n" * (name == "br")


def entities(text: str) -> Edits:
    for found in ENTITY.finditer(text):
        yield *found.span(), unescape_entity(found[0])


def unescape_entity(entity: str) -> str:
    """Gigaword writes &AMP; as well as &amp;."""
    plain = html.unescape(entity)
    return plain if len(plain) == 1 else entity


def bracketed_notes(text: str) -> Edits:
    for found in _NOTE.finditer(text):
        start, stop = found.span()
        before, after = text[start - 1 : start], text[stop : stop + 1]
        yield (
            start - (before == " " and not after.isalnum()),
            stop,
            " " * (after.isalnum() and before.strip() != ""),
        )


def raised_notes(text: str) -> Edits:
    spans = [found.span() for found in (() if text.isascii() else _RAISED.finditer(text))]
    for start, stop in sorted(spans + [found.span(1) for found in _LOWERED.finditer(text)]):
        yield start, stop, ""


def emphasis(text: str) -> Edits:
    """_Italics_ and **bold**. A blank such as "Mr. ___" and a name_like_this keep their marks."""
    pairs = (found for sign, marked in _EMPHASIS.items() if sign in text for found in marked.finditer(text))
    for start, stop in sorted(found.span(mark) for found in pairs for mark in (1, 2)):
        yield start, stop, ""
