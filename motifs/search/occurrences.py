"""Find the occurrences of a motif in the graph, with Cypher that is written for its pattern."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif import cypher
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.links import adapt, link_parameters, link_pattern, within_window
from verbmotif.motifs.search.names import warn_of_absent_verbs
from verbmotif.motifs.search.notation import LETTERS, Pattern
from verbmotif.motifs.settings import CountSettings

_PAIRS = {2: ("ba",), 3: ("ba", "cb", "ca")}


def find_places(corpus: Corpus, pattern: Pattern, settings: CountSettings) -> pd.DataFrame:
    """A row for each occurrence in countable documents: its `document` and the `idx` of a, b and c."""
    query, parameters = _query(pattern, settings)
    columns = {f"idx_{letter}": pa.int64() for letter in LETTERS[: len(pattern.verbs)]}
    schema = pa.schema({"document": pa.string(), **columns})
    parts = [part.table(adapt(query, part, settings), schema, **parameters) for part in corpus.ranges()]
    corpus.check_unchanged()
    places = pa.concat_tables(parts).sort_by([(name, "ascending") for name in schema.names])
    # Where something was found, only one of several lemmas can be absent.
    doubtful = [verb.lemmas for verb in pattern.verbs if not len(places) or len(verb.lemmas) > 1]
    warn_of_absent_verbs(corpus, [lemma for lemmas in doubtful for lemma in lemmas], settings)
    return places.to_pandas()


def pasteable_query(corpus: Corpus, pattern: Pattern, settings: CountSettings, genres: list[str]) -> str:
    """The query of `find_places`, under a comment with its parameters for Neo4j Browser."""
    query, parameters = _query(pattern, settings, by_genre=bool(genres))
    parameters |= {"corpus": corpus.name, "genres": genres}
    used = cypher.parameters(query)
    values = ", ".join(f"{name}: {json.dumps(value)}" for name, value in parameters.items() if name in used)
    return f"// :param {{{values}}}\n{adapt(query, corpus, settings)}"


def _query(pattern: Pattern, settings: CountSettings, by_genre: bool = False) -> tuple[str, dict[str, Any]]:
    """Lemmas and frames are bound. Roles stand in the text: the notation lets through nothing else."""
    start = "MATCH (d:Document) WHERE d.corpus = $corpus"
    start += " AND d.resolver IS NOT NULL" if settings.predicted else " AND d.annotated"
    start += " AND d.genre IN $genres" if by_genre else ""
    branches = ("\n".join([start, *_branch(pattern, pairs, settings)]) for pairs in pattern.structures)
    parameters = link_parameters(settings)
    for letter, verb in zip(LETTERS, pattern.verbs, strict=False):
        parameters |= {f"lemmas_{letter}": list(verb.lemmas), f"frame_{letter}": verb.frame}
    return "\nUNION ALL\n".join(branches), parameters


def _branch(pattern: Pattern, linked: tuple[str, ...], settings: CountSettings) -> Iterator[str]:
    """The clauses that find the verbs among which exactly the pairs `linked` are linked."""
    order = len(pattern.verbs)
    bound: list[str] = []
    if not linked:
        yield f"MATCH (d)-[:HAS_VERB]->(a:Verb)-[:NEXT*1..{settings.window}]->(b:Verb)"
        if conditions := _verb_conditions(pattern, "ab"):
            yield f"WHERE {' AND '.join(conditions)}"
        yield "WITH d.name AS document, a, b"
    for pair in (pair for pair in _PAIRS[order] if pair in linked):
        new = [letter for letter in pair if letter not in bound]
        later, earlier = (f"({letter}:Verb)" if letter in new else f"({letter})" for letter in pair)
        conditions = [within_window(pair[0], pair[1]), *_verb_conditions(pattern, "".join(new))]
        if bound and pair == "ca" and new:
            conditions.append("a.idx < b.idx AND b.idx < c.idx")
        yield f"MATCH {'' if bound else '(d)-[:HAS_VERB]->'}{link_pattern(later, earlier)}"
        yield "WHERE " + "\n  AND ".join(conditions + _role_conditions(pattern, pair))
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


def _verb_conditions(pattern: Pattern, letters: str) -> list[str]:
    conditions = []
    for letter in sorted(letters):
        if pattern.verb(letter).lemmas:
            conditions.append(f"{letter}.lemma IN $lemmas_{letter}")
        if pattern.verb(letter).frame is not None:
            conditions.append(f"{letter}.frame = $frame_{letter}")
    return conditions


def _role_conditions(pattern: Pattern, pair: str) -> list[str]:
    if pair not in pattern.linked:
        return []
    roles = {"p": pattern.verb(pair[1]).role, "q": pattern.verb(pair[0]).role}
    return [f"{port}.gramFct = '{role}'" for port, role in roles.items() if role]
