"""Fetch the open GUM corpus, by partition, from its repository at a fixed commit."""

import http.client
import re
import time
import urllib.error
import urllib.request
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from verbmotif.graph.errors import VerbmotifError
from verbmotif.graph.files import atomic_write
from verbmotif.graph.progress import progress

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
_MAX_FILE = 1 << 26
_TRIES = 3
_TIMEOUT = 30


class _NotFoundError(VerbmotifError):
    pass


def download_gum(out: Path, scheme: str, partitions: Iterable[str], url: str) -> dict[str, Path]:
    """Fetch the files that `out` lacks into a folder for each partition, and return the folders."""
    if scheme not in SCHEMES:
        raise VerbmotifError(f"scheme is {scheme!r}, but must be one of {', '.join(SCHEMES)}")
    if not url.startswith(("https://", "http://")):
        raise VerbmotifError(f"url is {url!r}, but must start with https:// or http://")
    url = url.rstrip("/")
    # Files that are there are not fetched again, so they must be of the same corpus.
    note, origin = (
        out / "README.txt",
        f"GUM at commit {COMMIT}, {scheme} scheme, without Reddit.\n{LICENCE}\n",
    )
    if note.exists() and note.read_bytes() != origin.encode():
        raise VerbmotifError(f"{out} holds something else than this corpus: choose another --out")

    listed = _partitions(_fetch(f"{url}/splits.md").decode(errors="replace"))
    folders = {partition: out / partition for partition in partitions}
    for partition in folders:
        if not listed.get(partition):
            raise VerbmotifError(f"{url}/splits.md lists no documents for the partition {partition!r}")
    _save(note, origin.encode())
    if not (out / "LICENSE.txt").exists():
        _save(out / "LICENSE.txt", _licence_text(url))

    def fetch_document(path: Path) -> None:
        address = f"{url}/{SCHEMES[scheme]}/{path.name}"
        content = _fetch(address)
        if path.stem.encode() not in content[:1000] or not content.startswith(b"#"):
            raise VerbmotifError(
                f"{address} is not that CoNLL-U document: is a proxy answering in its place?"
            )
        _save(path, content)

    paths = [folder / f"{name}.conllu" for partition, folder in folders.items() for name in listed[partition]]
    missing = [path for path in paths if not path.exists()]
    with ThreadPoolExecutor(4) as pool:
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


def _licence_text(url: str) -> bytes:
    # The file has had both names.
    try:
        return _fetch(f"{url}/LICENSE.md")
    except _NotFoundError:
        return _fetch(f"{url}/LICENSE.txt")


def _fetch(address: str) -> bytes:
    for attempt in range(_TRIES):
        time.sleep(attempt / 2)
        try:
            with urllib.request.urlopen(address, timeout=_TIMEOUT) as response:
                content: bytes = response.read(_MAX_FILE)
                if not response.length and len(content) < _MAX_FILE:
                    return content
                reason = "the answer is cut short or far too long"
        except urllib.error.HTTPError as error:
            error.close()
            if error.code == 404:
                raise _NotFoundError(f"cannot fetch {address}: there is no such file") from None
            reason = f"HTTP {error.code} {error.reason}"
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = str(getattr(error, "reason", error))
    raise VerbmotifError(f"cannot fetch {address}: {reason}; run the command again to continue")


def _save(path: Path, content: bytes) -> None:
    try:
        with atomic_write(path) as partial:
            partial.write_bytes(content)
    except OSError as error:
        raise VerbmotifError(f"cannot write {path}: {error.strerror}") from None
