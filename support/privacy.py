"""What holds a user's text is no more open than the files that it came from."""

import logging
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

_READ_BY_ALL = stat.S_IRGRP | stat.S_IROTH
# The permissions that the work in hand withholds.
_withheld = ContextVar("withheld", default=0)

log = logging.getLogger("verbmotif")


@contextmanager
def as_private_as(inputs: Iterable[Path], *outputs: Path | None) -> Iterator[None]:
    """Within the block, the umask shuts out whoever may not read all inputs. So it also binds engines and workers."""
    places = [out.resolve() for out in outputs if out is not None]
    bits = _withheld.get() | _shut_out(inputs, places) if os.name == "posix" and places else 0
    if not bits:
        yield
        return
    usual, token = os.umask(0o077), _withheld.set(bits)
    os.umask(usual | bits)
    try:
        yield
    finally:
        os.umask(usual)
        _withheld.reset(token)


def keep_mode(old: Path, new: Path) -> None:
    """Give a file the mode and the group of the one that it replaces."""
    if old.is_file():
        mode = _mode_for(old)
        try:
            if old.stat().st_gid != new.stat().st_gid:
                os.chown(new, -1, old.stat().st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG
        # Some file systems have no modes.
        with suppress(PermissionError):
            new.chmod(mode)


def tighten(path: Path) -> None:
    """For a store or a folder that is about to get text."""
    if path.exists() and (mode := _mode_for(path)) != stat.S_IMODE(path.stat().st_mode):
        path.chmod(mode)
        log.info("%s is now as private as the input; chmod opens it to a group", path)


def _mode_for(path: Path) -> int:
    """One that not everybody may read is somebody's choice, and stays."""
    mode = stat.S_IMODE(path.stat().st_mode)
    return mode & ~_withheld.get() if mode & _READ_BY_ALL == _READ_BY_ALL else mode


def _shut_out(inputs: Iterable[Path], outputs: list[Path]) -> int:
    """By the files, and by those of their folders that do not hold the outputs too."""
    groups = {_group_of_new_files(out) for out in outputs}

    def closed(path: Path, for_group: int, for_others: int) -> int:
        status = path.stat()
        if status.st_mode & for_others:
            return 0
        return stat.S_IRWXO if status.st_mode & for_group and groups == {status.st_gid} else 0o077

    @cache
    def of_folder(folder: Path) -> int:
        if folder == folder.parent or all(out.is_relative_to(folder) for out in outputs):
            return 0
        return closed(folder, stat.S_IXGRP, stat.S_IXOTH) | of_folder(folder.parent)

    bits, real = 0, cache(Path.resolve)
    for path in inputs:
        # Reading it will name the cause.
        with suppress(OSError):
            own = path.resolve() if path.is_symlink() else real(path.parent) / path.name
            bits |= closed(own, stat.S_IRGRP, stat.S_IROTH) | of_folder(own.parent)
    return bits


def _group_of_new_files(out: Path) -> int:
    status = next(folder for folder in (out, *out.parents) if folder.is_dir()).stat()
    return status.st_gid if status.st_mode & stat.S_ISGID else os.getegid()
