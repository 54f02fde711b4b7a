"""Candidate pairs, of documents or from the graph. What features may read is kept apart from the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.tables import KINDS, PREDICTIONS, Columns, Tables, to_documents, to_tables
from verbmotif.motifs.counting.kernel import chain_starts

Rows = NDArray[np.int64]

# Without the answer, an earlier model's, and what a store derives for its filters.
_COLUMNS: Columns = {
    "Document": ["name", "genre", "portSet"],
    "Sentence": None,
    "Verb": [
        "frame",
        "phrasal",
        "preposition",
        *KINDS["Verb"].fields.keys() - {"extra", *PREDICTIONS["Verb"]},
    ],
    "Port": ["role", "participant", *KINDS["Port"].fields.keys() - {"extra", "cast", *PREDICTIONS["Port"]}],
    "COREF": ["isSameArg"],
}


def likeness(one: pd.Series, other: pd.Series, rows: Rows, other_rows: Rows) -> NDArray[np.int8]:
    """1 where these rows of two columns are equal, -1 where they are not, and 0 where either is unknown."""
    both = pd.concat([one, other])
    codes, _ = pd.factorize(both.where(both != ""))
    first, second = codes[rows], codes[len(one) + other_rows]
    return np.where((first < 0) | (second < 0), 0, np.where(first == second, 1, -1)).astype(np.int8)


def slices(source: Rows, size: int) -> Iterator[slice]:
    """Of about so many pairs each. A source's pairs stay together."""
    return starmap(slice, pairwise([*np.unique(np.searchsorted(source, source[::size])), len(source)]))


@dataclass(frozen=True, eq=False)
class Candidates:
    """All that a feature may read. It holds no coreference annotation.

    `ports` has a row a port, by document name and then in text order: `document`, `doc` (its number),
    `genre`, `idx`, `verb` (its verb's `idx`), the port's properties, and its verb's with the prefix `verb_`.
    `source` and `target` are rows of `ports`, sorted by source and then by target.
    """

    ports: pd.DataFrame
    source: Rows
    target: Rows
    window: int
    # By `doc`, documents with nothing but their text, trees, source and offsets.
    written: dict[int, Document] = field(default_factory=dict)
    port_set: str = field(default="core", kw_only=True)

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def texts(self) -> dict[int, str]:
        """By `doc`, of the documents that have one."""
        return {doc: document.text for doc, document in self.written.items() if document.text}

    @cached_property
    def rows(self) -> dict[int, Rows]:
        """Each document's, by `doc`."""
        return dict(self.ports.groupby("doc", sort=False).indices)

    @cached_property
    def places(self) -> Rows:
        """For each port: its sentence, its token and its verb's, or -1."""
        return np.asarray(self.ports[["verb_sentIdx", "tokIdx", "verb_tokIdx"]].fillna(-1), np.int64)

    def of_source(self, column: str) -> pd.Series:
        return self.ports[column].take(self.source).reset_index(drop=True)

    def of_target(self, column: str) -> pd.Series:
        return self.ports[column].take(self.target).reset_index(drop=True)

    def same(self, column: str) -> NDArray[np.bool_]:
        """Whether the two ports have the same value. Unknown values are never the same."""
        return likeness(self.ports[column], self.ports[column], self.source, self.target) > 0

    def parts(self, size: int) -> Iterator["Candidates"]:
        """All the ports with about so many of the pairs at a time."""
        return (
            replace(self, source=self.source[own], target=self.target[own])
            for own in slices(self.source, size)
        )

    @cached_property
    def distance(self) -> Rows:
        verb = self.ports["verb"].to_numpy()
        return np.asarray(verb[self.source] - verb[self.target])

    @cached_property
    def same_token(self) -> Rows:
        """For each port, the previous port on its token, or -1. Only propagated arguments have one."""
        rows = pd.Series(self.ports.index, dtype="float64")
        previous = rows.groupby([self.ports[column] for column in ("doc", "verb_sentIdx", "tokIdx")]).shift()
        return np.asarray(previous.fillna(-1), np.int64)


