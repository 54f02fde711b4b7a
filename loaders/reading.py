"""What every reader is given: a source, the user's options, and a report to write to."""

import codecs
import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from io import BufferedReader
from typing import Any, ParamSpec, TypeVar, cast

from verbmotif.graph.document import PORT_SETS, Document
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.settings import check_settings, setting
from verbmotif.support.wording import first_few, respelled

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
    "docx",
    "html",
    "epub",
    "markdown",
    "pdf",
    "srt",
    "vtt",
    "json",
    "csv",
    "tsv",
    "xlsx",
    "parquet",
)
NO_TREE = "sentence(s) have no tree, and so no verbs"
ARGUMENTS = ("basic", "propagated")
PARTITIONS = ("train", "dev", "test")
PARTITION_OF_NAME = {name: name for name in PARTITIONS} | {"development": "dev"}
USUAL_PIPELINE = "en_core_web_sm"
MAX_WARNINGS = 100
_EXAMPLES = 3

P = ParamSpec("P")
T = TypeVar("T")


class FileId(str):
    """An id that only the file's name has given, and that another input's file may so share by chance."""


def _no_sibling(_name: str) -> None:
    return None


@dataclass(frozen=True)
class Source:
    """One open, decompressed file or archive member."""

    name: str  # as messages show it
    stem: str  # its name without folders and extension
    stream: "BufferedReader[Any]"
    # The content of a file in the same folder, or None if there is no file of that name.
    sibling: Callable[[str], bytes | None] = _no_sibling
    input: str = ""  # the folder or archive that the user named. Files named one by one have none.
    folder: str = ""  # its folders below the input, each with a slash
    encoding: str = "utf-8-sig"

    def closed(self) -> "Source":
        """Just its names, which can go to another process."""
        return replace(self, stream=cast(Any, None), sibling=_no_sibling)

    def fallback_id(self, number: int = 0) -> str:
        """The id of the file's document with this number, from 0, if it has none of its own."""
        return FileId(f"{self.folder}{self.stem}.{number}" if number else self.folder + self.stem)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How inputs become documents."""

    format: str | None = setting(
        None,
        "Read every file in this format. By default each file's content decides.",
        flag="--input-format",
        choices=FORMATS,
    )
    arguments: str | None = setting(
        None,
        "propagated also finds the arguments that verbs share, and mends the parser's lemmas and roles. basic takes "
        "a verb's own dependents as they are annotated, as the papers do. The default is the corpus's own, else "
        "propagated.",
        choices=ARGUMENTS,
    )
    ports: str = setting(
        "core",
        'core takes subjects and objects. extended adds prepositional arguments, as the role P, and copular "be".',
        choices=tuple(PORT_SETS),
    )
    annotated: bool | None = setting(
        None,
        "Say whether the documents have coreference annotation. By default each one's source decides.",
        off="--not-annotated",
    )
    mentions: bool = setting(False, "Keep every gold mention, not only those that are a verb's argument.")
    doc_types: str | Sequence[str] = setting(
        (), "Keep only Gigaword documents of this type, such as story.", flag="--doc-type", metavar="TYPE"
    )
    partition: str | None = setting(
        None,
        "Keep only the files whose folder or name puts them in this partition.",
        choices=tuple(PARTITION_OF_NAME),
    )
    encoding: str | None = setting(
        None,
        "The encoding of files that do not declare one, such as latin-1. By default it is UTF-8, or "
        "Windows-1252 for a text or table that is not.",
        metavar="NAME",
    )
    spacy_model: str = setting(
        USUAL_PIPELINE,
        "The spaCy pipeline that parses inputs without syntax, or its folder. The usual one is fetched from GitHub "
        "when it is first needed.",
        metavar="NAME",
    )
    reparse: bool = setting(
        False, "Keep the tokens and chains, and take tags and trees from spaCy, as raw text gets them."
    )
    text_column: str | None = setting(
        None,
        "The column of a table that holds the texts. By default it is text, body or content.",
        metavar="NAME",
    )
    id_column: str | None = setting(
        None,
        "The column that names the documents. By default it is id or doc_id; else ids come from the texts, "
        "so that an edited text is a new document.",
        metavar="NAME",
    )
    genre_column: str | None = setting(
        None, "The column that holds the genres. By default it is genre.", metavar="NAME"
    )
    predicted: bool = setting(
        False, "The input's chains are a system's output: keep them as predictions, never as annotation."
    )
    clean: bool = setting(
        True,
        "Take out of raw text what is no part of it, such as Project Gutenberg's licence, tags and page heads.",
        off="--no-clean",
    )
    metadata: str | None = setting(
        None,
        "A CSV or Excel table with a row for each file, whose columns its documents get. One column names the files, "
        "with or without their folders and extension, or the documents' ids.",
        metavar="FILE",
    )

    def __post_init__(self) -> None:
        types = self.doc_types
        names = {name.strip().lower() for name in (types.split(",") if isinstance(types, str) else types)}
        object.__setattr__(self, "doc_types", tuple(sorted(names - {""})))
        object.__setattr__(self, "partition", PARTITION_OF_NAME.get(self.partition or "", self.partition))
        if self.metadata is not None:
            # A corpus remembers it, and the next run may start in another folder.
            object.__setattr__(self, "metadata", os.path.realpath(self.metadata))
        check_settings(self)
        if self.predicted and self.annotated:
            raise VerbmotifError("chains are either --predicted or --annotated: leave out one of them")
        for name in "text_column", "id_column", "genre_column":
            if not isinstance(value := getattr(self, name), str | None):
                raise VerbmotifError(f"{name} is {value!r}, but must be a column's name as a string")
        if self.encoding is not None and not is_text_encoding(self.encoding):
            raise VerbmotifError(f"unknown encoding {self.encoding!r}: try utf-8 or latin-1")

    @property
    def tree_arguments(self) -> str:
        """Those that an input with trees gets."""
        return self.arguments or "propagated"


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
    cleaned: Counter[str] = field(default_factory=Counter)  # texts, by what was taken out
    duplicates: int = 0  # documents that were dropped
    _tallies: dict[str, _Tally] = field(default_factory=dict, repr=False, compare=False)
    _withdrawn: set[str] = field(default_factory=set, repr=False, compare=False)

    @property
    def is_empty(self) -> bool:
        return not (self.failures or self.warnings or self._withdrawn)

    def said(self) -> list[str]:
        """The warnings, in their reader's words."""
        kinds = ", ".join(f"{kind} in {count:,}" for kind, count in self.cleaned.most_common())
        cleaned = [f"cleaned before parsing: {kinds} text(s); --no-clean keeps them as they are"] * bool(
            kinds
        )
        return list(map(respelled, self.warnings + cleaned))

    def to_json(self) -> str:
        """Without the failures, since what has failed is tried again."""
        tallies = {what: astuple(tally) for what, tally in self._tallies.items()}
        return json.dumps([self.warnings, tallies, sorted(self._withdrawn)])

    @classmethod
    def from_json(cls, text: str) -> "ReadReport":
        warnings, tallies, withdrawn = json.loads(text)
        tallied = {what: _Tally(*tally) for what, tally in tallies.items()}
        return cls(warnings=warnings, _tallies=tallied, _withdrawn=set(withdrawn))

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
        self._add(InputError(file, line, message).args[0])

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
        self.cleaned += other.cleaned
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
        shown = first_few(tally.examples, _EXAMPLES)
        self.warnings[tally.line] = " ".join(f"{tally.count:,} {what} ({shown})".split())


def wants_type(doc_type: str, options: ReadOptions, report: ReadReport) -> bool:
    """Whether a Gigaword document of this type is read. The others are counted."""
    if options.doc_types and doc_type.lower() not in options.doc_types:
        report.tally("document(s) skipped for their type", doc_type or "none")
        return False
    return True
