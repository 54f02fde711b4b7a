"""The limits on input, each far above real use. docs/reference.md states the main ones.

Bytes are those of the unpacked text, and a file may hold any number of documents. A document past a limit fails alone
where its reader can find the next one, and else the rest of its file fails too. Other files are always read.
"""

import re
from dataclasses import dataclass

from verbmotif.graph.document import Verb
from verbmotif.support.errors import InputError


@dataclass
class Limit:
    most: int
    what: str
    fix: str

    def check(self, count: int, file: str, line: int | None) -> None:
        if count > self.most:
            raise self.error(file, line)

    def error(self, file: str, line: int | None) -> InputError:
        return InputError(file, line, str(self))

    def __str__(self) -> str:
        return f"more than {self.most:,} {self.what}: {self.fix}"


_SPLIT = "split the document"
_UNPACK = "unpack it first"

DOCUMENT_BYTES = Limit(1_000_000_000, "bytes in one document", _SPLIT)
# Lower, because a JSON document is parsed whole and raw text goes through spaCy.
JSON_BYTES = Limit(250_000_000, "bytes in one JSON document", _SPLIT)
TEXT_BYTES = Limit(20_000_000, "bytes of raw text in one document", _SPLIT)
# A library reads these whole, and Word's XML takes thirty times its size in memory.
OFFICE_BYTES = Limit(500_000_000, "bytes in one PDF, Word, Excel or EPUB file", "save it as .txt or CSV")
MARKUP_BYTES = Limit(50_000_000, "bytes of markup in one Word or EPUB file", "save it as .txt")
TOKENS = Limit(5_000_000, "tokens in one document", _SPLIT)
VERBS = Limit(1_000_000, "verbs in one document", _SPLIT)
# A key in a store has `tables.KEY_BITS` bits for the place of a port or mention.
PORTS = Limit(3_000_000, "ports in one document", _SPLIT)
MENTIONS = Limit(3_000_000, "mentions in one document", _SPLIT)
EDGES = Limit(6_000_000, "edges in one document", _SPLIT)

SENTENCE_TOKENS = Limit(10_000, "tokens in one sentence", "are the sentence breaks missing?")
# Candidate pairs grow with its square.
VERB_PORTS = Limit(64, "ports on one verb", "keep one port for each argument")
# Neo4j refuses to index a longer key.
ID_BYTES = Limit(4000, "bytes in a document's id", "shorten it")
LEMMA_BYTES = Limit(4000, "bytes in a verb's lemma", "shorten it")
LINE_CHARACTERS = Limit(10_000_000, "characters in one line", "are the line breaks missing?")
# Above TEXT_BYTES, so that a text that is too long costs only its row.
ROW_CHARACTERS = Limit(100_000_000, "characters in one line of CSV or TSV", "are the line breaks missing?")

# This keeps the summed length of the mentions linear in that of the text.
MENTION_DEPTH = Limit(200, "mentions inside each other", "are closing brackets missing?")
TREE_DEPTH = Limit(300, "brackets inside each other", "are closing brackets missing?")
# Python gives up somewhere above this, depending on its version.
JSON_DEPTH = Limit(500, "levels of JSON", "is this CoreNLP's output?")

# libxml2 sets these two, so they cannot be changed here.
XML_DEPTH = Limit(256, "XML elements inside each other", "are end tags missing?")
XML_VALUE_BYTES = Limit(10_000_000, "bytes in one XML text or tag", "shorten it, or split the document")
# A verb, a sentence or the like, which is held in memory as a tree.
XML_ELEMENT_BYTES = Limit(32_000_000, "bytes in one XML element", "is an end tag missing?")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # characters that it forbids
GRAPHML_KEYS = Limit(1000, "<key> declarations", "remove those that are not used")

ARCHIVE_DEPTH = Limit(5, "layers of packing", _UNPACK)
# Corpora shrink to a fiftieth at best. Deflate reaches a thousandth on a run of one byte.
EXPANSION = Limit(500, "times its packed size when unpacked", f"if you trust it, {_UNPACK}")
EXPANSION_ALLOWANCE = 8_000_000
TAR_HEADER_BYTES = Limit(32_000, "bytes in a tar member's name and attributes", _UNPACK)


def is_bomb(unpacked: int, packed: int) -> bool:
    return unpacked > EXPANSION_ALLOWANCE + EXPANSION.most * packed


def check_verb(verb: Verb, file: str, line: int | None) -> None:
    LEMMA_BYTES.check(len(verb.lemma.encode()), file, line)
    VERB_PORTS.check(len(verb.ports), file, line)


def check_words(text: str, file: str, line: int | None) -> None:
    """Before raw text is parsed: each word will be a token at least."""
    if len(text) > 2 * TOKENS.most:
        TOKENS.check(sum(1 for _ in re.finditer(r"\w\S*", text)), file, line)


class LimitCounter:
    """Adds up the sizes of a document's pieces, so that it is refused before it fills the memory."""

    def __init__(self, limit: Limit, file: str) -> None:
        self.limit, self.file, self.total = limit, file, 0

    def add(self, size: int, line: int | None) -> None:
        self.total += size
        if self.total > self.limit.most:
            raise self.limit.error(self.file, line)
