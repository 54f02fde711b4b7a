"""Where files go, and how they get there without ever looking finished too early."""

import os
import re
import secrets
import shutil
import socket
import tempfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.privacy import keep_mode

TABLE_ENDINGS = (".csv", ".tsv", ".parquet")
# Files that the embedded engine keeps beside a store until a checkpoint is complete.
STORE_LOGS = (".wal", ".wal.checkpoint", ".shadow", ".checkpoint.intent.lock", ".checkpoint.apply.lock")
_STORE_MAGIC = b"LBUG"
# A folder holds a file of this name while only some of its results are there.
UNFINISHED = "verbmotif-unfinished.txt"
_NOTICE = (
    "verbmotif has not finished writing this folder. If it is no longer running, run its command again.\n"
)
# The machine and the process that made it, so that what a killed process left can be told from work in progress.
_SCRATCH = re.compile(r"\.verbmotif-([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{12}[\w.]*")


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, and move it into place once the block has written it."""
    with _scratch(path.parent, blamed=path) as partial:
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        _keep_store(path)
        keep_mode(path, partial)
        partial.replace(path)


def copy_file(source: Path, target: Path) -> None:
    with atomic_write(target) as partial:
        shutil.copyfile(source, partial)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A hidden folder for the length of the block, in `parent` or else in the temporary folder."""
    parent = parent or Path(tempfile.gettempdir())
    with _scratch(parent, blamed=parent) as folder:
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def marked_unfinished(folder: Path) -> Iterator[None]:
    """The mark stays if the block is cut short."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / UNFINISHED).write_text(_NOTICE)
    yield
    (folder / UNFINISHED).unlink(missing_ok=True)


def check_output(out: Path, inputs: Iterable[str | os.PathLike[str]] = (), names: Iterable[str] = ()) -> None:
    """Call before long work: `out` must be writable, and neither a store nor an input under any spelling of its path.

    With `names`, it is a folder, and those are the patterns of the results' names.
    """
    patterns = list(names)
    with scratch_folder(out if patterns else out.parent):
        pass
    held = (
        [path for path in out.iterdir() if any(map(Path(path.name.lower()).match, patterns))]
        if patterns
        else [out]
    )
    replaced = {_file_id(path): path for path in held if path.exists()}
    for path in held:
        _keep_store(path)
    for path in map(Path, inputs if replaced else ()):
        if path.exists() and _file_id(path) in replaced:
            raise VerbmotifError(
                f"writing {replaced[_file_id(path)]} would overwrite the input {path}: choose another name"
            )


def lies_in(path: str, tops: Collection[str]) -> bool:
    """Whether it is one of these paths, or below one."""
    return path in tops or any(str(folder) in tops for folder in Path(path).parents)


def _file_id(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def check_ending(path: Path, endings: Sequence[str], flag: str = "--out") -> None:
    """Call before long work, so that a typing mistake costs nothing."""
    if path.suffix.lower() not in endings or path.is_dir():
        listing = " or ".join(filter(None, [", ".join(endings[:-1]), endings[-1]]))
        raise VerbmotifError(f"{path}: {flag} must be a file that ends in {listing}")


def _keep_store(path: Path) -> None:
    """Whatever a command checked before, no file of ours ever replaces an embedded store, or its lock or log."""
    ending = next((own for own in (*STORE_LOGS, ".lock") if path.name.endswith(own)), "")
    store = path.parent / path.name.removesuffix(ending)
    if store.is_file():
        with suppress(PermissionError), store.open("rb") as stream:
            if stream.read(len(_STORE_MAGIC)) == _STORE_MAGIC:
                raise VerbmotifError(f"writing {path} would overwrite the store {store}: choose another name")


def is_scratch(path: Path) -> bool:
    return _SCRATCH.fullmatch(path.name) is not None


def remove_scratch(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def cache_folder() -> Path:
    """Downloads that can be fetched again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "verbmotif"


def kept_folder() -> Path:
    """What loads and counts keep, to be quicker next time. A user without a home gets a RuntimeError."""
    return Path(os.environ.get("VERBMOTIF_CACHE") or cache_folder()).expanduser().absolute()


def data_folder() -> Path:
    """What cannot be fetched again: the local server's database."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "verbmotif"


@contextmanager
def _scratch(parent: Path, blamed: Path) -> Iterator[Path]:
    """A hidden path that is gone after the block. An error about it names `blamed`, which the user knows."""
    parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(parent.absolute())
    path = parent / f".verbmotif-{_machine()}-{os.getpid()}-{secrets.token_hex(6)}"
    try:
        yield path
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno and (error.filename is None or Path(error.filename).is_relative_to(path)):
            raise OSError(error.errno, os.strerror(error.errno), str(blamed)) from None
        raise
    finally:
        remove_scratch(path)


# Once for a folder, which may get a million files.
@lru_cache(maxsize=16)
def _clear_abandoned(folder: Path) -> None:
    import psutil

    with suppress(OSError):
        for path in folder.glob(f".verbmotif-{_machine()}-*"):
            if (match := _SCRATCH.fullmatch(path.name)) and not psutil.pid_exists(int(match[2])):
                remove_scratch(path)


@lru_cache
def _machine() -> str:
    """Containers can share a host name and a folder, and still number their processes apart."""
    namespace = os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    return f"{zlib.crc32(f'{socket.gethostname()} {namespace}'.encode()):08x}"
