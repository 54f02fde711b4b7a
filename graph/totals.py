"""How much a corpus holds."""

from typing import Any

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.store.corpus import Corpus


def corpus_stats(corpus: DocumentSet) -> dict[str, Any]:
    sizes = corpus.sizes()
    return {
        "corpus": corpus.name,
        "documents": len(corpus),
        "annotated": int(corpus.catalog["annotated"].sum()),
        "verbs": sizes["Verb"],
        "ports": sizes["Port"],
        "edges": sizes["COREF"],
        "arguments": corpus.arguments,
        "port_set": corpus.port_set,
        "complete": not (isinstance(corpus, Corpus) and corpus.unfinished),
        "resolved": int(corpus.is_resolved.sum()),
        "predicted_edges": sizes["PREDICTED"],
    }
