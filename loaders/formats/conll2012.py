"""Read the CoNLL-2012 columns of OntoNotes, and files in the same frame without syntax, such as LitBank."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_lines
from verbmotif.loaders.syntax.constituency.constituents import MASK, Bracket, Roles, brackets, is_flat
from verbmotif.loaders.syntax.constituency.flat_trees import attach_by_roles
from verbmotif.loaders.syntax.constituency.heads import attach_by_constituents
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.english import unescape, universal_tag
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.parsing import parse_sentences
from verbmotif.loaders.syntax.trees import ParsedDocument, Sentence, Span, Token
from verbmotif.support.errors import InputError

_WORD, _POS, _PARSE, _LEMMA, _SPEAKER, _ENTITY, _PREDICATES = 3, 4, 5, 6, 9, 10, 11
_SHORT_FORM = 3
_EMPTY = ("-", "_", "")
_BEGIN = re.compile(r"#\s*begin document\s*(.*)")
_END = re.compile(r"#\s*end document")
_PART = re.compile(r";\s*part\s+(\S+)$")
_MENTION = re.compile(r"\|?(?:\((\w+)(\))?|(\w+)\))")

Row = tuple[int, list[str]]


@dataclass
class _Part:
    name: str
    number: str
    line: int
    sentences: list[list[Row]] = field(default_factory=lambda: [[]])
    awaits_end: bool = False
    size: int = 0
    rows: int = 0
    # A limit that it breaks, and where. The rest of it is not kept.
    excess: tuple[limits.Limit, int] | None = None

    def add(self, line: int, text: str, columns: list[str]) -> None:
        self.size, self.rows = self.size + len(text.encode()) + 1, self.rows + 1
        for limit, count in (
            (limits.DOCUMENT_BYTES, self.size),
            (limits.TOKENS, self.rows),
            (limits.SENTENCE_TOKENS, len(self.sentences[-1]) + 1),
        ):
            if count > limit.most and not self.excess:
                self.excess, self.sentences = (limit, line), [[]]
        if not self.excess:
            # Most cells repeat, and a row would take five times the memory.
            self.sentences[-1].append((line, list(map(sys.intern, columns))))

    @property
    def doc_id(self) -> str:
        return f"{self.name}.{self.number.zfill(3) if self.number.isdecimal() else self.number}"


def read_conll2012(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    """Each part is a document. It is annotated if any part of the same text has a mention."""
    found = False
    for _, parts in groupby(_parts(source, options), key=lambda part: part.name):
        found = True
        readers = (_PartReader(source.name, part) for part in parts)
        text = (parsed for reader in readers for parsed in report.attempt(reader.read, options, report))
        for parsed in _marked_annotated(text):
            yield from report.attempt(to_document, parsed, options, source.name)
    if not found:
        raise InputError(source.name, 1, "not CoNLL-2012: it has no token lines")


def _marked_annotated(parts: Iterator[ParsedDocument]) -> Iterator[ParsedDocument]:
    """Only the parts before a text's first mention have to wait."""
    waiting = []
    for parsed in parts:
        waiting.append(parsed)
        if parsed.spans:
            for part in chain(waiting, parts):
                part.annotated = True
                yield part
            return
    yield from waiting


def _parts(source: Source, options: ReadOptions) -> Iterator[_Part]:
    part: _Part | None = None
    for number, line in read_lines(source, options):
        if line.startswith("#"):
            begin = _BEGIN.match(line)
            if part and (begin or _END.match(line)):
                part.awaits_end = False
                yield part
                part = None
            if begin:
                name, *rest = _PART.split(begin[1].strip())
                name = name.removesuffix(";").strip().removeprefix("(").removesuffix(")")
                part = _Part(name or source.stem, rest[0] if rest else "0", number, awaits_end=True)
        elif line.strip():
            columns = _columns(line)
            # Without #begin lines, the first two columns tell the parts apart.
            name, index = columns[:2] if len(columns) > _POS else (source.stem, "0")
            if part and not part.awaits_end and (part.name, part.number) != (name, index):
                yield part
                part = None
            part = part or _Part(name, index, number)
            part.add(number, line, columns)
        elif part and part.sentences[-1]:
            part.sentences.append([])
    if part:
        yield part


