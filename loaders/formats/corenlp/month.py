"""Cut a month of Annotated Gigaword into its documents, so that one that is malformed fails alone."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from verbmotif.loaders import limits
from verbmotif.loaders.formats.detection import XML_COMMENT, XML_START
from verbmotif.loaders.formats.safe_xml import XmlStream
from verbmotif.loaders.reading import ReadReport, Source
from verbmotif.loaders.sources.decoding import checked_blocks, decoded_blocks
from verbmotif.support.errors import InputError

_MAX_TAG = 10_000
_BOUNDARY = re.compile(rf"<(?:(?P<whole>DOC(?:\s[^<>]{{0,{_MAX_TAG}}})?/>)|DOC(?=[\s>])|(?P<end>/DOC\s?>))")
# Months may be joined end to end.
_BETWEEN = re.compile(
    rf"(?:[\s\ufeff]|{XML_COMMENT}|<\?[^>]*>|</?FILE(?:\s[^<>]*)?>)*+", re.DOTALL | re.IGNORECASE
)


def documents_of(source: Source, report: ReadReport) -> Iterator[tuple[int, Iterator[str]]]:
    """The first line and the text of each <DOC>, whose unread rest is skipped."""
    file = source.name
    unclosed = is_document = False
    pieces = _pieces(decoded_blocks(source))
    for (number, line, is_document), group in groupby(pieces, key=itemgetter(0)):
        blocks = checked_blocks(source, map(itemgetter(1), group), line)
        if is_document:
            yield line, blocks
            continue
        for text in report.attempt(_joined, file, line, blocks):
            start = 0
            if not number and (root := XML_START.match(f"{text}<DOC/>")):
                XmlStream(file, iter([f"{text}<DOC/>"]), "DOC")  # It refuses a DOCTYPE with entities.
                start = root.end("prolog")
            if (between := _BETWEEN.match(text, start)) and between.end() < len(text):
                where = line + text.count("\n", 0, between.end())
                report.fail(
                    InputError(file, where, "not well-formed Annotated Gigaword: this is in no <DOC>")
                )
            if tags := re.findall(r"<(/?)FILE\b[^<>]*(?<!/)>", text, re.IGNORECASE):
                unclosed = not tags[-1]
    # A document that is cut short has said so itself.
    if unclosed and not is_document:
        raise InputError(file, line, "not well-formed XML: <FILE> is never closed: is the file cut short?")


def _joined(file: str, line: int, blocks: Iterator[str]) -> str:
    size, held = limits.LimitCounter(limits.XML_ELEMENT_BYTES, file), []
    for block in blocks:
        size.add(len(block), line)
        held.append(block)
    return "".join(held)


def _pieces(blocks: Iterator[str]) -> Iterator[tuple[tuple[int, int, bool], str]]:
    """The text, each piece with its stretch: a number, the first line, and whether it is a document."""
    stretch, line = (0, 1, False), 1
    for text in _whole_tags(blocks):
        cuts = []
        for tag in _BOUNDARY.finditer(text):
            if not tag["end"]:
                cuts.append((tag.start(), True))
            if tag["end"] or tag["whole"]:
                cuts.append((tag.end(), False))
        start = 0
        for end, is_document in cuts:
            yield stretch, text[start:end]
            line += text.count("\n", start, end)
            stretch, start = (stretch[0] + 1, line, is_document), end
        yield stretch, text[start:]
        line += text.count("\n", start)


def _whole_tags(blocks: Iterator[str]) -> Iterator[str]:
    """The same text in blocks that do not end inside a tag."""
    held = ""
    for block in blocks:
        text = held + block
        cut = text.rfind("<", -_MAX_TAG)
        if cut < 0 or ">" in text[cut:]:
            cut = len(text)
        held = text[cut:]
        yield text[:cut]
    yield held
