"""Coreference chains: entities from edges, and edges from entities."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from operator import gt

from verbmotif.graph.document import Edge


def entities(port_count: int, edges: Collection[Edge]) -> list[int]:
    """Each port's connected component, named by its first port."""
    parent = list(range(port_count))
    latest = -1
    # In chains that come in order, an antecedent's entity is always known already.
    for edge in edges:
        if edge.source <= latest or edge.source <= edge.target:
            break
        parent[latest := edge.source] = parent[edge.target]
    else:
        return parent

    def root(port: int) -> int:
        while parent[port] != port:
            parent[port] = parent[parent[port]]
            port = parent[port]
        return port

    for edge in edges:
        one, other = root(edge.source), root(edge.target)
        parent[max(one, other)] = min(one, other)
    return [root(port) for port in range(port_count)]


def chain_edges(entity_of_port: Iterable[Hashable | None]) -> list[Edge]:
    """An edge from each port to the previous port of its entity. None stands for "in no entity"."""
    latest: dict[Hashable, int] = {}
    edges = []
    for port, entity in enumerate(entity_of_port):
        if entity is None:
            continue
        if entity in latest:
            edges.append(Edge(port, latest[entity]))
        latest[entity] = port
    return edges


def are_chains(edges: list[Edge]) -> bool:
    """Whether all edges point backwards, with at most one leaving and one reaching any port."""
    sources, targets = [edge.source for edge in edges], [edge.target for edge in edges]
    return all(map(gt, sources, targets)) and len(set(sources)) == len(set(targets)) == len(edges)


def rebuild_chains(port_count: int, edges: list[Edge]) -> list[Edge]:
    """The same entities as proper chains. Two ports that were joined before keep their edge's attributes."""
    entity = entities(port_count, edges)
    given = {frozenset((edge.source, edge.target)): edge for edge in edges}
    of_entity = {entity[edge.source]: edge for edge in edges}
    rebuilt = []
    for edge in chain_edges(entity):
        if old := given.get(frozenset((edge.source, edge.target))):
            rebuilt.append(replace(old, source=edge.source, target=edge.target))
        else:
            other = of_entity[entity[edge.source]]
            rebuilt.append(replace(edge, coref_chain=other.coref_chain, repres=other.repres))
    return rebuilt
