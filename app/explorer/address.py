"""A view's address, which holds all that it takes to restore it."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from verbmotif import VerbmotifError
from verbmotif.explorer.fields import FIELDS, SETTINGS, keyword

_LARGEST = 10**9
_LONGEST_QUERY = 3600
_LONGEST_LINK = 30_000  # characters, which browsers and the server still take
_OF_ONE_CORPUS = (
    "genre",
    "first-genre",
    "second-genre",
    "document",
    "where",
    "this-where",
    "first",
    "second",
    "within",
    "by",
    "step",
)


@dataclass
class Address:
    page: str
    pairs: list[tuple[str, str]]

    def __post_init__(self) -> None:
        self.pairs = [(name, value) for name, value in self.pairs if value.strip()]

    def all(self, name: str) -> list[str]:
        return [value for own, value in self.pairs if own == name]

    def text(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def value(self, name: str, default: Any = None) -> Any:
        """A field as the API takes it."""
        field, given = FIELDS[name], self.all(name)
        values = [_typed(name, part) for text in given for part in field.split(text)]
        return default if not values else values if field.repeated else values[0]

    def keywords(self, names: Iterable[str]) -> dict[str, Any]:
        """Those of these fields that are filled in."""
        return {keyword(name): value for name in names if (value := self.value(name)) is not None}

    @property
    def time_limit(self) -> int:
        with suppress(VerbmotifError):
            return min(int(self.value("timeout", FIELDS["timeout"].default)), _LONGEST_QUERY)
        return 1

    def link(self, page: str | None = None, /, **changes: Any) -> str:
        """To this view from its first page, or to another `page` with the settings alone. None removes a field."""
        changed = {
            name.replace("_", "-") if "." not in name else name: value for name, value in changes.items()
        }
        kept = [
            (name, value)
            for name, value in self.pairs
            if name not in changed and (name in SETTINGS if page else name != "page")
        ]
        new = [
            (name, str(value))
            for name, values in changed.items()
            for value in (values if isinstance(values, list) else [values])
            if value is not None
        ]
        return _url(page or self.page, new + kept)

    def in_console(self, query: str, parameters: Mapping[str, Any]) -> str:
        """Empty if it is too long. The console reads values as JSON, so the document "307" stays text."""
        given = {f"p.{name}": json.dumps(value) for name, value in parameters.items() if name != "corpus"}
        link = self.link("cypher", query=query, view=self.text("view") or None, **given)
        return link if len(link) <= _LONGEST_LINK else ""

    def in_corpus(self, corpus: str) -> str:
        """To this page for another corpus, without what names the documents, columns or people of this one."""
        page = {"document": "documents", "person": "people"}.get(self.page)
        return self.link(page, **dict.fromkeys(_OF_ONE_CORPUS) | {"corpus": corpus})

    def drop(self, name: str, *values: str) -> None:
        """These values of a field, or all."""
        self.pairs = [
            (own, value) for own, value in self.pairs if own != name or (values and value not in values)
        ]

    def with_word(self, typed: str, meant: str) -> str | None:
        """To this view with a mistyped word put right, if it has that word."""
        word = re.compile(rf"(?<!\w){re.escape(typed)}(?!\w)")
        pairs = [(name, word.sub(lambda _: meant, value)) for name, value in self.pairs]
        return _url(self.page, pairs) if typed and pairs != self.pairs else None

    def without(self, name: str, value: str) -> str:
        return self.link(**{name: [other for other in self.all(name) if other != value]})

    def csv_link(self) -> str:
        return self.link().replace(self.page, f"{self.page}.csv", 1)


def _url(page: str, pairs: list[tuple[str, str]]) -> str:
    return f"/{page}?{urlencode(pairs)}" if pairs else f"/{page}"


def _typed(name: str, text: str) -> Any:
    field = FIELDS[name]
    if name == "skip-verbs" and text.startswith("@"):
        raise VerbmotifError(f"{field.label}: type the words themselves, since the explorer reads no file")
    if field.kind == "flag" or (field.setting and field.setting.is_switch):
        return text not in ("0", "no", "false", "off")
    if field.kind not in ("whole", "fraction"):
        return text
    least, most = (field.least, _LARGEST) if field.kind == "whole" else (0, 1)
    with suppress(ValueError):
        if least <= (number := int(text) if field.kind == "whole" else float(text)) <= most:
            return number
    allowed = f"a whole number from {least}" if field.kind == "whole" else "a number from 0 to 1"
    raise VerbmotifError(f"{field.label}: {text!r} is not {allowed}")
