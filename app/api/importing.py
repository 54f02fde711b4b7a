"""The fast first load of the local Neo4j server."""

from collections.abc import Iterable, Iterator
from typing import Any

from verbmotif.api.graph import Graph, store_of
from verbmotif.api.keywords import takes
from verbmotif.api.paths import Inputs, input_list
from verbmotif.graph.neo4j.importing import check_importable, import_batches
from verbmotif.graph.neo4j.server import LocalServer
from verbmotif.graph.store.corpus import check_corpus_name
from verbmotif.loaders.ingest import LoadResult, in_tables
from verbmotif.loaders.inputs import list_files, nothing_found
from verbmotif.loaders.pipeline.listing import DuplicateCheck
from verbmotif.loaders.pipeline.running import FinishedDocument, Pipeline
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.settings import DEFAULT_CORPUS
from verbmotif.support.workers import local_workers

_VERBS_PER_ROW_GROUP = 50_000


@takes(ReadOptions)
def bulk_import(
    inputs: Inputs, corpus: str = DEFAULT_CORPUS, *, workers: int | None = None, **read: Any
) -> LoadResult:
    """Fill the stopped, empty local server with Neo4j's offline importer. The server is left stopped."""
    server, paths, report = LocalServer(), input_list(inputs), ReadReport()
    files, result = list_files(paths), LoadResult(corpus, failures=report.failures)
    check_corpus_name(corpus)
    check_importable(server)

    def admitted(bundles: Iterable[list[FinishedDocument]]) -> Iterator[tuple[FinishedDocument, bool]]:
        check = DuplicateCheck(report, mixes=not read.get("arguments"))
        for document in (one for bundle in bundles for one in bundle if check.admits(one.listing)):
            result.names.append(document.listing.name)
            yield document, False

    with local_workers(workers) as pool:
        pipeline = Pipeline(ReadOptions(**read), pool, report)
        batches = in_tables(admitted(pipeline.run(pipeline.read(files))), _VERBS_PER_ROW_GROUP)
        import_batches(server, corpus, (tables for tables, _ in batches))
    result.added, result.warnings = len(result.names), report.said()
    result.failures += [nothing_found(paths, report)] * (not result.names and not result.failures)
    try:
        # The importer makes no indexes, and opening a store for writing does.
        with Graph(server.start(port=0)) as graph, store_of(graph).writing():
            return result
    finally:
        server.stop()
