"""A profile: what one person does and undergoes, in order and by how typical it is of them, and with whom."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.entity_table import BETWEEN_ALIASES, called, meeting_conditions, name_hint, persons
from verbmotif.graph.tables import KEY_BITS
from verbmotif.motifs.browsing.events import as_frame, event_tables
from verbmotif.motifs.browsing.people import joined_by_person
from verbmotif.motifs.counting.by_document import Unit, counts_by_document
from verbmotif.motifs.search.notation import write_verb
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.association import define_measures
from verbmotif.support import sql
from verbmotif.support.cells import natural_order
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.wording import first_few

_NAMESAKES_SHOWN = 3

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class Profile:
    """What `entity_profile` gives."""

    name: str
    person: str  # empty for a thing
    aliases: tuple[str, ...]
    entity_type: str
    gender: str
    entities: pd.DataFrame  # its rows of the entities table, one or more for each document
    events: pd.DataFrame  # its rows of the events table with "ch2" before "ch10", and the `sentence_start`
    # Each `item` that it has, its `count`, the count `expected` of anybody, and the `log_likelihood` of the difference.
    typical: pd.DataFrame
    company: (
        pd.DataFrame
    )  # each other `person` in its events, their `name`, the `events` shared, and the commonest `verbs`


def meant_by(typed: str, documents: DocumentSet, chains: str | None, allowed: Numbers | None) -> pa.Table:
    """The rows of the person or thing with this id, name or alias. Of several, the one with the most events."""
    if not typed.strip():
        raise VerbmotifError("the name is empty: `verbmotif entities` lists them")
    tables = []
    for look in (partial(persons, documents, chains), partial(called, documents, chains, [typed])):
        table = look()
        table = table if allowed is None else table.filter(np.isin(table["key"], allowed))
        tables.append(table)
        if fitting := next((test for test in _tests(typed, table) if pc.any(test).as_py()), None):
            identity = pc.if_else(pc.equal(table["person"], ""), table["entity"], table["person"])
            rows = table.append_column("id", identity).filter(pc.is_in(identity, identity.filter(fitting)))
            events = rows.select(["id", "events"]).to_pandas().groupby("id")["events"].sum()
            best, *others = events.sort_values(ascending=False, kind="stable").index
            if others:
                shown = first_few(others, _NAMESAKES_SHOWN)
                fix = "name one by its id, or join them in a cast list"
                log.warning("%r also fits %d more (%s): %s", typed, len(others), shown, fix)
            return table.filter(pc.equal(identity, best))
    raise VerbmotifError(
        f"no entity of {documents.owner} is called {typed!r}: {name_hint(typed, pa.concat_tables(tables))}"
    )


def _tests(typed: str, table: pa.Table) -> Iterator[pa.ChunkedArray]:
    """By an id, else by a name or an alias, else by some of a name's words."""
    own = " ".join(typed.lower().split())
    yield pc.or_(pc.equal(table["entity"], typed), pc.equal(pc.utf8_lower(table["person"]), own))
    for cells, between in ([table["name"], table["aliases"]], BETWEEN_ALIASES), ([table["name"]], " "):
        text = pc.utf8_lower(pc.binary_join_element_wise("", *cells, "", between))
        yield pc.match_substring(text, f"{between}{own}{between}")


def profile(documents: DocumentSet, rows: pa.Table, settings: CountSettings) -> Profile:
    """Of the entity with these rows of the entities table. `settings` say which events are counted as typical."""
    its_own = documents.numbered(rows["key"].to_numpy() >> KEY_BITS)
    order = {name: place for place, name in enumerate(sorted(its_own.catalog["name"], key=natural_order))}

    def in_order(table: pd.DataFrame) -> pd.DataFrame:
        return table.sort_values(
            "document", key=lambda names: names.map(order), kind="stable", ignore_index=True
        )

    shared = partial(_shared_events, its_own, rows, settings)
    everybody = its_own.kept_frame(
        "profile", shared, rows["key"].to_numpy().tobytes(), settings, for_text=True
    )
    entities, (joined,) = rows.drop_columns("key").to_pandas(), joined_by_person(rows).itertuples()
    events = in_order(everybody[everybody["entity"].isin(entities["entity"])])
    return Profile(
        name=joined.name,
        person=joined.person,
        aliases=tuple(filter(None, joined.aliases.split(BETWEEN_ALIASES))),
        entity_type=joined.entity_type,
        gender=joined.gender,
        entities=in_order(entities),
        events=events,
        typical=_typical(events, documents, joined.entity_type, settings),
        company=_company(events, everybody, persons(documents, settings.chains)),
    )


