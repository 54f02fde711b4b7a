"""Write GraphML in which ports are nodes, for tools that would lose `<port>`: networkx, Gephi and APOC."""

from pathlib import Path
from typing import Any

from lxml import etree

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document
from verbmotif.graph.errors import VerbmotifError
from verbmotif.graph.files import atomic_write
from verbmotif.loaders.graphml import NAMESPACE
from verbmotif.loaders.graphml_writer import TYPES, add_data, written_values


def write_plain_graphml(document: Document, path: Path) -> None:
    """The document as the stores hold it: Document, Verb, Port and Mention nodes, and labelled edges."""
    try:
        content = _PlainGraph(document).serialise()
    except ValueError as error:
        raise VerbmotifError(f"document {document.doc_id!r} cannot be written as XML: {error}") from None
    with atomic_write(path) as partial:
        partial.write_bytes(content)


class _PlainGraph:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = etree.Element(f"{{{NAMESPACE}}}graphml", nsmap={None: NAMESPACE})
        self.graph = etree.SubElement(self.root, f"{{{NAMESPACE}}}graph", id="G", edgedefault="directed")
        self.key_ids: dict[tuple[str, str, str], str] = {}
        self.edge_count = 0

    def serialise(self) -> bytes:
        document = self.document
        ports, verb_of = document.ports, document.port_verbs
        self._node(
            "d", "Document", document.doc_id, written_values(document) | {"annotated": document.annotated}
        )
        for idx, verb in enumerate(document.verbs):
            self._node(
                f"v{idx}", "Verb", verb.lemma, written_values(verb) | {"idx": idx, "frame": verb.frame}
            )
        for number, (port, entity) in enumerate(
            zip(ports, entities(len(ports), document.edges), strict=True)
        ):
            self._node(
                f"p{number}", "Port", port.tok or port.gram_fct, written_values(port) | {"entity": entity}
            )
        for number, mention in enumerate(document.mentions):
            self._node(f"m{number}", "Mention", mention.tok, written_values(mention))

        for idx in range(len(document.verbs)):
            self._edge("d", f"v{idx}", "HAS_VERB", {})
            if idx:
                self._edge(f"v{idx - 1}", f"v{idx}", "NEXT", {})
        for number, idx in enumerate(verb_of):
            self._edge(f"v{idx}", f"p{number}", "HAS_PORT", {})
        for number in range(len(document.mentions)):
            self._edge("d", f"m{number}", "HAS_MENTION", {})
        for label, edges in ("COREF", document.edges), ("PREDICTED", document.predicted):
            for edge in edges:
                values = written_values(edge) | {"distance": verb_of[edge.source] - verb_of[edge.target]}
                self._edge(f"p{edge.source}", f"p{edge.target}", label, values)

        for (domain, name, kind), key_id in self.key_ids.items():
            declared = {"id": key_id, "for": domain, "attr.name": name, "attr.type": kind}
            self.graph.addprevious(etree.Element(f"{{{NAMESPACE}}}key", declared))
        return etree.tostring(self.root, xml_declaration=True, encoding="UTF-8", pretty_print=True)

    def _node(self, node_id: str, kind: str, caption: str, values: dict[str, Any]) -> None:
        # APOC reads the `labels` attribute, Gephi shows `label`, and networkx sees only data.
        self._add("node", {"id": node_id, "labels": f":{kind}"}, values | {"kind": kind, "label": caption})

    def _edge(self, source: str, target: str, kind: str, values: dict[str, Any]) -> None:
        names = {"id": f"e{self.edge_count}", "source": source, "target": target, "label": kind}
        self._add("edge", names, values | {"kind": kind, "label": kind})
        self.edge_count += 1

    def _add(self, domain: str, names: dict[str, str], values: dict[str, Any]) -> None:
        element = etree.SubElement(self.graph, f"{{{NAMESPACE}}}{domain}", names)
        for name, value in values.items():
            key_id = self.key_ids.setdefault((domain, name, TYPES[type(value)]), f"k{len(self.key_ids)}")
            add_data(element, key_id, value)
