"""A motif table on disk: a Parquet file that says how it was counted and over which documents.

Beside it lies a second one, with the recurrences that `counting.recurrences` defines.
"""

import base64
import json
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from verbmotif.graph.document_set import DocumentSet
from verbmotif.motifs import annex
from verbmotif.motifs.choosing import basis_of, predicted_share
from verbmotif.motifs.settings import LETTERS, CountSettings, stamped_settings
from verbmotif.support import checksums, sql
from verbmotif.support.errors import InputError
from verbmotif.support.hashing import hashed_fields, hex_digest
from verbmotif.support.table_files import write_table

FORMAT = 3
STAMP_KEY = "verbmotif"
# In a file of recurrences: the `Stamp.digest` of its table.
COUNTED_KEY = "verbmotif.recurrences"
DAMAGED = (
    "this motif table is damaged, or was changed after it was counted: count again, or fetch another copy"
)

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, kw_only=True, eq=False)
class Stamp:
    order: int
    settings: CountSettings
    arguments: str
    fingerprints: NDArray[np.int64] = field(repr=False)  # of the counted documents
    left_out: int = 0  # documents without annotation
    min_count: int = 1
    ports: str = "core"
    # A hash of each one's name and fingerprint, which tells it from its reprints. Format 1 has none.
    names: NDArray[np.int64] | None = field(default=None, repr=False)
    predicted: int = 0  # the documents that have predicted chains, if the chains are mixed

    def __post_init__(self) -> None:
        # Tables that do not name their chains were counted on annotation.
        object.__setattr__(self, "settings", replace(self.settings, chains=self.settings.chains or "gold"))

    @classmethod
    def of(cls, documents: DocumentSet, order: int, settings: CountSettings, min_count: int) -> "Stamp":
        return cls(
            order=order,
            settings=settings,
            arguments=documents.arguments,
            fingerprints=documents.catalog["fingerprint"].to_numpy(),
            left_out=documents.left_out,
            min_count=min_count,
            ports=documents.port_set,
            names=named_hashes(documents.catalog),
            predicted=predicted_share(documents, settings),
        )

    @property
    def digest(self) -> str:
        return hex_digest(self.to_json(format=2), 16)

    @property
    def comparable(self) -> dict[str, Any]:
        """What two tables must agree in, to be summed or compared."""
        return {"order": self.order, "arguments": self.arguments, "ports": self.ports, **vars(self.settings)}

    def announce(self) -> None:
        """For results that have no room to say it themselves."""
        log.info("based on %s", basis_of(self.settings, len(self.fingerprints), self.predicted))

    def includes(self, catalog: pd.DataFrame) -> NDArray[np.bool_]:
        """Which documents were counted themselves. Without `names`, their exact reprints too."""
        if self.names is None:
            return np.isin(catalog["fingerprint"], self.fingerprints)
        return np.isin(named_hashes(catalog), self.names)

    def to_json(self, format: int = FORMAT) -> str:
        settings = hashed_fields(self.settings, "window relation skip_participants particles")
        # Earlier formats say nothing of it, and merge.
        if not settings.pop("merge_negated", False):
            settings["merge_negated"] = False
        # Models know their tables by the text of format 1, where the relation told the chains if it could.
        if format == 1 and (settings["chains"], settings["relation"]) == ("predicted", "coref"):
            settings["relation"] = settings.pop("chains")
        elif format == 1 and settings["chains"] == "gold":
            del settings["chains"]
        stamp = hashed_fields(
            replace(self, names=None), "order settings arguments fingerprints left_out min_count"
        )
        stamp |= {"settings": settings, "fingerprints": _packed(self.fingerprints)}
        if format > 1 and self.names is not None:
            stamp["names"] = _packed(self.names)
        return json.dumps({"format": format, **stamp})


def file_name(order: int) -> str:
    """Of a table in a folder of results."""
    return f"motifs{order}.parquet"


def of_order(tables: Iterable["MotifTable"], order: int) -> list["MotifTable"]:
    return [table for table in tables if table.stamp.order == order]


class Counts(Protocol):
    """What statistics need of a motif table. The cache keeps what they derive, and then leaves the table shut."""

    @property
    def stamp(self) -> Stamp: ...

    @property
    def path(self) -> Path: ...

    def recurrences(self, scratch: Path) -> Path:
        """Their file, which may have to be written into the folder `scratch`."""

    def derive(
        self,
        connection: duckdb.DuckDBPyConnection,
        name: str,
        form: str,
        query: Callable[[], str],
        by: str,
        once: bool = False,
    ) -> None:
        """Give the connection a relation `name` with the rows of the query, which `form` must tell from all others.

        `query` defines whatever else its SQL reads. The rows are mostly looked up `by` these columns. With `once`,
        they are not worth holding in memory for this one connection.
        """


