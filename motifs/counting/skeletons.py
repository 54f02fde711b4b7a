"""A document's skeleton: just what counting needs, at about a hundredth of its size as GraphML."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document import ROLES, Document
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.settings import CountSettings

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
_ROLE = {role: place for place, role in enumerate(ROLES)}


def skeleton(document: Document, settings: CountSettings) -> dict[str, Any]:
    """A row of SKELETON."""
    verbs, ports = document.verbs, document.ports
    antecedent = [-1] * len(ports)
    for edge in document.predicted if settings.relation == "predicted" else document.edges:
        antecedent[edge.source] = edge.target
    return {
        "signature": [f"{verb.phrasal if settings.particles else verb.lemma}.{verb.frame}" for verb in verbs],
        "verb": document.port_verbs,
        "role": [_ROLE[port.gram_fct] for port in ports],
        "antecedent": antecedent,
        "participant": [n for n, port in enumerate(ports) if port.participant]
        if settings.skip_participants
        else [],
    }


def flat_corpus(documents: Iterable[Document], settings: CountSettings) -> FlatCorpus:
    return flatten(pa.Table.from_pylist([skeleton(document, settings) for document in documents], SKELETON))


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
