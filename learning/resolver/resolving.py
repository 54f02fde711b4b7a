"""Predict the chains of documents, annotated or not: documents in, documents out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan

import numpy as np
import pandas as pd

from verbmotif.graph.document import Document, Edge, Port
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entities import usual_type
from verbmotif.graph.lexicon import entity_type
from verbmotif.learning.features.sets import VERBS_PER_BATCH
from verbmotif.learning.features.thesis import port_names
from verbmotif.learning.pairs import document_pairs, pull_pairs
from verbmotif.learning.resolver.decisions import JoinedPrediction, Prediction
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.prediction import Paths, check_ports, open_predictor
from verbmotif.learning.resolver.seen import check_unseen
from verbmotif.loaders.predictions import without_predictions
from verbmotif.motifs.counting.kernel import chain_starts, nearest_mentions
from verbmotif.support.batching import batches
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
    """The predictions for one batch of documents."""

    given: list[Document]
    prediction: Prediction
    resolver: str

    @cached_property
    def documents(self) -> list[Document]:
        """The documents with `predicted` chains, and the model's fingerprint as `resolver`."""
        ports, same_token = self.prediction.candidates.ports, self.prediction.candidates.same_token
        idx, doc = ports["idx"].tolist(), ports["doc"].tolist()
        documents = [
            replace(without_predictions(document), resolver=self.resolver) for document in self.given
        ]
        if isinstance(self.prediction, JoinedPrediction):
            _describe_ports(documents, self.prediction)
        for row, chain, previous, probability in self._chained[self._chained["previous"] >= 0].itertuples():
            edge = Edge(idx[row], idx[previous], chain, is_same_arg=bool(same_token[row] == previous))
            edge.probability = None if isnan(probability) else probability
            documents[doc[row]].predicted.append(edge)
        return documents

    def chains(self) -> pd.DataFrame:
        """A row for each port of each chain."""
        chained, ports = self._chained, self._ports
        table = ports.loc[chained.index].assign(
            phrase=self.prediction.candidates.ports["phrase"].loc[chained.index],
            antecedent=ports["port"].reindex(chained["previous"]).fillna("").array,
            probability=chained["probability"],
        )
        table.insert(1, "chain", chained["chain"])
        return table.sort_values(["document", "chain"], kind="stable", ignore_index=True)

    def candidates(self, top: int | None = None) -> pd.DataFrame:
        """A row for each candidate of each port, or for its `top` best."""
        prediction, pairs = self.prediction, self.prediction.candidates
        chosen = prediction.antecedent[pairs.source] == pairs.target
        scores = prediction.probabilities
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
        start = pd.Series(chain_starts(self.prediction.antecedent))
        # Where two ports chose one antecedent, the later one's edge goes to the earlier one.
        previous = pd.Series(nearest_mentions(start.to_numpy()))[chained := start.duplicated(keep=False)]
        start = start[chained]
        doc = self.prediction.candidates.ports["doc"].loc[start.index]
        return pd.DataFrame(
            {
                "chain": start.groupby(doc).rank(method="dense").astype("int64") - 1,
                "previous": previous,
                "probability": self.prediction.probability_of(start.index.to_numpy(), previous.to_numpy()),
            }
        )


def _describe_ports(documents: list[Document], prediction: JoinedPrediction) -> None:
    """Give each port its probability and its entity's type, and each person's their name and gender."""
    people, members = prediction.people, defaultdict[int, list[Port]](list)
    starts, sureness = chain_starts(prediction.antecedent), prediction.sureness.round(4).tolist()
    for doc, rows in prediction.candidates.rows.items():
        pairs = ((verb, port) for verb in documents[doc].verbs for port in verb.ports)
        for row, start, (verb, port) in zip(rows.tolist(), starts[rows].tolist(), pairs, strict=True):
            port.probability, verb.predicted_speaker = sureness[row], people.speakers.get(row, "")
            members[start].append(port)
    person_of = dict(
        zip(starts[people.person >= 0].tolist(), people.person[people.person >= 0].tolist(), strict=True)
    )
    for start, ports in members.items():
        if start in person_of:
            person = people.persons[person_of[start]]
            ports[0].predicted_aliases = person.aliases
            for port in ports:
                port.predicted_name, port.predicted_gender = person.name, person.gender
                port.predicted_type = person.entity_type
        elif len(ports) > 1:
            # Without the annotated class, which a prediction must not hand on.
            kind = usual_type(entity_type(Port("", port.tok, port.lemma, ner=port.ner)) for port in ports)
            for port in ports:
                port.predicted_type = kind


def resolve_documents(
    documents: Iterable[Document], model: Model, motifs: Paths = (), owner: str = "the input"
) -> Iterator[Resolved]:
    with open_predictor(model, motifs) as predictor:
        for batch in batches(documents, lambda document: len(document.verbs) + 1, VERBS_PER_BATCH):
            for ports in {document.port_set for document in batch}:
                check_ports(model, ports, owner)
            candidates, _ = document_pairs(batch, model.recipe.window)
            yield Resolved(batch, predictor.predict(candidates), model.fingerprint)


def resolve_unseen(corpus: DocumentSet, model: Model, motifs: Paths = ()) -> Iterator[Resolved]:
    """For predictions that are set beside the gold chains. It refuses a corpus before it resolves any of it."""
    with open_predictor(model, motifs) as predictor:
        predictor.check(corpus.catalog, corpus.owner)
    for part in corpus.ranges(VERBS_PER_BATCH):
        check_unseen(model.seen, pull_pairs(part, 0)[0], corpus.owner)
    documents = progress(corpus.documents(), task="resolving", unit=" documents", total=len(corpus))
    return resolve_documents(documents, model, motifs, corpus.owner)
