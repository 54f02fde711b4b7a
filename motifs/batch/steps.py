"""The steps of a batch run that workers do. Each writes one file, whole or not at all, and can be repeated."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.loaders.admission import Listing
from verbmotif.loaders.inputs import InputFile, read_file
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.motifs.columns import partial_schema
from verbmotif.motifs.counting.kernel import Numbers, count_pairs, count_triples, link_bits
from verbmotif.motifs.counting.merging import merge_partition
from verbmotif.motifs.counting.skeletons import SKELETON, flatten, skeleton
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.files import atomic_write

_REPORT_KEY = "report"
_ROW_GROUP_DOCUMENTS = 500
_TYPES = {str: pa.string(), bool: pa.bool_(), int: pa.int64()}
CATALOG = pa.schema({name: _TYPES[kind] for name, kind in Listing.__annotations__.items()})
_PARSED = pa.unify_schemas([CATALOG, SKELETON])


@dataclass(frozen=True)
class Step(ABC):
    out: Path
    size: int  # its share of the stage's work, for the progress bar

    @abstractmethod
    def __call__(self) -> None: ...


@dataclass(frozen=True)
class Parse(Step):
    """Files -> their documents' skeletons, with the report of the reading."""

    files: list[InputFile]
    options: ReadOptions
    settings: CountSettings

    def __call__(self) -> None:
        report = ReadReport()
        rows = (
            Listing.of(document, file.path)._asdict() | skeleton(document, self.settings)
            for file in self.files
            for document in read_file(file, self.options, report)
        )
        with atomic_write(self.out) as partial, pq.ParquetWriter(partial, _PARSED) as writer:
            while group := list(islice(rows, _ROW_GROUP_DOCUMENTS)):
                writer.write_table(pa.Table.from_pylist(group, _PARSED))
            writer.add_key_value_metadata({_REPORT_KEY: report.to_json()})


@dataclass(frozen=True)
class Count(Step):
    """Chosen skeletons -> a partial table with a row group for each partition."""

    documents: list[tuple[Path, Numbers]]  # rows of skeleton files
    order: int
    settings: CountSettings
    partitions: int

    def __call__(self) -> None:
        chosen = [part for path, rows in self.documents for part in _read_rows(path, rows)]
        corpus = flatten(pa.concat_tables(chosen))
        bits = link_bits(corpus, self.settings)
        counts = (count_pairs if self.order == 2 else count_triples)(corpus, bits)
        partition = (_hashes(counts["signature_a"]) ^ _hashes(counts["signature_b"]) >> 7) % self.partitions
        counts = counts.append_column("partition", pa.array(partition)).take(
            np.argsort(partition, kind="stable")
        )
        schema = partial_schema(self.order).append(pa.field("partition", pa.int64()))
        with atomic_write(self.out) as partial, pq.ParquetWriter(partial, schema) as writer:
            sizes = np.bincount(partition)
            for start, size in zip(np.cumsum(sizes) - sizes, sizes, strict=True):
                if size:
                    writer.write_table(counts.slice(start, size))


@dataclass(frozen=True)
class Merge(Step):
    """One partition of every partial table -> its sums."""

    partials: list[Path]
    order: int
    partition: int

    def __call__(self) -> None:
        merge_partition(self.partials, self.order, self.partition, self.out)


def read_report(skeletons: Path) -> ReadReport:
    return ReadReport.from_json(pq.read_metadata(skeletons).metadata[_REPORT_KEY.encode()])


def _read_rows(path: Path, rows: Numbers) -> Iterator[pa.Table]:
    with pq.ParquetFile(path) as file:
        start = 0
        for group in range(file.num_row_groups):
            end = start + file.metadata.row_group(group).num_rows
            if len(inside := rows[(rows >= start) & (rows < end)]):
                yield file.read_row_group(group, SKELETON.names, use_threads=False).take(inside - start)
            start = end


def _hashes(signatures: pa.ChunkedArray) -> Numbers:
    """The same on every worker, which Python's own hash is not."""
    encoded = signatures.combine_chunks().dictionary_encode()
    hashes = np.array([zlib.crc32(text.encode()) for text in encoded.dictionary.to_pylist()], np.int64)
    return np.asarray(hashes[encoded.indices.to_numpy()])
