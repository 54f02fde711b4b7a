"""The command that lists people and things, or shows the profile of one."""

from pathlib import Path
from typing import Any

import click

import verbmotif
from verbmotif.cli import options, results
from verbmotif.cli.groups import main, printable
from verbmotif.cli.output import print_frame, print_json
from verbmotif.cli.sources import source
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.cells import with_none
from verbmotif.support.wording import counted

_IN_ORDER = ["document", "verb", "role", "modality", "sentence"]


@main.command()
@click.argument("name", required=False)
@source
@options.genres
@options.settings(CountSettings, "where", "chains", "modality")
@results.hit_limit
@results.output
def entities(
    name: str | None, source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any
) -> None:
    """List the people and things, or show what NAME does and undergoes, and with whom.

    The list in a file is a cast list: correct its names, genders and persons, and give it to `run --cast`.
    As CSV or in a file, a profile is its events.

    \b
    entity   its id, as in `verbmotif events`
    aliases  its other names
    main     whether it is its document's most frequent argument
    person   what joins a person's documents: a full name, or else the id
    events   how often it is an argument
    found    what verbmotif found, by which a cast list tells your edits

    NAME is a name, an alias or an id. What is typical sets the count of each actual event against that expected of any
    person, by log-likelihood. This ranks, and is no test. "With whom" has the people who are an argument of the same
    verb.

    Example: verbmotif entities --where entity_type=person --out cast.csv
    """
    printed = output_format == "table" and not out
    limit = results.limit_of(limit, output_format, out)
    if name is None:
        if "modality" in given:
            raise click.UsageError("--modality is for a profile: give a NAME")
        if out:
            click.echo(f"{verbmotif.write_entities(source, out, limit=limit, **given)} rows written to {out}")
            return
        found = verbmotif.entities(source, limit=limit, **given)
        if printed:
            found = found.drop(columns=["document", "found", "aliases"])
        results.deliver(found, output_format, out)
        return
    profile = verbmotif.entity_profile(source, name, **given)
    if printed:
        _print_profile(profile, limit)
    elif output_format == "json" and not out:
        parts = vars(profile).items()
        print_json(
            {
                key: with_none(own[:limit]).to_dict("records") if hasattr(own, "columns") else own
                for key, own in parts
            }
        )
    else:
        results.deliver(profile.events[:limit], output_format, out)


@main.command()
@source
@click.option("--containing", default="", help="Only people with these words in a name.")
@options.genres
@options.settings(CountSettings, "where", "chains")
@results.hit_limit
@results.output
def people(source: Any, limit: int | None, output_format: str, out: Path | None, **given: Any) -> None:
    """List the people, each once for all documents.

    Only a full name or a cast list joins documents. `main_in` counts those in which the person is the main entity.

    Example: verbmotif people --where gender=female
    """
    printed = output_format == "table" and not out
    found = verbmotif.list_people(source, **given)[: results.limit_of(limit, output_format, out)]
    results.deliver(found.drop(columns=["aliases", "entity_type"] * printed), output_format, out)


def _print_profile(profile: "verbmotif.Profile", limit: int | None) -> None:
    events, documents = len(profile.events), profile.entities["document"].nunique()
    about = [
        profile.gender,
        profile.entity_type,
        f"{counted(events, 'event')} in {counted(documents, 'document')}",
    ]
    click.secho(printable(f"{profile.name}: {', '.join(filter(None, about))}"), bold=True)
    if profile.aliases:
        click.echo(printable(f"also called {', '.join(profile.aliases[:limit])}"))
    sentences = profile.events["sentence"].str.replace(r"\s+", " ", regex=True)
    parts = {
        "Most typical, against anybody": profile.typical.drop(columns=["verb", "role"]),
        "With whom": profile.company,
        "In order": profile.events.assign(sentence=sentences)[_IN_ORDER],
    }
    for heading, rows in parts.items():
        if len(rows):
            shown = (
                f" (the first {limit} of {len(rows):,}; --limit 0 shows all)"
                if limit and len(rows) > limit
                else ""
            )
            click.secho(f"\n{heading}{shown}", bold=True)
            print_frame(with_none(rows[:limit]))
