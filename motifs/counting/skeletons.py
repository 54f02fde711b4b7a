"""Skeletons: the columns of the tables that counting and searching ask for, whatever the settings. They hold no text.

A user's query can leave a stored document *irregular*, with a gap among its verbs, a missing property, or an edge that
leads out of it. It can still be searched, but only Cypher says what its counts are. One with a port that has two
antecedents is *broken*, and only Cypher can read it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.graph.document import ROLES, Document
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.tables import EDGES, ENTITIES, KEY_BITS, SKELETON, Columns, Tables, to_tables
from verbmotif.motifs.counting import filters
from verbmotif.motifs.counting.filters import Mask
from verbmotif.motifs.counting.kernel import FlatCorpus
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import StoreError

# Describing entities is slow, and only conditions need it.
_COUNTED: Columns = {label: names for label, names in SKELETON.items() if label not in ENTITIES}
# Verbs times the window, which is what the memory of counting grows with.
_PAIRS_AT_ONCE = 1_200_000


@dataclass(frozen=True, eq=False)
class Skeletons:
    """Of some documents. `verbs` and `ports` have them laid end to end, in the order in which `flat` numbers them."""

    tables: Tables

    @cached_property
    def seq(self) -> Numbers:
        return numbers(self.tables["Document"], "doc")

    @property
    def ports(self) -> pa.Table:
        return self.tables["Port"]

    @cached_property
    def verbs(self) -> pa.Table:
        """A gap has a row of nulls, so that distances stay as they are."""
        verbs, places = self.tables["Verb"], self._places(self.tables["Verb"], "idx")
        if len(verbs) == self._lengths.sum():
            return verbs
        rows = np.full(self._lengths.sum(), -1)
        rows[places] = np.arange(len(verbs))
        return verbs.take(pa.array(rows, mask=rows < 0))

    @cached_property
    def verb_of_port(self) -> Numbers:
        return self._places(self.ports, "verb")

    @cached_property
    def roles(self) -> Numbers:
        return np.asarray(pc.index_in(self.ports["gramFct"], pa.array(list(ROLES))).fill_null(-1), np.int64)

    @cached_property
    def broken(self) -> Numbers:
        """The `seq` of such documents."""
        verbs, ports = self.tables["Verb"], self.ports
        faults = [
            numbers(verbs, "doc")[_misnumbered(verbs)],
            numbers(ports, "doc")[_misnumbered(ports) | (self.roles < 0)],
            numbers(ports, "doc")[np.diff(_keys(ports, "verb"), prepend=-1) < 0],
        ]
        for label in EDGES:
            source, target = self._ends(label)
            unsound = (source <= target) | (np.diff(source, prepend=-1) == 0)
            faults.append(numbers(self.tables[label], "doc")[unsound])
        return np.unique(np.concatenate(faults))

    @property
    def is_regular(self) -> bool:
        verbs = self.tables["Verb"]
        needed = [
            *(verbs[name] for name in ("lemma", "frame", "negated", "light")),
            self.ports["participant"],
        ]
        return not (
            len(self.broken)
            or any((self._ends(label)[1] < 0).any() for label in EDGES)
            or len(verbs) != self._lengths.sum()
            or any(column.null_count for column in needed)
            or (self.roles != numbers(self.ports, "role")).any()
        )

    def pieces(self, window: int) -> Iterator["Skeletons"]:
        """Whole documents, few enough to be counted at once."""
        doc = numbers(self.tables["Verb"], "doc")
        cuts = np.flatnonzero(np.diff(doc.searchsorted(self.seq) * window // _PAIRS_AT_ONCE)) + 1
        if not len(cuts):
            yield self
            return
        for start, stop in pairwise([self.seq[0], *self.seq[cuts], self.seq[-1] + 1]):
            rows = {
                label: numbers(table, "doc").searchsorted([start, stop])
                for label, table in self.tables.items()
            }
            yield Skeletons({label: self.tables[label][first:end] for label, (first, end) in rows.items()})

    def flat(self, settings: CountSettings) -> FlatCorpus:
        """With the edges of the chosen chains. Doubtful ones go here, so that they join no entity either."""
        verbs, ports = self.verbs, self.ports
        frames = pc.fill_null(verbs["frame"], "")
        signatures = pc.binary_join_element_wise(filters.verb_names(verbs, settings), frames, ".")
        signatures = signatures.combine_chunks().dictionary_encode()
        gold = np.full(len(self.seq), not settings.predicted)
        gold = filters.holds(self.tables["Document"]["annotated"]) if settings.chains == "mixed" else gold
        antecedent = np.full(len(ports), -1)
        for label, documents in ("COREF", gold), ("PREDICTED", ~gold):
            edges, (source, target) = self.tables[label], self._ends(label)
            chosen = documents[self.seq.searchsorted(numbers(edges, "doc"))]
            if label == "PREDICTED":
                chosen &= np.asarray(edges["probability"].fill_null(1.0)) >= settings.min_probability
            antecedent[source[chosen]] = target[chosen]
        return FlatCorpus(
            signatures=signatures.dictionary,
            signature=np.asarray(signatures.indices, np.int64),
            document=np.repeat(np.arange(len(self.seq)), self._lengths),
            verb=self.verb_of_port,
            role=self.roles,
            antecedent=antecedent,
            participant=filters.holds(ports["participant"]) & settings.skip_participants,
            skipped=filters.skipped_verbs(verbs, settings) | np.asarray(verbs["doc"].is_null(), bool),
            unfit=filters.unfit_ports(ports, settings),
        )

    @cached_property
    def _lengths(self) -> Numbers:
        """Of each document in verbs, with its gaps."""
        verbs, lengths = self.tables["Verb"], np.zeros(len(self.seq), np.int64)
        np.maximum.at(lengths, self.seq.searchsorted(numbers(verbs, "doc")), numbers(verbs, "idx") + 1)
        return lengths

    def _places(self, rows: pa.Table, column: str) -> Numbers:
        """Of the verbs that this column names."""
        first = np.cumsum(self._lengths) - self._lengths
        return np.asarray(first[self.seq.searchsorted(numbers(rows, "doc"))] + numbers(rows, column))

    def _ends(self, label: str) -> tuple[Numbers, Numbers]:
        """The rows of `ports` at each edge's source and target, or -1."""
        known = _keys(self.ports, "idx")

        def rows(column: str) -> Numbers:
            places = known.searchsorted(wanted := _keys(self.tables[label], column))
            return np.where(np.append(known, -2)[places] == wanted, places, -1)

        return rows("idx"), rows("target")


