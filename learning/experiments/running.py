"""The list of experiments, and running those that are not finished."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from verbmotif.learning.experiments import classifiers, combination, rankers, soon
from verbmotif.learning.experiments.outcome import ExperimentResult, Outcome, finished, save
from verbmotif.learning.experiments.study import MissingData, Study, describe
from verbmotif.support.cache import code_version
from verbmotif.support.errors import VerbmotifError

EXPERIMENTS: dict[str, Callable[[Study], Outcome]] = {
    "distances": classifiers.distances,
    "arff": classifiers.arff,
    "tree": classifiers.single_tree,
    "forest-trees": classifiers.varying_trees,
    "forest-features": classifiers.varying_features,
    "forest-both": classifiers.varying_both,
    "baselines": classifiers.forests_and_baselines,
    "training-share": classifiers.training_share,
    "ranking": rankers.classifier_and_ranker,
    "thresholds": rankers.thresholds,
    "importance": rankers.importance,
    "combination": combination.added_ranker,
    "motifs": rankers.motif_ranker,
    "sieve": combination.ranker_in_sieve,
    "soon-ports": soon.over_ports,
    "soon-mentions": soon.over_mentions,
}

log = logging.getLogger("verbmotif")


def check_names(names: Sequence[str]) -> None:
    for name in names or [""]:
        if name not in (*EXPERIMENTS, "all"):
            raise VerbmotifError(f"there is no experiment {name!r}: choose all, or {', '.join(EXPERIMENTS)}")


def run_experiments(study: Study, names: Sequence[str], out: Path) -> dict[str, ExperimentResult]:
    """Under "all", an experiment that lacks its data is skipped. Asked for by name, it is an error."""
    results = {}
    for name in EXPERIMENTS if "all" in names else dict.fromkeys(names):
        inputs = _inputs(study, name)
        try:
            results[name] = finished(out / name, inputs) or _run(study, name, out, inputs)
        except MissingData as error:
            if name in names:
                raise
            log.warning("skipped %s: %s", name, error)
            results[name] = ExperimentResult(name=name, status="skipped", files=[], notes=[str(error)])
    return results


def _run(study: Study, name: str, out: Path, inputs: dict[str, Any]) -> ExperimentResult:
    log.info("running %s", name)
    sides = "; ".join(
        "{side}: {documents} documents of {corpus}".format(side=side, **inputs[side])
        for side in ("training", "test")
    )
    caption = f"{sides}; split by {inputs['split']}; window {inputs['window']}; seed {inputs['seed']}"
    return save(EXPERIMENTS[name](study), out / name, inputs, caption)


def _inputs(study: Study, name: str) -> dict[str, Any]:
    inputs = {
        "experiment": name,
        "training": describe(study.train_corpus),
        "test": describe(study.test_corpus),
        **asdict(study.settings),
        "ranker": study.settings.ranker._asdict(),
        "versions": {package: version(package) for package in ("verbmotif", "scikit-learn")},
        "code": code_version(),
    }
    if name == "combination" and study.other is not None:
        inputs["other"] = describe(study.other)
    return inputs
