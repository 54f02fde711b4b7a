"""Some documents of a store or a batch folder: their tables, and which of them count. Analyses see nothing else."""

import json
import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from verbmotif.graph.conditions import ENTITY_COLUMNS, Condition, is_entity_column
from verbmotif.graph.document import Document
from verbmotif.graph.entity_choice import EntityChoice
from verbmotif.graph.tables import CONTENT, Columns, Tables, extras_of, to_documents
from verbmotif.support.cache import Cache, read_rows, write_rows
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number

Numbers = NDArray[np.int64]

# The columns of the Document table that a catalog has, under its own names.
CATALOG = {name: name for name in ("name", "genre", "annotated", "arguments", "resolver", "fingerprint")}
CATALOG |= {"doc": "seq", "portSet": "port_set", "verbCount": "verbs"}

SIZED = ("Verb", "Port", "COREF", "PREDICTED")

_PREDICT = (
    "predict chains with `verbmotif resolve --store`, or straight from files with "
    "`verbmotif motifs batch --resolve` or `verbmotif run`"
)
_MARK = "If it is annotated after all, read it with --annotated"
# LadybugDB compares each document in a range with each number in the list.
_DOCUMENTS_PER_RANGE = 5000

log = logging.getLogger("verbmotif")


def title_column(names: Collection[str]) -> str | None:
    return next((name for usual in ("title", "headline") for name in names if name.lower() == usual), None)


def as_catalog(documents: pa.Table) -> pd.DataFrame:
    """Of a Document table. Its further columns stay."""
    found = documents.to_pandas().rename(columns=CATALOG)
    return found.fillna({"genre": "", "resolver": "", "port_set": "core"})


