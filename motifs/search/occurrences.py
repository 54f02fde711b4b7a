"""The Cypher for a pattern of two or three verbs, which defines its occurrences. `matching` is its fast twin."""

import json
from collections.abc import Iterator, Set
from typing import Any

import pyarrow as pa

from verbmotif import cypher
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.filters import link_conditions, name_in_cypher, verb_conditions
from verbmotif.motifs.counting.links import adapt, link_parameters, link_pattern, within_window
from verbmotif.motifs.search.notation import LETTERS, Pattern, PortPattern, VerbPattern
from verbmotif.motifs.settings import VOICES, CountSettings

Values = dict[str, Any]  # of a query's parameters

_PAIRS = {2: ("ba",), 3: ("ba", "cb", "ca")}


def places_by_cypher(
    corpus: Corpus, pattern: Pattern, settings: CountSettings, common: Set[str] = frozenset()
) -> pa.Table:
    """A row for each occurrence in countable documents: its `document`, then the `idx` and `lemma` of a, b and c.

    The search does not start from the `common` lemmas.
    """
    query, parameters = _query(pattern, settings)
    letters = LETTERS[: len(pattern.verbs)]
    for letter in letters:
        if corpus.store.engine == "neo4j" and not common.isdisjoint(pattern.verb(letter).lemmas):
            # Its planner takes every lemma to be rare, and would walk all uses in the store by their index.
            query = query.replace(f" IN $lemmas_{letter}", f" + '' IN $lemmas_{letter}")
    lemmas = ", ".join(f"{name_in_cypher(letter, settings)} AS lemma_{letter}" for letter in letters)
    query = query.replace("RETURN document, ", f"RETURN document, {lemmas}, ")
    kinds = {"idx": pa.int64(), "lemma": pa.string()}
    columns = {f"{name}_{letter}": kind for name, kind in kinds.items() for letter in letters}
    schema = pa.schema({"document": pa.string(), **columns})
    parts = [part.table(adapt(query, part, settings), schema, **parameters) for part in corpus.ranges()]
    corpus.check_unchanged()
    return pa.concat_tables(parts)


def check_answerable(corpus: Corpus, pattern: Pattern, settings: CountSettings) -> None:
    """A store that could not be migrated lacks properties that some filters ask for."""
    if corpus.store.outdated:
        asked = verb_conditions("v", settings) + link_conditions("p", "q", settings)
        for verb in pattern.verbs:
            asked += verb_in_cypher("v", verb, settings, {}) + port_in_cypher("p", verb.port, "p", {})
        adapt(" ".join(asked), corpus, settings)


def pasteable_query(corpus: Corpus, pattern: Pattern, settings: CountSettings, genres: list[str]) -> str:
    """The query of `places_by_cypher`, under a comment with its parameters for Neo4j Browser."""
    query, parameters = _query(pattern, settings, by_genre=bool(genres), by_name=bool(settings.where))
    parameters |= {"corpus": corpus.name, "genres": genres, "names": corpus.catalog["name"].tolist()}
    return f"{parameter_comment(query, parameters)}\n{adapt(query, corpus, settings)}"


def parameter_comment(query: str, parameters: Values) -> str:
    """With those of the parameters that the query uses, in their order."""
    used = cypher.parameters(query)
    values = ", ".join(f"{name}: {json.dumps(value)}" for name, value in parameters.items() if name in used)
    return f"// :param {{{values}}}"


def _query(
    pattern: Pattern, settings: CountSettings, by_genre: bool = False, by_name: bool = False
) -> tuple[str, dict[str, Any]]:
    """Words and frames are bound. Roles stand in the text: the notation lets through nothing else."""
    start = "MATCH (d:Document) WHERE d.corpus = $corpus"
    start += " AND d.resolver IS NOT NULL" if settings.predicted else " AND d.annotated"
    start += " AND d.genre IN $genres" if by_genre else ""
    start += " AND d.name IN $names" if by_name else ""
    parameters = link_parameters(settings)
    branches = [
        "\n".join([start, *_branch(pattern, pairs, settings, parameters)]) for pairs in pattern.structures
    ]
    return "\nUNION ALL\n".join(branches), parameters


def _branch(
    pattern: Pattern, linked: tuple[str, ...], settings: CountSettings, values: Values
) -> Iterator[str]:
    """The clauses that find the verbs among which exactly the pairs `linked` are linked."""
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
        conditions.append(f"NOT {verb}.lemma IN {others} AND NOT {verb}.phrasal IN {others}")
    for flag, holds in pattern.flags:
        condition = f"coalesce({verb}.voice, '') = '{flag}'" if flag in VOICES else f"{verb}.{flag}"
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
