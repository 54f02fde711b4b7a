"""The report on a corpus: its figures, its motifs with their examples, and a model's scores."""

import shlex
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.totals import corpus_stats
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.scoring.evaluation import Evaluation
from verbmotif.motifs.choosing import basis_of, repeating_flags
from verbmotif.motifs.columns import role_pairs
from verbmotif.motifs.counting.skeletons import skeletons_of
from verbmotif.motifs.settings import GENRES, SHAPES, CountSettings
from verbmotif.motifs.statistics.association import create_motif_view
from verbmotif.motifs.table import Counts
from verbmotif.rendering import write_page
from verbmotif.report import figures
from verbmotif.report.motif_tables import motif_tables
from verbmotif.report.opening import main_people, telling_motifs
from verbmotif.support import sql
from verbmotif.support.settings import flags_of

_SHAPE_MEANINGS = {
    "chain": "Each verb takes up an argument of the one before.",
    "fan_in": "Two later verbs each take up an argument of the first.",
    "fan_out": "The last verb takes up arguments of two earlier ones.",
    "triangle": "All three pairs of verbs are linked.",
}
_SAID_IN_WORDS = (
    "window",
    "relation",
    "chains",
    "min_probability",
    "skip_participants",
    "particles",
    "merge_negated",
    "prepositions",
)
_SCORES = {
    "pair_f1": "pair F1",
    "top1_oracle": "top 1, with oracle",
    "link_precision": "link precision",
    "link_recall": "link recall",
    "link_f1": "link F1",
}


@dataclass(frozen=True, kw_only=True)
class Report:
    corpus: DocumentSet  # the documents that the tables count
    tables: Mapping[int, Counts]  # by order
    genres: tuple[str, ...] = ()
    model: Model | None = None
    evaluation: Evaluation | None = None
    note: str = ""
    methods: str  # how the corpus was made, as a paragraph

    def write(self, out: Path) -> None:
        settings = self.tables[2].stamp.settings
        edges = _edges_by_distance(self.corpus, settings)
        role_links = _role_links(self.tables[2])
        triples = Counter(_totals(self.tables[3], "shape"))
        write_page(
            "report",
            out,
            people=main_people(self.corpus, settings),
            telling=telling_motifs(self.corpus, self.tables[2]),
            titles=self.corpus.titles(),
            note=self.note,
            methods=self.methods,
            stats=corpus_stats(self.corpus),
            left_out=self.corpus.left_out,
            genres=self.genres,
            settings=settings,
            basis=basis_of(settings, len(self.corpus), self.tables[2].stamp.predicted),
            filters=shlex.join(flags_of(settings, _SAID_IN_WORDS)),
            edges=int(edges.sum()),
            links=sum(role_links.values()),
            triples=triples.total(),
            beyond_window=edges[edges.index > settings.window].sum() / max(edges.sum(), 1),
            distance_chart=figures.distance_chart(edges, settings.window),
            role_chart=figures.role_chart(role_links),
            shapes=[
                (name, _SHAPE_MEANINGS[name], triples[name], figures.shape_drawing(name)) for name in SHAPES
            ],
            find_options=shlex.join(self._find_options(settings)),
            **motif_tables(self.corpus, self.tables, settings),
            importance_chart=self.model and figures.importance_chart(self.model.importance),
            scores=self.evaluation and _scores(self.evaluation),
        )

    def _find_options(self, settings: CountSettings) -> list[str]:
        flags = repeating_flags(self.corpus, settings)
        return ["--corpus", self.corpus.name, *GENRES.words(self.genres), *flags]


def _edges_by_distance(documents: DocumentSet, settings: CountSettings) -> pd.Series:
    counts = Counter[int]()
    for flat in (part.flat(settings) for part in skeletons_of(documents)):
        distances = (flat.verb - flat.verb[flat.antecedent])[flat.antecedent >= 0]
        counts.update(dict(zip(*np.unique(distances, return_counts=True), strict=True)))
    return pd.Series(counts, dtype="int64").sort_index()


def _role_links(table: Counts) -> dict[str, int]:
    return dict.fromkeys(role_pairs(table.stamp.ports), 0) | _totals(table, "role_a || role_b")


def _totals(table: Counts, by: str) -> dict[str, int]:
    with sql.connect() as connection:
        create_motif_view(connection, "motifs", table, merge_frames=False)
        return dict(connection.execute(f"SELECT {by}, sum(count) FROM motifs GROUP BY ALL").fetchall())


def _scores(evaluation: Evaluation) -> dict[str, Any]:
    systems = evaluation.systems.set_index("system")[list(_SCORES)].map("{:.3f}".format).replace("nan", "")
    return {
        "measured_on": evaluation.scores,
        "headings": list(_SCORES.values()),
        "systems": list(systems.itertuples()),
        "threshold_chart": figures.threshold_chart(evaluation.thresholds, evaluation.scores["threshold"]),
    }
