"""3-way motifs as features: given that b is linked to a, how likely is the chain to go on to c?

A *thread* is one entity passing through three verbs, as in `b.S>a.D c.S>b.S`. The source's verb is c, the
target's is b, and a is the verb of the antecedent that the first pass gave the target.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document import ROLES
from verbmotif.learning.pairs import Candidates, Gold, Rows
from verbmotif.motifs.table import MotifTable, view_by_lemma
from verbmotif.support import sql

_FRAMES = ["frame_a", "role_a", "frame_b", "role_b"]
_NEXT = ["frame_c", "role_c"]
# For each level, from the coarsest: what is given, and what is to follow.
_LEVELS = {
    "frames": (_FRAMES, _NEXT),
    "verbs": ([*_FRAMES, "lemma_a", "lemma_b"], _NEXT),
    "motif": ([*_FRAMES, "lemma_a", "lemma_b"], [*_NEXT, "lemma_c"]),
}
_COUNTS = [f"{level}_{what}" for level in _LEVELS for what in ("threads", "chances")]
_KEYS = ", ".join(f"{name}_{verb}" for verb in "abc" for name in ("lemma", "frame", "role"))
_OWN_THREADS = f"SELECT {_KEYS}, 1 AS occurrences FROM own"
_THREADS_OF_MOTIFS = f"""
    SELECT {_KEYS}, occurrences FROM motifs JOIN roles
    ON contains(links, 'b.' || role_b || '>a.' || role_a) AND contains(links, 'c.' || role_c || '>b.' || role_b)
    WHERE shape IN ('chain', 'triangle')
"""
_SMOOTHING = 5
# The ways a chain can go on with core ports: each role of each frame. It only smooths a rate.
_CONTINUATIONS = 12


def threads(candidates: Candidates, antecedent: Rows, pairs: Rows) -> pd.DataFrame:
    """The thread that each of these pairs would make, by pair. A target without an antecedent makes none."""
    pairs = pairs[antecedent[candidates.target[pairs]] >= 0]
    target = candidates.target[pairs]
    ends = {"a": antecedent[target], "b": target, "c": candidates.source[pairs]}
    columns = {"lemma": "verb_lemma", "frame": "verb_frame", "role": "gramFct"}
    return pd.DataFrame(
        {
            f"{name}_{verb}": candidates.ports[column].array[rows]
            for verb, rows in ends.items()
            for name, column in columns.items()
        },
        index=pairs,
    )


def gold_threads(candidates: Candidates, gold: Gold) -> pd.DataFrame:
    """The threads of a corpus's links, by pair: those of its 3-way table, without a query for each fold."""
    links = np.flatnonzero(gold.labels(candidates))
    antecedent = np.full(len(candidates.ports), -1)
    antecedent[candidates.source[links]] = candidates.target[links]
    return threads(candidates, antecedent, links)


def thread_counts(own: pd.DataFrame, tables: Sequence[MotifTable], wanted: pd.DataFrame) -> pd.DataFrame:
    """At each level, how often such a thread occurs, and how often its first link goes on at all.

    It counts in `own`, which has a row a thread, and in the 3-way `tables`.
    """
    counts = pd.DataFrame(0, index=wanted.index, columns=_COUNTS)
    parts = [_OWN_THREADS] * (not own.empty) + [_THREADS_OF_MOTIFS] * bool(tables)
    if not parts or wanted.empty:
        return counts
    with sql.connect() as connection:
        if tables:
            view_by_lemma(connection, "motifs", tables)
        roles = pd.DataFrame(product(ROLES, repeat=3), columns=["role_a", "role_b", "role_c"])
        for name, frame in {"own": own, "wanted": wanted, "roles": roles}.items():
            connection.register(name, pa.Table.from_pandas(frame, preserve_index=False))
        for level, (given, following) in _LEVELS.items():
            for what, keys in (("threads", given + following), ("chances", given)):
                listed = ", ".join(keys)
                found = connection.sql(
                    f"SELECT {listed}, sum(occurrences)::BIGINT AS n "
                    f"FROM ({' UNION ALL '.join(parts)}) SEMI JOIN wanted USING ({listed}) GROUP BY ALL"
                ).df()
                joined = wanted[keys].merge(found.astype(dict.fromkeys(keys, "str")), how="left", on=keys)
                counts[f"{level}_{what}"] = joined["n"].fillna(0).to_numpy("int64")
    return counts


def out_of_fold_threads(
    own: pd.DataFrame, own_folds: Rows, wanted: pd.DataFrame, folds: Rows, tables: Sequence[MotifTable]
) -> pd.DataFrame:
    """`thread_counts` from the tables and the folds that a wanted thread is not in. `folds` is by pair."""
    parts = (wanted[folds[wanted.index] == fold] for fold in np.unique(folds))
    found = [
        thread_counts(own[own_folds != fold], tables, part)
        for fold, part in zip(np.unique(folds), parts, strict=True)
    ]
    return pd.concat(found or [thread_counts(own, tables, wanted)])


def triple_features(counts: pd.DataFrame, pairs: Rows) -> pd.DataFrame:
    """A row for each of the pairs, with -1 where it makes no thread."""
    rate = (counts["frames_threads"] + 1) / (counts["frames_chances"] + _CONTINUATIONS)
    smoothed = (counts["verbs_threads"] + _SMOOTHING * rate) / (counts["verbs_chances"] + _SMOOTHING)
    exact = counts["motif_threads"] / (counts["motif_chances"] + _SMOOTHING)
    features = pd.DataFrame({"TripleByFrames": rate, "TripleByVerbs": smoothed, "TripleProbability": exact})
    return features.reindex(pairs, fill_value=-1).astype(np.float32).reset_index(drop=True)
