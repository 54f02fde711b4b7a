"""Read ACE 2004 and 2005: entities from X.apf.xml, over the text of X.sgm.

The APF's offsets are checked against the text that it quotes. Only generated files have tested this reader.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats.raw_text import TAG, unescaped
from verbmotif.loaders.formats.safe_xml import Element, XmlStream
from verbmotif.loaders.reading import FileId, ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import decode, read_blocks
from verbmotif.loaders.syntax.cleaning.markup import ENTITY, unescape_entity
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.coreference import TokenOffsets, check_nesting
from verbmotif.loaders.syntax.language import require_english
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.trees import ROOT, ParsedDocument, Span
from verbmotif.support.errors import InputError

_HEADER_FIELDS = {"DOCID", "DOCNO", "DOCTYPE", "DATETIME", "DATE_TIME", "ENDTIME", "END_TIME", "POSTDATE"}
# A head is a word or a name. Comparing any longer stretch for each mention could take hours.
_MAX_UNQUOTED = 1000


class _Characters(NamedTuple):
    first: int
    last: int
    text: str


class _Mention(NamedTuple):
    line: int | None
    entity: str
    sem_class: str
    extent: _Characters
    head: _Characters


def read_ace(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    """`source` is the APF file, which stands for the pair."""
    stem = re.sub(r"\.apf$", "", source.stem, flags=re.IGNORECASE)
    xml, found = XmlStream(source.name, read_blocks(source), "document"), False
    for element in xml.find("document", xml.root):
        found, line = True, xml.line(element)
        if (sgm := source.sibling(f"{stem}.sgm")) is None:
            raise InputError(source.name, line, f"its text, {stem}.sgm, is not in the same folder")
        with xml.document(element):
            mentions = _mentions(xml, element)
        text = _fitting_text(source.name, decode(f"{source.name}: {stem}.sgm", sgm, options), mentions)
        doc_id = element.get("DOCID", "").strip() or FileId(source.folder + stem)
        parsed = ParsedDocument(doc_id, line, annotated=True, genre=xml.root.get("SOURCE", "").strip())
        yield _document(source.name, parsed, text, mentions, options, report)
    xml.finish()
    if not found:
        raise InputError(source.name, 1, "not an ACE APF file: it has no <document>")


def _mentions(xml: XmlStream, document: Element) -> list[_Mention]:
    mentions = []
    for number, entity in enumerate(xml.find("entity", document)):
        for mention in map(xml.whole, xml.find("entity_mention", entity)):
            line, extent, head = (
                xml.line(mention),
                mention.find("extent/charseq"),
                mention.find("head/charseq"),
            )
            if extent is None:
                raise InputError(xml.file, line, "an <entity_mention> has no <extent><charseq>")
            spans = _characters(xml, extent), _characters(xml, extent if head is None else head)
            mentions.append(_Mention(line, str(number), entity.get("TYPE", "").strip(), *spans))
            limits.MENTIONS.check(len(mentions), xml.file, line)
    return mentions


def _characters(xml: XmlStream, charseq: Element) -> _Characters:
    first, last = (xml.number(charseq, name, charseq.get(name)) for name in ("START", "END"))
    if first > last:
        raise xml.error(charseq, f"START={first} and END={last} are no span")
    return _Characters(first, last, charseq.text or "")


@dataclass
class _Text:
    """An .sgm file without its tags, with entities resolved and its header fields blanked."""

    plain: str
    counted: list[int]  # each character's offset, as the APF counts
    speakers: list[tuple[int, str]]  # from which character on

    def locate(self, span: _Characters) -> tuple[int, int]:
        return bisect_left(self.counted, span.first), bisect_right(self.counted, span.last) - 1

    def fits(self, span: _Characters) -> bool:
        first, last = self.locate(span)
        if not 0 <= last - first < len(span.text) + _MAX_UNQUOTED:
            return False
        given = "".join(unescaped(span.text).split())
        return given in ("", "".join(self.plain[first : last + 1].split()))


def _strip(sgm: str, *, entities_count_once: bool = False) -> _Text:
    characters: list[str] = []
    counted: list[int] = []
    speakers = []
    offset, inside = 0, ""
    pieces = [*TAG.split(sgm), "", "", ""]
    for piece, closes, name, _ in zip(*[iter(pieces)] * 4, strict=True):
        if inside in ("SPEAKER", "POSTER"):
            speakers.append((len(characters), " ".join(piece.split())))
        for written in re.findall(f"{ENTITY.pattern}|.", piece, re.DOTALL):
            plain = unescape_entity(written) if len(written) > 1 else written
            characters += " " * len(plain) if inside in _HEADER_FIELDS else plain
            counted += range(offset, offset + len(plain))
            offset += len(plain if entities_count_once else written)
        inside = "" if closes else name.upper()
    return _Text("".join(characters), counted, speakers)


def _fitting_text(file: str, sgm: str, mentions: list[_Mention]) -> _Text:
    """Offsets may predate a change of line endings, and tools differ on the length of &amp;."""
    tried = []
    for content in dict.fromkeys((re.sub("\r\n?", "\n", sgm), sgm)):
        for once in False, True:
            text = _strip(content, entities_count_once=once)
            misfits = [mention for mention in mentions if not text.fits(mention.head)]
            if not misfits:
                return text
            tried.append((misfits, text))
    misfits, text = min(tried, key=lambda attempt: len(attempt[0]))
    if len(misfits) > len(mentions) / 2:
        head = misfits[0].head
        cause = f"the offsets do not fit the .sgm file: {head.text[:40]!r} is not at {head.first}-{head.last}"
        raise InputError(file, misfits[0].line, cause)
    return text


def _document(
    file: str,
    parsed: ParsedDocument,
    text: _Text,
    mentions: list[_Mention],
    options: ReadOptions,
    report: ReadReport,
) -> Document:
    limits.check_words(text.plain, file, parsed.line)
    require_english(text.plain.split(), options, file, parsed.line)
    parsed.sentences, offsets = parse_text(text.plain, options, file)
    places, parsed.source, parsed.offsets = TokenOffsets(offsets), text.plain, offsets
    heads: list[int] = []
    for sentence in parsed.sentences:
        start = len(heads)
        turn = bisect_right(
            text.speakers, places.lasts[start + len(sentence.tokens) - 1], key=lambda turn: turn[0]
        )
        sentence.speaker = text.speakers[turn - 1][1] if turn else ""
        heads += [ROOT if token.head == ROOT else start + token.head for token in sentence.tokens]

    def tokens(span: _Characters) -> range:
        return places.tokens(*text.locate(span))

    for mention in sorted(mentions, key=lambda mention: mention.extent.last):
        extent, head = tokens(mention.extent), tokens(mention.head)
        if extent and head and text.fits(mention.head):
            # A head may be a whole name: take the word that the others depend on.
            place = next(place for place in reversed(head) if heads[place] not in head)
            parsed.spans.append(Span(mention.entity, extent, place, mention.sem_class))
        else:
            report.tally("ACE mention(s) left out that fit no token of the text", f"{file}:{mention.line}")
    if parsed.spans:
        report.tally("ACE mention(s) aligned with the parser's tokens", parsed.doc_id, len(parsed.spans))
    check_nesting(parsed, file)
    return to_document(parsed, options, file)
