"""Read the CoNLL-2012 columns of OntoNotes, and files in the same frame without syntax, such as LitBank.

Skeleton files give verbs, ports and edges, but no features of words. The reader is tested on OntoGUM dev in these
columns, four sentences with semantic roles, one LitBank text and invented trees, and not on OntoNotes itself.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats import look_ahead
from verbmotif.loaders.formats.look_ahead import SpillingQueue
from verbmotif.loaders.formats.ontonotes import treebank
from verbmotif.loaders.formats.ontonotes.chains import ChainColumn
from verbmotif.loaders.formats.other_columns import head_column, starts_with_token_number, unread_layout
from verbmotif.loaders.reading import NO_TREE, ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_lines
from verbmotif.loaders.syntax.constituency.constituents import MASK, Bracket, Roles, brackets, is_flat
from verbmotif.loaders.syntax.constituency.flat_trees import attach_by_roles
from verbmotif.loaders.syntax.constituency.heads import attach_by_constituents
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.english import unescape
from verbmotif.loaders.syntax.language import require_english
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.parsing import parse_sentences
from verbmotif.loaders.syntax.pieces import Piece, UnreadPart
from verbmotif.loaders.syntax.trees import ParsedDocument, Sentence, Token
from verbmotif.support.errors import InputError

_WORD, _POS, _PARSE, _LEMMA, _SPEAKER, _ENTITY, _PREDICATES = 3, 4, 5, 6, 9, 10, 11
_SHORT_FORM = 3
_EMPTY = ("-", "_", "")
_BEGIN = re.compile(r"#\s*begin document\s*(.*)")
_END = re.compile(r"#\s*end document")
_PART = re.compile(r";\s*part\s+(\S+)$")
_SENTENCE_ENDS, _CLOSERS = (".", "!", "?"), (")", "]", "''", "\N{RIGHT DOUBLE QUOTATION MARK}")

Row = tuple[int, list[str]]


@dataclass
class _Part:
    name: str
    number: str
    line: int
    headed: bool = False  # by #begin document
    ended: bool = False
    # Its lines, with an empty one after a sentence. They are split only once it is known to be within the limits.
    lines: SpillingQueue[tuple[int, str]] = field(default_factory=SpillingQueue)
    size: int = 0
    rows: int = 0
    sentence_rows: int = 0
    # A limit that it breaks, and where. The rest of it is not kept.
    excess: tuple[limits.Limit, int] | None = None

    def add(self, line: int, text: str) -> None:
        if self.excess:
            return
        self.size += (size := len(text.encode()) + 1)
        self.rows, self.sentence_rows = self.rows + 1, self.sentence_rows + 1
        if self.size > limits.DOCUMENT_BYTES.most:
            self.excess = limits.DOCUMENT_BYTES, line
        elif self.rows > limits.TOKENS.most:
            self.excess = limits.TOKENS, line
        elif self.sentence_rows > limits.SENTENCE_TOKENS.most:
            self.excess = limits.SENTENCE_TOKENS, line
        self.lines.add((line, text), size)

    def end_sentence(self, line: int) -> None:
        if self.sentence_rows and not self.excess:
            self.sentence_rows = 0
            self.lines.add((line, ""), 1)

    def sentences(self) -> list[list[Row]]:
        name = self.name if self.headed else ""
        # Most cells repeat, and a row would take five times the memory.
        return [
            [(line, list(map(sys.intern, _columns(text, name)))) for line, text in rows]
            for are_rows, rows in groupby(self.lines, key=lambda numbered: bool(numbered[1]))
            if are_rows
        ]

    @property
    def doc_id(self) -> str:
        return treebank.part_id(self.name, self.number)


def read_conll2012(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    """Each part is a document. It is annotated if any part of the same text has a mention."""
    found = False
    for _, text in groupby(_parts(source), key=lambda part: part.name):
        found, parts = True, list[_Part]()
        for part in text:
            parts.append(part)
            if sum(part.size for part in parts) > look_ahead.LONG:
                yield from _documents(source.name, chain(parts, text), options, report)  # noqa: B031
                break
        else:
            about = repr([(part.doc_id, part.headed, part.ended, part.excess) for part in parts])
            lines = ("\n".join([line for _, line in part.lines]) for part in parts)
            yield UnreadPart.of(partial(_documents, source.name, parts), about, *lines)
    if not found:
        raise InputError(source.name, 1, "not CoNLL-2012: it has no token lines")


def _documents(
    file: str, parts: Iterable[_Part], options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    readers = (_PartReader(file, part) for part in parts)
    text = (parsed for reader in readers for parsed in report.attempt(reader.read, options, report))
    for parsed in _marked_annotated(text):
        yield from report.attempt(to_document, parsed, options, file)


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


def _parts(source: Source) -> Iterator[_Part]:
    part: _Part | None = None
    for number, line in read_lines(source):
        if line.startswith("#"):
            begin = _BEGIN.match(line)
            if part and (begin or _END.match(line)):
                part.ended = True
                yield part
                part = None
            if begin:
                name, *rest = _PART.split(begin[1].strip())
                name = name.removesuffix(";").strip().removeprefix("(").removesuffix(")")
                part = _Part(name or source.fallback_id(), rest[0] if rest else "0", number, headed=True)
        elif not line.strip():
            if part:
                part.end_sentence(number)
        elif part and part.headed:
            part.add(number, line)
        else:
            # Without #begin lines, the first two columns tell the parts apart.
            columns = _columns(line, "")
            name, index = columns[:2] if len(columns) > _POS else (source.fallback_id(), "0")
            if not part and starts_with_token_number(columns):
                raise InputError(source.name, number, unread_layout([columns]))
            if part and (part.name, part.number) != (name, index):
                yield part
                part = None
            part = part or _Part(name, index, number)
            part.add(number, line)
    if part:
        yield part


def _columns(line: str, name: str) -> list[str]:
    """Where tabs part the columns, a name or a word may hold a space."""
    if "\t" in line:
        # LitBank's last column is empty where there is no mention, and editors trim it.
        cells = [cell.strip() for cell in line.strip().split("\t")]
        brackets = cells[_PARSE : _PARSE + 1] + cells[_ENTITY:-1]
        aligned = len(cells) > _PARSE + 1 and "*" in cells[_PARSE] and "*" not in cells[-1]
        if len(cells) == _SHORT_FORM and cells[0].isdecimal():
            return cells
        if "*" not in line or (aligned and all(cell and " " not in cell for cell in brackets)):
            return cells
    first = [name] if " " in name and line.startswith(f"{name} ") else []
    rest = line[len(name) :] if first else line
    return first + [column for column in rest.replace("\t", " ").split(" ") if column]


def _has_syntax(row: list[str]) -> bool:
    """OntoNotes' unparsed sentences count: a parser would make the counts depend on what is installed."""
    return len(row) > _PARSE + 1 and ("(" in row[_PARSE] or row[_POS] == "XX")


