"""One document as its text with coloured chains, and as a diagram of verbs, ports and edges."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge
from verbmotif.graph.entities import follows_predictions
from verbmotif.motifs.browsing.verdicts import VERDICTS, Judged, judge
from verbmotif.motifs.search.concordance import VERB, Layout, Line, Place, chosen_edges, lay_out, sure_edges
from verbmotif.motifs.settings import CountSettings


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
    def chains(self) -> str:
        """The kind that is coloured."""
        return "predicted" if follows_predictions(self.document, self.settings.chains) else "gold"

    @cached_property
    def predicted(self) -> list[Edge]:
        return sure_edges(self.document, self.settings)

    @property
    def basis(self) -> str:
        least = self.settings.min_probability * (self.chains == "predicted")
        basis = replace(self.settings, chains=self.chains, min_probability=least).basis
        return basis if self.document.annotated or self.document.resolver else "no chains"

    @cached_property
    def chain(self) -> dict[int, int]:
        """For the ports that have an edge, their chain, numbered from 1 in the order of the shown text."""
        entity = entities(len(self.document.ports), chosen_edges(self.document, self.settings))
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
        if not document.resolver and not self.predicted:
            return []
        judged = judge(
            self.predicted, document.edges if document.annotated else None, verb_of, self.settings.window
        )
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
