"""Count motifs in the graph: Cypher over ranges of documents, then a merge of the partial tables."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.columns import (
    SHAPES,
    check_order,
    link_columns,
    link_labels,
    partial_schema,
    role_pairs,
)
from verbmotif.motifs.counting.links import SKIPPED, adapt, link_parameters
from verbmotif.motifs.counting.merging import check_min_count, merge_partials
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder
from verbmotif.support.parallel import map_ahead
from verbmotif.support.progress import progress

Documents = TypeVar("Documents", bound=DocumentSet)


def settled(documents: DocumentSet, settings: CountSettings) -> CountSettings:
    """With the default chains filled in: gold, unless these documents have nothing but predictions."""
    if settings.chains:
        return settings
    documents = documents.having(settings.where)
    if documents.catalog["annotated"].any():
        return replace(settings, chains="gold")
    if not documents.has_chains:
        raise VerbmotifError(documents.lack_of_chains)
    return replace(settings, chains="predicted")


def countable(documents: Documents, settings: CountSettings) -> Documents:
    """The documents that `where` asks for, and in which a missing edge means "not linked"."""
    settings, documents = settled(documents, settings), documents.having(settings.where)
    if settings.prepositions and documents.port_set == "core":
        raise VerbmotifError(f"--prepositions needs P ports: read {documents.owner} with --ports extended")
    if not settings.predicted:
        return documents.annotated()
    found = documents.resolved()
    settings.announce()
    return found


def count_motifs(
    corpus: Corpus, order: int, settings: CountSettings, out: Path, min_count: int = 1
) -> MotifTable:
    """Write the table of the corpus's countable documents to the Parquet file `out`."""
    check_order(order)
    check_min_count(min_count)
    settings = settled(corpus, settings)
    corpus = countable(corpus, settings)
    with (
        scratch_folder(out.parent) as spill,
        ThreadPoolExecutor(corpus.store.parallel_reads) as threads,
        progress(task=f"counting {order}-way motifs", unit=" verbs", total=corpus.verbs) as bar,
    ):
        # Listed as they are written: one that a cleaner of /tmp takes must be missed, not passed over.
        partials: list[Path] = []

        def count_range(part: Corpus) -> int:
            for number, table in enumerate(_partial_tables(part, order, settings)):
                partials.append(path := spill / f"{part.catalog['seq'].iloc[0]}-{number}.parquet")
                pq.write_table(table, path)
            return part.verbs

        for verbs in map_ahead(threads, count_range, corpus.ranges(), 2 * corpus.store.parallel_reads):
            bar.update(verbs)
        corpus.check_unchanged()
        return merge_partials(sorted(partials), Stamp.of(corpus, order, settings, min_count), out)


def _partial_tables(part: Corpus, order: int, settings: CountSettings) -> Iterator[pa.Table]:
    schema = partial_schema(order, part.port_set)

    def run(name: str, counts: list[str], **others: pa.DataType) -> pa.Table:
        query = adapt(part.store.read_query(f"motifs/{name}"), part, settings)
        signatures = [f"signature_{verb}" for verb in "abc"[:order]]
        types = {column: schema.field(column).type for column in signatures + counts} | others
        fields = pa.schema([pa.field(column, kind, nullable=False) for column, kind in types.items()])
        found = part.table(query, fields, **link_parameters(settings))
        for column in signatures if settings.filters_verbs else ():
            found = found.filter(pc.not_equal(found[column], SKIPPED))
        return found

    if order == 2:
        yield run("occurrences2", ["occurrences", "documents"])
        yield _by_roles(run("links2", ["linked"], roles=pa.list_(pa.string())), part.port_set)
        return
    for shape, pairs in SHAPES.items():
        found = run(shape, ["occurrences", "documents"], **dict.fromkeys(pairs, pa.float64()))
        bits = [found[pair] if pair in pairs else np.zeros(len(found)) for pair in ("ba", "ca", "cb")]
        labelled = found.append_column("links", link_labels(*bits))
        yield labelled.append_column("shape", pa.repeat(shape, len(found))).select(schema.names)


def _by_roles(links: pa.Table, ports: str) -> pa.Table:
    """A column for each pair of roles in place of their list, in which a pair may stand twice."""
    roles = links["roles"].combine_chunks()
    counts = np.zeros((len(role_pairs(ports)), len(links)), np.int64)
    rows = np.asarray(pc.list_parent_indices(roles))
    counts[np.asarray(pc.index_in(roles.flatten(), pa.array(role_pairs(ports)))), rows] = links[
        "linked"
    ].to_numpy()[rows]
    kept = links.drop_columns("roles")
    return pa.table([*kept.columns, *counts], names=[*kept.column_names, *link_columns(ports)])
