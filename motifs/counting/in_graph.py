"""Count motifs in the graph: Cypher over spans of the corpus, then a merge of the partial tables."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from verbmotif.graph.document_set import Numbers
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.choosing import announce, by_chains, countable
from verbmotif.motifs.columns import (
    KEYS,
    ROLE_PAIRS,
    check_order,
    link_columns,
    link_labels,
    role_pairs,
)
from verbmotif.motifs.counting import recurrences
from verbmotif.motifs.counting.links import SKIPPED, adapt, link_parameters
from verbmotif.motifs.counting.merging import join_pieces, merge_partials
from verbmotif.motifs.counting.spans import Span, spans
from verbmotif.motifs.settings import LETTERS, VERB_PAIRS, CountSettings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.files import scratch_folder
from verbmotif.support.progress import progress
from verbmotif.support.settings import check_whole_number
from verbmotif.support.workers import map_ahead

Queries = dict[str, str]
_NUMBERS = pa.list_(pa.int64())
_COUNTS = dict.fromkeys(("occurrences", "documents"), pa.int64())


def count_motifs(
    corpus: Corpus, order: int, settings: CountSettings, out: Path, min_count: int = 1
) -> MotifTable:
    """Write the table of the corpus's countable documents to the Parquet file `out`."""
    check_order(order)
    check_whole_number("--min-count", min_count, 1)
    corpus, settings = countable(corpus, settings)
    if settings.predicted:
        announce(corpus, settings)
    with scratch_folder(out.parent) as spill:
        partials = partial_tables(corpus, order, settings, spill)
        return merge_partials(partials, Stamp.of(corpus, order, settings, min_count), out)


def partial_tables(corpus: Corpus, order: int, settings: CountSettings, spill: Path) -> list[Path]:
    """Of countable documents. They are written into the folder `spill`."""
    # Listed as they are written: one that a cleaner of /tmp takes must be missed, not passed over.
    partials: list[Path] = []
    pieces: list[Path] = []
    count = _count_pairs if order == 2 else _count_triples

    def count_span(task: tuple[Span, Queries, CountSettings]) -> int:
        span, first = task[0], int(task[0].documents.catalog["seq"].iloc[0])
        for number, table in enumerate(count(*task)):
            # Links add up over the pieces of a document as they are.
            files = partials if span.whole or "linked" in table.column_names else pieces
            if files is pieces:
                table = table.append_column("piece_of", pa.repeat(first, len(table)))
            files.append(path := spill / f"{first}-{span.start}-{number}.parquet")
            pq.write_table(table, path, store_schema=False)
        return int(span.lengths.sum())

    with (
        ThreadPoolExecutor(corpus.store.parallel_reads) as threads,
        progress(task=f"counting {order}-way motifs", unit=" verbs", total=corpus.verbs) as bar,
    ):
        for verbs in map_ahead(
            threads, count_span, _tasks(corpus, order, settings), 2 * corpus.store.parallel_reads
        ):
            bar.update(verbs)
    corpus.check_unchanged()
    if pieces:
        partials.append(spill / "pieces.parquet")
        join_pieces(pieces, order, partials[-1])
    return sorted(partials)


def _tasks(
    corpus: Corpus, order: int, settings: CountSettings
) -> Iterator[tuple[Span, Queries, CountSettings]]:
    """Each span with its queries, which are adapted once for a range, since that can take a query itself."""
    names = ["occurrences2", "links2"] if order == 2 else ["triples"]
    names += ["signatures"] * (order == 2 and corpus.store.engine == "ladybug")
    for alike, own in by_chains(corpus, settings):
        for part in alike.ranges():
            queries = {name: adapt(part.store.read_query(f"motifs/{name}"), part, own) for name in names}
            yield from ((span, queries, own) for span in spans(part, order, own))


