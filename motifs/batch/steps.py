"""A step of a batch run, and those that count. Each writes one file, whole or not at all, and can be repeated."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.motifs.counting.kernel import Numbers, count_pairs, count_triples, link_bits
from verbmotif.motifs.counting.merging import merge_partition
from verbmotif.motifs.counting.skeletons import SKELETON, flatten
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.files import atomic_write


@dataclass(frozen=True)
class Step(ABC):
    out: Path
    size: int  # its share of the stage's work, for the progress bar

    @abstractmethod
    def __call__(self) -> None: ...


@dataclass(frozen=True)
class Count(Step):
    """Chosen skeletons -> a partial table with a row group for each partition."""

    documents: list[tuple[Path, Numbers]]  # rows of skeleton files
    order: int
    settings: CountSettings
    partitions: int
    ports: str

    def __call__(self) -> None:
        chosen = [part for path, rows in self.documents for part in read_rows(path, rows)]
        corpus = flatten(pa.concat_tables(chosen), self.settings)
        bits = link_bits(corpus, self.settings)
        counts = (count_pairs if self.order == 2 else count_triples)(corpus, bits, self.ports)
        partition = (_hashes(counts["signature_a"]) ^ _hashes(counts["signature_b"]) >> 7) % self.partitions
        counts = counts.append_column("partition", pa.array(partition))
        if self.partitions > 1:
            # Small numbers are sorted in linear time.
            counts = counts.take(
                np.argsort(partition.astype(np.min_scalar_type(self.partitions)), kind="stable")
            )
        with (
            atomic_write(self.out) as partial,
            pq.ParquetWriter(partial, counts.schema, write_statistics=["partition"]) as writer,
        ):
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
    ports: str

    def __call__(self) -> None:
        merge_partition(self.partials, self.order, self.ports, self.partition, self.out)


def read_rows(path: Path, rows: Numbers) -> Iterator[pa.Table]:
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
