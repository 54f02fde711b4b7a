"""Candidate pairs, pulled from the graph. What features may read is kept apart from the answer."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.store.corpus import Corpus

Rows = NDArray[np.int64]

_PAIRS = pa.schema({"doc": pa.int64(), "source": pa.int64(), "target": pa.int64()})


@dataclass(frozen=True, eq=False)
class Candidates:
    """All that a feature may read. It holds no coreference annotation.

    `ports` has a row a port, by document name and then in text order: `document`, `doc` (its `seq`),
    `genre`, `idx`, `verb` (its verb's `idx`), the port's properties, and its verb's with the prefix `verb_`.
    `source` and `target` are rows of `ports`, sorted by source and then by target.
    """

    ports: pd.DataFrame
    source: Rows
    target: Rows
    window: int
    texts: dict[int, str] = field(default_factory=dict)  # by `doc`, of the documents that have one

    def __len__(self) -> int:
        return len(self.source)

    def of_source(self, column: str) -> pd.Series:
        return self.ports[column].take(self.source).reset_index(drop=True)

    def of_target(self, column: str) -> pd.Series:
        return self.ports[column].take(self.target).reset_index(drop=True)

    def same(self, column: str) -> NDArray[np.bool_]:
        """Whether the two ports have the same value. Unknown values are never the same."""
        codes, _ = pd.factorize(self.ports[column].replace("", None))
        return np.asarray((codes[self.source] == codes[self.target]) & (codes[self.source] >= 0))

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

    def labels(self, candidates: Candidates) -> NDArray[np.bool_]:
        return np.asarray(self.antecedent[candidates.source] == candidates.target)


def chain_starts(antecedent: Rows) -> Rows:
    """The first port of each port's chain. An antecedent is an earlier row, or -1."""
    start = np.where(antecedent < 0, np.arange(len(antecedent)), antecedent)
    while ((further := start[start]) != start).any():
        start = further
    return start


def pull_pairs(corpus: Corpus, window: int) -> tuple[Candidates, Gold]:
    """The pairs of all the corpus's documents. Give it one of `corpus.ranges()` to bound memory."""
    verbs, ports, edges, pairs = [], [], [], []
    texts: dict[int, str] = {}
    for part in corpus.ranges():
        verbs.append(part.parts("Verb").drop_columns("extra"))
        ports.append(part.parts("Port").drop_columns("extra"))
        edges.append(part.parts("COREF", ["doc", "idx", "target", "isSameArg"]))
        documents = part.parts("Document", ["doc", "text"]).to_pylist()
        texts |= {row["doc"]: row["text"] for row in documents if row["text"]}
        pairs.append(part.table(part.store.read_query("pairs/candidates"), _PAIRS, window=window))
    corpus.check_unchanged()
    table = _port_table(corpus, _frame(ports), _frame(verbs))
    first_row = pd.Series(table.index[table["idx"] == 0], index=table["doc"][table["idx"] == 0])

    def rows(found: pd.DataFrame, column: str) -> Rows:
        return np.asarray(first_row.reindex(found["doc"]).to_numpy() + found[column].to_numpy(), np.int64)

    pair_frame, edge_frame = _frame(pairs), _frame(edges)
    source, target = rows(pair_frame, "source"), rows(pair_frame, "target")
    order = np.lexsort((target, source))
    antecedent, same_arg = np.full(len(table), -1), np.zeros(len(table), bool)
    antecedent[rows(edge_frame, "idx")] = rows(edge_frame, "target")
    same_arg[rows(edge_frame, "idx")] = edge_frame["isSameArg"]
    gold = Gold(antecedent, same_arg, table.pop("semClass"))
    return Candidates(table, source[order], target[order], window, texts), gold


def _frame(tables: list[pa.Table]) -> pd.DataFrame:
    table = pa.concat_tables(tables)
    return table.to_pandas().fillna({field.name: "" for field in table.schema if field.type == pa.string()})


def _port_table(corpus: Corpus, ports: pd.DataFrame, verbs: pd.DataFrame) -> pd.DataFrame:
    verbs["verbRels"] = verbs["verbRels"].map(len).astype("int64")
    verbs = verbs.add_prefix("verb_").rename(columns={"verb_doc": "doc", "verb_idx": "verb"})
    documents = corpus.catalog[["name", "seq", "genre"]].rename(columns={"name": "document", "seq": "doc"})
    # By name, so that no result depends on the order in which documents were loaded.
    joined = documents.merge(ports, on="doc").merge(verbs, on=["doc", "verb"])
    return joined.sort_values(["document", "idx"], ignore_index=True)
