"""A document's skeleton: just what counting needs, at about a hundredth of its size as GraphML."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from verbmotif.graph.document import ROLES, Document
from verbmotif.motifs.counting.filters import port_fits, skipped_verbs, verb_name
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.settings import CountSettings

_NUMBERS = pa.list_(pa.int32())
SKELETON = pa.schema(
    {
        "signature": pa.list_(pa.string()),
        "verb": _NUMBERS,
        "role": _NUMBERS,
        "antecedent": _NUMBERS,
        "predicted": _NUMBERS,  # the antecedent that a model gave
        "probability": pa.list_(pa.float64()),  # of that edge; 1 if it has none
        "participant": _NUMBERS,  # the ports that are one
        "skipped": _NUMBERS,  # the verbs that fail a filter
        "unfit": _NUMBERS,  # the ports that do
    }
)
_ROLE = {role: place for place, role in enumerate(ROLES)}


def skeleton_settings(settings: CountSettings) -> CountSettings:
    """The part of the settings that a skeleton depends on. It serves every choice of the rest."""
    rest = "window", "relation", "skip_participants", "chains", "min_probability", "where"
    return replace(settings, **{name: getattr(CountSettings(), name) for name in rest})


def skeleton(document: Document, settings: CountSettings) -> dict[str, Any]:
    """A row of SKELETON."""
    verbs, ports = document.verbs, document.ports
    antecedent, predicted, probability = [-1] * len(ports), [-1] * len(ports), [1.0] * len(ports)
    for edge in document.edges:
        antecedent[edge.source] = edge.target
    for edge in document.predicted:
        predicted[edge.source] = edge.target
        probability[edge.source] = 1.0 if edge.probability is None else edge.probability
    return {
        "signature": [f"{verb_name(verb, settings)}.{verb.frame}" for verb in verbs],
        "verb": document.port_verbs,
        "role": [_ROLE[port.gram_fct] for port in ports],
        "antecedent": antecedent,
        "predicted": predicted,
        "probability": probability,
        "participant": [n for n, port in enumerate(ports) if port.participant],
        "skipped": skipped_verbs(document, settings),
        "unfit": [n for n, p in enumerate(ports) if not port_fits(p, settings)]
        if settings.filters_ports
        else [],
    }


def flat_corpus(documents: Iterable[Document], settings: CountSettings) -> FlatCorpus:
    rows = [skeleton(document, settings) for document in documents]
    return flatten(pa.Table.from_pylist(rows, SKELETON), settings)


def flatten(skeletons: pa.Table, settings: CountSettings) -> FlatCorpus:
    """With the edges of the chosen chains. Doubtful ones go here, so that they join no entity either."""

    def lengths(column: str) -> Numbers:
        return np.asarray(pc.list_value_length(skeletons[column]), np.int64)

    def values(column: str) -> Numbers:
        return np.asarray(pc.list_flatten(skeletons[column]), np.int64)

    def offsets(counts: Numbers, column: str) -> Numbers:
        return np.repeat(np.cumsum(counts) - counts, lengths(column))

    def marked(counts: Numbers, column: str) -> NDArray[np.bool_]:
        marks = np.zeros(counts.sum(), bool)
        marks[values(column) + offsets(counts, column)] = True
        return marks

    verbs, ports = lengths("signature"), lengths("verb")
    signatures = pc.list_flatten(skeletons["signature"]).combine_chunks().dictionary_encode()
    antecedent = values("predicted" if settings.predicted else "antecedent")
    if settings.min_probability:
        sure = np.asarray(pc.list_flatten(skeletons["probability"])) >= settings.min_probability
        antecedent = np.where(sure, antecedent, -1)
    return FlatCorpus(
        signatures=signatures.dictionary,
        signature=np.asarray(signatures.indices, np.int64),
        document=np.repeat(np.arange(len(verbs)), verbs),
        verb=values("verb") + offsets(verbs, "verb"),
        role=values("role"),
        antecedent=np.where(antecedent < 0, -1, antecedent + offsets(ports, "verb")),
        participant=marked(ports, "participant") & settings.skip_participants,
        skipped=marked(verbs, "skipped"),
        unfit=marked(ports, "unfit"),
    )
