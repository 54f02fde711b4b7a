"""How well the motifs of predicted chains agree with those of gold chains, on the same trees from spaCy.

python benchmarks/agreement.py DATA WORK

DATA is as for shipped_models.py. OntoGUM dev is resolved by the bundled model. That has learnt from LitBank, so each
third of its openings is resolved by a model that is trained alike without them. Run it again to go on.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd
import shipped_models

import verbmotif
from verbmotif.api.graph import corpus_of
from verbmotif.learning.recipes import PRESETS
from verbmotif.learning.resolver.training import Training
from verbmotif.motifs.settings import DEFAULT_WINDOW
from verbmotif.support.files import scratch_folder

FOLDS, TOP = 3, 20


def agreement(graph, corpus):
    """Of the motifs with merged frames. A link is `shared` as far as both have that motif so often."""
    edges = [
        edge
        for document in graph.documents(corpus)
        for edge in document.edges
        if 1 <= document.port_verbs[edge.source] - document.port_verbs[edge.target] <= DEFAULT_WINDOW
    ]
    print(f"{sum(edge.is_same_arg for edge in edges) / len(edges):.0%} of the gold links lie on one word")
    for order in 2, 3:
        gold, predicted = (
            verbmotif.top_motifs(graph, corpus, order=order, merge_frames=True, sort="count", limit=None, chains=own)
            .set_index("motif")["count"]
            for own in ("gold", "predicted")
        )  # fmt: skip
        both = pd.DataFrame({"gold": gold, "predicted": predicted}).fillna(0)
        shared, frequent = both.min(axis=1).sum(), both[both.max(axis=1) >= 3]
        # A motif that ties with the last of the gold's top is in it.
        in_top = both["gold"][predicted.index[:TOP]] >= gold.iloc[TOP - 1]
        yield {
            "corpus": corpus,
            "order": order,
            **both.sum().astype(int),
            "precision": shared / predicted.sum(),
            "recall": shared / gold.sum(),
            "motifs_from_3": len(frequent),
            "spearman": frequent.corr("spearman").iloc[0, 1],
            f"top_{TOP}": in_top.sum(),
            "least_in_top": gold.iloc[TOP - 1],
        }


def labelled_only(document):
    """LitBank labels people and places, so an edge between two ports that are no mentions has no gold to meet."""
    heads = {(mention.sent_idx, mention.tok_idx) for mention in document.mentions}
    known = [(verb.sent_idx, port.tok_idx) in heads for verb in document.verbs for port in verb.ports]
    edges = [
        edge for edge in document.predicted if known[edge.source] or known[edge.target] or edge.is_same_arg
    ]
    return replace(document, predicted=edges)


def load(graph, documents, corpus):
    for failure in graph.load(documents, corpus, mentions=True).failures:
        raise failure


def cross_validate(graph, data, work):
    recipe, people = PRESETS["bundled"], shipped_models.people(data)
    books = [document for document in people if document.doc_id.endswith("/book")]
    train = shipped_models.load(graph, data, "train", "extended")
    for fold in range(FOLDS):
        held = {book.doc_id.partition("/")[0] for book in books[fold::FOLDS]}
        if not (model := work / f"without-{fold}.zip").exists():
            others = [document for document in people if document.doc_id.partition("/")[0] not in held]
            with scratch_folder(work) as folder:
                training = Training.prepare(corpus_of(graph, train), recipe, folder)
                replace(training, people=others).fit(recipe)[0].save(model)
        load(graph, books[fold::FOLDS], f"fold {fold}")
        verbmotif.resolve(graph, model, f"fold {fold}", store=True)
        load(graph, list(map(labelled_only, graph.documents(f"fold {fold}"))), "litbank")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    with verbmotif.Graph(arguments.work / "agreement.db") as graph:
        dev = shipped_models.load(graph, arguments.data, "dev", "core")
        verbmotif.resolve(graph, None, dev, store=True)
        print(pd.DataFrame(agreement(graph, dev)).round(3).to_string(index=False), flush=True)
        cross_validate(graph, arguments.data, arguments.work)
        print(pd.DataFrame(agreement(graph, "litbank")).round(3).to_string(index=False))


if __name__ == "__main__":
    main()
