"""The report on a corpus: its figures, its motifs with their examples, and a model's scores."""

import shlex
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.store.totals import corpus_stats, edges_by_distance
from verbmotif.learning.resolver.model import Model
from verbmotif.learning.scoring.evaluation import Evaluation
from verbmotif.motifs.columns import SHAPES, role_pairs
from verbmotif.motifs.counting.links import on_chains
from verbmotif.motifs.settings import DEFAULT_WINDOW, CountSettings
from verbmotif.motifs.table import MotifTable
from verbmotif.report import figures
from verbmotif.report.motif_tables import motif_data
from verbmotif.report.pages import write_page

_SHAPE_MEANINGS = {
    "chain": "Each verb takes up an argument of the one before.",
    "fan_in": "Two later verbs each take up an argument of the first.",
    "fan_out": "The last verb takes up arguments of two earlier ones.",
    "triangle": "All three pairs of verbs are linked.",
}
_SCORES = {
    "pair_f1": "pair F1",
    "top1_oracle": "top 1, with oracle",
    "link_precision": "link precision",
    "link_recall": "link recall",
    "link_f1": "link F1",
}


@dataclass(frozen=True, kw_only=True)
class Report:
    corpus: Corpus  # the documents that the tables count
    tables: Mapping[int, MotifTable]  # by order
    genres: tuple[str, ...] = ()
    model: Model | None = None
    evaluation: Evaluation | None = None
    note: str = ""

    def write(self, out: Path) -> None:
        settings = self.tables[2].stamp.settings
        edges = edges_by_distance(self.corpus, lambda query: on_chains(query, settings))
        role_links = _role_links(self.tables[2])
        triples = _shape_counts(self.tables[3])
        data = motif_data(self.corpus, self.tables, settings)
        write_page(
            "report",
            out,
            note=self.note,
            stats=corpus_stats(self.corpus),
            left_out=self.corpus.left_out,
            genres=self.genres,
            settings=settings,
            edges=int(edges.sum()),
            links=sum(role_links.values()),
            triples=triples.total(),
            beyond_window=edges[edges.index > settings.window].sum() / max(edges.sum(), 1),
            distance_chart=figures.distance_chart(edges, settings.window),
            role_chart=figures.role_chart(role_links),
            shapes=[
                (name, _SHAPE_MEANINGS[name], triples[name], figures.shape_drawing(name)) for name in SHAPES
            ],
            example_documents=len(data["documents"]),
            data=data | {"findOptions": shlex.join(self._find_options(settings))},
            importance_chart=self.model and figures.importance_chart(self.model.importance),
            scores=self.evaluation and _scores(self.evaluation),
        )

    def _find_options(self, settings: CountSettings) -> list[str]:
        options = [
            "--corpus",
            self.corpus.name,
            *(word for genre in self.genres for word in ("--genre", genre)),
        ]
        options += ["--window", str(settings.window)] * (settings.window != DEFAULT_WINDOW)
        options += ["--relation", settings.relation] * (settings.relation != "coref")
        options += ["--chains", "predicted"] * settings.predicted
        options += ["--min-probability", str(settings.min_probability)] * bool(settings.min_probability)
        return (
            options
            + ["--skip-participants"] * settings.skip_participants
            + ["--particles"] * settings.particles
            + ["--prepositions"] * settings.prepositions
            + settings.filter_flags
        )


def _role_links(table: MotifTable) -> dict[str, int]:
    links = dict.fromkeys(role_pairs(table.stamp.ports), 0)
    for part in table.parts():
        for roles in links:
            links[roles] += pc.sum(part[f"links_{roles}"], min_count=0).as_py()
    return links


def _shape_counts(table: MotifTable) -> Counter[str]:
    counts: Counter[str] = Counter()
    for part in table.parts():
        for row in part.group_by("shape").aggregate([("occurrences", "sum")]).to_pylist():
            counts[row["shape"]] += row["occurrences_sum"]
    return counts


def _scores(evaluation: Evaluation) -> dict[str, Any]:
    systems = evaluation.systems.set_index("system")[list(_SCORES)].map("{:.3f}".format).replace("nan", "")
    return {
        "measured_on": evaluation.scores,
        "headings": list(_SCORES.values()),
        "systems": list(systems.itertuples()),
        "threshold_chart": figures.threshold_chart(evaluation.thresholds, evaluation.scores["threshold"]),
    }
