"""A passage of a document with its chains, and one entity's events."""

import re
from collections import Counter
from typing import Any

import pandas as pd

import verbmotif
from verbmotif.explorer.visit import Visit
from verbmotif.support.cells import with_none

_VERBS = 150
# So many verbs stand before an example.
_LEAD = 20
_EVENTS = 200

_VERDICTS = {name: meaning for name, meaning in verbmotif.Passage.MEANINGS.items() if name != "predicted"}
_BLANK_LINE = re.compile(r"\n\s*\n")

Row = dict[str, Any]


def show(visit: Visit) -> None:
    address, keywords = visit.address, _keywords(visit)
    name, at = address.text("name"), address.value("at", [])
    start = address.value("start", max(0, min(at, default=0) - _LEAD))
    passage = verbmotif.read_passage(visit.graph, name, start=start, limit=_VERBS, **keywords)
    mentions, events = {row["port"]: row for row in _rows(passage.mentions)}, _rows(passage.events)
    first = (
        max(0, sum(event["verb"] < start for event in events) - _EVENTS // 4) if len(events) > _EVENTS else 0
    )
    chosen = next((event for event in events if event["port"] == keywords.get("entity")), {})
    here_too = Counter(row["verdict"] for row in mentions.values())
    visit.shown.update(
        passage=passage,
        step=_VERBS,
        at=at,
        here=next(
            (n for n, line in enumerate(passage.lines) if any(t.get("verb") in at for t in line)), None
        ),
        mentions=mentions,
        numbers=_numbers(passage, list(mentions.values())),
        entities=_rows(passage.entities),
        chosen=chosen,
        events=events[first : first + _EVENTS],
        first_event=first,
        all_events=len(events),
        verdicts={
            name: (meaning, here_too[name], passage.verdicts.get(name, 0))
            for name, meaning in _VERDICTS.items()
        },
        paragraphs=_paragraphs(passage.lines),
        about=with_none(verbmotif.list_documents(visit.graph, visit.corpus, documents=[name])).iloc[0][
            "title":
        ],
        command=visit.command("events", [name], keywords),
    )


def table(visit: Visit) -> pd.DataFrame:
    return verbmotif.events(visit.graph, visit.address.text("name"), **_keywords(visit))


def _keywords(visit: Visit) -> dict[str, Any]:
    return {"corpus": visit.corpus} | visit.address.keywords(
        ["entity", "chains", "min-probability", "window"]
    )


def _rows(frame: pd.DataFrame) -> list[Row]:
    return list(with_none(frame).to_dict("records"))


def _paragraphs(lines: list[list[Row]]) -> list[list[int]]:
    """The places of their sentences. Without the source text, each is a paragraph."""
    # Where lines are wrapped, only a blank one ends a paragraph.
    is_wrapped = any(token.get("before", "").count("\n") == 1 for line in lines for token in line[1:])
    paragraphs: list[list[int]] = []
    for place, line in enumerate(lines):
        before = line[0].get("before", "\n\n") if line else "\n\n"
        if not paragraphs or (_BLANK_LINE.search(before) if is_wrapped else "\n" in before):
            paragraphs.append([])
        paragraphs[-1].append(place)
    return paragraphs


def _numbers(passage: verbmotif.Passage, mentions: list[Row]) -> dict[str, dict[int, int]]:
    """A small number for each entity of each layer. Where two layers mostly agree on one, it has the same in both."""
    own = {entity: number for number, entity in enumerate(passage.entities["entity"], 1)}
    numbers = {str(passage.chains): own}
    for layer in set(passage.layers) - numbers.keys():
        shared = Counter((row[layer], row[str(passage.chains)]) for row in mentions if row[layer] is not None)
        free, other = dict(own), dict[int, int]()
        for (entity, match), _ in shared.most_common():
            if entity not in other and match in free:
                other[entity] = free.pop(match)
        rest = dict.fromkeys(entity for entity, _ in shared if entity not in other)
        numbers[layer] = other | {entity: number for number, entity in enumerate(rest, len(own) + 1)}
    return numbers
