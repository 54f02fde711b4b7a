"""Motifs and pairs by plain enumeration in networkx: the twins of the counting queries."""

from collections import Counter, defaultdict
from functools import partial
from itertools import combinations, product

import networkx as nx

SHAPES = {
    frozenset({"ba", "cb"}): "chain",
    frozenset({"ba", "ca"}): "fan_in",
    frozenset({"ca", "cb"}): "fan_out",
    frozenset({"ba", "ca", "cb"}): "triangle",
}


def verb_graph(
    document,
    window,
    relation="coref",
    skip_participants=False,
    chains="gold",
    min_probability=0,
    keep=None,
    fits=None,
):
    """An edge joins two linked verbs, and has their links as (earlier role, later role).

    `keep` says which verbs may be in a motif, and `fits` which ports make a link count.
    """
    ports = [(idx, port) for idx, verb in enumerate(document.verbs) for port in verb.ports]
    edges = document.predicted if chains == "predicted" else document.edges
    edges = [edge for edge in edges if edge.probability is None or edge.probability >= min_probability]
    joined = nx.Graph((edge.source, edge.target) for edge in edges)
    if relation == "entity":
        joined = nx.Graph(
            pair for entity in nx.connected_components(joined) for pair in combinations(entity, 2)
        )
    verbs = nx.Graph()
    for pair in joined.edges:
        (a, p), (b, q) = (ports[place] for place in sorted(pair))
        if (keep and not (keep(document.verbs[a]) and keep(document.verbs[b]))) or (
            fits and not (fits(p) or fits(q))
        ):
            continue
        if 1 <= b - a <= window and not (skip_participants and {p.tok, q.tok} <= {"I", "you"}):
            verbs.add_edge(a, b)
            verbs.edges[a, b].setdefault("roles", set()).add((p.gram_fct, q.gram_fct))
    return verbs


def label(verb, particles=True, merge_negated=False):
    parts = [
        "not" * (verb.negated and not merge_negated),
        verb.lemma,
        (verb.particle or verb.predicate) * particles,
    ]
    return " ".join(filter(None, parts))


def signature(verb, name):
    """`name` is a function that gives the verb's label."""
    return name(verb), "".join(sorted({port.gram_fct for port in verb.ports}, key="SDIP".index))


def _naming(name=None, particles=True, merge_negated=False, **linking):
    return name or partial(label, particles=particles, merge_negated=merge_negated), linking


def motifs2(documents, window=6, roles="SDI", **settings):
    name, linking = _naming(**settings)
    counts, seen_in = defaultdict(Counter), defaultdict(set)
    for document in documents:
        verbs = verb_graph(document, window, **linking)
        for (a, first), (b, second) in combinations(enumerate(document.verbs), 2):
            if b - a <= window and all(map(linking.get("keep") or bool, (first, second))):
                key = signature(first, name) + signature(second, name)
                seen_in[key].add(document.doc_id)
                counts[key]["occurrences"] += 1
                if verbs.has_edge(a, b):
                    counts[key].update(["linked", *verbs.edges[a, b]["roles"]])
    return sorted(
        (
            *key,
            n["occurrences"],
            n["linked"],
            len(seen_in[key]),
            *(n[pair] for pair in product(roles, roles)),
        )
        for key, n in counts.items()
    )


def motifs3(documents, window=6, **settings):
    named, linking = _naming(**settings)
    seen_in = defaultdict(list)
    for document in documents:
        verbs = verb_graph(document, window, **linking)
        for triple in combinations(sorted(verbs), 3):
            name = dict(zip(triple, "abc", strict=True))
            linked = [(x, y) for x, y in combinations(triple, 2) if verbs.has_edge(x, y)]
            if len(linked) < 2:
                continue
            links = [f"{name[y]}.{q}>{name[x]}.{p}" for x, y in linked for p, q in verbs.edges[x, y]["roles"]]
            shape = SHAPES[frozenset(name[y] + name[x] for x, y in linked)]
            signatures = [part for idx in triple for part in signature(document.verbs[idx], named)]
            seen_in[shape, *signatures, " ".join(sorted(links))].append(document.doc_id)
    return sorted((*key, len(names), len(set(names))) for key, names in seen_in.items())


def linked_documents(documents, order, merge_frames, **settings):
    """For each motif, named as by the key columns of `motifs top`, the number of documents in which it is linked."""
    found, roles = Counter(), "SDIP"
    for document in documents:
        motifs = set()
        if order == 3:
            for shape, *verbs, links, _, _ in motifs3([document], **settings):
                motifs.add((shape, *verbs[:: 1 + merge_frames], links))
        else:
            for row in motifs2([document], roles=roles, **settings):
                a, b = row[: 2 - merge_frames], row[2 : 4 - merge_frames]
                motifs |= {
                    (*a, p, *b, q) for (p, q), n in zip(product(roles, roles), row[7:], strict=True) if n
                }
        found.update(motifs)
    return dict(found)


def candidate_pairs(document, window):
    verbs = document.port_verbs
    return [(q, p) for q, p in product(range(len(verbs)), repeat=2) if 1 <= verbs[q] - verbs[p] <= window]


def rows(table):
    return sorted(table.itertuples(index=False, name=None))
