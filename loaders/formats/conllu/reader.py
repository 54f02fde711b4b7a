"""Read CoNLL-U, with coreference in the `Entity=` notation of CorefUD and GUM."""

import re
from collections.abc import Iterator

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats.conllu.entity_brackets import EntityBrackets
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_lines
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.english import universal_tag, words
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.parsing import parse_sentences
from verbmotif.loaders.syntax.trees import ROOT, ParsedDocument, Sentence, Token
from verbmotif.support.errors import InputError

COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
UNIVERSAL_TAGS = words("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
_NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=(.*)|\s*$)")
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
                yield from report.attempt(current.finish, options, report)
                count += 1
            doc_id = (newdoc[1] or "").strip() or source.fallback_id(count)
            current = _DocumentReader(source.name, doc_id, current.entities.fields)
            current.parsed.line = number
        else:
            current.read(number, line)
    if not current.started:
        raise InputError(source.name, 1, "not CoNLL-U: it has no token lines")
    yield from report.attempt(current.finish, options, report)


class _DocumentReader:
    def __init__(self, file: str, doc_id: str, fields: list[str] | None) -> None:
        self.file, self.entities = file, EntityBrackets(file, fields)
        self.parsed = ParsedDocument(doc_id, spans=self.entities.spans)
        self.size = limits.Meter(limits.DOCUMENT_BYTES, file)
        self.error: InputError | None = None
        self.sentence = Sentence([])

    @property
    def started(self) -> bool:
        return self.parsed.line is not None

    def read(self, number: int, line: str) -> None:
        if self.error:
            return
        try:
            self.size.add(len(line.encode()) + 1, number)
            if line.startswith("#"):
                self._comment(number, line)
            elif line.strip():
                self.parsed.line = self.parsed.line or number
                self._node(number, line)
            else:
                self._end_sentence()
        except InputError as error:
            self.parsed.line, self.error = self.parsed.line or number, error

    def finish(self, options: ReadOptions, report: ReadReport) -> Document:
        if self.error:
            raise self.error
        self._end_sentence()
        self.entities.check_closed()
        if not self.parsed.sentences:
            raise InputError(
                self.file, self.parsed.line, f"document {self.parsed.doc_id[:60]!r} has no tokens"
            )
        self.parsed.annotated |= self.entities.fields is not None
        self._complete(options, report)
        if self.entities.zero_mentions and options.mentions:
            what = "mention(s) left out because they are empty nodes"
            report.tally(what, self.parsed.doc_id, self.entities.zero_mentions)
        return to_document(self.parsed, options, self.file)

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
            report.tally(f"document(s) have no trees, and were parsed with {options.spacy_model}", doc_id)
            parse_sentences(sentences, options, self.file)
            return
        if not any(token.upos or universal_tag(token.pos) for token in tokens):
            cause = "the document has neither UPOS nor Penn Treebank tags, so no verbs can be found"
            raise InputError(self.file, self.parsed.line, cause)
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
            self.entities.fields = value.split("-")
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
        if is_token := node_id == str(len(self.sentence.tokens) + 1):
            self._token(number, columns)
        elif other := _OTHER_ID.fullmatch(node_id):
            if other[1] == "-":
                if "Entity=" in misc:
                    raise InputError(self.file, number, "Entity= belongs on a word, not on a multiword token")
                return
        else:
            cause = f"token {len(self.sentence.tokens) + 1} is due, not {node_id[:20]!r}"
            raise InputError(self.file, number, cause + ": is a blank line missing, or one too many?")
        self.entities.add_node(number, empty=not is_token)
        if misc != "_":
            for item in misc.split("|"):
                key, _, value = item.partition("=")
                if key == "Entity":
                    self.parsed.annotated = True
                    self.entities.read(number, value)
                elif key in ("NER", "ner", "NE") and is_token:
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
        limits.SENTENCE_TOKENS.check(len(sentence.tokens), self.file, number)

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
