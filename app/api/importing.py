"""The fast first load of the local Neo4j server."""

from typing import Unpack

from verbmotif.api.graph import Graph, store_of
from verbmotif.api.keywords import spelled_out
from verbmotif.api.paths import Inputs, input_list
from verbmotif.graph.neo4j.importing import check_importable, import_batches
from verbmotif.graph.neo4j.server import LocalServer
from verbmotif.graph.store.corpus import DEFAULT_CORPUS
from verbmotif.loaders.bulk_reading import read_chunks
from verbmotif.loaders.ingest import Intake, LoadResult
from verbmotif.loaders.inputs import list_files
from verbmotif.loaders.reading import ReadKeywords, ReadOptions, ReadReport
from verbmotif.support.parallel import worker_count

_VERBS_PER_ROW_GROUP = 50_000


@spelled_out
def bulk_import(
    inputs: Inputs, corpus: str = DEFAULT_CORPUS, *, workers: int | None = None, **read: Unpack[ReadKeywords]
) -> LoadResult:
    """Fill the stopped, empty local server with Neo4j's offline importer. The server is left stopped."""
    server, paths, report = LocalServer(), input_list(inputs), ReadReport()
    intake = Intake(corpus, report)
    chunks = read_chunks(list_files(paths), ReadOptions(**read), report, worker_count(workers))
    check_importable(server)
    import_batches(server, corpus, (tables for tables, _ in intake.batches(chunks, _VERBS_PER_ROW_GROUP)))
    intake.result.check_found(paths)
    try:
        # The importer makes no indexes, and opening a store for writing does.
        with Graph(server.start(port=0)) as graph, store_of(graph).writing():
            return intake.result
    finally:
        server.stop()
