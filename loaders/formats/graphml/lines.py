"""GraphML as lines of text, for both writers. An XML tree would take ten times the memory."""

import logging
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from verbmotif.graph.attributes import attributes
from verbmotif.loaders import limits
from verbmotif.loaders.formats.graphml.keys import NAMESPACE
from verbmotif.loaders.limits import NOT_XML
from verbmotif.support.errors import VerbmotifError

_TYPES = {str: "string", tuple: "string", bool: "boolean", int: "int", float: "double"}
# Arnold's format always has these, even at their default.
_ALWAYS = {"verbRels", "ner"}
_DISPENSABLE = ("trees", "source", "offsets")


log = logging.getLogger("verbmotif")


def written_values(part: Any) -> dict[str, Any]:
    """The attributes of a document, verb, port, edge or mention, under their GraphML names."""
    values: dict[str, Any] = {}
    model: type = type(part)
    for field, name, kind, default in attributes(model):
        value = getattr(part, field)
        if kind == "extra":
            values.update(value or {})
        elif name in _DISPENSABLE and len(value) > limits.XML_VALUE_BYTES.most // 2:
            log.warning("document %r is written without its %s: that is too long for XML", part.doc_id, name)
        elif name == "source" and NOT_XML.search(value):
            # A page's form feed is no word, and a space in its place leaves the offsets as they are.
            values[name] = NOT_XML.sub(" ", value)
        elif value != default or name in _ALWAYS:
            values[name] = value
    return values


class GraphmlText:
    """One graph, with the keys that its data needs. It refuses what the reader would refuse."""

    def __init__(self, doc_id: str, *, numbered_keys: bool = False) -> None:
        """Verb GraphML names a key after its attribute in every domain. Other tools need unique ids."""
        self._doc_id, self._numbered_keys = doc_id, numbered_keys
        self._key_ids: dict[tuple[str, str, type], str] = {}
        self._body = bytearray()
        self._indent = "  "

    @contextmanager
    def element(self, tag: str, values: dict[str, Any], /, **names: str) -> Iterator[None]:
        """What the block adds goes inside this element."""
        indent = self._indent
        self._add(self._opening(tag, values, names))
        self._indent += "  "
        yield
        self._indent = indent
        self._add(f"{indent}</{tag}>\n")

    def leaf(self, tag: str, values: dict[str, Any], /, **names: str) -> None:
        self._add(f"{self._opening(tag, values, names)}{self._indent}</{tag}>\n")

    def mention(self, values: dict[str, Any]) -> None:
        # GraphML has no place for mentions, and allows elements of other namespaces.
        data = "".join([self._data(name, value) for name, value in values.items()])
        self._add(f'{self._indent}<v:mention xmlns:v="urn:verbmotif">\n{data}{self._indent}</v:mention>\n')

    def content(self) -> bytes:
        self._check(limits.GRAPHML_KEYS, len(self._key_ids))
        header = f"<?xml version='1.0' encoding='UTF-8'?>\n<graphml xmlns=\"{NAMESPACE}\">\n"
        for (domain, name, kind), key_id in self._key_ids.items():
            header += f'  <key id="{key_id}" for="{domain}" attr.name={_quoted(name)} attr.type="{_TYPES[kind]}"/>\n'
        return b"".join([self._encoded(header), self._body, b"</graphml>\n"])

    def _opening(self, tag: str, values: dict[str, Any], names: dict[str, str]) -> str:
        given = "".join([f" {name}={_quoted(value)}" for name, value in names.items()])
        data = [self._data(self._key_id(tag, name, type(value)), value) for name, value in values.items()]
        return f"{self._indent}<{tag}{given}>\n{''.join(data)}"

    def _key_id(self, domain: str, name: str, kind: type) -> str:
        if (key_id := self._key_ids.get((domain, name, kind))) is None:
            # An extra attribute may have any name, and values of several types.
            taken = any((domain, name, other) in self._key_ids for other in _TYPES)
            plain = name.isascii() and name.isalpha() and not taken and not self._numbered_keys
            key_id = self._key_ids[domain, name, kind] = name if plain else f"k{len(self._key_ids)}"
        return key_id

    def _data(self, key_id: str, value: Any) -> str:
        space = ""
        if isinstance(value, tuple):
            value = f"[{', '.join(value)}]"
        if not isinstance(value, str):
            value = str(value).lower() if isinstance(value, bool) else str(value)
        elif not (value.isascii() and value.isalnum() and len(value) < 100):
            if value != value.strip() or not unicodedata.is_normalized("NFC", value):
                space = ' xml:space="preserve"'
            # A parser would turn a plain CR into LF.
            value = escape(value).replace("\r", "&#13;")
            self._check(limits.XML_VALUE_BYTES, len(self._encoded(value)))
        return f'{self._indent}  <data key="{key_id}"{space}>{value}</data>\n'

    def _add(self, text: str) -> None:
        self._body += self._encoded(text)
        self._check(limits.DOCUMENT_BYTES, len(self._body))

    def _encoded(self, text: str) -> bytes:
        if found := NOT_XML.search(text):
            raise self._error(f"it holds the character U+{ord(found[0]):04X}, which XML forbids: remove that")
        return text.encode()

    def _check(self, limit: limits.Limit, count: int) -> None:
        if count > limit.most:
            raise self._error(f"it would have {limit}")

    def _error(self, cause: str) -> VerbmotifError:
        return VerbmotifError(f"document {self._doc_id!r} cannot be written as XML: {cause}")


def _quoted(value: str) -> str:
    return f'"{value}"' if value.isalnum() else quoteattr(value)
