"""Which documents count: by annotation, predictions, genre or chance. Stores and batch runs share these rules."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from verbmotif.graph.conditions import Condition
from verbmotif.support.errors import VerbmotifError

_PREDICT = (
    "predict chains with `verbmotif resolve --store`, or straight from files with "
    "`verbmotif motifs batch --resolve` or `verbmotif run`"
)
_MARK = "If it is annotated after all, read it with --annotated"

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class DocumentSet:
    """`catalog` has each document's name, genre, annotated, arguments, port_set, resolver, verbs and fingerprint."""

    catalog: pd.DataFrame
    left_out: int = field(default=0, kw_only=True)  # documents that `annotated` or `resolved` set aside

    @property
    def owner(self) -> str:
        """What messages call these documents."""
        return "the input"

    def __len__(self) -> int:
        return len(self.catalog)

    @property
    def verbs(self) -> int:
        return int(self.catalog["verbs"].sum())

    @property
    def port_set(self) -> str:
        return str(self.catalog["port_set"].iloc[0])

    @property
    def has_chains(self) -> bool:
        return bool((self.catalog["annotated"] | (self.catalog["resolver"] != "")).any())

    @property
    def lack_of_chains(self) -> str:
        return f"no document of {self.owner} has coreference annotation or predictions: {_PREDICT}. {_MARK}"

    def where(self, keep: Any) -> Self:
        """The documents for which the mask over `catalog` is true."""
        return replace(self, catalog=self.catalog[keep].reset_index(drop=True))

    def annotated(self) -> Self:
        """The documents with coreference annotation. In the others, a missing edge means nothing."""
        fix = f"its predictions can be counted and explored with --chains predicted. {_MARK}"
        if not self.has_chains:
            raise VerbmotifError(self.lack_of_chains)
        return self._only(self.catalog["annotated"], "coreference annotation", fix)

    def resolved(self) -> Self:
        """The documents that a model has predicted edges for."""
        found = self._only(self.catalog["resolver"] != "", "predictions", _PREDICT)
        if (models := found.catalog["resolver"].nunique()) > 1:
            fix = "to have one model's, run `verbmotif resolve --store` on all of it"
            log.warning("the predictions in %s come from %d models: %s", self.owner, models, fix)
        return found

    def of_genres(self, genres: Sequence[str]) -> Self:
        """The documents of these genres, or all if none is named."""
        if isinstance(genres, str):
            raise VerbmotifError(f"genres must be a list: pass [{genres!r}]")
        known = set(self.catalog["genre"].unique())
        if unknown := sorted(set(genres) - known):
            have = ", ".join(sorted(known - {""})) or "none"
            raise VerbmotifError(f"{self.owner} has no genre {unknown[0]!r}; its genres: {have}")
        return self.where(self.catalog["genre"].isin(genres or known))

    def extras(self) -> list[str | None]:
        """Each document's `extra`, as JSON."""
        return list(self.catalog["extra"].fillna(""))

    def having(self, conditions: Sequence[str]) -> Self:
        """The documents whose columns meet all conditions."""
        if not conditions:
            return self
        parsed, keep, known = list(map(Condition.parse, conditions)), [], {"genre"}
        for genre, extra in zip(self.catalog["genre"], self.extras(), strict=True):
            columns = json.loads(extra or "{}") | {"genre": genre or None}
            known.update(columns)
            keep.append(all(condition.holds(columns) for condition in parsed))
        if unknown := [condition.column for condition in parsed if condition.column not in known]:
            raise VerbmotifError(
                f"{self.owner} has no column {unknown[0]!r}; its columns: {', '.join(sorted(known))}"
            )
        if not any(keep):
            raise VerbmotifError(f"no document of {self.owner} has {' and '.join(conditions)}")
        return self.where(keep)

    def sample(self, documents: int | None, seed: int = 0) -> Self:
        """A random sample that depends on the names and the seed alone, not on the order of loading. None is all."""
        if documents is None:
            return self
        if documents < 1:
            raise VerbmotifError(f"--sample is {documents}, but must be at least 1")
        names = self.catalog["name"].sort_values()
        return self.where(
            self.catalog["name"].isin(names.sample(min(documents, len(self)), random_state=seed))
        )

    def at_most(self, verbs: int | None, seed: int = 0) -> Self:
        """A sample of about so many verbs."""
        return self.sample(
            max(1, len(self) * verbs // self.verbs) if verbs and self.verbs > verbs else None, seed
        )

    def _only(self, keep: pd.Series, what: str, fix: str) -> Self:
        if not keep.any():
            raise VerbmotifError(f"no document of {self.owner} has {what}: {fix}")
        if left_out := int((~keep).sum()):
            log.warning(
                "left out %d of %d documents of %s: they have no %s", left_out, len(self), self.owner, what
            )
        return replace(self.where(keep), left_out=self.left_out + left_out)
