"""A second file inside a Parquet file, between its last page and its footer.

Readers go from the footer straight to the pages, so none sees it. In the footer's metadata, each would have to load it.
"""

import os
import shutil
from pathlib import Path
from typing import BinaryIO

_TAIL = 8  # the footer's length, and "PAR1"
_BLOCK = 1 << 20


def insert(annex: Path, path: Path) -> None:
    with path.open("r+b") as file, annex.open("rb") as content:
        start = _seek_footer(file)
        footer = file.read()
        file.seek(start)
        shutil.copyfileobj(content, file)
        file.write(footer)


def extract(path: Path, size: int, out: Path) -> None:
    """`size` is the annex's, in bytes, which the writer has to note in the metadata."""
    with path.open("rb") as file, out.open("wb") as copy:
        file.seek(_seek_footer(file) - size)
        for done in range(0, size, _BLOCK):
            copy.write(file.read(min(_BLOCK, size - done)))


def _seek_footer(file: BinaryIO) -> int:
    file.seek(-_TAIL, os.SEEK_END)
    return file.seek(-_TAIL - int.from_bytes(file.read(4), "little"), os.SEEK_END)
