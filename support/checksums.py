"""A checksum inside a Parquet file that covers all of it, the footer too. Any Parquet reader still opens the file.

Parquet's own checksums leave out the footer, and DuckDB does not look at them.
"""

import json
import mmap
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.support.errors import InputError
from verbmotif.support.files import atomic_write

_KEY = "verbmotif.checksum"
_MARK = b"crc32:"
_DIGITS = 8


def write_sealed(
    path: Path, schema: pa.Schema, parts: Iterable[pa.Table], metadata: Mapping[str, str]
) -> int:
    """Returns the number of rows."""
    rows = 0
    with atomic_write(path) as partial:
        with pq.ParquetWriter(partial, schema, write_statistics=False) as writer:
            for part in parts:
                writer.write_table(part)
                rows += len(part)
            writer.add_key_value_metadata({**metadata, _KEY: _MARK.decode() + "0" * _DIGITS})
        with partial.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
            place, checksum = _checksum(content)
            content[place] = checksum
            content.flush()
    return rows


def is_intact(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        place, checksum = _checksum(content)
        return content[place] == checksum


def _checksum(content: mmap.mmap) -> tuple[slice, bytes]:
    """Where the digits stand, and what they must be for the bytes around them."""
    start = content.rfind(_MARK) + len(_MARK)
    with memoryview(content) as view:
        return slice(start, start + _DIGITS), b"%08x" % zlib.crc32(
            view[start + _DIGITS :], zlib.crc32(view[:start])
        )


@contextmanager
def sealed_stamp(path: Path, key: str, newest: int, kind: str, source: str) -> Iterator[dict[str, Any]]:
    """The JSON under `key` of a table of this `kind`. What the caller cannot make sense of in it is damage too."""
    try:
        stamp = json.loads(pq.read_metadata(path).metadata[key.encode()])
        if stamp["format"] > newest:
            cause = f"a {kind} of format {stamp['format']}, and this verbmotif reads up to {newest}"
            raise InputError(str(path), None, f"{cause}: upgrade verbmotif")
        yield stamp
    except FileNotFoundError:
        raise InputError(str(path), None, "no such file") from None
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        raise InputError(str(path), None, f"not a {kind}, or a damaged one: give {source}") from None
