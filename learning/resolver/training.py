"""Train a model on the pairs of a corpus."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from verbmotif.graph.document import Document
from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.features.motifs import FOLDS, FoldTables
from verbmotif.learning.features.traits import optional_input
from verbmotif.learning.features.triples import gold_threads, out_of_fold_threads
from verbmotif.learning.learners.bagging import fit_trees
from verbmotif.learning.learners.calibration import best_threshold, calibrated, fit_calibration, fit_weights
from verbmotif.learning.learners.cross_fitting import at_most, cross_fit, has_both
from verbmotif.learning.learners.encoding import Matrix, fit_link_rates, fit_one_hot
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.learners.network import fit_networks
from verbmotif.learning.learners.ranker import Ranker
from verbmotif.learning.learners.transformer import open_transformer
from verbmotif.learning.pairs import Candidates, Gold, Rows, document_pairs, pull_pairs
from verbmotif.learning.people.deciding import Decision
from verbmotif.learning.people.ranking import Lesson, fit_people
from verbmotif.learning.ranking import LINK_THRESHOLD, Flags, Scores
from verbmotif.learning.recipes import Recipe
from verbmotif.learning.resolver.background import Background, open_background
from verbmotif.learning.resolver.decisions import Prediction, decide
from verbmotif.learning.resolver.entity_stage import UNTRAINED_EDGES, EntityStage
from verbmotif.learning.resolver.inputs import ModelInputs
from verbmotif.learning.resolver.lessons import MENTIONS, further_lessons, gold_mentions, lessons_of
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.resolver.port_people import PortPeople
from verbmotif.learning.resolver.second_pass import SecondPass
from verbmotif.learning.resolver.seen import document_marks
from verbmotif.learning.resolver.sureness import UNTRAINED_PORTS, port_evidence, port_verdicts
from verbmotif.motifs.counting.merging import merge_tables
from verbmotif.motifs.table import MotifTable, of_order
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder

# These bound the time and memory of the second pass, and the size of the model.
_MAX_ROWS = 250_000
_ROWS_PER_TREE = 60_000

log = logging.getLogger("verbmotif")


def train_model(corpus: Corpus, recipe: Recipe, motifs: Iterable[str | os.PathLike[str]] = ()) -> Model:
    """Train on an annotated corpus. `motifs` are tables from a background corpus."""
    with scratch_folder() as folder:
        return Training.prepare(corpus, recipe, folder, motifs).fit(recipe)[0]


@dataclass(frozen=True, eq=False)
class Training:
    """All that training takes from the graph."""

    candidates: Candidates
    gold: Gold
    arguments: str
    tables: FoldTables
    background: list[MotifTable]
    mentions: pd.DataFrame  # the gold ones, where the corpus keeps them
    people: Sequence[Document] = ()  # further documents with gold mentions, from which only people are learnt

    @classmethod
    def prepare(
        cls, corpus: Corpus, recipe: Recipe, folder: Path, motifs: Iterable[str | os.PathLike[str]] = ()
    ) -> "Training":
        background = open_background(motifs, recipe.window, corpus)
        if not all(recipe.motifs if table.stamp.order == 2 else recipe.triples for table in background):
            raise VerbmotifError("this --preset takes no motifs as features: leave out --motifs")
        candidates, gold = pull_pairs(corpus, recipe.window)
        labels = gold.labels(candidates)[candidates.same_token[candidates.source] < 0]
        if not has_both(labels) or gold.corefer(candidates).all():
            raise VerbmotifError(
                f"corpus {corpus.name!r} has {labels.sum()} positive pairs among {len(labels)}, and training "
                "needs ports that corefer and ports that do not: load more documents, or widen --window"
            )
        tables = FoldTables.count(corpus, recipe.window, folder, recipe.seed)
        return cls(
            candidates, gold, corpus.arguments, tables, background, gold_mentions(corpus.tables(MENTIONS))
        )

    def fit(self, recipe: Recipe) -> tuple[Model, Prediction | None]:
        """The model, and unless it is one-hot what is predicted for each document from the folds that it is not in."""
        transformer = open_transformer(recipe.pretrained) if recipe.pretrained else None
        inputs = ModelInputs(recipe, self.candidates, transformer)
        parts, held_out = (self._one_forest(inputs), None) if recipe.one_hot else self._two_passes(inputs)
        given = optional_input(self.candidates) if recipe.feature_set == "full" else ()
        further = [document for document in self.people if document.annotated]
        return Model(
            recipe=recipe,
            arguments=self.arguments,
            ports=self.candidates.port_set,
            motifs=_merged(list(self.tables.tables.values())),
            background=tuple(map(Background.of, self.background)),
            relies_on=tuple(name for name in given if name != "trees" or recipe.entities),
            seen=document_marks([self.candidates, *([document_pairs(further, 0)[0]] if further else [])]),
            pretrained_digest=transformer.digest if transformer else "",
            tokenizer_digest=transformer.tokenizer_digest if transformer else "",
            **parts,
        ), held_out

    def _features(self, inputs: ModelInputs) -> pd.DataFrame:
        motifs = inputs.recipe.motifs
        return inputs.features(
            self.candidates,
            self.tables.out_of_fold(self.candidates, of_order(self.background, 2)) if motifs else None,
        )

    def _one_forest(self, inputs: ModelInputs) -> dict[str, Any]:
        recipe = inputs.recipe
        encoder, matrix = fit_one_hot(self._features(inputs))
        trees = fit_trees(
            matrix,
            self.gold.labels(self.candidates),
            trees=recipe.trees,
            features_per_split=recipe.features_per_split,
            min_leaf=recipe.min_leaf,
            seed=recipe.seed,
        )
        forest = Forest.from_estimators(trees)
        importance = _importance([name.partition("=")[0] for name in encoder.names], forest)
        return {
            "encoder": encoder,
            "forest": forest,
            "importance": importance,
            "threshold": LINK_THRESHOLD,
        }

    def _two_passes(self, inputs: ModelInputs) -> tuple[dict[str, Any], Prediction]:
        recipe, candidates, traits = inputs.recipe, self.candidates, inputs.traits
        labels, corefer = self.gold.labels(candidates), self.gold.corefer(candidates)
        folds = self.tables.fold_of_pairs(candidates)
        if len(np.unique(folds)) == 1:
            log.warning("nothing can be held out of one document, so the probabilities are not calibrated")
        encoder, matrix = fit_link_rates(self._features(inputs), corefer, folds)
        first_pass, first_scores = fit_networks(matrix, corefer, folds, recipe.seed)

        second = SecondPass(candidates, traits, first_scores)
        if not has_both(labels[second.rows]):
            second = SecondPass(candidates, traits, first_scores, least=0)
        threads = gold_threads(candidates, self.gold) if recipe.triples else None
        counts = (
            None
            if threads is None
            else out_of_fold_threads(
                threads, folds[threads.index], second.threads(), folds, of_order(self.background, 3)
            )
        )
        rows = second.rows
        matrix = matrix[rows]
        added, columns = second.added(counts)
        matrix = np.hstack([matrix, columns])
        forest, scores = _fit_forest(recipe, matrix, labels[rows], folds[rows])
        calibration = fit_calibration(scores, second.link[rows], labels[rows])
        probabilities = second.spread(calibrated(calibration, scores, second.link[rows]))
        del matrix
        threshold = best_threshold(
            candidates.source[rows], candidates.target[rows], probabilities[rows], labels[rows]
        )
        held_out, entities = decide(candidates, probabilities, threshold), dict[str, Any]()
        if recipe.joins_entities:
            entities, held_out = self._entities(inputs, held_out, first_scores)
        return {
            "encoder": encoder,
            "threads": threads,
            "first_pass": first_pass,
            "forest": forest,
            "calibration": calibration,
            "threshold": threshold,
            **entities,
            "importance": _importance([*encoder.names, *added], forest),
        }, held_out

    def learn_people(
        self, inputs: ModelInputs
    ) -> tuple[Ranker | None, dict[int, Decision], list[tuple[Lesson, Decision]]]:
        """The ranker, what it decides for each document of the corpus when held out, and the same for `people`."""
        recipe, candidates = inputs.recipe, self.candidates
        docs, folds = candidates.of_source("doc").tolist(), self.tables.fold_of_pairs(candidates).tolist()
        own = lessons_of(
            candidates, inputs.texts, self.gold, self.mentions, dict(zip(docs, folds, strict=True))
        )
        more = further_lessons(self.people, FOLDS)
        fit_forest = partial(_fit_forest, _of_people(recipe))
        if not (fitted := fit_people([*own.values(), *more], fit_forest, inputs.transformer, recipe.seed)):
            return None, {}, []
        ranker, decisions = fitted
        return (
            ranker,
            dict(zip(own, decisions, strict=False)),
            list(zip(more, decisions[len(own) :], strict=True)),
        )

    def _entities(
        self, inputs: ModelInputs, within: Prediction, corefer: Scores
    ) -> tuple[dict[str, Any], Prediction]:
        """Each part learns from what the parts before it make of held-out documents, with the errors of new ones."""
        recipe, (ranker, decisions, _) = inputs.recipe, self.learn_people(inputs)
        people = PortPeople.of(self.candidates, *((decisions.items(), ranker.weights) if ranker else ()))
        stage = EntityStage(within, inputs.traits, inputs.evidence, corefer, people)
        labels, folds = stage.pairs.labels(self.gold.entity), self.tables.fold_of_pairs(stage.pairs.anchors)
        if not has_both(labels):
            log.warning("the corpus is too small to learn which chains to join: links stay within the window")
            return {}, within
        encoder, matrix = fit_link_rates(stage.pairs.features(), labels, folds)
        networks, first = fit_networks(matrix, labels, folds, recipe.seed)
        forest, second = _fit_forest(recipe, matrix, labels, folds)
        calibration = fit_calibration(second, first, labels)
        joined = stage.join(calibrated(calibration, second, first))
        of_edges = fit_weights(joined.evidence(), joined.labels(self.gold.antecedent), UNTRAINED_EDGES)

        evidence = port_evidence(within, joined.antecedent, joined.prediction(of_edges).chances)
        verdicts, others = port_verdicts(within, joined.antecedent, self.gold.entity), people.person < 0
        of_ports = fit_weights(evidence[others], verdicts[others], UNTRAINED_PORTS)
        return {
            "joiner": Ranker(encoder, networks, forest, calibration, of_edges),
            "people": ranker,
            "port_weights": of_ports,
        }, joined.prediction(of_edges, of_ports)


def _of_people(recipe: Recipe) -> Recipe:
    """Most mentions' pairs stay in doubt, so a larger forest would take long and gain nothing."""
    return (
        recipe
        if recipe.boosted
        else replace(recipe, trees=min(recipe.trees, 50), min_leaf=15, features_per_split=0.08)
    )


