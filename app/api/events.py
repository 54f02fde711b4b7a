"""The events table: who did or underwent what."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.api.graph import documents_of, files_of
from verbmotif.api.paths import PathLike
from verbmotif.api.sources import Source
from verbmotif.graph import entity_choice
from verbmotif.graph.entity_table import meeting_conditions
from verbmotif.motifs.browsing.events import COMPARING, as_frame, event_tables
from verbmotif.motifs.browsing.passages import passage
from verbmotif.motifs.choosing import settings_of, with_any_chains
from verbmotif.motifs.search.names import named_document
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.privacy import as_private_as
from verbmotif.support.table_files import write_table


def events(
    source: Source,
    document: str | None = None,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    modality: Sequence[str] = (),
    chains: str | None = None,
    min_probability: float | None = None,
    entity: int | None = None,
    window: int | None = None,
) -> pd.DataFrame:
    """A row for each port, in text order, with its verb, its entity, and its sentence. `write_events` streams them.

    One `document`'s table also compares its gold and predicted chains, within the `window`. There `entity`, the
    number of a port, keeps only the rows of that port's entity.
    """
    parts = event_parts(
        source, document, corpus, genres, where, modality, chains, min_probability, entity, window
    )
    return as_frame(parts)


def write_events(
    source: Source,
    out: PathLike,
    document: str | None = None,
    corpus: str | None = None,
    *,
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    modality: Sequence[str] = (),
    chains: str | None = None,
    min_probability: float | None = None,
    entity: int | None = None,
    window: int | None = None,
) -> int:
    """Write the table of `events` as CSV, TSV or Parquet, at any size. Returns the number of rows."""
    parts = event_parts(
        source, document, corpus, genres, where, modality, chains, min_probability, entity, window
    )
    with as_private_as(files_of(source), Path(out)):
        return write_table(parts, Path(out))


def event_parts(
    source: Source,
    document: str | None = None,
    corpus: str | None = None,
    genres: Sequence[str] = (),
    where: Sequence[str] = (),
    modality: Sequence[str] = (),
    chains: str | None = None,
    min_probability: float | None = None,
    entity: int | None = None,
    window: int | None = None,
) -> Iterator[pa.Table]:
    """Unless `chains` asks for one kind, a document without any has its rows too."""
    found = documents_of(source, corpus).of_genres(genres)
    found = found if document is None else named_document(found, document)
    given = {"where": where or None, "modality": modality or None, "chains": chains, "window": window}
    settings = settings_of(found, given | {"min_probability": min_probability})
    if document is None:
        if entity is not None:
            raise VerbmotifError("--entity is the number of a port in one document: name the document")
        return event_tables(with_any_chains(found, settings), settings)
    chosen = meeting_conditions(found, settings.where, settings.chains)
    compared = passage(found, range(found.verbs), entity, settings)
    table = pa.concat_tables(event_tables(found, replace(settings, modality=())))
    for name, renamed in COMPARING.items():
        table = table.append_column(renamed, pa.array(compared.mentions[name]))
    keep = np.isin(table["modality"], settings.modality) if settings.modality else np.ones(len(table), bool)
    keep &= chosen.entities.ports(found.tables(entity_choice.COLUMNS)) if chosen.entities else True
    return iter(
        [table.filter(keep if entity is None else keep & np.isin(table["port"], compared.events["port"]))]
    )
