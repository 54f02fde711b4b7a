"""What every reader is given: a source, the user's options, and a report to write to."""

import codecs
import json
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field
from io import BufferedReader
from typing import Any, ParamSpec, TypedDict, TypeVar

from verbmotif.graph.document import PORT_SETS, Document
from verbmotif.support.errors import InputError, VerbmotifError

FORMATS = (
    "graphml",
    "conllu",
    "conll2012",
    "ontonotes",
    "agiga",
    "corenlp-xml",
    "corenlp-json",
    "ace",
    "gigaword",
    "wikiextractor",
    "text",
    "json",
    "csv",
    "tsv",
    "parquet",
)
ARGUMENTS = ("basic", "propagated")
PARTITIONS = ("train", "dev", "test")
MAX_WARNINGS = 100
_EXAMPLES = 3

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    """One open, decompressed file or archive member."""

    name: str  # as messages show it
    stem: str  # names a document that has no id of its own
    stream: "BufferedReader[Any]"
    # The content of a file in the same folder, or None if there is no file of that name.
    sibling: Callable[[str], bytes | None] = lambda name: None
    input: str = ""  # the folder or archive that the user named. Files named one by one have none.

    def fallback_id(self, number: int) -> str:
        """The id of the file's document with this number, from 0, if it has none of its own."""
        return f"{self.stem}.{number}" if number else self.stem


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How inputs become documents. Batch runs compare these to notice changed settings."""

    format: str | None = None  # None: detected from each file's content
    arguments: str = "basic"
    annotated: bool | None = None  # None: as each source says
    mentions: bool = False  # keep every gold mention, not only the verbs' arguments
    doc_types: str | Sequence[str] = ()  # of Gigaword; empty: all
    partition: str | None = None
    encoding: str | None = None  # of files that neither start with a byte order mark nor declare one
    spacy_model: str = "en_core_web_sm"
    reparse: bool = False  # keep the tokens and chains, and take the trees from the parser
    # Of a table of texts. None: the column with the usual name.
    text_column: str | None = None
    id_column: str | None = None
    genre_column: str | None = None
    predicted: bool = False  # the chains are a system's output
    ports: str = "core"  # "extended" adds prepositional arguments and copular clauses

    def __post_init__(self) -> None:
        types = self.doc_types
        names = {name.strip().lower() for name in (types.split(",") if isinstance(types, str) else types)}
        object.__setattr__(self, "doc_types", tuple(sorted(names - {""})))
        if self.partition == "development":
            object.__setattr__(self, "partition", "dev")
        choices = {
            "format": FORMATS,
            "arguments": ARGUMENTS,
            "partition": PARTITIONS,
            "ports": tuple(PORT_SETS),
        }
        for name, allowed in choices.items():
            value = getattr(self, name)
            if value not in allowed and (value is not None or name in ("arguments", "ports")):
                raise VerbmotifError(f"{name} is {value!r}, but must be one of {', '.join(allowed)}")
        if self.predicted and self.annotated:
            raise VerbmotifError("chains are either --predicted or --annotated: leave out one of them")
        for name in "text_column", "id_column", "genre_column":
            if not isinstance(value := getattr(self, name), str | None):
                raise VerbmotifError(f"{name} is {value!r}, but must be a column's name as a string")
        if self.encoding is not None and not is_text_encoding(self.encoding):
            raise VerbmotifError(f"unknown encoding {self.encoding!r}: try utf-8 or latin-1")


class ReadKeywords(TypedDict, total=False):
    """`ReadOptions` as the keywords of public functions. docs/formats.md explains them."""

    format: str | None
    arguments: str
    annotated: bool | None
    mentions: bool
    doc_types: str | Sequence[str]
    partition: str | None
    encoding: str | None
    spacy_model: str
    reparse: bool
    text_column: str | None
    id_column: str | None
    genre_column: str | None
    predicted: bool
    ports: str


def is_text_encoding(name: str) -> bool:
    """Python also has codecs for other jobs."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return codecs.lookup(name).name not in ("idna", "punycode", "unicode-escape", "raw-unicode-escape")


