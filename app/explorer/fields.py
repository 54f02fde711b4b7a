"""The fields of the forms. One name serves in the address and as the flag of the command that does the same."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Field:
    label: str
    kind: str = "text"  # or "whole", "fraction", "flag", "choice" or "choices"
    default: str = ""  # what leaving it empty means, in words
    choices: Mapping[str, str] = field(default_factory=dict)  # with their labels
    keyword: str = ""  # in the API, if that is not the name with underscores
    repeated: bool = False  # the API takes a list
    least: int = 1
    split: Callable[[str], list[Any]] | None = None  # how one box holds several values


def _plain(words: str) -> dict[str, str]:
    return {word: word for word in words.split()}


def _at(separator: str) -> Callable[[str], list[str]]:
    return lambda text: [part.strip() for part in text.split(separator) if part.strip()]


ROLES = {"S": "subject", "D": "direct object", "I": "indirect object", "P": "prepositional object"}

# These carry from page to page.
SETTINGS = {
    "corpus": Field("Corpus", "choice"),
    "chains": Field("Chains", "choice", "gold if there are any", _plain("gold predicted")),
    "min-probability": Field("Least probability", "fraction", "0"),
    "window": Field("Window, in verbs", "whole", "6"),
    "relation": Field("A link joins", "choice", "neighbours in a chain", {"entity": "any two of an entity"}),
    "voice": Field("Voice", "choice", "any", _plain("active passive")),
    "negated": Field("Negated", "choice", "either", _plain("yes no")),
    "animacy": Field("Animacy", "choice", "any", _plain("animate inanimate")),
    "skip-verbs": Field("Verbs to leave out", default="such as be, have", repeated=True, split=_at(",")),
    "where": Field("Documents with", default="such as year>=1990", repeated=True, split=_at(";")),
    "particles": Field("Tell “give up” from “give”", "flag"),
    "prepositions": Field("Tell “look for” from “look at”", "flag"),
    "skip-light": Field("Leave out light uses", "flag"),
    "skip-participants": Field("Leave out links between I, you and we", "flag"),
    "entity-type": Field(
        "Entity types",
        "choices",
        "",
        _plain("person animal organization place time thing"),
        "entity_types",
        repeated=True,
    ),
    "genre": Field("Genres", "choices", keyword="genres", repeated=True),
}
FIELDS = SETTINGS | {
    "document": Field("Document", keyword="documents", repeated=True),
    "sample": Field("Random sample of", "whole", "all"),
    "seed": Field("Seed", "whole", "0", least=0),
    "context": Field("Context", "whole", "1", least=0),
    "page": Field("Page", "whole"),
    "order": Field("Verbs", "whole", "two", {"3": "three"}),
    "sort": Field("Rank by", "choice", "log-likelihood", _plain("pmi probability count documents")),
    "verb": Field("With the verbs", default="any", keyword="verbs", repeated=True, split=_at(",")),
    "role": Field("In the role", "choice", "any", ROLES),
    "shape": Field("Shape", "choice", "any", _plain("chain fan_in fan_out triangle")),
    "min-count": Field("Least count", "whole", "1"),
    "min-documents": Field("Least documents", "whole"),
    "notable": Field("Only notable motifs", "flag"),
    "merge-frames": Field("Merge frames", "flag"),
    "skip-repeats": Field("Leave out repeated verbs", "flag"),
    "first-genre": Field("Its genre", "choice", "all", keyword="first_genres", repeated=True),
    "second-corpus": Field("Against", "choice", "the same corpus"),
    "second-genre": Field("Its genre", "choice", "all", keyword="second_genres", repeated=True),
    "limit": Field("Rows", "whole", "8"),
    "size": Field("Most verbs", "whole", "6", least=2),
    "containing": Field("Name has"),
    "start": Field("From verb", "whole", "0", least=0),
    "at": Field("Verbs to point out", "whole", repeated=True, least=0),
    "entity": Field("Entity", "whole", least=0),
    "timeout": Field("Time limit, in seconds", "whole", "30"),
}


def keyword(name: str) -> str:
    return FIELDS[name].keyword or name.replace("-", "_")


def flag(keyword_name: str) -> str:
    own = (name for name, known in FIELDS.items() if known.keyword == keyword_name)
    return "--" + next(own, keyword_name.replace("_", "-"))