def _count_pairs(span: Span, queries: Queries, settings: CountSettings) -> Iterator[pa.Table]:
    """The partial tables of occurrences, of links and of recurrences."""
    texts = dict.fromkeys(KEYS[2], pa.string())
    if "signatures" in queries:
        names = _run(span, queries["signatures"], settings, signature=pa.string(), number=pa.int64())
        numbers = dict.fromkeys(["number_a", "number_b"], pa.int64())
        found = _run(span, queries["occurrences2"], settings, **numbers, **_COUNTS)
        for place, (number, text) in enumerate(zip(numbers, texts, strict=True)):
            places = pc.index_in(found[number], names["number"].combine_chunks()).combine_chunks()
            named = pa.DictionaryArray.from_arrays(places, names["signature"].combine_chunks())
            found = found.set_column(place, text, named)
    else:
        found = _run(span, queries["occurrences2"], settings, **texts, **_COUNTS)
    yield _unskipped(found, settings)
    found = _run(span, queries["links2"], settings, **texts, linked=pa.int64(), links=_NUMBERS, docs=_NUMBERS)
    found = _unskipped(found, settings)
    roles = _role_bits(found["links"].combine_chunks())
    yield _by_roles(found, roles, span.documents.port_set)
    signatures, verbs, row, document = _occurrences(found, 2)
    yield recurrences.of_pairs(signatures, verbs, roles[row], document, span.whole)


def _count_triples(span: Span, queries: Queries, settings: CountSettings) -> Iterator[pa.Table]:
    """The partial tables of occurrences and of recurrences."""
    texts = {key: pa.string() for key in KEYS[3] if key != "links"}
    pairs = dict.fromkeys(VERB_PAIRS, pa.float64())
    found = _unskipped(
        _run(span, queries["triples"], settings, **texts, **pairs, **_COUNTS, docs=_NUMBERS), settings
    )
    bits = [found[pair].to_numpy() for pair in pairs]
    yield found.append_column("links", link_labels(*bits)).select([*KEYS[3], *_COUNTS])
    signatures, verbs, row, document = _occurrences(found, 3)
    yield recurrences.of_triples(signatures, verbs, [of_pair[row] for of_pair in bits], document, span.whole)


def _run(span: Span, query: str, settings: CountSettings, **columns: pa.DataType) -> pa.Table:
    schema = pa.schema([pa.field(name, kind, nullable=False) for name, kind in columns.items()])
    return span.table(query, schema, **link_parameters(settings, span.documents))


def _unskipped(found: pa.Table, settings: CountSettings) -> pa.Table:
    for name in found.column_names if settings.filters_verbs else ():
        if name.startswith("signature_"):
            found = found.filter(pc.not_equal(found[name], SKIPPED))
    return found


def _role_bits(links: pa.ListArray) -> Numbers:
    """For each list of places in `ROLE_PAIRS`, in which a place may stand twice."""
    bits = np.zeros(len(links), np.int64)
    np.bitwise_or.at(bits, np.asarray(pc.list_parent_indices(links)), 1 << np.asarray(links.flatten()))
    return bits


def _by_roles(links: pa.Table, bits: Numbers, ports: str) -> pa.Table:
    """With a column for each pair of roles."""
    kept, linked = links.drop_columns(["links", "docs"]), links["linked"].to_numpy()
    counts = [linked * (bits >> ROLE_PAIRS.index(roles) & 1) for roles in role_pairs(ports)]
    return pa.table([*kept.columns, *counts], names=[*kept.column_names, *link_columns(ports)])


def _occurrences(found: pa.Table, order: int) -> tuple[pa.Array, list[Numbers], Numbers, Numbers]:
    """The distinct signatures, and for each occurrence its verbs' places among them, its row and its document."""
    docs = found["docs"].combine_chunks()
    row = np.asarray(pc.list_parent_indices(docs), np.int64)
    columns = [found[f"signature_{verb}"].combine_chunks() for verb in LETTERS[:order]]
    encoded = pa.concat_arrays(columns).dictionary_encode()
    verbs = [places[row] for places in np.split(np.asarray(encoded.indices, np.int64), order)]
    return encoded.dictionary, verbs, row, np.asarray(docs.flatten(), np.int64)
