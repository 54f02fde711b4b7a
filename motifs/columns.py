"""The columns of motif tables, and of the partial tables that are summed into them.

A partial table names a verb by its signature, `lemma.frame`. A frame has no dot, so the two can be split.
Beside its rows of counts it has rows of recurrences, and each kind is null in the other's columns.
"""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from verbmotif.graph.document import PORT_SETS, ROLES
from verbmotif.motifs.settings import ALPHABET, LETTERS, VERB_PAIRS
from verbmotif.support.errors import VerbmotifError

ORDERS = (2, 3)
# The earlier verb's role first. A set of links has bit n set if it has the nth of these.
ROLE_PAIRS = [earlier + later for earlier in ROLES for later in ROLES]
ROLE_BITS = (1 << np.arange(len(ROLE_PAIRS))).astype(np.uint16).reshape(len(ROLES), len(ROLES))

KEYS = {2: ["signature_a", "signature_b"], 3: ["shape", "signature_a", "signature_b", "signature_c", "links"]}
ANY_FRAME = "*"  # in a signature that stands for all frames of its lemma


def role_pairs(ports: str) -> list[str]:
    """Those of `ROLE_PAIRS` that a port set has."""
    return [earlier + later for earlier in PORT_SETS[ports] for later in PORT_SETS[ports]]


def link_columns(ports: str) -> list[str]:
    return [f"links_{roles}" for roles in role_pairs(ports)]


def count_columns(order: int, ports: str) -> list[str]:
    if order == 3:
        return ["occurrences", "documents"]
    return ["occurrences", "linked", "documents", *link_columns(ports)]


def check_order(order: int) -> None:
    if order not in ORDERS:
        raise VerbmotifError(f"--order is {order!r}, but must be 2 or 3")


def partial_schema(order: int, ports: str) -> pa.Schema:
    return pa.schema(
        dict.fromkeys(KEYS[order], pa.string()) | dict.fromkeys(count_columns(order, ports), pa.int64())
    )


def recurrence_schema(order: int) -> pa.Schema:
    """For two verbs, `links` is one of `ROLE_PAIRS`."""
    keys = [*(f"signature_{verb}" for verb in LETTERS[:order]), "links"]
    return pa.schema(dict.fromkeys(keys, pa.string()) | {"recurrences": pa.int64()})


def table_schema(order: int, ports: str) -> pa.Schema:
    fields = []
    for field in partial_schema(order, ports):
        verb = field.name.removeprefix("signature_")
        fields += (
            [field] if verb == field.name else [field.with_name(f"{n}_{verb}") for n in ("lemma", "frame")]
        )
    return pa.schema(fields)


def split_signatures(signatures: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Their lemmas and their frames."""
    parts = pc.split_pattern(signatures, ".", max_splits=1, reverse=True)
    return pc.list_element(parts, 0), pc.list_element(parts, 1)


def each_link(bits: ArrayLike) -> tuple[NDArray[np.intp], ...]:
    """For each link in some sets of links: the place of its set, and of its roles in `ROLE_PAIRS`."""
    return np.nonzero(np.asarray(bits, np.uint16)[:, None] & ROLE_BITS.ravel())


def links_sql(motifs: str, ports: str) -> str:
    """The rows of a 2-way table, each once for every `role_a` and `role_b` in which it has a `count` of links."""
    return f"""
        SELECT *, roles[-2] AS role_a, roles[-1] AS role_b
        FROM (FROM {motifs} WHERE linked > 0) UNPIVOT (count FOR roles IN ({", ".join(link_columns(ports))}))
        WHERE count > 0
    """


def link_label(pair: str, roles: str) -> str:
    """Of one of `VERB_PAIRS` and one of `ROLE_PAIRS`."""
    return f"{pair[0]}.{roles[1]}>{pair[1]}.{roles[0]}"


def link_labels(ba: ArrayLike, ca: ArrayLike, cb: ArrayLike) -> pa.Array:
    """The `links` column for the bits of the three verb pairs, such as `b.S>a.S c.D>b.S`."""
    packed = sum(np.asarray(bits, np.int64) << n * len(ROLE_PAIRS) for n, bits in enumerate((ba, ca, cb)))
    distinct, places = np.unique(packed, return_inverse=True)
    return pa.array([_label(int(bits)) for bits in distinct], pa.string()).take(places)


@cache
def _label(packed: int) -> str:
    links = [
        link_label(pair, roles)
        for n, pair in enumerate(VERB_PAIRS)
        for bit, roles in enumerate(ROLE_PAIRS)
        if packed >> (n * len(ROLE_PAIRS) + bit) & 1
    ]
    return " ".join(sorted(links))


def with_linked_documents(rows: str, order: int, merge_frames: bool) -> str:
    """SQL for these rows of motifs with a column `linked_documents`. The view `again` has the table's recurrences."""
    frame = f"'{ANY_FRAME}'" if merge_frames else "frame_{0}"
    same = [
        f"signature_{letter} = lemma_{letter} || '.' || {frame.format(letter)}" for letter in LETTERS[:order]
    ]
    same.append("again.links = " + ("role_a || role_b" if order == 2 else "own.links"))
    return f"""(
        SELECT own.*, count - coalesce(recurrences, 0) AS linked_documents
        FROM {rows} own LEFT JOIN again ON {" AND ".join(same)}
    )"""


def event_columns(verbs: int) -> list[str]:
    """The keys of a table of events or threads."""
    return [f"{part}_{letter}" for letter in ALPHABET[:verbs] for part in ("lemma", "role")]
