"""Read verb GraphML: a node is a verb, a port is an argument, and an edge joins two coreferent ports.

The format is that of Arnold (2014), appendix A.2, and its attributes are the fields of `graph.document`. Only a verb's
`lemma` and a port's `gramFct` are required. An edge with a `probability` is a predicted one.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import are_chains, rebuild_chains
from verbmotif.graph.document import ROLE_CHOICES, ROLES, Document, Edge, Mention, Port, Verb, port_set_fault
from verbmotif.loaders import limits
from verbmotif.loaders.formats.graphml.cutting import FOOTER, Cutter, in_blocks
from verbmotif.loaders.formats.graphml.keys import Keys, domain_keys, graph_name
from verbmotif.loaders.formats.graphml.skimmer import skim
from verbmotif.loaders.formats.look_ahead import CountedTag
from verbmotif.loaders.formats.safe_xml import Element, XmlStream, local_name
from verbmotif.loaders.predictions import INPUT_RESOLVER
from verbmotif.loaders.reading import ARGUMENTS, ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_blocks
from verbmotif.loaders.syntax.pieces import Piece, UnreadPart
from verbmotif.support.errors import InputError

_ROLE_SET = frozenset(ROLES)


def read_graphml(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    """A piece for each `<graph>`, holding one at a time in memory."""
    cutter = Cutter(read_blocks(source))
    for lines, graph in cutter.graphs():
        read = partial(_read_graph, source.closed(), cutter.header, graph, lines, cutter.count)
        yield UnreadPart.of(read, cutter.header, graph, repr(source.fallback_id(cutter.count)))
    if not cutter.finished:
        yield from parse_graphml(source, cutter.rest(), report, cutter.count)


def _read_graph(
    source: Source, header: str, graph: str, lines: int, count: int, _: ReadOptions, report: ReadReport
) -> Iterable[Document]:
    if document := skim(header, graph, source.fallback_id(count)):
        return [document]
    return parse_graphml(source, chain([header], in_blocks(graph), [FOOTER]), report, count, lines)


def parse_graphml(
    source: Source, blocks: Iterator[str], report: ReadReport, count: int = 0, lines: int = 0
) -> Iterator[Document]:
    """The full reader, which takes any layout and is the source of every error and warning.

    `count` graphs of the file were read already, and so many of their `lines` are missing from the blocks.
    """
    file, xml = source.name, XmlStream(source.name, blocks, "{*}graph", lines + 1)
    if local_name(xml.root) != "graphml":
        cause = f"not GraphML: the root element is <{local_name(xml.root)}>"
        raise xml.error(xml.root, cause)
    keys = domain_keys(xml)
    declarations, in_header = limits.LimitCounter(limits.GRAPHML_KEYS, file), True
    for element in xml.children(xml.root):
        name = local_name(element)
        if name == "graph":
            yield from report.attempt(
                _GraphReader(xml, element, keys, report).read, source.fallback_id(count)
            )
            count, in_header = count + 1, False
        elif name == "key" and in_header:
            declarations.add(1, xml.line(element))
            for of_domain in keys.values():
                of_domain.declare(xml.whole(element))
        elif name not in ("desc", "data"):
            place = "before the first <graph>" if name == "key" else "inside a <graph>, if anywhere"
            raise xml.error(element, f"not verb GraphML: <{name}> belongs {place}")
        else:
            # The cutter leaves a <desc> in place of its graphs.
            in_header &= not count
    xml.finish()
    if not count:
        raise InputError(file, 1, "not verb GraphML: it has no <graph>")


class _NamedEdge(NamedTuple):
    """An edge may come before its nodes, so its ends are names at first."""

    line: int | None
    ends: list[tuple[str, str]]  # node id and port name, of source and target
    values: dict[str, Any]


class _GraphReader:
    def __init__(self, xml: XmlStream, graph: Element, keys: dict[str, Keys], report: ReadReport) -> None:
        self.xml, self.graph, self.keys, self.report = xml, graph, keys, report
        self.file, self.line = xml.file, xml.line(graph)
        self.prefix = str(xml.root.tag).removesuffix("graphml")
        self.mention_keys = Keys(xml, "mention", Mention)
        self.verbs: list[Verb] = []
        self.mentions: list[Mention] = []
        self.edges: list[_NamedEdge] = []
        self.nodes: dict[str, dict[str, Port]] = {}
        self.port_count = limits.LimitCounter(limits.PORTS, self.file)

    def read(self, fallback_id: str) -> Document:
        with self.xml.document(self.graph, CountedTag(limits.VERBS, "node", "node")):
            values = self.keys["graph"].values(map(self.xml.whole, self.xml.children(self.graph)), self._part)
        values["doc_id"] = graph_name(values.get("doc_id"), self.graph.get("id", "").strip(), fallback_id)
        document = Document(**values, verbs=self.verbs, mentions=self.mentions)
        limits.ID_BYTES.check(len(document.doc_id.encode()), self.file, self.line)
        if document.arguments not in ARGUMENTS:
            cause = f"'arguments' is {document.arguments[:40]!r}, but must be basic or propagated"
            raise InputError(self.file, self.line, cause)
        if fault := port_set_fault(document):
            raise InputError(self.file, self.line, fault)
        self._order()
        place = {id(port): number for number, port in enumerate(document.ports)}
        for named in self.edges:
            edge = self._joined(named, place)
            (document.edges if edge.probability is None else document.predicted).append(edge)
        document.edges = self._chains(document.edges, len(place))
        document.predicted = self._chains(document.predicted, len(place))
        if document.predicted and not document.resolver:
            # Another program's output, which is no annotation unless it says so or has gold edges too.
            document.resolver = INPUT_RESOLVER
            document.annotated = values.get("annotated", bool(document.edges))
        return document

    def _part(self, element: Element) -> None:
        if element.tag == self.prefix + "node":
            self._verb(element)
        elif element.tag == self.prefix + "edge":
            self._edge(element)
        elif local_name(element) == "mention":
            self._mention(element)
        else:
            self._refuse(element)

    def _verb(self, node: Element) -> None:
        children: list[Element] = []
        values = self.keys["node"].values(node, children.append)
        node_id, line = node.get("id", "").strip(), self.xml.line(node)
        if not node_id or node_id in self.nodes:
            raise self.xml.error(node, f"node id {node_id!r} is repeated" if node_id else "a node has no id")
        if not values.get("lemma"):
            raise self.xml.error(node, f"not a verb graph: node {node_id!r} has no lemma")
        ports = self.nodes[node_id] = {}
        for child in children:
            if child.tag != self.prefix + "port":
                self._refuse(child)
                continue
            name = child.get("name", "").strip()
            if name in ports:
                raise self.xml.error(child, f"node {node_id!r} has two ports named {name!r}")
            ports[name] = self._port(child, name)
        self.verbs.append(Verb(**values, ports=list(ports.values())))
        limits.check_verb(self.verbs[-1], self.file, line)
        limits.VERBS.check(len(self.verbs), self.file, line)
        self.port_count.add(len(ports), line)

    def _port(self, element: Element, name: str) -> Port:
        values = self.keys["port"].values(element, self._refuse)
        if (role := values.get("gram_fct")) not in _ROLE_SET:
            raise self.xml.error(element, f"port {name!r} has gramFct {role!r}, but must have {ROLE_CHOICES}")
        return Port(**values)

    def _mention(self, element: Element) -> None:
        values = self.mention_keys.values(element, self._refuse)
        if missing := [
            a.name for a in attributes(Mention) if a.default is None and values.get(a.field) is None
        ]:
            raise self.xml.error(element, f"a mention lacks {', '.join(missing)}")
        self.mentions.append(Mention(**values))
        limits.MENTIONS.check(len(self.mentions), self.file, self.xml.line(element))

    def _edge(self, element: Element) -> None:
        ends = [
            (element.get(e, "").strip(), element.get(e + "port", "").strip()) for e in ("source", "target")
        ]
        line = self.xml.line(element)
        self.edges.append(_NamedEdge(line, ends, self.keys["edge"].values(element, self._refuse)))
        limits.EDGES.check(len(self.edges), self.file, line)

    def _joined(self, edge: _NamedEdge, place: dict[int, int]) -> Edge:
        places = []
        for end, (node_id, name) in zip(("source", "target"), edge.ends, strict=True):
            if node_id not in self.nodes:
                cause = f"the edge's {end} {node_id!r} is no node of this graph"
            elif not name:
                cause = f"the edge has no {end}port: coreference edges join ports"
            elif name not in self.nodes[node_id]:
                cause = f"the edge's {end}port {name!r} is no port of node {node_id!r}"
            else:
                places.append(place[id(self.nodes[node_id][name])])
                continue
            raise InputError(self.file, edge.line, cause)
        if not 0 <= (probability := edge.values.get("probability", 0)) <= 1:
            raise InputError(
                self.file, edge.line, f"the edge's probability is {probability}, but must be from 0 to 1"
            )
        return Edge(places[0], places[1], **edge.values)

    def _order(self) -> None:
        """Put verbs and ports in text order where all their positions are known."""
        verbs = self.verbs
        placed = sum(verb.sent_idx is not None and verb.tok_idx is not None for verb in verbs)
        if placed == len(verbs):
            verbs.sort(key=lambda verb: (verb.sent_idx, verb.tok_idx))
        elif placed:
            self._warn("some verbs lack sentIdx or tokIdx, so all keep their order in the file")
        repeated = 0
        for verb in verbs:
            if len(ports := verb.ports) > 1:
                if None not in [port.tok_idx for port in ports]:
                    ports.sort(key=lambda port: port.tok_idx or 0)
                repeated += _repeats_a_role(ports)
        if repeated:
            self._warn(f"{repeated} verb(s) have several ports of one role; all are kept")

    def _chains(self, edges: list[Edge], port_count: int) -> list[Edge]:
        if are_chains(edges):
            return sorted(edges, key=lambda edge: edge.source)
        rebuilt = rebuild_chains(port_count, edges)
        kept = {(e.source, e.target) for e in edges} & {(e.source, e.target) for e in rebuilt}
        self._warn(
            f"{len(edges) - len(kept)} edge(s) do not lead to the nearest earlier port of their entity; "
            "their chains were rebuilt",
        )
        return rebuilt

    def _refuse(self, element: Element) -> None:
        if local_name(element) != "desc":
            raise self.xml.error(element, f"not a verb graph: <{local_name(element)}> has no meaning here")

    def _warn(self, message: str) -> None:
        self.report.warn(self.file, self.line, message)


def _repeats_a_role(ports: list[Port]) -> bool:
    """Other than P, of which a verb may have several."""
    roles = [port.gram_fct for port in ports if port.gram_fct != "P"]
    return len(set(roles)) < len(roles)
