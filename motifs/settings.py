"""What is counted: the choices that make two motif tables comparable or not."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from verbmotif.graph.conditions import Condition
from verbmotif.graph.lexicon import ANIMACIES, ENTITY_TYPES
from verbmotif.support.errors import InputError, VerbmotifError

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_WINDOW = 6
MAX_WINDOW = 50
RELATIONS = ("coref", "entity", "predicted")
CHAINS = ("gold", "predicted")
VOICES = ("active", "passive")

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, kw_only=True)
class CountSettings:
    window: int = DEFAULT_WINDOW
    relation: str = "coref"  # "predicted" is short for "coref" on predicted chains, and becomes that
    skip_participants: bool = False  # leave out links between I, you and we
    particles: bool = False  # tell "give up" from "give"
    chains: str | None = None  # None leaves the choice to `in_graph.settled`
    min_probability: float = 0.0  # a predicted edge below this is no edge
    prepositions: bool = False  # tell "look for" from "look at"
    # A verb that fails these is in no motif, but keeps its place.
    negated: bool | None = None
    voice: str | None = None
    skip_verbs: Sequence[str] = ()  # one string is a list with commas, or @FILE
    skip_light: bool = False
    # One port of each link must fit these.
    entity_types: Sequence[str] = ()
    animacy: str | None = None
    where: Sequence[str] = ()  # conditions on the documents' columns

    def __post_init__(self) -> None:
        check_window(self.window)
        self._tidy_filters()
        choices = {"relation": RELATIONS, "chains": CHAINS, "voice": VOICES, "animacy": ANIMACIES}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed and (value is not None or name == "relation"):
                raise VerbmotifError(f"--{name} is {value!r}, but must be one of {', '.join(allowed)}")
        if not (isinstance(self.min_probability, Real) and 0 <= self.min_probability <= 1):
            raise VerbmotifError(f"--min-probability is {self.min_probability!r}, but must be from 0 to 1")
        object.__setattr__(self, "min_probability", float(self.min_probability))
        if self.relation == "predicted":
            if self.chains == "gold":
                raise VerbmotifError("--relation predicted means predicted chains: leave out --chains gold")
            object.__setattr__(self, "relation", "coref")
            object.__setattr__(self, "chains", "predicted")
        if self.chains == "gold" and self.min_probability:
            raise VerbmotifError(
                "--min-probability drops doubtful predictions, but these chains are gold, and annotation has "
                "no probabilities: leave it out, or give --chains predicted"
            )

    def _tidy_filters(self) -> None:
        """Equal filters become equal values, however they were given."""
        if self.negated not in (None, True, False):
            raise VerbmotifError(f"negated is {self.negated!r}, but must be True, False or None")
        lists = {
            "skip_verbs": _stop_list(self.skip_verbs),
            "entity_types": _listed(self.entity_types),
            "where": ["".join(Condition.parse(text)) for text in _listed(self.where)],
        }
        if unknown := [kind for kind in lists["entity_types"] if kind not in ENTITY_TYPES]:
            raise VerbmotifError(
                f"--entity-type is {unknown[0]!r}, but must be one of {', '.join(ENTITY_TYPES)}"
            )
        for name, values in lists.items():
            object.__setattr__(self, name, tuple(sorted(set(values))))

    @property
    def filters_verbs(self) -> bool:
        return bool(self.negated is not None or self.voice or self.skip_verbs or self.skip_light)

    @property
    def filters_ports(self) -> bool:
        return bool(self.entity_types or self.animacy)

    @property
    def filter_flags(self) -> list[str]:
        """The filters as words of a command line."""
        flags = [] if self.negated is None else ["--negated" if self.negated else "--not-negated"]
        flags += ["--skip-light"] * self.skip_light
        values = [("--voice", self.voice), ("--skip-verbs", ",".join(self.skip_verbs))]
        values += [("--entity-type", kind) for kind in self.entity_types] + [("--animacy", self.animacy)]
        values += [("--where", condition) for condition in self.where]
        return flags + [word for flag, value in values if value for word in (flag, value)]

    @property
    def predicted(self) -> bool:
        return self.chains == "predicted"

    @property
    def basis(self) -> str:
        """The chains in words, for tables and pages."""
        cut = f" without edges below probability {self.min_probability:g}" if self.min_probability else ""
        return f"predicted chains{cut}" if self.predicted else "gold chains"

    def noted_on(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs["chains"] = self.basis
        return frame

    def announce(self) -> None:
        """For results that have no room to say it themselves."""
        log.info("based on %s", self.basis)


class CountKeywords(TypedDict, total=False):
    """`CountSettings` as the keywords of public functions. docs/motifs.md explains them."""

    window: int
    relation: str
    skip_participants: bool
    particles: bool
    chains: str | None
    min_probability: float
    prepositions: bool
    negated: bool | None
    voice: str | None
    skip_verbs: Sequence[str]
    skip_light: bool
    entity_types: Sequence[str]
    animacy: str | None
    where: Sequence[str]


def check_window(window: int) -> None:
    if not isinstance(window, int) or not 1 <= window <= MAX_WINDOW:
        raise VerbmotifError(f"--window is {window!r}, but must be from 1 to {MAX_WINDOW}")


def _listed(given: Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def _stop_list(given: Sequence[str] | os.PathLike[str] | None) -> list[str]:
    if isinstance(given, str) and given.startswith("@"):
        given = Path(given[1:]).expanduser()
    if isinstance(given, os.PathLike):
        try:
            given = re.sub("#.*", "", Path(given).read_text("utf-8-sig"))
        except (OSError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
            raise InputError(str(given), None, f"cannot read the list of verbs: {cause}") from None
    entries = (entry for text in _listed(given) for entry in re.split(r"[,;\t\r\n]", text))
    return [" ".join(words) for entry in entries if (words := entry.split())]