@dataclass(frozen=True, eq=False)
class MotifTable:
    path: Path
    stamp: Stamp
    rows: int
    annex_bytes: int = 0  # only in a table of format 2

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "MotifTable":
        file, source = Path(path), "a .parquet file from `motifs count` or `motifs batch`"
        with checksums.sealed_stamp(file, STAMP_KEY, FORMAT, "motif table", source) as stamp:
            # Format 1 has no checksum.
            if not (checksums.is_intact(file) if stamp.pop("format") != 1 else _is_readable(file)):
                raise InputError(str(path), None, DAMAGED)
            stamp["settings"] = stamped_settings(stamp["settings"])
            for hashes in stamp.keys() & {"fingerprints", "names"}:
                stamp[hashes] = np.frombuffer(base64.b64decode(stamp[hashes]), "<i8")
            metadata = pq.read_metadata(path)
            annex_bytes = int(metadata.metadata.get(annex.ANNEX_KEY.encode(), 0))
            return cls(file, Stamp(**stamp), metadata.num_rows, annex_bytes)

    def to_pandas(self) -> pd.DataFrame:
        return pa.concat_tables(self.parts()).to_pandas()

    def parts(self) -> Iterator[pa.Table]:
        """The rows in parts that fit in memory, starting with an empty one."""
        with pq.ParquetFile(self.path) as file:
            yield file.schema_arrow.remove_metadata().empty_table()
            for batch in file.iter_batches(1 << 17):
                yield pa.table(batch).replace_schema_metadata()

    @property
    def has_recurrences(self) -> bool:
        path = recurrences_beside(self.path)
        with suppress(OSError, KeyError, TypeError, ValueError, pa.ArrowException):
            if pq.read_metadata(path).metadata[COUNTED_KEY.encode()].decode() == self.stamp.digest:
                return checksums.is_intact(path)
        return bool(self.annex_bytes)

    def recurrences(self, scratch: Path) -> Path:
        if self.annex_bytes:
            annex.extract(self.path, self.annex_bytes, copy := scratch / f"{self.stamp.digest}.parquet")
            return copy
        if not self.has_recurrences:
            cause = (
                "this table does not say in how many documents a motif is linked: put its own "
                f"{recurrences_beside(self.path).name} beside it or, if it comes from an earlier verbmotif, count again"
            )
            raise InputError(str(self.path), None, cause)
        return recurrences_beside(self.path)

    def derive(
        self,
        connection: duckdb.DuckDBPyConnection,
        name: str,
        form: str,
        query: Callable[[], str],
        by: str,
        once: bool = False,
    ) -> None:
        connection.execute(f"CREATE TEMP {'VIEW' if once else 'TABLE'} {name} AS {query()}")

    def export(self, path: Path) -> None:
        """Write the rows as CSV or TSV, which have no room for the stamp."""
        write_table(self.parts(), path)
        self.stamp.announce()


def view_by_lemma(connection: duckdb.DuckDBPyConnection, name: str, tables: Sequence[MotifTable]) -> None:
    """A view of the tables' rows with bare lemmas for labels, so that a motif may have several rows."""
    selects = []
    for number, table in enumerate(tables):
        sql.view(connection, f"{name}{number}", [table.path])
        settings, lemma = table.stamp.settings, "lemma_{0}"
        lemma = lemma if settings.merge_negated else f"regexp_replace({lemma}, '^not ', '')"
        lemma = f"split_part({lemma}, ' ', 1)" if settings.particles or settings.prepositions else lemma
        replaced = ", ".join(f"{lemma} AS lemma_{{0}}".format(verb) for verb in LETTERS[: table.stamp.order])
        selects.append(f"SELECT * REPLACE ({replaced}) FROM {name}{number}")
    connection.execute(f"CREATE TEMP VIEW {name} AS {' UNION ALL BY NAME '.join(selects)}")


def recurrences_beside(table: Path) -> Path:
    return table.with_suffix(".recurrences.parquet")


def named_hashes(catalog: pd.DataFrame) -> NDArray[np.int64]:
    hashes = "".join(hex_digest(name, 8) for name in catalog["name"].tolist())
    return np.asarray(np.frombuffer(bytes.fromhex(hashes), "<i8") ^ catalog["fingerprint"].to_numpy())


def _packed(hashes: NDArray[np.int64]) -> str:
    return base64.b64encode(np.sort(hashes).astype("<i8").tobytes()).decode()


def _is_readable(path: Path) -> bool:
    """Whether every page can be decoded, which is all that can be known of a table without a checksum."""
    with pq.ParquetFile(path) as file:
        return bool(sum(map(len, file.iter_batches())) == file.metadata.num_rows)
