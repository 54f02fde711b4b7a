"""What a reader gives. Parsing and converting are most of the work, so it leaves them to whoever has the cores."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from verbmotif.graph.document import Document, Extra
from verbmotif.loaders import limits
from verbmotif.loaders.predictions import as_predicted
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.syntax.cleaning.edits import Cleaned
from verbmotif.loaders.syntax.cleaning.steps import clean
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.coreference import TokenOffsets, check_nesting
from verbmotif.loaders.syntax.language import require_english
from verbmotif.loaders.syntax.trees import Parse, ParsedDocument, Span
from verbmotif.support.errors import InputError

_LANGUAGE_SAMPLE = 10_000  # characters
# Chains of mentions, each a start and an end.
Clusters = list[list[list[int]]]


@dataclass(slots=True)
class RawText:
    """`text` is as it was written, and offsets point into it."""

    file: str
    line: int | None
    doc_id: str
    text: str
    genre: str = ""
    extra: Extra | None = None
    clusters: Clusters | None = None  # in characters of `text`
    annotated: bool = False  # the clusters are gold
    cleaned: Cleaned | None = None  # if cleaning has changed it

    @property
    def words(self) -> str:
        """What is parsed."""
        return self.cleaned.text if self.cleaned else self.text

    @property
    def content(self) -> tuple[object, ...]:
        """All that its document follows from."""
        return self.doc_id, self.text, self.genre, self.extra, self.clusters, self.annotated

    def checked(self, options: ReadOptions, report: ReadReport | None = None) -> "RawText":
        """Refuses what the parser would only waste its time on. With a `report`, it also cleans the text."""
        limits.ID_BYTES.check(len(self.doc_id.encode()), self.file, self.line)
        limits.check_words(self.text, self.file, self.line)
        # Another system's mentions may cover anything.
        if report and options.clean and self.clusters is None and (cleaned := clean(self.text)).rounds:
            self.cleaned = cleaned
        # From the middle, since an abstract or a title page may be in another language.
        start = max(len(self.words) - _LANGUAGE_SAMPLE, 0) // 2
        require_english(self.words[start : start + _LANGUAGE_SAMPLE].split(), options, self.file, self.line)
        if report and self.cleaned:
            report.cleaned.update(self.cleaned.kinds)
        return self

    def is_annotated(self, options: ReadOptions) -> bool:
        return self.annotated if options.annotated is None else options.annotated

    def has_chains(self, options: ReadOptions) -> bool:
        """Gold or predicted ones."""
        return self.clusters is not None or self.is_annotated(options)

    def to_documents(self, parse: Parse, options: ReadOptions, report: ReadReport) -> list[Document]:
        """The document, or nothing but a failure in the report."""
        return report.attempt(self._document, parse, options, report)

    def _document(self, parse: Parse, options: ReadOptions, report: ReadReport) -> Document:
        parsed = ParsedDocument(self.doc_id, self.line, self.clusters is not None, self.genre, parse[0])
        parsed.source, parsed.offsets = self.text, parse[1]
        if self.cleaned:
            spans = self.cleaned.to_source([(first, last + 1) for first, last in parse[1]]).tolist()
            parsed.offsets = [(start, stop - 1) for start, stop in spans]
        if self.clusters:
            parsed.spans = self._spans(self.clusters, TokenOffsets(parse[1]), report)
            check_nesting(parsed, self.file)
        document = to_document(parsed, options, self.file)
        document.extra = self.extra
        report.check_verbs(document)
        return document if self.clusters is None or self.is_annotated(options) else as_predicted(document)

    def _spans(self, clusters: Clusters, offsets: TokenOffsets, report: ReadReport) -> list[Span]:
        """fastcoref's ends are exclusive and Maverick's inclusive. The tokens' boundaries tell which these are."""
        where = f"{self.file}:{self.line}"
        given = sorted((end, start, entity) for entity, spans in enumerate(clusters) for start, end in spans)
        inclusive, exclusive = (sum(offsets.is_whole(a, b - past) for b, a, _ in given) for past in (0, 1))
        past = int(exclusive >= inclusive)
        if max(inclusive, exclusive) < len(given) / 2:
            start, end = next((a, b) for b, a, _ in given if not offsets.is_whole(a, b - past))
            cause = f"most spans are no whole words of the text: [{start}, {end}] is {self.text[start:end][:40]!r}"
            raise InputError(self.file, self.line, f"{cause}. Do they count tokens, or was the text changed?")
        if given and inclusive == exclusive:
            report.tally(
                "row(s) do not show whether their spans' ends are inclusive, and are read as if not", where
            )
        spans = []
        for end, start, entity in given:
            last = end - past
            if not (0 <= start <= last < len(self.text) and (tokens := offsets.tokens(start, last))):
                report.tally("mention(s) left out that fit no token of the text", where)
                continue
            if not offsets.is_whole(start, last):
                report.tally(
                    "mention(s) start or end off a token's boundary, and take the tokens they touch", where
                )
            spans.append(Span(str(entity), tokens))
        return spans


@dataclass(frozen=True)
class UnreadPart:
    """A part of a file that gives some documents, and that can be sent to a worker."""

    read: Callable[[ReadOptions, ReadReport], Iterable["Piece"]]
    digest: str  # of all that it reads, but not of where that lies
    size: int  # in bytes

    @classmethod
    def of(
        cls, read: Callable[[ReadOptions, ReadReport], Iterable["Piece"]], *content: str | bytes
    ) -> "UnreadPart":
        parts = [part if isinstance(part, bytes) else part.encode(errors="surrogatepass") for part in content]
        digest = hashlib.sha256(repr(list(map(len, parts))).encode())
        for part in parts:
            digest.update(part)
        return cls(read, digest.hexdigest(), sum(map(len, parts)))


Piece = Document | RawText | UnreadPart
# A reader raises InputError to give up on a file, and uses `report.attempt` for each document of it.
Reader = Callable[[Source, ReadOptions, ReadReport], Iterator[Piece]]
