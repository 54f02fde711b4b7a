"""Write verb GraphML that reads back as the same document."""

from verbmotif.graph.document import Document
from verbmotif.loaders.formats.graphml.lines import GraphmlText, written_values
from verbmotif.loaders.predictions import with_probabilities


def graphml_bytes(document: Document) -> bytes:
    text = GraphmlText(document.doc_id)
    with text.element("graph", written_values(document), id=document.doc_id, edgedefault="directed"):
        ends: list[tuple[str, str]] = []
        for idx, verb in enumerate(document.verbs):
            with text.element("node", written_values(verb), id=f"n{idx}"):
                for port in verb.ports:
                    ends.append((f"n{idx}", f"p{port.gram_fct}{len(ends)}"))
                    text.leaf("port", written_values(port), name=ends[-1][1])
        for number, edge in enumerate(document.edges + with_probabilities(document.predicted)):
            (source, source_port), (target, target_port) = ends[edge.source], ends[edge.target]
            names = {"source": source, "target": target, "sourceport": source_port, "targetport": target_port}
            text.leaf("edge", written_values(edge), id=f"e{number}", **names)
        for mention in document.mentions:
            text.mention(written_values(mention))
    return text.content()