def _columns(line: str) -> list[str]:
    if "\t" not in line or "*" in line:
        return [column for column in line.replace("\t", " ").split(" ") if column]
    # LitBank's last column is empty where there is no mention, and editors trim it.
    return [column.strip() for column in line.strip().split("\t")]


def _has_syntax(row: list[str]) -> bool:
    """OntoNotes' unparsed sentences count: a parser would make the counts depend on what is installed."""
    return len(row) > _PARSE + 1 and ("(" in row[_PARSE] or row[_POS] == "XX")


class _PartReader:
    def __init__(self, file: str, part: _Part) -> None:
        self.file, self.part = file, part
        genre = part.name.partition("/")[0] if "/" in part.name else ""
        self.parsed = ParsedDocument(part.doc_id, part.line, genre=genre)
        self.open: dict[str, list[tuple[int, int]]] = {}  # chain -> token and line of each open mention
        self.open_count = self.token_count = 0
        self.notes: Counter[str] = Counter()

    def read(self, options: ReadOptions, report: ReadReport) -> ParsedDocument:
        part, parsed = self.part, self.parsed
        sentences = [rows for rows in part.sentences if rows]
        if part.excess:
            limit, line = part.excess
            raise limit.error(self.file, line)
        if part.awaits_end:
            raise self._error(part.line, "this document has no #end document: is the file cut short?")
        if not sentences:
            raise self._error(part.line, f"document {part.doc_id!r} has no tokens")
        has_syntax = any(_has_syntax(row) for rows in sentences for _, row in rows)
        parsed.sentences = [self._sentence(rows, has_syntax) for rows in sentences]
        for entity, waiting in self.open.items():
            if waiting:
                raise self._error(waiting[0][1], f"the mention of chain {entity} is never closed")
        tokens = [token for sentence in parsed.sentences for token in sentence.tokens]
        masked = sum(token.form in (MASK, *_EMPTY) for token in tokens) > len(tokens) / 2
        if has_syntax:
            self._check_english(tokens)
            for sentence, rows in zip(parsed.sentences, sentences, strict=True):
                self._attach(sentence.tokens, rows)
        elif masked:
            raise self._error(part.line, "the document has neither words nor trees, so no verbs can be found")
        else:
            parse_sentences(parsed.sentences, options, self.file)
        if masked:
            self.notes["skeleton document(s) have no words, so their word features mean nothing"] = 1
        for what, count in self.notes.items():
            report.tally(what, part.doc_id, count)
        return parsed

    def _sentence(self, rows: list[Row], has_syntax: bool) -> Sentence:
        self._check_rows(rows, has_syntax)
        tokens = []
        for line, row in rows:
            # OntoGUM's short form: token number, word, coreference.
            columns = ["", "", *row[:2], "", row[2]] if len(row) == _SHORT_FORM else row
            tokens.append(self._token(columns, has_syntax))
            if columns[-1] not in _EMPTY:
                self._mentions(line, columns[-1])
            self.token_count += 1
        if len(rows[0][1]) > _PREDICATES and has_syntax:
            for name in self._brackets(rows, _ENTITY):
                for token in tokens[name.start : name.end]:
                    token.ner = name.label
        return Sentence(tokens, rows[0][0])

    def _check_rows(self, rows: list[Row], has_syntax: bool) -> None:
        width = len(rows[0][1])
        for place, (line, row) in enumerate(rows):
            too_few = len(row) <= _PARSE + 1 if has_syntax else len(row) <= _POS and len(row) != _SHORT_FORM
            if too_few:
                raise self._error(line, f"CoNLL-2012 has 12 or more columns, but this line has {len(row)}")
            if has_syntax and len(row) != width:
                raise self._error(
                    line, f"this line has {len(row)} columns, but its sentence began with {width}"
                )
            if len(row) == _SHORT_FORM:
                continue
            if place and row[2] == "0":
                raise self._error(line, "token 0 is in the middle of a sentence: is a blank line missing?")
            if not place and row[2] not in ("0", "1"):
                raise self._error(
                    line, f"a sentence starts at token {row[2][:20]!r}: one blank line too many?"
                )

    @staticmethod
    def _token(row: list[str], has_syntax: bool) -> Token:
        token = Token(unescape(row[_WORD]))
        if len(row) > _PREDICATES:
            token.lemma = "" if row[_LEMMA] in (*_EMPTY, "[LEMMA]", "*") else row[_LEMMA]
            token.speaker = "" if row[_SPEAKER] in (*_EMPTY, "*") else row[_SPEAKER]
        if has_syntax:
            token.pos = row[_POS]
            token.lemma = token.lemma or (MASK if token.form == MASK else lemma(token.form, token.pos))
        return token

    def _mentions(self, line: int, cell: str) -> None:
        position = 0
        while position < len(cell):
            if not (bracket := _MENTION.match(cell, position)):
                raise self._error(line, f"the last column must hold coreference, not {cell[:40]!r}")
            position = bracket.end()
            opened, closed_at_once, closed = bracket.groups()
            if opened:
                self.open.setdefault(opened, []).append((self.token_count, line))
                self.open_count += 1
                limits.MENTION_DEPTH.check(self.open_count, self.file, line)
            if entity := opened if closed_at_once else closed:
                if not self.open.get(entity):
                    raise self._error(line, f"a mention of chain {entity} closes, but none is open")
                start, _ = self.open[entity].pop()
                self.open_count -= 1
                self.parsed.spans.append(Span(entity, range(start, self.token_count + 1)))
                limits.MENTIONS.check(len(self.parsed.spans), self.file, line)

    def _check_english(self, tokens: list[Token]) -> None:
        foreign_tags = sum(not universal_tag(token.pos) for token in tokens)
        foreign_words = sum(token.form[:1].isalpha() and token.form[0] > "\u024f" for token in tokens)
        if foreign_words > len(tokens) / 2 or (foreign_tags > len(tokens) / 4 and foreign_tags > 5):
            cause = "only English trees with Penn Treebank tags can be read: for other languages use CoNLL-U"
            raise self._error(self.part.line, cause)

    def _attach(self, tokens: list[Token], rows: list[Row]) -> None:
        roles: Roles = {}
        for column in range(_PREDICATES, len(rows[0][1]) - 1):
            spans = self._brackets(rows, column)
            if predicate := next((span for span in spans if span.label == "V"), None):
                roles[predicate.start] = [span for span in spans if span.label != "V"]
        constituents = self._brackets(rows, _PARSE)
        if not is_flat(constituents, tokens):
            attach_by_constituents(tokens, constituents, roles)
        elif roles:
            attach_by_roles(tokens, roles)
            self.notes["sentence(s) have no tree, so their ports are guessed from semantic roles"] += 1
        else:
            for token in tokens:
                token.upos = universal_tag(token.pos) or "X"
            if len(tokens) > 1:
                self.notes["sentence(s) have no tree, and so no verbs"] += 1
        for token in tokens:
            if token.upos == "VERB" and token.lemma == MASK:
                token.upos = "X"
                self.notes["verb(s) left out that have neither word nor lemma"] += 1

    def _error(self, line: int, cause: str) -> InputError:
        return InputError(self.file, line, cause)

    def _brackets(self, rows: list[Row], column: int) -> list[Bracket]:
        return brackets(self.file, [(line, row[column]) for line, row in rows], column + 1)
