"""The public API. A program written against these names keeps working in later releases."""

from verbmotif.api.corpora import Conversion, Download, convert, download, read
from verbmotif.api.graph import Graph
from verbmotif.api.importing import bulk_import
from verbmotif.api.learning import evaluate, features, train, write_features
from verbmotif.api.motifs import batch_motifs, count_motifs, merge_motifs, write_motifs
from verbmotif.api.pipeline import RunResult, demo, run
from verbmotif.graph.document import Document, Edge, Mention, Port, Verb
from verbmotif.graph.errors import InputError, QueryError, StoreError, VerbmotifError
from verbmotif.graph.server import LocalServer
from verbmotif.learning.evaluation import Evaluation
from verbmotif.learning.model import Model
from verbmotif.loaders.ingest import LoadResult
from verbmotif.motifs.batch import BatchResult

__all__ = [
    "BatchResult",
    "Conversion",
    "Document",
    "Download",
    "Edge",
    "Evaluation",
    "Graph",
    "InputError",
    "LoadResult",
    "LocalServer",
    "Mention",
    "Model",
    "Port",
    "QueryError",
    "RunResult",
    "StoreError",
    "Verb",
    "VerbmotifError",
    "batch_motifs",
    "bulk_import",
    "convert",
    "count_motifs",
    "demo",
    "download",
    "evaluate",
    "features",
    "merge_motifs",
    "read",
    "run",
    "train",
    "write_features",
    "write_motifs",
]
