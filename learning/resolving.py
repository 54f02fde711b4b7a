"""Predict the chains of documents, annotated or not."""

from collections.abc import Iterator
from dataclasses import replace

from verbmotif.graph.chains import rebuild_chains
from verbmotif.graph.corpus import Corpus
from verbmotif.graph.document import Document, Edge
from verbmotif.learning.features import VERBS_PER_BATCH
from verbmotif.learning.model import Model
from verbmotif.learning.motif_features import check_held_out, held_out_counts
from verbmotif.learning.pairs import pull_pairs
from verbmotif.learning.ranking import best_pairs


def resolve_documents(corpus: Corpus, model: Model) -> Iterator[Document]:
    """The corpus's documents with `predicted` chains, and the model's fingerprint as `resolver`."""
    with model.motif_table() as table:
        check_held_out(table, corpus, "the model's motif table")
        for part in corpus.ranges(VERBS_PER_BATCH):
            candidates, _ = pull_pairs(part, model.recipe.window)
            scores = model.score(candidates, held_out_counts([table], candidates))
            picked = best_pairs(candidates.source, candidates.target, scores) & (scores >= model.threshold)
            names, idx = candidates.ports["document"].to_numpy(), candidates.ports["idx"].tolist()
            edges: dict[str, list[Edge]] = {}
            for source, target, score in zip(
                candidates.source[picked], candidates.target[picked], scores[picked].tolist(), strict=True
            ):
                edges.setdefault(names[source], []).append(Edge(idx[source], idx[target], probability=score))
            for document in part.documents():
                picks = edges.get(document.doc_id, [])
                probability = {edge.source: edge.probability for edge in picks}
                chains = rebuild_chains(len(document.ports), picks)
                predicted = [replace(edge, probability=probability[edge.source]) for edge in chains]
                yield replace(document, predicted=predicted, resolver=model.fingerprint)
