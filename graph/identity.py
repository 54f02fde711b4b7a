"""How a document is told from others: by its id in a store, its story anywhere, and its exact content."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document import Document
from verbmotif.support.hashing import int_digest

# Below this, different stories can have the same verbs by chance.
_TELLING_VERBS = 5
_NUMBER = re.compile("[0-9a-f]{16}")


def document_id(corpus: str, name: str) -> str:
    """`Document.id` in the graph. A corpus name has no slash, so this is unique."""
    return f"{corpus}/{name}"


def fingerprint(document: Document) -> int:
    """The same number for the same story, whatever its id, source format, arguments, ports or coreference annotation.

    Motif tables and models keep these, so it must never change.
    """
    if _NUMBER.fullmatch(document.basic_fingerprint):
        return int.from_bytes(bytes.fromhex(document.basic_fingerprint), signed=True)
    verbs = document.verbs
    if document.port_set != "core":
        verbs = [verb for verb in verbs if not verb.predicate and verb.frame != "P"]
    parts = [f"{verb.lemma} {verb.sent_idx} {verb.tok_idx}" for verb in verbs]
    parts += [port.gram_fct + port.tok for verb in verbs for port in verb.ports if port.gram_fct != "P"]
    if len(verbs) < _TELLING_VERBS:
        parts.append(document.text or document.doc_id)
    return int_digest("\n".join(parts))


def content_hashes(documents: Sequence[int], tables: Iterable[pa.Table]) -> list[str]:
    """Of each document's rows in these tables, which are sorted by their first column, `doc`."""
    hashes = [hashlib.sha256() for _ in documents]
    for number, table in enumerate(tables):
        if not len(table):
            continue
        cells = [
            pa.chunked_array([pa.repeat(f"\x1e{number}", len(table))]),
            *map(_as_text, table.columns[1:]),
        ]
        rows = pc.binary_join_element_wise(*cells, "\x1f", null_handling="replace")
        rows = rows.cast(pa.large_string()).combine_chunks()
        offsets, content = np.frombuffer(rows.buffers()[1], np.int64), memoryview(rows.buffers()[2])
        doc = table["doc"].to_numpy()
        starts, stops = (offsets[doc.searchsorted(documents, side)].tolist() for side in ("left", "right"))
        for found, start, stop in zip(hashes, starts, stops, strict=True):
            found.update(content[start:stop])
    return [found.hexdigest()[:24] for found in hashes]


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray | str:
    if column.null_count == len(column):
        return ""
    return pc.binary_join(column, "\x1d") if pa.types.is_list(column.type) else column.cast(pa.string())
