"""What is counted: the choices that make two motif tables comparable or not."""

import logging
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, TypedDict

from verbmotif.support.errors import VerbmotifError

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_WINDOW = 6
MAX_WINDOW = 50
RELATIONS = ("coref", "entity", "predicted")
CHAINS = ("gold", "predicted")

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, kw_only=True)
class CountSettings:
    window: int = DEFAULT_WINDOW
    relation: str = "coref"  # "predicted" is short for "coref" on predicted chains, and becomes that
    skip_participants: bool = False  # leave out links between I, you and we
    particles: bool = False  # tell "give up" from "give"
    chains: str | None = None  # None leaves the choice to `in_graph.settled`
    min_probability: float = 0.0  # a predicted edge below this is no edge

    def __post_init__(self) -> None:
        check_window(self.window)
        for name, allowed in ("relation", RELATIONS), ("chains", CHAINS):
            if (value := getattr(self, name)) not in allowed and (name, value) != ("chains", None):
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


def check_window(window: int) -> None:
    if not isinstance(window, int) or not 1 <= window <= MAX_WINDOW:
        raise VerbmotifError(f"--window is {window!r}, but must be from 1 to {MAX_WINDOW}")
