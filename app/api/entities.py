"""The people and things of a corpus, and the profile of one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from verbmotif.api.graph import documents_of, files_of
from verbmotif.api.paths import PathLike
from verbmotif.api.sources import Source
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_table import chosen_entities, entity_table, with_found
from verbmotif.loaders.cast_list import CastList
from verbmotif.motifs.browsing.people import people_of
from verbmotif.motifs.browsing.profile import Profile, meant_by, profile
from verbmotif.motifs.choosing import modality_of_events, settings_of, with_any_chains
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import check_limit
from verbmotif.support.privacy import as_private_as
from verbmotif.support.table_files import write_table


def entities(
    source: Source,
    corpus: str | None = None,
    *,
    limit: int | None = None,
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    chains: str | None = None,
) -> pd.DataFrame:
    """A row for each entity of the events table, those with the most `events` first. Edited, it is `run`'s `cast`.

    `person` is the same for one person in all documents: a full name, or else the entity's own id. `found` says how
    the entity was found, which lets a cast list tell your edits, and find the entity again after the text has changed.
    """
    check_limit(limit)
    documents, settings = _documents(source, corpus, genres, where, chains)
    allowed = chosen_entities(documents) if documents.entities else None
    # Most entities are one port each, and seldom among the first.
    for lone in [True] if limit is None else [False, True]:
        table = entity_table(documents, settings.chains, lone=lone)
        table = table if allowed is None else table.filter(np.isin(table["key"], allowed))
        if limit and (pc.sum(pc.greater(table["events"], 1)).as_py() or 0) >= limit:
            break
    table = table.sort_by([("events", "descending"), ("document", "ascending"), ("key", "ascending")])
    return with_found(documents, table[:limit]).drop_columns("key").to_pandas()


def write_entities(
    source: Source,
    out: PathLike,
    corpus: str | None = None,
    *,
    limit: int | None = None,
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    chains: str | None = None,
) -> int:
    """Write the table of `entities` as CSV, TSV or Parquet. Returns the number of rows.

    Written over the corpus's own cast list, it starts with those of your edited rows that the table would not have.
    """
    path, found = Path(out), entities(source, corpus, limit=limit, genres=genres, where=where, chains=chains)
    is_own = path.is_file() and os.path.realpath(path) == documents_of(source, corpus).remembered.get("cast")
    if is_own and (kept := CastList(path).beyond(found["found"])):
        found = pd.concat([pd.DataFrame(kept, dtype="string"), found.astype("string")])[found.columns]
    with as_private_as(files_of(source), path):
        return write_table([found], path)


def list_people(
    source: Source,
    corpus: str | None = None,
    *,
    containing: str = "",
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    chains: str | None = None,
) -> pd.DataFrame:
    """A row for each `person` of `entities` who has `containing` in a name, those with the most `events` first.

    The other columns are `name`, `aliases`, `entity_type`, `gender`, `documents`, and `main_in`, which counts the
    documents that are mostly about the person.
    """
    found = people_of(*_documents(source, corpus, genres, where, chains))
    for word in containing.split():
        found = found[(found["name"] + " " + found["aliases"]).str.contains(word, case=False, regex=False)]
    return found.reset_index(drop=True)


def entity_profile(
    source: Source,
    name: str,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    chains: str | None = None,
    modality: Sequence[str] = (),
) -> Profile:
    """What one person or thing does and undergoes, and with whom. `name` is a name, an alias, or an id from `entities`.

    If it fits several, the one with the most events is taken, with a warning. Only actual events are counted as
    typical, unless `modality` says otherwise.
    """
    documents, settings = _documents(source, corpus, genres, where, chains)
    allowed = chosen_entities(documents) if documents.entities else None
    documents = replace(documents, entities=None)
    settings = replace(settings, modality=modality_of_events(documents, modality))
    return profile(documents, meant_by(name, documents, settings.chains, allowed), settings)


def _documents(
    source: Source, corpus: str | None, genres: Sequence[str], where: Sequence[str], chains: str | None
) -> tuple[DocumentSet, CountSettings]:
    documents = documents_of(source, corpus).of_genres(genres)
    settings = settings_of(documents, {"where": where or None, "chains": chains})
    return with_any_chains(documents, settings), settings
