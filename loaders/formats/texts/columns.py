"""Which column of a table holds what."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from verbmotif.loaders.reading import ReadOptions
from verbmotif.support.errors import InputError
from verbmotif.support.wording import first_few

# All names are in the form that `folded` gives.
_TEXTS = ("text", "body", "content", "contents", "fulltext", "maintext", "articletext")
# The first of these that a table has is taken.
IDS = ("id", "docid", "dockey", "documentid", "textid", "articleid")
GENRES = ("genre",)
# A table of a motif's occurrences or a verb's uses quotes their sentences.
_OCCURRENCES = {"lemma_a", "marked", "text"}
_SHOWN = 30
_SPACING = re.compile(r"[\s_-]+")


class NoTextsError(InputError):
    """A table of something else. In a folder it is a stray file, and no failure."""


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """ "Doc ID", "doc_id" and "docId" are one name."""
    return _SPACING.sub("", name).casefold()


def text_columns(names: Collection[str], options: ReadOptions) -> list[str]:
    if options.text_column is not None:
        return _called(names, options.text_column)
    return [] if _OCCURRENCES.issubset(names) else [name for name in names if folded(name) in _TEXTS]


def column(names: Collection[str], given: str | None, usual: Iterable[str]) -> str | None:
    """The one that the user has named, or else the first with a usual name."""
    wanted = usual if given is None else [given]
    return next((found for name in wanted for found in _called(names, name)), None)


def text_column(names: Collection[str], options: ReadOptions, file: str, line: int | None) -> str:
    found = text_columns(names, options)
    if len(found) == 1:
        return found[0]
    fix = f"name it with --text-column. The columns are {in_message(names)}"
    if found:
        raise InputError(file, line, f"the text may be in any of {in_message(found)}: {fix}")
    if options.text_column is not None:
        raise NoTextsError(
            file, line, f"no column {options.text_column!r}. The columns are {in_message(names)}"
        )
    raise NoTextsError(file, line, f"no column is plainly the text: {fix}")


def check_named(names: Collection[str], options: ReadOptions, file: str, line: int | None) -> None:
    for flag, given in ("--id-column", options.id_column), ("--genre-column", options.genre_column):
        if given is not None and not _called(names, given):
            raise InputError(
                file, line, f"no column {given!r} for {flag}. The columns are {in_message(names)}"
            )


def distinct(names: Iterable[str]) -> list[str]:
    """A column without a name gets its number. A repeated name gets underscores, which `folded` ignores."""
    found: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        name = given.strip() or f"column_{number}"
        while name in found:
            name += "_"
        found[name] = None
    return list(found)


def in_message(names: Collection[str]) -> str:
    return first_few([repr(name[:40]) for name in names], _SHOWN) or "none"


def _called(names: Collection[str], wanted: str) -> list[str]:
    return [wanted] if wanted in names else [name for name in names if folded(name) == folded(wanted)]
