"""Which of the documents that were read are taken. Loading, batch runs, converting and resolving all ask here."""

import zlib
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verbmotif.graph.document import Document
from verbmotif.graph.identity import fingerprint
from verbmotif.loaders.inputs import InputFile, read_documents
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.support.errors import InputError


class Listing(NamedTuple):
    """A document as a row of a catalog."""

    name: str
    file: str
    genre: str
    annotated: bool
    arguments: str
    resolver: str
    verbs: int
    fingerprint: int
    checksum: int  # of its text and edges; a store's digest would slow a batch run by a quarter
    port_set: str = "core"

    @classmethod
    def of(cls, document: Document, file: str, its_fingerprint: int | None = None) -> "Listing":
        edges = document.edges + document.predicted
        ends = array("q", [len(document.edges), *[edge.source << 32 | edge.target for edge in edges]])
        return cls(
            document.doc_id,
            file.encode(errors="replace").decode(),
            document.genre,
            document.annotated,
            document.arguments,
            document.resolver,
            len(document.verbs),
            fingerprint(document) if its_fingerprint is None else its_fingerprint,
            zlib.crc32(document.text.encode(errors="replace"), zlib.crc32(ends)),
            document.port_set,
        )


class Admission:
    """The first document with an id is taken, if it has the arguments and ports of the others."""

    def __init__(self, report: ReadReport, arguments: str | None = None, ports: str | None = None) -> None:
        self._report, self._kinds = report, {"arguments": arguments, "ports": ports}
        self._seen: dict[str, tuple[str, int]] = {}

    def file_of(self, name: str) -> str:
        return self._seen[name][0]

    def admits(self, listing: Listing) -> bool:
        name, file, *content = listing
        for what, its in ("arguments", listing.arguments), ("ports", listing.port_set):
            self._kinds[what] = others = self._kinds[what] or its
            if its != others:
                cause = f"document {name!r} has {its} {what}, and the others {others} ones"
                self._report.fail(InputError(file, None, f"{cause}: give it another --corpus or --out"))
                return False
        if name not in self._seen:
            self._seen[name] = file, hash(tuple(content))
            return True
        if self._seen[name][1] == hash(tuple(content)):
            self._report.warn(
                file, None, f"document {name!r} repeats the one in {self.file_of(name)}, and counts once"
            )
        else:
            cause = f"left out: document {name!r} has the id of another document in {self.file_of(name)}"
            self._report.fail(InputError(file, None, f"{cause}; rename one, or give each its own corpus"))
        return False

    def read(self, files: Iterable[InputFile], options: ReadOptions) -> Iterator[Document]:
        found = read_documents(files, options, self._report)
        return (document for file, document in found if self.admits(Listing.of(document, file)))