def _shared_events(documents: DocumentSet, rows: pa.Table, settings: CountSettings) -> pd.DataFrame:
    """The rows of the events table for all arguments of the verbs that these entities take part in."""
    table = as_frame(event_tables(documents, replace(settings, modality=(), min_probability=0.0)))
    own = table.loc[table["entity"].isin(rows["entity"].to_pylist()), ["document", "event"]]
    table = table.merge(own.drop_duplicates())
    sentences = documents.read("Sentence", ["start"]).drop_null()
    starts = (sentences["doc"].to_numpy() << 32) + sentences["start"].to_numpy()
    seq = table["document"].map(documents.catalog.set_index("name")["seq"]).to_numpy(np.int64)
    first = np.append(0, starts)[
        starts.searchsorted((seq << 32) + table["verb_start"].fillna(0).to_numpy(np.int64), "right")
    ]
    return table.assign(
        sentence_start=pd.Series(first & (1 << 32) - 1, dtype="Int64").where(table["verb_start"].notna())
    )


def _typical(
    events: pd.DataFrame, documents: DocumentSet, kind: str, settings: CountSettings
) -> pd.DataFrame:
    """A person is set against all persons, and anything else against all entities."""
    # Only the modality chooses among its own events, so no other filter may among everybody's.
    unfiltered = replace(settings.with_all_verbs(), entity_types=(), animacy=None, skip_participants=False)
    where = ["entity.entity_type=person"] * (kind == "person")
    settings = replace(unfiltered, modality=settings.modality, where=where)
    everybody = meeting_conditions(documents, settings.where, settings.chains)
    counted = events[events["modality"].isin(settings.modality)] if settings.modality else events
    own = counted.drop_duplicates(["document", "event", "role"])[["verb", "role"]]
    with everybody.open_cache() as cache, sql.connect() as connection:
        sql.view(connection, "everybody", counts_by_document(everybody, Unit(), settings, cache))
        connection.register("own", pa.Table.from_pandas(own.astype("string"), preserve_index=False))
        define_measures(connection)
        found = connection.sql("""
            WITH totals AS (SELECT lemma_a AS verb, role_a AS role, sum(count) AS total FROM everybody GROUP BY ALL)
            SELECT verb, role, count, total * size / everything AS expected,
                log_likelihood(count, total, size, everything) AS log_likelihood
            FROM (SELECT verb, role, count(*) AS count FROM own GROUP BY ALL) LEFT JOIN totals USING (verb, role),
                (SELECT count(*) AS size FROM own), (SELECT sum(total)::DOUBLE AS everything FROM totals)
            ORDER BY count > 1 AND log_likelihood > 0 DESC, round(log_likelihood, 9) DESC, verb, role
        """).df()
    found.insert(0, "item", list(map(write_verb, found["verb"], [None] * len(found), found["role"])))
    found.attrs["modality"] = list(settings.modality)
    return found


def _company(events: pd.DataFrame, everybody: pd.DataFrame, known: pa.Table) -> pd.DataFrame:
    """The other persons who are an argument of the same verb."""
    others = everybody.loc[
        ~everybody["entity"].isin(events["entity"]), ["document", "event", "entity", "name", "verb"]
    ]
    others = others.merge(events[["document", "event"]].drop_duplicates())
    known = known.filter(pc.is_in(known["entity"], pa.array(others["entity"].unique(), pa.string())))
    others = others.merge(known.select(["entity", "person"]).to_pandas())
    shared = others.drop_duplicates(["person", "document", "event"])
    found = shared.groupby("person").agg(name=("name", "first"), events=("verb", "size"))
    verbs = shared.groupby(["person", "verb"], sort=False).size().sort_values(ascending=False, kind="stable")
    found["verbs"] = verbs.groupby("person").head(3).reset_index().groupby("person")["verb"].agg(", ".join)
    return found.reset_index().sort_values("events", ascending=False, kind="stable", ignore_index=True)
