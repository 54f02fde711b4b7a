"""Read CoreNLP's JSON: one document, a list of them, or one after another as in JSON Lines."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from verbmotif.graph.document import Document
from verbmotif.loaders.formats.corenlp.annotation import Dependency, DocumentBuilder, make_token
from verbmotif.loaders.formats.json_stream import json_values
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_blocks
from verbmotif.loaders.syntax.pieces import Piece, UnreadPart
from verbmotif.support.errors import InputError

T = TypeVar("T")
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}
_TAKEN = "taken for CoreNLP's JSON"
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0)?")


def read_corenlp_json(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    count, others, first_other = 0, 0, (1, "")
    for line, content, text in json_values(source.name, read_blocks(source)):
        sentences = content.get("sentences") if isinstance(content, dict) else None
        if isinstance(sentences, list) and all(isinstance(first, dict) for first in sentences[:1]):
            name = source.fallback_id(count)
            yield UnreadPart.of(partial(_read, _JsonReader(source.closed(), line), content, name), name, text)
        else:
            first_other, others = first_other if others else (line, _shown(content)), others + 1
        count += 1
    if others:
        # Other JSON Lines would give this error on every line.
        cause = f"{others:,} of its {count:,} value(s) have no list of objects under 'sentences'"
        raise InputError(source.name, first_other[0], f"{_TAKEN}, but {cause}; the first is {first_other[1]}")
    if not count:
        raise InputError(source.name, 1, f"{_TAKEN}, but it holds no document")


def _read(
    reader: "_JsonReader", content: Any, name: str, options: ReadOptions, report: ReadReport
) -> list[Document]:
    return report.attempt(reader.read, content, name, options, report)


class _JsonReader:
    """A parsed value has no lines, so messages give the document's first line and the place within it."""

    def __init__(self, source: Source, line: int) -> None:
        self.source, self.line = source, line
        self.where = "the document"

    def read(self, content: Any, fallback_id: str, options: ReadOptions, report: ReadReport) -> Document:
        doc_id = self._get(content, "docId", str, "").strip() or fallback_id
        builder = DocumentBuilder(self.source, self.line, doc_id, self._get(content, "docType", str, ""))
        chains = self._get(content, "corefs", dict, {})
        for number, sentence in enumerate(self._get(content, "sentences", list), 1):
            self.where = f"sentence {number}"
            tokens = []
            for due, token in enumerate(self._get(sentence, "tokens", list), 1):
                if self._get(token, "index", int, due) != due:
                    raise self._error(f"token {due} is due, not {token['index']}")
                others = (
                    self._get(token, name, str, "").strip() for name in ("lemma", "pos", "ner", "speaker")
                )
                tokens.append(make_token(self._get(token, "word", str), *others))
            basic = self._dependencies(sentence, "basicDependencies", "basic-dependencies")
            enhanced = self._dependencies(sentence, "enhancedDependencies")
            builder.add_sentence(self.line, tokens, basic, enhanced)
        for chain in chains:
            self.where = f"chain {_shown(chain)}"
            for mention in self._get(chains, chain, list):
                sentence, start, end = (
                    self._get(mention, key, int) for key in ("sentNum", "startIndex", "endIndex")
                )
                head = self._get(mention, "headIndex", int, 0) or None
                representative = mention.get("isRepresentativeMention") is True
                builder.add_mention(self.line, chain, sentence, range(start, end), head, representative)
        return builder.document(options, report)

    def _dependencies(self, sentence: dict[str, Any], *names: str) -> list[Dependency] | None:
        for name in names:
            if name in sentence:
                return [
                    (
                        self._get(dep, "governor", int),
                        self._get(dep, "dependent", int),
                        self._get(dep, "dep", str).strip(),
                    )
                    for dep in self._get(sentence, name, list)
                ]
        return None

    def _get(self, parent: Any, key: str, kind: type[T], default: T | None = None) -> T:
        if not isinstance(parent, dict):
            raise self._error(f"an object with {key!r} is due, not {_shown(parent)}")
        value = default if parent.get(key) is None else parent[key]
        # Old releases write numbers as strings, and a data frame turns 1 into 1.0.
        if kind is int and isinstance(value, str | float) and (number := _WHOLE_NUMBER.fullmatch(str(value))):
            value = int(number[1])
        if not isinstance(value, kind) or isinstance(value, bool):
            given = "missing" if value is None else _shown(value)
            raise self._error(f"{key!r} is {given}, but must be {_KINDS[kind]}")
        if isinstance(value, str) and not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise self._error(f"{key!r} is {_shown(value)}, which holds half a character")
        return value

    def _error(self, cause: str) -> InputError:
        return InputError(self.source.name, self.line, f"{_TAKEN}: {self.where}: {cause}")


def _shown(value: Any) -> str:
    """The start of a value. Encoding it piece by piece stops before a deep one overflows the stack."""
    return "".join(islice(json.JSONEncoder().iterencode(value), 30))[:30]
