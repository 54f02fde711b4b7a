"""Checks of what callers give."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import declared, without_none


def check_counted(
    path: Path, counted: CountSettings, given: Mapping[str, Any], **others: tuple[Any, Any]
) -> None:
    """A table has its own settings, and refuses different ones. `others` are pairs of counted and asked, or None."""
    given = without_none(given)
    asked = CountSettings(**given)
    pairs = others | {name: (getattr(counted, name), getattr(asked, name)) for name in given}
    for name, (own, wanted) in pairs.items():
        if wanted not in (None, own):
            flag = declared(CountSettings)[name].flag if name in given else f"--{name}"
            own, wanted = (",".join(v) or "unset" if isinstance(v, tuple) else v for v in (own, wanted))
            raise VerbmotifError(f"{path} was counted with {flag} {own}, not {wanted}: count again")
