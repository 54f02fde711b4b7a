"""How often a motif comes again in a document that has it already.

A motif is linked in as many documents as its count less its recurrences. Unlike documents, recurrences are mostly
zero, so few rows hold them. They add up over disjoint documents, but not over frames, so merged frames have rows
of their own.

Where the verbs are not `whole` documents but a piece of one, every occurrence is given as a recurrence, and
`merging.join_pieces` takes the first away.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.columns import ANY_FRAME, ROLE_PAIRS, each_link, link_labels, recurrence_schema


def of_pairs(
    signatures: pa.Array, verbs: Sequence[Numbers], bits: ArrayLike, document: Numbers, whole: bool = True
) -> pa.Table:
    """From every linked pair of verbs: their places in `signatures`, their links as bits, and their document."""
    pair, roles = each_link(bits)
    verbs, document = [verb[pair] for verb in verbs], document[pair]
    tables = []
    for names, named in (signatures, verbs), _without_frames(signatures, verbs):
        a, b, links, recurrences = _recurring([*named, roles], document, whole)
        columns = [names.take(a), names.take(b), pa.array(ROLE_PAIRS).take(links), recurrences]
        tables.append(pa.table(columns, schema=recurrence_schema(2)))
    return pa.concat_tables(tables)


def of_triples(
    signatures: pa.Array,
    verbs: Sequence[Numbers],
    bits: Sequence[ArrayLike],
    document: Numbers,
    whole: bool = True,
) -> pa.Table:
    """Likewise, with the bits of b-a, c-a and c-b. With frames, the motif table has the documents itself."""
    names, named = _without_frames(signatures, verbs)
    a, b, c, ba, ca, cb, recurrences = _recurring(
        [*named, *(np.asarray(x, np.uint16) for x in bits)], document, whole
    )
    columns = [*map(names.take, (a, b, c)), link_labels(ba, ca, cb), recurrences]
    return pa.table(columns, schema=recurrence_schema(3))


def _without_frames(signatures: pa.Array, verbs: Sequence[Numbers]) -> tuple[pa.Array, list[Numbers]]:
    merged = pc.replace_substring_regex(signatures, r"\.[A-Z]*$", f".{ANY_FRAME}").dictionary_encode()
    places = np.asarray(merged.indices, np.int64)
    return merged.dictionary, [places[verb] for verb in verbs]


def _recurring(keys: Sequence[ArrayLike], document: Numbers, whole: bool) -> list[Numbers]:
    """A row for each key and document that stand together more than once: the key's columns, and how much more."""
    names = [f"key{n}" for n in range(len(keys))]
    occurrences = pa.table([*keys, document], names=[*names, "document"])
    counted = occurrences.group_by(occurrences.column_names, use_threads=False).aggregate([([], "count_all")])
    again = counted.filter(pc.greater(counted["count_all"], int(whole)))
    return [*(again[name].to_numpy() for name in names), again["count_all"].to_numpy() - int(whole)]
