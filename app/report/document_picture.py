"""One document as its text with coloured chains, and as a diagram of verbs, ports and edges."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge
from verbmotif.motifs.search.concordance import VERB, Concordance, Layout, Line, Place, lay_out
from verbmotif.motifs.settings import CountSettings

VERDICTS = {
    "right": "the annotated antecedent",
    "same entity": "the right entity, but not its nearest mention",
    "wrong": "another entity",
    "missed": "an annotated link that was not predicted",
    "predicted": "there is no annotation to judge it by",
}


class Judged(NamedTuple):
    edge: Edge
    verdict: str


@dataclass(frozen=True)
class Picture:
    """The verbs `shown` of a document. An annotated link can be missed only within the window."""

    document: Document
    shown: range
    settings: CountSettings

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.document)

    @cached_property
    def ports(self) -> list[int]:
        return [port for port, verb in enumerate(self.document.port_verbs) if verb in self.shown]

    @property
    def edges(self) -> list[Edge]:
        """Those that make the coloured chains."""
        return self.predicted if self.settings.predicted else self.document.edges

    @cached_property
    def predicted(self) -> list[Edge]:
        """The model's edges that are sure enough."""
        return list(Concordance(self.document, replace(self.settings, chains="predicted")).edges.values())

    @property
    def basis(self) -> str:
        return self.settings.basis if self.document.annotated or self.document.resolver else "no chains"

    @cached_property
    def chain(self) -> dict[int, int]:
        """For the ports that have an edge, their chain, numbered from 1 in the order of the shown text."""
        entity = entities(len(self.document.ports), self.edges)
        sizes, numbers = Counter(entity), dict[int, int]()
        return {
            port: numbers.setdefault(entity[port], len(numbers) + 1)
            for port in self.ports
            if sizes[entity[port]] > 1
        }

    @cached_property
    def judged(self) -> list[Judged]:
        """The predicted edges from the shown ports, and the links that they miss."""
        document, verb_of = self.document, self.document.port_verbs
        entity = entities(len(verb_of), document.edges)
        gold, said = ({(e.source, e.target) for e in edges} for edges in (document.edges, self.predicted))

        def verdict(edge: Edge) -> str:
            if not document.annotated:
                return "predicted"
            if (edge.source, edge.target) in gold:
                return "right"
            return "same entity" if entity[edge.source] == entity[edge.target] else "wrong"

        concordance = Concordance(document, CountSettings(window=self.settings.window))
        links = {link for of_verbs in concordance.links.values() for link in of_verbs}
        unsaid = (
            edge for edge in document.edges if document.resolver and (edge.source, edge.target) not in said
        )
        missed = [Judged(edge, "missed") for edge in unsaid if (edge.target, edge.source) in links]
        judged = [*(Judged(edge, verdict(edge)) for edge in self.predicted), *missed]
        return [each for each in judged if verb_of[each.edge.source] in self.shown]

    @property
    def tally(self) -> dict[str, int]:
        counts = Counter(verdict for _, verdict in self.judged)
        return {name: counts[name] for name in VERDICTS if (name == "predicted") != self.document.annotated}

    @property
    def lines(self) -> list[Line]:
        """The text from the first shown verb to the last, or to the document's ends if they are shown."""
        layout, verbs = self.layout, len(self.document.verbs)
        marks: dict[Place, int] = {layout.verbs[idx]: VERB for idx in self.shown}
        marks |= {layout.ports[port]: chain for port, chain in self.chain.items()}
        first = layout.verbs[self.shown.start].line if self.shown.start else 0
        end = layout.verbs[self.shown.stop - 1].line + 1 if self.shown.stop < verbs else len(layout.lines)
        return [layout.line(number, marks) for number in range(first, end)]
