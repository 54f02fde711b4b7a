"""The ranker together with another system: added after it (Arnold's table 4.9), or inside a sieve."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from verbmotif.learning.experiments import plots
from verbmotif.learning.experiments.alignment import align
from verbmotif.learning.experiments.outcome import Outcome
from verbmotif.learning.experiments.sieve import Sieve
from verbmotif.learning.experiments.study import MissingData, Study
from verbmotif.learning.ranking import THRESHOLDS, Flags, best_pairs, has_link, precision_recall
from verbmotif.motifs.statistics.probability import motif_probability

_NO_OTHER = (
    "No other system was given, so the built-in sieve stands in. To combine with one, run it on the test "
    "documents, `verbmotif load` its output with --corpus NAME, and pass --other-corpus NAME."
)


def added_ranker(study: Study) -> Outcome:
    test = study.test
    if study.other is None:
        sieve = Sieve(test.whole)
        system, links = "the sieve", sieve.links(sieve.passes)[test.kept]
        scored = np.ones(len(links), bool)
        methods, notes = pd.Series("position", test.whole.ports.index), [_NO_OTHER]
    else:
        alignment = align(test.whole, study.other)
        system, links, scored = study.other.name, alignment.links[test.kept], alignment.covered[test.kept]
        methods, notes = alignment.method, []
        if missing := test.whole.ports["document"][methods == "document missing"].nunique():
            notes.append(f"{missing} test document(s) are not in corpus {system!r}, and are left out.")
        if not test.labels[scored].any():
            raise MissingData(
                f"the test documents that corpus {system!r} has hold no link: load more of its output"
            )
    table = _combined(study, links, scored)
    ports = methods.value_counts().rename_axis("aligned_by").reset_index(name="ports")
    return Outcome({"scores": table, "alignment": ports}, _combined_plot(table, system), notes)


def _combined(study: Study, links: Flags, scored: Flags) -> pd.DataFrame:
    """Every link of the other system stays, and the ranker's are added."""
    pairs, labels = study.test.pairs, study.test.labels
    rankers = {"forest": study.ranker.scores, "motif": motif_probability(study.motif_counts)}
    alone = {
        f"{name}_alone": value for name, value in precision_recall(links[scored], labels[scored]).items()
    }
    rows = []
    for (ranker, scores), oracle in product(rankers.items(), (True, False)):
        best = best_pairs(pairs.source, pairs.target, scores) & ~links & scored
        offered = best & has_link(pairs.source, labels) if oracle else best
        for threshold in [*THRESHOLDS, 1.0]:
            added = offered & (scores >= threshold)
            rows.append(
                {
                    "ranker": ranker,
                    "oracle": oracle,
                    "threshold": threshold,
                    **alone,
                    **precision_recall((links | added)[scored], labels[scored]),
                    "added_right": int((added & labels).sum()),
                    "added_wrong": int((added & ~labels).sum()),
                }
            )
    return pd.DataFrame(rows)


def _combined_plot(table: pd.DataFrame, system: str) -> Figure:
    figure, panels = plots.figure("A ranker's links added to another system's", 3)
    curves = {
        f"{ranker}, {'oracle' if oracle else 'no oracle'}": rows
        for (ranker, oracle), rows in table.groupby(["ranker", "oracle"], sort=False)
    }
    for axes, name in zip(panels, ("precision", "recall", "F1"), strict=True):
        series = {label: rows[name.lower()] for label, rows in curves.items()}
        plots.lines(axes, table["threshold"].unique(), series, "threshold", zoom=True)
        plots.reference(axes, table[f"{name.lower()}_alone"].iloc[0], f"{system} alone".replace("$", r"\$"))
        axes.set_ylabel(name)
    panels[1].set_title("the oracle does not change recall", fontsize="small")
    return figure


def ranker_in_sieve(study: Study) -> Outcome:
    test, sieve = study.test, Sieve(study.test.whole)
    passes = sieve.passes

    def measure(links: Flags) -> dict[str, float]:
        return precision_recall(links[test.kept], test.labels)

    by_pass = pd.DataFrame(
        {
            "pass": one.name,
            "precision_alone": measure(sieve.links([one]))["precision"],
            **measure(sieve.links(passes[: level + 1])),
        }
        for level, one in enumerate(passes)
    )
    # The ranker has no say on pairs that it was trained on.
    scores = np.full(len(test.whole), -1.0)
    scores[test.kept] = study.ranker.scores
    rankers = {threshold: sieve.ranker_pass(scores, threshold) for threshold in THRESHOLDS}
    table = pd.DataFrame(
        {
            "level": level,
            "place": f"after {passes[level - 1].name}" if level else "first",
            "threshold": threshold,
            **measure(sieve.links([*passes[:level], ranker, *passes[level:]])),
        }
        for level in range(len(passes) + 1)
        for threshold, ranker in rankers.items()
    )
    figure, panels = plots.figure(f"Forest {study.settings.ranker} inside the sieve, without an oracle", 2)
    for axes, name in zip(panels, ("precision", "F1"), strict=True):
        series = {place: rows[name.lower()] for place, rows in table.groupby("place", sort=False)}
        plots.lines(axes, pd.Series(THRESHOLDS), series, "threshold", zoom=True)
        plots.reference(axes, by_pass[name.lower()].iloc[-1], "sieve alone")
        axes.set_ylabel(name)
    note = "Every level and threshold is scored on the test pairs, so the best of them flatters the ranker."
    return Outcome({"levels": table, "passes": by_pass}, figure, [note])
