"""Text that is yet to be parsed. Parsing is most of the work, so readers leave it to whoever has the cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from verbmotif.graph.document import Document, Extra
from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.language import require_english
from verbmotif.loaders.syntax.trees import ParsedDocument, Sentence

_LANGUAGE_SAMPLE = 10_000  # characters
# The sentences, and each token's first and last character.
Parse = tuple[list[Sentence], list[tuple[int, int]]]


@dataclass(slots=True)
class RawText:
    """Plain values only, since a batch run keeps it as JSON."""

    file: str
    line: int | None
    doc_id: str
    text: str
    genre: str = ""
    extra: Extra | None = None

    def checked(self, options: ReadOptions) -> "RawText":
        """Refuses what the parser would only waste its time on."""
        limits.ID_BYTES.check(len(self.doc_id.encode()), self.file, self.line)
        require_english(self.text[:_LANGUAGE_SAMPLE].split(), options, self.file, self.line)
        return self

    def is_annotated(self, options: ReadOptions) -> bool:
        return bool(options.annotated)

    def has_chains(self, options: ReadOptions) -> bool:
        return self.is_annotated(options)

    def to_documents(self, parse: Parse, options: ReadOptions, report: ReadReport) -> list[Document]:
        """The document, or nothing but a failure in the report."""
        parsed = ParsedDocument(self.doc_id, self.line, genre=self.genre, sentences=parse[0])
        documents = report.attempt(to_document, parsed, options, self.file)
        for document in documents:
            document.extra = self.extra
            report.check_verbs(document)
        return documents


Piece = Document | RawText
# A reader raises InputError to give up on a file, and uses `report.attempt` for each document of it.
Reader = Callable[[Source, ReadOptions, ReadReport], Iterator[Piece]]
