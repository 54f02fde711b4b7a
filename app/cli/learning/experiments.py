"""The command that reruns the two papers' experiments."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main, printable
from verbmotif.cli.output import print_frame, print_rows
from verbmotif.learning.experiments.settings import SPLITS


@main.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.db
@options.corpus
@click.option("--test-corpus", help="The corpus to score on. Without it, half of --corpus is held out.")
@click.option(
    "--other-corpus",
    help="A corpus with another system's output on the test documents, under their names.  [default: our sieve]",
)
@click.option(
    "--split",
    type=click.Choice(SPLITS),
    default="document",
    help="What is held out without --test-corpus. The thesis holds out source ports, so its halves share documents.",
)
@click.option("--quick", is_flag=True, help="Shorter sweeps, and about 5,000 verbs on each side at most.")
@click.option("--trees", type=click.IntRange(1), default=100, help="Of the ranker, where one is needed.")
@click.option("--features-per-split", type=click.IntRange(1), default=100, help="Of that ranker.")
@options.window
@options.sample
@options.seed
@click.option("--out", type=options.FOLDER, default="experiments", help="Gets a folder for each experiment.")
@options.output_format
def experiment(
    names: tuple[str, ...], db: str, corpus: str | None, out: Path, output_format: str, **settings: Any
) -> None:
    """Rerun experiments of Arnold (2014) and Kwak & Aoyama (2008).

    Each writes tables as CSV, a plot, and a record of its seed, settings and data. Finished runs are not
    repeated. One experiment prints its main table, and several print a list. NAME is all, or:

    \b
    distances        edges by distance (Arnold's figure 3.2)
    arff             the training and test pairs, for Weka
    tree             one tree, with fewer negative pairs (table 4.2)
    forest-trees     more trees (4.3)
    forest-features  more features a split (4.4)
    forest-both      more of both (4.5)
    baselines        the forests 10/13 and 100/1000 beside simple rules
    training-share   less training data
    ranking          classifier against ranker (4.6)
    thresholds       the ranker's least score (4.7)
    importance       level-weighted scores and permutation importance (4.8)
    combination      a ranker added to another system (4.9)
    motifs           the motif probability alone (4.10, 4.11)
    sieve            the ranker at each level of a sieve
    soon-ports       Kwak & Aoyama's tree and rules over pairs of ports
    soon-mentions    the same over all pairs of mentions (their tables 1, 2)

    The scores are those of `verbmotif evaluate --help`, with links from a score of 0.3. A forest 10/13 has 10 trees
    and tries 13 features a split. The F1 of ten trees can move by several points with --seed. All take basic
    arguments, so a corpus with propagated ones is read again from its files. soon-mentions needs `load --mentions`,
    and both soon experiments read gold entity types. There a pair of mentions is positive if they corefer, and a
    pair of ports only if a link joins them.

    Example: verbmotif experiment all --corpus train --test-corpus dev --quick
    """
    with verbmotif.Graph(db) as graph:
        results = list(verbmotif.experiment(graph, names, out, corpus, **settings).values())
    if len(results) == 1:
        print_frame(next(iter(results[0].tables.values())), output_format)
    else:
        rows = [(one.name, one.status, " ".join(path.name for path in one.files)) for one in results]
        print_rows(["experiment", "status", "files"], rows, output_format)
    for result in results:
        if result.status != "skipped":
            for note in result.notes:
                click.echo(f"{result.name}: {printable(note)}", err=True)
    click.echo(f"results are in {printable(str(out))}", err=True)
