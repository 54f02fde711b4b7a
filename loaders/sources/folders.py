"""Write documents into a folder, a file each."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from verbmotif.graph.document import Document
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import publishing


class FileStems:
    """Names for documents' files that stay inside their folder and never collide."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}  # by the stem in lower case, since many file systems ignore case

    def of(self, doc_id: str) -> str:
        stem = re.sub(r"^[.-]|[^A-Za-z0-9_.-]", "_", doc_id)[:120]
        if stem != doc_id or self._ids.get(stem.lower(), doc_id) != doc_id:
            stem += f"~{hashlib.sha256(doc_id.encode()).hexdigest()[:12]}"
        if stem.lower() in self._ids:
            raise VerbmotifError(f"two documents have the id {doc_id!r}: write them to two folders")
        self._ids[stem.lower()] = doc_id
        return stem


def write_folder(
    documents: Iterable[Document], folder: Path, suffix: str, write: Callable[[Document, Path], None]
) -> list[Path]:
    """Write each document to `folder`, and return the paths."""
    stems, paths = FileStems(), []
    with publishing(folder) as staged:
        for document in documents:
            write(document, path := staged / (stems.of(document.doc_id) + suffix))
            paths += [folder / path.name] * path.exists()
    return paths
