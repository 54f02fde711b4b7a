"""Where the nodes and edges of a query's result go in a picture."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import networkx as nx

MOST_NODES = 250

_WIDTH, _MARGIN, _RADIUS, _LONGEST_NAME = 900, 50, 8, 20
# The property that names a node of each label.
_NAMES = {"Verb": "verbLabel", "Port": "tok", "Mention": "tok", "MotifCount": "corpus"}


class Node(NamedTuple):
    x: float
    y: float
    name: str
    label: str
    about: str
    link: str | None


class Arrow(NamedTuple):
    path: str
    width: float
    label: str
    about: str


class Drawing(NamedTuple):
    width: int
    height: int
    nodes: list[Node]
    arrows: list[Arrow]
    all_nodes: int  # drawn or not
    all_arrows: int


def draw(network: nx.MultiDiGraph, link: Callable[[Hashable, dict[str, Any]], str | None]) -> Drawing:
    """The same result gives the same picture, of its first nodes if there are too many."""
    shown = network.subgraph(list(network)[:MOST_NODES])
    order = [node for node in network if node in shown]
    places, height = _places(order, list(shown.edges()))
    nodes = [
        Node(
            *places[node],
            _name(node, own),
            str(own.get("label", "")),
            _about(own) or str(node),
            link(node, own),
        )
        for node, own in ((node, network.nodes[node]) for node in order)
    ]
    heaviest = max((_weight(own) for *_, own in shown.edges(data=True)), default=1)
    arrows, drawn = [], Counter[tuple[Hashable, Hashable]]()
    for source, target, own in (edge for edge in network.edges(order, data=True) if edge[1] in places):
        drawn[source, target] += 1
        path = _curve(places[source], places[target], drawn[source, target])
        width = 1.2 + 4 * _weight(own) / heaviest * (heaviest > 1)
        arrows.append(Arrow(path, round(width, 1), str(own.get("label", "")), _about(own)))
    return Drawing(_WIDTH, height, nodes, arrows, len(network), network.number_of_edges())


def _places(
    nodes: list[Hashable], edges: list[tuple[Hashable, Hashable]]
) -> tuple[dict[Hashable, tuple[float, float]], int]:
    """Each connected part is laid out alone, in a box that fits its size. The boxes fill rows, the largest first."""
    plain = nx.Graph()
    plain.add_nodes_from(range(len(nodes)))
    number = {node: place for place, node in enumerate(nodes)}
    plain.add_edges_from(sorted((number[one], number[other]) for one, other in edges))
    places, left, top, bottom = {}, 0.0, 0.0, 0.0
    for part in sorted(nx.connected_components(plain), key=len, reverse=True):
        width = min(_WIDTH, 2 * _MARGIN + 115 * math.sqrt(len(part) - 1))
        height = _MARGIN + min(900, 85 * math.sqrt(max(0, len(part) - 2)))
        if left + width > _WIDTH:
            left, top = 0, bottom
        found = nx.kamada_kawai_layout(plain.subgraph(sorted(part))) if len(part) > 2 else {}
        found = found or {node: (place, 0) for place, node in enumerate(sorted(part))}
        xs, ys = (_spread([float(point[axis]) for point in found.values()]) for axis in (0, 1))
        for node, x, y in zip(found, xs, ys, strict=True):
            place = left + _MARGIN + x * (width - 2 * _MARGIN), top + 0.7 * _MARGIN + y * (height - _MARGIN)
            places[nodes[node]] = round(place[0], 1), round(place[1], 1)
        left, bottom = left + width, max(bottom, top + height + 20)
    return places, math.ceil(bottom)


def _spread(values: list[float]) -> list[float]:
    """From 0 to 1."""
    low, high = min(values), max(values)
    return [(value - low) / (high - low) if high - low > 1e-6 else 0.5 for value in values]


def _curve(source: tuple[float, float], target: tuple[float, float], number: int) -> str:
    """It bends, so that two edges between the same nodes lie apart, and ends at the rim of its target."""
    (x, y), (to_x, to_y) = source, target
    if not (length := math.hypot(to_x - x, to_y - y)):
        return f"M{x - 4},{y - 6} c-18,-26 26,-26 10,-2"
    along_x, along_y, bend = (to_x - x) / length, (to_y - y) / length, 0.08 * length * number
    middle = (x + to_x) / 2 - along_y * bend, (y + to_y) / 2 + along_x * bend
    end = to_x - along_x * (_RADIUS + 2), to_y - along_y * (_RADIUS + 2)
    return "M{},{} Q{:.1f},{:.1f} {:.1f},{:.1f}".format(x, y, *middle, *end)


def _weight(edge: dict[str, Any]) -> float:
    weight = edge.get("weight")
    return float(weight) if isinstance(weight, int | float) and 0 < weight < math.inf else 1


def _name(node: Hashable, own: dict[str, Any]) -> str:
    label = own.get("label")
    name = str(own.get(_NAMES.get(str(label), "name")) or own.get("lemma") or label or node)
    name = f"{own['gramFct']}: {name}" if "gramFct" in own else name
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _about(own: dict[str, Any]) -> str:
    return "\n".join(f"{name}: {str(value)[:200]}" for name, value in own.items())
