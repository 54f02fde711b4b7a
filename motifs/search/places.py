"""Where a pattern occurs. The search starts from the documents that have its verbs, and can stop early."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.motifs.cache.corpora import KeptCorpus, shelf_of
from verbmotif.motifs.cache.skeletons import Mask, Skeletons, skeletons_of
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.search.names import warn_of_absent_verbs
from verbmotif.motifs.search.notation import ALPHABET, Pattern
from verbmotif.motifs.search.occurrences import check_answerable, places_by_cypher
from verbmotif.motifs.settings import CountSettings

# It gives a row of verbs for each occurrence, or of ports if the pattern is a thread.
Matcher = Callable[[Skeletons, FlatCorpus, Pattern, CountSettings], Numbers]

# In verbs. A corpus within the first step is searched whole, so that its total can be told.
FIRST_STEP, GROWTH = 16_000, 3
# One use of a verb in about so many is linked as a pattern asks.
_USES_PER_OCCURRENCE = 4
# Up to so many verbs, a search that may stop early does not wait for their skeletons.
_MOST_BY_CYPHER = 150_000
# A verb that is used more often narrows the search too little to repay a list of its documents.
COMMON = 5_000
# The graph gives less than this share of a corpus sooner than the cache's files are opened.
_FEW = {"ladybug": 0.05, "neo4j": 0.005}


class Places:
    """Occurrences by the document's name, then in text order.

    A row has the `document`, each verb's `idx`, for a thread each `port`, and each verb's `lemma`.
    """

    def __init__(self, corpus: KeptCorpus, pattern: Pattern, settings: CountSettings, match: Matcher) -> None:
        check_answerable(corpus, pattern, settings)
        self._corpus, self._pattern, self._settings, self._match = corpus, pattern, settings, match
        letters = ALPHABET[: len(pattern.verbs)]
        kinds = ("idx", "port") if pattern.is_thread else ("idx",)
        self._numbers = [f"{kind}_{letter}" for kind in kinds for letter in letters]
        self._lemmas = [f"lemma_{letter}" for letter in letters]
        self._present: set[str] = set()
        self._common: set[str] = set()
        self._left, self._rarest = self._candidates()
        self.found = self._table([])

    @property
    def complete(self) -> bool:
        return not len(self._left)

    def all(self) -> pd.DataFrame:
        self._search(np.ones(len(self._left), bool), early=False)
        self._warn()
        return self.found

    def between(self, start: int, stop: int) -> Iterator[pd.DataFrame]:
        """These rows, in parts as they are found. It searches no further than it must."""
        needed = self._left.verbs * _USES_PER_OCCURRENCE * stop // self._rarest if self._rarest else 0
        step = min(max(needed, FIRST_STEP), FIRST_STEP * GROWTH**2)
        while True:
            yield self.found.iloc[start:stop]
            if self.complete or len(self.found) >= stop:
                break
            start = max(start, len(self.found))
            verbs = self._left.catalog.sort_values("name")["verbs"]
            self._search(((verbs.cumsum() - verbs) < step).sort_index().to_numpy(), early=True)
            step *= GROWTH
        self._warn()

    def _candidates(self) -> tuple[KeptCorpus, int]:
        """The documents that have each of the named verbs that are rare, and the uses of the rarest, or 0."""
        counts = []
        seq, keep = self._corpus.catalog["seq"], np.ones(len(self._corpus), bool)
        for lemmas in {verb.lemmas for verb in self._pattern.verbs if verb.lemmas}:
            uses = {lemma: self._uses(lemma) for lemma in lemmas}
            if not self._settings.prepositions:
                self._present |= {lemma for lemma, found in uses.items() if seq.isin(found).any()}
            self._common |= {lemma for lemma, found in uses.items() if len(found) >= COMMON}
            if self._common.isdisjoint(lemmas):
                keep &= seq.isin(documents := np.concatenate(list(uses.values()))).to_numpy()
                counts.append(int(np.isin(documents, seq).sum()))
        return self._corpus.where(keep), min(counts, default=0)

    def _uses(self, name: str) -> Numbers:
        store, words = self._corpus.store, name.split(" ")
        query = store.read_query("search/having")
        query = query.replace("v.lemma", "v.phrasal") if self._settings.particles else query
        # A preposition may have several words, and so may a lemma.
        starts = [" ".join(words[: end + 1]) for end in range(len(words))]
        values = {"lemmas": starts if self._settings.prepositions else [name], "most": COMMON}
        found = store.table(query, values, pa.schema({"seq": pa.int64()}))
        return np.asarray(found["seq"].fill_null(-1), np.int64)

    def _search(self, taken: Mask, *, early: bool) -> None:
        part, self._left = self._left.where(taken), self._left.where(~taken)
        if not len(part):
            return
        few = part.verbs < _FEW[part.store.engine] * part.all_verbs
        if self._suits_cypher and (few or (early and part.verbs < _MOST_BY_CYPHER)):
            tables = [places_by_cypher(part, self._pattern, self._settings, self._common)]
        else:
            with shelf_of(replace(part, folder=None) if few else part) as shelf:
                parts = skeletons_of(part, shelf)
                pieces = (piece for kept in parts for piece in kept.pieces(self._settings.window))
                tables = [table for piece in pieces for table in self._matches(piece)]
        self.found = pd.concat([self.found, self._table(tables)], ignore_index=True)

    @property
    def _suits_cypher(self) -> bool:
        """Anything but one plain link takes longer to plan and to run than the skeletons take to read."""
        return (
            not self._pattern.is_thread
            and self._pattern.structures == [("ba",)]
            and self._settings.relation == "coref"
        )

    def _matches(self, piece: Skeletons) -> Iterator[pa.Table]:
        if not (self._pattern.is_thread or piece.regular.all()):
            irregular = self._corpus.where(self._corpus.catalog["seq"].isin(piece.seq[~piece.regular]))
            yield places_by_cypher(irregular, self._pattern, self._settings)
            piece = piece.where(piece.regular)
        flat = piece.flat(self._settings)
        rows = self._match(piece, flat, self._pattern, self._settings)
        verbs = flat.verb[rows] if self._pattern.is_thread else rows
        numbers = list(piece.numbers("verb.idx")[verbs.T])
        numbers += list(piece.numbers("port.idx")[rows.T]) if self._pattern.is_thread else []
        catalog, names = self._corpus.catalog, piece.names(self._settings)
        documents = pa.array(catalog["name"].iloc[catalog["seq"].searchsorted(piece.seq)], pa.string())
        columns = [documents.take(flat.document[verbs[:, 0]]), *numbers, *map(names.take, verbs.T)]
        yield pa.table(columns, schema=self._schema)

    @property
    def _schema(self) -> pa.Schema:
        numbers, lemmas = dict.fromkeys(self._numbers, pa.int64()), dict.fromkeys(self._lemmas, pa.string())
        return pa.schema({"document": pa.string(), **numbers, **lemmas})

    def _table(self, parts: list[pa.Table]) -> pd.DataFrame:
        whole = pa.concat_tables([self._schema.empty_table(), *parts])
        return whole.sort_by([(name, "ascending") for name in ("document", *self._numbers)]).to_pandas()

    def _warn(self) -> None:
        """A mistyped verb must not pass for a rare one."""
        named = {lemma for verb in self._pattern.verbs for lemma in verb.lemmas}
        doubtful = named - self._present
        for column in self._lemmas if doubtful else ():
            doubtful -= set(self.found[column].unique())
        warn_of_absent_verbs(self._corpus, doubtful, self._settings)
        self._present |= named
