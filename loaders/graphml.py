"""Read verb GraphML: a node is a verb, a port is an argument, and an edge joins two coreferent ports."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import are_chains, rebuild_chains
from verbmotif.graph.document import MAX_VERBS, ROLES, Document, Edge, Mention, Port, Verb
from verbmotif.graph.errors import InputError
from verbmotif.loaders.graphml_keys import Element, Keys, declared_keys, graph_name
from verbmotif.loaders.graphml_skimmer import Skimmer
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_ROLE_SET = frozenset(ROLES)


def read_graphml(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    """Yield a document for each `<graph>`, holding one at a time in memory."""
    skimmer = Skimmer(source)
    yield from skimmer.documents()
    if not skimmer.finished:
        yield from parse_graphml(source, skimmer.rest(), report, skimmer.skimmed)


def parse_graphml(source: Source, stream: Any, report: ReadReport, skimmed: int = 0) -> Iterator[Document]:
    """The full reader, which takes any layout and is the source of every error and warning."""
    graphs = etree.iterparse(
        stream,
        tag="{*}graph",
        resolve_entities=False,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    reader = None
    try:
        for number, (_, graph) in enumerate(graphs, skimmed):
            root = graph.getparent()
            if root is None or root.getparent() is not None:
                raise InputError(source.name, graph.sourceline, "a <graph> must be a child of <graphml>")
            reader = reader or _GraphReader(source.name, root, report)
            try:
                yield reader.document(graph, source.fallback_id(number))
            except InputError as error:
                report.fail(error)
            graph.clear()
            while graph.getprevious() is not None:
                del root[0]
    except etree.XMLSyntaxError as error:
        raise InputError(source.name, error.lineno or 1, f"not well-formed XML: {error.msg}") from None
    if reader is None and not skimmed:
        raise InputError(source.name, 1, "not verb GraphML: it has no <graph>")


class _GraphReader:
    def __init__(self, file: str, root: Element, report: ReadReport) -> None:
        self.file, self.report = file, report
        if _name(root) != "graphml":
            raise self._error(root, f"not GraphML: the root element is <{_name(root)}>")
        self.keys = declared_keys(file, root)
        self.mention_keys = Keys(file, "mention", Mention, [])
        self.prefix = str(root.tag).removesuffix("graphml")

    def document(self, graph: Element, fallback_id: str) -> Document:
        parts: list[Element] = []
        values = self.keys["graph"].values(graph, parts)
        values["doc_id"] = graph_name(values.get("doc_id"), graph.get("id", "").strip(), fallback_id)
        document = Document(**values)
        if document.arguments not in ("basic", "propagated"):
            raise self._error(
                graph, f"'arguments' is {document.arguments!r}, but must be basic or propagated"
            )

        nodes: dict[str, dict[str, Port]] = {}
        edges = []
        node_tag, edge_tag = self.prefix + "node", self.prefix + "edge"
        for part in parts:
            tag = part.tag
            if tag == node_tag:
                document.verbs.append(self._verb(part, nodes))
            elif tag == edge_tag:
                edges.append(part)
            elif _name(part) == "mention":
                document.mentions.append(self._mention(part))
            else:
                self._refuse(part)
        if len(document.verbs) > MAX_VERBS:
            raise self._error(graph, f"more than {MAX_VERBS:,} verbs in one document: split it")
        self._order(document, graph)

        place = {id(port): number for number, port in enumerate(document.ports)}
        for element in edges:
            edge = self._edge(element, nodes, place)
            (document.edges if edge.probability is None else document.predicted).append(edge)
        document.edges = self._chains(document.edges, len(place), graph)
        document.predicted = self._chains(document.predicted, len(place), graph)
        return document

    def _verb(self, node: Element, nodes: dict[str, dict[str, Port]]) -> Verb:
        children: list[Element] = []
        values = self.keys["node"].values(node, children)
        node_id = node.get("id", "").strip()
        if not node_id or node_id in nodes:
            raise self._error(node, f"node id {node_id!r} is repeated" if node_id else "a node has no id")
        if not values.get("lemma"):
            raise self._error(node, f"not a verb graph: node {node_id!r} has no lemma")
        ports = nodes[node_id] = {}
        port_tag = self.prefix + "port"
        for child in children:
            if child.tag != port_tag:
                self._refuse(child)
                continue
            name = child.get("name", "").strip()
            if name in ports:
                raise self._error(child, f"node {node_id!r} has two ports named {name!r}")
            ports[name] = self._port(child, name)
        return Verb(**values, ports=list(ports.values()))

    def _port(self, element: Element, name: str) -> Port:
        children: list[Element] = []
        values = self.keys["port"].values(element, children)
        for child in children:
            self._refuse(child)
        if (role := values.get("gram_fct")) not in _ROLE_SET:
            raise self._error(element, f"port {name!r} has gramFct {role!r}, but must have S, D or I")
        return Port(**values)

    def _mention(self, element: Element) -> Mention:
        values = self.mention_keys.values(element, [])
        if missing := [
            a.name for a in attributes(Mention) if a.default is None and values.get(a.field) is None
        ]:
            raise self._error(element, f"a mention lacks {', '.join(missing)}")
        return Mention(**values)

    def _edge(self, element: Element, nodes: dict[str, dict[str, Port]], place: dict[int, int]) -> Edge:
        ends = []
        for end in ("source", "target"):
            node_id, name = element.get(end, "").strip(), element.get(end + "port", "").strip()
            if node_id not in nodes:
                raise self._error(element, f"the edge's {end} {node_id!r} is no node of this graph")
            if not name:
                raise self._error(element, f"the edge has no {end}port: coreference edges join ports")
            if name not in nodes[node_id]:
                raise self._error(element, f"the edge's {end}port {name!r} is no port of node {node_id!r}")
            ends.append(place[id(nodes[node_id][name])])
        return Edge(ends[0], ends[1], **self.keys["edge"].values(element, []))

    def _order(self, document: Document, graph: Element) -> None:
        """Put verbs and ports in text order where all their positions are known."""
        verbs = document.verbs
        placed = sum(verb.sent_idx is not None and verb.tok_idx is not None for verb in verbs)
        if placed == len(verbs):
            verbs.sort(key=lambda verb: (verb.sent_idx, verb.tok_idx))
        elif placed:
            self._warn(graph, "some verbs lack sentIdx or tokIdx, so all keep their order in the file")
        repeated = 0
        for verb in verbs:
            if len(ports := verb.ports) > 1:
                if None not in [port.tok_idx for port in ports]:
                    ports.sort(key=lambda port: port.tok_idx or 0)
                repeated += len({port.gram_fct for port in ports}) < len(ports)
        if repeated:
            self._warn(graph, f"{repeated} verb(s) have several ports of one role; all are kept")

    def _chains(self, edges: list[Edge], port_count: int, graph: Element) -> list[Edge]:
        if are_chains(edges):
            return sorted(edges, key=lambda edge: edge.source)
        rebuilt = rebuild_chains(port_count, edges)
        kept = {(e.source, e.target) for e in edges} & {(e.source, e.target) for e in rebuilt}
        self._warn(
            graph,
            f"{len(edges) - len(kept)} edge(s) do not lead to the nearest earlier port of their entity; "
            "their chains were rebuilt",
        )
        return rebuilt

    def _refuse(self, element: Element) -> None:
        if _name(element) != "desc":
            what = f"<{_name(element)}>" if _name(element) else "an entity reference"
            raise self._error(element, f"not a verb graph: {what} has no meaning here")

    def _warn(self, element: Element, message: str) -> None:
        self.report.warn(self.file, element.sourceline, message)

    def _error(self, element: Element, cause: str) -> InputError:
        return InputError(self.file, element.sourceline, cause)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
