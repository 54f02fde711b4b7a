"""The command that tests motifs against a null model."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import motifs
from verbmotif.cli.sources import source
from verbmotif.motifs.showing import FEWEST_SHUFFLES, FINDING, NEIGHBOURHOOD, SHUFFLES


@motifs.command()
@source
@options.order
@click.option("--shapes", is_flag=True, help="Test the four shapes instead of single motifs.")
@click.option("--min-count", type=click.IntRange(1), default=3, help="Test no rarer motif.")
@options.merge_frames
@click.option(
    "--shuffles",
    type=click.IntRange(FEWEST_SHUFFLES),
    default=SHUFFLES,
    help="How often to shuffle the corpus.",
)
@click.option(
    "--neighbourhood", type=click.IntRange(2), default=NEIGHBOURHOOD, help="Shuffle within so many verbs."
)
@options.sample
@options.seed
@options.count_settings
@options.genres
@results.limit
@results.output
def significance(
    source: Any, shapes: bool, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """Test motifs or shapes against shuffles of entities among nearby ports of one role.

    The null model cuts each document into stretches of --neighbourhood verbs. Within a stretch, the ports of one role
    swap entities at random, and the links are made anew. Verbs and frames stay, and so does each entity's number of
    mentions in each role. The versions are the corpus and its shuffles.

    \b
    expected, z  the shuffles' mean count, and the count's distance from it
                 in standard deviations; z is empty if they never differ
    score        z over all versions, with 1 added to the variance so that
                 rare motifs do not lead; the rows are sorted by it
    p            the share of versions with at least this count; it is not
                 corrected, and at least 1 / (shuffles + 1)
    q            the false discovery rate of the list down to this row
    p_family     the share of versions in which any motif has such a score,
                 which is the chance of even one false discovery

    Counts are scaled by each version's total for the same frames and links. So a significant motif says that its verbs
    matter, which with --merge-frames includes their liking for a frame. --shapes tests plain totals on both sides, and
    says nothing about verbs.

    Take a q near 0.05 as borderline, since a shuffle keeps the closeness of mentions only roughly. The test cannot tell
    a habit of the language from that of one document, so read the sentences. For a large corpus, raise --min-count or
    give --sample.

    Example: verbmotif motifs significance --merge-frames --skip-participants
    """
    of_motifs = {name: given.pop(name) for name in ("order", "min_count", "merge_frames") if name in given}
    for name in ("min_count", "merge_frames"):
        if shapes and click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--shapes counts all triples: leave out --{name.replace('_', '-')}")
    found = (
        verbmotif.shape_significance(source, **given)
        if shapes
        else verbmotif.motif_significance(source, **given, **of_motifs)
    )
    results.deliver(found[: results.rows(limit, out)], output_format, out)
    if not shapes:
        click.echo(
            f"{(found['q'] <= FINDING).sum()} of {len(found)} tested motifs have q <= {FINDING}", err=True
        )
