"""Checks of what callers give."""

from pathlib import Path
from typing import Any

from verbmotif.motifs.settings import CountKeywords, CountSettings
from verbmotif.support.errors import VerbmotifError

# The most that scikit-learn takes as a seed, and more than any count needs.
_LARGEST = 2**32 - 1


def check_whole_number(option: str, value: int, least: int) -> None:
    if not (isinstance(value, int) and least <= value <= _LARGEST):
        raise VerbmotifError(f"{option} is {value!r}, but must be a whole number from {least} to {_LARGEST}")


def check_counted(
    path: Path, counted: CountSettings, given: CountKeywords, **others: tuple[Any, Any]
) -> None:
    """A table has its own settings, and refuses different ones. `others` are pairs of counted and asked, or None."""
    asked = CountSettings(**given)
    # The relation "predicted" names the chains too.
    pairs = others | {name: (getattr(counted, name), getattr(asked, name)) for name in (*given, "chains")}
    for name, (own, wanted) in pairs.items():
        if wanted not in (None, own):
            flag = f"--{name.replace('_', '-')}"
            raise VerbmotifError(f"{path} was counted with {flag} {own}, not {wanted}: count again")
