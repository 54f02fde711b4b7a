"""Write GraphML in which ports are nodes, for tools that would lose `<port>`: networkx, Gephi and APOC.

verbmotif does not read this form back. It is tested with networkx only.
"""

from collections.abc import Iterator
from typing import Any

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document
from verbmotif.loaders.formats.graphml.lines import GraphmlText, written_values

Part = tuple[str, str, str, dict[str, Any]]


def plain_graphml_bytes(document: Document) -> bytes:
    """The document as the stores hold it: Document, Verb, Port and Mention nodes, and labelled edges."""
    text = GraphmlText(document.doc_id, numbered_keys=True)
    with text.element("graph", {}, id="G", edgedefault="directed"):
        # APOC reads the attributes `labels` and `label`, Gephi shows the data `label`, and networkx sees only data.
        for node_id, kind, caption, values in _nodes(document):
            text.leaf("node", _labelled(values, kind, caption), id=node_id, labels=f":{kind}")
        for number, (source, target, kind, values) in enumerate(_edges(document)):
            names = {"id": f"e{number}", "source": source, "target": target, "label": kind}
            text.leaf("edge", _labelled(values, kind, kind), **names)
    return text.content()


def _labelled(values: dict[str, Any], kind: str, label: str) -> dict[str, Any]:
    """A table's own column of one of these names gets an underscore."""
    ours = {"kind": kind, "label": label}
    return {name + "_" * (name in ours): value for name, value in values.items()} | ours


def _nodes(document: Document) -> Iterator[Part]:
    """Each node's id, kind, caption and attributes."""
    yield "d", "Document", document.doc_id, written_values(document) | {"annotated": document.annotated}
    for idx, verb in enumerate(document.verbs):
        yield f"v{idx}", "Verb", verb.lemma, written_values(verb) | {"idx": idx, "frame": verb.frame}
    ports = document.ports
    for number, (port, entity) in enumerate(zip(ports, entities(len(ports), document.edges), strict=True)):
        yield f"p{number}", "Port", port.tok or port.gram_fct, written_values(port) | {"entity": entity}
    for number, mention in enumerate(document.mentions):
        yield f"m{number}", "Mention", mention.tok, written_values(mention)


def _edges(document: Document) -> Iterator[Part]:
    """Each edge's source, target, kind and attributes."""
    verb_of = document.port_verbs
    for idx in range(len(document.verbs)):
        yield "d", f"v{idx}", "HAS_VERB", {}
        if idx:
            yield f"v{idx - 1}", f"v{idx}", "NEXT", {}
    for number, idx in enumerate(verb_of):
        yield f"v{idx}", f"p{number}", "HAS_PORT", {}
    for number in range(len(document.mentions)):
        yield "d", f"m{number}", "HAS_MENTION", {}
    for kind, edges in ("COREF", document.edges), ("PREDICTED", document.predicted):
        for edge in edges:
            distance = verb_of[edge.source] - verb_of[edge.target]
            yield f"p{edge.source}", f"p{edge.target}", kind, written_values(edge) | {"distance": distance}
