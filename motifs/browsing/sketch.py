"""A verb's sketch: its frames, who fills each role, and what happens to them before and after."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.tables import keys
from verbmotif.motifs.counting import kernel
from verbmotif.motifs.counting.filters import verb_names
from verbmotif.motifs.counting.skeletons import Skeletons, skeletons_of
from verbmotif.motifs.search.matching import fitting_verbs, match
from verbmotif.motifs.search.names import signature_counts, warn_of_absent_verbs
from verbmotif.motifs.search.notation import Pattern, VerbPattern, is_preposition, write_motif, write_verb
from verbmotif.motifs.search.places import with_verbs
from verbmotif.motifs.settings import CountSettings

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


def sketch(
    documents: DocumentSet, verb: str, settings: CountSettings, sort: str, limit: int | None
) -> pd.DataFrame:
    """The rows of `verb_sketch`."""
    asked = verb, settings, sort, limit
    if not len(
        found := documents.kept_frame("sketch", partial(_sketch, documents, *asked), *asked, for_text=True)
    ):
        warn_of_absent_verbs(documents, [verb], settings)
    return found


def _sketch(
    documents: DocumentSet, verb: str, settings: CountSettings, sort: str, limit: int | None
) -> pd.DataFrame:
    parts = [
        _read(documents, part, verb, settings) for part in skeletons_of(with_verbs(documents, [[verb]])[0])
    ]
    rows: list[tuple[Any, ...]] = []
    if any(len(frames) for frames, _, _ in parts):
        frames, ports, links = (pd.concat(own, ignore_index=True) for own in zip(*parts, strict=True))
        rows += _uses(frames, ports, verb, limit)
        rows += _events(links, _event_sizes(documents, settings), verb, sort, limit)
    rows.sort(key=lambda row: ROLES.index(row[0]) if row[0] else -1)
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _read(
    documents: DocumentSet, part: Skeletons, verb: str, settings: CountSettings
) -> tuple[pd.DataFrame, ...]:
    """A row for each use of the verb, for each of their ports, and for each two verbs and roles that a link joins."""
    flat = part.flat(settings)
    frames = part.verbs.take(match(part, flat, Pattern((VerbPattern((verb,)),)), settings)[:, 0])
    is_own = (fitting_verbs(part, VerbPattern((verb,)), settings) & ~flat.skipped)[flat.verb]
    ports = part.ports.filter(is_own & ~flat.unfit)
    heads = documents.look_up("Port", ["lemma", "tok"], keys(ports).to_numpy())
    words = {"role": ports["gramFct"], "preposition": ports["preposition"]}
    words["filler"] = pc.coalesce(heads["lemma"], heads["tok"])
    ends = kernel.link_ends(flat, settings)
    later, earlier = ends[:, is_own[ends].any(axis=0)]
    found = np.unique(
        np.column_stack([flat.verb[earlier], flat.role[earlier], flat.verb[later], flat.role[later]]), axis=0
    )
    names, roles = verb_names(part.verbs, settings), pa.array(list(ROLES))
    links = [values.take(column) for values, column in zip((names, roles) * 2, found.T, strict=True)]
    return (
        pa.table({"verb": keys(frames), "frame": frames["frame"].fill_null("")}).to_pandas(),
        pa.table(
            {"verb": keys(ports, "verb")} | {name: own.fill_null("") for name, own in words.items()}
        ).to_pandas(),
        pa.table(links, names=_PAIR).to_pandas(),
    )


def _uses(uses: pd.DataFrame, ports: pd.DataFrame, verb: str, limit: int | None) -> Iterator[tuple[Any, ...]]:
    """Each counts verbs, so two ports of a verb that are alike count once."""

    def counted(rows: pd.DataFrame, column: str) -> list[tuple[str, int]]:
        counts = rows.drop_duplicates(["verb", column]).groupby(column).size()
        return sorted(counts.items(), key=lambda found: (-found[1], found[0]))

    frames = counted(uses, "frame")
    yield "", "verb", verb, "", sum(count for _, count in frames), None, write_verb(verb)
    for frame, count in frames:
        yield "", "frame", frame, "", count, None, write_verb(verb, frame)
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
    found: pd.DataFrame, sizes: pd.Series, verb: str, sort: str, limit: int | None
) -> Iterator[tuple[Any, ...]]:
    for part, own, other in ("before", "b", "a"), ("after", "a", "b"):
        links = found[found[f"lemma_{own}"] == verb].groupby(_PAIR).size().reset_index(name="links")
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


def _event_sizes(documents: DocumentSet, settings: CountSettings) -> pd.Series:
    """How many verbs of each lemma have each role."""
    counts = signature_counts(documents, settings)
    by_role = counts.assign(role=counts["frame"].map(list)).explode("role")
    return by_role.groupby(["lemma", "role"])["counted"].sum()
