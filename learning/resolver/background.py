"""Motif tables from another corpus. They can be far larger than a model, which keeps only their names."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.motifs import check_held_out
from verbmotif.motifs.table import MotifTable
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.hashing import hex_digest


@dataclass(frozen=True)
class Background:
    path: str  # where the table was when the model was trained
    digest: str  # of its settings, its documents and its number of rows

    @classmethod
    def of(cls, table: MotifTable) -> "Background":
        # The same counts keep their digest, whichever format they are saved in.
        return cls(str(table.path.resolve()), hex_digest(f"{table.stamp.to_json(format=1)} {table.rows}", 8))


def open_background(paths: Iterable[str | os.PathLike[str]], window: int, corpus: Corpus) -> list[MotifTable]:
    """Tables whose counts can be added to those of a corpus, since they fit it and have not counted it."""
    tables = [MotifTable.open(path) for path in paths]
    for table in tables:
        settings = table.stamp.settings
        misfits = {
            f"--window {window}": settings.window != window,
            "--relation coref": settings.relation == "entity",
            f"--ports {corpus.port_set}": table.stamp.ports != corpus.port_set,
            "no filter on verbs or ports": settings.filters_verbs or settings.filters_ports,
            "no --skip-participants": settings.skip_participants,
        }
        if needed := [setting for setting, differs in misfits.items() if differs]:
            raise InputError(str(table.path), None, f"does not fit the model: count it with {needed[0]}")
        check_held_out(table, f"the motif table {table.path}", corpus.catalog, corpus.owner)
    if len({table.stamp.order for table in tables}) < len(tables):
        raise VerbmotifError("--motifs takes one 2-way and one 3-way table: merge tables of one order first")
    return tables


def find_background(
    wanted: Sequence[Background], given: Iterable[str | os.PathLike[str]]
) -> list[MotifTable]:
    """The tables that a model was trained with: among `given`, or else where they were."""
    offered = {Background.of(table).digest: table for table in map(MotifTable.open, given)}
    tables = []
    for background in wanted:
        table = offered.pop(background.digest, None)
        if table is None and Path(background.path).is_file():
            table = MotifTable.open(background.path)
        if table is None or Background.of(table).digest != background.digest:
            cause = "the model was trained with this motif table, which is gone or has changed"
            raise InputError(background.path, None, f"{cause}: name its new place with --motifs")
        tables.append(table)
    for table in offered.values():
        raise InputError(
            str(table.path), None, "the model was not trained with it: give it to `train --motifs`"
        )
    return tables
