"""Where files go, and how they get there without ever looking finished too early."""

import os
import re
import secrets
import shutil
import socket
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

# The machine and the process that made it, so that what a killed process left can be told from work in progress.
_SCRATCH = re.compile(r"\.verbmotif-([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{12}[\w.]*")


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, and move it into place once the block has written it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _scratch_path(path.parent)
    try:
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        remove_scratch(partial)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A hidden folder for the length of the block, in `parent` or else in the temporary folder."""
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    folder = _scratch_path(parent)
    try:
        folder.mkdir(mode=0o700)
        yield folder
    except OSError as error:
        if error.errno and (error.filename is None or Path(error.filename).is_relative_to(folder)):
            raise OSError(error.errno, os.strerror(error.errno), str(parent)) from None
        raise
    finally:
        remove_scratch(folder)


def check_writable(path: Path) -> None:
    """Call before long work, so that an output in a folder that takes no files costs nothing."""
    with scratch_folder(path.parent):
        pass


def is_scratch(path: Path) -> bool:
    return _SCRATCH.fullmatch(path.name) is not None


def remove_scratch(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def cache_folder() -> Path:
    """Downloads that can be fetched again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "verbmotif"


def data_folder() -> Path:
    """What cannot be fetched again: the local server's database."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "verbmotif"


def _scratch_path(parent: Path) -> Path:
    _clear_abandoned(parent.absolute())
    return parent / f".verbmotif-{_machine()}-{os.getpid()}-{secrets.token_hex(6)}"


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
