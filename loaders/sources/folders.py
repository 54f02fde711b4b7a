"""Write documents into a folder, a file each."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from verbmotif.graph.document import Document
from verbmotif.loaders.sources.selection import UNFINISHED
from verbmotif.support.errors import VerbmotifError

_NOTICE = (
    "verbmotif has not finished writing this folder. If it is no longer running, run its command again.\n"
)


def file_stem(doc_id: str) -> str:
    """A file name that stays inside its folder. An id that had to change gets a hash, so no two collide."""
    safe = re.sub(r"^[.-]|[^A-Za-z0-9_.-]", "_", doc_id)[:120]
    return safe if safe == doc_id else f"{safe}~{_hash(doc_id)}"


class OutputFolder:
    """Gives out paths. From the first until `finish`, a file in the folder says that it is unfinished."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._marked = folder, False
        self._ids: set[str] = set()
        self._stems: set[str] = set()

    def path(self, name: str) -> Path:
        if not self._marked:
            (self._folder / UNFINISHED).write_text(_NOTICE)
            self._marked = True
        return self._folder / name

    def stem(self, doc_id: str) -> str:
        """The name of a document's files, which no other document of this run gets."""
        if doc_id in self._ids:
            raise VerbmotifError(f"two documents have the id {doc_id!r}: write them to two folders")
        stem = file_stem(doc_id)
        # Many file systems ignore case.
        if stem.lower() in self._stems:
            stem += f"~{_hash(doc_id)}"
        self._ids.add(doc_id)
        self._stems.add(stem.lower())
        return stem

    def finish(self) -> None:
        if self._marked:
            (self._folder / UNFINISHED).unlink(missing_ok=True)


def write_folder(
    documents: Iterable[Document], folder: Path, suffix: str, write: Callable[[Document, Path], None]
) -> list[Path]:
    """Write each document to `folder`, leaving other files alone, and return the paths."""
    output, paths = OutputFolder(folder), []
    for document in documents:
        paths.append(output.path(output.stem(document.doc_id) + suffix))
        write(document, paths[-1])
    output.finish()
    return paths


def _hash(doc_id: str) -> str:
    return hashlib.sha256(doc_id.encode()).hexdigest()[:12]
