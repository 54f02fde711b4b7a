"""What resolving does to motifs: the predicted occurrences against the gold ones, at each least probability."""

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document import ROLES
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import THRESHOLDS, shares
from verbmotif.learning.resolver.decisions import Prediction
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.kernel import (
    FlatCorpus,
    chain_starts,
    connected_triples,
    link_bits,
    links_between,
    nearest_mentions,
)
from verbmotif.motifs.settings import CountSettings


def occurrence_counts(prediction: Prediction, gold: Rows) -> pd.DataFrame:
    """Counts that add up over documents. An occurrence is right if its verbs have the same links in the gold."""
    candidates = prediction.candidates
    predicted = nearest_mentions(chain_starts(prediction.antecedent))
    probability = prediction.probability_of(np.arange(len(predicted)), predicted)
    true, rows = _bits(candidates, gold), []
    true_counts = {"true2": np.count_nonzero(true), "true3": len(connected_triples(true)[0])}
    for least in THRESHOLDS:
        said = _bits(candidates, np.where(np.nan_to_num(probability) >= least, predicted, -1))
        a, b, c = connected_triples(said)
        alike = [
            links_between(said, *pair) == links_between(true, *pair) for pair in ((b, a), (c, a), (c, b))
        ]
        rows.append(
            true_counts
            | {"said2": np.count_nonzero(said), "right2": ((said == true) & (said > 0)).sum()}
            | {"said3": len(a), "right3": np.all(alike, axis=0).sum()}
        )
    return pd.DataFrame(rows, pd.Index(THRESHOLDS, name="min_probability"))


def occurrence_scores(counts: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for order in ORDERS:
        found = shares(*(counts[f"{what}{order}"] for what in ("right", "said", "true")))
        columns |= {f"motif{order}_{score}": column for score, column in found.items()}
    return pd.DataFrame(columns).reset_index()


def _bits(candidates: Candidates, antecedent: Rows) -> np.typing.NDArray[np.uint16]:
    ports = candidates.ports
    # No link leaves its document, so the verbs need only be numbered through.
    verb = np.cumsum(np.where(ports["idx"] == 0, 1, np.diff(ports["verb"], prepend=0)))
    unused = np.zeros(verb[-1] + 1, np.int64)
    corpus = FlatCorpus(
        signatures=pa.array([""]),
        signature=unused,
        document=unused,
        verb=verb,
        role=pd.Index(list(ROLES)).get_indexer(ports["gramFct"]),
        antecedent=antecedent,
        participant=np.zeros(len(ports), bool),
        skipped=unused.astype(bool),
        unfit=np.zeros(len(ports), bool),
    )
    return link_bits(corpus, CountSettings(window=candidates.window))
