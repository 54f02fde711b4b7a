"""The public API. A program written against these names keeps working in later releases."""

from verbmotif.api.corpora import Conversion, Download, convert, download, read
from verbmotif.api.graph import Graph
from verbmotif.api.importing import bulk_import
from verbmotif.api.learning.experiments import ExperimentResult, experiment
from verbmotif.api.learning.resolving import ResolveResult, rank_candidates, resolve
from verbmotif.api.learning.training import evaluate, features, train, write_features
from verbmotif.api.motifs.counting import batch_motifs, count_motifs, merge_motifs, write_motifs
from verbmotif.api.motifs.exploring import compare_motifs, narrative_chain, similar_verbs, top_motifs
from verbmotif.api.motifs.occurrences import find_motif, motif_cypher
from verbmotif.api.motifs.significance import motif_significance, shape_significance
from verbmotif.api.pictures import draw_document, write_report
from verbmotif.api.pipeline import RunResult, demo, run
from verbmotif.api.queries import named_queries, query, query_network
from verbmotif.graph.document import Document, Edge, Mention, Port, Verb
from verbmotif.graph.neo4j.server import LocalServer
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.scoring.evaluation import Evaluation
from verbmotif.loaders.ingest import LoadResult
from verbmotif.motifs.batch.running import BatchResult
from verbmotif.support.errors import InputError, QueryError, StoreError, VerbmotifError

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