@dataclass
class _Tally:
    line: int  # its place among the warnings
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class ReadReport:
    """Everything that did not become a document just as it stood. The warnings stay few on any corpus."""

    failures: list[InputError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _tallies: dict[str, _Tally] = field(default_factory=dict, repr=False, compare=False)
    # Each file that looked for another beside it, the name that it asked for, and that file's state.
    neighbours: list[tuple[str, str, list[int]]] = field(default_factory=list, repr=False, compare=False)
    _withdrawn: set[str] = field(default_factory=set, repr=False, compare=False)

    def to_json(self) -> str:
        failures = [(error.file, error.line, error.cause) for error in self.failures]
        tallies = {what: astuple(tally) for what, tally in self._tallies.items()}
        return json.dumps([failures, self.warnings, tallies, self.neighbours, sorted(self._withdrawn)])

    @classmethod
    def from_json(cls, text: str | bytes) -> "ReadReport":
        failures, warnings, tallies, neighbours, withdrawn = json.loads(text)
        counted = {what: _Tally(*tally) for what, tally in tallies.items()}
        return cls(
            [InputError(*failure) for failure in failures], warnings, counted, neighbours, set(withdrawn)
        )

    def fail(self, error: InputError) -> None:
        # A traceback would keep the whole document alive, also that of an error behind this one.
        error.__context__ = None
        self.failures.append(error.with_traceback(None))

    def attempt(self, read: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> list[T]:
        """What `read` returns, as a list, or else nothing: one bad document does not stop the next."""
        try:
            return [read(*arguments, **keywords)]
        except InputError as error:
            self.fail(error)
            return []

    def warn(self, file: str, line: int | None, message: str) -> None:
        self._add(str(InputError(file, line, message)))

    def check_verbs(self, document: Document) -> None:
        if not document.verbs:
            self.tally("document(s) have no verb with an argument", document.doc_id)

    def tally(self, what: str, example: str, count: int = 1) -> None:
        """Count something that may happen in every file. One warning sums it up: "12 <what> (a, b, ...)"."""
        self._count(what, [example], count)

    def withdraw(self, what: str) -> None:
        """Drop a tally for good, also from the reports merged with this one: one case has disproved it."""
        self._withdrawn.add(what)
        if tally := self._tallies.pop(what, None):
            del self.warnings[tally.line]
            for later in self._tallies.values():
                later.line -= later.line > tally.line

    def merge(self, other: "ReadReport") -> None:
        """Add a worker's report to this one."""
        self.failures += other.failures
        for what in other._withdrawn:
            self.withdraw(what)
        summaries = {tally.line: what for what, tally in other._tallies.items()}
        for line, warning in enumerate(other.warnings):
            if line in summaries:
                tally = other._tallies[summaries[line]]
                self._count(summaries[line], tally.examples, tally.count)
            else:
                self._add(warning)

    def _add(self, warning: str) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(warning)
        else:
            self.tally("more warning(s)", warning)

    def _count(self, what: str, examples: list[str], count: int) -> None:
        if what in self._withdrawn:
            return
        if what not in self._tallies:
            self._tallies[what] = _Tally(len(self.warnings))
            self.warnings.append("")
        tally = self._tallies[what]
        tally.count += count
        tally.examples = list(dict.fromkeys(tally.examples + examples))[: _EXAMPLES + 1]
        shown = tally.examples[:_EXAMPLES] + ["..."] * (len(tally.examples) > _EXAMPLES)
        self.warnings[tally.line] = " ".join(f"{tally.count:,} {what} ({', '.join(shown)})".split())


def wants_type(doc_type: str, options: ReadOptions, report: ReadReport) -> bool:
    """Whether a Gigaword document of this type is read. The others are counted."""
    if options.doc_types and doc_type.lower() not in options.doc_types:
        report.tally("document(s) skipped for their type", doc_type or "none")
        return False
    return True
