"""Narrative schemas: events that share several roles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from verbmotif.api.keywords import takes
from verbmotif.api.motifs.exploring import by_entity
from verbmotif.api.sources import Source, chosen, counts_of, has_documents
from verbmotif.motifs.schemas.fillers import count_fillers
from verbmotif.motifs.schemas.growing import Network, Role, Schema
from verbmotif.motifs.schemas.ties import read_ties
from verbmotif.motifs.search.names import spelled_in_counts
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import LARGEST_SCHEMA, NOTABLE_DOCUMENTS, SCHEMA_SIZE, RankedSelection
from verbmotif.support.errors import VerbmotifError

_FILLERS_SHOWN = 5
_COLUMNS = {
    "schema": "int64",
    "score": "float64",
    "step": "int64",
    "slot": "str",
    "lemma": "str",
    "gram_fct": "str",
    "role": "int64",
    "fillers": "str",
    "motif": "str",
    "links": "int64",
    "documents": "int64",
}


@takes(CountSettings)
def narrative_schemas(
    source: Source,
    corpus: str | None = None,
    *,
    verb: str | None = None,
    size: int = SCHEMA_SIZE,
    min_documents: int = NOTABLE_DOCUMENTS,
    limit: int | None = 20,
    genres: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """The `limit` strongest distinct schemas of up to `size` verbs, or the one around `verb`: a row for each slot.

    `step` is the verb's typical place in the text, and the slots of one `role` share an entity. Its `fillers` are
    head lemmas, people, and types in capitals, each with its documents; a table as `source` has none. `motif` is the
    slot's strongest tie in its role, with so many `links` in so many `documents`, of which it needs `min_documents`.
    The relation is "entity" by default, and `find_motif` needs it too.
    """
    if not (isinstance(size, Integral) and 2 <= size <= LARGEST_SCHEMA):
        raise VerbmotifError(f"--size is {size!r}, but must be a number of verbs from 2 to {LARGEST_SCHEMA}")
    if not isinstance(verb, str | None):
        raise VerbmotifError(f"--verb is {verb!r}, but must be one lemma")
    least = RankedSelection(limit=limit, min_documents=min_documents).min_documents or NOTABLE_DOCUMENTS
    with counts_of(source, corpus, 2, genres, by_entity(source, settings)) as table:
        verb, counted = verb and spelled_in_counts(verb, table), table.stamp.settings
        documents = chosen(source, corpus, genres, vars(counted))[0] if has_documents(source) else None

        def grow() -> pd.DataFrame:
            network = Network(read_ties(table, int(least), verb))
            schemas = network.strongest(size, limit) if verb is None else network.around(verb, size)
            roles = [role for schema in schemas for role in schema.roles]
            fillers = {} if documents is None else count_fillers(documents, roles, counted)
            rows = [
                [number, *row] for number, schema in enumerate(schemas, 1) for row in _rows(schema, fillers)
            ]
            return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)

        asked = counted, verb, size, least, limit
        return counted.noted_on(
            grow() if documents is None else documents.kept_frame("schemas", grow, *asked, for_text=True)
        )


def _rows(schema: Schema, fillers: dict[Role, Counter[str]]) -> Iterator[list[Any]]:
    for step, verb in enumerate(schema.in_text_order(), 1):
        for number, role in enumerate(schema.ranked_roles(), 1):
            for slot in (slot for slot in role if slot.lemma == verb):
                tie = next(tie for tie in schema.roles[role] if slot in (tie.earlier, tie.later))
                typical = _typical(fillers.get(role, Counter()))
                yield [
                    schema.score,
                    step,
                    str(slot),
                    *slot,
                    number,
                    typical,
                    tie.motif,
                    tie.links,
                    tie.documents,
                ]


def _typical(fillers: Counter[str]) -> str:
    """What a single document has is not typical, unless there is nothing else but types."""
    ranked = sorted(fillers, key=lambda filler: (-fillers[filler], filler))
    common = [filler for filler in ranked if fillers[filler] > 1]
    ranked = ranked if all(map(str.isupper, common)) else common
    return ", ".join(f"{filler} ({fillers[filler]})" for filler in ranked[:_FILLERS_SHOWN])
