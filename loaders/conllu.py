"""Read CoNLL-U, with coreference in the `Entity=` notation of CorefUD and GUM."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from verbmotif.graph.document import Document
from verbmotif.graph.errors import InputError
from verbmotif.loaders.conversion import to_document
from verbmotif.loaders.decoding import read_lines
from verbmotif.loaders.english import universal_tag, words
from verbmotif.loaders.lemmas import lemma
from verbmotif.loaders.parsing import parse_sentences
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.trees import MAX_OPEN_MENTIONS, ROOT, ParsedDocument, Sentence, Span, Token

COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
UNIVERSAL_TAGS = words("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
_NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=(.*)|\s*$)")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")
_NUMBER = re.compile(r"[0-9]{1,9}")
_OTHER_ID = re.compile(r"[0-9]+([-.])[0-9]+")
_NER_TAG = re.compile(r"^[BIESLU]-|_\d+$")


def read_conllu(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    """Yield the file's documents. A broken one is reported, and the next is read all the same."""
    count = 0
    current = _DocumentReader(source.name, source.stem, None)
    for number, line in read_lines(source, options):
        if line.startswith("#") and (newdoc := _NEWDOC.match(line)):
            if current.started:
                yield from current.finish(options, report)
                count += 1
            doc_id = (newdoc[1] or "").strip() or source.fallback_id(count)
            current = _DocumentReader(source.name, doc_id, current.fields)
            current.first_line = number
        else:
            current.read(number, line)
    if not current.started:
        raise InputError(source.name, 1, "not CoNLL-U: it has no token lines")
    yield from current.finish(options, report)


@dataclass
class _OpenMention:
    line: int
    start: int  # a place among the nodes, which include empty ones
    values: dict[str, str]
    nodes: list[int] = field(default_factory=list)


