"""The Cypher for a pattern of up to three verbs, which defines its occurrences. `matching` finds them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from verbmotif import cypher
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.choosing import by_chains
from verbmotif.motifs.counting.filters import (
    filter_parameters,
    lacks_lemma_in_cypher,
    name_in_cypher,
    port_conditions,
    verb_conditions,
)
from verbmotif.motifs.counting.links import adapt, link_parameters, link_pattern, within_window
from verbmotif.motifs.search.notation import FLAGS, Pattern, PortPattern, VerbPattern
from verbmotif.motifs.settings import LETTERS, CountSettings

Values = dict[str, Any]  # of a query's parameters

_PAIRS = {2: ("ba",), 3: ("ba", "cb", "ca")}


def motif_query(
    corpus: Corpus, pattern: Pattern, settings: CountSettings, genres: list[str], *, by_name: bool
) -> str:
    """Under a comment with its parameters for Neo4j Browser."""
    start = "MATCH (d:Document) WHERE d.corpus = $corpus"
    chosen = " AND d.genre IN $genres" * bool(genres) + " AND d.name IN $names" * (
        by_name or bool(settings.where)
    )
    values, branches = link_parameters(settings, corpus), []
    for _, own in by_chains(corpus, settings):
        kind = " AND d.resolver IS NOT NULL" if own.predicted else " AND d.annotated"
        kind += " AND NOT d.annotated" * (own.predicted and settings.chains == "mixed")
        queries = (
            "\n".join([start + kind + chosen, *_branch(pattern, one, own, values)])
            for one in pattern.structures
        )
        branches.append(adapt("\nUNION ALL\n".join(queries), corpus, own))
    query = "\nUNION ALL\n".join(branches)
    values |= {"corpus": corpus.name, "genres": genres, "names": corpus.catalog["name"].tolist()}
    return f"{_parameter_comment(query, values)}\n{query}"


def use_query(
    documents: DocumentSet, verb: VerbPattern, words: Sequence[str], settings: CountSettings, *, by_name: bool
) -> str:
    """Likewise for a single verb, whose port has one of `words` if any are given."""
    values = filter_parameters(settings, documents) | {"words": list(words), "corpus": documents.name}
    conditions = verb_in_cypher("a", verb, settings, values)
    if verb.port != PortPattern() or words or settings.filters_ports:
        fits = port_in_cypher("own", verb.port, "a", values) + port_conditions("own", settings)
        fits += ["coalesce(own.lemma, own.tok) IN $words"] * bool(words)
        conditions.append(f"EXISTS {{ MATCH (a)-[:HAS_PORT]->(own:Port) WHERE {' AND '.join(fits)} }}")
    clauses = [
        "MATCH (d:Document) WHERE d.corpus = $corpus" + " AND d.name IN $names" * by_name,
        "MATCH (d)-[:HAS_VERB]->(a:Verb)",
        *(["WHERE " + "\n  AND ".join(conditions)] if conditions else []),
        f"RETURN d.name AS document, {name_in_cypher('a', settings)} AS lemma_a, a.frame AS frame_a, a.idx AS idx_a",
    ]
    query, values["names"] = "\n".join(clauses), documents.catalog["name"].tolist()
    return f"{_parameter_comment(query, dict(sorted(values.items())))}\n{query}"


def _parameter_comment(query: str, parameters: Values) -> str:
    """With those of the parameters that the query uses, in their order."""
    used = cypher.parameters(query)
    values = ", ".join(f"{name}: {json.dumps(value)}" for name, value in parameters.items() if name in used)
    return f"// :param {{{values}}}"


def _branch(
    pattern: Pattern, linked: tuple[str, ...], settings: CountSettings, values: Values
) -> Iterator[str]:
    """The clauses that find the verbs among which exactly the pairs `linked` are linked.

    Words and frames are bound. Roles stand in the text: the notation lets through nothing else.
    """
    order = len(pattern.verbs)
    bound: list[str] = []
    if not linked:
        yield f"MATCH (d)-[:HAS_VERB]->(a:Verb)-[:NEXT*1..{settings.window}]->(b:Verb)"
        if conditions := _verb_conditions(pattern, "ab", settings, values):
            yield f"WHERE {' AND '.join(conditions)}"
        yield "WITH d.name AS document, a, b"
    for pair in (pair for pair in _PAIRS[order] if pair in linked):
        new = [letter for letter in pair if letter not in bound]
        later, earlier = (f"({letter}:Verb)" if letter in new else f"({letter})" for letter in pair)
        conditions = [
            within_window(pair[0], pair[1]),
            *_verb_conditions(pattern, "".join(new), settings, values),
        ]
        if bound and pair == "ca" and new:
            conditions.append("a.idx < b.idx AND b.idx < c.idx")
        yield f"MATCH {'' if bound else '(d)-[:HAS_VERB]->'}{link_pattern(later, earlier)}"
        yield "WHERE " + "\n  AND ".join(conditions + _role_conditions(pattern, pair, values))
        kept = ", ".join(["document" if bound else "d.name AS document", *sorted(bound + new)])
        bound += new
        if pattern.links is None:
            yield f"WITH DISTINCT {kept}"
        else:
            yield f"WITH {kept}, collect(DISTINCT p.gramFct + q.gramFct) AS roles"
            wanted = [f"'{roles}' IN roles" for roles in pattern.links[pair]]
            yield f"WHERE size(roles) = {len(wanted)} AND {' AND '.join(wanted)}"
            yield f"WITH document, {', '.join(sorted(bound))}"
    for pair in (pair for pair in _PAIRS[order] if pair not in linked):
        yield f"WHERE NOT EXISTS {{\n  MATCH {link_pattern(f'({pair[0]})', f'({pair[1]})')}"
        yield f"  WHERE {within_window(pair[0], pair[1])}\n}}"
    yield "RETURN document, " + ", ".join(f"{letter}.idx AS idx_{letter}" for letter in LETTERS[:order])


def _verb_conditions(pattern: Pattern, letters: str, settings: CountSettings, values: Values) -> list[str]:
    return [
        condition
        for letter in sorted(letters)
        for condition in verb_in_cypher(letter, pattern.verb(letter), settings, values)
    ]


def _role_conditions(pattern: Pattern, pair: str, values: Values) -> list[str]:
    if pair not in pattern.linked:
        return []
    return [
        condition
        for port, letter in zip("pq", reversed(pair), strict=True)
        for condition in port_in_cypher(port, pattern.verb(letter).port, letter, values)
    ]


def verb_in_cypher(verb: str, pattern: VerbPattern, settings: CountSettings, values: Values) -> list[str]:
    """The conditions of the pattern and the settings on the variable `verb`. Their parameters go into `values`."""
    name, conditions = name_in_cypher(verb, settings), verb_conditions(verb, settings)
    if pattern.lemmas:
        conditions.append(f"{name} IN {_bind(values, f'lemmas_{verb}', list(pattern.lemmas))}")
    if pattern.frame is not None:
        conditions.append(f"{verb}.frame = {_bind(values, f'frame_{verb}', pattern.frame)}")
    if pattern.other_than:
        others = _bind(values, f"other_than_{verb}", list(pattern.other_than))
        conditions.append(lacks_lemma_in_cypher(verb, others))
    for flag, holds in pattern.flags:
        condition = f"coalesce({verb}.{FLAGS[flag]}, '') = '{flag}'" if flag in FLAGS else f"{verb}.{flag}"
        conditions.append(condition if holds else f"NOT {condition}")
    for number, wanted in enumerate(pattern.has, 1):
        port = f"{verb}_port{number}"
        fits = " AND ".join(port_in_cypher(port, wanted, port, values))
        conditions.append(f"EXISTS {{ MATCH ({verb})-[:HAS_PORT]->({port}:Port) WHERE {fits} }}")
    return conditions


def port_in_cypher(port: str, pattern: PortPattern, suffix: str, values: Values) -> list[str]:
    """Likewise for a port. `suffix` tells its parameters from those of other ports."""
    return [f"{port}.gramFct = '{pattern.role}'"] * bool(pattern.role) + [
        f"{port}.{name} IN {_bind(values, f'{name}_{suffix}', list(allowed))}"
        for name, allowed in port_choices(pattern).items()
    ]


def port_choices(pattern: PortPattern) -> dict[str, tuple[str, ...]]:
    """The properties that the pattern limits, with the values that it allows."""
    choices = {
        "preposition": pattern.prepositions,
        "entityType": pattern.entity_types,
        "animacy": pattern.animacies,
    }
    return {name: allowed for name, allowed in choices.items() if allowed}


def _bind(values: Values, name: str, value: object) -> str:
    values[name] = value
    return f"${name}"
