"""A model's edges in one document, judged by its annotation."""

from collections.abc import Sequence
from typing import NamedTuple

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Edge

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


def judge(
    predicted: list[Edge], gold: list[Edge] | None, verb_of: Sequence[int], window: int
) -> list[Judged]:
    """The predicted edges, and then the annotated ones within the window that they miss."""
    if gold is None:
        return [Judged(edge, "predicted") for edge in predicted]
    entity = entities(len(verb_of), gold)
    right, said = ({(edge.source, edge.target) for edge in edges} for edges in (gold, predicted))

    def verdict(edge: Edge) -> str:
        if (edge.source, edge.target) in right:
            return "right"
        return "same entity" if entity[edge.source] == entity[edge.target] else "wrong"

    links = (edge for edge in gold if 1 <= verb_of[edge.source] - verb_of[edge.target] <= window)
    missed = [Judged(edge, "missed") for edge in links if (edge.source, edge.target) not in said]
    return [*(Judged(edge, verdict(edge)) for edge in predicted), *missed]
