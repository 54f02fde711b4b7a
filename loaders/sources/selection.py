"""Which files of a folder or archive belong to the corpus, judged by their names."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import IO

from verbmotif.loaders.reading import PARTITION_OF_NAME

PROSE_ENDINGS = {
    (".docx", ".docm"): "docx",
    (".html", ".htm", ".xhtml"): "html",
    (".epub",): "epub",
    (".md", ".markdown"): "markdown",
    (".pdf",): "pdf",
    (".srt",): "srt",
    (".vtt",): "vtt",
}
# What people keep texts in and no reader takes, with what to save it as.
UNREAD_ENDINGS = {
    (".doc", ".rtf", ".odt", ".pages", ".wpd"): ".docx or .txt",
    (".xls", ".xlsb", ".ods", ".numbers"): ".xlsx or CSV",
    (".mobi", ".azw", ".azw3"): ".epub or .txt",
    (".mht", ".mhtml", ".webarchive"): ".html or .txt",
}
JSON_LINES, WORKBOOKS = (".jsonl", ".jsonlines", ".ndjson"), (".xlsx", ".xlsm")

# Beside annotated files, these are the corpus's papers and guidelines.
_PAPERS = tuple(chain(*PROSE_ENDINGS, *UNREAD_ENDINGS, WORKBOOKS))
_PACKING = re.compile(r"(\.(gz|bz2|xz))+$", re.IGNORECASE)
_CORPUS = re.compile(
    r"([._](conll[up]*|skel)|\.(graphml|apf\.xml|parse|coref))(\.(gz|bz2|xz))?$", re.IGNORECASE
)
# "LICENSE-MIT.txt" and "corpus_readme.txt", but not "Licence to kill.txt" or "The Licence.txt".
_PAPERWORK = re.compile(
    r"(?i:^(?:[\w.-]*[-_.]|\d+)?read[_ -]?me(?:[-_.][\w.-]*)?$"
    r"|^licen[cs]e(?:[-_.](?:mit|bsd|l?gpl|apache|cc|odbl|data|code|en|v?\d)[\w.-]*)?(?:\.\w+)?$"
    r"|^(?:authors|changelog|changes|citation|copying|manifest|metadata|notice|requirements)(?:\.\w+)?$)"
    r"|^[\w.-]*LICEN[CS]E(?:\.\w+)?$"
)
_TEXT = re.compile(r"\.te?xt(\.(gz|bz2|xz))*$", re.IGNORECASE)
# The LDC and CorefUD keep a release's documentation beside its folder `data`.
_DOCUMENTATION = re.compile(r"(.*?/)??docs?/", re.IGNORECASE)
_WORD, _FIRST_WORDS = re.compile(rb"[A-Za-z]{4,}"), 20
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/|~\$)")
_ONTONOTES = re.compile(r"(.*[._])(gold_conll|auto_conll|gold_skel|auto_skel)", re.IGNORECASE)
_ONTONOTES_VERSIONS = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")
# The endings of the files that a file is read with, best first.
_READ_WITH = {"sgm": ("apf.xml",), "coref": ("parse",), "name": ("parse", "coref")}
_UNREAD_LAYERS = ("onf", "prop", "sense", "speaker", "parallel")
_OTHER_LANGUAGE = re.compile(r"(^|/)(chinese|arabic)/", re.IGNORECASE)
_ONTONOTES_METADATA = re.compile(r"(^|/)(english|chinese|arabic)/metadata/", re.IGNORECASE)
_ACE_STAGES = ("timex2norm", "adj", "fp1", "fp2")


@dataclass(frozen=True, slots=True)
class Entry:
    """A file on disk or in an archive."""

    name: str  # as messages show it
    inner: str  # its path below the INPUT, with forward slashes
    named: bool  # by the user
    beside_corpus: bool = False  # it is the raw text of an annotated file, or a note on one
    # Finds a file of the same folder by its name in any case, and gives the function that opens it.
    neighbour: Callable[[str], Callable[[], IO[bytes]] | None] = lambda name: None

    prefix: str = ""  # tells its INPUT from others that have files of the same names

    def member(self, path: str) -> "Entry":
        inner = path if self.named else f"{self.inner}/{path}"
        return Entry(f"{self.name}/{path}", inner, named=False, prefix=self.prefix)

    @property
    def input(self) -> str:
        """The folder or archive in which it was found."""
        return "" if self.named else self.name.replace("\\", "/").removesuffix(self.inner).rstrip("/")

    def beside(self, name: str) -> Callable[[], IO[bytes]] | None:
        """Like `neighbour`, but it also finds a file that is compressed as this one is."""
        packing = _PACKING.search(self.inner)
        return self.neighbour(name) or (self.neighbour(name + packing[0]) if packing else None)

    @property
    def folder(self) -> str:
        """Its folders below the INPUT, each with a slash."""
        return "".join(f"{name}/" for name in self.inner.split("/")[:-1] if name not in ("", "."))

    @property
    def file_name(self) -> str:
        """Without the ending of a compressed file."""
        return _PACKING.sub("", self.inner.rpartition("/")[2])


def without_extension(path: str) -> str:
    return re.sub(r"(?<=[^/])\.[^./]*$", "", _PACKING.sub("", path))


def is_hidden(path: str) -> bool:
    return _HIDDEN.search(path) is not None


def is_paperwork(name: str) -> bool:
    return _PAPERWORK.search(name) is not None


def is_corpus_name(name: str) -> bool:
    """Whether a file of this name is surely meant to be read, so that a failure is no stray file."""
    return _CORPUS.search(name) is not None


def may_be_corpus_name(name: str) -> bool:
    return _PACKING.sub("", name).lower().endswith((".xml", ".json", *JSON_LINES))


def is_text_name(name: str) -> bool:
    return _TEXT.search(name) is not None


def accompanying_texts(
    paths: Collection[str], head: Callable[[str], bytes | None], is_annotation: Callable[[bytes], bool]
) -> set[str]:
    """The text files that have an annotated file's name, as a.txt has that of a.conllu, or that document a corpus.

    `head` gives a file's start, or None for an annotated one that can no longer be read. XML and JSON may hold
    anything, so `is_annotation` has to look inside. In another folder, a name like ch1 says little, so the words count.
    """
    by_name, by_data_folder = defaultdict(list), defaultdict(list)
    for path in (path for path in paths if is_text_name(path) or _is_paper(path)):
        by_name[_TEXT.sub("", path.rpartition("/")[2].lower())].append(path)
        if release := _DOCUMENTATION.match(path):
            by_data_folder[f"{release[1] or ''}data/".lower()].append(path)
    # A corpus comes with papers and guidelines, and a saved web page with a folder of its parts.
    prose = set(filter(_is_paper, paths))
    parts = {f"{path.rpartition('.')[0]}_files" for path in prose}
    documented = any(map(is_corpus_name, filter(is_annotation_name, paths)))
    found = {path for path in prose if documented or path.rpartition("/")[0] in parts}
    first_words = cache(lambda text: set(_WORD.findall(head(text) or b"")[:_FIRST_WORDS]))
    for path in filter(is_annotation_name, paths) if by_name else ():
        folder, _, name = path.rpartition("/")
        stems = (name[: dot.start()].lower() for dot in re.finditer(r"\.", name))
        texts = {text for stem in stems for text in by_name.get(stem, ())}
        releases = list(filter(path.lower().startswith, by_data_folder))
        if not (texts or releases):
            continue
        elsewhere = {text for text in texts if text.rpartition("/")[0] != folder}
        start = head(path) if elsewhere or not is_corpus_name(path) else None
        if start is None or is_corpus_name(path) or is_annotation(start):
            found.update(text for data in releases for text in by_data_folder.pop(data))
            found |= texts - _unrelated(elsewhere, start, first_words)
    return found


def _unrelated(texts: set[str], start: bytes | None, first_words: Callable[[str], set[bytes]]) -> set[str]:
    """Those of which the annotation that has this start lacks more than a third of the first words."""
    if start is None or not texts:
        return set()
    words = set(_WORD.findall(start))
    return {text for text in texts if 3 * len(first_words(text) & words) < 2 * len(first_words(text))}


def is_annotation_name(path: str) -> bool:
    """Whether a file of this name may be part of an annotated corpus."""
    named = is_corpus_name(path) or may_be_corpus_name(path)
    return named and not is_hidden(path) and not is_paperwork(path.rpartition("/")[2])


def companions(name: str) -> list[str]:
    """The files that one of this name is read with."""
    stem = re.sub(r"(\.apf)?\.[^.]*$", "", name, flags=re.IGNORECASE)
    return [f"{stem}.{ending}" for ending in _READ_WITH]


def needs_neighbours(name: str) -> bool:
    endings = ".sgm", ".apf.xml", ".parse", ".coref", ".name", *_ONTONOTES_VERSIONS
    return _PACKING.sub("", name).lower().endswith(endings) or is_text_name(name) or _is_paper(name)


def _is_paper(name: str) -> bool:
    return name.lower().endswith(_PAPERS)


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


def main_names(name: str) -> list[str]:
    """The files that stand for this one if they exist: X.apf.xml for X.sgm, X.parse for X.coref."""
    stem, dot, ending = name.rpartition(".")
    endings = _READ_WITH.get("name" if ending.lower() in _UNREAD_LAYERS else ending.lower(), ())
    return [f"{stem}.{main}" for main in endings if dot]


def is_unread_layer(name: str) -> bool:
    """OntoNotes' propositions, senses and so on, and names that have no text beside them."""
    return name.lower().endswith(tuple(f".{layer}" for layer in ("name", *_UNREAD_LAYERS)))


