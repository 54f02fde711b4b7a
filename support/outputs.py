"""A folder of results. It lists what verbmotif wrote there, so that a command replaces and clears just that."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

import filelock

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import (
    atomic_write,
    check_output,
    is_scratch,
    lies_in,
    marked_unfinished,
    scratch_folder,
)
from verbmotif.support.hashing import file_digest
from verbmotif.support.privacy import keep_mode, tighten
from verbmotif.support.wording import first_few

# The cache of `run` and `motifs batch` may grow large, so it is in sight. All else of ours is hidden.
WORK_FOLDER, _HIDDEN = "motifs-work", ".verbmotif"
OWN_FOLDERS = (WORK_FOLDER, _HIDDEN)
_SHOWN = 5

log = logging.getLogger("verbmotif")


class _File(Protocol):
    @property
    def path(self) -> Path: ...

    @property
    def named(self) -> bool: ...

    @property
    def input(self) -> str: ...


Input = TypeVar("Input", bound=_File)


@dataclass
class OutputFolder:
    """The results of one `owner` replace that owner's earlier ones, and no other's.

    An owner is a command. If results of several inputs may gather in one folder, their paths follow, a line each.
    """

    path: Path
    owner: str
    patterns: list[str]  # of the results' names
    spared: set[Path]  # the command reads these, so they are never cleared
    # For each file's name, its owner and the hashes that it may have.
    written: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    lies_in: list[str] = field(default_factory=list)  # the inputs that hold it, as relative paths

    @property
    def cache(self) -> Path:
        """A hidden one for the owner's command."""
        return self.path.resolve() / _HIDDEN / self.owner.split()[0]

    def inputs(self, files: Iterable[Input]) -> list[Input]:
        """Without this owner's earlier results, if the folder lies in an input. No other input may be overwritten."""
        own = {name for name, (owner, _) in self.written.items() if owner == self.owner}
        folder = self.path.resolve()
        kept = [f for f in files if f.named or f.path.name not in own or f.path.parent.resolve() != folder]
        check_output(self.path, (file.path for file in kept), self.patterns)
        self.spared |= {file.path.resolve() for file in kept if file.path.name in own}
        self.note_inputs({file.input for file in kept})
        return kept

    def note_inputs(self, inputs: Iterable[str]) -> None:
        """The real paths of what the results are made from."""
        folder = self.path.resolve()
        self.lies_in = [os.path.relpath(top, folder) for top in inputs if folder.is_relative_to(top)]

    def adopt(self, paths: Iterable[Path]) -> None:
        """Results of a release that kept no list."""
        self.written |= {
            path.name: (self.owner, [_hash(path)]) for path in paths if path.name not in self.written
        }

    def check(self, names: Iterable[str]) -> None:
        """Refuse to overwrite these, unless they are just as this owner wrote them."""
        for name in names:
            if not os.path.lexists(path := self.path / name):
                continue
            if name not in self.written:
                cause = "is not verbmotif's"
            elif not self._is_ours(path):
                cause = "was changed since verbmotif wrote it"
            elif not _overlap(self.written[name][0], self.owner):
                cause = "is the result of another input or command"
            else:
                continue
            raise VerbmotifError(
                f"{path} {cause}, and would be overwritten: move it, or choose another --out"
            )

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        """Yield a hidden folder whose files move in once the block has written them all."""
        with scratch_folder(self.path) as staged:
            yield staged
            new = {path.name: _hash(path) for path in sorted(staged.iterdir())}
            self._inherit(new)
            self.check(name for name, digest in new.items() if _hash(self.path / name) != digest)
            old = [
                name for name, (owner, _) in self.written.items() if owner == self.owner and name not in new
            ]
            stale = [name for name in old if (self.path / name).resolve() not in self.spared]
            # After a kill, a file may be the old or the new one.
            self._list(
                {n: (self.owner, [*self.written.get(n, ("", []))[1], digest]) for n, digest in new.items()}
            )
            if self.lies_in:
                with atomic_write(self.path / _HIDDEN / "inputs.json") as partial:
                    partial.write_text(json.dumps(self.lies_in))
            with marked_unfinished(self.path):
                for name in new:
                    keep_mode(self.path / name, staged / name)
                    (staged / name).replace(self.path / name)
                cleared = [name for name in stale if self.delete(name)]
                for name in stale:
                    del self.written[name]
                self._list({name: (self.owner, [digest]) for name, digest in new.items()})
        if cleared:
            shown = first_few(cleared, _SHOWN)
            log.info("cleared %d earlier result(s) from %s: %s", len(cleared), self.path, shown)

    def delete(self, name: str) -> bool:
        """Only if it is just as verbmotif wrote it."""
        if ours := self._is_ours(self.path / name):
            (self.path / name).unlink()
        return ours

    def _inherit(self, new: dict[str, str]) -> None:
        """Take over from owners whose other inputs are gone, if they have one of ours, or half of their results are."""
        command, *inputs = self.owner.split("\n")
        for owner in {owner for owner, _ in self.written.values()}:
            theirs = {name: hashes for name, (own, hashes) in self.written.items() if own == owner}
            its_command, *its_inputs = owner.split("\n")
            if its_command != command or any(map(os.path.exists, set(its_inputs) - set(inputs))):
                continue
            alike = sum(new.get(name) in hashes for name, hashes in theirs.items())
            if _overlap(owner, self.owner) or 2 * alike >= len(theirs):
                self.written |= {name: (self.owner, hashes) for name, hashes in theirs.items()}

    def _is_ours(self, path: Path) -> bool:
        return _hash(path) in self.written.get(path.name, ("", []))[1]

    def _list(self, changes: dict[str, tuple[str, list[str]]]) -> None:
        self.written |= changes
        with atomic_write(self.path / _HIDDEN / "written.json") as partial:
            partial.write_text(json.dumps(self.written, indent=0))


