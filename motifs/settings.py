"""What is counted: the choices that make two motif tables comparable or not."""

from dataclasses import dataclass
from typing import TypedDict

from verbmotif.support.errors import VerbmotifError

DEFAULT_WINDOW = 6
MAX_WINDOW = 50
RELATIONS = ("coref", "entity", "predicted")


@dataclass(frozen=True, kw_only=True)
class CountSettings:
    window: int = DEFAULT_WINDOW
    relation: str = "coref"
    skip_participants: bool = False  # leave out links between I, you and we
    particles: bool = False  # tell "give up" from "give"

    def __post_init__(self) -> None:
        check_window(self.window)
        if self.relation not in RELATIONS:
            raise VerbmotifError(
                f"--relation is {self.relation!r}, but must be one of {', '.join(RELATIONS)}"
            )


class CountKeywords(TypedDict, total=False):
    """`CountSettings` as the keywords of public functions. docs/motifs.md explains them."""

    window: int
    relation: str
    skip_participants: bool
    particles: bool


def check_window(window: int) -> None:
    if not isinstance(window, int) or not 1 <= window <= MAX_WINDOW:
        raise VerbmotifError(f"--window is {window!r}, but must be from 1 to {MAX_WINDOW}")
