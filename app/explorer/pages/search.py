"""The concordance of a motif or of a single verb, and its counts by verb, genre and document."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

import pandas as pd

import verbmotif
from verbmotif.explorer.concordance import aligned_verbs, cells
from verbmotif.explorer.fields import OF_ONE_SEARCH
from verbmotif.explorer.motif_text import verb_spans, with_lemma
from verbmotif.explorer.visit import Visit
from verbmotif.motifs.showing import COUNTED_BY

_COUNTS_SHOWN = 30
_MOST_CONTEXT = 20
_WIDE = 20  # a window to suggest
_PARAMETER = re.compile(r"(\w+): ")


class Count(NamedTuple):
    value: str
    occurrences: int
    link: str | None


def show(visit: Visit) -> None:
    address, graph = visit.address, visit.graph
    if not (motif := address.text("q")):
        visit.shown["examples"] = _examples(visit)
        return
    verbs, searched, paging = len(verb_spans(motif)), _searched(visit), visit.paging()
    context = min(address.value("context", 1), _MOST_CONTEXT)
    page = {"offset": paging.offset, "limit": paging.size, "context": context, "tokens": True}
    if verbs == 1:
        counts = verbmotif.find_verb(graph, motif, count_by=COUNTED_BY, **searched)
    else:
        counts = verbmotif.count_occurrences(graph, motif, by=COUNTED_BY, **searched)
    total = counts.attrs["occurrences"]
    rows = _find(visit, **page).to_dict("records") if total else []
    visit.shown.update(
        total=total,
        listed=min(total, address.value("sample", total)),
        in_documents=counts.attrs["documents"],
        aligned=aligned_verbs(verbs),
        rows=[_line(row, verbs) for row in rows],
        titles=(titles := visit.titles([*(row["document"] for row in rows), *_most(counts, "document")])),
        counts=_counts(visit, counts, titles),
        could_widen=verbs > 1 and (searched.get("relation") != "entity" or searched.get("window", 0) < _WIDE),
        wide=_WIDE,
        command=visit.command(
            "motifs uses" if verbs == 1 else "motifs find", [motif], searched | _chosen(visit)
        ),
    )
    try:
        cypher = counts.attrs.get("cypher") or verbmotif.motif_cypher(graph, motif, **searched)
    except verbmotif.VerbmotifError as error:
        visit.shown.update(cypher=None, no_cypher=str(error))
    else:
        visit.shown.update(_in_console(visit, cypher))


def table(visit: Visit) -> pd.DataFrame:
    return _find(visit)


def _searched(visit: Visit) -> dict[str, Any]:
    settings, own = visit.settings(), visit.address.keywords(["document", *OF_ONE_SEARCH])
    where = [*settings.get("where", ()), *own.get("where", ())]
    return settings | own | ({"where": where} if where else {})


def _chosen(visit: Visit) -> dict[str, Any]:
    return visit.address.keywords(["sample", "seed", "context"])


def _find(visit: Visit, **page: Any) -> pd.DataFrame:
    motif = visit.address.text("q")
    find = verbmotif.find_verb if len(verb_spans(motif)) == 1 else verbmotif.find_motif
    return find(visit.graph, motif, **(_searched(visit) | _chosen(visit) | page))


def _line(row: dict[str, Any], verbs: int) -> dict[str, Any]:
    letters = [name[-1] for name in row if name.startswith("idx_")]
    links, probabilities = row.get("links", "").split(), row.get("probabilities", "").split()
    return row | {
        "cells": cells(row["tokens"], verbs),
        "verbs": [(letter, row[f"lemma_{letter}"], row[f"frame_{letter}"]) for letter in letters],
        "at": [row[f"idx_{letter}"] for letter in letters],
        "links": list(zip(links, probabilities or [""] * len(links), strict=True)),
        "probability": row["probability"] if pd.notna(row.get("probability")) else None,
    }


def _most(counts: pd.DataFrame, by: str) -> pd.Series:
    return counts["value"][counts["by"] == by].head(_COUNTS_SHOWN)


def _counts(visit: Visit, counts: pd.DataFrame, titles: dict[str, str]) -> list[tuple[str, int, list[Count]]]:
    """For each kind: its name, how many values it has, and the most frequent, each with the search for just it."""
    address, found = visit.address, []
    for by, own in counts.groupby("by", sort=False):
        values = []
        for value, occurrences in own[["value", "occurrences"]].head(_COUNTS_SHOWN).itertuples(index=False):
            if by.startswith("verb_"):
                change = {"q": with_lemma(address.text("q"), ord(by[-1]) - ord("a"), value)}
            else:
                change = {by: value}
            # A count is of all occurrences, so it opens no sample of them.
            link = address.link(sample=None, seed=None, **change) if value else None
            values.append(Count(titles[value] if by == "document" else value, occurrences, link))
        if len(own) > 1 or by == "document" or (by == "genre" and values[0].value):
            found.append((by.replace("_", " "), len(own), values))
    return found


def _in_console(visit: Visit, cypher: str) -> dict[str, str]:
    """The query, and the console's address for it with the parameters of its first line."""
    comment, _, query = cypher.partition("\n")
    values, place = {}, 0
    while found := _PARAMETER.search(comment, place):
        values[found[1]], place = json.JSONDecoder().raw_decode(comment, found.end())
    return {"cypher": cypher, "console": visit.address.in_console(query, values)}


def _examples(visit: Visit) -> list[tuple[str, str]]:
    """With a verb that this corpus has."""
    frequent = []
    # A corpus without chains gets its examples too, and the search then says what it lacks.
    with suppress(verbmotif.VerbmotifError):
        frequent = verbmotif.list_verbs(visit.graph, limit=40, **visit.settings())["verb"].tolist()
    verbs = [verb for verb in frequent if verb and verb.isalpha() and verb not in ("be", "have", "do")]
    one, other = [*verbs, "say", "go"][:2]
    return [
        (f"{one}.S < *", f"What the subject of “{one}” does or undergoes next"),
        (f"* < {one}.S", "What happened to it just before"),
        ("*.D < *.S", "An object that becomes a subject"),
        (f"{one}|{other} < *[SD]", "Either verb, linked to a verb with a subject and an object"),
        (f"{one}, {other}", "Two verbs within the window, linked or not"),
        (
            "*{passive}.D(person) < *{negated}",
            "Conditions on a verb in braces, and on its port in parentheses",
        ),
        *[("*.S < *.P(to|for)", "A subject that comes back after a preposition")] * visit.extended,
        (f"{one}.S < *.S < *.S", "Three verbs"),
        ("*, *, *: triangle", "Three verbs in a shape: chain, fan_in, fan_out or triangle"),
        (f"{one}.S < * < * < *", "A thread: four events of one entity"),
        (f"{one}.S=he|she", "A single verb, and the words that fill its role"),
    ]
