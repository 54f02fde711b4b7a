"""A short cut for GraphML in the plain layout that converters write, which is nearly all of a large corpus.

Building an XML tree and walking it from Python takes several times as long as matching whole elements. The
skimmer accepts a strict subset of XML, accounts for every character, and mends and reports nothing: at the
first graph with anything else in it, the full reader takes over. Tests hold the two equal.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, pairwise, repeat
from types import SimpleNamespace
from typing import Any

from lxml import etree

from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import are_chains
from verbmotif.graph.document import ROLES, Document, Edge, Port, Verb
from verbmotif.graph.errors import InputError
from verbmotif.loaders.graphml_keys import MODELS, Keys, declared_keys, graph_name
from verbmotif.loaders.reading import ARGUMENTS, Source

_BLOCK = 1 << 18
# Far too small for a graph that breaks any of the full reader's limits.
_MAX_GRAPH = 8 << 20
_SPACE, _NAME = r"[ \t\n]*+", r'"([\w./:-]++)"'
# A matched element is replaced by one of these, which XML does not allow in a file.
_PORT, _PART = "\0", "\1"
_FORBIDDEN = bytes(set(range(32)) - set(b"\t\n"))
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}


class _Irregular(ValueError):
    """The graph needs the full reader."""


class Skimmer:
    def __init__(self, source: Source) -> None:
        self.skimmed, self.finished = 0, False
        self._source = source
        self._header, self._unread, self._start, self._lines = b"", b"", 0, 0

    def documents(self) -> Iterator[Document]:
        if (start := self._find(b"<graph ")) < 0:
            return
        self._header, self._start = self._unread[:start], start
        grammar = _grammar(self._header)
        while grammar and (end := self._find(b"</graph>")) >= 0:
            graph = self._unread[self._start : end]
            try:
                document = grammar.document(graph, self._source.fallback_id(self.skimmed))
            except ValueError:
                return
            self._start, self._lines = end + len(b"</graph>"), self._lines + graph.count(b"\n")
            self.skimmed += 1
            yield document
        if self.skimmed and len(tail := self._unread[self._start :]) < _MAX_GRAPH:
            self.finished = tail.strip(b" \t\r\n") == b"</graphml>"

    def rest(self) -> Any:
        """The file as a stream, with blank lines for the skimmed graphs so that line numbers stay true."""
        gaps = (min(_BLOCK, self._lines - done) for done in range(0, self._lines, _BLOCK))
        blocks = chain(
            [self._header],
            (b"<desc>%s</desc>" % (b"\n" * lines) for lines in gaps),
            (self._unread[at : at + _BLOCK] for at in range(self._start, len(self._unread), _BLOCK)),
            iter(lambda: self._source.stream.read1(_BLOCK), b""),
        )
        filled = filter(None, blocks)
        return SimpleNamespace(read=lambda size: next(filled, b""))

    def _find(self, mark: bytes) -> int:
        searched = self._start
        while (place := self._unread.find(mark, searched)) < 0 and len(
            self._unread
        ) - self._start < _MAX_GRAPH:
            # `read1`, so that a damaged archive still gives all that comes before the damage.
            if not (block := self._source.stream.read1(_BLOCK)):
                break
            self._unread, self._start = self._unread[self._start :] + block, 0
            searched = max(0, len(self._unread) - len(block) - len(mark))
        return place


class _Elements:
    """Matches the elements of one domain, and gives their attributes and data as columns."""

    def __init__(self, keys: Keys, opening: str, closing: str) -> None:
        self._keys = keys
        self._ids = [key_id for key_id in keys.fields if key_id in keys.declared]
        values = "|".join(f'{re.escape(str(key_id))}">([^<]*+)' for key_id in self._ids) or "(?!)"
        data = f'(?:<data key="(?:{values})</data>{_SPACE})*'
        self._pattern = re.compile(f"{opening}>{_SPACE}{data}{closing}")
        self._leading = re.compile(opening).groups

    def take(self, text: str, mark: str, escaped: bool) -> tuple[str, list[list[str]], list[Any]]:
        """The text with `mark` for each element, the columns of the other groups, and those of the fields."""
        parts, width = self._pattern.split(text), self._pattern.groups + 1
        rest, *groups = (parts[place::width] for place in range(width))
        data = slice(self._leading, self._leading + len(self._ids))
        found = dict(zip((self._keys.fields[key_id] for key_id in self._ids), groups[data], strict=True))
        del groups[data]
        columns = {
            field: [self._keys.defaults.get(field, default)] * (len(rest) - 1)
            for field, default in _defaults(self._keys.domain).items()
        }
        for (field, convert), texts in found.items():
            if None not in texts:
                columns[field] = _values(texts, convert, escaped)
            elif given := [place for place, text in enumerate(texts) if text is not None]:
                for place, value in zip(
                    given, _values([texts[p] for p in given], convert, escaped), strict=True
                ):
                    columns[field][place] = value
        return mark.join(rest), groups, list(columns.values())


class _Grammar:
    def __init__(self, keys: dict[str, Keys]) -> None:
        ends = " ".join(f"{end}={_NAME}" for end in ("source", "target", "sourceport", "targetport"))
        self._ports = _Elements(keys["port"], f"<port name={_NAME}", f"</port>{_SPACE}")
        self._nodes = _Elements(keys["node"], f"<node id={_NAME}", f"({_PORT}*+)</node>{_SPACE}")
        self._edges = _Elements(keys["edge"], rf'<edge(?: id="\w++")? {ends}', f"</edge>{_SPACE}")
        self._graph = _Elements(keys["graph"], f'<graph id={_NAME} edgedefault="directed"', rf"({_PART}*+)\Z")

    def document(self, content: bytes, fallback_id: str) -> Document:
        """From `<graph` up to `</graph>`. Raises ValueError unless the full reader would have nothing to say."""
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n")
        _require(len(content.translate(None, _FORBIDDEN)) == len(content))
        text = content.decode().lstrip(" \t\n")
        _require("]]>" not in text and (text.isascii() or ("\ufffe" not in text and "\uffff" not in text)))
        _require(unicodedata.is_normalized("NFC", text))
        escaped = "&" in text
        text, (names,), port_fields = self._ports.take(text, _PORT, escaped)
        text, (ids, held), verb_fields = self._nodes.take(text, _PART, escaped)
        text, ends, edge_fields = self._edges.take(text, _PART, escaped)
        text, (graph_ids, parts), graph_fields = self._graph.take(text, _PART, escaped)
        # Every element must have turned up in its proper place, and nothing else anywhere.
        counts = list(map(len, held))
        _require(text == _PART and sum(counts) == len(names) and len(parts[0]) == len(ids) + len(ends[0]))

        ports = list(map(Port, *port_fields))
        of_verbs = [ports[start:end] for start, end in pairwise(accumulate(counts, initial=0))]
        verbs = list(map(Verb, *verb_fields, of_verbs))
        place = {end: number for number, end in enumerate(zip(_repeated(ids, counts), names, strict=True))}
        _require(len(place) == len(ports) and len(set(ids)) == len(ids))
        sources, targets = (list(map(place.get, zip(ends[n], ends[n + 2], strict=True))) for n in (0, 1))
        _require(None not in sources and None not in targets)
        edges = list(map(Edge, sources, targets, *edge_fields))
        (document,) = map(Document, *graph_fields, [verbs], [sorted(edges, key=lambda edge: edge.source)])
        document.doc_id = graph_name(document.doc_id, graph_ids[0], fallback_id)
        _require(_is_regular(document, ports))
        return document


@lru_cache(maxsize=64)
def _grammar(header: bytes) -> _Grammar | None:
    if b"<!DOCTYPE" in header:
        return None
    try:
        root = etree.fromstring(
            header + b"</graphml>", etree.XMLParser(remove_comments=True, remove_pis=True)
        )
        keys = declared_keys("", root)
    except (etree.XMLSyntaxError, InputError):
        return None
    only_keys = all(etree.QName(child).localname == "key" for child in root)
    in_utf8 = (root.getroottree().docinfo.encoding or "").upper() == "UTF-8"
    known = all(not of.has_extra and all(map(str.isalnum, of.declared)) for of in keys.values())
    # With two keys for one field, the order of the <data> elements would matter.
    single = all(
        len({of.fields[key_id] for key_id in of.declared}) == len(of.declared) for of in keys.values()
    )
    return _Grammar(keys) if only_keys and in_utf8 and known and single else None


@lru_cache
def _defaults(domain: str) -> dict[str, Any]:
    return {attribute.field: attribute.default for attribute in attributes(MODELS[domain])}


def _values(texts: list[str], convert: Any, escaped: bool) -> list[Any]:
    if escaped:
        texts = [re.sub(r"&\w*;?", _unescape, text) if "&" in text else text for text in texts]
    if convert is None:
        return list(map(str.strip, texts))
    converted = {text: convert(text.strip()) for text in set(texts)}
    return list(map(converted.__getitem__, texts))


def _unescape(reference: re.Match[str]) -> str:
    _require(reference[0] in _ENTITIES)
    return _ENTITIES[reference[0]]


def _repeated(ids: list[str], counts: list[int]) -> Iterator[str]:
    return chain.from_iterable(map(repeat, ids, counts))


def _is_regular(document: Document, ports: list[Port]) -> bool:
    """Whether the document is already in text order, and fits the model without any mending."""
    verbs = document.verbs
    places: list[Any] = [(verb.sent_idx, verb.tok_idx) for verb in verbs]
    if (
        None in chain.from_iterable(places)
        or places != sorted(places)
        or not all(verb.lemma for verb in verbs)
    ):
        return False
    for verb in verbs:
        if len(verb.ports) > 1:
            tokens: list[Any] = [port.tok_idx for port in verb.ports]
            if (
                None in tokens
                or tokens != sorted(tokens)
                or len({p.gram_fct for p in verb.ports}) < len(tokens)
            ):
                return False
    return (
        {port.gram_fct for port in ports} <= set(ROLES)
        and document.arguments in ARGUMENTS
        and all(edge.probability is None for edge in document.edges)
        and are_chains(document.edges)
    )


def _require(condition: bool) -> None:
    if not condition:
        raise _Irregular
