"""Chains that another system has predicted. They must never pass for annotation."""

from dataclasses import fields, replace
from operator import attrgetter

from verbmotif.graph.document import Document, Edge, Port
from verbmotif.graph.tables import PREDICTIONS
from verbmotif.loaders.reading import ReadOptions, ReadReport

# `Document.resolver` of such chains.
INPUT_RESOLVER = "input"
_READ = attrgetter(*(own.name for own in fields(Port)[: -len(PREDICTIONS["Port"])]))


def as_declared(document: Document, options: ReadOptions, report: ReadReport) -> Document:
    """With its chains taken for what the user says they are. The given document stays as it is."""
    if options.predicted:
        if document.resolver and (document.annotated or document.edges):
            report.tally(
                "document(s) have their earlier predictions replaced by their chains", document.doc_id
            )
        return as_predicted(document)
    return document if options.annotated is None else replace(document, annotated=options.annotated)


def as_predicted(document: Document, resolver: str = INPUT_RESOLVER) -> Document:
    """Nothing is left that could be taken for gold. A document without a coreference layer gets no resolver."""
    verbs = document.verbs
    if document.annotated or document.edges:
        verbs = without_predictions(document).verbs
    if any(port.sem_class for port in document.ports):
        verbs = [replace(v, ports=[replace(port, sem_class="") for port in v.ports]) for v in verbs]
    plain = replace(document, annotated=False, verbs=verbs, edges=[], mentions=[])
    if document.annotated or document.edges:
        plain.predicted, plain.resolver = with_probabilities(document.edges), resolver
    return plain


def without_predictions(document: Document) -> Document:
    """A copy with verbs and ports of its own."""
    verbs = [
        replace(verb, predicted_speaker="", ports=list(map(_bare, verb.ports))) for verb in document.verbs
    ]
    return replace(document, verbs=verbs, predicted=[], resolver="")


def _bare(port: Port) -> Port:
    """Twice as fast as `replace`. A resolver's fields are the last."""
    return Port(*_READ(port))


def with_probabilities(edges: list[Edge]) -> list[Edge]:
    """GraphML tells a predicted edge by its probability, and no threshold is to drop a link that has none."""
    return [replace(edge, probability=1.0) if edge.probability is None else edge for edge in edges]