@dataclass(frozen=True, eq=False)
class DocumentSet(ABC):
    """`catalog` has a row for each document, in the order of `seq`, which is the `doc` of their tables."""

    catalog: pd.DataFrame
    name: str
    left_out: int = field(default=0, kw_only=True)  # documents that lack the chains that were asked for
    filtered: bool = field(default=False, kw_only=True)  # by a genre or a condition
    # How the corpus was made: the keywords of its `read` and `count` settings, its `model`, and its `cache`.
    remembered: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    # Those of the whole corpus: "mixed", if GraphML with basic ones stands beside documents with propagated ones.
    arguments: str = field(default="", kw_only=True)
    entities: EntityChoice | None = field(default=None, kw_only=True)  # those that count, unless all do

    def __post_init__(self) -> None:
        if not self.arguments and len(kinds := self.catalog["arguments"].unique()):
            object.__setattr__(self, "arguments", str(kinds[0]) if len(kinds) == 1 else "mixed")

    @property
    @abstractmethod
    def owner(self) -> str:
        """What messages call these documents."""

    @property
    @abstractmethod
    def verbs_per_read(self) -> int: ...

    @abstractmethod
    def read(self, label: str, columns: Collection[str] | None = None) -> pa.Table:
        """One table of these documents, with these columns or all."""

    @abstractmethod
    def look_up(self, label: str, columns: Collection[str], keys: Numbers) -> pa.Table:
        """Just the verbs, ports or sentences with these sorted `keys`. Ports come without their `verb`."""

    @abstractmethod
    def uses(self, lemmas: Sequence[str], most: int) -> Numbers:
        """The `seq` of each use of these lemmas, perhaps in other documents too. It may stop at `most`."""

    @abstractmethod
    def open_cache(self, *, for_text: bool = False) -> AbstractContextManager[Cache]:
        """For what follows from the corpus as it is now. Text is kept only in a folder that holds the text anyway."""

    def tables(self, columns: Columns) -> Tables:
        """Give it one of `ranges` to bound memory."""
        return {label: self.read(label, names) for label, names in ({"Document": ()} | dict(columns)).items()}

    def scan(self, columns: Columns) -> Iterator[Tables]:
        """The tables of each range, for columns of `SKELETON`."""
        return (part.tables(columns) for part in self.ranges())

    def kept(self, kind: str, make: Callable[[], Any], *key: object, for_text: bool = False) -> Any:
        """What follows from these documents and the `key`, by way of the cache. It must be what JSON can hold."""
        with self.open_cache(for_text=for_text) as cache:
            path = cache.file(
                kind, (self.seq.tobytes(), *key), lambda out: out.write_text(json.dumps(make()))
            )
            return json.loads(path.read_text())

    def kept_frame(
        self, kind: str, make: Callable[[], pd.DataFrame], *key: object, for_text: bool = False
    ) -> pd.DataFrame:
        """Likewise a table."""
        with self.open_cache(for_text=for_text) as cache:
            return pd.read_parquet(
                cache.file(kind, (self.seq.tobytes(), *key), lambda out: make().to_parquet(out))
            )

    def sizes(self) -> dict[str, int]:
        """How many verbs, ports and edges there are, by their label."""
        return {label: sum(len(part.read(label, ())) for part in self.ranges()) for label in SIZED}

    def inputs(self) -> set[str]:
        """The real paths of the folders and files that they were read from."""
        return set(self.read("Document", ["input"])["input"].drop_null().unique().to_pylist())

    def documents(self) -> Iterator[Document]:
        for part in self.ranges(self.verbs_per_read // 4):
            yield from to_documents(part.tables(CONTENT))

    def ranges(self, verbs: int | None = None) -> list[Self]:
        """Consecutive parts of about `verbs` verbs."""
        size = verbs or self.verbs_per_read
        weights = self.catalog["verbs"].clip(lower=max(1, size // _DOCUMENTS_PER_RANGE))
        parts = self.catalog.groupby((weights.cumsum() - weights) // size)
        return [replace(self, catalog=part.reset_index(drop=True)) for _, part in parts]

    def __len__(self) -> int:
        return len(self.catalog)

    @property
    def seq(self) -> Numbers:
        return np.asarray(self.catalog["seq"], np.int64)

    @property
    def verbs(self) -> int:
        return int(self.catalog["verbs"].sum())

    @property
    def port_set(self) -> str:
        return str(self.catalog["port_set"].iloc[0])

    @property
    def has_chains(self) -> bool:
        return bool(self.is_chained.any())

    @property
    def lack_of_chains(self) -> str:
        return f"{self._none} has coreference annotation or predictions: {_PREDICT}. {_MARK}"

    def where(self, keep: Any) -> Self:
        """The documents for which the mask over `catalog` is true."""
        return replace(self, catalog=self.catalog[keep].reset_index(drop=True))

    def numbered(self, seq: Any) -> Self:
        return self.where(np.isin(self.seq, seq))

    def annotated(self) -> Self:
        """The documents with coreference annotation. In the others, a missing edge means nothing."""
        fix = f"its predictions can be counted and explored with --chains predicted. {_MARK}"
        if not self.has_chains:
            raise VerbmotifError(self.lack_of_chains)
        return self._only(self.catalog["annotated"], "coreference annotation", fix)

    def resolved(self) -> Self:
        """The documents that a model has predicted edges for."""
        found = self._only(self.is_resolved, "predictions", _PREDICT)
        found._warn_of_several_models()
        return found

    def chained(self) -> Self:
        """The documents with either kind of chains."""
        found = self._only(self.is_chained, "coreference annotation or predictions", _PREDICT)
        found.where(~found.catalog["annotated"])._warn_of_several_models()
        return found

    def knows_modality(self) -> bool:
        return bool((self.catalog["verbs"][self._has_modality()] > 0).any())

    def with_modality(self) -> Self:
        """The documents whose verbs have one. To take the others' for actual, or for not, would be a guess."""
        fix = "it comes from English trees, so read the texts or treebanks again, into another corpus"
        return self._only(self._has_modality(), "modality", fix)

    def of_genres(self, genres: Sequence[str]) -> Self:
        """The documents of these genres, or all if none is named."""
        if isinstance(genres, str):
            raise VerbmotifError(f"genres must be a list: pass [{genres!r}]")
        known = set(self.catalog["genre"].unique())
        if unknown := sorted(set(genres) - known):
            have = ", ".join(sorted(known - {""})) or "none"
            raise VerbmotifError(f"{self.owner} has no genre {unknown[0]!r}; its genres: {have}")
        return replace(self.where(self.catalog["genre"].isin(genres)), filtered=True) if genres else self

    def columns(self) -> dict[str, list[Any]]:
        """Each document's `document`, `genre` and metadata, with None where it has no value."""

        def read() -> list[Any]:
            extras = extras_of(self.tables({"Metadata": None}))
            return [extras.get(seq, {}) for seq in self.seq.tolist()]

        own = self.kept("metadata", read, for_text=True)
        names = sorted({name for extra in own for name in extra})
        metadata = {name: [extra.get(name) for extra in own] for name in names}
        genres = [genre or None for genre in self.catalog["genre"]]
        return {"document": self.catalog["name"].tolist()} | metadata | {"genre": genres}

    def titles(self) -> dict[str, str]:
        """By each document's id, which stands in for a title that it lacks."""
        columns = self.columns()
        cells = columns[title_column(columns) or "document"]
        return {
            name: name if own is None else str(own)
            for name, own in zip(self.catalog["name"], cells, strict=True)
        }

    def column(self, name: str, columns: Mapping[str, list[Any]]) -> list[Any] | None:
        """That of `columns` which a user means, or None if it is an entity's."""
        if name in ENTITY_COLUMNS and (own := next((own for own in columns if own.lower() == name), None)):
            raise VerbmotifError(
                f"both the documents and their entities have a {name}: write entity.{name} or document.{own}"
            )
        if is_entity_column(name):
            return None
        if (cells := columns.get(name, columns.get(name.removeprefix("document.")))) is None:
            known = f"{', '.join(sorted(columns))}; an entity's: {', '.join(ENTITY_COLUMNS)}, entity.person"
            raise VerbmotifError(f"{self.owner} has no column {name!r}; its columns: {known}")
        return cells

    def having(self, conditions: Sequence[str]) -> Self:
        """The documents that meet all conditions on their own columns."""
        columns, keep, asked = self.columns() if conditions else {}, np.ones(len(self), bool), []
        for condition in map(Condition.parse, conditions):
            if (cells := self.column(condition.column, columns)) is not None:
                keep &= list(map(condition.on(cells), cells))
                asked.append(str(condition))
        if asked and not keep.any():
            raise VerbmotifError(f"no document of {self.owner} has {' and '.join(asked)}")
        return replace(self.where(keep), filtered=True) if asked else self

    def containing(self, words: str) -> Self:
        """The documents that have these words in one sentence, in any letter case and with any spaces between."""

        def write(part: DocumentSet, out: Path) -> None:
            write_rows(part.read("Sentence", ["text"]), out)

        def search() -> list[int]:
            pattern, found = r"\s+".join(map(re.escape, words.split())), []
            with self.open_cache(for_text=True) as cache:
                for part in self.ranges():
                    rows = read_rows(cache.file("sentences", part.seq.tobytes(), partial(write, part)))
                    has = pc.match_substring_regex(rows["text"], pattern, ignore_case=True)
                    found += rows["doc"].filter(has).unique().to_pylist()
            return found

        return self.numbered(self.kept("containing", search, words))

    def sample(self, documents: int | None, seed: int = 0) -> Self:
        """A random sample that depends on the names and the seed alone, not on the order of loading. None is all."""
        if documents is None:
            return self
        check_whole_number("--sample", documents, 1)
        names = self.catalog["name"].sort_values()
        return self.where(
            self.catalog["name"].isin(names.sample(min(documents, len(self)), random_state=seed))
        )

    def at_most(self, verbs: int | None, seed: int = 0) -> Self:
        """A sample of about so many verbs."""
        return self.sample(
            max(1, len(self) * verbs // self.verbs) if verbs and self.verbs > verbs else None, seed
        )

    def _has_modality(self) -> pd.Series:
        def lacking() -> list[int]:
            verbs = (tables["Verb"] for tables in self.scan({"Verb": ["modality"]}))
            return [
                seq
                for part in verbs
                for seq in part["doc"].filter(part["modality"].is_null()).unique().to_pylist()
            ]

        return ~self.catalog["seq"].isin(self.kept("modality", lacking))

    def _only(self, keep: pd.Series, what: str, fix: str) -> Self:
        if not keep.any():
            raise VerbmotifError(f"{self._none} has {what}: {fix}")
        if left_out := int((~keep).sum()):
            log.warning(
                "left out %d of %d documents of %s: they have no %s", left_out, len(self), self.owner, what
            )
        return replace(self.where(keep), left_out=self.left_out + left_out)

    @property
    def _none(self) -> str:
        return f"no {'chosen ' * self.filtered}document of {self.owner}"

    @property
    def is_resolved(self) -> pd.Series:
        return self.catalog["resolver"] != ""

    @property
    def is_chained(self) -> pd.Series:
        return self.catalog["annotated"] | self.is_resolved

    def _warn_of_several_models(self) -> None:
        if (models := self.catalog["resolver"].nunique()) > 1:
            fix = "to have one model's, run `verbmotif resolve --store` on all of it"
            log.warning("the predictions in %s come from %d models: %s", self.owner, models, fix)
