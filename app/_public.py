"""The public API. A program written against these names keeps working in later releases."""

from verbmotif.api.corpora import Conversion, Download, convert, download, read
from verbmotif.api.experiments import ExperimentResult, experiment
from verbmotif.api.exploring import compare_motifs, narrative_chain, similar_verbs, top_motifs
from verbmotif.api.graph import Graph
from verbmotif.api.importing import bulk_import
from verbmotif.api.learning import evaluate, features, train, write_features
from verbmotif.api.motifs import batch_motifs, count_motifs, merge_motifs, write_motifs
from verbmotif.api.occurrences import find_motif, motif_cypher
from verbmotif.api.pictures import draw_document, write_report
from verbmotif.api.pipeline import RunResult, demo, run
from verbmotif.api.queries import named_queries, query, query_network
from verbmotif.api.resolving import ResolveResult, rank_candidates, resolve
from verbmotif.api.significance import motif_significance, shape_significance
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
    "ExperimentResult",
    "Graph",
    "InputError",
    "LoadResult",
    "LocalServer",
    "Mention",
    "Model",
    "Port",
    "QueryError",
    "ResolveResult",
    "RunResult",
    "StoreError",
    "Verb",
    "VerbmotifError",
    "batch_motifs",
    "bulk_import",
    "compare_motifs",
    "convert",
    "count_motifs",
    "demo",
    "download",
    "draw_document",
    "evaluate",
    "experiment",
    "features",
    "find_motif",
    "merge_motifs",
    "motif_cypher",
    "motif_significance",
    "named_queries",
    "narrative_chain",
    "query",
    "query_network",
    "rank_candidates",
    "read",
    "resolve",
    "run",
    "shape_significance",
    "similar_verbs",
    "top_motifs",
    "train",
    "write_features",
    "write_motifs",
    "write_report",
]
