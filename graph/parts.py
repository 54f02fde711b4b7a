"""The verbs, ports, mentions and edges of several documents as columns, which tables and digests are made of."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Any

from verbmotif.graph.chains import entities
from verbmotif.graph.document import ROLES, Document, Edge, Mention, Port, Verb

MODELS: dict[str, type] = {
    "Document": Document,
    "Verb": Verb,
    "Port": Port,
    "Mention": Mention,
    "COREF": Edge,
    "PREDICTED": Edge,
}
_FIELDS = {
    "Verb": "verbs",
    "Port": "ports",
    "Mention": "mentions",
    "COREF": "edges",
    "PREDICTED": "predicted",
}
_ROLE = {role: place for place, role in enumerate(ROLES)}


class Parts:
    """The parts with one label, in the order of their documents. Each column is made once, when it is asked for."""

    def __init__(self, documents: Sequence[Document], label: str) -> None:
        self._documents = documents
        own = [getattr(d, _FIELDS[label]) if label in _FIELDS else [d] for d in documents]
        self.counts = list(map(len, own))
        self.parts: list[Any] = list(chain.from_iterable(own))
        self.model: type = type(self.parts[0]) if self.parts else MODELS[label]
        self._columns: dict[str, Sequence[Any]] = {}

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, name: str) -> Sequence[Any]:
        """A field or property of the model, or what follows from a part's place."""
        if name not in self._columns:
            self._columns[name] = self._column(name)
        return self._columns[name]

    @cached_property
    def slices(self) -> list[slice]:
        """Of each document's parts."""
        return [slice(*ends) for ends in pairwise(accumulate(self.counts, initial=0))]

    def _column(self, name: str) -> Sequence[Any]:
        each: Any
        match name:
            case "idx":
                if self.model is Edge:
                    return self["source"]
                each = map(range, self.counts)
            case "verb":
                each = (document.port_verbs for document in self._documents)
            case "entity":
                each = map(entities, self.counts, (document.edges for document in self._documents))
            case "predicted_entity":
                each = map(entities, self.counts, (document.predicted for document in self._documents))
            case "distance":
                each = map(_distances, self._documents, map(self.parts.__getitem__, self.slices))
            case "role":
                return list(map(_ROLE.__getitem__, self["gram_fct"]))
            case _:
                return list(map(attrgetter(name), self.parts))
        return list(chain.from_iterable(each))


def parts_of(documents: Sequence[Document]) -> dict[str, Parts]:
    return {label: Parts(documents, label) for label in MODELS}


def is_constant(values: Sequence[Any]) -> bool:
    """Most columns are, in a format that lacks their field."""
    return values[0] == values[-1] and values.count(values[0]) == len(values)


def _distances(document: Document, edges: list[Edge]) -> list[int]:
    verb_of = document.port_verbs if edges else []
    return [verb_of[edge.source] - verb_of[edge.target] for edge in edges]
