"""The public API. A program written against these names keeps working in later releases."""

from verbmotif.api.corpora import Conversion, Download, convert, download, read
from verbmotif.api.importing import bulk_import
from verbmotif.graph.document import Document, Edge, Mention, Port, Verb
from verbmotif.motifs.batch import BatchResult
from verbmotif.api.graph import Graph
from verbmotif.api.learning import evaluate, features, train, write_features
from verbmotif.api.motifs import batch_motifs, merge_motifs, count_motifs, write_motifs
from verbmotif.api.pipeline import RunResult, demo, run
from verbmotif.graph.errors import InputError, QueryError, StoreError, VerbmotifError
from verbmotif.graph.server import LocalServer
from verbmotif.learning.evaluation import Evaluation
from verbmotif.learning.model import Model
from verbmotif.loaders.ingest import LoadResult

__all__ = ["Conversion","Download","convert","download","read","bulk_import","Document","Edge","Mention","Port","Verb","BatchResult","batch_motifs","merge_motifs",
    "Evaluation",
    "Graph",
    "InputError",
    "LoadResult",
    "LocalServer",
    "Model",
    "QueryError",
    "RunResult",
    "StoreError",
    "VerbmotifError",
    "count_motifs",
    "demo",
    "evaluate",
    "features",
    "run",
    "train",
    "write_features",
    "write_motifs",
]
