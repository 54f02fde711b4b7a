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
from typing import Any, NamedTuple

from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import are_chains
from verbmotif.graph.document import PORT_SETS, Document, Edge, Port, Verb
from verbmotif.loaders import limits
from verbmotif.loaders.formats.graphml.keys import MODELS, Keys, domain_keys, graph_name
from verbmotif.loaders.formats.safe_xml import XmlStream, local_name
from verbmotif.loaders.reading import ARGUMENTS, Source
from verbmotif.loaders.sources.archives import DAMAGE
from verbmotif.support.errors import InputError

_BLOCK = 1 << 16
# Too small for a graph that breaks a limit on the size of a document or of its XML.
_MAX_GRAPH = 8 << 20
# No character takes more than four bytes.
_MAX_KEY = min(limits.ID_BYTES.most, limits.LEMMA_BYTES.most) // 4
_SPACE, _NAME = r"[ \t\n]*+", r'"([\w./:-]++)"'
# A matched element is replaced by one of these, which XML does not allow in a file.
_PORT, _PART = "\0", "\1"
_PORTS_FIELD = Verb.__match_args__.index("ports")
_FORBIDDEN = bytes(set(range(32)) - set(b"\t\n"))
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}


class _Irregular(ValueError):
    """The graph needs the full reader."""


class Skimmer:
    def __init__(self, source: Source, blocks: Iterator[str]) -> None:
        self.skimmed, self.finished = 0, False
        self._source, self._blocks = source, blocks
        self._header, self._unread, self._start, self._lines = "", "", 0, 0
        self._error: Exception | None = None

    def documents(self) -> Iterator[Document]:
        if (start := self._find("<graph ")) < 0:
            return
        self._header, self._start = self._unread[:start], start
        grammar = _grammar(self._header)
        while grammar and (end := self._find("</graph>")) >= 0:
            graph = self._unread[self._start : end]
            try:
                document = grammar.document(graph, self._source.fallback_id(self.skimmed))
            except ValueError:
                return
            self._start, self._lines = end + len("</graph>"), self._lines + graph.count("\n")
            self.skimmed += 1
            yield document
        if self.skimmed and not self._error and len(tail := self._unread[self._start :]) < _MAX_GRAPH:
            self.finished = tail.strip(" \t\n") == "</graphml>"

    def rest(self) -> Iterator[str]:
        """The file's text, with blank lines for the skimmed graphs so that line numbers stay true."""
        yield self._header
        for done in range(0, self._lines + bool(self.skimmed), _BLOCK):
            yield "<desc>{}</desc>".format("\n" * min(_BLOCK, self._lines - done))
        for start in range(self._start, len(self._unread), _BLOCK):
            yield self._unread[start : start + _BLOCK]
        if self._error:
            raise self._error
        yield from self._blocks

    def _find(self, mark: str) -> int:
        """The mark's next place among the unread text, which grows as needed, or -1."""
        if (place := self._unread.find(mark, self._start)) >= 0:
            return place
        pieces = [self._unread[self._start :]]
        size, recent = len(pieces[0]), pieces[0][-len(mark) :]
        try:
            while (
                size < _MAX_GRAPH and mark not in recent and (block := next(self._blocks, None)) is not None
            ):
                pieces.append(block)
                size, recent = size + len(block), recent[-len(mark) :] + block
        except (InputError, *DAMAGE) as error:
            # The full reader may find documents before the place of the error.
            self._error = error
        self._unread, self._start = "".join(pieces), 0
        return self._unread.find(mark)


class _Taken(NamedTuple):
    text: str  # with a mark in place of each element
    groups: list[list[str]]  # a column for each group that is no <data>
    fields: list[Any]  # a column for each field of the model
    values: int  # how many <data> elements went into the fields


class _Elements:
    """Matches the elements of one domain, and gives their attributes and data as columns."""

    def __init__(self, keys: Keys, opening: str, closing: str) -> None:
        self._keys = keys
        self._ids = [key_id for key_id in keys.fields if key_id in keys.declared]
        values = "|".join(f'{re.escape(str(key_id))}">([^<]*+)' for key_id in self._ids) or "(?!)"
        data = f'(?:<data key="(?:{values})</data>{_SPACE})*'
        self._pattern = re.compile(f"{opening}>{_SPACE}{data}{closing}")
        self._leading = re.compile(opening).groups

    def take(self, text: str, mark: str, escaped: bool) -> _Taken:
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
        count = sum(len(texts) - texts.count(None) for texts in found.values())
        return _Taken(mark.join(rest), groups, list(columns.values()), count)