@dataclass(frozen=True, eq=False)
class Gold:
    """The answer, for each row of `Candidates.ports`."""

    antecedent: Rows  # the row that the port's edge points to, whatever its distance, or -1
    same_arg: NDArray[np.bool_]  # that edge joins two ports on one token
    sem_class: pd.Series

    @cached_property
    def entity(self) -> Rows:
        return chain_starts(self.antecedent)

    def corefer(self, candidates: Candidates) -> NDArray[np.bool_]:
        """Marks the pairs of one entity, whether or not a port of it stands between them."""
        return np.asarray(self.entity[candidates.source] == self.entity[candidates.target])

    def scored(self, candidates: Candidates) -> NDArray[np.bool_]:
        """The pairs that count in a link score. A port on its antecedent's own word needs no model."""
        return np.asarray(~self.same_arg[candidates.source])

    def labels(self, candidates: Candidates) -> NDArray[np.bool_]:
        return np.asarray(self.antecedent[candidates.source] == candidates.target)


def pull_pairs(corpus: DocumentSet, window: int) -> tuple[Candidates, Gold]:
    """The pairs of all the corpus's documents. Give it one of `corpus.ranges()` to bound memory."""
    return _pairs(corpus.tables(_COLUMNS), window)


def document_pairs(documents: Sequence[Document], window: int) -> tuple[Candidates, Gold]:
    """`doc` is a place in `documents`."""
    return _pairs(to_tables(documents, _COLUMNS), window)


def _pairs(tables: Tables, window: int) -> tuple[Candidates, Gold]:
    documents, verbs, ports, edges = (
        _frame(tables[label]) for label in ("Document", "Verb", "Port", "COREF")
    )
    verbs["verbRels"] = verbs["verbRels"].map(len, na_action="ignore").fillna(0).astype("int64")
    verbs = verbs.add_prefix("verb_").rename(columns={"verb_doc": "doc", "verb_idx": "verb"})
    names = documents[["name", "doc", "genre"]].rename(columns={"name": "document"})
    # By name, so that no result depends on the order in which documents were loaded.
    ports = names.merge(ports, on="doc").merge(verbs, on=["doc", "verb"])
    ports = ports.sort_values(["document", "doc", "idx"], ignore_index=True)

    opens = (ports["idx"] == 0).to_numpy()
    first_row = (
        pd.Series(np.flatnonzero(opens), index=ports["doc"][opens]).reindex(edges["doc"]).to_numpy(np.int64)
    )
    antecedent, same_arg = np.full(len(ports), -1), np.zeros(len(ports), bool)
    antecedent[first_row + edges["idx"]] = first_row + edges["target"]
    same_arg[first_row + edges["idx"]] = edges["isSameArg"]
    gold = Gold(antecedent, same_arg, ports.pop("semClass"))

    # Verbs are numbered so that no window reaches into the document before.
    verb = (np.cumsum(opens) << 32) + ports["verb"].to_numpy()
    first, end = np.searchsorted(verb, verb - window), np.searchsorted(verb, verb)
    source = np.repeat(np.arange(len(ports)), end - first)
    target = np.arange(len(source)) - (np.cumsum(end - first) - end)[source]
    bare = to_documents(
        {"Document": tables["Document"].select(["doc", "name"]), "Sentence": tables["Sentence"]}
    )
    written = dict(zip(documents["doc"].tolist(), bare, strict=True))
    port_set = "extended" if (documents["portSet"] == "extended").any() else "core"
    return Candidates(ports, source, target, window, written, port_set=port_set), gold


def _frame(table: pa.Table) -> pd.DataFrame:
    return table.to_pandas().fillna({field.name: "" for field in table.schema if field.type == pa.string()})
