"""A document's skeleton: just what counting needs, at about a hundredth of its size as GraphML."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document import ROLES, Document
from verbmotif.graph.identity import fingerprint
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.settings import CountSettings

CATALOG = pa.schema(
    {
        "name": pa.string(),
        "file": pa.string(),
        "genre": pa.string(),
        "arguments": pa.string(),
        "countable": pa.bool_(),
        "verbs": pa.int64(),
        "fingerprint": pa.int64(),
        "edge_checksum": pa.int64(),
    }
)
_NUMBERS = pa.list_(pa.int32())
SKELETON = pa.schema(
    {
        "signature": pa.list_(pa.string()),
        "verb": _NUMBERS,
        "role": _NUMBERS,
        "antecedent": _NUMBERS,
        "participant": _NUMBERS,  # the ports that are one, if links between them are left out
    }
)
_SCHEMA = pa.unify_schemas([CATALOG, SKELETON])
_ROLE = {role: place for place, role in enumerate(ROLES)}


def skeleton(document: Document, file: str, settings: CountSettings) -> tuple[Any, ...]:
    """A row for `skeleton_table`."""
    verbs, ports = document.verbs, document.ports
    predicted = settings.relation == "predicted"
    antecedent = [-1] * len(ports)
    for edge in document.predicted if predicted else document.edges:
        antecedent[edge.source] = edge.target
    return (
        document.doc_id,
        file,
        document.genre,
        document.arguments,
        bool(document.resolver) if predicted else document.annotated,
        len(verbs),
        fingerprint(document),
        zlib.crc32(np.array(antecedent, "<i4").tobytes()),
        [f"{verb.phrasal if settings.particles else verb.lemma}.{verb.frame}" for verb in verbs],
        document.port_verbs,
        [_ROLE[port.gram_fct] for port in ports],
        antecedent,
        [idx for idx, port in enumerate(ports) if port.participant] if settings.skip_participants else [],
    )


def skeleton_table(rows: Sequence[tuple[Any, ...]]) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=_SCHEMA) if rows else _SCHEMA.empty_table()


def flatten(skeletons: pa.Table) -> FlatCorpus:
    def lengths(column: str) -> Numbers:
        return np.asarray(pc.list_value_length(skeletons[column]), np.int64)

    def values(column: str) -> Numbers:
        return np.asarray(pc.list_flatten(skeletons[column]), np.int64)

    def offsets(counts: Numbers, column: str) -> Numbers:
        return np.repeat(np.cumsum(counts) - counts, lengths(column))

    verbs, ports = lengths("signature"), lengths("verb")
    signatures = pc.list_flatten(skeletons["signature"]).combine_chunks().dictionary_encode()
    antecedent = values("antecedent")
    participant = np.zeros(len(antecedent), bool)
    participant[values("participant") + offsets(ports, "participant")] = True
    return FlatCorpus(
        signatures=signatures.dictionary,
        signature=np.asarray(signatures.indices, np.int64),
        document=np.repeat(np.arange(len(verbs)), verbs),
        verb=values("verb") + offsets(verbs, "verb"),
        role=values("role"),
        antecedent=np.where(antecedent < 0, -1, antecedent + offsets(ports, "verb")),
        participant=participant,
    )
