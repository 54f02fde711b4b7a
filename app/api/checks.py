"""Checks of the numbers that callers give."""

from verbmotif.support.errors import VerbmotifError

# The most that scikit-learn takes as a seed, and more than any count needs.
_LARGEST = 2**32 - 1


def check_whole_number(option: str, value: int, least: int) -> None:
    if not (isinstance(value, int) and least <= value <= _LARGEST):
        raise VerbmotifError(f"{option} is {value!r}, but must be a whole number from {least} to {_LARGEST}")
