"""Commands that rank, compare and test motifs, and show the sentences behind them."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs, printable
from verbmotif.cli.options import Command
from verbmotif.cli.output import print_rows
from verbmotif.motifs.settings import CountSettings

if TYPE_CHECKING:
    from verbmotif.api.exploring import Source
    from verbmotif.api.occurrences import Search

_SHOWN = 20

_table = click.option(
    "--table",
    type=click.Path(path_type=Path),
    help="Read this .parquet table, or this folder from `motifs batch`, instead of counting in the store.",
)
_order = click.option(
    "--order",
    type=click.IntRange(2, 3),
    help="Motifs of two verbs or of three.  [default: the table's, 3 with --shape, else 2]",
)
_merge_frames = click.option("--merge-frames", is_flag=True, help="Sum over the frames of each verb.")
_limit = click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"So many rows; 0 is all.  [default: {_SHOWN}, and all with --out]",
)


def _selection(command: Command) -> Command:
    for option in (
        _merge_frames,
        click.option("--skip-repeats", is_flag=True, help="Leave out motifs that have one verb twice."),
        options.min_count,
        click.option(
            "--shape", type=click.Choice(["chain", "fan_in", "fan_out", "triangle"]), help="Only this."
        ),
        click.option(
            "--role",
            type=click.Choice(["S", "D", "I"]),
            help="Only motifs in which the first --verb, or else any verb, is linked in this role.",
        ),
        click.option("--verb", "verbs", multiple=True, help="Only motifs with this lemma. May be repeated."),
        _order,
    ):
        command = option(command)
    return command


def _output(command: Command) -> Command:
    return options.output_format(results.out(command))


@motifs.command()
@options.db
@options.corpus
@_table
@click.option(
    "--sort",
    type=click.Choice(["log-likelihood", "pmi", "probability", "count", "documents"]),
    default="log-likelihood",
    help="pmi is discounted for rare motifs; probability goes by the lower end of its 95% interval.",
)
@_selection
@options.count_settings
@options.genres
@_limit
@_output
def top(
    db: str, table: Path | None, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Rank motifs by association or frequency.

    Example: verbmotif motifs top --verb arrest --role D --merge-frames
    """
    from verbmotif.api.exploring import top_motifs

    with _source(db, table) as source:
        results.deliver(top_motifs(source, limit=_rows(limit, out), **_typed(given)), output_format, out)