def is_foreign_ontonotes(entry: Entry, head: bytes) -> bool:
    """Both layouts have chinese/ and arabic/ beside english/. CoNLL-U in such a folder is still read."""
    if not _OTHER_LANGUAGE.search(entry.inner):
        return False
    name = entry.file_name.lower()
    is_ontonotes = name.endswith(("_conll", "_skel", ".parse", ".coref")) or is_unread_layer(name)
    is_ontonotes |= name.endswith(".conll") and b"#begin document" in head
    return is_ontonotes or is_ontonotes_metadata(entry)


def is_ontonotes_metadata(entry: Entry) -> bool:
    return _ONTONOTES_METADATA.search(entry.inner) is not None


def partition_of(entry: Entry) -> str | None:
    """From the innermost folder named after a partition, else from a name such as en_gum-ud-dev.conllu."""
    *folders, name = entry.inner.lower().split("/")
    # The INPUT itself may be the partition's folder or archive.
    above = entry.name.replace("\\", "/").lower().removesuffix(entry.inner.lower()).rstrip("/")
    top = above.rpartition("/")[2]
    words = [*reversed(folders), top, *reversed(re.split("[-_.]", name)), *re.split("[-_.]", top)]
    return next((PARTITION_OF_NAME[word] for word in words if word in PARTITION_OF_NAME), None)
