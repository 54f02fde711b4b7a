"""What the commands share that take their counts from a store or from a --table."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import verbmotif
from verbmotif.cli import options
from verbmotif.motifs.settings import CountSettings

if TYPE_CHECKING:
    from verbmotif.api.motifs.exploring import Source

table_option = click.option(
    "--table",
    type=click.Path(path_type=Path),
    help="Read this .parquet table, or this folder from `motifs batch`, instead of counting in the store.",
)
_by_entity = click.option(
    "--relation",
    type=click.Choice(["entity", "predicted"]),
    default="entity",
    help="What links ports: being of one entity, or just a predicted edge.",
)
narrative_settings = options.together(
    options.db,
    options.corpus,
    table_option,
    options.window,
    _by_entity,
    options.link_settings,
    options.genres,
)


@contextmanager
def open_source(db: str, table: Path | None) -> Iterator["Source"]:

    with nullcontext(table) if table else verbmotif.Graph(db) as source:
        yield source


def typed(given: dict[str, Any]) -> dict[str, Any]:
    """Without the count settings that the user left alone, since a table has its own."""
    context = click.get_current_context()
    untouched = {
        field.name
        for field in fields(CountSettings)
        if context.get_parameter_source(field.name) == ParameterSource.DEFAULT
    }
    return {name: value for name, value in given.items() if name not in untouched}