def scanned(documents: DocumentSet) -> Iterator[Skeletons]:
    """In parts, in the order of `seq`. The entities that conditions leave out have no edges."""
    for tables in documents.scan(SKELETON):
        if documents.entities:
            ports, chosen = tables["Port"], documents.entities.ports(tables)
            sources = _keys(ports, "idx")[chosen]
            tables |= {
                label: tables[label].filter(np.isin(_keys(tables[label], "idx"), sources)) for label in EDGES
            }
            tables["Port"] = ports.append_column(filters.CHOSEN, pa.array(chosen))
        yield Skeletons(tables)


def skeletons_of(documents: DocumentSet) -> Iterator[Skeletons]:
    """Likewise, but a broken document is refused."""
    for found in scanned(documents):
        if len(found.broken):
            name = documents.numbered(found.broken).catalog["name"].iloc[0]
            raise StoreError(
                f"a query has left {name!r} with verbs, ports or chains that only Cypher can follow: "
                "`verbmotif export` it and load it again, or use `verbmotif motifs count`"
            )
        yield found


def all_skeletons(documents: DocumentSet) -> Skeletons:
    parts = [part.tables for part in skeletons_of(documents)]
    return Skeletons({label: pa.concat_tables(part[label] for part in parts) for label in SKELETON})


def flat_corpus(documents: Iterable[Document], settings: CountSettings) -> FlatCorpus:
    return Skeletons(to_tables(list(documents), _COUNTED)).flat(settings)


def numbers(rows: pa.Table, column: str) -> Numbers:
    return np.asarray(rows[column].fill_null(-1), np.int64)


def _keys(rows: pa.Table, column: str) -> Numbers:
    """They sort by document whatever a query has made of `column`."""
    return np.asarray((numbers(rows, "doc") << 32) + numbers(rows, column).clip(-1, 1 << 31), np.int64)


def _misnumbered(rows: pa.Table) -> Mask:
    return np.asarray(
        (numbers(rows, "idx") >> KEY_BITS != 0) | (np.diff(_keys(rows, "idx"), prepend=-1) == 0)
    )