def _fit_forest(recipe: Recipe, matrix: Matrix, labels: Flags, folds: Rows) -> tuple[Forest, Scores]:
    """An equal share of the trees is grown without each fold."""
    trees, columns = -(-recipe.trees // len(np.unique(folds))), matrix.shape[1]
    wanted = recipe.features_per_split
    share = min(wanted / columns if isinstance(wanted, int) else wanted, 1.0)

    def fit(rows: Rows, rng: np.random.Generator) -> Forest:
        rows, seed = at_most(rows, labels, _MAX_ROWS, rng), int(rng.integers(2**32))
        if recipe.boosted:
            booster = HistGradientBoostingClassifier(
                learning_rate=0.06,
                max_iter=trees,
                max_features=share,
                min_samples_leaf=recipe.min_leaf,
                l2_regularization=5,
                max_bins=63,
                early_stopping=False,
                random_state=seed,
            )
            return Forest.from_booster(booster.fit(matrix[rows], labels[rows]))
        forest = RandomForestClassifier(
            trees,
            criterion="entropy",
            max_features=max(1, round(share * columns)),
            min_samples_leaf=recipe.min_leaf,
            max_samples=min(max(len(rows) // 2, 1000), len(rows), _ROWS_PER_TREE),
            random_state=seed,
        )
        return Forest.from_estimators(forest.fit(np.asfortranarray(matrix[rows]), labels[rows]).estimators_)

    forests, scores = cross_fit(fit, matrix, labels, folds, recipe.seed)
    return Forest.mean_of(forests), scores


def _merged(tables: Sequence[MotifTable]) -> bytes:
    return merge_tables(tables, tables[0].path.with_name("merged.parquet")).path.read_bytes()


def _importance(features: list[str], forest: Forest) -> pd.DataFrame:
    gains = pd.Series(forest.gains).groupby(features).sum()
    shares = (gains / (gains.sum() or 1)).sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"feature": shares.index, "importance": shares.to_numpy()})
