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

    A question hides one event of an entity, and shows up to eight on either side. The table must not have counted the
    corpus, and reprints of its documents are left out.

    \b
    accuracy      right picks among five events (Granroth-Wilding and Clark
                  2016); the wrong four are drawn by frequency, so unigram
                  is near chance
    gain          accuracy less that of unigram
    recall_at_50  how often the hidden event is among the best 50 of all
                  (Chambers and Jurafsky 2008); only the table's 6,000 most
                  frequent events can be
    _low, _high   95% intervals, from 1,000 resamplings of the documents
    repeat*       the questions that show the hidden event's own verb, which
                  are easy and count in no other column

    The systems guess as follows, and a tie earns its expected share:

    \b
    random    by nothing
    unigram   by the event's frequency in the table's links
    pmi       by its discounted PMI with the shown events, summed
    roles     by which role follows which, whatever the verbs
    bigram    by ordered pairs of events, with more weight on nearer ones
    low_rank  like bigram, smoothed over similar events at rank 40
    triples   like low_rank, corrected by the 3-way table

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
