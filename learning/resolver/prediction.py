"""Apply a model to documents."""

import gc
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from verbmotif.learning.features.motifs import check_held_out, held_out_counts
from verbmotif.learning.features.traits import optional_input
from verbmotif.learning.features.triples import thread_counts
from verbmotif.learning.learners.calibration import calibrated
from verbmotif.learning.learners.transformer import Transformer, open_transformer
from verbmotif.learning.pairs import Candidates
from verbmotif.learning.people.ranking import resolve_people
from verbmotif.learning.ranking import Scores
from verbmotif.learning.resolver.background import find_background
from verbmotif.learning.resolver.decisions import Prediction, decide
from verbmotif.learning.resolver.entity_stage import EntityStage
from verbmotif.learning.resolver.inputs import ModelInputs
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.port_people import PortPeople, stories
from verbmotif.learning.resolver.second_pass import SecondPass
from verbmotif.motifs.table import MotifTable, of_order
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import scratch_folder

Paths = Iterable[str | os.PathLike[str]]

# A novel's pairs would not fit the memory as one matrix.
_PAIRS_PER_STEP = 250_000

log = logging.getLogger("verbmotif")


@contextmanager
def _uncollected() -> Iterator[None]:
    """Mentions are many small objects with no cycles, and searching them for some took a seventh of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@dataclass(frozen=True, eq=False)
class Predictor:
    model: Model
    tables: dict[str, MotifTable]  # the model's own and those of its background, by what messages call them
    transformer: Transformer | None = None
    warned: set[str] = field(default_factory=set)

    def check(self, catalog: pd.DataFrame, owner: str) -> None:
        """Before scoring: refuse documents that the model does not fit, or whose motifs it has counted."""
        for ports in catalog["port_set"].unique():
            check_ports(self.model, ports, owner)
        for name, table in self.tables.items():
            check_held_out(table, name, catalog, owner)

    @_uncollected()
    def predict(self, candidates: Candidates) -> Prediction:
        model = self.model
        if candidates.ports.empty or not (len(candidates) or model.people):
            return decide(candidates, np.zeros(0), model.threshold)
        self._warn_of_missing_input(candidates)
        inputs = ModelInputs(model.recipe, candidates, self.transformer)
        people = self._people(inputs)
        scores, corefer = self._scores(inputs)
        within = decide(candidates, scores, model.threshold, exclusive=model.first_pass is not None)
        if model.joiner is None:
            return within
        stage, joins = EntityStage(within, inputs.traits, inputs.evidence, corefer, people), np.zeros(0)
        if len(stage.pairs.anchors):
            matrix = model.joiner.encoder.transform(stage.pairs.features())
            joins = model.joiner.rescore(matrix, model.joiner.networks.predict(matrix))
        return stage.join(joins).prediction(model.joiner.weights, model.port_weights)

    def _people(self, inputs: ModelInputs) -> PortPeople:
        if not (ranker := self.model.people):
            return PortPeople.of(inputs.candidates)
        decisions = (
            (doc, resolve_people(story, ranker, self.transformer)) for doc, story in stories(inputs.texts)
        )
        return PortPeople.of(inputs.candidates, decisions, ranker.weights)

    def _scores(self, inputs: ModelInputs) -> tuple[Scores, Scores]:
        """For each pair, the chance of a link and of one entity."""
        model, candidates = self.model, inputs.candidates
        if not len(candidates):
            return np.zeros(0), np.zeros(0)
        firsts, doubtful = [], []
        for part in candidates.parts(_PAIRS_PER_STEP):
            counts = self.motif_counts(part) if model.recipe.motifs else None
            matrix = model.encoder.transform(inputs.features(part, counts))
            firsts.append((model.first_pass or model.forest).predict(matrix))
            if model.first_pass:
                doubtful.append(matrix[SecondPass(part, inputs.traits, firsts[-1]).rows])
            del matrix
        corefer = np.concatenate(firsts)
        if model.first_pass is None:
            return corefer, corefer
        second, threads = SecondPass(candidates, inputs.traits, corefer), None
        if model.threads is not None:
            threads = thread_counts(model.threads, of_order(self.tables.values(), 3), second.threads())
        added = np.split(second.added(threads)[1], np.cumsum(list(map(len, doubtful)))[:-1])
        scores = [model.forest.predict(np.hstack(part)) for part in zip(doubtful, added, strict=True)]
        link = second.link[second.rows]
        return second.spread(calibrated(model.calibration, np.concatenate(scores), link)), corefer

    def motif_counts(self, candidates: Candidates) -> pd.DataFrame:
        return held_out_counts(of_order(self.tables.values(), 2), candidates)

    def _warn_of_missing_input(self, candidates: Candidates) -> None:
        if missing := sorted(set(self.model.relies_on) - set(optional_input(candidates)) - self.warned):
            self.warned.update(missing)
            log.warning(
                "most of these documents lack the %s that the model was trained with: a model trained on "
                "documents like them will do better",
                " and ".join(missing),
            )


def check_ports(model: Model, ports: str, owner: str) -> None:
    if ports != model.ports and not model.takes_any_ports:
        raise VerbmotifError(
            f"the model was trained on {model.ports} ports, and {owner} has {ports} ones: load it with "
            f"--ports {model.ports}"
        )


@contextmanager
def open_predictor(model: Model, motifs: Paths = ()) -> Iterator[Predictor]:
    """`motifs` says where the model's background is now."""
    background = {
        f"the motif table {table.path}": table for table in find_background(model.background, motifs)
    }
    transformer = None
    if model.recipe.pretrained:
        transformer = open_transformer(place := model.pretrained_at or model.recipe.pretrained)
        if transformer.digest != model.pretrained_digest:
            cause = f"these are not the weights of {model.recipe.pretrained} that the model was trained with"
            raise InputError(place, None, f"{cause}: name their folder with --encoder")
        if model.tokenizer_digest not in ("", transformer.tokenizer_digest):
            cause = "its tokenizer.json is not the one that the model was trained with"
            raise InputError(place, None, f"{cause}: name the folder that has it with --encoder")
    with scratch_folder() as folder:
        (own := folder / "motifs2.parquet").write_bytes(model.motifs)
        yield Predictor(model, background | {"the model's motif table": MotifTable.open(own)}, transformer)
