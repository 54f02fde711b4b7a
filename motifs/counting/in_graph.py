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
    ROLE_PAIRS,
    SHAPES,
    check_order,
    link_columns,
    link_labels,
    partial_schema,
    role_pairs,
)
from verbmotif.motifs.counting import recurrences
from verbmotif.motifs.counting.kernel import Numbers
from verbmotif.motifs.counting.links import SKIPPED, adapt, link_parameters
from verbmotif.motifs.counting.merging import check_min_count, merge_partials
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder
from verbmotif.support.parallel import map_ahead
from verbmotif.support.progress import progress

Documents = TypeVar("Documents", bound=DocumentSet)
_DOCS = pa.list_(pa.int64())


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
        found = run("links2", ["linked"], roles=pa.list_(pa.string()), docs=_DOCS)
        roles = _role_bits(found["roles"].combine_chunks())
        yield _by_roles(found, roles, part.port_set)
        signatures, verbs, row, document = _occurrences(found, order)
        yield recurrences.of_pairs(signatures, verbs, roles[row], document)
        return
    for shape, pairs in SHAPES.items():
        found = run(shape, ["occurrences", "documents"], docs=_DOCS, **dict.fromkeys(pairs, pa.float64()))
        bits = [
            found[pair].to_numpy() if pair in pairs else np.zeros(len(found)) for pair in ("ba", "ca", "cb")
        ]
        labelled = found.append_column("links", link_labels(*bits))
        yield labelled.append_column("shape", pa.repeat(shape, len(found))).select(schema.names)
        signatures, verbs, row, document = _occurrences(found, order)
        yield recurrences.of_triples(signatures, verbs, [of_pair[row] for of_pair in bits], document)


def _role_bits(roles: pa.ListArray) -> Numbers:
    """For each list of pairs of roles, in which a pair may stand twice."""
    bits, places = np.zeros(len(roles), np.int64), pc.index_in(roles.flatten(), pa.array(ROLE_PAIRS))
    np.bitwise_or.at(bits, np.asarray(pc.list_parent_indices(roles)), 1 << np.asarray(places, np.int64))
    return bits


def _by_roles(links: pa.Table, bits: Numbers, ports: str) -> pa.Table:
    """With a column for each pair of roles."""
    kept, linked = links.drop_columns(["roles", "docs"]), links["linked"].to_numpy()
    counts = [linked * (bits >> ROLE_PAIRS.index(roles) & 1) for roles in role_pairs(ports)]
    return pa.table([*kept.columns, *counts], names=[*kept.column_names, *link_columns(ports)])


def _occurrences(found: pa.Table, order: int) -> tuple[pa.Array, list[Numbers], Numbers, Numbers]:
    """The distinct signatures, and for each occurrence its verbs' places among them, its row and its document."""
    docs = found["docs"].combine_chunks()
    row = np.asarray(pc.list_parent_indices(docs), np.int64)
    columns = [found[f"signature_{verb}"].combine_chunks() for verb in "abc"[:order]]
    encoded = pa.concat_arrays(columns).dictionary_encode()
    verbs = [places[row] for places in np.split(np.asarray(encoded.indices, np.int64), order)]
    return encoded.dictionary, verbs, row, np.asarray(docs.flatten(), np.int64)
