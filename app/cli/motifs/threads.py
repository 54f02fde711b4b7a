"""The command that ranks one entity's runs of events."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs
from verbmotif.support.files import check_output


@motifs.command()
@options.db
@options.corpus
@click.option(
    "--table",
    type=click.Path(path_type=Path),
    help="Read this folder or table from `motifs batch --threads` instead of counting in the store.",
)
@click.option("--length", type=click.IntRange(2, 6), help="So many events.  [default: the table's, else 3]")
@click.option(
    "--gaps",
    type=click.IntRange(0),
    help="The most events of the entity to pass over at each step.  [default: the table's, else 0]",
)
@click.option("--verb", "verbs", multiple=True, help="Only threads with this lemma. May be repeated.")
@options.min_count
@click.option("--skip-repeats", is_flag=True, help="Leave out threads that have one verb twice.")
@options.count_settings
@options.genres
@results.limit
@results.output
def threads(
    db: str, table: Path | None, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Rank one entity's runs of events, such as bear.D < study.S < marry.S < die.S.

    `motifs find` shows each of them in its sentences.

    Example: verbmotif motifs threads --length 4 --gaps 1 --skip-repeats
    """
    if out and table:
        check_output(out, table.glob("threads?.parquet"))
    # A table has its own settings, so only those that the user gave are passed on.
    origin = click.get_current_context().get_parameter_source
    typed = {name: value for name, value in given.items() if origin(name) != ParameterSource.DEFAULT}
    with nullcontext(table) if table else verbmotif.Graph(db) as source:
        found = verbmotif.count_threads(source, limit=results.rows(limit, out), **typed)
    results.deliver(found, output_format, out)
