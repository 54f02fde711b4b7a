"""Where a pattern occurs. The search starts from the documents that have its verbs, and can stop early."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.motifs.counting.filters import Mask, verb_names
from verbmotif.motifs.counting.skeletons import Skeletons, numbers, skeletons_of
from verbmotif.motifs.search.matching import fitting_ports, match, with_words
from verbmotif.motifs.search.names import lemmas_in, warn_of_absent_verbs
from verbmotif.motifs.search.notation import Pattern
from verbmotif.motifs.settings import ALPHABET, CountSettings

# In verbs. A corpus within the first step is searched whole, so that its total can be told.
FIRST_STEP, GROWTH = 16_000, 3
# One use of a verb in about so many is linked as a pattern asks.
_USES_PER_OCCURRENCE = 4
# A verb that is used more often narrows the search too little to repay a list of its documents.
COMMON = 5_000


def with_verbs(documents: DocumentSet, choices: Sequence[Sequence[str]]) -> tuple[DocumentSet, int]:
    """The documents that may have a verb of each of these lists of names, and the uses of the rarest list, or 0."""
    counts = []
    for names in choices:
        lemmas = {lemma for name in names for lemma in lemmas_in(name)}
        if len(uses := documents.uses(sorted(lemmas), COMMON)) < COMMON:
            documents = documents.numbered(uses)
            counts.append(int(np.isin(uses, documents.seq).sum()))
    return documents, min(counts, default=0)


class Places:
    """Occurrences by the document's name, then in text order.

    A row has the `document`, each verb's `idx`, for a thread each `port`, and each verb's `lemma` and `frame`.
    `words` are for a single verb, whose port must have one of them.
    """

    def __init__(
        self, documents: DocumentSet, pattern: Pattern, settings: CountSettings, words: Sequence[str] = ()
    ) -> None:
        self._documents, self._pattern, self._settings, self._words = documents, pattern, settings, words
        letters = ALPHABET[: len(pattern.verbs)]
        kinds = ("idx", "port") if pattern.is_thread else ("idx",)
        self._numbers = [f"{kind}_{letter}" for kind in kinds for letter in letters]
        self._texts = [f"{kind}_{letter}" for kind in ("lemma", "frame") for letter in letters]
        self._unseen = {lemma for verb in pattern.verbs for lemma in verb.lemmas}
        self._left, self._rarest = with_verbs(
            documents, sorted({v.lemmas for v in pattern.verbs if v.lemmas})
        )
        # Two verbs that need no link are found whoever takes part in them.
        if documents.entities and (pattern.linked or len(letters) != 2):
            only = documents.entities.only_in
            self._left = self._left if only is None else self._left.numbered(only)
        self.found = self._table([])

    @property
    def complete(self) -> bool:
        return not len(self._left)

    def all(self) -> pd.DataFrame:
        self._from_cache(make=True)
        self._warn()
        return self.found

    def _from_cache(self, *, make: bool) -> None:
        """A page asks for the total and for its rows, and so does the next. The cache gets no document's name."""
        catalog, key = (
            self._documents.catalog,
            (self._documents.seq.tobytes(), self._pattern, self._settings, self._words),
        )

        def write(out: Path) -> None:
            self._search(np.ones(len(self._left), bool))
            self.found.assign(
                document=pd.Index(catalog["name"]).get_indexer(self.found["document"])
            ).to_feather(out)

        with self._documents.open_cache() as cache:
            if not self.complete and (make or cache.has("places", key)):
                found = pd.read_feather(cache.file("places", key, write))
                self.found = found.assign(document=catalog["name"].array.take(found["document"]))
                self._left = self._left.numbered([])
                self._unseen -= {
                    lemma for name in found.filter(like="lemma_") for lemma in found[name].unique()
                }

    def between(self, start: int, stop: int) -> Iterator[pd.DataFrame]:
        """These rows, in parts as they are found. It searches no further than it must."""
        self._from_cache(make=False)
        needed = self._left.verbs * _USES_PER_OCCURRENCE * stop // self._rarest if self._rarest else 0
        step = min(max(needed, FIRST_STEP), FIRST_STEP * GROWTH**2)
        while True:
            yield self.found.iloc[start:stop]
            if self.complete or len(self.found) >= stop:
                break
            start = max(start, len(self.found))
            verbs = self._left.catalog.sort_values("name")["verbs"]
            self._search(((verbs.cumsum() - verbs) < step).sort_index().to_numpy())
            step *= GROWTH
        self._warn()

    def _search(self, taken: Mask) -> None:
        part, self._left = self._left.where(taken), self._left.where(~taken)
        if len(part):
            pieces = (piece for found in skeletons_of(part) for piece in found.pieces(self._settings.window))
            self.found = pd.concat(
                [self.found, self._table(list(map(self._matches, pieces)))], ignore_index=True
            )

    def _matches(self, piece: Skeletons) -> pa.Table:
        flat, names = piece.flat(self._settings), verb_names(piece.verbs, self._settings)
        self._unseen -= set(names.unique().to_pylist())
        rows = match(piece, flat, self._pattern, self._settings)
        if self._words:
            fitting = fitting_ports(piece, self._pattern.verbs[0].port) & ~flat.unfit
            rows = with_words(self._documents, piece, rows, fitting, self._words)
        verbs: Numbers = flat.verb[rows] if self._pattern.is_thread else rows
        places = list(numbers(piece.verbs, "idx")[verbs.T])
        places += list(numbers(piece.ports, "idx")[rows.T]) if self._pattern.is_thread else []
        documents = pa.array(self._documents.numbered(piece.seq).catalog["name"], pa.string())
        texts = [
            column.take(verb) for column in (names, piece.verbs["frame"].fill_null("")) for verb in verbs.T
        ]
        return pa.table([documents.take(flat.document[verbs[:, 0]]), *places, *texts], schema=self._schema)

    @property
    def _schema(self) -> pa.Schema:
        places, texts = dict.fromkeys(self._numbers, pa.int64()), dict.fromkeys(self._texts, pa.string())
        return pa.schema({"document": pa.string(), **places, **texts})

    def _table(self, parts: list[pa.Table]) -> pd.DataFrame:
        whole = pa.concat_tables([self._schema.empty_table(), *parts])
        return whole.sort_by([(name, "ascending") for name in ("document", *self._numbers)]).to_pandas()

    def _warn(self) -> None:
        """A mistyped verb must not pass for a rare one."""
        warn_of_absent_verbs(self._documents, self._unseen, self._settings)
        self._unseen = set()
