"""Read CoNLL-U, with coreference in the `Entity=` notation of CorefUD and GUM.

A document is annotated if it has an `Entity` header or a mention. The reader is tested on all of GUM's and OntoGUM's
train and dev parts, and on a French CorefUD sample. Zeros are tested on invented sentences only.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats.conllu.endings import DocumentBreaks, comment, is_whole
from verbmotif.loaders.formats.conllu.entity_brackets import STANZA_MARK, EntityBrackets
from verbmotif.loaders.formats.conllu.written import place_tokens
from verbmotif.loaders.formats.look_ahead import SpillingQueue
from verbmotif.loaders.predictions import INPUT_RESOLVER, as_predicted
from verbmotif.loaders.reading import NO_TREE, ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_lines
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.english import universal_tag, words
from verbmotif.loaders.syntax.labels import is_known, relation
from verbmotif.loaders.syntax.language import require_english
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.parsing import parse_sentences
from verbmotif.loaders.syntax.pieces import Piece, UnreadPart
from verbmotif.loaders.syntax.trees import ROOT, ParsedDocument, Sentence, Token, Zero
from verbmotif.support.errors import InputError

COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
UNIVERSAL_TAGS = words("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
_NUMBER = re.compile(r"[0-9]{1,9}")
_OTHER_ID = re.compile(r"[0-9]+([-.])([0-9]{1,9})")
# Coreference in other notations: ClusterId=c1, Coref=(1), or the bare brackets of CoNLL-2012.
_COREFERENCE_KEY = re.compile("coref|cluster|mention|chain|antecedent|entity_?id")
_BARE_BRACKET = re.compile(r"\([0-9]+\)?|[0-9]+\)")
_NER_TAG = re.compile(r"^[BIESLU]-|_\d+$")


def read_conllu(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    """Cut the file into its documents. A broken one is reported, and the next is read all the same."""
    count = 0
    current = _DocumentLines(source.name, source.fallback_id(), None)
    for number, line in read_lines(source):
        key, value = comment(line) if line.startswith("#") else ("", "")
        sign = current.joints.sign(key, value) if key else ""
        if key == "newdoc" or (sign and current.has_rows):
            earlier = current
            if earlier.line:
                yield from earlier.pieces(options, report)
                count += 1
            doc_id = (value if key in ("newdoc", "doc_id") else "") or source.fallback_id(count)
            current = _DocumentLines(
                source.name, doc_id, earlier.latest_fields, DocumentBreaks(declared=key == "newdoc")
            )
            if key == "newdoc":
                current.line = number
            else:
                current.joint = sign
                current.joints.sign(key, value)
                for spoken in earlier.speakers:
                    current.add(*spoken)
        current.add(number, line, key, value)
    if not current.line and not count:
        raise InputError(source.name, 1, "not CoNLL-U: it has no token lines")
    current.last = True
    yield from current.pieces(options, report)


@dataclass
class _DocumentLines:
    """They are parsed only once the document is known to be within the limits."""

    file: str
    doc_id: str
    fields: list[str] | None  # of Entity=, as an earlier document has declared them
    joints: DocumentBreaks = field(default_factory=lambda: DocumentBreaks(declared=False))
    joint: str = ""  # what showed that this document began, if it was not `# newdoc`
    line: int | None = None
    last: bool = False  # in its file

    def __post_init__(self) -> None:
        self.latest_fields, self.has_rows = self.fields, False
        self.speakers: list[tuple[int, str, str, str]] = []  # the comments that wait for a sentence
        self._lines = SpillingQueue[tuple[int, str]]()
        self._size = self._nodes = 0
        self._excess: InputError | None = None

    def add(self, number: int, line: str, key: str, value: str) -> None:
        if key == "global.Entity":
            self.latest_fields = value.split("-")
        elif key in ("speaker", "addressee"):
            self.speakers.append((number, line, key, value))
        elif line.strip() and line[0] != "#":
            self.has_rows, self.line, self.speakers = True, self.line or number, []
            self._nodes += "-" not in line.partition("\t")[0]
        if not self._excess:
            self._size += (size := len(line.encode()) + 1)
            self._lines.add((number, line), size)
            if self._size > limits.DOCUMENT_BYTES.most:
                self._excess = limits.DOCUMENT_BYTES.error(self.file, number)
            elif self._nodes > limits.TOKENS.most:
                self._excess = limits.TOKENS.error(self.file, number)

    def pieces(self, options: ReadOptions, report: ReadReport) -> Iterable[Piece]:
        if self._excess:
            report.fail(self._excess)
            return []
        if self._lines.is_long:
            return self._read(options, report)
        about = repr((self.doc_id, self.fields, self.joint, self.last))
        return [UnreadPart.of(self._read, about, "\n".join([line for _, line in self._lines]))]

    def _read(self, options: ReadOptions, report: ReadReport) -> list[Document]:
        reader = _DocumentReader(self.file, self.doc_id, self.fields, self.joint, self.line)
        return report.attempt(reader.read, self._lines, options, report, last=self.last)


def _edges(deps: str) -> list[tuple[int, str]]:
    """The heads and labels of a DEPS cell, without the root and empty nodes."""
    edges = (edge.partition(":") for edge in deps.split("|"))
    return [(int(head) - 1, label) for head, _, label in edges if _NUMBER.fullmatch(head) and int(head)]


def _is_coreference(key: str, value: str) -> bool:
    if not value:
        return bool(_BARE_BRACKET.fullmatch(key))
    return value not in ("_", "-") and bool(_COREFERENCE_KEY.search(key))


class _DocumentReader:
    def __init__(
        self, file: str, doc_id: str, fields: list[str] | None, joint: str, line: int | None
    ) -> None:
        self.file, self.entities, self.joint = file, EntityBrackets(file, fields), joint
        self.parsed = ParsedDocument(doc_id, line, spans=self.entities.spans)
        self.resolver = ""  # that made its chains
        self.unread: tuple[int, str] | None = None  # the first item of MISC that looks like coreference
        self.sentence = Sentence([])
        # The sentence's `# text`, its tokens as the text has them, and the last word of a multiword token.
        self.text, self.written, self.covered = "", list[str](), 0
        self.texts: list[tuple[str, str]] = []  # for `place_tokens`
        self.gap = ""
        self.line = 0

    def read(
        self, lines: Iterable[tuple[int, str]], options: ReadOptions, report: ReadReport, *, last: bool
    ) -> Document:
        rest = iter(lines)
        try:
            for self.line, line in rest:
                if not line.strip():
                    self._end_sentence()
                elif line[0] == "#":
                    self._comment(self.line, *comment(line))
                else:
                    self._node(self.line, line)
        except InputError as error:
            if last and error.line == self.line and next(rest, None) is None:
                cause = f"{error.cause} (the last line: is the file cut short?)"
                raise InputError(self.file, self.line, cause) from None
            raise
        if self.sentence.tokens or (last and self.text):
            self._check_whole(report)
        self._end_sentence()
        self.entities.check_closed()
        if not self.parsed.sentences:
            raise InputError(
                self.file, self.parsed.line, f"document {self.parsed.doc_id[:60]!r} has no tokens"
            )
        self._check_coreference(options, report)
        self._check_labels(report)
        if self.joint:
            report.tally(f"document(s) lack # newdoc, and begin where {self.joint}", self.parsed.doc_id)
        self._complete(options, report)
        if self.entities.zero_mentions and options.mentions:
            what = "mention(s) left out because they are empty nodes"
            report.tally(what, self.parsed.doc_id, self.entities.zero_mentions)
        place_tokens(self.parsed, self.texts)
        document = to_document(self.parsed, options, self.file)
        return as_predicted(document, self.resolver) if self.resolver and not options.annotated else document

    def _check_whole(self, report: ReadReport) -> None:
        whole = is_whole(self.sentence, "".join(self.written), self.text)
        if whole is False:
            raise InputError(self.file, self.line, "the last sentence is incomplete: is the file cut short?")
        if whole is None:
            what = "document(s) end without a full stop or a blank line, and may be cut short"
            report.tally(what, self.parsed.doc_id)

    def _check_coreference(self, options: ReadOptions, report: ReadReport) -> None:
        entities = self.entities
        line, cause = 0, ""
        if entities.untold:
            line, cause = entities.untold[0], f"Entity=({entities.untold[1][:40]} has a type, but no chain id"
            cause += " (if it is one, declare `# global.Entity = eid`)"
            entities.spans.clear()
        elif self.unread and not self.parsed.annotated:
            line, cause = self.unread[0], f"{self.unread[1][:40]} looks like coreference in a notation"
            cause += " that is not read: convert it to the Entity= brackets of CorefUD 1.0"
        if cause and options.annotated is not False:
            raise InputError(self.file, line, f"{cause}; --not-annotated reads the file without chains")
        self.parsed.annotated |= entities.fields is not None
        for line, content in entities.strays:
            report.warn(
                self.file, line, f"a mention of {content[:40]!r} closes, but none is open: bracket dropped"
            )

    def _check_labels(self, report: ReadReport) -> None:
        labels = Counter(token.label for s in self.parsed.sentences for token in s.tokens if token.label)
        unknown = Counter({label: count for label, count in labels.items() if not is_known(label)})
        has_subject = any(relation(label).startswith("nsubj") for label in labels)
        if not has_subject and unknown.total() > labels.total() / 5:
            names = ", ".join(label[:20] for label, _ in unknown.most_common(5))
            cause = (
                f"the dependency labels {names} are not those of Universal Dependencies, Stanford or spaCy"
            )
            raise InputError(
                self.file, self.parsed.line, f"{cause}, so no subjects can be found: convert the trees"
            )
        for label, count in unknown.items():
            report.tally("token(s) have an unknown dependency label, and so are no ports", label[:20], count)

    def _complete(self, options: ReadOptions, report: ReadReport) -> None:
        """Supply the trees and lemmas that the file lacks."""
        sentences, doc_id = self.parsed.sentences, self.parsed.doc_id
        tokens = [token for sentence in sentences for token in sentence.tokens]
        masked = sum(token.form == "_" for token in tokens) > len(tokens) / 2
        unparsed = sum(not any(token.label for token in sentence.tokens) for sentence in sentences)
        if unparsed == len(sentences):
            if masked:
                cause = "the document has neither words nor dependency labels, so no verbs can be found"
                raise InputError(self.file, self.parsed.line, cause)
            require_english((token.form for token in tokens), options, self.file, self.parsed.line)
            report.tally(f"document(s) have no trees, and were parsed with {options.spacy_model}", doc_id)
            parse_sentences(sentences, options, self.file)
            return
        if not any(token.upos or universal_tag(token.pos) for token in tokens):
            cause = "the document has neither UPOS nor Penn Treebank tags, so no verbs can be found"
            raise InputError(self.file, self.parsed.line, cause)
        if unparsed:
            report.tally(NO_TREE, doc_id, unparsed)
        if masked:
            report.tally("document(s) have underscores for words, so their lemmas mean nothing", doc_id)
        elif not any(token.lemma for token in tokens):
            report.tally(
                "document(s) have no lemmas: English ones are looked up, others are the word", doc_id
            )
            for token in tokens:
                token.lemma = lemma(token.form, token.pos)

    def _comment(self, number: int, key: str, value: str) -> None:
        if key == "global.Entity":
            self.entities.fields = value.split("-")
        elif key == "global.columns" and value.split() != COLUMNS:
            cause = f"CoNLL-U Plus with the columns {value} is not supported: convert it to CorefUD's CoNLL-U"
            raise InputError(self.file, number, cause)
        elif key in ("meta::genre", "genre"):
            self.parsed.genre = value
        elif key == "meta::resolver":
            self.resolver = value.removeprefix("verbmotif ") or INPUT_RESOLVER
        elif key.startswith("newpar") and self.texts:
            self.gap = "\n\n"
        elif key == "text":
            self.text = value
        elif key == "speaker":
            self.sentence.speaker = value
        elif key == "addressee":
            self.sentence.addressee = value

    def _node(self, number: int, line: str) -> None:
        columns = self._columns(number, line)
        node_id, misc = columns[0], columns[9]
        zero = None
        if is_token := node_id == str(len(self.sentence.tokens) + 1):
            self._token(number, columns)
        elif not (other := _OTHER_ID.fullmatch(node_id)):
            cause = f"token {len(self.sentence.tokens) + 1} is due, not {node_id[:20]!r}"
            raise InputError(self.file, number, cause + ": is a blank line missing, or one too many?")
        elif other[1] == "-":
            if "Entity=" in misc:
                raise InputError(self.file, number, "Entity= belongs on a word, not on a multiword token")
            self.written.append(columns[1])
            self.covered = int(other[2])
            return
        else:
            zero = self._zero(columns)
        self.entities.add_node(empty=not is_token, zero=zero)
        if misc != "_":
            for item in misc.split("|"):
                self._misc(number, item, is_token=is_token)

    def _columns(self, number: int, line: str) -> list[str]:
        columns = line.lstrip().split("\t")
        while len(columns) > len(COLUMNS) and not columns[-1].strip():
            columns.pop()
        if len(columns) == len(COLUMNS):
            columns[-1] = columns[-1].strip()
            return columns
        cause = f"CoNLL-U has 10 columns parted by tabs, but this line has {len(columns)}"
        if len(columns) == 2 and not columns[1].strip():
            cause = (
                "this token is a line break, which splits its row: export without spaCy's whitespace tokens"
            )
        raise InputError(self.file, number, cause)

    def _misc(self, number: int, item: str, *, is_token: bool) -> None:
        key, _, value = item.partition("=")
        key = key.lower()
        if key == "entity":
            self.parsed.annotated = True
            self.entities.read(number, value)
        # Some releases of Stanza write their chains under ner=.
        elif key == "coref_chains" or (key == "ner" and STANZA_MARK.match(value)):
            self.parsed.annotated = True
            self.entities.read_stanza(number, value)
        elif key in ("ner", "ne"):
            if is_token:
                self.sentence.tokens[-1].ner = _NER_TAG.sub("", value) or "O"
        elif not self.unread and _is_coreference(key, value):
            self.unread = number, item

    def _zero(self, columns: list[str]) -> Zero | None:
        """An empty node is a zero, unless it only repeats a word that an ellipsis left out."""
        if "CopyOf=" in columns[9]:
            return None
        lemma, upos, pos, feats = ("" if value == "_" else value for value in columns[2:6])
        token = Token(columns[1], lemma, pos, upos, feats=feats)
        # The edge belongs in DEPS, but may stand in HEAD and DEPREL.
        edges = _edges(columns[8]) or _edges(f"{columns[6]}:{columns[7]}")
        self.sentence.zeros.append(Zero(token, len(self.sentence.tokens), edges))
        return self.sentence.zeros[-1]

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
            sentence.enhanced += [(head, len(sentence.tokens), name) for head, name in _edges(deps)]
        sentence.line = sentence.line or number
        place = int(head) - 1 if head else ROOT
        if place == len(sentence.tokens) and label.lower() == "root":
            place = ROOT  # spaCy's root is its own head
        if len(sentence.tokens) >= self.covered:
            self.written.append(columns[1])
        sentence.tokens.append(Token(columns[1], lemma, pos, upos, place, label, feats=feats))
        limits.SENTENCE_TOKENS.check(len(sentence.tokens), self.file, number)

    def _end_sentence(self) -> None:
        sentence = self.sentence
        if not sentence.tokens:
            return
        self.texts.append((self.gap, self.text))
        self.text, self.written, self.covered, self.gap = "", [], 0, " "
        for head, place, _ in sentence.enhanced or ():
            if not 0 <= head < len(sentence.tokens):
                cause = f"DEPS of token {place + 1} names the head {head + 1}, which is not in its sentence"
                raise InputError(self.file, sentence.line, cause)
        if any(head >= len(sentence.tokens) for zero in sentence.zeros for head, _ in zero.edges):
            raise InputError(
                self.file, sentence.line, "DEPS of an empty node names a head that is not in its sentence"
            )
        self.parsed.sentences.append(sentence)
        self.sentence = Sentence([])
