"""Predict the chains of documents, annotated or not, a range of documents at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from verbmotif.graph.document import Document, Edge
from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.sets import VERBS_PER_BATCH
from verbmotif.learning.features.thesis import port_names
from verbmotif.learning.pairs import chain_starts, pull_pairs
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import Paths, Prediction, open_predictor
from verbmotif.support.progress import progress

_DESCRIBED = {
    "sentence": "verb_sentIdx",
    "token": "tokIdx",
    "verb": "verb_lemma",
    "role": "gramFct",
    "word": "tok",
}


@dataclass(frozen=True, eq=False)
class Resolved:
    """The predictions for one range of documents."""

    part: Corpus
    prediction: Prediction
    resolver: str

    def documents(self) -> Iterator[Document]:
        """The documents with `predicted` chains, and the model's fingerprint as `resolver`."""
        ports = self.prediction.candidates.ports
        linked = self._chained[self._chained["previous"] >= 0]
        idx, names = ports["idx"].tolist(), ports["document"].tolist()
        same_token = self.prediction.candidates.same_token
        edges: dict[str, list[Edge]] = {}
        for row, chain, previous, probability in linked.itertuples():
            edge = Edge(idx[row], idx[previous], coref_chain=chain, probability=probability)
            edge.is_same_arg = bool(same_token[row] == previous)
            edges.setdefault(names[row], []).append(edge)
        for document in self.part.documents():
            yield replace(document, predicted=edges.get(document.doc_id, []), resolver=self.resolver)

    def chains(self) -> pd.DataFrame:
        """A row for each port of each chain."""
        chained, ports = self._chained, self._ports
        table = ports.loc[chained.index].assign(
            phrase=self.prediction.candidates.ports["phrase"].loc[chained.index],
            antecedent=ports["port"].reindex(chained["previous"]).fillna("").array,
            probability=chained["probability"].where(chained["previous"] >= 0),
        )
        table.insert(1, "chain", chained["chain"])
        return table.sort_values(["document", "chain"], kind="stable", ignore_index=True)

    def candidates(self, top: int | None = None) -> pd.DataFrame:
        """A row for each candidate of each port, or for its `top` best."""
        prediction, pairs = self.prediction, self.prediction.candidates
        chosen = prediction.antecedents()[0][pairs.source] == pairs.target
        # Where syntax has decided, the model's scores are beside the point.
        scores = np.where(prediction.by_syntax[pairs.source] >= 0, chosen, prediction.scores)
        order = np.lexsort((-pairs.target, -scores, pairs.source))
        rank = pd.Series(order).groupby(pairs.source[order]).cumcount().to_numpy() + 1
        if top is not None:
            order, rank = order[rank <= top], rank[rank <= top]
        source, target = (
            self._ports.take(rows[order]).reset_index(drop=True) for rows in (pairs.source, pairs.target)
        )
        target = target.drop(columns="document").add_prefix("candidate_")
        return pd.concat([source, target.rename(columns={"candidate_port": "candidate"})], axis=1).assign(
            distance=pairs.distance[order], rank=rank, probability=scores[order], chosen=chosen[order]
        )

    @cached_property
    def _ports(self) -> pd.DataFrame:
        ports = self.prediction.candidates.ports
        described = {name: ports[column] for name, column in _DESCRIBED.items()}
        table = pd.DataFrame({"document": ports["document"], "port": port_names(ports), **described})
        return table.astype({"sentence": "Int64", "token": "Int64"})

    @cached_property
    def _chained(self) -> pd.DataFrame:
        """The ports in chains: each one's `chain` in its document, the `previous` port of it, and `probability`."""
        antecedent, probability = self.prediction.antecedents()
        start = pd.Series(chain_starts(antecedent))
        start = start[start.duplicated(keep=False)]
        doc = self.prediction.candidates.ports["doc"].loc[start.index]
        return pd.DataFrame(
            {
                "chain": start.groupby(doc).rank(method="dense").astype("int64") - 1,
                "previous": start.index.to_series().groupby(start).shift(fill_value=-1),
                "probability": probability[start.index],
            }
        )


def resolve_ranges(corpus: Corpus, model: Model, motifs: Paths = ()) -> Iterator[Resolved]:
    with (
        open_predictor(corpus, model, motifs) as predictor,
        progress(task="resolving", unit=" documents", total=len(corpus)) as bar,
    ):
        for part in corpus.ranges(VERBS_PER_BATCH):
            candidates, _ = pull_pairs(part, model.recipe.window)
            yield Resolved(part, predictor.predict(candidates), model.fingerprint)
            bar.update(len(part))
