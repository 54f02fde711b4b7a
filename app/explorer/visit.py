"""What every page has at hand: the open graph, its corpus, and the way to say the same on the command line."""

import logging
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import verbmotif
from verbmotif.explorer.address import Address
from verbmotif.explorer.fields import SETTINGS, words as flag_words
from verbmotif.support.settings import DEFAULT_CORPUS

if TYPE_CHECKING:
    import pandas as pd

ROWS = 50
_LISTED = 20_000

log = logging.getLogger("verbmotif")


class Paging(NamedTuple):
    number: int  # from 1
    size: int = ROWS

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def reach(self) -> int:
        """So many rows tell whether another page follows."""
        return self.offset + self.size + 1

    def of(self, rows: "pd.DataFrame") -> list[dict[str, Any]]:
        return list(rows.iloc[self.offset : self.offset + self.size].to_dict("records"))


@dataclass
class Visit:
    graph: "verbmotif.Graph"
    db: str
    address: Address
    shown: dict[str, Any]  # the template's values. What is there before an error is still shown.
    corpora: list[str] = field(default_factory=list)
    corpus: str = ""
    documents: int = 0
    verbs: int = 0
    genres: list[str] = field(default_factory=list)
    extended: bool = False  # it has prepositional ports

    def choose_corpus(self) -> None:
        """Where the command line would ask for one, the largest."""
        self.corpora = self.graph.corpora()
        asked = self.address.text("corpus") or (DEFAULT_CORPUS if DEFAULT_CORPUS in self.corpora else None)
        names: Sequence[str | None] = [asked] if asked or not self.corpora else self.corpora
        listed = {name: verbmotif.list_documents(self.graph, name, metadata=False) for name in names}
        name, found = max(listed.items(), key=lambda item: item[1]["verbs"].sum())
        self.corpus, self.documents, self.verbs = str(name), len(found), int(found["verbs"].sum())
        self.genres, self.extended = sorted(set(found["genre"]) - {""}), found["port_set"].iloc[0] != "core"
        self.drop_lacking("genre", self.corpus, self.genres)

    def drop_lacking(self, field: str, corpus: str, genres: Collection[str]) -> None:
        """A genre may have come along from another corpus."""
        if lacking := [genre for genre in self.address.all(field) if genre not in genres]:
            log.warning("corpus %r has no genre %r, so that filter is taken off", corpus, lacking[0])
            self.address.drop(field, *lacking)

    def titles(self, documents: Iterable[str]) -> dict[str, str]:
        if not (names := sorted(set(documents))):
            return {}
        # The cache has the metadata of a whole corpus, but a large one is slow to list.
        found = verbmotif.list_documents(
            self.graph, self.corpus, documents=names if self.documents > _LISTED else ()
        )
        return dict(zip(found["document"], found["title"], strict=True))

    def settings(self, *left_out: str) -> dict[str, Any]:
        """The keywords of all settings but these."""
        given = {"corpus": self.corpus} | self.address.keywords(SETTINGS)
        return {name: value for name, value in given.items() if name not in left_out}

    def paging(self, size: int = ROWS) -> Paging:
        self.shown["paging"] = paging = Paging(self.address.value("page", 1), size)
        return paging

    def command(self, words: str, arguments: Sequence[str], keywords: Mapping[str, Any]) -> str:
        """The command that prints the CSV of a call with these keywords."""
        db = self.db if "://" in self.db else str(Path(self.db).expanduser().absolute())
        flags = [word for name, value in {**keywords, "db": db}.items() for word in flag_words(name, value)]
        flags += ["--format", "csv"]
        like_flag = any(argument.startswith("-") for argument in arguments)
        rest = [*flags, "--", *arguments] if like_flag else [*arguments, *flags]
        return shlex.join(["verbmotif", *words.split(), *rest])
