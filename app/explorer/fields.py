"""The fields of the forms. One name serves in the address and as the flag of the command that does the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from verbmotif.motifs.settings import GENRES, CountSettings
from verbmotif.motifs.showing import SCHEMA_SIZE, UNITS, Page, RankedSelection
from verbmotif.support.settings import Setting, declared
from verbmotif.support.wording import SPELLINGS, Spelling, speak_to


@dataclass(frozen=True)
class Field:
    label: str
    kind: str = "text"  # or "whole", "fraction", "flag", "choice" or "choices"
    default: str = ""  # what leaving it empty means, in words
    choices: Mapping[str, str] = field(default_factory=dict)  # with their labels
    keyword: str = ""  # in the API, if that is not the name with underscores
    repeated: bool = False  # the API takes a list
    least: int = 1
    separator: str = ""  # between several values in one box
    setting: Setting | None = None  # that it follows from

    def split(self, text: str) -> list[str]:
        return (
            [part.strip() for part in text.split(self.separator) if part.strip()]
            if self.separator
            else [text]
        )


def _plain(words: str) -> dict[str, str]:
    return {word: word for word in words.split()}


def _field_of(own: Setting) -> Field:
    choices = _plain("yes no" if own.off else " ".join(own.choices))
    is_number = bool(own.bounds) or own.least is not None
    number = "fraction" if isinstance(own.default, float) else "whole"
    kind = "choices" if own.is_repeated else "choice"
    kind = kind if choices else "flag" if own.is_switch else number if is_number else "text"
    default = own.unset or (
        f"{own.default:g}" if is_number and own.default is not None else own.default or ""
    )
    least = 1 if own.least is None else own.least
    return Field(own.label, kind, default, choices, own.name, own.is_repeated, least, own.separator, own)


def _fields_of(*groups: type) -> dict[str, Field]:
    return {own.flag[2:]: _field_of(own) for group in groups for own in declared(group).values() if own.label}


ROLES = {"S": "subject", "D": "direct object", "I": "indirect object", "P": "prepositional object"}

# These carry from page to page.
SETTINGS = {
    "corpus": Field("Corpus", "choice"),
    **_fields_of(CountSettings),
    "genre": replace(_field_of(GENRES), kind="choices"),
}
# These narrow one search to what a number has counted, and go no further.
OF_ONE_SEARCH = {
    f"this-{name}": replace(SETTINGS[name], separator="") for name in ("where", "modality", "relation")
}
_SHOWING = _fields_of(RankedSelection, Page)
FIELDS = (
    SETTINGS
    | _SHOWING
    | OF_ONE_SEARCH
    | {
        "context": replace(_SHOWING["context"], default="1"),
        "verb": replace(_SHOWING["verb"], separator=","),
        "role": replace(_SHOWING["role"], choices=ROLES),
        "page": Field("Page", "whole"),
        "order": Field("Verbs", "whole", "two", {"3": "three"}),
        "sort": Field("Rank by", "choice", "log-likelihood", _plain("pmi probability count documents")),
        "first-genre": Field("Its genre", "choice", "all", keyword="first_genres", repeated=True),
        "second-corpus": Field("Against", "choice", "the same corpus"),
        "second-genre": Field("Its genre", "choice", "all", keyword="second_genres", repeated=True),
        "limit": Field("Rows", "whole", "8"),
        "size": Field("Most verbs", "whole", str(SCHEMA_SIZE), least=2),
        "containing": Field("Title or name"),
        "text": Field("Text"),
        "first": Field("First group", repeated=True),
        "second": Field("Second group", repeated=True),
        "unit": Field("Count", "choice", UNITS[0], _plain(" ".join(UNITS[1:]))),
        "within": Field("Within each", "choice", "nothing"),
        "by": Field("By", "choice"),
        "step": Field("In steps of", "whole"),
        "start": Field("From verb", "whole", "0", least=0),
        "at": Field("Verbs to point out", "whole", repeated=True, least=0),
        "entity": Field("Entity", "whole", least=0),
        "timeout": Field("Time limit, in seconds", "whole", "30"),
    }
)


def keyword(name: str) -> str:
    return FIELDS[name].keyword or name.replace("-", "_")


def words(keyword_name: str, value: Any) -> list[str]:
    """Of a command line that gives a keyword this value. A limit of None is all rows."""
    name = next((name for name in FIELDS if keyword(name) == keyword_name), keyword_name.replace("_", "-"))
    if name in FIELDS and (own := FIELDS[name].setting):
        return own.words(value)
    if isinstance(value, bool):
        return [f"--{name}"] * value
    values = value if isinstance(value, list) else [0 if value is None else value]
    return [word for each in values for word in (f"--{name}", str(each))]


def name_fields_in_messages() -> None:
    """From now on in this process, in place of their flags."""
    speak_to("browser")
    SPELLINGS.update(
        {f"--{name}": Spelling(keyword(name), own.label) for name, own in FIELDS.items() if not own.setting}
    )
