"""A store's state, which every write changes, and the folder of what is kept about it.

Our own writes never change a document under its `seq`. So the states that they lead through form a line, along
which all that is known of a document stays true. Any other state begins a new line.

    answers/STORE/LINE/STATE/    what holds in this state alone. The folder also says that the state is on the line.
    answers/STORE/LINE/CORPUS/   what holds along the line
"""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from verbmotif.support.files import kept_folder
from verbmotif.support.hashing import hex_digest

_NO_FOLDER = OSError, RuntimeError


class State(NamedTuple):
    of: str  # a server's database since its start; empty for a file
    mark: str
    transactions: int = 0  # of a server

    def follows(self, before: "State", commits: int) -> bool:
        """Whether so many transactions of ours are all that has happened since."""
        return self.of == before.of and self.transactions - before.transactions == commits


def answers_folder() -> Path:
    return kept_folder() / "answers"


def state_folder(address: str, state: State) -> Path | None:
    """On its line, or on a new one, which replaces the old. None if it cannot be made."""
    try:
        answers_folder().mkdir(0o700, parents=True, exist_ok=True)
        if found := _known(address, state):
            return found
        for line in _store_folder(address).glob("*"):
            if line.name != _name(state):
                shutil.rmtree(line, ignore_errors=True)
        (folder := _store_folder(address) / _name(state) / _name(state)).mkdir(parents=True, exist_ok=True)
    except _NO_FOLDER:
        return None
    return folder


def corpus_folder(line: Path, corpus: str) -> Path:
    return line / _name(corpus)


def has_line(address: str) -> bool:
    with suppress(*_NO_FOLDER):
        return _store_folder(address).is_dir()
    return False


def go_on(address: str, before: State, after: State) -> None:
    """Note that our own writes led from one state to the other."""
    with suppress(*_NO_FOLDER):
        if before != after and (folder := _known(address, before)):
            shutil.rmtree(folder)
            folder.with_name(_name(after)).mkdir()


def forget(address: str, corpus: str) -> None:
    with suppress(*_NO_FOLDER):
        for line in _store_folder(address).glob("*"):
            shutil.rmtree(corpus_folder(line, corpus), ignore_errors=True)
            for catalog in line.glob("*/catalog-*"):
                catalog.unlink()


def _known(address: str, state: State) -> Path | None:
    return next(_store_folder(address).glob(f"*/{_name(state)}"), None)


def _store_folder(address: str) -> Path:
    return answers_folder() / _name(address)


def _name(key: object) -> str:
    return hex_digest(ascii(key), 12)
