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
from verbmotif.motifs.browsing.events import COMPARING, event_tables
from verbmotif.motifs.browsing.passages import passage
from verbmotif.motifs.choosing import countable, settings_of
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
    return pa.concat_tables(parts).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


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
        found = countable(found, settings)[0] if chains else found.having(settings.where)
        return event_tables(found.with_modality() if settings.modality else found, settings)
    compared = passage(found.having(settings.where), range(found.verbs), entity, settings)
    table = pa.concat_tables(event_tables(found, replace(settings, modality=())))
    for name, renamed in COMPARING.items():
        table = table.append_column(renamed, pa.array(compared.mentions[name]))
    keep = np.isin(table["modality"], settings.modality) if settings.modality else np.ones(len(table), bool)
    return iter(
        [table.filter(keep if entity is None else keep & np.isin(table["port"], compared.events["port"]))]
    )