@contextmanager
def open_output(
    path: Path,
    owner: str,
    patterns: Iterable[str],
    spared: Iterable[str | os.PathLike[str]] = (),
    older: Callable[[Path], Iterable[Path]] = lambda folder: (),
) -> Iterator[OutputFolder]:
    """`patterns` fit the results' names. `older` finds those that an earlier release wrote into a folder."""
    read, patterns = {Path(one).resolve() for one in spared}, list(patterns)
    check_output(path, read, patterns)
    (path / _HIDDEN).mkdir(exist_ok=True)
    for name in OWN_FOLDERS:
        tighten(path / name)
    try:
        lock = filelock.FileLock(path / _HIDDEN / "lock", blocking=False).acquire()
    except filelock.Timeout:
        raise VerbmotifError(
            f"another command is writing to {path}: wait for it, or choose another --out"
        ) from None
    with lock:
        folder = OutputFolder(path, owner, patterns, read)
        with suppress(FileNotFoundError, ValueError):
            listed = json.loads((path / _HIDDEN / "written.json").read_text())
            # The list says what may be deleted, so it must not lead out of the folder.
            folder.written = {
                name: (own, hashes) for name, (own, hashes) in listed.items() if Path(name).name == name
            }
        folder.adopt(() if any(own == owner for own, _ in folder.written.values()) else older(path))
        folder.check(name for name in patterns if "*" not in name)
        try:
            yield folder
        finally:
            # A command that was refused leaves nothing.
            kept = (own for own in (path / _HIDDEN).rglob("*") if own.is_file() and not is_scratch(own))
            if all(own.name == "lock" for own in kept):
                shutil.rmtree(path / _HIDDEN, ignore_errors=True)


def results_of(given: Path, folder: Path) -> Collection[str]:
    """The files in a folder that were made from the input around it. Read with that, each would count twice."""
    with suppress(OSError, ValueError):
        if os.path.relpath(given.resolve(), folder.resolve()) in json.loads(
            (folder / _HIDDEN / "inputs.json").read_text()
        ):
            listed = json.loads((folder / _HIDDEN / "written.json").read_text())
            # One that was changed since is the user's.
            return {name for name, (_, hashes) in listed.items() if _hash(folder / name) in hashes}
    return ()


def _overlap(owner: str, other: str) -> bool:
    """Whether they are one command, with inputs of which one is or holds another."""
    (command, *ones), (other_command, *others) = owner.split("\n"), other.split("\n")
    if command != other_command:
        return False
    sides = (ones, set(others)), (others, set(ones))
    return not ones or any(lies_in(path, tops) for paths, tops in sides for path in paths)


def _hash(path: Path) -> str:
    """Empty for what is no plain file."""
    return file_digest(path)[:32] if path.is_file() else ""
