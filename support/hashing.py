"""Hashes that users' files keep. A field that is added later must not change them."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def hex_digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(), digest_size=size).hexdigest()


def int_digest(text: str) -> int:
    """64 bits with a sign, as stores and Parquet hold them."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def file_digest(path: Path) -> str:
    """Its SHA-256."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def source_digest(*names: str) -> str:
    """Of the code of these modules and packages, which are not imported. No user's file depends on it."""
    origins = [Path(str(getattr(find_spec(name), "origin", ""))) for name in names]
    sources = sorted(
        {
            path
            for origin in origins
            for path in (origin.parent.rglob("*.*") if origin.stem == "__init__" else [origin])
            if path.suffix in (".py", ".cypher", ".html", ".css", ".js")
        }
    )
    return hex_digest("".join(path.read_text("utf-8") for path in sources), 8)


def hashed_fields(record: Any, released: str) -> dict[str, Any]:
    """A dataclass's `released` fields in that order, then those of its others that are not at their default."""
    names = released.split()
    return {name: getattr(record, name) for name in names} | dict(_set_fields(record, names))


def _set_fields(record: Any, known: list[str]) -> Iterator[tuple[str, Any]]:
    for field in fields(record):
        if field.name not in known and (value := getattr(record, field.name)) != field.default:
            yield field.name, value
