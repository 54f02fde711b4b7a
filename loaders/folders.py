"""Write documents into a folder, a file each."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from verbmotif.graph.document import Document
from verbmotif.graph.errors import VerbmotifError


def file_stem(doc_id: str) -> str:
    """A file name that stays inside its folder. An id that had to change gets a hash, so no two collide."""
    safe = re.sub(r"^[.-]|[^A-Za-z0-9_.-]", "_", doc_id)[:120]
    return safe if safe == doc_id else f"{safe}~{_hash(doc_id)}"


def write_folder(
    documents: Iterable[Document], folder: Path, suffix: str, write: Callable[[Document, Path], None]
) -> list[Path]:
    """Write each document to `folder`, leaving other files alone, and return the paths."""
    folder.mkdir(parents=True, exist_ok=True)
    paths: dict[str, Path] = {}
    # Many file systems ignore case.
    taken: set[str] = set()
    for document in documents:
        if document.doc_id in paths:
            raise VerbmotifError(f"two documents have the id {document.doc_id!r}: write them to two folders")
        stem = file_stem(document.doc_id)
        if stem.lower() in taken:
            stem += f"~{_hash(document.doc_id)}"
        taken.add(stem.lower())
        paths[document.doc_id] = folder / f"{stem}{suffix}"
        write(document, paths[document.doc_id])
    return list(paths.values())


def _hash(doc_id: str) -> str:
    return hashlib.sha256(doc_id.encode()).hexdigest()[:12]