class _PartReader:
    def __init__(self, file: str, part: _Part) -> None:
        self.file, self.part = file, part
        self.parsed = ParsedDocument(part.doc_id, part.line, genre=treebank.genre_of(part.name))
        self.chains, self.token_count = ChainColumn(file), 0
        self.notes: Counter[str] = Counter()

    def read(self, options: ReadOptions, report: ReadReport) -> ParsedDocument:
        part, parsed = self.part, self.parsed
        if part.excess:
            limit, line = part.excess
            raise limit.error(self.file, line)
        if part.headed and not part.ended:
            raise self._error(part.line, "this document has no #end document: is the file cut short?")
        if not (sentences := part.sentences()):
            raise self._error(part.line, f"document {part.doc_id!r} has no tokens")
        if any(starts_with_token_number(row) for _, row in sentences[0]):
            raise self._error(sentences[0][0][0], unread_layout([row for _, row in max(sentences, key=len)]))
        if len(sentences) == 1 and len(sentences[0][0][1]) == _SHORT_FORM:
            sentences = self._split(sentences[0])
        has_syntax = any(_has_syntax(row) for rows in sentences for _, row in rows)
        parsed.sentences = [self._sentence(rows, has_syntax) for rows in sentences]
        parsed.spans = self.chains.finish(part.line)
        self.notes.update(self.chains.notes)
        tokens = [token for sentence in parsed.sentences for token in sentence.tokens]
        masked = sum(token.form in (MASK, *_EMPTY) for token in tokens) > len(tokens) / 2
        if has_syntax:
            treebank.check_english_trees(tokens, self.file, part.line)
            for sentence, rows in zip(parsed.sentences, sentences, strict=True):
                self._attach(sentence.tokens, rows)
        elif masked:
            raise self._error(part.line, "the document has neither words nor trees, so no verbs can be found")
        else:
            require_english((token.form for token in tokens), options, self.file, part.line)
            if head_column([row for _, row in max(sentences, key=len)]):
                self.notes["document(s) have dependency columns that are not read, and were parsed anew"] = 1
            parse_sentences(parsed.sentences, options, self.file)
        if masked:
            self.notes["skeleton document(s) have no words, so their word features mean nothing"] = 1
        for what, count in self.notes.items():
            report.tally(what, part.doc_id, count)
        return parsed

    def _split(self, rows: list[Row]) -> list[list[Row]]:
        """A file in the short form may have no blank lines, and the parser keeps to the sentences given."""
        sentences: list[list[Row]] = [[]]
        ended = False
        for line, row in rows:
            word = row[1] if len(row) > 1 else ""
            if ended and word not in (*_SENTENCE_ENDS, *_CLOSERS):
                sentences.append([])
            sentences[-1].append((line, row))
            ended = word in _SENTENCE_ENDS or (ended and word in _CLOSERS)
        if len(sentences) > 1:
            self.notes["document(s) have no blank lines, so their sentences end at . ! and ?"] = 1
        return sentences

    def _sentence(self, rows: list[Row], has_syntax: bool) -> Sentence:
        self._check_rows(rows, has_syntax)
        tokens = []
        for line, row in rows:
            # OntoGUM's short form: token number, word, coreference.
            columns = ["", "", *row[:2], "", row[2]] if len(row) == _SHORT_FORM else row
            tokens.append(self._token(columns, has_syntax))
            if columns[-1] not in _EMPTY:
                self.chains.read(line, columns[-1], self.token_count)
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
            treebank.leave_unattached(tokens)
            if len(tokens) > 1:
                self.notes[NO_TREE] += 1
        for token in tokens:
            if token.upos == "VERB" and token.lemma == MASK:
                token.upos = "X"
                self.notes["verb(s) left out that have neither word nor lemma"] += 1

    def _error(self, line: int, cause: str) -> InputError:
        return InputError(self.file, line, cause)

    def _brackets(self, rows: list[Row], column: int) -> list[Bracket]:
        return brackets(self.file, [(line, row[column]) for line, row in rows], column + 1)
