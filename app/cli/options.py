"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from verbmotif.graph.lexicon import ANIMACIES, ENTITY_TYPES
from verbmotif.motifs.settings import CHAINS, DEFAULT_WINDOW, MAX_WINDOW, RELATIONS, VOICES

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)  # a file to write, which `groups` guards
FOLDER = click.Path(file_okay=False, path_type=Path)

inputs = click.argument(
    "inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
db = click.option(
    "--db",
    envvar="VERBMOTIF_DB",
    show_envvar=True,
    default="verbmotif.db",
    help="A Neo4j address (bolt://...) or the path of an embedded store.",
)
corpus = click.option("--corpus", help="Which corpus. May be left out if the store has only one.")
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="How to print.",
)
window = click.option(
    "--window", type=click.IntRange(1, MAX_WINDOW), default=DEFAULT_WINDOW, help="The longest link, in verbs."
)
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seeds all that is random.")
workers = click.option("--workers", type=click.IntRange(1), help="How many processes.  [default: all cores]")
genres = click.option(
    "--genre", "genres", multiple=True, help="Only documents of this genre. May be repeated."
)
order = click.option("--order", type=click.IntRange(2, 3), default=2, help="Motifs of two verbs or of three.")
sample = click.option("--sample", type=click.IntRange(1), help="Use only so many documents, taken at random.")
new_corpus = click.option("--corpus", default="default", help="The name to load the documents under.")
merge_frames = click.option("--merge-frames", is_flag=True, help="Sum over the frames of each verb.")
min_count = click.option("--min-count", type=click.IntRange(1), default=1, help="Leave out rarer motifs.")


def together(*flags: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda decorated, flag: flag(decorated), reversed(flags), command)


chain_settings = together(
    click.option(
        "--chains",
        type=click.Choice(CHAINS),
        help="The annotation's chains or a model's.  [default: gold if any document is annotated]",
    ),
    click.option(
        "--min-probability",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="Drop predicted edges that are less likely than this.",
    ),
)
link_settings = together(
    chain_settings,
    click.option("--skip-participants", is_flag=True, help="Leave out links between I, you and we."),
    click.option("--particles", is_flag=True, help='Tell "give up" from "give", and "be ill" from "be".'),
    click.option(
        "--prepositions", is_flag=True, help='Tell "look for" from "look at". Needs extended ports.'
    ),
    click.option("--negated/--not-negated", default=None, help="Only verbs that are negated, or are not."),
    click.option("--voice", type=click.Choice(VOICES), help="Only verbs in this voice."),
    click.option("--skip-verbs", metavar="WORDS", help="Leave out these lemmas: be,have,say or @FILE."),
    click.option(
        "--skip-light", is_flag=True, help='Leave out uses like "going to", "take place" and "you know".'
    ),
    click.option(
        "--entity-type",
        "entity_types",
        type=click.Choice(ENTITY_TYPES, case_sensitive=False),
        multiple=True,
        help="Only links with a port of this type. May be repeated.",
    ),
    click.option("--animacy", type=click.Choice(ANIMACIES), help="Only links with such a port."),
    click.option(
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Only documents with such a column: 'year>=1990', 'year=1990..1999'. May be repeated.",
    ),
)
_relation = click.option(
    "--relation",
    type=click.Choice(RELATIONS),
    default="coref",
    help="What links ports: an edge, or being of one entity. predicted is coref with --chains predicted.",
)
# The fields of `CountSettings`.
count_settings = together(window, _relation, link_settings)
