"""Apply a model to documents that it has not seen."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from verbmotif.learning.features.motifs import check_held_out, held_out_counts
from verbmotif.learning.features.sets import model_features
from verbmotif.learning.features.traits import is_reflexive, optional_input, port_traits
from verbmotif.learning.features.triples import thread_counts
from verbmotif.learning.learners.calibration import calibrated
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags, Scores, best_pairs, exclusive_pairs
from verbmotif.learning.resolver.background import find_background
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.second_pass import SecondPass
from verbmotif.motifs.table import MotifTable
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder

Paths = Iterable[str | os.PathLike[str]]

log = logging.getLogger("verbmotif")


@dataclass(frozen=True, eq=False)
class Prediction:
    candidates: Candidates
    motif_counts: pd.DataFrame
    scores: Scores
    picks: Flags  # at most one pair for each source, however low its score
    threshold: float

    @property
    def links(self) -> Flags:
        return self.picks & (self.scores >= self.threshold)

    @cached_property
    def by_syntax(self) -> Rows:
        """Each port's antecedent where syntax decides it, else -1: its own token, or a reflexive's subject."""
        ports, same_token = self.candidates.ports, self.candidates.same_token
        subjects = pd.Series(ports.index, dtype="float64").where(ports["gramFct"] == "S")
        own_subject = subjects.groupby([ports["doc"], ports["verb"]]).ffill().fillna(-1).to_numpy(np.int64)
        binder = np.where(is_reflexive(ports) & (ports["gramFct"] != "S"), own_subject, -1)
        return np.where(same_token >= 0, same_token, binder)

    @cached_property
    def antecedent(self) -> Rows:
        """Each port's antecedent, or -1."""
        source, antecedent = self.candidates.source, self.by_syntax.copy()
        links = self.links & (self.by_syntax[source] < 0)
        antecedent[source[links]] = self.candidates.target[links]
        return antecedent

    @property
    def probabilities(self) -> Scores:
        """Of each pair. Where syntax has decided, the model's scores are beside the point."""
        decided = self.by_syntax[self.candidates.source]
        return np.where(decided >= 0, decided == self.candidates.target, self.scores)

    def probability_of(self, source: Rows, target: Rows) -> Scores:
        """NaN for two ports that are no candidate pair, unless syntax joins them."""
        pairs = pd.Series(self.probabilities, index=self.candidates.source << 32 | self.candidates.target)
        return np.where(
            (target >= 0) & (self.by_syntax[source] == target), 1, pairs.reindex(source << 32 | target)
        )


@dataclass(frozen=True, eq=False)
class Predictor:
    model: Model
    tables: dict[str, MotifTable]  # the model's own and those of its background, by what messages call them
    warned: set[str] = field(default_factory=set)

    def check(self, catalog: pd.DataFrame, owner: str) -> None:
        """Refuse documents that the model does not fit, or has seen."""
        for arguments in catalog["arguments"].unique():
            check_arguments(self.model, arguments, owner)
        for name, table in self.tables.items():
            check_held_out(table, name, catalog, owner)

    def predict(self, candidates: Candidates) -> Prediction:
        counts = held_out_counts(self._tables(2), candidates)
        if not len(candidates):
            return Prediction(candidates, counts, np.zeros(0), np.zeros(0, bool), self.model.threshold)
        self._warn_of_missing_input(candidates)
        scores = self._scores(candidates, counts)
        pick = best_pairs if self.model.first_pass is None else exclusive_pairs
        open_rows = candidates.same_token[candidates.source] < 0
        picks = np.zeros(len(candidates), bool)
        picks[open_rows] = pick(candidates.source[open_rows], candidates.target[open_rows], scores[open_rows])
        return Prediction(candidates, counts, scores, picks, self.model.threshold)

    def _scores(self, candidates: Candidates, counts: pd.DataFrame) -> Scores:
        model = self.model
        if model.first_pass is None:
            return model.forest.predict(
                model.encoder.transform(model_features(model.recipe, candidates, counts))
            )
        traits = port_traits(candidates)
        matrix = model.encoder.transform(model_features(model.recipe, candidates, counts, traits))
        second = SecondPass(candidates, traits, model.first_pass.predict(matrix))
        threads = None
        if model.threads is not None:
            threads = thread_counts(model.threads, self._tables(3), second.threads())
        scores = model.forest.predict(second.matrix(matrix, threads)[1])
        return second.spread(calibrated(model.calibration, scores, second.link[second.rows]))

    def _tables(self, order: int) -> list[MotifTable]:
        return [table for table in self.tables.values() if table.stamp.order == order]

    def _warn_of_missing_input(self, candidates: Candidates) -> None:
        if missing := sorted(set(self.model.relies_on) - set(optional_input(candidates)) - self.warned):
            self.warned.update(missing)
            log.warning(
                "most of these documents lack the %s that the model was trained with: a model trained on "
                "documents like them will do better",
                " and ".join(missing),
            )


def check_arguments(model: Model, arguments: str, owner: str) -> None:
    if arguments != model.arguments:
        raise VerbmotifError(
            f"the model was trained on {model.arguments} arguments, and {owner} has {arguments} "
            f"ones: load it with --arguments {model.arguments}"
        )


@contextmanager
def open_predictor(model: Model, motifs: Paths = ()) -> Iterator[Predictor]:
    """`motifs` says where the model's background is now."""
    background = {
        f"the motif table {table.path}": table for table in find_background(model.background, motifs)
    }
    with scratch_folder() as folder:
        (own := folder / "motifs2.parquet").write_bytes(model.motifs)
        yield Predictor(model, background | {"the model's motif table": MotifTable.open(own)})
