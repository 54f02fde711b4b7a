"""OntoNotes' .coref and .name files: a sentence a line, with SGML tags around the mentions or names."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from verbmotif.loaders import limits
from verbmotif.loaders.formats.raw_text import tag_attributes
from verbmotif.loaders.syntax.english import unescape
from verbmotif.support.errors import InputError

_TAG = re.compile(r"""<(/?)(DOC|TEXT|COREF|ENAMEX)((?:\s(?:[^<>"]|"[^"]*+")*+)?)>""", re.IGNORECASE)
_ESCAPES = {"-AMP-": "&", "-LAB-": "<", "-RAB-": ">", "\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_PROLOG = re.compile(r"\s*<[?!].*>\s*")


class Mark(NamedTuple):
    tag: str
    attributes: dict[str, str]
    tokens: range  # numbered through the part


@dataclass
class MarkedPart:
    name: str
    number: str
    line: int
    sentences: list[tuple[int, list[str]]] = field(default_factory=list)  # line, and tokens as written
    marks: list[Mark] = field(default_factory=list)  # in the order in which they close
    size: int = 0


def plain(word: str) -> str:
    return unescape(_ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], word))


def read_markup(file: str, lines: Iterable[tuple[int, str]]) -> list[MarkedPart]:
    reader, size = _MarkupReader(file), limits.LimitCounter(limits.TEXT_BYTES, file)
    for number, line in lines:
        size.add(len(line.encode()) + 1, number)
        if reader.opened_at or not _PROLOG.fullmatch(line):
            reader.read(number, line)
    if reader.opened_at:
        raise InputError(file, reader.opened_at, "this <DOC> is never closed: is the file cut short?")
    if not (parts := [part for part in reader.parts if part.sentences]):
        raise InputError(file, 1, "taken for OntoNotes' SGML, but it has no <DOC> with words")
    return parts


class _MarkupReader:
    def __init__(self, file: str) -> None:
        self.file, self.opened_at = file, 0
        self.parts: list[MarkedPart] = []
        self.open: list[tuple[str, dict[str, str], int, int]] = []  # tag, attributes, token, line

    def read(self, number: int, line: str) -> None:
        text, end = "", 0
        tags: list[tuple[int, re.Match[str]]] = []  # each with its place in the text
        for tag in _TAG.finditer(line):
            text, end = text + line[end : tag.start()], tag.end()
            if tag[2].upper() in ("DOC", "TEXT"):
                self._sentence(number, text, tags)
                self._section(number, tag)
                text, tags = "", []
            else:
                tags.append((len(text), tag))
        self._sentence(number, text + line[end:], tags)

    def _section(self, number: int, tag: re.Match[str]) -> None:
        if self.open:
            raise InputError(self.file, self.open[-1][3], f"this <{self.open[-1][0]}> is never closed")
        is_document, attributes = tag[2].upper() == "DOC", tag_attributes(tag[3])
        if is_document and not tag[1]:
            if self.opened_at:
                raise InputError(self.file, number, f"the <DOC> of line {self.opened_at} is never closed")
            self.opened_at = number
            self.parts.append(MarkedPart(attributes.get("docno", "").partition("@")[0], "0", number))
        elif not self.opened_at:
            raise InputError(self.file, number, "no <DOC> is open")
        elif is_document:
            self.opened_at = 0
        elif not tag[1]:
            self.parts.append(MarkedPart(self.parts[-1].name, attributes.get("partno", "0"), number))

    def _sentence(self, number: int, text: str, tags: list[tuple[int, re.Match[str]]]) -> None:
        words = list(re.finditer(r"\S+", text))
        if not words and not tags:
            return
        if not self.opened_at:
            raise InputError(self.file, number, "taken for OntoNotes' SGML, but this is outside any <DOC>")
        limits.SENTENCE_TOKENS.check(len(words), self.file, number)
        part = self.parts[-1]
        starts, ends = [word.start() for word in words], [word.end() for word in words]
        for place, tag in tags:
            name = tag[2].upper()
            if not tag[1]:
                attributes = tag_attributes(tag[3])
                self._check(number, name, attributes)
                self.open.append((name, attributes, part.size + bisect_right(ends, place), number))
                limits.MENTION_DEPTH.check(len(self.open), self.file, number)
            elif self.open and self.open[-1][0] == name:
                _, attributes, start, _ = self.open.pop()
                tokens = range(start, part.size + bisect_left(starts, place))
                part.marks.append(Mark(name, attributes, tokens))
            else:
                raise InputError(self.file, number, f"</{name}> closes, but none is open")
        if words:
            part.sentences.append((number, [word[0] for word in words]))
            part.size += len(words)

    def _check(self, number: int, tag: str, attributes: dict[str, str]) -> None:
        if tag != "COREF":
            return
        if "ref" in attributes:
            cause = "<COREF REF=...> is MUC's coreference, which is not read: convert it to CoNLL-2012"
        elif not attributes.get("id"):
            cause = "a <COREF> has no ID"
        elif (kind := attributes.get("type", "IDENT")).upper() not in ("IDENT", "APPOS"):
            cause = f"a <COREF> has the TYPE {kind[:20]!r}, but OntoNotes has only IDENT and APPOS"
        else:
            return
        raise InputError(self.file, number, cause)
