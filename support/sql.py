"""DuckDB, which sums and sorts tables larger than memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from verbmotif.support.errors import VerbmotifError, explained
from verbmotif.support.files import scratch_folder
from verbmotif.support.memory import RAISE_LIMIT, free_address_space, threads_within
from verbmotif.support.workers import worker_count

_MEMORY_MB = 700


@contextmanager
def connect(spill: Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with bounded memory, which spills into `spill` or else the temporary folder."""
    # Each thread needs room of its own, whatever spills.
    threads = min(worker_count(None), 4)
    megabytes = _MEMORY_MB * max(2, threads) // 2
    if (free := free_address_space()) is not None:
        threads, megabytes = threads_within(free, threads), min(megabytes, (free >> 20) // 2)
    with scratch_folder(spill) as folder:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": f"{megabytes}MB",
            "threads": threads,
            "temp_directory": str(folder),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=config) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield connection
        except (duckdb.IOException, duckdb.OutOfMemoryException, duckdb.InvalidInputException) as error:
            if free is not None and isinstance(error, duckdb.OutOfMemoryException):
                raise VerbmotifError(f"out of memory: {RAISE_LIMIT}") from None
            raise VerbmotifError(explained(str(error).splitlines()[0])) from None
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except (duckdb.Error, pa.ArrowException, UnicodeDecodeError) as error:
            cause = str(error).partition("\n")[0]
            raise VerbmotifError(
                f"a table cannot be read, and may be damaged ({cause}): count it again"
            ) from None
        except RuntimeError as error:
            # This is how DuckDB passes on Ctrl-C.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise


def view(connection: duckdb.DuckDBPyConnection, name: str, files: Sequence[Path]) -> None:
    """Of Parquet files, each with some of its columns. DuckDB would take `*` for a wildcard and `a=1/` for a column."""
    paths = [
        "".join(f"[{sign}]" if sign in "*?[" else sign for sign in str(path.resolve())) for path in files
    ]
    connection.read_parquet(paths, hive_partitioning=False, union_by_name=True).create_view(name)


def copy(connection: duckdb.DuckDBPyConnection, query: str, out: Path) -> None:
    connection.execute(f"COPY ({query}) TO $out (FORMAT parquet)", {"out": str(out.resolve())})