@motifs.command()
@click.argument("first")
@click.argument("second")
@options.db
@click.option(
    "--first-genre", "first_genres", multiple=True, help="Only this genre of FIRST. May be repeated."
)
@click.option("--second-genre", "second_genres", multiple=True, help="The same for SECOND.")
@_selection
@options.count_settings
@_limit
@_output
def compare(
    first: str, second: str, db: str, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Show the motifs that set two corpora apart.

    FIRST and SECOND each name a corpus, a .parquet table, or, with a slash, a folder from `motifs batch`.

    Example: verbmotif motifs compare train train --first-genre news --second-genre fiction
    """
    from verbmotif.api.exploring import compare_motifs, names_table
    from verbmotif.api.graph import Graph

    with nullcontext() if names_table(first) and names_table(second) else Graph(db) as graph:
        found = compare_motifs(graph, first, second, limit=_rows(limit, out), **_typed(given))
    results.deliver(found, output_format, out)


@motifs.command()
@click.argument("motif")
@options.db
@options.corpus
@options.count_settings
@options.genres
@click.option(
    "--limit", type=click.IntRange(0), help=f"So many; 0 is all.  [default: {_SHOWN} as a table, else all]"
)
@click.option("--show-cypher", is_flag=True, help="Print the query instead of running it.")
@_output
def find(
    motif: str,
    db: str,
    corpus: str | None,
    genres: tuple[str, ...],
    limit: int | None,
    show_cypher: bool,
    output_format: str,
    out: Path | None,
    **settings: Any,
) -> None:
    """Show each occurrence of a motif in its sentences.

    \b
    arrest.D < charge.D         the object of charge is linked to the object of arrest
    arrest[SD].D < *            a frame, and any verb in any role
    arrest|detain, charge       either lemma, then charge, linked or not
    arrest.D < *.D < convict.D  three verbs
    *, *, say: fan_in           a shape
    a, b, c: b.S>a.S c.D>b.S    exactly these links, as in the 3-way table

    Example: verbmotif motifs find 'arrest.D < charge.D'
    """
    import pyarrow as pa

    from verbmotif.api.graph import Graph
    from verbmotif.api.occurrences import Search, motif_cypher
    from verbmotif.loaders.table_files import write_table

    with Graph(db) as graph:
        if show_cypher:
            click.echo(printable(motif_cypher(graph, motif, corpus, genres=genres, **settings), keep="\n"))
            return
        search = Search(graph, motif, corpus, genres, CountSettings(**settings))
        if out:
            parts = (
                pa.Table.from_pandas(part, preserve_index=False) for part in search.frames(limit or None)
            )
            click.echo(f"{write_table(parts, out)} occurrences written to {out}")
        elif output_format == "table":
            _print_occurrences(search, _rows(limit, None))
        else:
            frames = map(results.with_none, search.frames(limit or None))
            rows = (row for frame in frames for row in frame.itertuples(index=False))
            print_rows(list(search.columns), rows, output_format)


@motifs.command()
@options.db
@options.corpus
@click.option("--order", type=click.IntRange(2, 3), default=2, help="Motifs of two verbs or of three.")
@click.option("--shapes", is_flag=True, help="Test the four shapes instead of single motifs.")
@click.option("--min-count", type=click.IntRange(1), default=3, help="Test no rarer motif.")
@_merge_frames
@click.option("--shuffles", type=click.IntRange(19), default=999, help="How often to shuffle the corpus.")
@click.option("--neighbourhood", type=click.IntRange(2), default=6, help="Shuffle within so many verbs.")
@click.option("--sample", type=click.IntRange(1), help="Use only so many documents, taken at random.")
@options.seed
@options.count_settings
@options.genres
@_limit
@_output
def significance(
    db: str, shapes: bool, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Test motifs or shapes against shuffles of entities among nearby ports of one role.

    p is uncorrected, q is the false discovery rate, and p_family the chance of any false discovery.

    Example: verbmotif motifs significance --merge-frames --skip-participants
    """
    from verbmotif.api.graph import Graph
    from verbmotif.api.significance import motif_significance, shape_significance

    of_motifs = {name: given.pop(name) for name in ("order", "min_count", "merge_frames")}
    with Graph(db) as graph:
        found = (
            shape_significance(graph, **given) if shapes else motif_significance(graph, **given, **of_motifs)
        )
    results.deliver(found[: _rows(limit, out)], output_format, out)
    if not shapes:
        click.echo(f"{(found['q'] <= 0.05).sum()} of {len(found)} tested motifs have q <= 0.05", err=True)


def _narrative_settings(command: Command) -> Command:
    for option in (
        options.genres,
        click.option("--particles", is_flag=True, help='Tell "give up" from "give".'),
        click.option("--skip-participants", is_flag=True, help="Leave out links between I, you and we."),
        click.option(
            "--predicted", is_flag=True, help="Count a model's edges instead of annotated entities."
        ),
        options.window,
        _table,
        options.corpus,
        options.db,
    ):
        command = option(command)
    return command


@motifs.command()
@click.argument("event")
@_narrative_settings
@click.option("--size", type=click.IntRange(1), default=8, help="The most events beside EVENT.")
@click.option("--min-count", type=click.IntRange(1), default=2, help="The fewest links of each with EVENT.")
@_output
def narrative(
    event: str, db: str, table: Path | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Show what typically happens to one entity before and after an event, which is a verb and a role.

    It counts with --relation entity, and a --table must have been counted so.

    Example: verbmotif motifs narrative arrest.D
    """
    from verbmotif.api.exploring import narrative_chain

    with _source(db, table) as source:
        chain = narrative_chain(source, event, **_typed(given))
    results.deliver(chain, output_format, out)
    if len(chain) == 1:
        click.echo("no other event goes with it often enough: lower --min-count, or load more", err=True)


@motifs.command()
@click.argument("verb")
@_narrative_settings
@click.option("--min-count", type=click.IntRange(1), default=10, help="Leave out verbs with fewer links.")
@_limit
@_output
def similar(
    verb: str,
    db: str,
    table: Path | None,
    limit: int | None,
    output_format: str,
    out: Path | None,
    **given: Any,
) -> None:
    """Show the verbs whose arguments take part in the same events as VERB's.

    It counts with --relation entity, and a --table must have been counted so.

    Example: verbmotif motifs similar arrest --min-count 5
    """
    from verbmotif.api.exploring import similar_verbs

    with _source(db, table) as source:
        found = similar_verbs(source, verb, limit=_rows(limit, out), **_typed(given))
    results.deliver(found, output_format, out)


@contextmanager
def _source(db: str, table: Path | None) -> Iterator["Source"]:
    from verbmotif.api.graph import Graph

    with nullcontext(table) if table else Graph(db) as source:
        yield source


def _typed(given: dict[str, Any]) -> dict[str, Any]:
    """Without the count settings that the user left alone, since a table has its own."""
    context = click.get_current_context()
    untouched = {
        field.name
        for field in fields(CountSettings)
        if context.get_parameter_source(field.name) == ParameterSource.DEFAULT
    }
    typed = {name: value for name, value in given.items() if name not in untouched}
    if typed.pop("predicted", False):
        typed["relation"] = "predicted"
    return typed


def _rows(limit: int | None, out: Path | None) -> int | None:
    if limit is None:
        return None if out else _SHOWN
    return limit or None


def _print_occurrences(search: "Search", limit: int | None) -> None:
    for concordance, verbs in search.occurrences(limit):
        signatures = ", ".join(map("{}[{}]".format, concordance.lemmas(verbs), concordance.frames(verbs)))
        heading = f"{concordance.document.doc_id}  {signatures}: {concordance.label(verbs) or 'not linked'}"
        click.secho(printable(heading), dim=True)
        for line in concordance.layout.passage(concordance.marks(verbs)):
            click.echo(f"  {results.marked_line(line)}")
        click.echo()
    found, documents = len(search.places), search.places["document"].nunique()
    rest = f"; the first {limit} are shown, and --limit 0 shows all" if limit and limit < found else ""
    click.echo(
        f"{found} occurrence{'s' * (found != 1)} in {documents} document{'s' * (documents != 1)}{rest}"
    )
