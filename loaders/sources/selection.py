"""Which files of a folder or archive belong to the corpus, judged by their names."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO

# A command keeps a file of this name in its output folder until it is done.
UNFINISHED = "verbmotif-unfinished.txt"

_PACKING = re.compile(r"(\.(gz|bz2|xz))+$", re.IGNORECASE)
_CORPUS = re.compile(r"([._](conll[up]*|skel)|\.(graphml|apf\.xml))(\.(gz|bz2|xz))?$", re.IGNORECASE)
_MAYBE_CORPUS = re.compile(r"\.(xml|jsonl?)(\.(gz|bz2|xz))?$", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"(^|[-_. ])(read_?me|licen[cs]e)([-_. ]|$)"
    r"|^(authors|changelog|changes|citation|copying|manifest|metadata|notice|requirements)(\.|$)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/)")
_ONTONOTES = re.compile(r"(.*[._])(gold_conll|auto_conll|gold_skel|auto_skel)", re.IGNORECASE)
_ONTONOTES_VERSIONS = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")
_ACE_STAGES = ("timex2norm", "adj", "fp1", "fp2")
_PARTITIONS = {"train": "train", "dev": "dev", "development": "dev", "test": "test"}


@dataclass(frozen=True, slots=True)
class Entry:
    """A file on disk or in an archive."""

    name: str  # as messages show it
    inner: str  # its path below the INPUT, with forward slashes
    named: bool  # by the user
    beside_corpus: bool = False  # its INPUT holds annotated files, so a .txt file is a note or their raw text
    # Finds a file of the same folder by its name in any case, and gives the function that opens it.
    neighbour: Callable[[str], Callable[[], IO[bytes]] | None] = lambda name: None

    def member(self, path: str) -> "Entry":
        inner = path if self.named else f"{self.inner}/{path}"
        return Entry(f"{self.name}/{path}", inner, named=False, beside_corpus=self.beside_corpus)

    @property
    def file_name(self) -> str:
        """Without the ending of a compressed file."""
        return _PACKING.sub("", self.inner.rpartition("/")[2])


def is_hidden(path: str) -> bool:
    return _HIDDEN.search(path) is not None


def is_paperwork(name: str) -> bool:
    return _PAPERWORK.search(name) is not None


def is_corpus_name(name: str) -> bool:
    """Whether a file of this name is surely meant to be read, so that a failure is no stray file."""
    return _CORPUS.search(name) is not None


def may_be_corpus_name(name: str) -> bool:
    return _MAYBE_CORPUS.search(name) is not None


def holds_corpus(paths: Iterable[str]) -> bool:
    return any(
        (is_corpus_name(path) or may_be_corpus_name(path))
        and not is_hidden(path)
        and not is_paperwork(path.rpartition("/")[2])
        for path in paths
    )


def needs_neighbours(name: str) -> bool:
    return name.lower().endswith((".sgm", ".apf.xml", ".txt", *_ONTONOTES_VERSIONS))


def has_better_version(entry: Entry) -> bool:
    """OntoNotes holds a document with gold and automatic trees, ACE 2005 at each stage of its annotation."""
    folder, _, name = entry.inner.rpartition("/")
    if (stage := folder.rpartition("/")[2]) in _ACE_STAGES:
        later = _ACE_STAGES[: _ACE_STAGES.index(stage)]
        return any(entry.neighbour(f"../{other}/{name}") for other in later)
    if not name.endswith(("_conll", "_skel")) or not (match := _ONTONOTES.fullmatch(name)):
        return False
    better = _ONTONOTES_VERSIONS[: _ONTONOTES_VERSIONS.index(match[2].lower())]
    return any(entry.neighbour(match[1] + version) for version in better)


def annotation_name(name: str) -> str | None:
    """X.apf.xml for an X.sgm, which is ACE's text if that file exists."""
    return f"{name[:-4]}.apf.xml" if name[-4:].lower() == ".sgm" else None


def partition_of(entry: Entry) -> str | None:
    """From the innermost folder named after a partition, else from a name such as en_gum-ud-dev.conllu."""
    *folders, name = entry.inner.lower().split("/")
    # The INPUT itself may be the partition's folder or archive.
    above = entry.name.replace("\\", "/").lower().removesuffix(entry.inner.lower()).rstrip("/")
    top = above.rpartition("/")[2]
    words = [*reversed(folders), top, *reversed(re.split("[-_.]", name)), *re.split("[-_.]", top)]
    return next((_PARTITIONS[word] for word in words if word in _PARTITIONS), None)
