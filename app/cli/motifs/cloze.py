"""The command that scores a motif table by the events that it predicts."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs

_INTERVALS = ("accuracy", "gain", "recall_at_50")


@motifs.command()
@click.option(
    "--table",
    "tables",
    type=click.Path(path_type=Path),
    multiple=True,
    required=True,
    help="A folder from `motifs batch`, or a 2-way table. Give it again for a 3-way table.",
)
@options.db
@options.corpus
@click.option(
    "--questions", type=click.IntRange(0), default=50_000, help="Hide at most so many events; 0 is all."
)
@options.chain_settings
@options.genres
@options.seed
@results.output
def cloze(
    tables: tuple[Path, ...], db: str, questions: int, output_format: str, out: Path | None, **given: Any
) -> None:
    """Score a table by how well it predicts hidden events in a stored corpus's chains.

    `accuracy` is the share of right picks among five events, and `gain` its lead over `unigram`. Hidden events
    whose verb is also shown are scored apart, as repeats. The table must not have counted the corpus.

    Example: verbmotif motifs cloze --table counts --corpus dev
    """
    with verbmotif.Graph(db) as graph:
        found = verbmotif.narrative_cloze(graph, tables, questions=questions or None, **given)
    if output_format == "table" and not out:
        size = found.iloc[0]
        click.echo(
            f"{size.questions} questions and {size.repeats} repeats in {size.documents} documents", err=True
        )
        for name in _INTERVALS:
            ends = zip(found[name], found[f"{name}_low"], found[f"{name}_high"], strict=True)
            found[name] = [f"{value:.3f} ({low:.3f} to {high:.3f})" for value, low, high in ends]
        found = found[["system", *_INTERVALS, "repeat_accuracy"]]
    results.deliver(found, output_format, out)
