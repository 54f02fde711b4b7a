"""The named queries in cypher/questions. A file opens with its question and has a line of sample parameters."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from verbmotif import cypher
from verbmotif.graph.document import ROLE_CHOICES, ROLES
from verbmotif.motifs.counting.links import on_chains, with_names
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import QueryError, suggestion

_SAMPLES = re.compile(r"^// :param \{(.*)\}$", re.MULTILINE)
_SAMPLE = re.compile(r"(\w+): (?:'([^']*)'|(\d+))")
# The sample values of these serve as defaults. The others say what is asked about, so they have none.
_OPTIONAL = ("role", "window", "limit")
_MAX_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Question:
    name: str
    question: str
    samples: dict[str, str | int]  # without `corpus`, which every question takes

    @property
    def defaults(self) -> dict[str, str | int]:
        return {name: value for name, value in self.samples.items() if name in _OPTIONAL}

    @property
    def usage(self) -> str:
        """The parameters, such as `verb=? role=D`."""
        return " ".join(f"{name}={self.defaults.get(name, '?')}" for name in self.samples)

    @property
    def follows_chains(self) -> bool:
        """Whether it works from the edges, so that doubtful ones can be cut."""
        follows = re.search(r":COREF\]|\.entity\b", self.text())
        return bool(follows) and not self.judges_predictions and not self.reads_entities

    @property
    def reads_entities(self) -> bool:
        return ":Entity" in self.text()

    @property
    def judges_predictions(self) -> bool:
        return ":PREDICTED]" in self.text()

    def text(self, engine: str = "", settings: CountSettings | None = None) -> str:
        """As in its file, or for the chains and labels of `settings`."""
        if settings is None:
            return cypher.read(f"questions/{self.name}", engine)
        if self.reads_entities and settings.min_probability:
            raise QueryError(
                f"{self.name} reads stored entities, which hold all predicted edges: leave out "
                "--min-probability, or ask longest-chains and chain, which can cut them"
            )
        # Stored entities hold doubtful edges too, so a question about them has a twin that cuts them.
        cut = settings.min_probability and self.follows_chains and re.search(r"\.entity\b", self.text())
        query = cypher.read(f"questions/{'cut/' if cut else ''}{self.name}", engine)
        return with_names(on_chains(query, settings, engine), settings, engine)

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The given parameters and the defaults, each with its sample's type, so the verb "1" stays text."""
        if unknown := sorted(given.keys() - self.samples.keys()):
            takes = ", ".join(self.samples) or "none"
            raise QueryError(f"{self.name} has no parameter {unknown[0]!r}; it takes {takes}")
        bound: dict[str, Any] = {}
        for name, sample in self.samples.items():
            if name not in given and name not in _OPTIONAL:
                raise QueryError(f"{self.name} needs ${name}: pass, for example, --param {name}={sample}")
            value = str(given.get(name, sample))
            # A limit of 0 would give no rows, where --limit 0 gives all.
            least = 1 if name in ("window", "limit") else 0
            if isinstance(sample, int) and not (value.isdecimal() and least <= int(value) <= _MAX_NUMBER):
                raise QueryError(
                    f"${name} is {value!r}, but must be a whole number from {least} to {_MAX_NUMBER}"
                )
            if name == "role" and value not in list(ROLES):
                raise QueryError(f"$role is {value!r}, but must be {ROLE_CHOICES}")
            bound[name] = int(value) if isinstance(sample, int) else value
        return bound


@cache
def questions() -> dict[str, Question]:
    folder = files(cypher.__name__) / "questions"
    names = sorted(
        file.name.removesuffix(".cypher") for file in folder.iterdir() if file.name.endswith(".cypher")
    )
    return {name: _read(name) for name in names}


def find_question(query: str) -> Question | None:
    """The question with this name, or None for Cypher: no statement is a single word."""
    name = query.strip()
    if not re.fullmatch(r"[\w-]+", name):
        return None
    if name not in questions():
        hint = suggestion(name, questions(), "`verbmotif query --list` shows them")
        raise QueryError(f"there is no query named {name!r}: {hint}")
    return questions()[name]


def _read(name: str) -> Question:
    text = cypher.read(f"questions/{name}")
    (line,) = _SAMPLES.findall(text)
    samples = {key: int(number) if number else word for key, word, number in _SAMPLE.findall(line)}
    del samples["corpus"]
    return Question(name, text.splitlines()[0].removeprefix("// "), samples)
