"""The null model: entities change places among nearby ports of one role, and the links are made anew.

Swapping edges, as in network motif analysis, would give graphs that no coreference relation can have.
Shuffling across a whole document would break up all local chains, and make mere closeness look significant.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.tables import select
from verbmotif.motifs.counting.kernel import FlatCorpus, chain_starts, link_bits, nearest_mentions
from verbmotif.motifs.counting.skeletons import Skeletons, all_skeletons
from verbmotif.motifs.settings import CountSettings

LinkBits = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class NullModel:
    corpus: FlatCorpus
    settings: CountSettings
    shuffles: int
    neighbourhood: int  # in verbs
    seed: int

    def versions(self) -> Iterator[LinkBits]:
        """The links of the corpus, then those of each shuffle. Every call gives the same."""
        return (link_bits(corpus, self.settings) for corpus in self.corpora())

    def corpora(self) -> Iterator[FlatCorpus]:
        """The corpus, then its shuffles.

        All shuffles keep to the same stretches of verbs, so that under the null model the corpus is just
        one more of them. That makes the p-values exact.
        """
        corpus, rng = self.corpus, np.random.default_rng(self.seed)
        idx = np.arange(len(corpus.document)) - np.searchsorted(corpus.document, corpus.document)
        offset = rng.integers(self.neighbourhood, size=corpus.document.max(initial=0) + 1)
        stretch = np.cumsum((idx == 0) | ((idx + offset[corpus.document]) % self.neighbourhood == 0))
        group = stretch[corpus.verb] * len(ROLES) + corpus.role
        places, entity = np.argsort(group, kind="stable"), chain_starts(corpus.antecedent)
        yield corpus
        for _ in range(self.shuffles):
            keys = group[places] << 32 | rng.integers(1 << 32, size=len(group))
            taken_from = np.empty_like(places)
            taken_from[places] = places[np.argsort(keys, kind="stable")]
            # "I" moves with its entity, and so does its type.
            yield replace(
                corpus,
                antecedent=nearest_mentions(entity[taken_from]),
                participant=corpus.participant[taken_from],
                unfit=corpus.unfit[taken_from],
            )


def read_flat(documents: DocumentSet, settings: CountSettings, merge_frames: bool) -> FlatCorpus:
    """Documents go by name, so that results do not depend on the order of loading."""
    by_name = select(all_skeletons(documents).tables, documents.catalog.sort_values("name")["seq"].tolist())
    flat = Skeletons({label: table.sort_by("doc") for label, table in by_name.items()}).flat(settings)
    names = pd.Series(flat.signatures.to_pylist(), dtype="str")
    place, signatures = pd.factorize(names.str.rstrip(ROLES) if merge_frames else names, sort=True)
    return replace(
        flat, signatures=pa.array(signatures.tolist(), pa.string()), signature=place[flat.signature]
    )
