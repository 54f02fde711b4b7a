"""One verb: its sketch, and its uses in their sentences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from verbmotif.api.checks import check_whole_number
from verbmotif.api.graph import Graph, corpus_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.motifs.occurrences import chosen, counts_by
from verbmotif.motifs.browsing.sketch import SORTS, sketch
from verbmotif.motifs.browsing.uses import Uses, marked_text
from verbmotif.motifs.search.notation import parse_use
from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.motifs.statistics.association import check_limit, check_role
from verbmotif.support.errors import VerbmotifError

_COUNTED = {"verb": ("verb_a", "lemma_a"), "genre": ("genre", "genre"), "document": ("document", "document")}


@spelled_out
def verb_sketch(
    graph: Graph,
    verb: str,
    corpus: str | None = None,
    *,
    sort: str = "log-dice",
    limit: int | None = 10,
    genres: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """A verb's frames and, for each `role`, its fillers and the events that these have before and after.

    `part` is verb, frame, role, preposition, filler, before or after, and each role has up to `limit` rows of a part.
    Events go by "log-dice" or "count". `search` finds just the `count` of its row: with `find_motif` for an event,
    and else with `find_verb`.
    """
    check_limit(limit)
    if sort not in SORTS:
        raise VerbmotifError(f"--sort is {sort!r}, but must be one of {', '.join(SORTS)}")
    found, counted = chosen(graph, corpus, genres, CountSettings(**settings))
    return counted.noted_on(sketch(found, verb, counted, sort, limit))


@spelled_out
def find_verb(
    graph: Graph,
    verb: str,
    corpus: str | None = None,
    *,
    limit: int | None = None,
    genres: Sequence[str] = (),
    offset: int = 0,
    sample: int | None = None,
    seed: int = 0,
    documents: Sequence[str] = (),
    context: int = 0,
    tokens: bool = False,
    count_by: Sequence[str] = (),
    **settings: Unpack[CountKeywords],
) -> pd.DataFrame:
    """Like `find_motif`, for a single verb such as "arrest[SD]", "arrest{passive}" or "arrest.D=thief|man".

    With `count_by`, the rows are those of `count_occurrences` instead. `attrs` has the total `occurrences` and
    `documents`, and the `cypher` that finds them.
    """
    check_limit(limit)
    for name, number in {"offset": offset, "seed": seed, "context": context}.items():
        check_whole_number(f"--{name}", number, 0)
    if sample is not None:
        check_whole_number("--sample", sample, 1)
    if not set(count_by) <= _COUNTED.keys():
        raise VerbmotifError(f"--count-by is {count_by!r}, but takes a list of {', '.join(_COUNTED)}")
    pattern, words = parse_use(verb)
    asked = CountSettings(**settings)
    found, counted = chosen(
        graph, corpus, genres, replace(asked, where=[*asked.where, *pattern.where]), documents
    )
    for role in pattern.roles:
        check_role(role, found.port_set)
    uses = Uses(found, pattern.verbs[0], words, counted)
    places = uses.places()
    if count_by:
        named = (_COUNTED[kind] for kind in count_by)
        parts = [counts_by(name, places[column], places["document"]) for name, column in named]
        rows = pd.concat(parts, ignore_index=True)
    else:
        drawn = np.sort(np.random.default_rng(seed).permutation(len(places))[:sample])
        rows = places.iloc[drawn[offset:][:limit]].reset_index(drop=True)
        passages = list(uses.passages(rows, context))
        rows["marked"] = list(map(marked_text, passages))
        rows["text"] = [" ".join(token["text"] for token in passage) for passage in passages]
        if tokens:
            rows["tokens"] = pd.Series(passages, dtype=object)
    found.check_unchanged()
    cypher = uses.pasteable_query(len(corpus_of(graph, corpus)))
    rows.attrs = {"occurrences": len(places), "documents": places["document"].nunique(), "cypher": cypher}
    return counted.noted_on(rows)
