"""A corpus's `Motif` nodes, and the `MotifCount` node that says how they were counted and whether they still hold."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from verbmotif.graph.store.base import Store
from verbmotif.support.errors import CHANGED, StoreError

_INT, _STRING = pa.int64(), pa.string()
# A motif has a node for each pair of roles that its frames allow, linked or not. `lemmaA` is the earlier verb's label.
# `links` counts the occurrences linked in these roles, and `probability` is their share. That includes the very pair
# that is looked up, so it is no feature for a learner.
MOTIF = pa.schema(
    dict.fromkeys(("corpus", "lemmaA", "frameA", "roleA", "lemmaB", "frameB", "roleB"), _STRING)
    | dict.fromkeys(("occurrences", "documents", "linked", "links"), _INT)
    | {"probability": pa.float64()}
)
# `flags` count the same again, and `stale` is null or says why the motifs no longer hold. Other clients, such as Neo4j
# Browser, must look at `stale` themselves, and their edits go unnoticed.
MOTIF_COUNT = pa.schema(
    dict.fromkeys(("corpus", "chains", "flags", "settings", "version", "stale"), _STRING)
    | dict.fromkeys(("window", "run"), _INT)
)
DOCUMENTS_CHANGED = "its documents or predictions have changed"
_UNFINISHED = "storing them is still running, or was cut short"


def version(store: Store, corpus: str) -> str:
    """Differs after any write to the corpus, since no document's number is used twice, and after any edit."""
    schema = pa.schema(dict.fromkeys(("documents", "numbers"), _INT))
    (found,) = store.table(store.read_query("stored_motifs/version"), {"corpus": corpus}, schema).to_pylist()
    edits = store.table(store.read_query("store/edits"), {}, pa.schema({"edits": _INT}))["edits"].to_pylist()
    return f"{found['documents']}/{found['numbers'] or 0}/{sum(filter(None, edits))}"


def motif_counts(store: Store, corpus: str | None) -> list[dict[str, Any]]:
    """Of one corpus, or of all. `stale` also tells of a write on a server that overlapped with the count."""
    return [
        count
        if count["stale"] or count["version"] == version(store, count["corpus"])
        else count | {"stale": DOCUMENTS_CHANGED}
        for count in _counts(store, corpus)
    ]


def replace_motifs(store: Store, corpus: str, count: Mapping[str, Any], parts: Iterable[pa.Table]) -> None:
    """They are marked as stale from the first transaction to the last."""
    own: dict[str, Any] = {"corpus": corpus, "run": secrets.randbits(31)}
    store.execute(store.read_query("stored_motifs/begin"), {**count, **own, "stale": _UNFINISHED})
    _delete(store, corpus)
    written = 0
    for part in parts:
        for start in range(0, len(part), _batch(store)):
            motifs = part.slice(start, _batch(store))
            store.add_motifs(corpus, own["run"], written, motifs)
            written += len(motifs)
    if _size(store, corpus) == written and version(store, corpus) == count["version"]:
        store.execute(store.read_query("stored_motifs/finish"), own)
    if [(found["run"], found["stale"]) for found in _counts(store, corpus)] != [(own["run"], None)]:
        raise StoreError(f"corpus {corpus!r} {CHANGED}")


def discard_motifs(store: Store, corpus: str) -> None:
    """Call before the corpus changes. The `MotifCount` stays, to say why they are gone and how to count again."""
    if _counts(store, corpus):
        store.execute(store.read_query("stored_motifs/mark"), {"corpus": corpus, "stale": DOCUMENTS_CHANGED})
        _delete(store, corpus)


def remove_motifs(store: Store, corpus: str) -> None:
    """Also those whose `MotifCount` a user has deleted."""
    discard_motifs(store, corpus)
    _delete(store, corpus)
    store.execute(store.read_query("stored_motifs/forget"), {"corpus": corpus})


def _counts(store: Store, corpus: str | None) -> list[dict[str, Any]]:
    found = store.table(store.read_query("stored_motifs/counts"), {}, MOTIF_COUNT).to_pylist()
    return [count for count in found if corpus in (None, count["corpus"])]


def _size(store: Store, corpus: str) -> int:
    found = store.table(
        store.read_query("stored_motifs/size"), {"corpus": corpus}, pa.schema({"motifs": _INT})
    )
    return int(found["motifs"][0].as_py())


def _delete(store: Store, corpus: str) -> None:
    for _ in range(0, _size(store, corpus), _batch(store)):
        store.execute(store.read_query("stored_motifs/delete"), {"corpus": corpus, "limit": _batch(store)})


def _batch(store: Store) -> int:
    """A verb brings several nodes and edges, and a motif is one node."""
    return 4 * store.verbs_per_write
