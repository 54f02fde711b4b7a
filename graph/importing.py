"""A first load of the local Neo4j server with `neo4j-admin database import`, which needs no transactions."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.graph.errors import StoreError
from verbmotif.graph.records import RELATIONSHIPS, to_records
from verbmotif.graph.server import LocalServer
from verbmotif.graph.store import FORMAT, open_store
from verbmotif.graph.tables import Tables, place


def check_importable(server: LocalServer) -> None:
    """The importer replaces the whole database, so there must be nothing to lose."""
    if server.uri:
        raise StoreError("the importer needs the server stopped: run `verbmotif neo4j stop`")
    if server.unfinished_import.exists() or not (server.home / "data" / "databases" / "neo4j").exists():
        return
    try:
        store = open_store(server.start(port=0))
        try:
            nodes = store.table(store.read_query("store/any_data"), {}, pa.schema({"found": pa.int64()}))
        finally:
            store.close()
    finally:
        server.stop()
    if len(nodes):
        raise StoreError(f"the database in {server.home} is not empty: add to it with `verbmotif load`")


def import_batches(server: LocalServer, corpus: str, batches: Iterable[Tables]) -> None:
    """Make the server's database anew from these documents, unless there are none."""
    server.prepare()
    with tempfile.TemporaryDirectory(prefix="import-", dir=server.home) as folder:
        writers: dict[str, pq.ParquetWriter] = {}
        documents = 0

        def append(label: str, table: pa.Table) -> None:
            if label not in writers:
                writers[label] = pq.ParquetWriter(Path(folder, f"{label}.parquet"), table.schema)
            writers[label].write_table(table)

        try:
            for tables in batches:
                for label, records in to_records(place(tables, corpus, documents)).items():
                    if len(records):
                        append(label, records.rename_columns(_header(label, records.column_names)))
                documents += len(tables["Document"])
            stamp = {":ID(Store)": [0], "name": ["verbmotif"], "format": [FORMAT], "nextSeq": [documents]}
            append("VerbmotifStore", pa.table(stamp))
        finally:
            for writer in writers.values():
                writer.close()
        if not documents:
            return
        # Relative paths, because the importer takes a path for a regular expression.
        files = [
            f"--{'relationships' if label in RELATIONSHIPS else 'nodes'}={label}={Path(folder).name}/{label}.parquet"
            for label in writers
        ]
        options = [
            "--input-type=parquet",
            "--id-type=integer",
            "--strict=true",
            "--overwrite-destination=true",
        ]
        check_importable(server)  # Reading took a while.
        server.unfinished_import.touch()
        server.admin(["database", "import", "full", "neo4j", *options, "--max-off-heap-memory=50%", *files])
        server.unfinished_import.unlink()


def _header(label: str, columns: list[str]) -> list[str]:
    if label in RELATIONSHIPS:
        start, end = RELATIONSHIPS[label]
        return [f":START_ID({start})", f":END_ID({end})", *columns[2:]]
    return [f":ID({label})", *columns[1:]]
