"""Commands that make motif tables."""

from pathlib import Path
from typing import Any

import click

from verbmotif.cli import options
from verbmotif.cli.groups import motifs


@motifs.command()
@options.db
@options.corpus
@click.option("--order", type=click.IntRange(2, 3), default=2, help="Motifs of two verbs or of three.")
@options.count_settings
@options.genres
@options.min_count
@click.option("--out", type=options.FILE, required=True, help="A .parquet, .csv or .tsv file.")
def count(db: str, corpus: str | None, out: Path, **settings: Any) -> None:
    """Count the motifs of a corpus in the graph, by Cypher.

    Example: verbmotif motifs count --corpus train --order 3 --out motifs3.csv
    """
    from verbmotif.api.graph import Graph
    from verbmotif.api.motifs import write_motifs

    with Graph(db) as graph:
        click.echo(f"{write_motifs(graph, out, corpus, **settings)} motifs written to {out}")
