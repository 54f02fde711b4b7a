"""The motif probability of a pair of ports: how often such verbs are linked in such roles."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.graph.document import ROLES
from verbmotif.motifs.columns import ROLE_BITS, ROLE_PAIRS, link_columns
from verbmotif.motifs.table import MotifTable, view_by_lemma
from verbmotif.support import sql

_SIGNATURES = ["lemma_a", "frame_a", "lemma_b", "frame_b"]
_LINKS = link_columns("extended")
# An occurrence offers a source port one candidate for each role of the earlier verb.
_CANDIDATES = "sum(occurrences * length(frame_a))::BIGINT AS candidates"


def motif_counts(tables: Sequence[MotifTable], pairs: pd.DataFrame) -> pd.DataFrame:
    """Links and chances for each pair at three levels: `motif`, `verb` and `corpus`.

    `pairs` has the columns lemma_a, frame_a, role_a, lemma_b, frame_b and role_b, where b is the source.
    The 2-way tables are summed, and are scanned rather than loaded, so they may be larger than memory. Verbs
    count by their bare lemmas, since labels would thin the counts out.
    """
    counts = pd.DataFrame(
        0,
        index=pairs.index,
        columns=[f"{level}_{what}" for level in ("motif", "verb", "corpus") for what in ("links", "chances")],
    )
    if not tables or pairs.empty:
        return counts
    wanted = pairs[_SIGNATURES].astype("str").reset_index(drop=True)
    # A core table has no links of P.
    present = {"occurrences", *(name for table in tables for name in link_columns(table.stamp.ports))}
    sums = ", ".join(
        f"coalesce(sum({name if name in present else 0}), 0)::BIGINT AS {name}"
        for name in ("occurrences", *_LINKS)
    )
    with sql.connect() as connection:
        view_by_lemma(connection, "motifs", tables)
        connection.register("wanted", wanted.drop_duplicates())

        def summed(keys: list[str]) -> pd.DataFrame:
            listed = ", ".join(keys)
            query = f"SELECT {listed}, {sums}, {_CANDIDATES} FROM motifs SEMI JOIN wanted USING ({listed})"
            found = connection.sql(f"{query} GROUP BY ALL").df().astype(dict.fromkeys(keys, "str"))
            return wanted[keys].merge(found, how="left", on=keys).drop(columns=keys).fillna(0).astype("int64")

        motif, verb = summed(_SIGNATURES), summed(_SIGNATURES[2:])
        frames = connection.sql(f"SELECT frame_b, {sums}, {_CANDIDATES} FROM motifs GROUP BY ALL").df()

    roles = pd.Index(ROLE_PAIRS).get_indexer(pairs["role_a"].astype("str") + pairs["role_b"].astype("str"))
    rows, source_role = np.arange(len(pairs)), roles % len(ROLES)
    counts["motif_links"] = motif[_LINKS].to_numpy()[rows, roles]
    counts["motif_chances"] = motif["occurrences"].to_numpy()
    counts["verb_links"] = (
        verb[_LINKS].to_numpy().reshape(-1, *ROLE_BITS.shape).sum(axis=1)[rows, source_role]
    )
    counts["verb_chances"] = verb["candidates"].to_numpy()
    counts["corpus_links"] = frames[_LINKS].to_numpy().sum()
    counts["corpus_chances"] = (frames["candidates"] * frames["frame_b"].map(len)).sum()
    return counts


def motif_probability(counts: pd.DataFrame) -> NDArray[np.float64]:
    """The rate at the most specific level that the tables have seen. All three are links per candidate pair."""
    probability = np.zeros(len(counts))
    for level in ("corpus", "verb", "motif"):
        links, chances = counts[f"{level}_links"].to_numpy(), counts[f"{level}_chances"].to_numpy()
        np.divide(links, chances, out=probability, where=chances > 0)
    return probability
