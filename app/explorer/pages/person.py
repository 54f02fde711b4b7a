"""One person: what they do and undergo, with whom, and their events in order."""

import re
from itertools import groupby
from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.fields import SETTINGS as ALL_SETTINGS
from verbmotif.explorer.pages.people import SETTINGS
from verbmotif.explorer.visit import Visit
from verbmotif.support.cells import equals, with_none

_EVENTS, _LISTED = 100, 10
_WORD = re.compile(r"\w+(?:-\w+)*")

Row = dict[str, Any]


def show(visit: Visit) -> None:
    profile, paging = _profile(visit), visit.paging(_EVENTS)
    rows, typical = paging.of(with_none(profile.events)), profile.typical
    # The search for a count has just the settings that the count was made with.
    unused = dict.fromkeys(ALL_SETTINGS.keys() - {"corpus", *SETTINGS})
    search = {"this-where": equals("entity.person", profile.person)}
    places = profile.events.reset_index().groupby("document", sort=False)["index"].agg(["size", "first"])
    documents = [
        (name, size, first // _EVENTS + 1)
        for name, size, first in places.nlargest(_LISTED, "size").itertuples()
    ]
    visit.shown.update(
        profile=profile,
        rows=rows,
        total=len(profile.events),
        timeline=[(name, _sentences(list(own))) for name, own in groupby(rows, lambda row: row["document"])],
        documents=documents,
        titles=visit.titles([*(row["document"] for row in rows), *(name for name, *_ in documents)]),
        does=typical[typical["role"] == "S"][:_LISTED].to_dict("records"),
        undergoes=typical[typical["role"] != "S"][:_LISTED].to_dict("records"),
        narrowed=unused | search | {"this-modality": typical.attrs["modality"]},
        company=profile.company[:_LISTED].to_dict("records"),
        command=visit.command("entities", [visit.address.text("name")], _keywords(visit)),
    )


def table(visit: Visit) -> pd.DataFrame:
    return _profile(visit).events


def _keywords(visit: Visit) -> dict[str, Any]:
    return {"corpus": visit.corpus} | visit.address.keywords(SETTINGS)


def _profile(visit: Visit) -> verbmotif.Profile:
    return verbmotif.entity_profile(visit.graph, visit.address.text("name"), **_keywords(visit))


def _sentences(events: list[Row]) -> list[tuple[list[Row], list[tuple[str, str]]]]:
    """The events of each sentence, and its text in parts, each with "verb", "person" or ""."""
    found = []
    for (sentence, start), group in groupby(events, lambda row: (row["sentence"], row["sentence_start"])):
        own, parts, place = list(group), [], 0
        kinds = {
            row[column]: kind for column, kind in (("start", "person"), ("verb_start", "verb")) for row in own
        }
        for offset in sorted(kinds.keys() - {None}) if start is not None else ():
            if offset - start >= place and (word := _WORD.match(sentence, offset - start)):
                parts += [(sentence[place : word.start()], ""), (word[0], kinds[offset])]
                place = word.end()
        found.append((own, [*parts, (sentence[place:], "")]))
    return found
