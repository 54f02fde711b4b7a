"""Fetch the open GUM corpus, by partition, from its repository at a fixed commit.

It is tested against a local imitation of the repository, and not against GitHub.
"""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from verbmotif.loaders.sources.mirror import Mirror, NotFoundError
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, marked_unfinished
from verbmotif.support.progress import progress

COMMIT = "72ce5ac"
URL = f"https://raw.githubusercontent.com/amir-zeldes/gum/{COMMIT}"
SCHEMES = {"ontogum": "coref/ontogum/conllu", "gum": "dep"}
LICENCE = (
    "GUM is by Amir Zeldes and the annotators named in LICENSE.txt. Its annotations are under CC BY 4.0. "
    "Each text keeps its own licence, and some allow no commercial use."
)
_HEADING = re.compile(r"#+\s*(.*)")
# A name becomes a path, so it may hold nothing else.
_LISTED = re.compile(r"\s*[*-]\s*(GUM_\w+)\s*", re.ASCII)


def download_gum(out: Path, scheme: str, partitions: Iterable[str], url: str) -> dict[str, Path]:
    """Fetch the files that `out` lacks into a folder for each partition, and return the folders."""
    if scheme not in SCHEMES:
        raise VerbmotifError(f"scheme is {scheme!r}, but must be one of {', '.join(SCHEMES)}")
    mirror = Mirror(url)
    # Files that are there are not fetched again, so they must be of the same corpus.
    note, origin = (
        out / "README.txt",
        f"GUM at commit {COMMIT}, {scheme} scheme, without Reddit.\n{LICENCE}\n",
    )
    if note.exists() and note.read_bytes() != origin.encode():
        raise VerbmotifError(f"{out} holds something else than this corpus: choose another --out")

    listed = _partitions(mirror.fetch("splits.md").decode(errors="replace"))
    folders = {partition: out / partition for partition in partitions}
    for partition in folders:
        if not listed.get(partition):
            raise VerbmotifError(f"{mirror.url}/splits.md lists no documents for the partition {partition!r}")
    _save(note, origin.encode())
    if not (out / "LICENSE.txt").exists():
        _save(out / "LICENSE.txt", _licence_text(mirror))

    def fetch_document(path: Path) -> None:
        name = f"{SCHEMES[scheme]}/{path.name}"
        content = mirror.fetch(name)
        if path.stem.encode() not in content[:1000] or not content.startswith(b"#"):
            raise VerbmotifError(
                f"{mirror.url}/{name} is not that CoNLL-U document: is a proxy answering in its place?"
            )
        _save(path, content)

    paths = [folder / f"{name}.conllu" for partition, folder in folders.items() for name in listed[partition]]
    missing = [path for path in paths if not path.exists()]
    # Each partition's folder is an INPUT of its own, so each says that it is unfinished.
    with ExitStack() as marks, ThreadPoolExecutor(4) as pool:
        for folder in folders.values():
            marks.enter_context(marked_unfinished(folder))
        for _ in progress(
            pool.map(fetch_document, missing), task="downloading", unit=" files", total=len(missing)
        ):
            pass
    return folders


def _partitions(splits: str) -> dict[str, list[str]]:
    """The documents under each heading of splits.md. Reddit's have underscores for words."""
    listed: dict[str, list[str]] = {}
    names: list[str] = []
    for line in splits.splitlines():
        if heading := _HEADING.match(line):
            names = listed.setdefault(heading[1].strip().lower(), [])
        elif (item := _LISTED.fullmatch(line)) and not item[1].startswith("GUM_reddit_"):
            names.append(item[1])
    return listed


def _licence_text(mirror: Mirror) -> bytes:
    # The file has had both names.
    try:
        return mirror.fetch("LICENSE.md")
    except NotFoundError:
        return mirror.fetch("LICENSE.txt")


def _save(path: Path, content: bytes) -> None:
    try:
        with atomic_write(path) as partial:
            partial.write_bytes(content)
    except OSError as error:
        raise VerbmotifError(f"cannot write {path}: {error.strerror}") from None
