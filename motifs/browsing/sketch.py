"""A verb's sketch: its frames, who fills each role, and what happens to them before and after."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document import ROLES
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.browsing.excerpts import fillers, read_words, run, with_names
from verbmotif.motifs.cache.corpora import documents_key, shelf_of
from verbmotif.motifs.counting.filters import verb_conditions
from verbmotif.motifs.search.names import warn_of_absent_verbs
from verbmotif.motifs.search.notation import is_preposition, write_motif, write_verb
from verbmotif.motifs.settings import CountSettings

SORTS = ("log-dice", "count")

_COLUMNS = {
    "role": "str",
    "part": "str",
    "item": "str",
    "item_role": "str",
    "count": "int64",
    "log_dice": "float64",
    "search": "str",
}
_PAIR = ["lemma_a", "role_a", "lemma_b", "role_b"]
_LINKS = pa.schema(dict.fromkeys(_PAIR, pa.string()) | {"links": pa.int64()})
_SIGNATURES = pa.schema({"signature": pa.string(), "verbs": pa.int64()})


def sketch(corpus: Corpus, verb: str, settings: CountSettings, sort: str, limit: int | None) -> pd.DataFrame:
    """The rows of `verb_sketch`."""
    conditions = [with_names("a.lemma = $verb", settings), *verb_conditions("a", settings)]
    words = read_words(corpus, settings, conditions, verb=verb)
    rows: list[tuple[Any, ...]] = []
    if words.empty:
        warn_of_absent_verbs(corpus, [verb], settings)
    else:
        rows += _uses(words, verb, limit)
        rows += _events(corpus, verb, settings, sort, limit)
    corpus.check_unchanged()
    rows.sort(key=lambda row: ROLES.index(row[0]) if row[0] else -1)
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _uses(words: pd.DataFrame, verb: str, limit: int | None) -> Iterator[tuple[Any, ...]]:
    """Each counts verbs, so two ports of a verb that are alike count once."""

    def counted(rows: pd.DataFrame, column: str) -> list[tuple[str, int]]:
        counts = rows.drop_duplicates(["document", "verb", column]).groupby(column).size()
        return sorted(counts.items(), key=lambda found: (-found[1], found[0]))

    frames = counted(words, "frame")
    yield "", "verb", verb, "", sum(count for _, count in frames), None, write_verb(verb)
    for frame, count in frames:
        yield "", "frame", frame, "", count, None, write_verb(verb, frame)
    ports = words[words["port"] >= 0].assign(filler=fillers)
    for role, count in counted(ports, "role"):
        event, own = write_verb(verb, role=role), ports[ports["role"] == role]
        yield role, "role", role, "", count, None, event
        for word, count in [found for found in counted(own, "preposition") if is_preposition(found[0])][
            :limit
        ]:
            yield role, "preposition", word, "", count, None, f"{event}({word})"
        for word, count in counted(own[own["filler"] != ""], "filler")[:limit]:
            yield role, "filler", word, "", count, None, f"{event}={write_verb(word)}"


def _events(
    corpus: Corpus, verb: str, settings: CountSettings, sort: str, limit: int | None
) -> Iterator[tuple[Any, ...]]:
    sizes = _event_sizes(corpus, settings)
    for part, own, other in ("before", "b", "a"), ("after", "a", "b"):
        links = _links(corpus, verb, own, settings)
        uses = sum(
            sizes.reindex(pd.MultiIndex.from_frame(links[_PAIR[at : at + 2]])).to_numpy() for at in (0, 2)
        )
        # Rychlý's measure, as in word sketches. A single link says too little to outrank any that recurs.
        links["log_dice"], links["recurs"] = 14 + np.log2(2 * links["links"] / uses), links["links"] > 1
        best = ["recurs", "log_dice"] if sort == "log-dice" else ["links", "log_dice"]
        ranked = links.sort_values([*best, *_PAIR], ascending=[False] * 2 + [True] * 4)
        for row in ranked.groupby(f"role_{own}").head(limit or len(ranked)).to_dict("records"):
            motif = write_motif([row["lemma_a"], row["lemma_b"]], [None, None], row["role_a"] + row["role_b"])
            item = row[f"lemma_{other}"], row[f"role_{other}"]
            yield row[f"role_{own}"], part, *item, row["links"], row["log_dice"], motif


def _links(corpus: Corpus, verb: str, letter: str, settings: CountSettings) -> pd.DataFrame:
    """Those in which the verb is `a` or `b`. Both engines are far quicker if the pattern starts from it."""
    query = corpus.store.read_query("browsing/links").replace("VERB]->(a:", f"VERB]->({letter}:")
    query = with_names(query.replace("a.lemma = $verb", f"{letter}.lemma = $verb"), settings)
    conditions = ["= $verb", *verb_conditions("a", settings), *verb_conditions("b", settings)]
    query = query.replace("= $verb", " AND ".join(conditions))
    found = run(corpus, query, _LINKS, settings, verb=verb).to_pandas()
    return found.groupby(_PAIR, as_index=False)["links"].sum()


def _event_sizes(corpus: Corpus, settings: CountSettings) -> pd.Series:
    """How many verbs of each lemma have each role. That reads all verbs, so it is kept for the next sketch."""

    def count(path: Path) -> None:
        found = run(corpus, corpus.store.read_query("browsing/signatures"), _SIGNATURES, settings).to_pylist()
        sizes = Counter[tuple[str, str]]()
        for row in found:
            lemma, dot, frame = (row["signature"] or "").rpartition(".")
            sizes.update({(lemma, role): row["verbs"] for role in frame if dot})
        rows = [(*event, verbs) for event, verbs in sizes.items()]
        pd.DataFrame(rows, columns=["lemma", "role", "verbs"]).to_feather(path)

    with shelf_of(corpus) as shelf:
        kept = pd.read_feather(shelf.file("events", (documents_key(corpus), settings), count))
    return kept.set_index(["lemma", "role"])["verbs"]
