"""The people of a corpus: its entities, joined by their `person`."""

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_table import BETWEEN_ALIASES, chosen_entities, persons
from verbmotif.motifs.settings import CountSettings
from verbmotif.support import sql

# A thing is one with nothing else. Gender and type go by all events, since one document can mistake a person.
_JOINED = """
    WITH ranked AS (
        SELECT *, coalesce(nullif(person, ''), entity) AS id, {events: events, early: -key} AS weight,
            {alike: sum(events) OVER (PARTITION BY id, gender), own: weight} AS for_gender,
            {alike: sum(events) OVER (PARTITION BY id, entity_type), own: weight} AS for_type
        FROM entities
    ), joined AS (
        SELECT id, any_value(person) AS person, arg_max(name, {own: name = person, weight: weight}) AS name,
            flatten(list([name] || string_split(aliases, $between) ORDER BY weight DESC)) AS names,
            coalesce(arg_max(entity_type, for_type) FILTER (entity_type <> ''), '') AS entity_type,
            coalesce(arg_max(gender, for_gender) FILTER (gender <> ''), '') AS gender,
            count(DISTINCT document) AS documents, count(*) FILTER (main) AS main_in, sum(events)::BIGINT AS events
        FROM ranked GROUP BY id
    )
    SELECT person, name,
        array_to_string(list_filter(
            names, lambda own, place: own NOT IN ('', name) AND list_position(names, own) = place
        ), $between) AS aliases,
        entity_type, gender, documents, main_in, events
    FROM joined ORDER BY events DESC, id
"""


def joined_by_person(entities: pa.Table) -> pd.DataFrame:
    """From rows of the entities table. `main_in` counts the documents that are mostly about the person."""
    with sql.connect() as connection:
        connection.register("entities", entities)
        return pa.table(connection.sql(_JOINED, params={"between": BETWEEN_ALIASES})).to_pandas()


def persons_chosen(documents: DocumentSet, settings: CountSettings) -> pa.Table:
    """The entities that are persons, and meet the conditions."""
    table = persons(documents, settings.chains)
    return table.filter(np.isin(table["key"], chosen_entities(documents))) if documents.entities else table


def people_of(documents: DocumentSet, settings: CountSettings) -> pd.DataFrame:
    def make() -> pd.DataFrame:
        return joined_by_person(persons_chosen(documents, settings))

    return documents.kept_frame("people", make, settings.chains, settings.where, for_text=True)
