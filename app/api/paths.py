"""Paths as callers may give them."""

import os
from collections.abc import Iterable

PathLike = str | os.PathLike[str]
Inputs = PathLike | Iterable[PathLike]


def input_list(inputs: Inputs) -> list[PathLike]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
