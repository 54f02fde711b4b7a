"""A checksum inside a Parquet file that covers all of it, the footer too. Any Parquet reader still opens the file.

Parquet's own checksums leave out the footer, and DuckDB does not look at them.
"""

import mmap
import zlib
from pathlib import Path

KEY = "verbmotif.checksum"
_MARK = b"crc32:"
_DIGITS = 8
# The writer puts this under KEY, and `seal` fills it in.
BLANK = _MARK.decode() + "0" * _DIGITS


def seal(path: Path) -> None:
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        place, checksum = _checksum(content)
        content[place] = checksum
        content.flush()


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
