"""A setting is declared once, as a field of a dataclass. Its keyword, its flag and its form field follow from that."""

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from typing import Any

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.wording import SPELLINGS, Spelling

DEFAULT_STORE, DEFAULT_CORPUS = "verbmotif.db", "default"
# The most that scikit-learn takes as a seed, and more than any count needs.
LARGEST = 2**32 - 1


@dataclass(frozen=True, kw_only=True)
class Setting:
    name: str  # the keyword
    default: Any
    help: str
    flag: str
    off: str = ""  # the flag for False, where that is not just the default
    label: str = ""  # in a form
    unset: str = ""  # what the default means, in a form's words
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None  # whole numbers ask for a whole number
    least: int | None = None  # of a whole number that has no other bound
    metavar: str | None = None
    # Between several values in one box of a form. With a comma, the flag takes them so too.
    separator: str = ""

    def __post_init__(self) -> None:
        SPELLINGS[self.flag] = Spelling(self.name + "=True" * self.is_switch, self.label, self.choices)
        if self.off:
            SPELLINGS[self.off] = Spelling(f"{self.name}=False", self.label)

    @property
    def is_switch(self) -> bool:
        return self.default is False or bool(self.off)

    @property
    def is_repeated(self) -> bool:
        return isinstance(self.default, tuple)

    def check(self, value: Any) -> None:
        allowed = ""
        wrong = [one for one in (value if self.is_repeated else [value]) if one is not self.default]
        if self.least is not None:
            for one in wrong:
                check_whole_number(self.flag, one, self.least)
        elif self.bounds:
            low, high = self.bounds
            kind = Integral if isinstance(low, int) else Real
            allowed = f"from {low:g} to {high:g}"
            wrong = [one for one in wrong if not (isinstance(one, kind) and low <= one <= high)]  # type: ignore[operator]
        elif self.choices:
            allowed, wrong = f"one of {', '.join(self.choices)}", [v for v in wrong if v not in self.choices]
        elif self.off:
            allowed, wrong = "True, False or None", [one for one in wrong if one not in (True, False)]
        if allowed and wrong:
            raise VerbmotifError(f"{self.flag} is {wrong[0]!r}, but must be {allowed}")

    def words(self, value: Any) -> list[str]:
        """Of a command line that gives this value."""
        if self.is_switch:
            return [self.flag] if value else [self.off] * (value is False and bool(self.off))
        values = [value] if not self.is_repeated or isinstance(value, str) else value
        values = [",".join(values)] if self.separator == "," else values
        return [word for one in values if one is not None for word in (self.flag, str(one))]


def setting(default: Any, help: str, **details: Any) -> Any:
    """A field of a dataclass. `details` are those of `Setting`."""
    return field(default=default, metadata={"help": help, **details})


def declared(group: type) -> dict[str, Setting]:
    """The settings of a dataclass, by their keywords. Its plain fields are keywords alone."""
    return _declared(fields(group))


@cache
def _declared(own_fields: tuple[Field[Any], ...]) -> dict[str, Setting]:
    return {
        own.name: Setting(
            name=own.name, default=own.default, **{"flag": f"--{own.name.replace('_', '-')}", **own.metadata}
        )
        for own in own_fields
        if own.metadata
    }


def check_whole_number(flag: str, value: object, least: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= LARGEST):
        raise VerbmotifError(f"{flag} is {value!r}, but must be a whole number from {least} to {LARGEST}")


def check_settings(values: Any) -> None:
    for name, own in declared(type(values)).items():
        own.check(getattr(values, name))


def without_none(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """None stands for a setting that was not given."""
    return {name: value for name, value in keywords.items() if value is not None}


def changed(values: Any) -> dict[str, Any]:
    """The keywords of those that are not at their default."""
    return {own.name: found for own in fields(values) if (found := getattr(values, own.name)) != own.default}


def flags_of(values: Any, left_out: Iterable[str] = ()) -> list[str]:
    """The words of a command line that gives these settings."""
    given, known = changed(values), declared(type(values))
    return [word for name in given if name not in left_out for word in known[name].words(given[name])]


def listed(given: Iterable[str] | None) -> list[str]:
    """One string stands for a list of one."""
    return [given] if isinstance(given, str) else list(() if given is None else given)