class _DocumentReader:
    def __init__(self, file: str, doc_id: str, fields: list[str] | None) -> None:
        self.file, self.fields = file, fields
        self.parsed = ParsedDocument(doc_id)
        self.first_line: int | None = None
        self.error: InputError | None = None
        self.sentence = Sentence([])
        self.nodes: list[int | None] = []  # each node's token number, or None for an empty node
        self.token_count = self.zero_mentions = self.open_count = 0
        self.open: dict[str, list[_OpenMention]] = {}
        self.unfinished: dict[str, list[_OpenMention]] = {}  # discontinuous, and waiting for a part

    @property
    def started(self) -> bool:
        return self.first_line is not None

    def read(self, number: int, line: str) -> None:
        if self.error:
            return
        try:
            if line.startswith("#"):
                self._comment(number, line)
            elif line.strip():
                self.first_line = self.first_line or number
                self._node(number, line)
            else:
                self._end_sentence()
        except InputError as error:
            self.first_line, self.error = self.first_line or number, error

    def finish(self, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
        try:
            if self.error:
                raise self.error
            self._end_sentence()
            self._check()
            self.parsed.annotated |= self.fields is not None
            self._complete(options, report)
            if self.zero_mentions and options.mentions:
                what = "mention(s) left out because they are empty nodes"
                report.tally(what, self.parsed.doc_id, self.zero_mentions)
            document = to_document(self.parsed, options, self.file)
        except InputError as error:
            report.fail(error)
        else:
            yield document

    def _check(self) -> None:
        for waiting, cause in (self.open, "is never closed"), (self.unfinished, "lacks its last part"):
            for entity, mentions in waiting.items():
                if mentions:
                    raise InputError(self.file, mentions[0].line, f"the mention of {entity!r} {cause}")
        if not self.token_count:
            raise InputError(self.file, self.first_line, f"document {self.parsed.doc_id!r} has no tokens")

    def _complete(self, options: ReadOptions, report: ReadReport) -> None:
        """Supply the trees and lemmas that the file lacks."""
        sentences, doc_id = self.parsed.sentences, self.parsed.doc_id
        tokens = [token for sentence in sentences for token in sentence.tokens]
        masked = sum(token.form == "_" for token in tokens) > len(tokens) / 2
        unparsed = sum(not any(token.label for token in sentence.tokens) for sentence in sentences)
        if unparsed == len(sentences):
            if masked:
                cause = "the document has neither words nor dependency labels, so no verbs can be found"
                raise InputError(self.file, self.first_line, cause)
            report.tally(f"document(s) have no trees, and were parsed with {options.spacy_model}", doc_id)
            parse_sentences(sentences, options, self.file)
            return
        if not any(token.upos or universal_tag(token.pos) for token in tokens):
            cause = "the document has neither UPOS nor Penn Treebank tags, so no verbs can be found"
            raise InputError(self.file, self.first_line, cause)
        if unparsed:
            report.tally("sentence(s) have no tree, and so no verbs", doc_id, unparsed)
        if masked:
            report.tally("document(s) have underscores for words, so their lemmas mean nothing", doc_id)
        elif not any(token.lemma for token in tokens):
            report.tally(
                "document(s) have no lemmas: English ones are looked up, others are the word", doc_id
            )
            for token in tokens:
                token.lemma = lemma(token.form, token.pos)

    def _comment(self, number: int, line: str) -> None:
        key, _, value = (part.strip() for part in line[1:].partition("="))
        if key == "global.Entity":
            self.fields = value.split("-")
        elif key == "global.columns" and value.split() != COLUMNS:
            cause = f"CoNLL-U Plus with the columns {value} is not supported: convert it to CorefUD's CoNLL-U"
            raise InputError(self.file, number, cause)
        elif key in ("meta::genre", "genre"):
            self.parsed.genre = value
        elif key == "speaker":
            self.sentence.speaker = value
        elif key == "addressee":
            self.sentence.addressee = value

    def _node(self, number: int, line: str) -> None:
        columns = line.strip().split("\t")
        if len(columns) != len(COLUMNS):
            cause = f"CoNLL-U has 10 columns parted by tabs, but this line has {len(columns)}"
            raise InputError(self.file, number, cause)
        node_id, misc = columns[0], columns[9]
        if node_id == str(len(self.sentence.tokens) + 1):
            self._token(number, columns)
            self.nodes.append(self.token_count)
            self.token_count += 1
        elif other := _OTHER_ID.fullmatch(node_id):
            if other[1] == "-":
                if "Entity=" in misc:
                    raise InputError(self.file, number, "Entity= belongs on a word, not on a multiword token")
                return
            self.nodes.append(None)
        else:
            cause = f"token {len(self.sentence.tokens) + 1} is due, not {node_id[:20]!r}"
            raise InputError(self.file, number, cause + ": is a blank line missing, or one too many?")
        if misc != "_":
            for item in misc.split("|"):
                key, _, value = item.partition("=")
                if key == "Entity":
                    self._entities(number, value)
                elif key in ("NER", "ner", "NE") and self.nodes[-1] is not None:
                    self.sentence.tokens[-1].ner = _NER_TAG.sub("", value) or "O"

    def _token(self, number: int, columns: list[str]) -> None:
        sentence = self.sentence
        lemma, upos, pos, feats, head, label, deps = ("" if value == "_" else value for value in columns[2:9])
        if (head or label) and not _NUMBER.fullmatch(head):
            raise InputError(self.file, number, f"HEAD is {columns[6][:20]!r}, but must be a token's number")
        if upos not in UNIVERSAL_TAGS:
            # CoNLL-X has a language's own coarse tag here.
            upos, pos = "", pos or upos
        if deps:
            sentence.enhanced = sentence.enhanced or []
            for edge in deps.split("|"):
                governor, _, name = edge.partition(":")
                if _NUMBER.fullmatch(governor) and governor != "0":
                    sentence.enhanced.append((int(governor) - 1, len(sentence.tokens), name))
        sentence.line = sentence.line or number
        place = int(head) - 1 if head else ROOT
        sentence.tokens.append(Token(columns[1], lemma, pos, upos, place, label, feats=feats))

    def _end_sentence(self) -> None:
        sentence = self.sentence
        if not sentence.tokens:
            return
        for head, place, _ in sentence.enhanced or ():
            if not 0 <= head < len(sentence.tokens):
                cause = f"DEPS of token {place + 1} names the head {head + 1}, which is not in its sentence"
                raise InputError(self.file, sentence.line, cause)
        self.parsed.sentences.append(sentence)
        self.sentence = Sentence([])

    def _entities(self, number: int, brackets: str) -> None:
        self.parsed.annotated = True
        position = 0
        while position < len(brackets):
            bracket = _BRACKET.match(brackets, position)
            if not bracket:
                raise InputError(self.file, number, f"Entity={brackets[:60]} is not a row of brackets")
            position = bracket.end()
            opened, closed_at_once, closed = bracket.groups()
            if opened:
                closed = self._open(number, opened)
            if closed_at_once or not opened:
                self._close(number, closed)

    def _open(self, number: int, content: str) -> str:
        parts = content.split("-")
        if self.fields is not None:
            values = dict(zip(self.fields, parts, strict=False))
            name = values.get("eid") or values.get("GRP") or parts[0]
        elif len(parts) > 1 and parts[1].isdecimal() and not any(map(str.isdecimal, parts[0])):
            # AMALGUM has no header, and writes (person-1.
            values, name = {"etype": parts[0]}, f"{parts[0]}-{parts[1]}"
        else:
            values, name = dict(zip(("eid", "etype"), parts, strict=False)), parts[0]
        self.open_count += 1
        if self.open_count > MAX_OPEN_MENTIONS:
            cause = f"more than {MAX_OPEN_MENTIONS} mentions are open here: closing brackets are missing"
            raise InputError(self.file, number, cause)
        self.open.setdefault(name, []).append(_OpenMention(number, len(self.nodes) - 1, values))
        return name

    def _close(self, number: int, content: str) -> None:
        # Older releases of GUM repeat all fields in the closing bracket.
        parts = content.split("-")
        place = self.fields.index("GRP") if self.fields and "GRP" in self.fields else 0
        names = content, "-".join(parts[:2]), parts[min(place, len(parts) - 1)]
        name = next((name for name in names if self.open.get(name)), None)
        if name is None:
            raise InputError(self.file, number, f"a mention of {content[:40]!r} closes, but none is open")
        mention = self.open[name].pop()
        self.open_count -= 1
        nodes = range(mention.start, len(self.nodes))
        if part := _PART.fullmatch(name):
            name, index, total = part[1], int(part[2]), int(part[3])
            if index > 1:
                if not (earlier := self.unfinished.get(f"{name}[{index - 1}/{total}]")):
                    raise InputError(self.file, number, f"{part[0]} does not follow a part {index - 1}")
                mention = earlier.pop()
            if index < total:
                mention.nodes += nodes
                self.unfinished.setdefault(part[0], []).append(mention)
                return
        mention.nodes += nodes
        self._add_span(name if self.fields else name.rpartition("-")[2], mention)

    def _add_span(self, entity: str, mention: _OpenMention) -> None:
        tokens = [token for node in mention.nodes if (token := self.nodes[node]) is not None]
        if not tokens:
            self.zero_mentions += 1
            return
        span = Span(entity, tokens, sem_class=mention.values.get("etype") or mention.values.get("entity", ""))
        if head := mention.values.get("head"):
            if not _NUMBER.fullmatch(head) or not 1 <= int(head) <= len(mention.nodes):
                cause = (
                    f"the mention of {entity!r} has {len(mention.nodes)} word(s), but its head is {head!r}"
                )
                raise InputError(self.file, mention.line, cause)
            span.head = self.nodes[mention.nodes[int(head) - 1]]
            span.zero = span.head is None
        self.parsed.spans.append(span)