class _Grammar:
    def __init__(self, keys: dict[str, Keys]) -> None:
        ends = " ".join(f"{end}={_NAME}" for end in ("source", "target", "sourceport", "targetport"))
        self._ports = _Elements(keys["port"], f"<port name={_NAME}", f"</port>{_SPACE}")
        self._nodes = _Elements(keys["node"], f"<node id={_NAME}", f"({_PORT}*+)</node>{_SPACE}")
        self._edges = _Elements(keys["edge"], rf'<edge(?: id="\w++")? {ends}', f"</edge>{_SPACE}")
        self._graph = _Elements(keys["graph"], f'<graph id={_NAME} edgedefault="directed"', rf"({_PART}*+)\Z")

    def document(self, text: str, fallback_id: str) -> Document:
        """From `<graph` up to `</graph>`. Raises ValueError unless the full reader would have nothing to say."""
        content, text = text.encode(), text.lstrip(" \t\n")
        _require(len(content.translate(None, _FORBIDDEN)) == len(content) < _MAX_GRAPH)
        _require("]]>" not in text and (text.isascii() or ("\ufffe" not in text and "\uffff" not in text)))
        _require(unicodedata.is_normalized("NFC", text))
        escaped = "&" in text
        text, (names,), port_fields, of_ports = self._ports.take(text, _PORT, escaped)
        text, (ids, held), verb_fields, of_nodes = self._nodes.take(text, _PART, escaped)
        text, ends, edge_fields, of_edges = self._edges.take(text, _PART, escaped)
        text, (graph_ids, parts), graph_fields, of_graph = self._graph.take(text, _PART, escaped)
        # Every element must have turned up in its proper place, and nothing else anywhere.
        counts = list(map(len, held))
        _require(text == _PART and sum(counts) == len(names) and len(parts[0]) == len(ids) + len(ends[0]))
        # Of a repeated <data>, a pattern keeps only the last.
        _require(of_ports + of_nodes + of_edges + of_graph == content.count(b"<data "))

        ports = list(map(Port, *port_fields))
        of_verbs = [ports[start:end] for start, end in pairwise(accumulate(counts, initial=0))]
        verbs = list(map(Verb, *verb_fields[:_PORTS_FIELD], of_verbs, *verb_fields[_PORTS_FIELD:]))
        place = {end: number for number, end in enumerate(zip(_repeated(ids, counts), names, strict=True))}
        _require(len(place) == len(ports) and len(set(ids)) == len(ids))
        sources, targets = (list(map(place.get, zip(ends[n], ends[n + 2], strict=True))) for n in (0, 1))
        _require(None not in sources and None not in targets)
        edges = list(map(Edge, sources, targets, *edge_fields))
        values = {field: column[0] for field, column in zip(_defaults("graph"), graph_fields, strict=True)}
        document = Document(**values, verbs=verbs, edges=sorted(edges, key=lambda edge: edge.source))
        document.doc_id = graph_name(document.doc_id, graph_ids[0], fallback_id)
        _require(_is_regular(document, ports))
        return document


@lru_cache(maxsize=64)
def _grammar(header: str) -> _Grammar | None:
    keys = domain_keys("")
    try:
        xml = XmlStream("", iter([header, "</graphml>"]), "{*}graph")
        for count, element in enumerate(xml.children(xml.root), 1):
            if local_name(element) != "key" or count > limits.GRAPHML_KEYS.most:
                return None
            for of_domain in keys.values():
                of_domain.declare(xml.whole(element))
        xml.finish()
    except InputError:
        return None
    known = all(not of.has_extra and all(map(str.isalnum, of.declared)) for of in keys.values())
    # With two keys for one field, the order of the <data> elements would matter.
    single = all(
        len({of.fields[key_id] for key_id in of.declared}) == len(of.declared) for of in keys.values()
    )
    return _Grammar(keys) if known and single else None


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
        or not all(0 < len(verb.lemma) <= _MAX_KEY for verb in verbs)
        or len(document.doc_id) > _MAX_KEY
    ):
        return False
    for verb in verbs:
        if len(verb.ports) > 1:
            tokens: list[Any] = [port.tok_idx for port in verb.ports]
            if None in tokens or tokens != sorted(tokens) or repeats_a_role(verb.ports):
                return False
    return (
        {port.gram_fct for port in ports} <= set(PORT_SETS.get(document.port_set, ""))
        and (
            document.port_set == "extended"
            or (document.port_set == "core" and not any(v.predicate for v in verbs))
        )
        and document.arguments in ARGUMENTS
        and all(edge.probability is None for edge in document.edges)
        and are_chains(document.edges)
    )


def repeats_a_role(ports: list[Port]) -> bool:
    """Other than P, of which a verb may have several."""
    roles = [port.gram_fct for port in ports if port.gram_fct != "P"]
    return len(set(roles)) < len(roles)


def _require(condition: bool) -> None:
    if not condition:
        raise _Irregular
