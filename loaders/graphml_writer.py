"""Write verb GraphML that reads back as the same document."""

import unicodedata
from pathlib import Path
from typing import Any

from lxml import etree

from verbmotif.graph.attributes import attributes
from verbmotif.graph.document import Document
from verbmotif.graph.errors import VerbmotifError
from verbmotif.graph.files import atomic_write
from verbmotif.loaders.graphml import NAMESPACE
from verbmotif.loaders.graphml_keys import XML_SPACE, Element

# GraphML has no place for mentions, and allows elements of other namespaces.
_MENTION = "{urn:verbmotif}mention"
TYPES = {str: "string", tuple: "string", bool: "boolean", int: "int", float: "double"}
# Arnold's format always has these, even at their default.
_ALWAYS = {"verbRels", "ner"}


def write_graphml(document: Document, path: Path) -> None:
    try:
        content = _GraphWriter().serialise(document)
    except ValueError as error:
        raise VerbmotifError(f"document {document.doc_id!r} cannot be written as XML: {error}") from None
    with atomic_write(path) as partial:
        partial.write_bytes(content)


class _GraphWriter:
    def __init__(self) -> None:
        self.key_ids: dict[tuple[str, str, str], str] = {}

    def serialise(self, document: Document) -> bytes:
        root = etree.Element(f"{{{NAMESPACE}}}graphml", nsmap={None: NAMESPACE})
        graph = self._add(root, "graph", document, id=document.doc_id, edgedefault="directed")
        ends: list[tuple[str, str]] = []
        for idx, verb in enumerate(document.verbs):
            node = self._add(graph, "node", verb, id=f"n{idx}")
            for port in verb.ports:
                ends.append((f"n{idx}", f"p{port.gram_fct}{len(ends)}"))
                self._add(node, "port", port, name=ends[-1][1])
        for number, edge in enumerate(document.edges + document.predicted):
            (source, source_port), (target, target_port) = ends[edge.source], ends[edge.target]
            names = {"source": source, "target": target, "sourceport": source_port, "targetport": target_port}
            self._add(graph, "edge", edge, id=f"e{number}", **names)
        for mention in document.mentions:
            element = etree.SubElement(graph, _MENTION)
            for name, value in written_values(mention).items():
                add_data(element, name, value)
        for (domain, name, kind), key_id in self.key_ids.items():
            declared = {"id": key_id, "for": domain, "attr.name": name, "attr.type": kind}
            graph.addprevious(etree.Element(f"{{{NAMESPACE}}}key", declared))
        return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)

    def _add(self, parent: Element, domain: str, part: Any, /, **names: str) -> Element:
        element = etree.SubElement(parent, f"{{{NAMESPACE}}}{domain}", names)
        for name, value in written_values(part).items():
            add_data(element, self.key_ids.setdefault((domain, name, TYPES[type(value)]), name), value)
        return element


def written_values(part: Any) -> dict[str, Any]:
    """The attributes of a document, verb, port, edge or mention, under their GraphML names."""
    values: dict[str, Any] = {}
    model: type = type(part)
    for attribute in attributes(model):
        value = getattr(part, attribute.field)
        if attribute.kind == "extra":
            values.update(value or {})
        elif value != attribute.default or attribute.name in _ALWAYS:
            values[attribute.name] = value
    return values


def add_data(element: Element, key_id: str, value: Any) -> None:
    data = etree.SubElement(element, f"{{{NAMESPACE}}}data", key=key_id)
    if isinstance(value, tuple):
        value = f"[{', '.join(value)}]"
    data.text = text = str(value).lower() if isinstance(value, bool) else str(value)
    if text != text.strip() or not unicodedata.is_normalized("NFC", text):
        data.set(XML_SPACE, "preserve")
