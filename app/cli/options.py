"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from verbmotif.loaders.reading import ReadOptions
from verbmotif.motifs.settings import GENRES, CountSettings
from verbmotif.motifs.showing import THREAD_LENGTHS, Selection
from verbmotif.support.settings import DEFAULT_CORPUS, DEFAULT_STORE, LARGEST, Setting, declared

Command = TypeVar("Command", bound=Callable[..., Any])

THREAD_LENGTH = click.IntRange(THREAD_LENGTHS[0], THREAD_LENGTHS[-1])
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
    default=DEFAULT_STORE,
    help="A Neo4j address (bolt://...) or the path of an embedded store.",
)
replace = click.option(
    "--replace",
    is_flag=True,
    help="Let a file replace the document of another input's file of the same name.",
)
corpus = click.option("--corpus", help="Which corpus. May be left out if the store has only one.")
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="How to print.",
)
seed = click.option("--seed", type=click.IntRange(0, LARGEST), default=0, help="Seeds all that is random.")
workers = click.option("--workers", type=click.IntRange(1), help="How many processes.  [default: all cores]")
order = click.option("--order", type=click.IntRange(2, 3), default=2, help="Motifs of two verbs or of three.")
sample = click.option("--sample", type=click.IntRange(1), help="Use only so many documents, taken at random.")
duplicates = click.option(
    "--drop-duplicates/--keep-duplicates",
    default=None,
    help="Count a story once, under however many ids it comes.  [default: drop copies of raw texts only]",
)
cast = click.option(
    "--cast", type=FILE, help="Correct who is who by this table from `entities --out`, which you have edited."
)
new_corpus = click.option("--corpus", default=DEFAULT_CORPUS, help="The name to load the documents under.")


def together(*flags: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda decorated, flag: flag(decorated), reversed(flags), command)


def option_of(own: Setting) -> Callable[[Command], Command]:
    """It passes None unless it is given, since a corpus or a table has its own settings."""
    shown = own.help + " May be repeated." * (own.is_repeated and own.separator != ",")
    default = own.flag if own.default is True else own.default
    shown += f"  [default: {own.unset and f'{own.unset}, else '}{default}]" * bool(own.default)
    details: dict[str, Any] = {"metavar": own.metavar, "multiple": own.is_repeated and own.separator != ","}
    if own.is_switch:
        details = {"is_flag": True}
    elif own.choices:
        details["type"] = click.Choice(own.choices, case_sensitive=False)
    elif own.least is not None:
        details["type"] = click.IntRange(own.least)
    elif own.bounds:
        ranged: Any = click.IntRange if isinstance(own.default, int) else click.FloatRange
        details["type"] = ranged(*own.bounds)
    return click.option(
        f"{own.flag}/{own.off}" if own.off else own.flag, own.name, default=None, help=shown, **details
    )


def settings(group: type, *names: str, as_keyword: str | None = None) -> Callable[[Command], Command]:
    """The flags of these settings of a dataclass, or of all. The command gets just those that are given."""
    chosen = [declared(group)[name] for name in names or declared(group)]

    def decorate(command: Any) -> Any:
        @wraps(command)
        def with_given(*arguments: Any, **keywords: Any) -> Any:
            given = {own.name: value for own in chosen if (value := keywords.pop(own.name)) not in (None, ())}
            return command(*arguments, **keywords, **({as_keyword: given} if as_keyword else given))

        return together(*map(option_of, chosen))(with_given)

    return decorate


genres: Callable[[Any], Any] = option_of(GENRES)
window: Callable[[Any], Any] = settings(CountSettings, "window")
chain_settings: Callable[[Any], Any] = settings(CountSettings, "chains", "min_probability")
min_count: Callable[[Any], Any] = settings(Selection, "min_count")
merge_frames: Callable[[Any], Any] = settings(Selection, "merge_frames")
count_settings: Callable[[Any], Any] = settings(CountSettings)
read_options: Callable[[Any], Any] = settings(ReadOptions, as_keyword="read")
